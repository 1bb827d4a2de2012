import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.corpus.output.formats import WRITERS
from keyphrase_toolkit.corpus.output.layout import Layout, Table, with_no_columns
from keyphrase_toolkit.corpus.predictions import read_predictions


def plain(source):
    return [(p.id, [phrase.text for phrase in p.phrases]) for p in read_predictions(source)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.jsonl", '{"id": 7, "keyphrases": ["tide", "sea wall"]}'),
        ("p.jsonl", '\ufeff\n{"ID": "7", "Keywords": [["tide", 0.1], ["sea wall", 0.3]]}\r\n'),
        ("p.jsonl", '{"id": "7", "keyphrases": [{"text": "tide"}, {"text": "sea wall"}]}'),
        ("p.jsonl", '{"id": "7", "keyphrases": ["gold"], "predictions": ["tide", "sea wall"]}'),
        ("p.csv", "My run\n\nId;Keyphrases\n7;tide|sea wall\n;\n"),
        ("p.tsv", "id\tkeyphrases\n7\ttide,sea wall\n"),
        ("p", "id,keyphrases\n7,tide;sea wall\n"),
    ],
)
def test_files_as_tools_write_them(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    assert plain(tmp_path / name) == [("7", ["tide", "sea wall"])]


@pytest.mark.parametrize("format_name", ["jsonl", "csv", "tsv", "xlsx", "parquet"])
def test_our_own_output_is_read_back(tmp_path, format_name):
    found = (
        kptk.Keyphrase("1,2-diol", "k", 0.5, True, "bank"),
        kptk.Keyphrase("alcohol", "k", 0.2, False, "nearest"),
    )
    results = [kptk.LabelledDocument(kptk.Document(id="-7"), found)]
    path = tmp_path / f"out.{format_name}"
    with path.open("wb") as out:
        WRITERS[format_name](Table(Layout()), with_no_columns(results), out)
    assert plain(path) == plain(results) == [("-7", ["1,2-diol", "alcohol"])]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("p.jsonl", '{"id": 1, "phrases": []}', "line 1: there is no column of keyphrases"),
        ("p.jsonl", '\n{"id": 1, "keyphrases": [null]}', "line 2: None is not a phrase"),
        ("p.jsonl", '{"id": 1, "keyphrases": {"a": 1}}', "a dict, not a list"),
        ("p.csv", "id,keyphrases,Keyphrases\n1,a,b\n", "could each be the keyphrases"),
        ("p.txt", "tide", "plain text cannot hold predictions"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(kptk.KptkError, match=cause):
        read_predictions(tmp_path / name)


@pytest.mark.parametrize(
    ("predictions", "cause"),
    [
        (["tide", "sea"], "prediction 1: it is one string"),
        ([["tide"]], "have no ids and number 1"),
        ([{"id": 1, "keyphrases": []}, []], "prediction 2 has no id"),
        (None, "from a NoneType"),
    ],
)
def test_predictions_that_cannot_be_matched_are_refused(predictions, cause):
    with pytest.raises(kptk.KptkError, match=cause):
        kptk.evaluate(predictions, [kptk.Document("A tide.", keyphrases=("tide",))] * 2)
