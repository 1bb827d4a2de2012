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
        "Keyphrases: 4.0 a document; 75% present in the text and 25% absent.",
        "Skipped: 1 with no keyphrases.",
    ]
    scores = {line.split()[0]: line.split()[1:] for line in lines[10:16]}
    assert " ".join(scores) == "supervised together ranker networks built-in unsupervised"

    extract = ["extract", "--mode", "supervised", "--model", "model", "--out", "out.jsonl"]
    assert "warning" not in run(*extract, "model/valid.jsonl")[2]
    figures = json.loads(run("evaluate", "out.jsonl", "--gold", "model/valid.jsonl", "--json")[1])
    assert f"{figures['present F1@M']:.1f}" == scores["supervised"][2]
    assert f"{figures['absent F1@M']:.1f}" == scores["supervised"][4]
    assert "warning: the model was trained on some" in run(*extract, "papers.csv")[2]
    out = run("extract", "model/valid.jsonl", "--model", "model", "--top-k", 7, "--absent-k", 0)[1]
    assert [len(json.loads(line)["keyphrases"]) for line in out.splitlines()] == [7] * 10


@pytest.mark.parametrize(
    ("options", "sources"),
    [
        ("", {"tagger", "generator+memory"}),
        ("--no-generator", {"tagger", "memory"}),
        ("--no-memory --beam 3 --top-k 0", {"generator"}),
        ("--preset paper", {"tagger", "generator"}),
        ("--no-generator --no-memory", {"tagger"}),
    ],
)
def test_the_source_names_the_part(options, sources, run, whole_folder):
    out = run("extract", whole_folder / "valid.jsonl", "--model", whole_folder, *options.split())[1]
    found = {p["source"] for line in out.splitlines() for p in json.loads(line)["keyphrases"]}
    assert sources <= found <= sources | ({"memory"} if not options else set())


def test_any_separator_gives_the_same_model(run, small, small_tagger, indexed, tmp_path):
    (tmp_path / "small.json").write_text(json.dumps(small_tagger | {"max_steps": 2}))
    for number, separator in enumerate(["; ", ",", " | "]):
        write_table(tmp_path / "papers.csv", indexed[:30], separator)
        assert run("train", "papers.csv", "--out", number, "--no-baseline", *small)[0] == 0
    assert len({(tmp_path / name / "manifest.json").read_text() for name in "012"}) == 1


@pytest.mark.parametrize("labels", ["silver.jsonl", "silver.csv"])
def test_from_the_output_of_extract_to_gold(labels, run, small, small_tagger, indexed, tmp_path):
    (tmp_path / "small.json").write_text(json.dumps(small_tagger | {"max_steps": 2}))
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
        ("extract papers.csv --mode supervised --beam 5", "--beam needs a model from `kptk train`"),
        ("extract papers.csv --model gone", "gone is not a model: it does not exist"),
        ("extract papers.csv --model m --bank b", "--bank belongs to the unsupervised mode"),
        ("extract papers.csv --model m --mode unsupervised", "--model belongs to the supervised"),
        ("train papers.csv --out papers.csv", "exists and is not a model"),
        ("train papers.csv --out .", "exists and is not a model"),
        ("train papers.csv --out m --valid gone.csv", "gone.csv: No such file"),
        ("train papers.csv --out m --init gone", "gone is not a model"),
        ("train papers.csv --out m --backbone ./gone", "folder './gone' does not exist"),
        ("train papers.csv --out m --keyphrases-field Tags", "no column 'Tags'"),
        ("train papers.csv --out m --max-minutes 0", "--max-minutes is 0.0"),
        ("train papers.csv --out m --only parser", "Use one of: tagger, generator"),
        ("extract papers.csv --beam 5", "--beam belongs to the supervised mode"),
        ("extract papers.csv --no-memory", "--no-memory belongs to the supervised mode"),
        ("train papers.csv --out m --language xx", "Use one of: en"),
    ],
)
def test_mistakes_leave_nothing_behind(command, message, run, small, indexed, tmp_path):
    write_table(tmp_path / "papers.csv", indexed[:30], ";")
    status, out, err = run(*command.split())
    assert (status, out) == (1, "")
    assert message in err
    assert {file.name for file in tmp_path.iterdir()} == {"papers.csv", "small.json"}


def test_a_number_out_of_range_is_a_mistake_of_usage(run):
    status, out, err = run("extract", "papers.csv", "--model", "m", "--beam", 0)
    assert (status, out) == (2, "")
    assert "Invalid value for '--beam'" in err
