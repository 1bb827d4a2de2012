"""`kptk train --vocabulary`: a model that gives a vocabulary's terms."""

import csv
import io
import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.supervised.subjects.classifier import _squared_hinge

# No record names its subject, so only the catalogue can teach it.
WORDS = {
    "T1": "molar enamel filling gums plaque braces floss crown",
    "T2": "dough oven yeast crust flour loaf knead rye",
    "T3": "mast keel harbour regatta rudder anchor hull deck",
}
TERMS = "id,term,synonyms,replaced by\nT1,Dentistry,,\nT2,Baking,,\nT3,Sailing,,\nT4,Volcanoes,,\n"
TEETH = "The plaque on the enamel of a molar."


def records(count, seed=0, words=WORDS):
    chance, ids = random.Random(seed), list(words)
    return [
        kptk.Document(
            f"The {' and the '.join(chance.sample(words[id].split(), 4))} of case {seed}x{n}.",
            id=f"r{n}",
            keyphrases=(id,),
        )
        for n in range(count)
        for id in [ids[n % len(ids)]]
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("subjects")
    (folder / "terms.csv").write_text(TERMS)
    return folder


def train(folder, documents, name, **options):
    options = {"vocabulary": folder / "terms.csv", "preset": "fast", "progress": False} | options
    return kptk.train(documents, folder / name, **options)


@pytest.fixture(scope="module")
def facts(folder):
    # Some records carry labels, and some a subject that is no term.
    documents = records(60)
    documents[:2] = [replace(documents[0], keyphrases=("dentistry", "T9")), documents[1]]
    return train(folder, documents, "model")


@pytest.fixture(scope="module")
def model(folder, facts):
    return folder / "model"


def best(model, text, **options):
    return kptk.extract(text, model=model, subjects=1, **options)[0]


def test_it_learns_subjects_that_no_text_names(model, facts):
    found = best(model, TEETH)
    assert (found.term_id, found.text, found.source) == ("T1", "Dentistry", "classifier")
    assert found.score > 0.5
    assert best(model, "A loaf of rye with a dark crust.").term_id == "T2"
    assert facts["scores"]["supervised"]["terms nDCG@5"] == 100
    assert facts["data"]["absent_phrases"] == facts["data"]["documents"] == 54


def test_a_term_that_no_record_has_is_found(model):
    found = best(model, kptk.Document("Volcanoes erupt.", title="Volcanoes"))
    assert (found.term_id, found.present) == ("T4", True)


def test_with_no_number_the_model_decides(model):
    assert [phrase.term_id for phrase in kptk.extract(TEETH, model=model)] == ["T1"]
    found = kptk.extract(f"{TEETH} Volcanoes.", model=model, top_k=3, absent_k=2)
    assert [phrase.present for phrase in found] == [True, False, False]
    assert kptk.extract("", model=model) == []


def test_a_newer_vocabulary_needs_no_training(folder, model):
    newer = TERMS.replace("T1,Dentistry,,", "T1,Dentistry,,T5\nT5,Oral health,,\nT6,Glaciers,,")
    (folder / "newer.csv").write_text(newer.replace("T2,Baking", "T2,Bread making"))
    options = {"vocabulary": folder / "newer.csv"}
    found = best(model, TEETH, **options)
    assert (found.term_id, found.text) == ("T5", "Oral health")
    assert found.score == pytest.approx(best(model, TEETH).score, abs=0.15)
    assert best(model, "A loaf of rye.", **options).text == "Bread making"
    assert best(model, "Glaciers melt.", **options).term_id == "T6"
    with pytest.raises(kptk.KptkError, match="none of the term ids"):
        best(model, TEETH, vocabulary=["Zebras"])


def test_init_adds_records_to_those_of_a_model(folder, model):
    lava = records(12, words={"T4": "lava crater magma ash basalt vent"})
    train(folder, lava, "more", init=model, vocabulary=None, baseline=False)
    assert best(folder / "more", "The magma in the crater.").term_id == "T4"
    assert best(folder / "more", TEETH).term_id == "T1"


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_few_records_are_enough_to_train_on(folder, count):
    train(folder, records(count), f"few-{count}", baseline=False)
    assert best(folder / f"few-{count}", "Volcanoes erupt.").term_id == "T4"


def test_the_default_preset_serves_fast_too(folder):
    train(folder, records(12), "default", preset="default", baseline=False)
    assert best(folder / "default", TEETH, preset="fast").term_id == "T1"
    assert best(folder / "default", "Lava flows from the crater in an eruption.").term_id == "T4"


def test_from_a_marc_export_to_records_with_subjects(run, folder):
    gnd = {"T1": "4067313-3", "T2": "4004168-2", "T3": "4054257-9"}
    terms = "".join(f"https://d-nb.info/gnd/{number},Subject {id}\n" for id, number in gnd.items())
    (folder / "gnd.csv").write_text(f"id,term\n{terms}")

    def export(name, documents):
        def field(tag, **cells):
            parts = "".join(f'<subfield code="{c[-1]}">{v}</subfield>' for c, v in cells.items())
            return f'<datafield tag="{tag}" ind1=" " ind2="7">{parts}</datafield>'

        body = "".join(
            f'<record><controlfield tag="001">{d.id}</controlfield>{field(520, a=d.text)}'
            + "".join(field(650, a="Old heading", c0=f"(DE-588){gnd[k]}") for k in d.keyphrases)
            + "</record>"
            for d in documents
        )
        (folder / name).write_text(f"<collection>{body}</collection>")
        return folder / name

    out = folder / "marc-model"
    options = ["--vocabulary", folder / "gnd.csv", "--preset", "fast", "--out", out]
    assert "terms F1@5" in run("train", export("old.xml", records(21)), *options)[2]
    command = ["extract", export("new.xml", [kptk.Document(TEETH, id="n")]), "--model", out]
    written = run(*command, "--subjects", "1", "--format", "marcxml")[1]
    assert '<subfield code="0">https://d-nb.info/gnd/4067313-3</subfield>' in written
    [row] = csv.DictReader(io.StringIO(run(*command, "--format", "csv")[1]))
    assert row["absent_term_ids"] == "https://d-nb.info/gnd/4067313-3"


def test_mostly_free_keywords_train_the_usual_model(folder):
    documents = [replace(d, keyphrases=(d.text.split()[1], "case", "T1")) for d in records(6)]
    train(folder, documents, "free", baseline=False)
    assert "subjects" not in json.loads((folder / "free" / "manifest.json").read_text())


def test_the_classifier_reaches_the_least_squared_hinge_loss():
    chance = np.random.default_rng(0)
    for shape in ((12, 30), (60, 8)):
        inputs = chance.random(shape, np.float32) * (chance.random(shape) < 0.4)
        is_positive = inputs[:, 0] + inputs[:, 1] > 0.6
        weights = _squared_hinge(inputs, is_positive)
        scores = inputs @ weights
        errors = np.where(is_positive, (scores - 1).clip(max=0), scores.clip(min=0))
        assert errors @ inputs + 0.5 * weights == pytest.approx(0, abs=0.05)


def test_a_stored_model_gives_what_it_gave():
    stored = Path(__file__).parent / "keyphrase_toolkit" / "jobs" / "stored" / "subject-model-v2"
    found = kptk.extract(f"{TEETH} Volcanoes.", model=stored, subjects=2)
    assert {phrase.term_id: phrase.score for phrase in found} == pytest.approx(
        {"T1": 0.8241, "T4": 0.6221}, abs=0.002
    )
