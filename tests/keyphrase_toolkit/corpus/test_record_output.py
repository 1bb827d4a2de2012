"""Phrases written into RIS, BibTeX and MARCXML."""

import gzip
import io
import re
import sys
import warnings
from pathlib import Path

import pymarc
import pytest
import rispy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from keyphrase_toolkit import Keyphrase, KptkError, read_corpus
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.corpus.output.formats import WRITERS
from keyphrase_toolkit.corpus.output.layout import Layout, Table
from keyphrase_toolkit.storage.journal import Journal

EXPORTS = Path(__file__).with_name("exports")
SUFFIXES = {"ris": ".ris", "bib": ".bib", "marcxml": ".xml"}
LCSH = "http://id.loc.gov/authorities/subjects/sh85099088"


def phrase(text, term_id=None):
    return Keyphrase(text, text, 0.5, True, "bank", term_id=term_id)


def about_title(record):
    return [phrase(f"on {record.document.title}")]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, content, encoding="utf-8"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return name


def written(format_name, *sources, phrases=about_title, out=None, separator=None, **reading):
    corpus, out = read_corpus(*sources, **reading), out or io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "skipped|.*no document in it")
        results = ((r, phrases(r) if callable(phrases) else phrases) for r in corpus.records())
        WRITERS[format_name](Table(Layout(separator), corpus=corpus), results, out)
    return out.getvalue().decode()


def read_back(format_name, text):
    return list(read_corpus(saved(f"back{SUFFIXES[format_name]}", text)))


def marc_records(text):
    return pymarc.parse_xml_to_array(io.BytesIO(text.encode()), strict=True)


def marc_lines(text):
    return [list(map(str, record.fields)) for record in marc_records(text)]


def datafield(tag, text, more=""):
    subfields = f'<subfield code="a">{text}</subfield>{more}'
    return f'<datafield tag="{tag}" ind1=" " ind2=" ">{subfields}</datafield>'


RIS = """Provider: a database

1.
TY  - JOUR
TI  - Peat
KW  - bogs
moss
{}Z9  - unknown   tag
AB  - Two
  lines.
ER  - 
NL  - after the end

TY  - BOOK
TI  - Café
{}ER  -
"""  # noqa: W291


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_ris_gains_lines_and_nothing_else(line_end, encoding):
    source = saved("in.ris", RIS.format("", "").replace("\n", line_end), encoding)
    expected = RIS.format("KW  - on Peat\n", "KW  - on Café\n").replace("\n", line_end)
    assert written("ris", source, encoding=encoding) == expected


BIBTEX = """% A comment, and a line that ends in \\
@string{usual = "fen; mire"}
@preamble{"\\newcommand{\\x}{y}"}
@comment{jabref-meta: groups;}
@Article{a,
\tTitle  = {{P}eat},
\tnote   = "x = {y}" # usual,
\tKeywords = "bogs; moss<; on Peat>",
\tyear = 2020
}
@misc{a, title={Twice}<, keywords = {on Twice}>} @misc(c, title={Round}, keywords={<on Round>})
@book{d,
    title = {Macro},
    keywords = usual< # {; on Macro}>,
}
@book{e,
    author_keywords = {theirs},
    title = {Last}<,
    keywords = {on Last}>,
}
@book{f, title = {Comma}, keywords = {x, {y; z}<, on Comma>}}
the end
"""


def without_additions(text):
    return "".join(part.rpartition(">")[2] for part in text.split("<"))


@pytest.mark.filterwarnings("ignore:.*are repeated")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_bibtex_gains_keywords_and_nothing_else(line_end):
    text = BIBTEX.replace("\n", line_end)
    result = written("bib", saved("in.bib", without_additions(text)))
    assert result == text.replace("<", "").replace(">", "")
    keywords = {document.title: document.keyphrases for document in read_back("bib", result)}
    assert keywords["Macro"] == ("fen", "mire", "on Macro")
    assert keywords["Comma"] == ("x", "y; z", "on Comma")


def test_bibtex_takes_a_separator():
    source, phrases = saved("in.bib", "@misc{a, title={T}}"), [phrase("x"), phrase("y")]
    expected = "@misc{a, title={T}, keywords = {x; y}}\n"
    assert written("bib", source, phrases=phrases, separator="; ") == expected


def test_marc_has_653_for_phrases_and_650_for_terms():
    held = datafield(650, "Old name", f'<subfield code="0">{LCSH}x</subfield>')
    fields = datafield(245, "Peat") + datafield(650, "Bogs.") + held + datafield(700, "Name")
    leader = "<leader>00000nam a2200000 a 4500</leader>"
    record = f'<record type="Bibliographic">{leader}<!-- inside -->{fields}</record>'
    source = saved("in.xml", f"<collection><!-- above -->{record}</collection>")
    phrases = [
        phrase("R&D <costs>"),
        phrase("Peat", LCSH),
        phrase("bog", "T1"),
        phrase("New name", f"{LCSH}x".replace("http", "https")),
        phrase("turve", "http://www.yso.fi/onto/yso/p1"),
        phrase("Fens", "T2"),
        phrase("Mires", "Mires"),
    ]
    result = written("marcxml", source, phrases=phrases)
    assert marc_lines(result)[0] == [
        r"=245  \\$aPeat",
        r"=650  \\$aBogs.",
        rf"=650  \\$aOld name$0{LCSH}x",
        rf"=650  \0$aPeat$0{LCSH}",
        r"=650  \7$aturve$2yso$0http://www.yso.fi/onto/yso/p1",
        r"=650  \4$aFens$0T2",
        r"=650  \4$aMires",
        r"=653  \\$aR&D <costs>",
        r"=700  \\$aName",
    ]
    assert f'<!-- above -->\n<record type="Bibliographic">{leader}<!-- inside -->' in result


def test_a_harvest_gives_its_marc_records_with_their_prefixes():
    inner = (
        '<m:record xmlns:m="http://www.loc.gov/MARC21/slim">\n'
        '  <m:datafield tag="245" ind1="0" ind2="0"><m:subfield code="a">Caf&eacute;'
        "</m:subfield></m:datafield>\n</m:record>"
    )
    wrapped = f"<record><header/></record><record><metadata>{inner}</metadata></record>"
    result = written("marcxml", saved("in.xml", f'<!DOCTYPE a SYSTEM "a.dtd"><a>{wrapped}</a>'))
    assert marc_lines(result) == [["=245  00$aCafé", r"=653  \\$aon Café"]]
    assert '</m:datafield>\n  <m:datafield tag="653"' in result
    assert result.endswith("</m:datafield>\n</m:record>\n</collection>\n")


def binary_record(title):
    record = pymarc.Record(to_unicode=False, leader="00000nam  2200000 a 4500")
    record.add_field(pymarc.RawField("008", data=b"200101s2020    xx "))
    record.add_field(pymarc.RawField("245", ["1", "0"], [pymarc.Subfield("a", title)]))
    return record.as_marc()


def test_marc_8_goes_out_as_unicode_xml_without_its_broken_record():
    source = saved("in.mrc", binary_record(b"Caf\xe2e") + b"00026 no\x1d" + binary_record(b"Peat"))
    first, second = marc_records(written("marcxml", source, on_error="skip"))
    assert (first.leader[9], first["008"].data) == ("a", "200101s2020    xx ")
    assert (str(first["245"]), first["653"]["a"]) == ("=245  10$aCafé", "on Café")
    assert second["653"]["a"] == "on Peat"


def test_bad_ris_records_stay_and_take_no_phrases_from_others():
    good, cut = "TY  - GEN\nTI  - {}\n{}ER  - \n", "TY  - GEN\nTI  - Cut\n"
    saved("a.ris", cut + good.format("A", "") + "TI  - Headless\nER  - \n" + cut.strip())
    saved("b.ris", "No record here.")
    saved("c.ris.gz", gzip.compress(good.format("C", "").encode()))
    assert written("ris", ".", on_error="skip") == (
        f"{cut}{good.format('A', 'KW  - on A' + chr(10))}TI  - Headless\nER  - \n{cut}"
        + good.format("C", "KW  - on C\n")
    )


def test_bad_bibtex_entries_and_files_of_strings_stay():
    texts = [
        "@string{j = {Journal}}\n",
        "@misc{x, title = {Open,\n@misc{a, title = {A}<, keywords = {on A}>}\n@misc{y z}, }\n",
        "@misc{z, title}\n@misc{b, title = {B}<, keywords = {on B}>}\n",
        "% nothing more\n",
    ]
    names = [saved(f"{n}.bib", without_additions(text)) for n, text in enumerate(texts)]
    result = written(
        "bib", *names, on_error="skip", phrases=lambda r: about_title(r) * bool(r.document.title)
    )
    assert result == "".join(texts).replace("<", "").replace(">", "")


SCRAPS = [
    "@misc{k",
    "@misc(k",
    "@comment{",
    "@string{s",
    ",",
    "}",
    ")",
    "{",
    '"',
    "=",
    "%",
    "\\",
    " ",
]
SCRAPS += ["\n", "\r\n", "title", "@misc{a, title={T}}", "\n@misc{b, title={U}}"]


@pytest.mark.filterwarnings("ignore")
@settings(max_examples=300)
@given(scraps=st.lists(st.sampled_from(SCRAPS)))
def test_damaged_bibtex_is_copied_and_its_good_entries_get_their_phrases(tmp_path_factory, scraps):
    text = f"@misc{{first, title={{F}}}}\n{''.join(scraps)}\n@misc{{last, title={{L}}}}\n"
    path = saved(tmp_path_factory.getbasetemp() / "damaged.bib", text)
    titles = [d.title for d in read_corpus(path, on_error="skip") if d.title in tuple("FTUL")]
    result = written(
        "bib",
        path,
        on_error="skip",
        phrases=lambda r: about_title(r) * (r.document.title in titles),
    )
    assert re.findall(r"title=\{(\w)\},\s*keywords = \{on \1\}", result) == titles
    assert re.sub(r",\s*keywords = \{on \w\}", "", result) == text


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format_name", SUFFIXES)
def test_every_kind_of_export_keeps_its_records_and_phrases_paired(format_name):
    files = [path for path in sorted(EXPORTS.iterdir()) if path.name != "expected.jsonl"]
    documents = list(read_corpus(files))
    result = written(format_name, files, phrases=lambda r: [phrase(f"n{r.part}x{r.number}")])
    back = list(read_corpus(saved(f"back{SUFFIXES[format_name]}", result)).records())
    assert len(back) == len(documents) > 30
    for before, after in zip(read_corpus(files).records(), back, strict=True):
        assert after.document.title.rstrip(".") == before.document.title.rstrip(".")
        assert after.document.text.split() == before.document.text.split()
        assert f"n{before.part}x{before.number}" in after.cells["keywords"]


@pytest.mark.parametrize("format_name", SUFFIXES)
def test_no_keyword_is_doubled(format_name):
    phrases = list(map(phrase, ["heat-pump", "C#", "Tides", "tides"]))
    source = [{"title": "T", "keyphrases": ["Heat pumps", "C++"]}]
    once = written(format_name, source, phrases=phrases)
    assert read_back(format_name, once)[0].keyphrases == ("Heat pumps", "C++", "C#", "Tides")
    again = written(format_name, f"back{SUFFIXES[format_name]}", phrases=phrases)
    assert read_back(format_name, again) == read_back(format_name, once)


def test_a_table_gives_new_records_and_a_warning():
    row = {"Title": "Peat", "Abstract": "Deep.", "Authors": "Aa, B.; Cc, D.", "Year": 2020}
    row |= {"Source title": "Bogs & Fens", "DOI": "10.1/a_b", "Other": "x"}
    with pytest.warns(KptkWarning, match="the input is not RIS, so its records are made anew"):
        [entry] = rispy.loads(written("ris", [row]))
    assert entry == {
        "type_of_reference": "JOUR",
        "id": "10.1/a_b",
        "title": "Peat",
        "abstract": "Deep.",
        "authors": ["Aa, B.", "Cc, D."],
        "year": "2020",
        "secondary_title": "Bogs & Fens",
        "doi": "10.1/a_b",
        "keywords": ["on Peat"],
    }
    with pytest.warns(KptkWarning, match="is not BibTeX"):
        result = written("bib", [row | {"id": "a b"}, row | {"id": "a,b"}])
    assert [document.id for document in read_back("bib", result)] == ["a_b", "a_b-1"]
    assert (
        "  author = {Aa, B. and Cc, D.},\n  year = {2020},\n  journal = {Bogs \\& Fens}" in result
    )


MARKS = ["{", "}", "\\", "%", "&", "$", "#", "_", "~", "^", '"', "''", "``", "--", "<a>", "]]>"]
MARKS += ["\nER  - \n", "\n@misc{x,", "\x00", "\x1b", "\u2028", "é", "中", "&amp;", "=", " "]
TEXTS = st.lists(st.sampled_from(MARKS), max_size=5).map(lambda marks: f"a{''.join(marks)}z")


@pytest.mark.parametrize("format_name", SUFFIXES)
@given(text=TEXTS)
@example(text="a, z")
def test_any_text_stays_text(format_name, tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / f"any{SUFFIXES[format_name]}"
    expected = " ".join(text.replace("\x00", " ").replace("\x1b", " ").split())
    saved(path, written(format_name, [{"title": text, "text": text}], phrases=[phrase("first")]))
    saved(path, written(format_name, path, phrases=[phrase(text)]))
    [document] = read_corpus(path)
    assert (document.title, document.text) == (expected, expected)
    is_ris = format_name == "ris"  # kptk's reader cuts a KW line at semicolons
    keywords = rispy.load(path, encoding="utf-8")[0]["keywords"] if is_ris else document.keyphrases
    assert list(keywords) == ["first", expected]
    assert written(format_name, path, phrases=[phrase(text)]) == path.read_text("utf-8")


def test_control_characters_stay_in_a_file_and_out_of_a_pipe():
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    source = saved("in.ris", "TY  - GEN\nTI  - T\nN1  - \x1b[2J\nER  - \n")
    assert "\x1b[2J" in written("ris", source)
    assert "N1  -  [2J" in written("ris", source, out=Pipe())


def test_a_fault_in_writing_is_not_taken_for_one_of_the_input():
    class Full(io.BytesIO):
        def write(self, content):
            raise OSError("no room")

    with pytest.raises(OSError, match="no room"):
        written("ris", saved("in.ris", RIS.format("", "")), out=Full())


def test_records_that_the_file_no_longer_has_are_an_error():
    corpus = read_corpus(saved("in.ris", RIS.format("", "")))
    results = [(record, ()) for record in corpus.records()]
    saved("in.ris", "TY  - GEN\nTI  - T\nER  - \n")
    with pytest.raises(KptkError, match="the input changed"):
        WRITERS["ris"](Table(Layout(), corpus=corpus), results, io.BytesIO())


def test_a_stopped_run_keeps_the_old_file_and_goes_on_to_the_same_bytes(run, monkeypatch):
    records = (f"TY  - GEN\nTI  - Peat depth in bog {n}\nER  - \n" for n in range(100))
    command = "extract", saved("in.ris", "".join(records)), "--preset", "fast", "--out", "out.ris"
    assert run(*command)[0] == 0
    expected, append = Path("out.ris").read_bytes(), Journal.append

    def until_full(journal, entry):
        if next(journal.chunks(), None):
            raise OSError("no room")
        return append(journal, entry)

    saved("out.ris", "old")
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "append", until_full)
        assert (run(*command)[0], Path("out.ris").read_text()) == (1, "old")
    assert "64 of them before" in run(*command, "--resume")[2]
    assert Path("out.ris").read_bytes() == expected


def test_the_command_fills_marc_from_standard_input(run, monkeypatch):
    content = (EXPORTS / "marc.xml").read_bytes()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    saved("terms.csv", "id,label\nT1,Coring\n")
    options = "--preset", "fast", "--vocabulary", "terms.csv"
    assert run("extract", "-", *options, "--out", "out.xml")[0] == 0
    first, second = marc_lines(Path("out.xml").read_text("utf-8"))
    assert r"=650  \4$aCoring$0T1" in first
    assert any(line.startswith("=653") for line in second)
    saved("in.csv", "text,phone\nCoring the peat.,+44 20\n")
    options += "--into-ids", "ids", "--verbatim", "--format", "csv"
    assert run("extract", "in.csv", *options)[1] == "text,phone,ids\nCoring the peat.,+44 20,T1\n"
