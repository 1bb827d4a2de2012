import csv
import io
import json
import subprocess
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_toolkit import Keyphrase, KptkError, Span, read_corpus
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.corpus.output.formats import WRITERS, choose_format
from keyphrase_toolkit.corpus.output.layout import Layout, Table, beside
from keyphrase_toolkit.corpus.output.text import without_formula_guard
from keyphrase_toolkit.corpus.output.workbook import check_fits

PHRASES = (
    Keyphrase("Tidal Power", "tidal power", 0.82, True, "bank", (Span("title", 0, 11),)),
    Keyphrase("sea", "sea", 0.5, True, "bank", (Span("text", 0, 3),)),
    Keyphrase("renewable energy", "renew energi", 0.41, False, "neighbours"),
)
PHRASES = tuple(replace(phrase, concept=phrase.text.lower()) for phrase in PHRASES)
NEW = ["present_keyphrases", "absent_keyphrases", "language"]


class Pipe(io.BytesIO):
    def seekable(self):
        return False


def written(format_name, source, out=None, **options):
    layout, out = Layout(**options), out or io.BytesIO()
    records = list(read_corpus(source).records())
    for record in records:
        record.language = "en"
    results = [(record, PHRASES if layout.wants(record) else ()) for record in records]
    WRITERS[format_name](Table(layout, records), results, out)
    return out.getvalue()


def rows_in(format_name, source, **options):
    content = written(format_name, source, **options)
    if format_name == "xlsx":
        return [list(row) for row in openpyxl.load_workbook(io.BytesIO(content)).active.values]
    if format_name == "parquet":
        table = pq.read_table(io.BytesIO(content))
        return [table.column_names, *(list(row.values()) for row in table.to_pylist())]
    lines = io.StringIO(content.decode(), newline="")
    return list(csv.reader(lines, delimiter="," if format_name == "csv" else "\t"))


def test_the_output_line():
    line = json.loads(written("jsonl", [{"id": "7", "text": "sea"}]))
    assert list(line) == ["id", "language", "keyphrases"]
    assert (line["id"], json.dumps(line["keyphrases"][::2])) == (
        "7",
        '[{"text": "Tidal Power", "key": "tidal power", "concept": "tidal power", "score": 0.82, '
        '"present": true, "source": "bank", "spans": [{"field": "title", "start": 0, "end": 11}]}, '
        '{"text": "renewable energy", "key": "renew energi", "concept": "renewable energy", '
        '"score": 0.41, "present": false, "source": "neighbours", "spans": []}]',
    )


@pytest.mark.parametrize("format_name", ["csv", "tsv", "xlsx", "parquet"])
def test_a_table_has_a_row_for_each_record(format_name):
    source = [{"id": "007", "text": "one\ntwo", "Year": "2020"}, {"id": "8", "text": "é", "x": "y"}]
    assert rows_in(format_name, source, separator="|") == [
        ["id", *NEW],
        ["007", "Tidal Power|sea", "renewable energy", "en"],
        ["8", "Tidal Power|sea", "renewable energy", "en"],
    ]
    rows = rows_in(format_name, source, keep_columns=True)
    assert [[cell or "" for cell in row] for row in rows] == [
        ["id", "text", "Year", "x", *NEW],
        ["007", "one\ntwo", "2020", "", "Tidal Power; sea", "renewable energy", "en"],
        ["8", "é", "", "y", "Tidal Power; sea", "renewable energy", "en"],
    ]
    assert written(format_name, source) == written(format_name, source)


def test_a_dspace_export_makes_the_round_trip(tmp_path):
    header = "id,collection,dc.description.abstract[en],dc.subject[en],dc.title[en]\n"
    rows = [
        '0a1,123/4,"Tides, twice.\r\nDaily.",{},Tides\n',
        "0a2,123/4,Waves.,Sea||surf{},Waves\n",
    ]
    path = tmp_path / "export.csv"
    path.write_bytes((header + "".join(rows).format("", "")).encode())
    new = "Tidal Power||sea||renewable energy"
    filled = written("csv", path, into="DC.subject[en]", only_unlabelled=True)
    assert filled.decode() == header + "".join(rows).format(new, "")
    added = written("csv", path, into="dc.subject[en]")
    assert added.decode() == header + "".join(rows).format(new, "||Tidal Power||renewable energy")
    path.write_bytes(filled)
    assert [d.keyphrases for d in read_corpus(path)] == [tuple(new.split("||")), ("Sea", "surf")]
    assert written("csv", path, into="dc.subject[en]", only_unlabelled=True) == filled


def test_only_the_gaps_are_filled():
    source = [{"text": "a", "Keywords": "mine"}, {"text": "b", "Keywords": " "}]
    rows = rows_in("csv", source, keep_columns=True, only_unlabelled=True)
    assert [row[1:3] for row in rows[1:]] == [["mine", ""], [" ", "Tidal Power; sea"]]
    assert b"(already labelled)" in written("table", source, only_unlabelled=True)


def test_a_list_stays_a_list():
    source = [{"text": "a", "tags": ["Sea"]}, {"text": "b", "tags": None}, {"text": "c"}]
    everything = ["Tidal Power", "sea", "renewable energy"]
    expected = [["Sea", "Tidal Power", "renewable energy"], everything, everything]
    assert [row[1] for row in rows_in("parquet", source, into="tags")[1:]] == expected
    lines = written("jsonl", source, into="tags").splitlines()
    assert [json.loads(line)["tags"] for line in lines] == expected


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("format_name", ["csv", "xlsx", "parquet"])
def test_into_makes_a_column_that_the_input_lacks(format_name):
    source = [{"text": "a", "tags": "mine"}]
    assert rows_in(format_name, source, into="dc.subject") == [
        ["text", "tags", "dc.subject"],
        ["a", "mine", "Tidal Power||sea||renewable energy"],
    ]
    with pytest.warns(KptkWarning, match="'tgas' is a new column.* called 'tags'"):
        assert rows_in(format_name, source, into="tgas")[0] == ["text", "tags", "tgas"]
    with pytest.raises(KptkError, match="'Tags', 'TAGS' could each be"):
        written(format_name, [{"text": "a", "Tags": "", "TAGS": "", "keywords": ""}], into="tags")


def test_the_ids_of_terms_go_into_a_column():
    terms = [replace(PHRASES[0], term_id="T1"), PHRASES[1], replace(PHRASES[2], term_id="T2")]
    records = list(read_corpus([{"text": "a", "ids": "T2"}, {"text": "b", "ids": ""}]).records())
    table = Table(Layout(into_ids="IDs"), records, term_ids=True)
    assert [table.header, *table.rows((record, terms) for record in records)] == [
        ["text", "ids"],
        ["a", "T2; T1"],
        ["b", "T1; T2"],
    ]
    both = Table(Layout(into="terms", into_ids="ids", separator="|"), records, term_ids=True)
    assert both.row(records[1], terms) == ["b", "T1|T2", "Tidal Power|sea|renewable energy"]
    assert list(map(Layout(into_ids="ids", only_unlabelled=True).wants, records)) == [False, True]
    with pytest.raises(KptkError, match="Give vocabulary too"):
        Table(Layout(into_ids="ids"), records)
    with pytest.raises(KptkError, match="name one column"):
        Layout(into="ids", into_ids="IDS")


@pytest.mark.parametrize("options", [{"keep_columns": True}, {"into": "=new"}, {"into": "tags"}])
def test_verbatim_leaves_the_inputs_cells_and_still_guards_the_phrases(options):
    source = [{"text": "a", "+phone": "+44 20 7946", "tags": tags} for tags in ("-omics", " ")]
    records, formula = list(read_corpus(source).records()), [replace(PHRASES[0], text="=1+1")]

    def cells(**more):
        out, table = io.BytesIO(), Table(Layout(**options, **more), records)
        WRITERS["csv"](table, [(record, formula) for record in records], out)
        return list(csv.reader(out.getvalue().decode().splitlines()))

    with pytest.warns(KptkWarning, match=r"'\+phone' get an apostrophe.* verbatim=True") as caught:
        assert cells()[1][1] == "'+44 20 7946"
    assert len(caught) == 1
    header, first, second = cells(verbatim=True)
    assert (header[1], first[1], first[2][:6]) == ("+phone", "+44 20 7946", "-omics")
    assert "'=1+1" in second
    assert "=new" not in header


@pytest.mark.filterwarnings("ignore:.*are repeated")
@pytest.mark.parametrize("format_name", ["csv", "parquet", "jsonl"])
def test_a_row_names_its_file_when_there_are_several(format_name, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text("id,text\n1,sea\n")
    corpus, out = read_corpus(tmp_path), tmp_path / f"out.{format_name}"
    records = list(corpus.records())
    with out.open("wb") as stream:
        table = Table(Layout(keep_columns=True), records, corpus=corpus)
        WRITERS[format_name](table, [(record, PHRASES) for record in records], stream)
    assert [row.cells["source_file"] for row in read_corpus(out).records()] == ["a.csv", "b.csv"]


@pytest.mark.parametrize(("rows", "room"), [(3, 10), (3, 3000), (500, 50_000)])
def test_a_full_disk_under_a_workbook_is_one_error(rows, room):
    pytest.importorskip("resource")
    script = f"""
import io, resource, sys, xlsxwriter
from keyphrase_toolkit import KptkError, read_corpus
from keyphrase_toolkit.corpus.output.formats import WRITERS
from keyphrase_toolkit.corpus.output.layout import Layout, Table
records = list(read_corpus([{{"text": "word " * 40}}] * {rows}).records())
table = Table(Layout(keep_columns=True), records)
resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))
try:
    WRITERS["xlsx"](table, [(record, ()) for record in records], io.BytesIO())
except (KptkError, OSError) as error:
    sys.exit(str(error))
"""
    [line] = subprocess.run([sys.executable, "-c", script], capture_output=True).stderr.splitlines()
    assert b"File too large" in line


def test_a_new_column_hides_none_of_the_inputs():
    assert beside(["a", "input_a", "b"], ["a"]) == ["input_input_a", "input_a", "b", "a"]
    source = [{"id": "1", "text": "a", "keyphrases": ["mine"]}]
    line = json.loads(written("jsonl", source, keep_columns=True))
    assert list(line) == ["id", "language", "keyphrases", "text", "input_keyphrases"]
    assert (line["input_keyphrases"], len(line["keyphrases"])) == (["mine"], 3)


def test_numbers_and_dates_keep_their_types(tmp_path):
    columns = {
        "text": ["a", "b"],
        "n": [3, None],
        "big": [10**17, 1],
        "day": [date(2020, 1, 2)] * 2,
    }
    pq.write_table(pa.table(columns), tmp_path / "in.parquet")
    rows = rows_in("parquet", tmp_path / "in.parquet", keep_columns=True)
    assert [row[:4] for row in rows[1:]] == list(map(list, zip(*columns.values(), strict=True)))
    _, number, big, day, *_ = rows_in("xlsx", tmp_path / "in.parquet", keep_columns=True)[1]
    assert (number, big, day.date()) == (3, str(10**17), date(2020, 1, 2))
    mixed = [{"text": "a", "n": 1, "o": {}}, {"text": "b", "n": "n/a", "o": {}}]
    rows = rows_in("parquet", mixed, keep_columns=True)
    assert [row[1:3] for row in rows[1:]] == [["1", "{}"], ["n/a", "{}"]]


@pytest.mark.parametrize("cell", ["=1+1", "+44", "-2+3", "@SUM(A1)", "\t=1", "{=1}", "<r>a</r>"])
@pytest.mark.filterwarnings("ignore:cells of the input")
def test_a_cell_is_never_a_formula(cell):
    source = [{"text": "a", cell: cell}]
    header, row = rows_in("csv", source, keep_columns=True)
    assert header[1] == row[1] == (cell if cell[0] in "{<" else f"'{cell}")
    book = openpyxl.load_workbook(io.BytesIO(written("xlsx", source, keep_columns=True)))
    assert {(c.data_type, c.value.strip()) for c in book.active["B"]} == {("s", cell.strip())}


@pytest.mark.filterwarnings("ignore:cells of the input")
@given(st.text().filter(lambda text: not text.startswith("'")))
def test_any_kept_cell_comes_back_from_a_file(cell):
    row = rows_in("csv", [{"text": "a", "note": cell}], keep_columns=True)[1]
    assert without_formula_guard(row[1]) == cell


@pytest.mark.parametrize("format_name", ["table", "jsonl", "csv", "tsv"])
@pytest.mark.parametrize("keep", [False, True])
def test_control_characters_do_not_reach_the_terminal(format_name, keep):
    source = [{"id": "a\x1b[2J\x9b", "title": "b\x07\u202e\r", "\x1b": ["\x9b"]}]
    text = written(format_name, source, Pipe(), keep_columns=keep).decode()
    assert "[2J" in text
    assert not set(text) & set("\x1b\x9b\x07\u202e\r")


def test_json_keeps_an_escaped_id_whole():
    assert json.loads(written("jsonl", [{"id": "é\x9b\u2028", "text": ""}]))["id"] == "é\x9b\u2028"


def test_what_excel_would_cut_is_refused():
    records = list(read_corpus([{"text": "a"}, {"text": "a" * 40_000}]).records())
    check_fits(Table(Layout(), records))
    with pytest.raises(KptkError, match="record 2 has 40,000 characters under 'text'"):
        check_fits(Table(Layout(keep_columns=True), records))


def test_the_format_follows_the_flag_then_the_extension_then_the_stream():
    def chosen(name=None, path=None, terminal=True, **options):
        return choose_format(name, path and Path(path), Layout(**options), terminal=terminal)

    assert [chosen("CSV", "a.jsonl"), chosen(path="a.TSV.gz")] == ["csv", "tsv"]
    assert [chosen(path="a.xlsx"), chosen(path="a.parquet")] == ["xlsx", "parquet"]
    assert [chosen(path="a.xml"), chosen(path="a.bib"), chosen("BibTeX")] == [
        "marcxml",
        "bib",
        "bib",
    ]
    assert [chosen(), chosen(terminal=False)] == ["table", "jsonl"]
    for mistake, message in [
        ({"path": "a.xls"}, r"does not write \.xls"),
        ({"name": "xlsx"}, "xlsx is not text"),
        ({"path": "a.txt", "keep_columns": True}, "no columns to keep"),
        ({"path": "a.jsonl", "separator": "|"}, "does not join"),
        ({"path": "a.ris", "separator": "|"}, "does not join"),
        ({"path": "a.bib", "into": "tags"}, "has its own fields"),
        ({"path": "a.csv", "verbatim": True}, "none is kept"),
        ({"separator": ""}, "separator is empty"),
    ]:
        with pytest.raises(KptkError, match=message):
            chosen(**mistake)
