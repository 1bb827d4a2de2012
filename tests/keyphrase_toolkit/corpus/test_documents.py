"""Files that hold one document: PDF, Word, HTML and Markdown."""

import html
import re
import sys
import textwrap

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from keyphrase_toolkit import KptkError, read_corpus
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.corpus.formats import pdf as pdf_reader


def pdf_object(**entries):
    named = {k: NameObject(f"/{v}") if isinstance(v, str) else v for k, v in entries.items()}
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in named.items()})


def save_pdf(path, pages, title="", **passwords):
    """A page is a list of lines, raw drawing commands, or None for a scan."""
    writer = PdfWriter()
    font = pdf_object(
        Type="Font", Subtype="Type1", BaseFont="Helvetica", Encoding="WinAnsiEncoding"
    )
    for lines in pages:
        page, content = writer.add_blank_page(600, 800), DecodedStreamObject()
        resources = pdf_object(Font=pdf_object(F=font))
        if lines is None:
            resources.update(pdf_object(XObject=pdf_object(I=pdf_object(Subtype="Image"))))
            lines = b"/I Do"
        if not isinstance(lines, bytes):
            shown = "".join(f"<{line.encode('cp1252').hex()}> Tj T* " for line in lines)
            lines = f"BT /F 10 Tf 12 TL 50 750 Td {shown}ET".encode()
        content.set_data(lines)
        page.update(pdf_object(Resources=resources))
        page.replace_contents(content.flate_encode())
    writer.add_metadata({"/Title": title})
    if passwords:
        writer.encrypt(**passwords, algorithm="AES-128")
    writer.write(path)
    return path


def save(path, title, text):
    if path.suffix == ".pdf":
        save_pdf(path, [[title, *textwrap.wrap(text, break_on_hyphens=False)]], title)
    elif path.suffix == ".docx":
        document = docx.Document()
        document.add_heading(title, 0)
        document.add_paragraph(text)
        document.save(path)
    elif path.suffix == ".md":
        title, text = (re.sub(r"[\\*_`<&#\[]", r"\\\g<0>", part) for part in (title, text))
        path.write_text(f"# {title}\n\n{text}\n", encoding="utf-8")
    else:
        page = f"<title>Site</title><h1>{html.escape(title)}</h1><p>{html.escape(text)}"
        path.write_text(page, encoding="utf-8")


def read(path, content=None):
    if content is not None:
        path.write_bytes(content.encode())
    [document] = read_corpus(path)
    return document.title, document.text


@pytest.mark.parametrize("suffix", [".pdf", ".docx", ".html", ".md"])
def test_the_sample_is_the_same(suffix, sample, tmp_path):
    chosen = sample[::12] if suffix == ".docx" else sample[::2]
    for document in chosen:
        save(tmp_path / f"{document.id}{suffix}", document.title, document.text)
    (tmp_path / f"~$open{suffix}").write_bytes(b"\0")
    found = {d.id: (d.title, d.text.replace("\n", " ")) for d in read_corpus(tmp_path)}
    assert found == {f"{d.id}{suffix}": (d.title, d.text) for d in chosen}


def test_a_pdf_loses_its_running_heads_and_a_title_that_it_does_not_show(tmp_path):
    bodies = [[f"{word} {line}" for line in "abc"] for word in ("one", "two", "three")]
    pages = [["Coastal Letters", *body, f"Page {n}"] for n, body in enumerate(bodies)]
    title, text = read(save_pdf(tmp_path / "a.pdf", pages, "Microsoft Word - draft.doc"))
    assert (title, text.split("\n")) == ("", ["Coastal Letters", *(x for b in bodies for x in b)])


def test_a_scan_is_reported_and_can_be_skipped(tmp_path):
    save_pdf(tmp_path / "a.pdf", [None])
    (tmp_path / "b.pdf").write_bytes(b"%PDF-1.4 cut short")
    save_pdf(tmp_path / "c.pdf", [["Sand"], None])
    with pytest.raises(KptkError, match=r"a\.pdf: the PDF has no text.*OCR"):
        list(read_corpus(tmp_path))
    corpus = read_corpus(tmp_path, on_error="skip")
    with pytest.warns(KptkWarning) as caught:
        assert [d.text for d in corpus] == [d.text for d in corpus] == ["Sand"]
    expected = ["a.pdf: the PDF has no text", "b.pdf: cannot be read", "c.pdf: 1 of 2 page(s)"]
    assert all(part in str(w.message) for part, w in zip(expected, caught, strict=True))


def test_a_pdf_is_read_unless_opening_it_takes_a_password(tmp_path):
    path = save_pdf(tmp_path / "a.pdf", [["Sand"]], user_password="", owner_password="x")
    assert read(path) == ("", "Sand")
    with pytest.raises(KptkError, match="needs a password"):
        read(save_pdf(path, [["Sand"]], user_password="x"))


@pytest.mark.parametrize(
    ("sizes", "message"),
    [([1, 1, 1], "3 pages, and the limit is 2"), ([21], "page 1 unpacks.*20 MB"), ([80], "limit")],
)
def test_a_pdf_past_a_limit_is_refused(sizes, message, tmp_path, monkeypatch):
    monkeypatch.setattr(pdf_reader, "MOST_PAGES", 2)
    with pytest.raises(KptkError, match=message):
        read(save_pdf(tmp_path / "a.pdf", [b" " * size * 1_000_000 for size in sizes]))


def test_word_with_a_table_and_tracked_changes(tmp_path):
    document = docx.Document()
    changed = document.add_paragraph("The ")._p
    changed.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:tab/><w:t>old</w:t></w:r></w:del>"))
    runs = "<w:r><w:t>sea</w:t><w:noBreakHyphen/></w:r><w:r><w:t>wall</w:t></w:r>"
    changed.append(parse_xml(f"<w:ins {nsdecls('w')}>{runs}</w:ins>"))
    left, right = document.add_table(1, 2).rows[0].cells
    left.merge(right).text = "Height"
    document.add_paragraph("stands.")
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx") == ("", "The sea-wall\n\nHeight\n\nstands.")


def test_a_damaged_word_file_is_named(tmp_path):
    with pytest.raises(KptkError, match=r"a\.docx: cannot be read as a Word document"):
        read(tmp_path / "a.docx", "plain text")


@pytest.mark.parametrize(("suffix", "library"), [(".pdf", "pypdf"), (".docx", "docx")])
def test_a_missing_extra_is_named_and_never_skipped(suffix, library, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    for module in ("pdf", "word"):
        monkeypatch.delitem(sys.modules, f"keyphrase_toolkit.corpus.formats.{module}", False)
    (tmp_path / f"a{suffix}").touch()
    with pytest.raises(KptkError, match=re.escape("pip install '.[documents]'")):
        list(read_corpus(tmp_path, on_error="skip"))


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("", ("", "")),
        (
            "<title>Dunes</title><p>Sea <b>w</b>all\n &amp; caf&eacute;<p>x",
            ("Dunes", "Sea wall & café\n\nx"),
        ),
        (
            "<nav>Home</nav><script>a<b</script><p hidden>no</p>Sand<!-- no --><br>Salt",
            ("", "Sand\nSalt"),
        ),
        ("<div>Menu</div><main><h1>Dunes</h1><li>a<li>b</main>Legal", ("Dunes", "a\n\nb")),
        (
            '<?xml version="1.0"?><html><meta charset="latin1">é<td>a</td></html>b',
            ("", "é\n\na\n\nb"),
        ),
        ("<div>" * 5000 + "deep<sup>1</sup>", ("", "deep 1")),
    ],
    ids=range(6),
)
def test_html_gives_what_a_reader_sees(page, expected, tmp_path):
    assert read(tmp_path / "a.html", page) == expected


def test_markdown_gives_what_a_reader_sees(tmp_path):
    source = (
        '---\ntitle: "Dunes: a guide"\ndraft: true\n---\n# Sand\n\n'
        "A [sea\nwall](http://a.b) is **strong**.\n\n```\ncode()\n```\n\n|a|b|\n|-|-|\n"
    )
    text = "Sand\n\nA sea wall is strong.\n\na\n\nb"
    assert read(tmp_path / "a.md", source.replace("\n", "\r\n")) == ("Dunes: a guide", text)


@settings(max_examples=50)
@given(st.lists(st.text(st.characters(categories=["L", "N", "P", "S", "M"]), min_size=1)))
def test_any_words_survive_html(tmp_path_factory, words):
    text = " ".join(words)
    path = tmp_path_factory.getbasetemp() / "any.html"
    assert read(path, f"<p>{html.escape(text)}</p>") == ("", text)
