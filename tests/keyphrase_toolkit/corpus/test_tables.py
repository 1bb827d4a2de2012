"""Excel, Parquet, JSON arrays, and the headers of the usual exports."""

import csv
import gzip
import io
import json
import zipfile
from datetime import date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyphrase_toolkit import Document, KptkError, read_corpus
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.corpus.formats import json_records
from keyphrase_toolkit.corpus.predictions import read_predictions

DUNES = Document("Sand moves.", title="Dunes", id="007", keyphrases=("salt", "sea wind"))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def save(path, rows):
    header, *body = rows
    if path.suffix == ".xlsx":
        workbook(Sheet=rows).save(path)
    elif path.suffix == ".parquet":
        pq.write_table(pa.table([list(cells) for cells in zip(*body, strict=True)], header), path)
    elif path.suffix == ".json":
        path.write_text(json.dumps([dict(zip(header, row, strict=True)) for row in body], indent=2))
    else:
        with path.open("w", encoding="utf-8", newline="") as out:
            csv.writer(out, delimiter="," if path.suffix == ".csv" else "\t").writerows(rows)
    return path


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".txt", ".json", ".xlsx", ".parquet"])
def test_the_sample_is_the_same_saved_gzipped_and_piped(suffix, sample, tmp_path, monkeypatch):
    rows = [[d.id, d.title, d.text, "; ".join(d.keyphrases)] for d in sample]
    path = save(tmp_path / f"a{suffix}", [["ID", "Title", "Abstract", "Keywords"], *rows])
    zipped = tmp_path / f"a{suffix}.gz"
    zipped.write_bytes(gzip.compress(path.read_bytes()))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(zipped.read_bytes())))
    for source in (path, zipped, "-"):
        assert list(read_corpus(source)) == sample


@pytest.mark.parametrize(
    ("header", "others"),
    [
        ("EID,Title,Abstract,Author Keywords", "DOI,Source title,Index Keywords,Document Type"),
        ("Key,Title,Abstract Note,Manual Tags", "DOI,Publication Title,Automatic Tags,Notes"),
        ("UT (Unique WOS ID),Article Title,Abstract,Author Keywords", "DOI,Keywords Plus"),
        ("UT,TI,AB,DE", "PT,ID,SO,DI"),
        ("PMID,Title,Abstract,Keywords", "DOI,PMCID"),
        ("Ticket ID,Subject,Description,Tags", "Status,Requester"),
        ("Issue key,Summary,Description,Tags", "Issue id,Comment,Comment"),
        ("number,short_description,description,tags", "sys_id,state"),
        ("id,dc.title[en],dc.description.abstract[en],dc.subject[en]", "dc.description[en]"),
    ],
)
def test_the_headers_of_usual_exports(header, others, tmp_path):
    others = others.split(",")
    row = ["x"] * len(others) + ["007", "Dunes", "Sand moves.", "salt||sea wind"]
    assert list(read_corpus(save(tmp_path / "a.csv", [others + header.split(","), row]))) == [DUNES]


def test_scopus_says_when_it_has_no_abstract(tmp_path):
    path = save(tmp_path / "a.csv", [["Title", "Abstract"], ["Dunes", "[No abstract available]"]])
    [record] = read_corpus(path).records()
    assert (record.document.text, record.cells["Abstract"]) == ("", "[No abstract available]")


def test_dspace_spreads_a_field_over_sibling_columns(tmp_path):
    abstract = "dc.description.abstract"
    header = ["dc.title", abstract, f"{abstract}[en_US]", "dc.subject", "dc.subject[en_US]"]
    rows = [
        ["A", "a", "", "Art, modern", "", "", "sel"],
        ["B", "", "b", "x; y", "z||w", "v", ""],
    ]
    path = save(tmp_path / "a.csv", [[*header, "dc.subject[en]", "dc.subject[fr]"], *rows])
    records = list(read_corpus(path).records())
    assert [(r.document.text, r.document.keyphrases) for r in records] == [
        ("a", ("Art, modern",)),
        ("b", ("v", "x; y", "z", "w")),
    ]
    assert {record.columns.keyphrases for record in records} == {"dc.subject[en]"}


def test_dspace_abstracts_in_two_languages_need_a_choice(tmp_path):
    fields = ("dc.description.abstract", "dc.title")
    header = [f"{field}[{language}]" for field in fields for language in ("en", "fr")]
    path = save(tmp_path / "a.csv", [header, ["Salt", "Sel", "Sea", "Mer"]])
    with pytest.raises(KptkError, match=r"abstract\[en\]', '.*abstract\[fr\]' could each be"):
        list(read_corpus(path))
    assert list(read_corpus(path, text_field=header[1])) == [Document("Sel", title="Mer", id="1")]


def test_a_huge_cell_a_printed_list_and_joined_exports(tmp_path):
    text = "A long line,\r\n" * 250_000
    part = f"\ufefftext,tags\r\n\"{text}\",\"['salt', 'sea wind']\"\r\n"
    (tmp_path / "a.csv").write_bytes((part + part).encode())
    found = [(d.text == text, d.keyphrases) for d in read_corpus(tmp_path / "a.csv")]
    assert found == [(True, DUNES.keyphrases)] * 2


def test_a_workbook_as_people_keep_it(tmp_path):
    header = ["ID", "Abstract", "Day", None, "Share"]
    book = workbook(
        Cover=[["Title", "Our survey"], ["Description", "Made in May"]],
        Spring=[["Abstract"], [], header, ["007", "a_x000D_\nb", date(2024, 5, 1), 1, 0.5], [" "]],
        Empty=[],
        Autumn=[
            [None, "id", "abstract"],
            [None, 8, "c"],
            [None, 9.0, "d"],
            [None, None, 1984, "e"],
        ],
        Old=[header, [1, "hidden"]],
    )
    book["Autumn"]["B2"].number_format = "000"
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(KptkWarning, match=r"left out the sheet\(s\) \['Cover', 'Old'\]"):
        records = list(read_corpus(tmp_path / "a.xlsx").records())
    found = [(record.document.id, record.document.text) for record in records]
    assert found == [("007", "a\r\nb"), ("008", "c"), ("9", "d"), ("4", "1984")]
    assert list(records[0].cells.values())[2:] == [date(2024, 5, 1), 1, 0.5]
    assert records[-1].cells["column 4"] == "e"


def test_a_sheet_that_misstates_its_size_is_read_whole(tmp_path):
    sound = save(tmp_path / "sound.xlsx", [["id", "text"], [1, "a"]])
    with zipfile.ZipFile(sound) as old, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'ref="A1:B2"', b'ref="A1"'))
    assert list(read_corpus(tmp_path / "a.xlsx")) == [Document("a", id="1")]


def test_parquet_keeps_native_values(tmp_path):
    columns = {
        "id": [7.0, None],
        "text": pa.array(["a", None]).dictionary_encode(),
        "tags": [["x, y", "z"], None],
        "seen": pa.array([1_000_000_001, None], pa.timestamp("ns")),
        "more": pa.array([[("k", "v")], None], pa.map_(pa.string(), pa.string())),
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    first, second = read_corpus(tmp_path / "a.parquet").records()
    assert first.document == Document("a", id="7", keyphrases=("x, y", "z"))
    assert first.cells["seen"] == datetime(1970, 1, 1, 0, 0, 1)
    assert second.document == Document(id="2")


@pytest.mark.parametrize(
    "layout", ["[%s]", "%s", '{"title": "Export", "count": 1, "tickets": [%s]}', "[\n%s,\n]\n[]"]
)
def test_json_in_its_usual_layouts(layout, tmp_path):
    record = {"id": "007", "subject": "Dunes", "body": "Sand moves."}
    record["tags"] = [{"name": "salt", "description": "NaCl"}, {"name": "sea wind"}]
    (tmp_path / "a.json").write_text(layout % json.dumps(record, indent=1))
    assert list(read_corpus(tmp_path / "a.json")) == [DUNES]


@settings(max_examples=40)
@given(
    st.lists(st.text(st.characters(codec="utf-8")), max_size=4), st.integers(1, 9), st.booleans()
)
def test_a_json_array_may_be_cut_into_windows_anywhere(tmp_path_factory, texts, window, escaped):
    path = tmp_path_factory.getbasetemp() / "any.json"
    records = [{"text": text, "score": -1.5e-7, "seen": False} for text in texts]
    path.write_bytes(json.dumps(records, ensure_ascii=escaped, indent=1).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_records, "_CHUNK", window)
        assert [document.text for document in read_corpus(path)] == texts


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet", ".json"])
@pytest.mark.parametrize("separator", ["; ", "||", " | "])
def test_predictions_beside_the_columns_of_the_input(suffix, separator, tmp_path):
    header = ["ID", "Abstract", "Keywords", "id", "present_keyphrases", "absent_keyphrases"]
    rows = [[1, "a", "gold", "007", f"1,2-diol{separator}tide", "sea"], [2, "b", "", "8", None, ""]]
    found = read_predictions(save(tmp_path / f"a{suffix}", [header, *rows]))
    texts = [(p.id, [phrase.text.strip() for phrase in p.phrases if phrase.text]) for p in found]
    assert texts == [("007", ["1,2-diol", "tide", "sea"]), ("8", [])]


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_a_damaged_or_unknown_table_is_named(suffix, tmp_path):
    path = save(tmp_path / f"a{suffix}", [["no", "story"], [1, "a"]])
    with pytest.raises(KptkError, match=f"a{suffix}.*found 'no', 'story'.*text_field"):
        list(read_corpus(path, on_error="skip"))
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(KptkError, match=f"a{suffix}: cannot be read as"):
        list(read_corpus(path))
