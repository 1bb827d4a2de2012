import json
import shutil

import pandas as pd
import pytest


@pytest.fixture
def settings(small_generator, tmp_path):
    (tmp_path / "settings.json").write_text(
        json.dumps(small_generator | {"absent_labels": 1, "title_lessons": 0})
    )
    return tmp_path / "settings.json"


def sources(run, *args):
    status, out, _ = run("extract", *args)
    assert status == 0
    return {phrase["text"]: phrase["source"] for phrase in json.loads(out)["keyphrases"]}


def test_export_train_extract_and_add(run, subjects_folder, settings, tmp_path):
    bank, silver = shutil.copytree(subjects_folder, tmp_path / "bank"), tmp_path / "silver.csv"
    text = tmp_path / "text.txt"
    text.write_text("The wind turbine is near the battery and the inverter.")
    assert run("bank", "train-generator", bank, "--export-silver", silver)[0] == 0
    table = pd.read_csv(silver, keep_default_na=False)
    assert len(table) == 240
    table.assign(absent_keyphrases=table["absent_keyphrases"] + "; battery turbine").to_csv(
        silver, index=False
    )
    assert "generator         none" in run("bank", "info", bank)[1]

    options = ["--silver", silver, "--settings", settings, "--seed", 7, "--max-minutes", 999]
    status, out, err = run("bank", "train-generator", bank, *options)
    assert (status, out) == (0, "")
    assert "150 steps on 240 documents, 0 not seen" in err
    stored = json.loads((bank / "manifest.json").read_text())
    assert (stored["format_version"], stored["generators"]["default"]["settings"]["seed"]) == (4, 7)
    assert sources(run, text, "--bank", bank)["battery turbine"] == "generator"
    assert "generator" not in sources(run, text, "--bank", bank, "--no-generator").values()

    assert "has not seen 1 of" in run("bank", "add", bank, text)[2]
    assert "on 240 documents, 1 not seen" in run("bank", "info", bank)[1]
    assert sources(run, text, "--bank", bank)["battery turbine"] == "generator"


def test_a_small_corpus_is_told_how_many_it_needs(run, bank_folder, tmp_path):
    before = {file: file.read_bytes() for file in bank_folder.rglob("*")}
    status, _, err = run("bank", "train-generator", bank_folder)
    assert status == 1
    assert "at least 200 documents, and the bank has 72" in err
    assert {file: file.read_bytes() for file in bank_folder.rglob("*")} == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--max-minutes", 0], "--max-minutes is 0.0"),
        (["--max-minutes", "nan"], "--max-minutes is nan"),
        (["--seed", -1], "seed is -1"),
        (["--preset", "best"], "default, paper"),
        (["--device", "tpu"], "auto, cpu, cuda, mps"),
        (["--settings", "missing.toml"], "missing.toml: No such file"),
        (["--silver", "missing.jsonl"], "missing.jsonl"),
        (["--silver", "a.jsonl", "--export-silver", "b.jsonl"], "both given"),
    ],
)
def test_mistakes_come_before_any_work(options, message, run, subjects_folder):
    status, _, err = run("bank", "train-generator", subjects_folder, *options)
    assert status == 1
    assert message in err
    assert not (subjects_folder / "training").exists()


@pytest.mark.parametrize("boost", [0, -1, "inf", "nan"])
def test_a_boost_is_above_zero(boost, run, tmp_path):
    (tmp_path / "text.txt").write_text("Heat pumps")
    status, _, err = run("extract", tmp_path / "text.txt", "--boost", boost)
    assert status == 1
    assert "Use a number above 0" in err
