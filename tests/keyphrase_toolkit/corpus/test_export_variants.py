"""The ways in which real exports of one kind differ."""

import io
import json
import warnings
import zipfile
from email.message import EmailMessage

import docx
import openpyxl
import pymarc
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_toolkit import KptkError, read_corpus
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.corpus.cells import cell_phrases

PEAT = ("Peat", "Bogs are deep.", ("peat depth", "bogs"))
UNLABELLED = (*PEAT[:2], ())


def marc(title="Peat /", coding="a"):
    record = pymarc.Record(leader=f"00000nam {coding}2200000 a 4500", to_unicode=coding == "a")
    fields = [("245", title), ("520", PEAT[1]), ("650", "peat depth."), ("653", "bogs")]
    for tag, value in fields:
        subfields = [pymarc.Subfield("a", value), pymarc.Subfield("c", "Someone.")]
        record.add_field(pymarc.Field(tag, [" ", "0"], subfields))
    return record


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def strict(package):
    package.save(file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for kind in (b"spreadsheetml", b"wordprocessingml", b"officeDocument", b"drawingml"):
        usual = b"http://schemas.openxmlformats.org/%s/2006/" % kind
        other = b"http://purl.oclc.org/ooxml/%s/" % kind
        parts = {name: part.replace(usual, other) for name, part in parts.items()}
    return zipped(parts)


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in (["title", "abstract", "keywords"], *rows):
        book.active.append(row)
    return book


def word():
    document = docx.Document()
    document.add_heading("Peat", 0)
    paragraph = document.add_paragraph("Bogs ")
    paragraph.add_run("never ").font.hidden = True
    document.styles.add_style("Note", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    paragraph.add_run("ever ", "Note")
    paragraph.add_run("are deep.").font.hidden = False
    return document


def message(body, subtype="plain", charset="utf-8"):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "a@example.org", "Peat"
    mail.set_content(body, subtype, charset)
    mail.add_attachment("Not this.", filename="a.txt")
    return mail.as_bytes()


def epub(**more):
    package = """<package xmlns:dc="http://purl.org/dc/elements/1.1/">
    <metadata><dc:title>Peat</dc:title></metadata><manifest>
    <item id="b" href="b.xhtml" media-type="application/xhtml+xml"/>
    <item id="a" href="text/a%201.xhtml" media-type="application/xhtml+xml"/>
    <item id="n" href="n.xhtml" media-type="application/xhtml+xml" properties="nav"/></manifest>
    <spine><itemref idref="n"/><itemref idref="a"/><itemref idref="b"/></spine></package>"""
    container = '<container><rootfiles><rootfile full-path="OPS/p.opf"/></rootfiles></container>'
    parts = {
        "META-INF/container.xml": container,
        "OPS/p.opf": package,
        "OPS/n.xhtml": "<p>Contents</p>",
        "OPS/text/a 1.xhtml": '<html><head><title/><script src="a"/></head><h1>One</h1></html>',
        "OPS/b.xhtml": "<p>Two</p>",
    }
    return zipped(parts | {f"META-INF/{name}.xml": part for name, part in more.items()})


INDEX = {"deep.": [2], "Bogs": [0], "are": [1]}
OPENALEX = {"id": "W1", "title": None, "display_name": "Peat", "abstract_inverted_index": INDEX}
PAGE = json.dumps({"meta": {}, "results": [OPENALEX], "group_by": []})
CROSSREF = {
    "DOI": "10.5555/1",
    "title": ["<i>Peat</i>"],
    "subject": ["Ecology"],
    "abstract": "<jats:title>Abstract</jats:title>\n<jats:p>Bogs are\n deep.</jats:p>",
    "reference": [{"key": "r1", "article-title": "Other"}],
}
RIS = "TY  - JOUR\nT1  - Peat\nN2  - Bogs are deep.\nKW  - *peat depth\nKW  - bogs\n%sER  - \n"
DC = """<oai_dc:dc xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/"
xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Peat</dc:title>
<dc:subject>peat depth; bogs</dc:subject>
<dc:description>Bogs are deep.</dc:description></oai_dc:dc>"""
OAI = """<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>
<record><header status="deleted"><identifier>oai:1</identifier></header></record>
<record><header><identifier>oai:2</identifier></header><metadata>%s</metadata></record>
</ListRecords></OAI-PMH>"""
JATS = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS-archivearticle1.dtd"><article><front>
<article-meta><title-group><article-title>Peat<xref ref-type="fn">*</xref></article-title>
</title-group><abstract abstract-type="teaser"><p>No.</p></abstract>
<abstract><title>Abstract</title><p>Bogs are <italic>deep</italic>.</p></abstract>
<kwd-group><kwd>peat depth</kwd><kwd>bogs</kwd></kwd-group></article-meta></front>
<body><sec><label>1</label><title>Sites</title><p>Caf&eacute;<xref ref-type="bibr">3</xref></p>
</sec></body><back><ref-list><article-title>Other</article-title></ref-list></back></article>"""
PUBMED_TEXT = """1. Wetl Notes. 2021 Mar;4(2):11-19. doi:
10.5555/1. Epub 2021 Jan 2.

Peat

[Article in German]

van der Example A(1); Bog Study Group.

Author information:
(1)Department of Botany.

Comment in
    Wetl Notes. 2021 Apr;4(3):1.

Bogs are
deep.

© 2021 The Authors.

DOI: 10.5555/1
PMID: 1 [Indexed for MEDLINE]

Conflict of interest statement: None.


2. Peat

Example A.

In: Bog Pearls [Internet]. Somewhere: A Press; 2024 Jan.

Bogs are deep.

PMID: 2
"""
CASES = {
    "openalex.csv": (
        "id,display_name,abstract,keywords.display_name\nW1,Peat,Bogs are deep.,peat depth|bogs",
        [PEAT],
    ),
    "inverted.csv": (f'display_name,abstract_inverted_index\nPeat,"{INDEX}"', [UNLABELLED]),
    "work.json": (json.dumps(OPENALEX, indent=1), [UNLABELLED]),
    "pages.jsonl": (f"{PAGE}\n{PAGE}\n", [UNLABELLED] * 2),
    "crossref.json": (json.dumps({"message-type": "work", "message": CROSSREF}), [UNLABELLED]),
    "items.json": (json.dumps({"items": [CROSSREF]}), [UNLABELLED]),
    "nested.json": ('{"response": {"docs": [{"text": "a"}]}}', [("", "a", ())]),
    "chat.jsonl": ('{"display_name": "A user", "message": "a"}', [("", "a", ())]),
    "annif.jsonl": ('{"text": "a", "subjects": [{"uri": "u:1"}]}', [("", "a", ("u:1",))]),
    "annif.tsv": ("No subject\t\nb\t<u:1>\n", [("", "No subject", ()), ("", "b", ("u:1",))]),
    "saved.tsv": ('"a ""b"""\t"<u:1>"\t\n', [("", 'a "b"', ("u:1",))]),
    "padded.srt": ("1 \n00:00:01,000 --> 00:00:02,000 \nPeat \n \n", [("", "Peat", ())]),
    "padded.eml": (
        "From: a\rSubject: Peat\rContent-Transfer-Encoding: quoted-printable\r\rBo= \rgs",
        [("Peat", "Bogs", ())],
    ),
    "joined.jsonl": (2 * '\ufeff{"title": "Peat"}\n', [("Peat", "", ())] * 2),
    "link.md": ('{"title": "Peat"}\nBogs\n[are deep.](a)', [UNLABELLED]),
    "r.csv": ("title,abstract,keywords\nPeat,NA,NA\nPeat,#N/A,#N/A", [("Peat", "", ())] * 2),
    "excel.txt": ("Text\tYear\r\nBogs\t2021\r\n".encode("utf-16"), [("", "Bogs", ())]),
    "big-endian.csv": ("\ufefftext,year\nBogs,1".encode("utf-16-be"), [("", "Bogs", ())]),
    "ovid.txt": (
        "Database: MEDLINE <1946 to 2021>\nSearch Strategy:\n1 peat (1)\n\n<1. >\n"
        + RIS % "Link to the Ovid Full Text or citation: https://example.org\n",
        [PEAT],
    ),
    "book.ris": ("TY  - BOOK\nBT  - Peat\nAB  - Bogs are deep.\nER  -", [UNLABELLED]),
    "acm.txt": ("%0 Book\n%T Peat\n%X Bogs are\ndeep.\n%K peat depth, bogs\n", [PEAT]),
    "pubmed.txt": (PUBMED_TEXT, [UNLABELLED] * 2),
    "joined.bib": (
        '@string{b = "Bogs"}\n@STRING{ba = B # { are}}\n@book{k, booktitle = {Pe} # "at",\n'
        'abstract = ba # " deep.", keyword = {peat depth, bogs}}',
        [PEAT],
    ),
    "braces.bib": (
        "@misc{k, title = {C# in {a # b}}, keywords = {{Peat, deep}, bogs}}\n"
        "@misc{l, title = {{A}}, keywords = {{a; b}}, author_keywords = {}}",
        [("C# in a # b", "", ("Peat, deep", "bogs")), ("A", "", ("a", "b"))],
    ),
    "oai.xml": (OAI % DC, [PEAT]),
    "dc.xml": (f'\n<?xml version="1.0"?>{DC}', [PEAT]),
    "utf16.xml": (f'<?xml version="1.0" encoding="UTF-16"?>{DC}'.encode("utf-16"), [PEAT]),
    "latin.xml": (
        f'<?xml version="1.0" encoding="ISO-8859-1"?>{DC}'.replace("Peat", "É").encode("latin-1"),
        [("É", *PEAT[1:])],
    ),
    "harvest.xml": (OAI % pymarc.record_to_xml(marc(), namespace=True).decode(), [PEAT]),
    "two.mrc": (
        marc().as_marc() + b"\n" + marc("Cafe\u0301.").as_marc() + b"\n",
        [PEAT, ("Café", *PEAT[1:])],
    ),
    "marc8.mrc": (marc("Caf\xe2e", " ").as_marc(), [("Café", *PEAT[1:])]),
    "article.nxml": (JATS, [("Peat", "Bogs are deep.\n\nSites\n\nCafé", PEAT[2])]),
    "youtube.vtt": (
        "WEBVTT\nKind: captions\n\nNOTE no\n\n00:01.000 --> 00:02.000 align:start\n \n"
        "Bogs<00:01.500><c> are</c>\n\n00:02.000 --> 00:03.000\nBogs are\ndeep &amp; wet\n",
        [("", "Bogs are deep & wet", ())],
    ),
    "voices.vtt": (
        "WEBVTT\n\nx/1\n00:01.000 --> 00:02.000\n<v A>Peat</v>\n\n"
        "00:02.000 --> 00:03.000\n<v B>Bogs</v>",
        [("", "Peat\n\nBogs", ())],
    ),
    "styled.srt": ("\n1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>Peat</i>", [("", "Peat", ())]),
    "html.eml": (message("<p>Caf\xe9</p>", "html", "latin-1"), [("Peat", "Café", ())]),
    "two.mbox": (
        2 * (b"From a@example.org Mon Mar  1 10:00:00 2021\n" + message(">From bogs") + b"\n"),
        [("Peat", "From bogs", ())] * 2,
    ),
    "book.epub": (epub(), [("Peat", "One\n\nTwo", ())]),
    "strict.xlsx": (strict(workbook([*PEAT[:2], "peat depth; bogs"])), [PEAT]),
    "strict.docx": (strict(word()), [UNLABELLED]),
    "yaml.md": (
        "---\n# a\ntitle: >\n  Peat\ntags: [peat depth, bogs]\n---\nBogs are deep.",
        [PEAT],
    ),
    "loose.md": ("---\ntitle: Peat: a guide\n---\nBogs", [("Peat: a guide", "Bogs", ())]),
    "json.md": ('{\n "title": "Peat",\n "a": {"b": 1}\n}\n\nBogs are deep.', [UNLABELLED]),
    "fenced.md": (';;;\n"title": "Peat"\n;;;\nBogs are deep.', [UNLABELLED]),
    "script.md": (
        "+++\ntitle = 'Peat'\n+++\nUse <script> or <style> here.\n\nBogs <script>a()</script>",
        [("Peat", "Use <script> or <style> here.\n\nBogs", ())],
    ),
    "script.html": ("<html><p>Use <style> here.<p>Bogs", [("", "Use <style> here.\n\nBogs", ())]),
    "memo.txt": (memo := "Memo\nTitle\tPeat\nAuthor\tNobody\n\nBogs are deep.", [("", memo, ())]),
    "ruled.txt": (ruled := "---\nNote: *bogs* are deep.", [("", ruled, ())]),
    "comments.bib": ("% a\n" * 60 + "@misc{k, title = {Peat}}", [("Peat", "", ())]),
    "comments.txt": (comments := "% a\n" * 60 + "Bogs", [("", comments, ())]),
    "manual.txt": (
        prose := "A record in the RIS format looks like this:\n\n" + RIS % "",
        [("", prose, ())],
    ),
}


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def read(source, **options):
    return [(d.title, d.text, d.keyphrases) for d in read_corpus(source, **options)]


@pytest.mark.parametrize("name", CASES)
def test_a_variant_reads_right_by_name_and_piped(name, tmp_path, monkeypatch):
    content, expected = CASES[name]
    path = saved(tmp_path, name, content)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    with warnings.catch_warnings():
        warnings.simplefilter("error", KptkWarning)
        warnings.filterwarnings("ignore", ".* are repeated")
        assert read(path) == expected
        assert read("-") == expected


@pytest.mark.parametrize(
    ("cell", "phrases"),
    [
        ("泥炭；排水沟，湿地", ["泥炭", "排水沟，湿地"]),
        ("泥炭，排水沟、湿地（深，浅）", ["泥炭", "排水沟", "湿地（深，浅）"]),
        ("a (b; [c, d]), {e, f}", ["a (b; [c, d])", "{e, f}"]),
        ("a (b; c; d) e); f", ["a (b; c; d) e)", "f"]),
        ("a (b, c", ["a (b", "c"]),
        ('{a,"b c"}', ["a", "b c"]),
        ("[3H]thymidine; [14C]", ["[3H]thymidine", "[14C]"]),
        (
            "*Soil; Soil/*analysis; Wetlands*; A* search",
            ["Soil", "Soil/analysis", "Wetlands", "A* search"],
        ),
    ],
)
def test_a_cell_of_keywords(cell, phrases):
    assert read([{"text": "a", "keywords": cell}]) == [("", "a", tuple(phrases))]


@given(
    st.lists(st.from_regex(r"[a-c]{1,3}( \([a-c;,|]{0,4}\))?", fullmatch=True)),
    st.sampled_from(";,|；"),
)
def test_phrases_with_brackets_survive_any_separator(phrases, separator):
    assert cell_phrases(f"{separator} ".join(phrases)) == tuple(phrases)


def test_a_star_is_part_of_a_programmers_tag():
    assert read([{"text": "a", "tags": ["*nix", "char*"]}])[0][2] == ("*nix", "char*")


def test_a_positional_tab_parts_words(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Peat")
    paragraph.add_run()._r.append(OxmlElement("w:ptab"))
    paragraph.add_run("depth")
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx") == [("", "Peat\tdepth", ())]


@pytest.mark.parametrize(
    ("cell", "warning"), [("#N/A", "1 cell.*row 2.*'abstract'"), ("=A2", "B2 have no stored value")]
)
def test_a_cell_that_a_spreadsheet_has_not_worked_out_is_named(cell, warning, tmp_path):
    workbook(["Peat", cell]).save(tmp_path / "a.xlsx")
    with pytest.warns(KptkWarning, match=warning):
        assert read(tmp_path / "a.xlsx") == [("Peat", "", ())]


def test_xml_expands_no_entity(tmp_path):
    secret = saved(tmp_path, "secret", "hidden")
    entities = f'<!DOCTYPE x [<!ENTITY a "wide"><!ENTITY b SYSTEM "{secret.as_uri()}">]>'
    path = saved(tmp_path, "a.xml", entities + DC.replace("Peat", "&a; &b;"))
    assert read(path)[0][0] == "&a; &b;"


def test_xml_is_streamed(tmp_path):
    path = saved(tmp_path, "a.xml", OAI.replace("<ListRecords>", "<ListRecords>" + DC * 900)[:-9])
    assert next(iter(read_corpus(path))).title == "Peat"
    with pytest.raises(KptkError, match=r"a\.xml, line \d+: not valid XML"):
        read(path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", "<rss/>", "no kind of XML that kptk reads"),
        ("a.mrc", "prose", "record 1: not valid MARC 21"),
        ("a.mbox", "prose", 'does not begin with a "From " line'),
        ("a.eml", "prose", "has no headers"),
        ("a.srt", "prose", "cannot be read as subtitles"),
        ("a.epub", "prose", "cannot be read as EPUB"),
        ("a.epub", epub(encryption='<e><CipherReference URI="OPS/b.xhtml"/></e>'), "DRM"),
        ("a.txt", PUBMED_TEXT[:-9], "line 27: .* cut short"),
        ("a.tsv", "a\t<u:1>\nb", "line 2: the line is not a text"),
        ("a.json", '{"abstract_inverted_index": {"a": 1}}', "does not map words to positions"),
        (
            "a.bib",
            "@string{s0 = {aaaaaaaaaa}}"
            + "".join(f"\n@string{{s{n + 1} = {' # '.join([f's{n}'] * 50)}}}" for n in range(9)),
            "unpacks to more than",
        ),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_fault_is_named(name, content, cause, tmp_path):
    with pytest.raises(KptkError, match=f"{name}.*{cause}"):
        read(saved(tmp_path, name, content))


def test_a_broken_catalogue_record_takes_no_other_with_it(tmp_path):
    path = saved(tmp_path, "a.mrc", marc().as_marc()[9:] + marc().as_marc())
    with pytest.warns(KptkWarning, match="record 1"):
        assert read(path, on_error="skip") == [PEAT]


def test_subjects_beside_text_files_are_their_keyphrases(tmp_path):
    files = {
        "a.txt": "A",
        "a.tsv": "<u:1>\tpeat\t55\n<u:2>\n",
        "b.txt": "B",
        "b.key": "bogs, wet\n",
    }
    for name, content in (files | {"c.txt": "C", "c.tsv": "id\ttext\n7\tD"}).items():
        saved(tmp_path, name, content)
    found = [(text, phrases) for _, text, phrases in read(tmp_path)]
    assert found == [("A", ("peat", "u:2")), ("B", ("bogs, wet",)), ("D", ()), ("C", ())]
