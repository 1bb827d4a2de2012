import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import keyphrase_toolkit as kptk

SAMPLE = Path(kptk.__file__).parent / "corpus" / "sample.jsonl"
LINES = SAMPLE.read_text(encoding="utf-8").splitlines(keepends=True)


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.jsonl").write_text("".join(LINES[:5]), encoding="utf-8")
    Path("b.jsonl").write_text("".join(LINES[3:9]), encoding="utf-8")
    Path("broken.jsonl").write_text("".join(LINES[:2]) + "{oops\n", encoding="utf-8")
    Path("empty.jsonl").touch()
    return tmp_path


def test_build_add_info_search_extract(here, run):
    assert run("bank", "build", "a.jsonl", "--out", "bank")[0] == 0
    assert "Added 4 documents and skipped 2" in run("bank", "add", "bank", "b.jsonl")[2]
    assert json.loads(run("bank", "info", "bank", "--json")[1])["documents"] == 9
    assert "all-MiniLM-L6-v2" in run("bank", "info", "bank")[1]
    assert "solar panels" in run("bank", "search", "bank", "photovoltaics")[1]

    status, out, _ = run("extract", "b.jsonl", "--mode", "unsupervised", "--bank", "bank")
    expected = kptk.label(kptk.read_corpus("b.jsonl"), bank="bank")
    assert status == 0
    assert list(map(json.loads, out.splitlines())) == [result.to_dict() for result in expected]


def test_named_columns_in_and_a_spreadsheet_out(here, run):
    Path("in.csv").write_text("No;Story\n007;The kettle is on the stove.\n8;\n")
    status, out, _ = run(
        "extract", "in.csv", "--text-field", "story", "--id-field", "no", "--out", "out.csv"
    )
    assert (status, out) == (0, "")
    assert Path("out.csv").read_text().splitlines()[1:] == ["007,kettle; stove,,en", "8,,,en"]


def test_a_bad_record_is_listed_once_and_the_gaps_are_filled(here, run):
    Path("in.csv").write_text("Title,Keywords,Year\nBasalt,,07\na,b,c,d\nGranite,rock,08\n")
    command = "extract in.csv --on-error skip --into keywords --only-unlabelled --format csv"
    status, out, err = run(*command.split())
    assert (status, out) == (0, "Title,Keywords,Year\nBasalt,Basalt,07\nGranite,rock,08\n")
    assert err.count("in.csv, line 3") == 1
    assert "Labelled 1 document, and left 1 that had keyphrases. Skipped 1 bad record." in err
    Path("bad.jsonl").write_text("{oops")
    status, _, err = run("extract", "bad.jsonl", "--on-error", "skip", "--out", "a.jsonl")
    assert (status, "every record was skipped" in err) == (1, True)


def test_a_bank_keeps_its_models(here, run, bank_folder):
    status, _, err = run("extract", "a.jsonl", "--bank", bank_folder, "--spacy-model", "x")
    assert status == 1
    assert "the models that built it. Leave out --embedding-model and --spacy-model" in err


def test_a_banks_file_is_no_output(here, run):
    run("bank", "build", "a.jsonl", "--out", "bank")
    for file in (Path("bank/manifest.json"), *Path("bank").glob("*.faiss")):
        assert "is part of a phrase bank" in run("extract", "a.jsonl", "--out", file)[2]
    assert run("bank", "info", "bank")[0] == 0


def test_a_bank_is_replaced_only_when_asked_and_only_by_a_whole_one(here, run):
    def documents():
        return kptk.PhraseBank.load("bank").info()["documents"]

    run("bank", "build", "a.jsonl", "--out", "bank")
    assert "--overwrite" in run("bank", "build", "b.jsonl", "--out", "bank")[2]
    assert run("bank", "build", "broken.jsonl", "--out", "bank", "--overwrite")[0] == 1
    assert run("bank", "add", "bank", "b.jsonl", "broken.jsonl")[0] == 1
    assert documents() == 5
    assert run("bank", "build", "b.jsonl", "--out", "bank", "--overwrite")[0] == 0
    assert documents() == 6


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("extract gone.csv --out b.jsonl", "gone.csv: No such file"),
        ("extract broken.jsonl --out b.jsonl", "broken.jsonl, line 3: not valid JSON"),
        ("extract a.jsonl --text-field body", "no column 'body'"),
        ("extract a.jsonl --bank gone --out b.jsonl", "gone is not a phrase bank"),
        ("extract b.jsonl --out b.jsonl", "both input and output"),
        ("extract a.jsonl --out b.jsonl/out.jsonl", "cannot be written"),
        ("extract a.jsonl --out .", "cannot be written"),
        ("extract a.jsonl --resume", "Give --out FILE"),
        ("extract a.jsonl --into-ids labels --out b.jsonl", "Give --vocabulary"),
        ("extract a.jsonl --on-error ignore", "Use one of: stop, skip"),
        ("extract a.jsonl --mode guess", "Use one of: unsupervised"),
        ("extract a.jsonl --language xx", "Use one of: en"),
        ("extract a.jsonl --encoding runes", "encoding 'runes' is unknown"),
        ("extract a.jsonl --embedding-model ./gone", "folder './gone' does not exist"),
        ("bank build empty.jsonl --out bank", "no documents"),
        ("bank build a.jsonl --out .", "exists and is not a phrase bank"),
        ("bank build a.jsonl --out b.jsonl/bank", "cannot be written"),
        ("bank info a.jsonl", "it has no manifest.json"),
    ],
)
def test_a_mistake_gives_one_message_and_changes_nothing(here, run, command, message):
    before = {path: path.read_bytes() for path in here.iterdir()}
    status, out, err = run(*command.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
    assert {path: path.read_bytes() for path in here.iterdir()} == before


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "keyphrase_toolkit", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "extract" in done.stdout
    assert "typer" in imported
    assert not imported & {"torch", "spacy", "faiss", "numpy", "pyarrow", "transformers"}


def test_the_same_bytes_whatever_the_hash_seed(here, run):
    Path("in.jsonl").write_text("".join(LINES[:18]), encoding="utf-8")
    other_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    there = subprocess.run(
        [sys.executable, "-m", "keyphrase_toolkit", "extract", "-"],
        input=Path("in.jsonl").read_bytes(),
        env=os.environ | {"PYTHONHASHSEED": other_seed},
        capture_output=True,
        check=True,
    ).stdout
    assert there == run("extract", "in.jsonl")[1].encode()
    assert b'"present": false' in there
