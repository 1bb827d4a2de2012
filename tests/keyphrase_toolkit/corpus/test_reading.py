import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_toolkit import Document, KptkError, read_corpus
from keyphrase_toolkit.core.errors import KptkWarning

CLEAN = [
    Document("Salt, wind; rain.", title="Dunes", id="007", keyphrases=["salt", "wind"]),
    Document("", id="8"),
]
JSONL = (
    '{"id": "007", "title": "Dunes", "text": "Salt, wind; rain.", "keyphrases": ["salt", "wind"]}\n'
    '{"id": 8, "text": null}\n'
)
ROWS = '007,Dunes,"Salt, wind; rain.",salt; wind\n8,,,\n'
CSV = "id,title,text,keyphrases\n" + ROWS
FORMS = {
    "plain.jsonl": JSONL,
    "blank-lines.ndjson": "\ufeff\n" + JSONL.replace("\n", "\r\n\r\n"),
    "plain.csv": CSV,
    "LOUD.CSV": "\ufeffID,TITLE, Abstract ,Author Keywords\r\n" + ROWS.replace("\n", "\r\n"),
    "old-mac.csv": CSV.replace("\n", "\r"),
    "fenced.csv": f"```csv\n{CSV}```\n",
    "titled.csv": "Abstract\nExported today,,,\n\n" + CSV.replace("\n8", "\n,,,\n\n8"),
    "semicolons.csv": 'sep=;\nid;title;text;tags\n007;Dunes;"Salt, wind; rain.";salt, wind\n8\n',
    "typed.csv": 'id, title, text, tags\n007, Dunes, "Salt, wind; rain.", salt|wind\n8,,,\n',
    "plain.tsv": "text\tid\ttitle\tkeywords\nSalt, wind; rain.\t007\tDunes\tsalt;wind\n\t8\t\t\n",
}


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def pipe_in(monkeypatch, content):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content.encode())))


@pytest.mark.parametrize("name", FORMS)
def test_every_form_reads_the_same_plain_gzipped_piped_and_twice(name, tmp_path, monkeypatch):
    pipe_in(monkeypatch, FORMS[name])
    zipped = write(tmp_path, name + ".gz", gzip.compress(FORMS[name].encode()))
    for source in (write(tmp_path, name, FORMS[name]), zipped, "-"):
        corpus = read_corpus(source)
        assert list(corpus) == list(corpus) == CLEAN


@pytest.mark.parametrize("text", ["Abstract\nTides, text, and more.\r\n", "Low tide"])
def test_piped_prose_is_one_untouched_document(text, monkeypatch):
    pipe_in(monkeypatch, text)
    assert list(read_corpus("-")) == [Document(text, id="stdin")]


def test_a_tsv_cell_may_open_with_a_quote(tmp_path):
    path = write(tmp_path, "a.tsv", 'id\ttext\n1\t"Smart" meters\n2\t"Open end\n')
    assert [document.text for document in read_corpus(path)] == ['"Smart" meters', '"Open end']


def test_named_columns_win_and_ignore_case(tmp_path):
    path = write(tmp_path, "a.csv", "No,text,Story,Head,Terms\n5,wrong,Right,Top,a|b\n")
    names = {"id_field": "no", "title_field": "head", "keyphrases_field": "TERMS"}
    assert list(read_corpus(path, text_field="story", **names)) == [
        Document("Right", title="Top", id="5", keyphrases=["a", "b"])
    ]


def test_titles_alone_draw_a_warning_if_a_column_is_unused(tmp_path):
    with pytest.warns(KptkWarning, match="story.*text_field"):
        [document] = read_corpus(write(tmp_path, "a.csv", "title,story\nDunes,Sand\n"))
    assert document == Document(title="Dunes", id="1")


def test_a_folder_is_read_in_order_with_paths_as_ids(tmp_path):
    files = {"b.txt": "B\r\n", "a/c.md": "C", "d.jsonl": '{"text": "D"}', ".e.txt": "", "f.png": ""}
    for name, content in files.items():
        write(tmp_path, name, content)
    with pytest.warns(KptkWarning, match="f.png"):
        found = [(document.id, document.text) for document in read_corpus(tmp_path)]
    assert found == [("a/c.md", "C"), ("b.txt", "B\r\n"), ("d.jsonl:1", "D")]


def test_a_generator_can_be_read_again():
    corpus = read_corpus(item for item in ["a", {"Body": "b", "id": 9}, Document("c")])
    expected = [Document("a", id="1"), Document("b", id="9"), Document("c", id="3")]
    assert next(iter(corpus)) == expected[0]
    assert list(corpus) == list(corpus) == expected


def test_reading_is_lazy(tmp_path):
    path = write(tmp_path, "a.jsonl", '{"text": "a"}\n' * 500 + "broken")
    assert next(iter(read_corpus(path))).text == "a"


def test_another_encoding_can_be_named(tmp_path):
    path = write(tmp_path, "a.csv", "text\ncafé\n".encode("utf-16"))
    assert [document.text for document in read_corpus(path, encoding="utf-16")] == ["café"]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": \n', {}, "line 3: not valid JSON"),
        ("a.jsonl", '["a"]', {}, "line 1: the line is not a JSON object"),
        ("a.jsonl", "[" * 100_000, {}, "line 1: "),
        ("a.jsonl", '{"text": "a"}\n{"story": "b"}', {}, "line 2: .*'story'.*text_field"),
        ("a.jsonl", '{"text": {"a": 1}}', {}, "line 1: 'text' holds a dict"),
        ("a.jsonl", '{"title": "a"}', {"text_field": "bdy"}, "no column 'bdy'; found 'title'"),
        ("a.csv", "no;story\n1;a\n", {}, "found 'no', 'story'.*text_field"),
        ("a.csv", "text\na\n", {"id_field": "no"}, "no column 'no'.*id_field"),
        ("a.csv", "Abstract,Body\na,b\n", {}, "'Abstract', 'Body' could each be the text"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,c, d\n', {}, "line 4: the row has 3 cells"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', {}, "line 2: the row's quotes"),
        ("a.txt", "café".encode("cp1252"), {}, "not UTF-8 text.*encoding with encoding"),
        ("a.txt", "tide".encode("utf-16-le"), {}, "not UTF-8 text"),
        ("a.txt", "a" * 5_000_001, {}, "limit of 5,000,000"),
        ("a.jsonl.gz", gzip.compress(JSONL.encode(), mtime=0)[:-12], {}, "cannot be read"),
        ("a.xls", "", {}, "does not read .xls files. Save it as .xlsx"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_names_the_file_and_the_cause(name, content, options, message, tmp_path):
    with pytest.raises(KptkError, match=f"{name}.*{message}"):
        list(read_corpus(write(tmp_path, name, content), **options))


def test_a_missing_file_or_an_empty_folder_fails_at_once(tmp_path):
    with pytest.raises(KptkError, match=r"gone\.csv: No such file"):
        read_corpus(tmp_path / "gone.csv")
    with pytest.raises(KptkError, match="has no file"):
        read_corpus(tmp_path)


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), max_size=4),
    st.sampled_from(",;\t"),
)
def test_any_text_survives_a_file_untouched(tmp_path_factory, texts, separator):
    folder = tmp_path_factory.getbasetemp()
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    lines = "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)
    for path in (write(folder, "any.csv", table.getvalue()), write(folder, "any.jsonl", lines)):
        assert [document.text for document in read_corpus(path)] == texts


def test_the_sample_is_labelled_and_has_distinct_ids(sample):
    assert len({document.id for document in sample}) == len(sample) == 72
    assert all(document.title and document.text and document.keyphrases for document in sample)
