"""What every extractor promises. A new one joins the `extractor` fixture."""

from itertools import count, islice, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit.text.keys import scoring_key

FRAGMENTS = st.sampled_from(
    [
        *["heat pump", "Solar Panels", "the", "of", "C++", "WHO", "Ohm's law", "irri-\ngation"],
        *["e\u0301clair", "İzmir", "ß", "🌊", "<b>", "&nbsp;", "\r\n", "\xad", "-", ".", "2", "'s"],
        *[" "] * 12,
    ]
)
TEXTS = st.text(max_size=40) | st.lists(FRAGMENTS, max_size=30).map("".join)


UNSUPERVISED = ["default", "paper", "fast", "no bank", "default generator", "paper generator"]
SUPERVISED = {
    "tagger": {"generator": False, "memory": False},
    "no memory": {"memory": False, "beam": 3},
    "all parts": {},
}


@pytest.fixture(scope="module", params=[*UNSUPERVISED, *SUPERVISED, "built-in fast", "built-in"])
def extractor(request, bank):
    if request.param in SUPERVISED:
        options = {"top_k": 10, "absent_k": 5, **SUPERVISED[request.param]}
        return kptk.SupervisedExtractor.load(request.getfixturevalue("whole_folder"), **options)
    if request.param.startswith("built-in"):
        preset = "fast" if "fast" in request.param else "default"
        return kptk.SupervisedExtractor(bank=bank, preset=preset, top_k=10, absent_k=5)
    if request.param == "no bank":
        return kptk.UnsupervisedExtractor()
    preset, *with_generator = request.param.split()
    if with_generator:
        bank = kptk.PhraseBank.load(request.getfixturevalue("generators_folder"))
    return kptk.UnsupervisedExtractor(bank, preset=preset)


def stands_for(text, phrase):
    """Whether a span has a spelling of the phrase, its acronym, or a name's surname."""
    surname = phrase.text.split()[-1]
    short_forms = [phrase.acronym or "", surname if surname.istitle() else ""]
    same_concept = kptk.phrase_concept(text) in (phrase.concept, kptk.phrase_concept(phrase.text))
    return same_concept or kptk.phrase_key(text) in map(kptk.phrase_key, filter(None, short_forms))


def check(result):
    document = result.document
    assert result.keyphrases == result.present + result.absent
    assert len({phrase.concept for phrase in result.keyphrases}) == len(result.keyphrases)
    for phrase in result.keyphrases:
        assert phrase.key == kptk.phrase_key(phrase.text)
        # A bank may know what a lone acronym stands for.
        is_acronym = phrase.acronym == phrase.text.removesuffix("s")
        assert is_acronym or phrase.concept == kptk.phrase_concept(phrase.text)
    for kind, most in ((result.present, 10), (result.absent, 5)):
        assert len(kind) <= most
        assert all(1 >= a.score >= b.score >= 0 for a, b in pairwise(kind))
    for phrase in result.present:
        written = [span.text_in(document) for span in phrase.spans]
        assert phrase.key in map(kptk.phrase_key, written)
        assert [text for text in written if not stands_for(text, phrase)] == []
        assert all(a.field != b.field or a.end <= b.start for a, b in pairwise(phrase.spans))
    for phrase in result.absent:
        assert not phrase.spans
        for key in (kptk.phrase_key, scoring_key):
            assert f" {key(phrase.text)} " not in f" {key(document.title)} | {key(document.text)} "


def test_it_is_an_extractor(extractor):
    assert isinstance(extractor, kptk.Extractor)


def test_the_sample(extractor, sample):
    results = list(extractor.label(sample))
    assert [result.document for result in results] == sample
    for result in results:
        assert len(result.present) >= 5
        check(result)


@settings(max_examples=60)
@given(TEXTS, TEXTS)
def test_any_text(extractor, title, text):
    check(*extractor.label([kptk.Document(text, title=title, language="en")]))
    [detected] = extractor.label([kptk.Document(text, title=title)])
    assert all(span.text_in(detected.document) for p in detected.present for span in p.spans)


@pytest.fixture(scope="module")
def tags_alone(model_folder):
    """The paper's decoding. It promises no number of phrases, so it cannot join the others."""
    return kptk.SupervisedExtractor.load(model_folder, preset="paper", top_k=10)


@settings(max_examples=80)
@given(TEXTS, TEXTS)
def test_any_text_by_tags_alone(tags_alone, title, text):
    check(*tags_alone.label([kptk.Document(text, title=title)]))


def test_an_empty_document_keeps_its_place(extractor):
    results = extractor.label(["", "Solar panels", " \n", "?!", "and so it was"])
    assert [(r.id, bool(r.keyphrases)) for r in results] == [(n, n == "2") for n in "12345"]


def test_a_document_does_not_depend_on_its_batch(extractor, sample):
    for result in islice(extractor.label(sample), 0, None, 9):
        alone = {phrase.text: phrase.score for phrase in extractor.extract(result.document)}
        assert alone == pytest.approx({p.text: p.score for p in result.keyphrases}, abs=3e-4)


def test_it_streams(extractor):
    endless = (f"Tide table {number}" for number in count())
    assert next(extractor.label(endless)).id == "1"
