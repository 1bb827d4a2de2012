"""The body of a Word document, with tables and text boxes, and with changes accepted."""

from collections.abc import Iterator
from typing import IO, Any

import docx
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import Entries, parsing
from keyphrase_toolkit.corpus.formats.office import transitional
from keyphrase_toolkit.corpus.limits import LARGEST_WORD_XML, check_zip, megabytes

_PARAGRAPH, _TEXT = qn("w:p"), qn("w:t")
_RUN, _VALUE = qn("w:r"), qn("w:val")
_MARKS = {
    qn("w:tab"): "\t",
    qn("w:ptab"): "\t",
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:noBreakHyphen"): "-",
}
_UNSEEN = {
    qn("w:pPr"),
    qn("w:del"),
    qn("w:moveFrom"),
    # A second copy of a text box, for old versions of Word.
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}


def read_word(stream: IO[bytes], named: Columns) -> Entries:
    with parsing("a Word document"):
        parts = check_zip(stream)
        if sum(p.file_size for p in parts if p.filename.endswith(".xml")) > LARGEST_WORD_XML:
            raise CorpusError(
                f"its XML unpacks to more than the limit of {megabytes(LARGEST_WORD_XML)}",
                "Split it into chapters, or save it as plain text",
            )
        with transitional(stream) as file:
            document = docx.Document(file)
        body = document.element.body
        _drop_hidden_runs(body, document.styles.element)
        found = [(p, text) for p in _paragraphs(body) if (text := "".join(_pieces(p)).strip())]
        if not found and body.xpath(".//w:drawing | .//w:pict"):
            raise CorpusError(
                "the document has pictures and no text; it may be a scan",
                "Turn them into text with an OCR program",
            )
        style = Paragraph(found[0][0], document).style if found else None
        titled = style is not None and style.name in ("Title", "Heading 1")
    texts = [text for _, text in found]
    yield "", {"title": texts.pop(0) if titled else "", "text": "\n\n".join(texts)}


def _drop_hidden_runs(body: Any, styles: Any) -> None:
    """Remove the text that is hidden by its run, its character style or its paragraph's style."""
    by_id = {style.get(qn("w:styleId")): style for style in styles}

    def hides(holder: Any, depth: int = 0) -> bool | None:
        if holder is None or depth > 20:
            return None
        if (vanish := holder.find(f"{qn('w:rPr')}/{qn('w:vanish')}")) is not None:
            return vanish.get(_VALUE) not in ("0", "false", "off")
        return hides(styled(holder, "w:basedOn"), depth + 1)

    def styled(holder: Any, *path: str) -> Any:
        style = holder.find("/".join(map(qn, path)))
        return None if style is None else by_id.get(style.get(_VALUE))

    has_hidden_styles = styles.find(f".//{qn('w:vanish')}") is not None
    for run in list(body.iter(_RUN)):
        holders = [run]
        if has_hidden_styles:
            holders.append(styled(run, "w:rPr", "w:rStyle"))
            holders += [styled(p, "w:pPr", "w:pStyle") for p in run.iterancestors(_PARAGRAPH)][:1]
        if next((hidden for hidden in map(hides, holders) if hidden is not None), False):
            run.getparent().remove(run)


def _paragraphs(element: Any) -> Iterator[Any]:
    """Yield all paragraphs. python-docx leaves out tables, content controls and insertions."""
    for child in element:
        if child.tag == _PARAGRAPH:
            yield child
        if len(child) and child.tag not in _UNSEEN:
            yield from _paragraphs(child)


def _pieces(element: Any) -> Iterator[str]:
    for child in element:
        if child.tag == _TEXT:
            yield child.text or ""
        elif child.tag in _MARKS:
            yield _MARKS[child.tag]
        elif child.tag != _PARAGRAPH and child.tag not in _UNSEEN:
            yield from _pieces(child)
