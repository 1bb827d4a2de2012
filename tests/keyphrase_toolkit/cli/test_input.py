"""What the commands do with their input."""

from pathlib import Path

import pytest

import keyphrase_toolkit as kptk

FAST = ("--preset", "fast")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = ["1,Tidal power.,tidal power", "1,Rye flour.,rye flour", "2,Heat pumps.,heat pump"]
    Path("in.csv").write_text("\n".join(["id,text,keywords", *rows]))


def test_the_file_on_standard_input_is_not_overwritten(run, monkeypatch):
    before = Path("in.csv").read_text()
    with Path("in.csv").open() as redirected:
        monkeypatch.setattr("sys.stdin", redirected)
        status, _, err = run("extract", "-", "--out", "in.csv", *FAST)
    assert status != 0
    assert "both input and output" in err
    assert Path("in.csv").read_text() == before


def test_repeated_ids_are_remarked_and_scored_in_order(run):
    status, _, err = run("extract", "in.csv", "--out", "out.jsonl", *FAST)
    assert status == 0
    assert "repeated, such as '1'" in err
    assert kptk.evaluate("out.jsonl", "in.csv")["present R@5"] == 100


def test_exclude_leaves_files_out(run):
    Path("budget.csv").write_text("year,cost\n2021,5\n")
    Path("notes.txt").write_text("Notes.")
    assert "--exclude or --on-error skip" in run("extract", ".", *FAST)[2]
    status, out, _ = run("extract", ".", "--exclude", "budget.*", "--exclude", "*.txt", *FAST)
    assert (status, len(out.splitlines())) == (0, 3)


def test_an_empty_file_is_no_quiet_success(run):
    Path("empty.csv").write_text("id,text\n")
    err = run("extract", "empty.csv", *FAST)[2]
    assert "there is no document" in err
    assert "used up" not in err
