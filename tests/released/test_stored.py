"""What 970d93f stored opens, or goes on. Nothing here depends on how phrases are ranked."""

import csv
import json
import re
import shutil
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import pytest

import keyphrase_toolkit as kptk

STORED = Path(__file__).parent / "stored"
CHECKPOINTS, PREDICTIONS = STORED / "checkpoints", STORED / "predictions"
QUIET = {"device": "cpu", "progress": False}
TEXT = "The cello is near the violin bow in the museum. A sonata came from the farm, for the cello."


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def counts(bank):
    return {entry.text: (entry.documents, entry.occurrences) for entry in bank.phrases()}


@contextmanager
def counting_steps():
    """Yields a list that gains an item whenever any optimiser takes a step."""
    from torch.optim.optimizer import register_optimizer_step_post_hook

    steps = []
    with register_optimizer_step_post_hook(lambda *_: steps.append(1)):
        yield steps


@pytest.mark.parametrize(
    ("name", "preset", "generators"),
    [("fast-bank", "fast", set()), ("bank", "default", {"default", "paper"})],
)
def test_a_bank_opens_whole_grows_and_is_saved_again(name, preset, generators, tmp_path):
    corpus = list(kptk.read_corpus(STORED / "unlabelled.jsonl"))
    folder = shutil.copytree(STORED / name, tmp_path / "bank")
    bank = kptk.PhraseBank.load(folder)
    info, before = bank.info(), counts(bank)
    assert (info["documents"], info["preset"], info["language"]) == (len(corpus), preset, "en")
    mentions = [f"{d.title} {d.text}".count("sonata") for d in corpus]
    assert before["sonata"] == (sum(map(bool, mentions)), sum(mentions))
    assert bank.search("sonata", 1)[0].text == "sonata"

    assert bank.add([corpus[0], "The sonata is for the harpsichord."], **QUIET) == (1, 1)
    bank.save(folder)
    grown = kptk.PhraseBank.load(folder)
    assert grown.info()["documents"] == len(corpus) + 1
    assert set(grown.info()["generators"]) == generators
    assert counts(grown) == before | {
        "sonata": (before["sonata"][0] + 1, before["sonata"][1] + 1),
        "harpsichord": (1, 1),
    }
    assert {p.present for p in kptk.extract(TEXT, bank=grown, device="cpu")} == {True, False}


def test_a_bank_with_no_acronyms_learns_them_when_it_grows(tmp_path):
    folder = shutil.copytree(STORED / "fast-bank", tmp_path / "bank")
    bank = kptk.PhraseBank.load(folder)
    assert bank.info()["acronyms"] == 0
    bank.add(["We study human-computer interaction (HCI)."], **QUIET)
    bank.save(folder)
    assert kptk.PhraseBank.load(folder).acronyms == {"HCI": "human-computer interaction"}


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_banks_generators_still_write(preset):
    options = {"bank": kptk.PhraseBank.load(STORED / "bank"), "preset": preset, "absent_k": 50}
    assert kptk.extract(TEXT, **options) != kptk.extract(TEXT, generator=False, **options)


@pytest.mark.parametrize(
    ("name", "options", "parts"),
    [
        ("model", {}, {"tagger", "generator", "memory"}),
        ("model", {"memory": False, "beam": 3}, {"tagger", "generator"}),
        ("model", {"generator": False}, {"tagger", "memory"}),
        ("tagger", {"absent_k": 0}, {"tagger"}),
    ],
)
def test_each_part_of_a_model_still_gives_what_it_learned(name, options, parts):
    extractor = kptk.SupervisedExtractor.load(STORED / name, device="cpu", **options)
    assert parts <= set(extractor.info())
    phrases = extractor.extract(TEXT)
    assert {part for phrase in phrases for part in phrase.source.split("+")} >= parts
    learned = {"cello", "sonata"} | ({"chamber music"} if name == "model" else set())
    assert learned <= {phrase.text for phrase in phrases}


def test_a_model_trains_on(tmp_path):
    settings = {"max_steps": 1, "learning_rate": 1e-5}
    options = {"init": STORED / "model", "settings": settings, "baseline": False, **QUIET}
    facts = kptk.train(STORED / "labelled.jsonl", tmp_path / "on", **options)
    assert {"tagger", "generator"} <= set(facts["training"])
    phrases = kptk.SupervisedExtractor.load(tmp_path / "on").extract(TEXT)
    assert {"cello", "chamber music"} <= {phrase.text for phrase in phrases}


# Each network takes 6 steps, the tagger first, and the one that is named was stopped after 4.
@pytest.mark.parametrize(("stopped_in", "steps_left"), [("tagger", 2 + 6), ("generator", 2)])
def test_a_models_training_goes_on_from_its_checkpoint(stopped_in, steps_left, tmp_path):
    out = shutil.copytree(CHECKPOINTS / stopped_in, tmp_path / "model")
    settings = CHECKPOINTS / f"{stopped_in}-settings.json"
    options = {"backbone": CHECKPOINTS / "backbone", "settings": settings, "baseline": False}
    with counting_steps() as steps:
        facts = kptk.train(STORED / "labelled.jsonl", out, **options, **QUIET)
    assert len(steps) == steps_left
    assert [facts["training"][network]["steps"] for network in ("tagger", "generator")] == [6, 6]
    assert kptk.SupervisedExtractor.load(out, top_k=3).extract(TEXT)
    assert not list(out.rglob("checkpoint"))


def test_a_bank_generators_training_goes_on_from_its_checkpoint(tmp_path):
    folder = shutil.copytree(STORED / "bank", tmp_path / "bank")
    shutil.copytree(CHECKPOINTS / "bank", folder, dirs_exist_ok=True)
    with counting_steps() as steps:
        kptk.train_generator(folder, settings=CHECKPOINTS / "bank-settings.json", **QUIET)
    assert len(steps) == 2
    generators = kptk.PhraseBank.load(folder).info()["generators"]
    assert {preset: g["steps"] for preset, g in generators.items()} == {"default": 6, "paper": 150}
    assert not list(folder.rglob("checkpoint"))


@pytest.mark.parametrize("extension", ["jsonl", "csv", "tsv", "parquet", "xlsx"])
def test_a_prediction_file_is_scored_and_reported(extension, tmp_path):
    file, gold = PREDICTIONS / f"fast.{extension}", PREDICTIONS / "gold.jsonl"
    figures = read_json(PREDICTIONS / "figures.json")
    assert figures["present F1@5"] > 0
    evaluation = kptk.evaluate(file, gold)
    assert {name: evaluation[name] for name in figures} == pytest.approx(figures)
    kptk.write_report(file, gold, tmp_path / "report.html", progress=False)
    assert (tmp_path / "report.html").stat().st_size


def ids_and_phrases(out):
    with out.open(encoding="utf-8-sig", newline="") as file:
        if out.suffix == ".csv":
            return [(row["id"], row["present_keyphrases"]) for row in csv.DictReader(file)]
        return [(line["id"], line["keyphrases"]) for line in map(json.loads, file)]


@pytest.mark.parametrize("name", ["fast-jsonl", "fast-csv", "supervised-jsonl", "supervised-csv"])
def test_a_killed_extraction_goes_on_from_its_journal(name, run, tmp_path, monkeypatch):
    folder = shutil.copytree(STORED / "stopped" / name, tmp_path / name)
    command = read_json(folder / "command.json")
    out = folder / command["out"]
    monkeypatch.chdir(STORED)
    status, _, told = run(*command["arguments"], "--out", out, "--resume")
    assert status == 0, told
    assert "64 of them before the run was stopped" in told
    added = re.compile(rb'"concept": "[^"]*", |"language": "en", |,(?:language|en)$', re.MULTILINE)
    assert added.sub(b"", out.read_bytes()).startswith((folder / "done").read_bytes())
    ids, phrases = zip(*ids_and_phrases(out), strict=True)
    assert list(ids) == [document.id for document in kptk.read_corpus("labelled.jsonl")]
    assert all(phrases[64:160])
    for phrase in chain(*phrases[:64]) if out.suffix == ".jsonl" else ():
        assert phrase["concept"] == kptk.phrase_concept(phrase["text"])
    assert {path.name for path in folder.iterdir()} == {"command.json", "done", out.name}
