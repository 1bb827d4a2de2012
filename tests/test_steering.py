"""Steering and vocabularies, from Python and the command line, in both tiers."""

import csv
import io
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk

FARM = (
    "Solar panels and solar cells turn sunlight into solar power. The solar panels stand on a barn "
    "roof, and solar energy runs the dairy. Sheep graze under the solar panels."
)
CLINIC = "High blood pressure is common. We treated high blood pressure with a diet and exercise."
TERMS = "id,term,synonyms\nD1,Hypertension,high blood pressure\nD2,Diets,\nD3,Cello,violoncello\n"


@pytest.fixture(scope="module", params=["default", "fast", "supervised"])
def steered(request):
    def steered(text, **options):
        if request.param != "supervised":
            return kptk.extract(text, preset=request.param, **options)
        folder = request.getfixturevalue("whole_folder")
        options = {"top_k": 10, "absent_k": 5} | options
        return kptk.SupervisedExtractor.load(folder, **options).extract(text)

    return steered


@pytest.fixture
def terms(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "terms.csv").write_text(TERMS)
    (tmp_path / "notes.csv").write_text(
        f"id,text,keywords\nn1,{CLINIC},high blood pressure; yoga\n"
    )
    return tmp_path / "terms.csv"


def present(phrases):
    return [phrase.text.lower() for phrase in phrases if phrase.present]


def test_a_stopped_phrase_goes_in_every_variant_and_its_place_is_filled(steered):
    first = present(steered(FARM, top_k=3))[0]
    rest = present(steered(FARM, top_k=3, stop_phrases=[first.upper()]))
    assert len(rest) == 3
    assert first not in rest


def test_bounds_on_length(steered):
    for bounds, words in (({"max_words": 1}, 1), ({"min_words": 2, "max_words": 2}, 2)):
        assert [len(p.text.split()) for p in steered(FARM, top_k=3, absent_k=0, **bounds)] == [
            words
        ] * 3


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_diversity_and_seeds_bring_other_subjects(preset):
    def best(**options):
        return present(kptk.extract(FARM, preset=preset, top_k=4, **options))

    plain, diverse = best(), best(diversity=0.7)
    assert diverse[0] == plain[0]
    assert " ".join(diverse).count("solar") < " ".join(plain).count("solar")
    assert not any("sheep" in phrase for phrase in plain)
    assert any("sheep" in phrase for phrase in best(seed_words=["sheep"]))


def test_a_seed_raises_its_subject_in_any_tier(steered):
    def score(**options):
        return {p.key: p.score for p in steered(FARM, top_k=99, **options)}["dairi"]

    assert score(seed_words=["dairy"]) > score()


def test_terms_replace_their_variants_and_synonyms(steered, terms):
    terms = kptk.read_vocabulary(terms)
    found = {p.term_id: p for p in steered(CLINIC, vocabulary=terms, vocabulary_only=True)}
    assert {term: (p.text, p.present) for term, p in found.items()} == {
        "D1": ("Hypertension", False),
        "D2": ("Diets", True),
    }
    assert [CLINIC[span.start : span.end] for span in found["D2"].spans] == ["diet"]
    assert any(phrase.term_id is None for phrase in steered(CLINIC, vocabulary=terms))


def test_a_term_may_be_implied_with_no_synonym():
    found = kptk.extract(CLINIC, vocabulary=["Hypertension", "Volcanoes"], vocabulary_only=True)
    assert [(p.text, p.present, p.source) for p in found] == [("Hypertension", False, "meaning")]


def test_one_stem_does_not_make_a_term():
    options = {"vocabulary": ["Animals", "AIDS"], "vocabulary_only": True, "absent_k": 0}
    assert kptk.extract("The animation aids learning.", preset="fast", **options) == []
    assert len(kptk.extract("An animal with AIDS.", preset="fast", **options)) == 2


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["heat", "pump", "Pumps", "HP", "the", "-", ".", "é", "roof"])))
def test_terms_keep_exact_spans_and_are_never_absent_if_written(words):
    document = kptk.Document(" ".join(words))
    phrases = kptk.extract(document, preset="fast", vocabulary={"Heat pumps": ["HP"], "Roofs": []})
    assert len({phrase.key for phrase in phrases}) == len(phrases)
    for phrase in phrases:
        keys = {kptk.phrase_key(span.text_in(document)) for span in phrase.spans}
        assert keys == ({phrase.key} if phrase.present else set())
        assert phrase.present or f" {phrase.key} " not in f" {kptk.phrase_key(document.text)} "


def test_ids_reach_lines_and_tables(run, terms):
    command = ["extract", "notes.csv", "--preset", "fast", "--vocabulary", terms]
    line = json.loads(run(*command, "--vocabulary-only")[1])
    assert [phrase["term_id"] for phrase in line["keyphrases"]] == ["D2", "D1"]
    [row] = csv.DictReader(io.StringIO(run(*command, "--vocabulary-only", "--format", "csv")[1]))
    assert (row["absent_keyphrases"], row["absent_term_ids"]) == ("Hypertension", "D1")
    assert "both input and output" in run(*command, "--out", terms)[2]
    assert terms.read_text() == TERMS


def test_lists_come_typed_or_in_a_file(run, terms):
    (terms.parent / "stop.txt").write_text("diets\nExercise\n")
    command = ["extract", "notes.csv", "--preset", "fast", "--stop-phrases"]
    typed = run(*command, "diet, exercise")[1]
    assert "pressure" in typed
    assert "diet" not in typed
    assert run(*command, "stop.txt")[1] == typed
    assert "no such file" in run(*command, "stpo.txt")[2]


def test_evaluation_maps_the_gold_alike(run, terms):
    (terms.parent / "guesses.jsonl").write_text('{"id": "n1", "keyphrases": ["hypertension"]}')

    def recall(*options):
        printed = run("evaluate", "guesses.jsonl", "--gold", "notes.csv", "--json", *options)[1]
        return json.loads(printed)["absent R@10"]

    assert recall() == 0
    assert recall("--vocabulary", terms) == 50
    assert recall("--vocabulary", terms, "--vocabulary-only") == 100


def test_training_maps_the_gold_alike(subjects, train_small, tmp_path):
    documents = [replace(d, title="") for d in subjects]
    options = {"vocabulary": {"Dentistry": ["dental care"], "Baking": ["fresh bread"]}}
    options |= {"vocabulary_only": True, "only": "generator", "settings": {"max_steps": 2}}
    train_small(documents, tmp_path / "model", **options)
    held_out = kptk.read_corpus(tmp_path / "model" / "valid.jsonl")
    assert {label for d in held_out for label in d.keyphrases} == {"Dentistry", "Baking"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"diversity": 2}, "from 0 to 1"),
        ({"min_words": 3, "max_words": 2}, "at least 3 words and at most 2"),
        ({"seed_words": "sheep"}, "not a list"),
        ({"vocabulary_only": True}, "needs a vocabulary"),
        ({"vocabulary": []}, "empty"),
    ],
)
def test_a_bad_setting_is_refused(options, cause):
    with pytest.raises(kptk.KptkError, match=cause):
        kptk.extract(FARM, **options)
