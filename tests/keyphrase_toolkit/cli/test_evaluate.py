import json
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gold.csv").write_text("id,text,tags\n1,Yeast and dough.,yeast; bread\n2,A tide.,tide\n")
    Path("a.jsonl").write_text('{"id": 1, "keyphrases": [{"text": "yeast", "score": 0.7}]}\n')
    Path("b.csv").write_text("id,keyphrases\n1,dough\n2,moon\n3,sun\n")
    Path("unlabelled.csv").write_text("id,text\n1,Yeast.\n")


def test_json_has_each_figure_by_name_with_the_convention_and_the_count(run):
    status, out, err = run("evaluate", "a.jsonl", "--gold", "gold.csv", "--json")
    result = json.loads(out)
    assert (status, result["convention"], result["documents"]) == (0, "default", 2)
    assert (result["present F1@5"], result["absent R@10"]) == (16.67, 0)
    assert result["ids"]["missing"] == ["2"]
    assert "a.jsonl: 1 id of the gold with no prediction, scored 0: '2'" in err


def test_the_tables(run):
    out = run("evaluate", "a.jsonl", "--gold", "gold.csv", "--unpadded", "--semantic")[1]
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert lines[0].startswith("Convention: default, modified (short lists are not padded")
    assert lines[1] == "Documents: 2"
    assert "present F1 50.00 50.00 50.00 50.00 50.00 2" in lines
    assert "soft P 50.00 50.00" in lines
    assert lines[-1] == "present 0.70 100.0 50.0 50.0 0.5"


def test_compare(run):
    args = ("compare", "a.jsonl", "b.csv", "--gold", "gold.csv", "--measure", "present R@5")
    _, out, err = run(*args)
    assert "present R@5 2 50.00 0.00 +50.00 +0.00 to +100.00 1.0000" in " ".join(out.split())
    assert "b.csv: 1 id of the predictions not in the gold" in err
    assert json.loads(run(*args, "--json")[1])["present R@5"]["difference"] == 50


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["a.jsonl", "--gold", "unlabelled.csv"], "no document of the gold has keyphrases"),
        (["gold.csv", "--gold", "a.jsonl"], "a.jsonl, line 1: there is no text or title column"),
        (["none.jsonl", "--gold", "gold.csv"], "none.jsonl: No such file"),
        (["a.jsonl", "--gold", "gold.csv", "--convention", "x"], "default, autokeygen, divheads"),
        (["-", "--gold", "-"], "only once"),
    ],
)
def test_a_mistake_gives_one_message(run, args, cause):
    status, out, err = run("evaluate", *args)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err
