"""A present phrase is one concept, with the spans of its spellings, acronym and surname."""

import json
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.supervised.tagger.model import Tagger

LINES = Path(__file__).with_name("key-cases.jsonl").read_text(encoding="utf-8").splitlines()
CASES = list(map(json.loads, LINES))
SAME, DIFFERENT = ([case[kind] for case in CASES if kind in case] for kind in ("same", "different"))
DEFINED = [case for case in CASES if "acronym" in case]
presets_and_modes = pytest.mark.parametrize(
    "preset", ["fast", "default", "built-in fast", "built-in default"]
)


def extract(text, preset="fast", top_k=50):
    mode = "supervised" if preset.startswith("built-in") else None
    return kptk.extract(text, mode=mode, preset=preset.split()[-1], top_k=top_k, absent_k=0)


def written(phrase, text):
    return [text[span.start : span.end] for span in phrase.spans]


def uses(text, **options):
    """Each phrase's concept, with its spans as they are written."""
    return {phrase.concept: written(phrase, text) for phrase in extract(text, **options)}


def about(phrases):
    return " ".join(f"They asked about the {phrase}." for phrase in phrases)


@presets_and_modes
@pytest.mark.parametrize("spellings", SAME, ids=str)
def test_spellings_are_one_phrase(spellings, preset):
    found = uses(about(spellings), preset=preset)
    assert found[kptk.phrase_concept(spellings[0])] == spellings


@presets_and_modes
@pytest.mark.parametrize("phrases", DIFFERENT, ids=str)
def test_different_concepts_never_share_a_phrase(phrases, preset):
    found = uses(about(phrases), preset=preset)
    assert len(set(map(kptk.phrase_concept, phrases))) == len(phrases)
    for phrase in phrases:
        if phrase != "new":  # an adjective is no candidate
            assert found[kptk.phrase_concept(phrase)] == [phrase]


@presets_and_modes
@pytest.mark.parametrize("case", DEFINED, ids=lambda case: case["acronym"])
def test_an_acronym_and_its_long_form_are_one_phrase(case, preset):
    concepts = set(map(kptk.phrase_concept, (case["long"], case["acronym"])))
    [phrase] = [p for p in extract(case["text"], preset) if p.concept in concepts]
    assert phrase.concept == kptk.phrase_concept(case["long"]) == kptk.phrase_concept(phrase.text)
    assert (phrase.acronym, len(phrase.spans)) == (case["acronym"], case["spans"])
    assert phrase.to_dict()["acronym"] == case["acronym"]


@pytest.mark.parametrize(
    ("text", "acronym", "spans"),
    [
        (
            "We train support vector machines (SVMs). One SVM fails, but most SVMs converge.",
            "SVM",
            ["support vector machines", "SVMs", "SVM", "SVMs"],
        ),
        (
            "A wireless sensor network (WSN) needs power. Most WSNs sleep.",
            "WSN",
            ["wireless sensor network", "WSN", "WSNs"],
        ),
        (
            "An MRI (magnetic resonance imaging) was ordered. The MRI showed a cyst.",
            "MRI",
            ["MRI", "magnetic resonance imaging", "MRI"],
        ),
        (
            "Firms let staff bring your own device (BYOD) to work. BYOD saves money.",
            "BYOD",
            ["bring your own device", "BYOD", "BYOD"],
        ),
        (
            "The World Health Organization (WHO) met. Nurses who work for WHO agreed.",
            "WHO",
            ["World Health Organization", "WHO", "WHO"],
        ),
    ],
    ids=["plural", "plural later", "reverse order", "no noun phrase", "also a plain word"],
)
def test_an_acronym_gives_its_spans_to_the_long_form(text, acronym, spans):
    phrases = extract(text)
    [phrase] = [p for p in phrases if p.acronym]
    assert (phrase.acronym, written(phrase, text)) == (acronym, spans)
    assert phrase.text == max(spans, key=len)
    assert phrase.key == kptk.phrase_key(phrase.text)
    assert kptk.phrase_key(acronym) not in {p.key for p in phrases}


def test_the_second_meaning_of_an_acronym_stays_a_phrase_of_its_own():
    text = "We ran principal component analysis (PCA) on patient care assistants (PCA)."
    acronyms = {phrase.text: phrase.acronym for phrase in extract(text)}
    assert acronyms["principal component analysis"] == "PCA"
    assert acronyms["patient care assistants"] is None
    assert "PCA" not in acronyms


@pytest.mark.parametrize("tagged", [["HCI"], ["HCI", "human-computer interaction"]], ids=str)
def test_a_trained_taggers_acronym_is_joined_too(model_folder, monkeypatch, tagged):
    text = "We teach human-computer interaction (HCI). HCI borrows from psychology."

    def phrases(self, analyses, count, ranker):
        def found(analysis, phrase):
            key = kptk.phrase_key(phrase)
            spans = tuple(map(analysis.span_at, analysis.occurrences(key)))
            return Keyphrase(phrase, key, 0.9 if phrase == "HCI" else 0.4, True, "tagger", spans)

        return [[found(analysis, phrase) for phrase in tagged] for analysis in analyses]

    monkeypatch.setattr(Tagger, "phrases", phrases)
    [phrase] = kptk.extract(text, model=model_folder, top_k=5, absent_k=0)
    assert (phrase.text, phrase.acronym, phrase.score) == ("human-computer interaction", "HCI", 0.9)
    assert written(phrase, text) == ["human-computer interaction", "HCI", "HCI"]


def test_words_of_one_stem_are_two_phrases():
    text = "The market is small. We spend on marketing. Good marketing opens new doors to markets."
    found = uses(text, top_k=10)
    assert (found["market"], found["marketing"]) == (["market", "markets"], ["marketing"] * 2)


def test_the_commoner_spelling_is_shown():
    text = "They sent a small data set. We cleaned the dataset, and the dataset is now public."
    [phrase] = [p for p in extract(text) if p.concept == kptk.phrase_concept("dataset")]
    assert (phrase.text, phrase.key) == ("dataset", "dataset")
    assert written(phrase, text) == ["data set", "dataset", "dataset"]


def test_a_surname_is_the_name_that_it_stands_for():
    found = uses("The jury heard Alma Quill on Monday. Quill denied it, and a judge freed Quill.")
    assert found[kptk.phrase_concept("Alma Quill")] == ["Alma Quill", "Quill", "Quill"]
    assert kptk.phrase_concept("Quill") not in found


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "The jury heard Alma Quill and then it heard Boris Quill. A judge freed Quill.",
            ["Alma Quill", "Boris Quill"],
        ),
        ("Rain fell in South Africa. The drought goes on in Africa.", ["South Africa"]),
    ],
    ids=["two people", "a place"],
)
def test_a_last_word_that_may_be_something_else_is_not_joined(text, names):
    found = uses(text)
    assert [found[kptk.phrase_concept(name)] for name in names] == [[name] for name in names]
    assert kptk.phrase_concept(names[0].split()[-1]) in found


SPILL = (
    "An oil spill closed the harbour. The oil spill reached the beach, and crews fought the spill"
    " all night. Birds were covered in oil. Fishermen blame a tanker for the oil spill."
)


@pytest.mark.parametrize("preset", ["fast", "default", "paper"])
def test_a_short_list_has_the_whole_term_and_not_its_words(preset):
    found = uses(SPILL, preset=preset, top_k=10)
    assert found["oil spill"] == ["oil spill"] * 3
    assert not {"oil", "spill"} & set(found)


def test_a_long_list_has_the_nested_phrases_too():
    assert {"oil spill", "oil", "spill"} <= set(uses(SPILL, top_k=21))


PIECES = st.sampled_from(
    [
        *["human-computer interaction", "(HCI)", "HCI", "HCIs", "VR (virtual reality)", "VR"],
        *["virtual realities", "data set", "dataset", "data-sets", "e-mail", "email", "market"],
        *["marketing", "Marketing", "Alma Quill", "Quill", "Quill's", "Boris Quill", "AIDS", "aid"],
        *["colour", "color", "can't log in", "charged twice", "Agent:", "um", "the", "of", "and"],
        *[".", ",", "-", "(", ")", "\n", "<b>", "&nbsp;", "e\u0301clair", "İzmir", "🌊", "C++"],
    ]
)
TEXTS = st.lists(PIECES, max_size=25).map(" ".join)


@settings(max_examples=300)
@given(TEXTS, TEXTS, st.sampled_from([10, 50]))
def test_any_text_gives_distinct_concepts_with_spans_apart(title, text, top_k):
    document = kptk.Document(text, title=title)
    phrases = extract(document, top_k=top_k)
    assert len({phrase.concept for phrase in phrases}) == len(phrases)
    for phrase in phrases:
        assert phrase.key == kptk.phrase_key(phrase.text)
        assert phrase.concept == kptk.phrase_concept(phrase.text)
        assert phrase.key in {kptk.phrase_key(span.text_in(document)) for span in phrase.spans}
        assert all(0 <= s.start < s.end <= len(getattr(document, s.field)) for s in phrase.spans)
        assert all(a.field != b.field or a.end <= b.start for a, b in pairwise(phrase.spans))


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        (
            "Talks on the North American Free Trade Agreement ended.",
            "North American Free Trade Agreement",
        ),
        (
            "We grew human embryonic stem cells. Human embryonic stem cells divide.",
            "human embryonic stem cells",
        ),
    ],
)
def test_a_part_with_no_use_of_its_own_gives_way_to_the_name_or_term(text, whole):
    assert [p.text for p in extract(text, top_k=10) if p.text.lower() in whole.lower()] == [whole]
