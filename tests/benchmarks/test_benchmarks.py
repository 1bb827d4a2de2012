import gzip
import json
import sys
from dataclasses import replace

import pytest

import keyphrase_toolkit as kptk
from benchmarks import pages, quality, supervised
from benchmarks.harness import Harness
from keyphrase_toolkit.supervised.model import SupervisedModel


def write_lines(path, records):
    path.parent.mkdir(parents=True)
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt") as out:
        out.writelines(json.dumps(record) + "\n" for record in records)


def test_a_table_replaces_only_what_is_between_its_marks(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Above\n<!-- speed -->\nold\n<!-- /speed -->\nBelow\n")
    pages.publish({"speed": pages.table(["", "rate"], [["kptk", "9"]])}, [page])
    table = "||rate|\n|---|--:|\n|kptk|9|"
    assert page.read_text() == f"Above\n<!-- speed -->\n{table}\n<!-- /speed -->\nBelow\n"
    with pytest.raises(LookupError, match="memory"):
        pages.publish({"memory": ""}, [page])


def test_systems_get_no_gold(sample, tmp_path):
    handed = Harness(tmp_path, tmp_path, tmp_path, 1).without_gold("sample", sample)
    read = [(d.text, d.keyphrases) for d in kptk.read_corpus(handed)]
    assert read == [(document.text, ()) for document in sample]


def test_kptk_is_run_afresh_and_set_against_the_best_peer(tmp_path, monkeypatch, capsys):
    records = [{"id": n, "text": "We own a heat pump.", "keyphrases": ["heat pump"]} for n in "abc"]
    write_lines(tmp_path / "pumps" / "test.jsonl.gz", records)
    for system, phrase in (("yake", "pump"), ("keybert", "heat pump"), ("kptk", "stale")):
        kept = [{"id": name, "keyphrases": [phrase]} for name in "abc"]
        write_lines(tmp_path / system / "pumps-test.jsonl", kept)
    options = ["--work", tmp_path, "--peers", sys.prefix, "--sets", "pumps"]
    arguments = ["quality", tmp_path, *options, "--systems", "kptk", "yake", "keybert"]
    monkeypatch.setattr(sys, "argv", list(map(str, arguments)))
    quality.main()
    printed = capsys.readouterr().out
    # One hit among five places, of one gold phrase: 2 × 1 / (5 + 1).
    assert "|kptk||33.3|\n|YAKE||0.0|\n|KeyBERT||33.3|" in printed
    assert "|pumps|3|KeyBERT|+0.0|" in printed


def test_a_span_that_cuts_a_word_is_a_fragment():
    spans = [kptk.Span("text", *edges) for edges in ((0, 4), (0, 3), (6, 10), (5, 10))]
    phrase = kptk.Keyphrase("heat", "heat", 1.0, True, "tagger", tuple(spans))
    result = kptk.LabelledDocument(kptk.Document("heat pumps"), (phrase,))
    assert list(supervised.fragments([result])) == [" heat", "pumps "]


def test_one_run_of_each_network_gives_what_the_extractor_does(whole_folder, catalogued, tmp_path):
    model = SupervisedModel.load(whole_folder)
    requests = [row.request for rows in supervised.TABLES.values() for row in rows]
    for name in {request.ranked_by for request in requests}:
        replace(model, uses={"present": name, "absent": name}).save(tmp_path / name)
    made = supervised.labelled(model, catalogued[230:], requests)
    for request, lists in made.items():
        extractor = kptk.SupervisedExtractor.load(
            tmp_path / request.ranked_by,
            preset="paper" if request.tags_alone else None,
            top_k=request.most if "tagger" in request.parts else 0,
            absent_k=0 if "tagger" in request.parts else request.most,
            generator="generator" in request.parts,
            memory="memory" in request.parts,
            beam=request.beam,
        )
        expected = [{p.key for p in r.keyphrases} for r in extractor.label(catalogued[230:])]
        assert [{p.key for p in found} for found in lists] == expected
