"""The table of input formats, and how the format of a file is recognised."""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import partial
from importlib import import_module
from typing import IO, Any, TextIO

from keyphrase_toolkit.core.packages import missing_error
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.delimited import has_tab_header, is_table
from keyphrase_toolkit.corpus.formats.entries import ROWS_ABOVE_HEADER, Entries, parsing
from keyphrase_toolkit.corpus.limits import check_zip


@dataclass(frozen=True)
class Format:
    name: str
    function: str
    """The reader in this package, as "module.function". It is imported when a file needs it."""
    suffixes: str = ""
    opening: str = "(?!)"
    """A pattern for the start of its text, with blank lines left out."""
    _: KW_ONLY
    signature: str = "(?!)"
    """A pattern for its first bytes, or for a name in its zip archive."""
    binary: bool = False
    """Whether the reader takes bytes."""
    one_document: bool = False
    slow: bool = False
    """Whether its records are kept in memory for the next pass over the corpus."""

    def reader(self, shown_as: str) -> Callable[[Any, Columns], Entries]:
        module, function = self.function.split(".")
        try:
            return getattr(import_module(f"{__name__}.{module}"), function)
        except ImportError as error:
            # Not a CorpusError: the file is sound, and must not be skipped as a bad record.
            library = (error.name or "").partition(".")[0]
            raise missing_error(f"{shown_as}: reading {self.name}", library) from error


def _xml(name: str, function: str, elements: str, suffixes: str = "") -> Format:
    """Return an XML format, which is recognised by one of its `elements`."""
    opening = rf"\s*(?=<)(?s:.*?)<(?:[\w.-]+:)?(?:{elements})[\s>]"
    return Format(name, function, f".xml {suffixes}", opening, binary=True)


_document = partial(Format, one_document=True)
_packed = partial(Format, binary=True)
_packed_document = partial(_document, binary=True, slow=True)

# Databases put notes above the first record. A sentence there is a sign of prose that quotes one.
_NOTES = r"(?>%.*\n|(?!(?=(?:\S++ ){5}).*[a-z][.:!?] *$).{0,300}\n){0,100}?"
_BIBTEX = _NOTES + r"\s*@(?:\w+\s*\{[^\n=]*,\s*[\w-]+\s*=|(?i:string|preamble)\s*\{)"
_RIS = _NOTES + r"(?:TY\s+[-–—]\s+\w.*\n\w\w\s+[-–—]|PMID- *\d+\s*\n[A-Z]|%0 .*\n%\S )"
_RIS += r"|FN .*\nVR |PT [A-Z]\s*\n[A-Z]{2} "
_PUBMED_TEXT = r"(?=\d+\. |.*\. \d{4})(?=(?:.*\n){0,8}.*[.;] \d{4}\b)"
_PUBMED_TEXT += r"(?s:.*?)\n(?:DOI: \S+ +)?PMID: \d+ *(?:\[.*\] *)?$"
_ANNIF = r'(?:[^\t\n]*\t[\t "]*\n)*+[^\t\n]*\t[ "]*<\w+:[^\s<>]+>(?: +<[^\s<>]+>)*[ "]*(?:\t|$)'
_FRONT_MATTER = r"(?:---\w*(?= *\n(?:#.*\n)*+(?:.*:|\{))|\+\+\+|;;;) *\n(?s:.*?)^[-.+;]{3} *$"
_FRONT_MATTER += (
    r'|(?=[^}]*"title")(?>\{.*\}|\{(?s:.*?)\n\}) *\n(?!(?s:.*)^[ \ufeff]*[{\[]\s*")[^\s,\]]'
)
_HTML = r"(?i)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])"
_HEADERS = r"(?:[!-9;-~]+:.*\n|[ \t].*\n)*?"
_EMAIL = rf"(?i)(?={_HEADERS}From:)(?={_HEADERS}(?:Subject|MIME-Version|Message-ID):)"
_MBOX = rf"From \S+ .*\d:\d\d.*\n{_HEADERS}(?i:From|Subject):"
_SUBTITLES = r"WEBVTT\b|\s*\d+ *\n[\d:]+[,.]\d+ *-->"

# Where several formats fit, the first whose opening matches is taken, or else the suffix's last.
FORMATS = (
    _document("Markdown", "markup.read_markdown", ".md .markdown", _FRONT_MATTER),
    Format("JSON Lines", "json_records.read_json_lines", ".jsonl .ndjson", r"\Z"),
    Format("JSON", "json_records.read_json", ".json", r"\s*(?:\[\s*)?\{|\s*\[\s*\]\s*\Z"),
    _document("HTML", "markup.read_html", ".html .htm .xhtml", _HTML),
    _xml("PubMed XML", "pubmed.read_xml", "MedlineCitation|BookDocument|PubmedArticleSet"),
    _xml("JATS", "jats.read_jats", "article-meta|journal-meta", ".nxml .jats"),
    _xml("MARCXML", "marc.read_xml", "controlfield|datafield", ".marcxml"),
    _xml("EndNote XML", "endnote.read_xml", r"rec-number|ref-type|titles>\s*<title"),
    _xml("Dublin Core", "dublin_core.read_xml", "dc|qualifieddc|dc:title|dcterms:title|OAI-PMH"),
    OTHER_XML := _packed("XML", "xml_records.refuse", ".xml"),
    _packed("a mailbox", "mail.read_mailbox", ".mbox .mbx", _MBOX),
    _document("an email", "mail.read_message", ".eml", _EMAIL, binary=True),
    _document("subtitles", "subtitles.read_subtitles", ".srt .vtt", _SUBTITLES),
    Format("RIS", "ris.read_ris", ".ris .nbib .ciw .enw .txt", _RIS),
    Format("BibTeX", "bibtex.read_bibtex", ".bib .bibtex .txt", _BIBTEX, slow=True),
    Format("PubMed's abstracts", "pubmed.read_abstracts", ".txt", _PUBMED_TEXT),
    Format("Annif's corpus", "annif.read_corpus_file", ".tsv .txt", _ANNIF),
    TABLE := Format("CSV", "delimited.read_table", ".csv .tsv"),
    PLAIN_TEXT := _document("plain text", "plain.read_plain_text", ".txt .text"),
    _packed("Parquet", "parquet.read_parquet", ".parquet", signature="PAR1\x15"),
    _packed("MARC 21", "marc.read_binary", ".mrc .marc", signature=r"\d{5}[a-z]{2}...22\d{5}"),
    _packed_document("EPUB", "epub.read_epub", ".epub", signature="META-INF/container.xml"),
    _packed_document("PDF", "pdf.read_pdf", ".pdf", signature="%PDF-"),
    _packed_document("a Word document", "word.read_word", ".docx", signature="word/"),
    _packed("an Excel workbook", "workbook.read_workbook", ".xlsx .xlsm", signature="xl/"),
)
BY_SUFFIX = {
    suffix: [form for form in FORMATS if suffix in form.suffixes.split()]
    for suffix in sorted({suffix for form in FORMATS for suffix in form.suffixes.split()})
}


def binary_format(stream: IO[bytes]) -> Format | None:
    """Return the format that has the file's signature, if one does."""
    names, fallback = [stream.read(24).decode("latin-1")], None
    if names[0].startswith("PK\x03\x04"):
        with parsing("a zip archive"):
            names, fallback = [part.filename for part in check_zip(stream)], BY_SUFFIX[".xlsx"][0]
    return next((f for f in FORMATS if any(re.match(f.signature, n) for n in names)), fallback)


def text_format(stream: TextIO, suffix: str, named: Columns) -> Format:
    """Return a text's format, among those of its suffix or, with none, among all."""
    start = re.split(r"\r\n?|\n", stream.read(100_000))
    opening = "".join(f"{line}\n" for line in start if line.strip())
    for form in BY_SUFFIX.get(suffix, FORMATS):
        if re.match(form.opening, opening, re.MULTILINE):
            return form
    top = [f"{line}\n" for line in start[:ROWS_ABOVE_HEADER] if line.strip()]
    if not suffix:
        return TABLE if is_table(top, named) else PLAIN_TEXT
    return TABLE if suffix == ".txt" and has_tab_header(top, named) else BY_SUFFIX[suffix][-1]
