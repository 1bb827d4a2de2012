import csv
import json

import pytest


@pytest.fixture
def small(backbones, small_tagger, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small.json").write_text(json.dumps(small_tagger | {"max_steps": 20}))
    return ["--backbone", backbones["wordpiece"], "--settings", "small.json", "--device", "cpu"]


def write_table(path, documents, separator):
    with path.open("w", newline="") as file:
        rows = [(d.id, d.title, d.text, separator.join(d.keyphrases)) for d in documents]
        csv.writer(file).writerows([("ID", "Title", "Abstract", "Keywords"), *rows, ("x", "Y")])


def test_train_extract_and_evaluate(run, small, indexed, tmp_path):
    write_table(tmp_path / "papers.csv", indexed[:100], "; ")
    status, out, err = run("train", "papers.csv", "--out", "model", *small)
    assert (status, out) == (0, "")
    lines = err.splitlines()
    assert lines[:3] == [
        "Documents: 90 to train on, and 10 held out for validation.",
        "Keyphrases: 4.0 a document; 75% present in the text and 25% absent. "
        "The tagger learns the present ones.",
        "Skipped: 1 with no keyphrases.",
    ]
    scores = {line.split()[0]: line.split()[1:] for line in lines[6:8]}
    assert list(scores) == ["supervised", "unsupervised"]

    extract = ["extract", "--mode", "supervised", "--model", "model", "--out", "out.jsonl"]
    assert "warning" not in run(*extract, "model/valid.jsonl")[2]
    figures = json.loads(run("evaluate", "out.jsonl", "--gold", "model/valid.jsonl", "--json")[1])
    assert f"{figures['present F1@M']:.1f}" == scores["supervised"][2]
    assert "warning: the model was trained on some" in run(*extract, "papers.csv")[2]
    out = run("extract", "model/valid.jsonl", "--model", "model", "--top-k", 7)[1]
    assert [len(json.loads(line)["keyphrases"]) for line in out.splitlines()] == [7] * 10


def test_any_separator_gives_the_same_model(run, small, indexed, tmp_path):
    for number, separator in enumerate(["; ", ",", " | "]):
        write_table(tmp_path / "papers.csv", indexed[:30], separator)
        assert run("train", "papers.csv", "--out", number, "--no-baseline", *small)[0] == 0
    assert len({(tmp_path / name / "manifest.json").read_text() for name in "012"}) == 1


@pytest.mark.parametrize("labels", ["silver.jsonl", "silver.csv"])
def test_from_the_output_of_extract_to_gold(labels, run, small, indexed, tmp_path):
    write_table(tmp_path / "papers.csv", indexed[:30], ";")
    write_table(tmp_path / "gold.csv", indexed[30:50], ";")
    assert run("extract", "papers.csv", "--top-k", 5, "--out", labels)[0] == 0
    assert "`kptk train INPUT --silver LABELS`" in run("train", labels, "--out", "silver")[2]
    options = ["--no-baseline", *small]
    status, _, err = run("train", "papers.csv", "--silver", labels, "--out", "silver", *options)
    assert status == 0
    assert "agreement, and not quality" in err
    assert run("train", "gold.csv", "--init", "silver", "--out", "gold", *options)[0] == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("extract papers.csv --mode supervised", "`kptk train LABELLED --out MODEL`"),
        ("extract papers.csv --model gone", "gone is not a model: it does not exist"),
        ("extract papers.csv --model m --bank b", "--bank belongs to the unsupervised mode"),
        ("extract papers.csv --model m --mode unsupervised", "--model belongs to the supervised"),
        ("train papers.csv --out papers.csv", "exists and is not a model"),
        ("train papers.csv --out .", "exists and is not a model"),
        ("train papers.csv --out m --valid gone.csv", "gone.csv: No such file"),
        ("train papers.csv --out m --init gone", "gone is not a model"),
        ("train papers.csv --out m --backbone ./gone", "folder './gone' does not exist"),
        ("train papers.csv --out m --keyphrases-field Tags", "no column 'Tags'"),
        ("train papers.csv --out m --max-minutes 0", "max_minutes is 0.0"),
        ("train papers.csv --out m --only parser", "Use one of: tagger"),
        ("train papers.csv --out m --language xx", "Use one of: en"),
    ],
)
def test_mistakes_leave_nothing_behind(command, message, run, small, indexed, tmp_path):
    write_table(tmp_path / "papers.csv", indexed[:30], ";")
    status, out, err = run(*command.split())
    assert (status, out) == (1, "")
    assert message in err
    assert {file.name for file in tmp_path.iterdir()} == {"papers.csv", "small.json"}
