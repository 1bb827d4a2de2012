"""`--subjects`, and matching that knows sense, with no labelled record."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.core.vocabulary import Term, Vocabulary
from keyphrase_toolkit.ranking.steering import terms as terms_module

pytestmark = pytest.mark.filterwarnings("ignore:with the fast preset")

CLINIC = "High blood pressure is common. We treated high blood pressure with a diet and exercise."
GERMAN_LABELS = {
    "Held": [],
    "Gift": ["Poison"],
    "Wärmepumpe": ["Heat pump"],
    "Bluthochdruck": [],
    "Strömungsmechanik": [],
    "Grundwasser": [],
    "Fachwerkbau": [],
    "Forstwirtschaft": [],
}


def subjects(text, vocabulary, count=5, title="", **options):
    document = kptk.Document(text, title=title)
    return kptk.extract(
        document, vocabulary=vocabulary, subjects=count, **{"preset": "fast"} | options
    )


def named(text, vocabulary, **options):
    options |= {"preset": "fast", "vocabulary_only": True}
    found = kptk.extract(text, vocabulary=vocabulary, **options)
    return {phrase.text for phrase in found if phrase.source != "meaning"}


def test_the_best_subject_comes_first_though_it_is_absent():
    vocabulary = {"Hypertension": ["high blood pressure"], "Diets": [], "Volcanoes": []}
    first, second = subjects(CLINIC, vocabulary, 2)
    assert (first.term_id, first.present, first.source) == ("Hypertension", False, "synonym")
    assert (second.term_id, second.present, second.source) == ("Diets", True, "vocabulary")
    assert [CLINIC[span.start : span.end] for span in second.spans] == ["diet"]
    assert first.score > second.score


def test_filler_comes_after_the_subject():
    text = "Die Theorie der Quantengravitation ist ein System. Diese Theorie ist neu."
    found = subjects(text, ["Theorie", "System", "Quantengravitation"], language="de")
    assert found[0].text == "Quantengravitation"


def test_a_function_word_names_no_term_but_its_capitals_do():
    vocabulary = {"Intelligentes Netz": ["in", "IN"], "Garten": []}
    assert named("In Berlin steht ein Baum in einem Garten.", vocabulary, language="de") == {
        "Garten"
    }
    assert named("Ein Dienst für das IN.", vocabulary, language="de") == {"Intelligentes Netz"}


def test_false_friends_are_no_terms():
    text = "The talk on the heat pump was held as a gift to the town."
    assert named(text, GERMAN_LABELS) == {"Wärmepumpe"}


def test_a_name_in_the_text_is_no_term_of_another_language():
    vocabulary = GERMAN_LABELS | {"Siegel": [], "Methode": ["method"]}
    assert named("Siegel modular forms. Methods for Siegel modular forms.", vocabulary) == {
        "Methode"
    }


def test_a_word_that_only_modifies_another_is_doubted():
    def score(text):
        return subjects(text, ["Siegel"])[0].score

    assert (
        score("Siegel forms and more Siegel forms") < score("Siegel here and more Siegel there") / 5
    )


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Mercury is the planet nearest the sun.", "Mercury (Planet)"),
        ("Mercury is a toxic element.", "Mercury (Element)"),
    ],
)
def test_the_text_chooses_among_homonyms(text, meant):
    vocabulary = ["Mercury (Element)", "Mercury (Planet)"]
    assert subjects(text, vocabulary)[0].text == meant
    assert named(text, vocabulary) == {meant}


def test_the_neighbours_in_the_vocabulary_choose_among_homonyms():
    terms = tuple(map(Term, "1234", ["Crane", "Crane", "Heron", "Excavator"]))
    vocabulary = Vocabulary(terms, links=(("1", "3"), ("2", "4")))
    for neighbour, meant in (("heron", "1"), ("excavator", "2")):
        text = f"A crane stood beside the {neighbour}."
        assert next(p.term_id for p in subjects(text, vocabulary) if p.text == "Crane") == meant
        only = kptk.extract(text, preset="fast", vocabulary=vocabulary, vocabulary_only=True)
        assert [p.term_id for p in only if p.text == "Crane"] == [meant]


def test_terms_are_found_inside_compounds_and_with_their_parts_apart():
    text = "Der Schutz von Holz an Fachwerkgebäuden."
    found = subjects(text, ["Fachwerk", "Holzschutz", "Vulkan"], language="de")
    assert {p.text: p.source for p in found} == {"Fachwerk": "words", "Holzschutz": "words"}


def test_fast_finds_a_paraphrase_and_says_what_it_cannot():
    vocabulary = ["Hypertension", "Volcanoes"]
    [found] = kptk.extract(CLINIC, preset="fast", vocabulary=vocabulary, vocabulary_only=True)
    assert (found.text, found.source) == ("Hypertension", "meaning")
    with pytest.warns(KptkWarning, match="not found across languages"):
        subjects(CLINIC, GERMAN_LABELS | {"Zucker": []})
    with pytest.warns(KptkWarning, match="German text by their words alone"):
        subjects("Ein Vulkan.", ["Vulkan", "Zucker"], language="de")


def test_the_default_preset_finds_a_term_of_another_language():
    tagged = Vocabulary(tuple(Term(label, label, (), "de") for label in GERMAN_LABELS))
    for vocabulary in (GERMAN_LABELS, tagged):
        [found] = subjects(CLINIC, vocabulary, 1, preset="default")
        assert (found.text, found.source) == ("Bluthochdruck", "meaning")


def test_other_steering_applies_to_subjects():
    vocabulary = {"Hypertension": ["high blood pressure"], "Diets": [], "Exercise": []}
    found = subjects(CLINIC, vocabulary, 2, stop_phrases=["hypertension"])
    assert {phrase.text for phrase in found} == {"Diets", "Exercise"}
    assert subjects(CLINIC, vocabulary, min_score=1) == subjects("", vocabulary) == []
    assert len(subjects(CLINIC, vocabulary, 2, diversity=0.5, seed_words=["sport"])) == 2


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["heat", "pump", "Pumps", "HP", "the", "-", ".", "solar-roof"])))
def test_subjects_are_one_list_by_score_with_true_spans(words):
    document = kptk.Document(" ".join(words))
    found = subjects(document.text, {"Heat pumps": ["HP"], "Roofs": [], "Pump (Shoe)": []}, 2)
    assert len({phrase.term_id for phrase in found}) == len(found) <= 2
    assert [p.score for p in found] == sorted((p.score for p in found), reverse=True)
    for phrase in found:
        keys = {kptk.phrase_key(span.text_in(document)) for span in phrase.spans}
        assert keys == ({phrase.key} if phrase.present else set())
        assert phrase.present or f" {phrase.key} " not in f" {kptk.phrase_key(document.text)} "


def test_a_large_vocabulary_is_prepared_once(run, tmp_path, monkeypatch):
    monkeypatch.setenv("KPTK_CACHE", str(cache := tmp_path / "cache"))
    rows = [f"https://example.org/{'x' * 70}/{n},Model {n}," for n in range(2100)]
    (terms := tmp_path / "terms.csv").write_text(
        "\n".join(["id,term,synonyms", "D2,Diets,", *rows])
    )
    (notes := tmp_path / "notes.txt").write_text(CLINIC)

    def best():
        terms_module.index_of.cache_clear()
        line = run("extract", notes, "--preset", "fast", "--vocabulary", terms, "--subjects", "1")[
            1
        ]
        return json.loads(line)["keyphrases"]

    first = best()
    assert first[0]["term_id"] == "D2"
    files = list(cache.glob("*.arrow"))
    assert len(files) == 4
    with monkeypatch.context() as patched:
        patched.setattr(terms_module.TermIndex, "_name_table", None)
        assert best() == first
    for file in files:
        file.write_bytes(file.read_bytes()[:100])
    assert best() == first
    terms.write_text(terms.read_text().replace("D2", "D3"))
    assert best()[0]["term_id"] == "D3"


def test_subjects_need_a_vocabulary():
    with pytest.raises(kptk.KptkError, match="needs a vocabulary"):
        kptk.extract(CLINIC, preset="fast", subjects=3)
