"""Whole rows, and what happens to bad ones."""

import json
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit import Document, KptkError, read_corpus
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.corpus.columns import Columns


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def read_twice(*sources):
    """The ids and texts that are left, and the warnings of both passes."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        corpus = read_corpus(*sources, on_error="skip")
        first = list(corpus)
        assert list(corpus) == first
    assert corpus.skipped == len(caught)
    return [(d.id, d.text) for d in first], [str(warning.message) for warning in caught]


def test_a_record_keeps_every_column(tmp_path):
    path = saved(tmp_path, "a.csv", ",Note,Abstract,Note,Tags\n0,a,Sand,b,x;y\n")
    corpus = read_corpus(path)
    [record] = corpus.records()
    assert record.document == Document("Sand", id="1", keyphrases=("x", "y"))
    assert list(record.cells) == ["column 1", "Note", "Abstract", "Note (column 4)", "Tags"]
    assert list(record.cells.values()) == ["0", "a", "Sand", "b", "x;y"]
    assert record.columns == Columns(text="Abstract", keyphrases="Tags")
    assert corpus.files() == [path]


def test_json_numbers_are_numbers_in_cells_and_as_typed_in_ids(tmp_path):
    path = saved(tmp_path, "a.jsonl", '{"id": 1.10, "text": "a", "year": 2020, "tags": [1984]}')
    [record] = read_corpus(path).records()
    assert (record.document.id, record.document.keyphrases) == ("1.10", ("1984",))
    assert json.dumps(record.cells) == '{"id": 1.1, "text": "a", "year": 2020, "tags": [1984]}'


def test_a_document_file_has_three_columns(tmp_path):
    [record] = read_corpus(saved(tmp_path, "a.txt", "Sand"), text_field="story").records()
    assert record.cells == {"id": "a.txt", "title": "", "text": "Sand"}


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": \n{"text": "c"}', "line 2"),
        ("a.json", '{"text": "a"}\nlog: done\n{"text": "c"}', "line 2"),
        ("a.jsonl", '{"text": "a"}\n{"story": "b"}\n{"text": "c"}', "line 2"),
        ("a.json", '[{"text": "a"},\n7,\n{"text": "c"}]', "line 2, record 2"),
        ("a.csv", "text,year\na,1\nb,2,3\nc,4\n", "line 3"),
        ("a.csv", 'text,year\na,1\n"b,2\nc,4\n', "line 3"),
        ("a.csv", 'text,year\na,1\n"b,2\n"c",4\n', "line 3"),
        ("a.csv", f"text,year\na,1\n{'b' * 5_000_001},2\nc,4\n", "line 3"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_record_stops_or_is_listed_once(name, content, place, tmp_path):
    path = saved(tmp_path, name, content)
    with pytest.raises(KptkError, match=f"{name}, {place}: "):
        list(read_corpus(path))
    documents, [warning] = read_twice(path)
    assert documents == [("1", "a"), ("3", "c")]
    assert f"{name}, {place}: " in warning


def test_the_rest_of_a_broken_cell_is_not_taken_for_a_record(tmp_path):
    path = saved(tmp_path, "a.csv", 'id,text\n1,"a "b" c\nmore of it\n2,d\n')
    documents, warned = read_twice(path)
    assert documents == [("2", "d")]
    assert len(warned) == 2


def test_a_bad_file_in_a_folder_and_a_bad_item_in_a_list_are_bad_records(tmp_path):
    saved(tmp_path, "a.txt", "café".encode("cp1252"))
    saved(tmp_path, "b.txt", "b")
    assert read_twice(tmp_path)[0] == [("b.txt", "b")]
    assert read_twice(["a", None, {"text": {}}, "d"])[0] == [("1", "a"), ("4", "d")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "no,story\n1,a\n", "no text or title column"),
        ("a.jsonl", '{"story": "a"}\n{"story": "b"}', "no text or title column"),
        ("a.jsonl", '{"text": "a", "body": "b"}', "could each be the text"),
        ("a.csv", "text\ncafé".encode("cp1252"), "encoding with encoding"),
        ("a.json", '[{"text": "a"},\n{"text" "b"}]', "line 2: not valid JSON"),
    ],
)
def test_a_fault_of_the_whole_input_is_never_skipped(name, content, message, tmp_path):
    with pytest.raises(KptkError, match=message):
        list(read_corpus(saved(tmp_path, name, content), on_error="skip"))


def test_an_unknown_policy_is_refused():
    with pytest.raises(KptkError, match="skip"):
        read_corpus(["a"], on_error="ignore")


@settings(max_examples=30)
@given(st.lists(st.booleans(), min_size=1, max_size=8))
def test_skipping_moves_no_other_record(tmp_path_factory, sound):
    lines = [f'{{"text": "{n}"}}' if good else "{" for n, good in enumerate(sound, start=1)]
    path = saved(tmp_path_factory.getbasetemp(), "mixed.jsonl", "\n".join(lines))
    documents, warned = read_twice(path)
    assert documents == [(str(n), str(n)) for n, good in enumerate(sound, start=1) if good]
    assert len(warned) == sound.count(False)


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ("id,text\n2,a\n,b\n ,c\n3,d\n3_,e\n", ["2", "2_", "3__", "3", "3_"]),
        ("PMID,DOI,text\n7,x,a\nNA,y,b\n,z,c\nNA,NA,d\n", ["7", "y", "z", "4"]),
        ("id,text\nNA,Namibia\n", ["NA"]),
    ],
)
def test_a_missing_id_is_the_next_best_or_one_that_no_record_has(content, ids, tmp_path):
    assert [name for name, _ in read_twice(saved(tmp_path, "a.csv", content))[0]] == ids


@given(st.lists(st.sampled_from([None, None, "1", "2", "3", "2_"]), max_size=6))
def test_invented_ids_never_collide(given_ids):
    ids = [d.id for d in read_corpus([{"id": name, "text": "a"} for name in given_ids])]
    assert all(a == b if a else ids.count(b) == 1 for a, b in zip(given_ids, ids, strict=True))


def test_repeated_ids_are_kept_and_remarked_and_each_record_names_its_file(tmp_path):
    for name in ("a.csv", "b.csv"):
        saved(tmp_path, name, "id,text\n1,a\n")
    with pytest.warns(KptkWarning, match="repeated, such as '1'"):
        found = [(r.file, r.document.id) for r in read_corpus(tmp_path).records()]
    assert found == [("a.csv", "1"), ("b.csv", "1")]


def test_a_file_given_twice_has_other_ids_the_second_time(tmp_path):
    path = saved(tmp_path, "a.csv", "text\na\n")
    assert len({name for name, _ in read_twice(path, path)[0]}) == 2


def test_an_unrelated_table_in_a_folder_can_be_skipped_or_excluded(tmp_path):
    saved(tmp_path, "a.txt", "a")
    saved(tmp_path, "budget.csv", "year,cost\n2021,5\n")
    with pytest.raises(KptkError, match=r"budget\.csv.*exclude"):
        list(read_corpus(tmp_path))
    documents, [warning] = read_twice(tmp_path)
    assert documents == [("a.txt", "a")]
    assert "budget.csv" in warning
    assert [d.id for d in read_corpus(tmp_path, exclude="*.csv")] == ["a.txt"]


@pytest.mark.parametrize("pattern", ["b.txt", "old", "old/", "old/*", "**/b.*", "{}/old/b.txt"])
def test_exclusion_by_name_folder_or_path(pattern, tmp_path):
    (tmp_path / "old").mkdir()
    saved(tmp_path, "a.txt", "a")
    saved(tmp_path, "old/b.txt", "b")
    assert [d.text for d in read_corpus(tmp_path, exclude=[pattern.format(tmp_path)])] == ["a"]


def test_exclusion_of_nothing_or_everything_is_remarked(tmp_path):
    path = saved(tmp_path, "a.txt", "a")
    with pytest.warns(KptkWarning, match="matches no file"):
        read_corpus(path, exclude="*.csv")
    with pytest.raises(KptkError, match="every file is excluded"):
        read_corpus(path, exclude="*.txt")


def test_other_xml_in_a_folder_is_of_another_kind(tmp_path):
    saved(tmp_path, "a.txt", "a")
    saved(tmp_path, "sitemap.xml", "<urlset/>")
    with pytest.warns(KptkWarning, match=r"other kinds, such as sitemap\.xml"):
        assert [d.text for d in read_corpus(tmp_path)] == ["a"]


@pytest.mark.parametrize(
    ("name", "content", "remark"),
    [
        ("a.csv", "id,text\n", "no document"),
        ("a.json", "[]", "no document"),
        ("a.csv", "id,text\n1, \n", "is empty"),
        ("a.html", "<script>go()</script>", "is empty"),
    ],
)
def test_reading_nothing_is_remarked_once(name, content, remark, tmp_path):
    corpus = read_corpus(saved(tmp_path, name, content))
    with pytest.warns(KptkWarning, match=remark) as caught:
        assert corpus.check() == corpus.check()
    assert len(caught) == 1


@pytest.mark.parametrize(
    "read",
    [
        lambda texts: list(read_corpus(texts)),
        lambda texts: list(kptk.label(texts, preset="fast")),
        lambda texts: kptk.PhraseBank.build(texts, preset="fast"),
        lambda texts: list(kptk.UnsupervisedExtractor(preset="fast").label(texts)),
    ],
)
def test_a_used_up_iterator_is_remarked(read):
    texts = iter(["Tidal power."])
    next(texts)
    with pytest.warns(KptkWarning, match="used up") as caught:
        read(texts)
    assert len(caught) == 1
