import csv
import io
import json
import random
from collections import Counter
from pathlib import Path

import networkx as nx
import openpyxl
import pandas as pd
import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.analysis.counts import count_concepts
from keyphrase_toolkit.analysis.labelled import read_labelled
from keyphrase_toolkit.analysis.phrase_map import main_phrases, theme_map
from keyphrase_toolkit.analysis.themes import find_themes
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning

INPUTS = "found.jsonl", "--corpus", "papers.csv"


@pytest.fixture(scope="module")
def papers(sample):
    """The sample, with a phrase that rises and one that the last team uses."""
    rows = []
    for number, document in enumerate(random.Random(0).sample(sample, len(sample))):
        year, team = 2012 + number // 6, "ABC"[number % 3]
        text = document.text + " We discuss quantum annealing." * (year > 2019)
        text += " It needs tidal turbines." * (team == "C" and number % 4 > 0)
        cells = {"id": document.id, "title": document.title, "text": text}
        rows.append(cells | {"Year": year, "Team": team})
    return rows


@pytest.fixture(scope="module")
def found(papers, sample):
    lists = {document.id: list(document.keyphrases) for document in sample}
    lists[papers[-1]["id"]] += ["annealing", "quantum annealing", "tidal turbines"]
    return lists


@pytest.fixture
def files(tmp_path, monkeypatch, papers, found):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(papers).to_csv("papers.csv", index=False)
    lines = (json.dumps({"id": name, "keyphrases": phrases}) for name, phrases in found.items())
    Path("found.jsonl").write_text("\n".join(lines))


def test_the_rising_phrase_comes_first_and_once(papers, found):
    table = pd.DataFrame(kptk.phrases(found, pd.DataFrame(papers), over="year"))
    first = table.iloc[0]
    assert (first.phrase, first.trend, first.documents) == ("quantum annealing", "rising", 24)
    assert (first["2019"], first["2020"], first.early_share) == (0, 1, 0)
    assert first.change_low < first.change == pytest.approx(24 / 36, abs=1e-4)
    assert table.trend.tolist()[1:] == [""] * (len(table) - 1)


def test_the_terminal_shows_only_the_findings(files, run):
    status, printed, told = run("phrases", *INPUTS, "--by", "team")
    [_, line] = printed.splitlines()
    assert (status, line.split()[:8]) == (
        0,
        ["tidal", "turbines", "C", "18", "of", "24", "75.0%", "0.0%"],
    )
    assert "beyond chance: 1." in told
    [_, line] = run("phrases", *INPUTS, "--over", "Year")[1].splitlines()
    assert line.startswith("quantum annealing  rising")
    assert line.endswith("▁▁▁▁▁▁▁▁████")
    assert len(run("phrases", *INPUTS, "--top", 4)[1].splitlines()) == 5


@pytest.mark.parametrize("name", ["t.csv.gz", "t.xlsx", "t.parquet"])
def test_a_file_holds_the_rows_that_python_gives(files, run, name):
    assert run("phrases", *INPUTS, "--over", "Year", "--out", name)[:2] == (0, "")
    read = {"csv": pd.read_csv, "xlsx": pd.read_excel, "parquet": pd.read_parquet}
    table = read[name.split(".")[1]](name).fillna("")
    assert table.to_dict("records") == kptk.phrases("found.jsonl", "papers.csv", over="Year")


def test_a_phrase_or_a_group_is_never_a_formula(tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    Path("papers.csv").write_text("text,team\n" + "Peat burns.,=A1\nTides turn.,b\n" * 3)
    Path("found.jsonl").write_text('{"keyphrases": ["peat", "@SUM(1)\\u001b"]}\n' * 6)
    rows = list(csv.DictReader(io.StringIO(run("phrases", *INPUTS, "--out", "-")[1])))
    assert rows[1]["phrase"].startswith("'@SUM(1)")
    assert "\x1b" not in rows[1]["phrase"] + run("phrases", *INPUTS)[1]
    run("phrases", *INPUTS, "--by", "team", "--out", "t.xlsx")
    cell = openpyxl.load_workbook("t.xlsx").active["B2"]
    assert (cell.value, cell.data_type) == ("=A1", "s")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("phrases --by faculty", "no column 'faculty'; found 'id', 'title'"),
        ("phrases --over Team", "does not hold dates"),
        ("phrases --over Year --by Team", "Give one"),
        ("phrases --over Year --period century", "Use one of: day"),
        ("phrases --period year", "--over"),
        ("phrases --out papers.csv", "both input and output"),
        ("phrases --out t.doc", "End it with one of .csv"),
        ("themes --assignments found.jsonl", "both input and output"),
        ("themes --out t.csv --assignments t.csv", "two outputs"),
        ("themes --network t.png", ".gexf"),
        ("themes --themes 0", "--themes is 0"),
    ],
)
def test_a_mistake_is_named_and_changes_no_file(files, run, arguments, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, _, told = run(*arguments.split(), *INPUTS)
    assert status == 1
    assert message in told
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_themes_are_the_samples_subjects(sample, found):
    table = kptk.themes(found, sample)
    subjects = {row["theme"]: Counter() for row in table}
    for row in table.assignments:
        subjects[row["theme"]][row["id"].split("-")[0]] += 1
    assert len({counts.most_common(1)[0][0] for counts in subjects.values()}) == 8
    assert sum(max(counts.values()) for counts in subjects.values()) >= 0.85 * len(sample)
    theme_of = {row["id"]: row["theme"] for row in table.assignments}
    for row in table:
        assert row["documents"] == subjects[row["theme"]].total()
        assert {theme_of[name] for name in row["typical_ids"].split("; ")} == {row["theme"]}
    assert "heat pump" in table[theme_of["energy-01"] - 1]["phrases"]


def test_the_command_writes_the_same_themes_and_their_network(files, run):
    outputs = "--assignments", "a.csv", "--network", "n.gexf"
    status, printed, _ = run("themes", *INPUTS, "--themes", 5, *outputs)
    table = kptk.themes("found.jsonl", "papers.csv", themes=5, network="n.json")
    assert (status, len(table)) == (0, 5)
    assert f"  1  {table[0]['name']}  (" in printed
    assert pd.read_csv("a.csv").to_dict("records") == table.assignments
    graph, network = nx.read_gexf("n.gexf"), json.loads(Path("n.json").read_text())["network"]
    items = {str(item["id"]): (item["label"], item["cluster"]) for item in network["items"]}
    assert {n: (node["label"], node["theme"]) for n, node in graph.nodes.items()} == items
    assert len(network["links"]) == graph.number_of_edges() > 0
    for link in network["links"]:
        assert graph[str(link["source_id"])][str(link["target_id"])]["weight"] == link["strength"]


def test_the_map_links_like_themes_and_has_phrases_of_each():
    words = ["peat bog moss", "peat bog heath", "tide mill wheel", "tide mill pond"]
    words += ["rye bread crust", "rye bread dough", "oak tree bark", "oak tree root"]
    texts = [f"The {subject}." for subject in words for _ in range(3)]
    counts = count_concepts(read_labelled([[text[:-1].split()[-1]] for text in texts], texts))
    themes = find_themes(counts, 8)
    assert [theme.name for theme in themes.themes] == [subject.split()[-1] for subject in words]
    assert [point.links for point in theme_map(themes)] == [[1], [0], [3], [2], [5], [4], [7], [6]]
    assert sorted(main_phrases(counts, themes, 60).values()) == list(range(8))


def test_the_map_has_guesses_only_when_asked(sample, found):
    guesses = {name: [*of, *["net zero"] * ("energy" in name)] for name, of in found.items()}
    counts = count_concepts(read_labelled(guesses, sample))
    themes, guess = find_themes(counts, 8), counts.number_of["net zero"]
    assert guess not in main_phrases(counts, themes, 60)
    assert guess in main_phrases(counts, themes, 60, suggested=True)


def test_copies_of_one_document_have_no_map():
    counts = count_concepts(read_labelled([list("bcdef")] * 3, ["b, c, d, e and f"] * 3))
    assert theme_map(find_themes(counts)) == []


def test_copies_and_empty_documents():
    texts = ["Peat burns."] * 3 + ["Tides turn."] * 2 + [""]
    with pytest.warns(KptkWarning, match="only 2 of the 4 themes"):
        table = kptk.themes([["peat"], [], [], ["tides"], [], []], texts, themes=4)
    assert [row["theme"] for row in table.assignments] == [1, 1, 1, 2, 2, 0]


@pytest.mark.parametrize("texts", [["Peat burns."], ["Peat burns."] * 3, ["Peat", "Tides"]])
def test_too_little_for_themes(texts):
    with pytest.raises(CorpusError, match="no themes"):
        kptk.themes([[]] * len(texts), texts)


def test_a_corpus_can_be_its_own_predictions(tmp_path):
    path = tmp_path / "scopus.csv"
    path.write_text("EID,Abstract,Author Keywords\na,Peat burns.,peat; fire\nb,Peat dries.,\n")
    counted = [(row["phrase"].lower(), row["documents"]) for row in kptk.phrases(path, path)]
    assert counted == [("peat", 2), ("fire", 0)]


def test_no_phrases_give_empty_tables():
    corpus = [{"text": "Peat burns.", "year": year} for year in (2019, 2020) * 2]
    for options in ({}, {"by": "year"}, {"over": "year"}):
        table = kptk.phrases([[]] * 4, corpus, **options)
        assert (table, table.columns[0]) == ([], "phrase")
