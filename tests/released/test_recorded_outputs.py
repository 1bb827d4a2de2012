"""Every preset and mode gives what was recorded in `recorded/`, scores to within rounding.

The records are of today's intended behaviour, not of the first release, whose lists had
near-duplicates and were merged by stems. Another CPU rounds differently, so phrases whose scores
all but tie may change places, and the last place of a list may go to either.

After a change that is meant to alter results, record all the cases again, or those named:

    python tests/released/test_recorded_outputs.py [CASE...]
"""

import gzip
import json
import sys
from functools import cache, partial
from pathlib import Path

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.index.embedding import Embedder

HERE = Path(__file__).resolve().parent
STORED, RECORDED = HERE / "stored", HERE / "recorded"
ROUNDING = 2e-4
PRESETS = ("fast", "default", "paper")
CPU = {"device": "cpu"}
QUIET = {"progress": False, **CPU}

SAMPLE = list(kptk.sample_corpus())
FEW = SAMPLE[1::9]  # one on each subject, and none that the stored models were trained on
TEXTS = [
    "Tidal turbines turn in the estuary.",
    "Heart rate (HR) rose with the heat. HR and blood pressure fell again after a night's sleep.",
    "My sourdough starter smells of vinegar. Should I feed it rye flour? I keep it in the fridge.",
    "<p>We study <b>sparse matrices</b> [1, 2] of size $n^2$.</p> See https://example.org/a.",
    "",
]
THINGS = [  # in the manner of the made-up documents that the stored networks mostly learned from
    "The cello is near the violin bow in the museum. A sonata came from the farm, for the cello.",
    "The yeast is near the rye flour in the harbour. A loaf came from the city, for the yeast.",
    "The inverter is near the heat pump in the clinic. A dentist came, for the root canal.",
]
CANDIDATE_FIELDS = """text key words count position document_words in_title has_acronym
    conversational document_frequency bank_documents commonness completeness title_rate
    neighbour_share source similarity relatedness""".split()  # noqa: SIM905
VOCABULARY = {
    "Batteries": ["battery storage"],
    "Solar panels": [],
    "Hypertension": ["high blood pressure"],
    "Vaccination": ["flu vaccine"],
    "Overfitting": ["validation loss"],
    "Machine learning": [],
    "Soil drainage": [],
    "Digital preservation": [],
    "Violoncello": ["cello"],
    "Sonatas": [],
    "Chamber music": [],
    "Yeasts": [],
}
STEERING = {
    "diversity": {"diversity": 0.6},
    "seeds": {"seed_words": ["energy", "soil health", "music"]},
    "stop-phrases": {"stop_phrases": ["battery storage", "validation losses", "cello", "archive"]},
    "min-words": {"min_words": 2},
    "max-words": {"max_words": 1},
    "vocabulary": {"vocabulary": VOCABULARY},
    "vocabulary-only": {"vocabulary": VOCABULARY, "vocabulary_only": True},
    "together": {
        "diversity": 0.3,
        "seed_words": ["water"],
        "stop_phrases": ["sonata"],
        "max_words": 2,
        "vocabulary": VOCABULARY,
        "top_k": 4,
        "absent_k": 2,
    },
}


def spans_of(phrase):
    return " ".join(f"{span.field}:{span.start}-{span.end}" for span in phrase.spans)


def rows_of(phrases):
    return [
        [p.text, p.score, p.present, p.key, p.concept, p.acronym, p.source, spans_of(p), p.term_id]
        for p in phrases
    ]


def recorded_form(results):
    """For each document, its id and then a row for each phrase."""
    return [[result.id, rows_of(result.keyphrases)] for result in results]


@cache
def bank_of(name):
    if name == "generators":  # stored, since training does not repeat exactly on another machine
        bank = kptk.PhraseBank.load(STORED / "bank")
        bank.add(SAMPLE[3:27], **QUIET)
        return bank
    return kptk.PhraseBank.build(SAMPLE, preset=name, **QUIET)


def learning_a_bank(preset, documents, **options):
    return recorded_form(kptk.label(documents, preset=preset, **options, **QUIET))


def with_bank(bank, documents=FEW, **options):
    extractor = kptk.UnsupervisedExtractor(bank and bank_of(bank), **options, **CPU)
    return recorded_form(extractor.label(documents))


def single_documents(bank, preset):
    extract = partial(kptk.extract, bank=bank and bank_of(bank), preset=preset, **CPU)
    return [[str(i), rows_of(extract(text))] for i, text in enumerate([*TEXTS, FEW[0]])]


def candidates(bank, preset):
    extractor = kptk.UnsupervisedExtractor(bank and bank_of(bank), preset=preset, **CPU)

    def row(candidate):
        values = [getattr(candidate, field) for field in CANDIDATE_FIELDS]
        plain = [value.item() if hasattr(value, "item") else value for value in values]
        return [*(round(v, 5) if isinstance(v, float) else v for v in plain), spans_of(candidate)]

    documents = [*FEW[:3], *TEXTS[1:3], THINGS[0]]
    return [[str(i), list(map(row, extractor.candidates(d)))] for i, d in enumerate(documents)]


def early_and_related(candidates):
    return [max(c.similarity, 0) / (1 + c.position / 50) for c in candidates]


def silver_labels(preset):
    return recorded_form(kptk.silver_labels(bank_of("default"), preset=preset, progress=False))


def supervised(model, documents=(*FEW, *THINGS), **options):
    extractor = kptk.SupervisedExtractor.load(STORED / model, **options, **CPU)
    return recorded_form(extractor.label(documents))


def in_language(language, preset):
    documents = kptk.read_corpus(HERE / "documents" / f"{language}.jsonl")
    return learning_a_bank(preset, documents, language=language)


def with_term_ids(bank):
    return with_bank(bank, vocabulary=kptk.read_vocabulary(HERE / "documents" / "terms.csv"))


def all_cases():
    for preset in PRESETS:
        bank = "fast" if preset == "fast" else "default"
        on_bank = partial(with_bank, bank, preset=preset)
        yield f"{preset}-bank", partial(on_bank, SAMPLE)
        yield f"{preset}-new-documents", partial(on_bank, TEXTS + THINGS)
        yield f"{preset}-learning-a-bank", partial(learning_a_bank, preset, SAMPLE[:12])
        yield f"{preset}-no-bank", partial(with_bank, None, preset=preset)
        yield f"{preset}-single-documents", partial(single_documents, None, preset)
        yield f"{preset}-single-documents-with-bank", partial(single_documents, bank, preset)
        yield f"{preset}-top-30", partial(on_bank, top_k=30, absent_k=30)
        yield f"{preset}-min-score", partial(on_bank, min_score=0.15 if preset == "paper" else 0.4)
        yield f"{preset}-candidates", partial(candidates, bank, preset)
        yield f"{preset}-candidates-no-bank", partial(candidates, None, preset)
        yield f"{preset}-scorer", partial(on_bank, scorer=early_and_related)
        for name, options in STEERING.items():
            if preset != "paper" or name == "together":
                yield f"{preset}-steering-{name}", partial(on_bank, **options)
    yield "fast-from-default-bank", partial(with_bank, "default", SAMPLE[::3], preset="fast")
    yield "fast-from-default-bank-candidates", partial(candidates, "default", "fast")
    for preset in ("fast", "default"):
        yield f"{preset}-steering-term-ids", partial(with_term_ids, preset)
        for language in ("fr", "de", "zh"):
            yield f"{preset}-language-{language}", partial(in_language, language, preset)
    for preset in ("default", "paper"):
        generating = partial(with_bank, "generators", [*FEW[:4], *THINGS], preset=preset)
        yield f"{preset}-generator-deciding", generating
        generating = partial(generating, absent_k=5)
        yield f"{preset}-generator", generating
        yield f"{preset}-generator-boost", partial(generating, boost=5.0, absent_k=20)
        yield f"{preset}-generator-off", partial(generating, generator=False)
        yield f"{preset}-generator-scorer", partial(generating, scorer=early_and_related)
        yield f"{preset}-generator-candidates", partial(candidates, "generators", preset)
        yield f"{preset}-silver-labels", partial(silver_labels, preset)

    variations = {
        "all-parts": ("model", {}),
        "no-memory": ("model", {"memory": False}),
        "no-generator": ("model", {"generator": False}),
        "beam-3": ("model", {"beam": 3}),
        "paper": ("model", {"preset": "paper"}),
        "paper-beam-3": ("model", {"preset": "paper", "beam": 3}),
        "tagger-only": ("tagger", {}),
        "tagger-only-paper": ("tagger", {"preset": "paper"}),
    }
    for name, (model, options) in variations.items():
        yield f"supervised-{name}", partial(supervised, model, **options)
        counted = partial(supervised, model, top_k=8, absent_k=5, **options)
        yield f"supervised-{name}-counts-given", counted
    yield "supervised-whole-sample", partial(supervised, "model", SAMPLE + TEXTS)
    yield "supervised-top-30", partial(supervised, "model", top_k=30, absent_k=30)
    yield "supervised-present-only", partial(supervised, "model", absent_k=0)
    yield "supervised-absent-only", partial(supervised, "model", top_k=0)
    yield "supervised-min-score", partial(supervised, "model", top_k=8, min_score=0.1)
    for name, options in STEERING.items():
        yield f"supervised-steering-{name}", partial(supervised, "model", **options)
        counted = partial(supervised, "model", **{"top_k": 6, "absent_k": 3} | options)
        yield f"supervised-steering-{name}-counts-given", counted


CASES = dict(all_cases())


def same(row, other):
    return row == pytest.approx(other, abs=ROUNDING)


def tied(row, other):
    """Whether both are phrases of one kind with one score. A candidate's row has no score."""
    return isinstance(row[1], float) and same(row[1:3], other[1:3])


def agree(before, now):
    """Whether two lists differ only by rounding, and by what rounding does to ties."""
    if len(before) != len(now):
        return False
    for place, (old, new) in enumerate(zip(before, now, strict=True)):
        if same(old, new):
            continue
        if not tied(old, new):
            return False
        moved = any(same(new, row) for row in before) and any(same(old, row) for row in now)
        is_last = all(tied(old, row) for row in before[place:] if row[2] == old[2])
        # A phrase that took the last place is a new one, not a recorded one that has changed.
        if not moved and not (is_last and old[0] != new[0] and others_kept(before, now)):
            return False
    return True


def others_kept(before, now):
    recorded = {row[0]: row for row in before}
    return all(same(row, recorded[row[0]]) for row in now if row[0] in recorded)


def first_difference(recorded, given):
    """The first document that differs, with both its lists; None if none does."""
    recorded_ids, given_ids = ([name for name, _ in side] for side in (recorded, given))
    if recorded_ids != given_ids:
        return f"the documents were {recorded_ids}, and are {given_ids}"
    differing = [
        (name, before, now)
        for (name, before), (_, now) in zip(recorded, given, strict=True)
        if now != before and not agree(before, now)
    ]
    if not differing:
        return None
    name, before, now = differing[0]
    lines = [f"{len(differing)} of {len(recorded)} documents differ. The first is {name!r}."]
    for heading, rows, others in (("recorded", before, now), ("now", now, before)):
        lines.append(f"{heading}:")
        for place, row in enumerate(rows):
            kept = place < len(others) and same(row, others[place])
            lines.append(f"{' ' if kept else '*'} {row}")
    return "\n".join(lines)


def use_float32(patch):
    """Only some processors embed in bfloat16, which moves a score by more than `ROUNDING`."""
    patch.setattr("keyphrase_toolkit.runtime.device.has_bfloat16", lambda _: False)
    patch.setattr("keyphrase_toolkit.index.embedding._embedder_on", cache(Embedder))


@pytest.fixture(scope="module", autouse=True)
def in_float32():
    with pytest.MonkeyPatch.context() as patch:
        use_float32(patch)
        yield


@pytest.mark.filterwarnings("ignore:.*trained on")
@pytest.mark.parametrize("case", CASES)
def test_it_gives_what_was_recorded(case):
    recorded = json.loads(gzip.decompress((RECORDED / f"{case}.json.gz").read_bytes()))
    assert any(rows for _, rows in recorded)
    if difference := first_difference(recorded, CASES[case]()):
        pytest.fail(difference, pytrace=False)


def test_only_rounding_is_forgiven():
    first, second = ["oven", 0.5, True], ["loaf", 0.4, True]
    recorded = [["a", [first, second]]]
    assert first_difference(recorded, [["a", [["oven", 0.5001, True], second]]]) is None
    assert first_difference(recorded, [])
    for rows in ([second, first], [first], [["oven", 0.501, True], second]):
        assert "The first is 'a'" in first_difference(recorded, [["a", rows]])


def test_only_phrases_that_tie_may_change_places():
    oven, loaf = ["oven", 0.5, True, "0-4"], ["loaf", 0.4999, True, "5-9"]
    rye, crust = ["rye", 0.3, True, "10-13"], ["crust", 0.3001, True, "14-19"]
    assert agree([oven, loaf, rye], [loaf, oven, rye])
    assert agree([oven, loaf, rye], [oven, loaf, crust])
    assert not agree([oven, loaf, rye], [oven, ["crust", 0.5, True, "14-19"], rye])
    assert not agree([oven, loaf, rye], [oven, loaf, ["rye", 0.3, True, "10-14"]])
    assert not agree([oven, loaf, rye], [oven, rye, loaf])
    assert not agree([oven, loaf], [["loaf", 0.4999, True, "5-8"], oven])


if __name__ == "__main__":
    print(f"Recording with {Path(kptk.__file__).parent}")
    use_float32(pytest.MonkeyPatch())
    RECORDED.mkdir(exist_ok=True)
    for case in sys.argv[1:] or CASES:
        text = json.dumps(CASES[case](), ensure_ascii=False, separators=(",", ":"))
        (RECORDED / f"{case}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
