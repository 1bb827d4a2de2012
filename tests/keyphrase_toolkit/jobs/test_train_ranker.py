"""`kptk train` with few labels: the correction to the built-in ranker."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.jobs.train_summary import shortfalls
from keyphrase_toolkit.jobs.validation import best_of
from keyphrase_toolkit.supervised.built_in import model as built_in
from keyphrase_toolkit.supervised.built_in import pipelines
from keyphrase_toolkit.supervised.correction.learner import Learner
from keyphrase_toolkit.supervised.correction.spelling import Spelling
from keyphrase_toolkit.supervised.model import SupervisedModel
from keyphrase_toolkit.text.languages import ENGLISH

QUIET = {"only": "ranker", "preset": "fast", "progress": False, "baseline": False}
TEXT = "The cello is near the violin bow in the museum. A sonata came from the farm, for the cello."


WANTED = {"Museum", "Farm", "Chamber Music"}


def places_in(document):
    return re.findall(r"(?:in|from) the (\w+)", document.text)


@pytest.fixture(scope="module")
def by_place(subjects):
    """An indexer who wants the places, which the built-in model ranks low, and the subject."""
    return [
        replace(d, title="", keyphrases=[p.title() for p in (*places_in(d), *d.keyphrases)])
        for d in subjects
    ]


@pytest.fixture(scope="module")
def folder(by_place, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranker") / "model"
    kptk.train(by_place[:20], folder, **QUIET)
    return folder


def learned(documents, **options):
    return Learner(Options(preset="fast", **options)).extractor(documents)


def scores(extractor):
    return {p.text.lower(): p.score for p in extractor.changed(top_k=10).extract(TEXT)}


def test_twenty_documents_teach_the_kind_the_number_the_subjects_and_the_spelling(folder, by_place):
    new = by_place[200:]
    before = kptk.evaluate(kptk.SupervisedExtractor(preset="fast").label(new), new)
    results = list(kptk.SupervisedExtractor(folder).label(new))
    after = kptk.evaluate(results, new)
    for measure in ("present F1@M", "absent F1@M"):
        assert after[measure] > 60 > 10 > before[measure]
    assert {p.text for p in kptk.extract(TEXT, model=folder)} == WANTED


def test_the_model_is_small_and_labels_without_torch(folder):
    assert sum(file.stat().st_size for file in folder.iterdir()) < 2_000_000
    script = "import sys, keyphrase_toolkit as k; k.extract('An oven.', model=sys.argv[1]);"
    script += "import keyphrase_toolkit.jobs.train; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, folder], check=False).returncode == 0


def test_it_needs_nothing_of_the_shipped_model(folder, monkeypatch):
    text = "We train a convolutional network to classify images, and report its accuracy."
    before = kptk.extract(text, model=folder, absent_k=10)
    assert "suggester" in {phrase.source for phrase in before}
    monkeypatch.setattr(built_in, "_load", None)
    monkeypatch.setattr(pipelines, "shipped_suggester", None)
    assert kptk.extract(text, model=folder, absent_k=10) == before


def test_the_documents_in_any_order_give_the_same_model(folder, by_place, tmp_path):
    kptk.train(by_place[19::-1], tmp_path, **QUIET)
    assert (tmp_path / "manifest.json").read_text() == (folder / "manifest.json").read_text()


def test_with_few_labels_the_command_trains_no_network_and_prints_its_comparison(
    run, by_place, tmp_path
):
    rows = (json.dumps({"text": d.text, "keyphrases": d.keyphrases}) for d in by_place[:12])
    (tmp_path / "labelled.jsonl").write_text("\n".join(rows))
    status, _, told = run("train", tmp_path / "labelled.jsonl", "--out", tmp_path / "m")
    assert status == 0
    assert set(SupervisedModel.load(tmp_path / "m").parts) == {"ranker", "memory"}
    assert len(list(kptk.read_corpus(tmp_path / "m" / "valid.jsonl"))) == 2
    table = told.split("Scores by cross-validation, on 10 documents:\n")[1].splitlines()[1:5]
    f1 = {row.split()[0]: float(row.split()[3]) for row in table}
    assert f1["supervised"] == f1["ranker"] > max(f1["built-in"], f1["unsupervised"]) + 20
    assert "For present phrases it uses the ranker" in told


def test_cross_validation_gives_no_credit_for_labels_learned_by_heart(subjects, tmp_path):
    own = [replace(d, keyphrases=[f"topic {chr(97 + n)}x"]) for n, d in enumerate(subjects[:20])]
    assert kptk.train(own, tmp_path, **QUIET)["scores"]["ranker"]["absent R@10"] == 0


@pytest.mark.parametrize(
    ("ranker", "documents", "kept"),
    [(28, 20, "ranker"), (28, 200, "built-in"), (20, 20, "built-in")],
)
def test_a_part_that_is_clearly_worse_is_not_used(ranker, documents, kept, folder):
    figures = {"ranker": ranker, "built-in": 30, "unsupervised": 29}
    table = {name: {"present F1@5": figure} for name, figure in figures.items()}
    model, table = best_of(SupervisedModel.load(folder), table, documents)
    assert (model.uses, table["supervised"]) == ({"present": kept}, table[kept])


def test_a_model_ranks_by_what_it_kept(folder, tmp_path):
    replace(SupervisedModel.load(folder), uses={"present": "built-in"}).save(tmp_path)
    options = {"preset": "fast", "absent_k": 0}
    assert kptk.extract(TEXT, model=tmp_path, **options) == kptk.extract(
        TEXT, mode="supervised", **options
    )


def test_a_part_asked_for_by_name_says_when_it_is_worse_than_no_training(
    indexed, train_small, tmp_path
):
    with pytest.warns(UserWarning, match="the tagger did worse than no training: its present F1"):
        train_small(indexed[:20], tmp_path, settings={"max_steps": 1}, baseline=True)


def test_that_warning_names_the_measure_with_the_widest_gap():
    scores = {
        "ranker": {"present F1@5": 35.0, "present F1@M": 34.2, "absent R@10": 1.0},
        "built-in": {"present F1@5": 35.1, "present F1@M": 36.9, "absent R@10": 18.5},
    }
    [message] = shortfalls(scores, {"present": "built-in"}, ["ranker"])
    assert "its present F1@M is 34.2, and that of the built-in model is 36.9" in message


def test_a_rejection_counts_and_silence_in_a_partial_record_does_not(subjects):
    with_cello = [replace(d, keyphrases=()) for d in subjects if "cello" in d.text][:6]
    partial = [replace(d, keyphrases=places_in(d), partial=True) for d in with_cello]
    start, unknown, wrong, rejected = (
        scores(learned(documents))["cello"]
        for documents in (
            [],
            partial,
            [replace(d, partial=False) for d in partial],
            [replace(d, rejected=["Cellos"]) for d in partial],
        )
    )
    assert unknown > 0.7 * start > wrong
    assert rejected < unknown / 3


def test_a_table_gives_rejections_even_with_no_keyphrase(run, subjects, tmp_path):
    rows = [f'"{d.text}";;cello;Yes' for d in subjects if "cello" in d.text][:6]
    (tmp_path / "a.csv").write_text("\n".join(["Text;Keywords;Rejected phrases;Partial", *rows]))
    options = ["--only", "ranker", "--preset", "fast"]
    assert run("train", tmp_path / "a.csv", "--out", tmp_path / "m", *options)[0] == 0
    assert (
        scores(kptk.SupervisedExtractor(tmp_path / "m"))["cello"] < scores(learned([]))["cello"] / 3
    )


def test_a_label_that_is_no_noun_phrase_is_found(subjects):
    found = learned([replace(d, keyphrases=["came"]) for d in subjects[:20]]).extract(TEXT)[0]
    assert (found.text, found.source, found.spans[0].start) == (
        "came",
        "memory",
        TEXT.index("came"),
    )


def test_fitting_again_gives_what_fitting_at_once_does(by_place):
    learner = Learner(Options(preset="fast"))
    learner.extractor([replace(d, keyphrases=["oven"]) for d in by_place[:7]])
    again, at_once = scores(learner.extractor(by_place[:12])), scores(learned(by_place[:12]))
    assert again == pytest.approx(at_once, abs=0.01)


def test_going_on_from_a_model_keeps_what_it_learned(folder, by_place, tmp_path):
    kptk.train(by_place[20:21], tmp_path, init=folder, **QUIET)
    assert {p.text for p in kptk.extract(TEXT, model=tmp_path)} == WANTED
    assert kptk.SupervisedExtractor(tmp_path).info()["ranker"]["documents"] == 21


def test_a_ranker_joins_the_networks_of_an_earlier_model(model_folder, indexed, tmp_path):
    options = QUIET | {"preset": None, "init": model_folder}
    facts = kptk.train(indexed[200:215], tmp_path, **options)
    assert set(SupervisedModel.load(tmp_path).parts) == {"ranker", "tagger", "memory"}
    assert facts["scores"]["supervised"]["present F1@M"] > 85


def test_another_language_is_found_and_learned(tmp_path):
    things = ["fromage", "jardin", "moulin", "village", "marché", "château", "bateau", "pont"]
    documents = [
        kptk.Document(f"La grande maison de la famille est près du {thing}.", keyphrases=[thing])
        for thing in things
    ]
    kptk.train(documents, tmp_path, **QUIET)
    text = "La grande maison de la famille est près du musée."
    assert kptk.extract(text, model=tmp_path)[0].text == "musée"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only": "tagger"}, "the fast preset has no tagger"),
        ({"preset": "paper"}, "the paper preset has no ranker"),
    ],
)
def test_a_part_that_the_preset_lacks_is_refused(options, message, by_place, tmp_path):
    with pytest.raises(kptk.KptkError, match=message):
        kptk.train(by_place[:5], tmp_path / "m", **QUIET | options)
    assert not (tmp_path / "m").exists()


@pytest.mark.parametrize(
    ("labels", "spelled"),
    [
        ("heat pumps|Paris|mRNA vaccines|tides", "quality of DNA tests"),
        ("Heat pumps|Paris|mRNA vaccines|Tides", "quality of DNA tests"),  # too few to tell
        ("heat pump|paris|mrna vaccine|tide", "quality of dna test"),
        ("Heat Pump|Paris|mRNA Vaccine|Tide", "Quality of DNA Test"),
    ],
)
def test_a_habit_of_spelling(labels, spelled):
    pairs = list(
        zip(["heat pumps", "Paris", "mRNA vaccines", "tides"], labels.split("|"), strict=True)
    )
    assert Spelling.of(pairs, ENGLISH).spelled("quality of DNA tests", ENGLISH) == spelled
