"""The text layer of a PDF file."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from pypdf import PdfReader
from pypdf.errors import LimitReachedError

from keyphrase_toolkit.core.errors import CorpusError, KptkWarning, first_line
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import Entries, parsing
from keyphrase_toolkit.corpus.limits import (
    LARGEST_PAGE,
    MOST_PAGES,
    SPLIT_IT,
    check_expansion,
    check_text_length,
    megabytes,
    size_of,
)

_OCR = "Add a text layer with an OCR program, such as OCRmyPDF"
# A scan often bears a library's stamp as text.
_STAMP = 200

# It logs each small fault that it mends.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_pdf(stream: IO[bytes], named: Columns) -> Entries:
    with parsing("PDF"):
        try:
            packed = size_of(stream)
            reader = PdfReader(stream)
            if reader.is_encrypted and not reader.decrypt(""):
                raise CorpusError("the PDF needs a password", "Save a copy without one")
            _check_size(reader, packed)
            pages = list(_page_texts(reader))
        except LimitReachedError as error:
            raise CorpusError(
                f"the PDF unpacks past a limit ({first_line(error)})",
                "If you trust it, save its text as a .txt file",
            ) from error
        scans = sum(
            len(text) < _STAMP and any(kind == "/Image" for kind, _ in _drawn(page, set()))
            for page, text in zip(reader.pages, pages, strict=True)
        )
        stated_title = reader.metadata.title if reader.metadata else None
    text = "\n".join(_without_running_heads(pages)).strip()
    if not any(character.isalpha() for character in text):
        raise CorpusError("the PDF has no text; it may be a scan", _OCR)
    if 5 * scans >= len(pages):
        message = f"{scans} of {len(pages)} page(s) are pictures with little or no text. {_OCR}."
        yield "", KptkWarning(message)
    yield "", _with_title(text, stated_title if isinstance(stated_title, str) else "")


def _check_size(reader: PdfReader, packed: int) -> None:
    """Check the unpacked size of every page, before the slow parsing of any."""
    if len(reader.pages) > MOST_PAGES:
        raise CorpusError(
            f"the PDF has {len(reader.pages):,} pages, and the limit is {MOST_PAGES:,}",
            SPLIT_IT,
        )
    unpacked = 0
    for number, page in enumerate(reader.pages, start=1):
        contents = page.get_contents()
        size = 0 if contents is None else len(contents.get_data())
        for kind, drawn in _drawn(page, set()):
            if kind == "/Form" and size <= LARGEST_PAGE:
                size += len(drawn.get_data())
        if size > LARGEST_PAGE:
            raise CorpusError(
                f"page {number} unpacks to more than the limit of {megabytes(LARGEST_PAGE)}",
                "If you trust it, save its text as a .txt file",
            )
        unpacked += size
        check_expansion(unpacked, packed)


def _drawn(holder: Any, seen: set[int]) -> Iterator[tuple[str, Any]]:
    """Yield the pictures and forms that a page may draw, at any depth."""
    objects = _entry(_entry(holder, "/Resources"), "/XObject")
    for name in objects:
        drawn = _entry(objects, name)
        if drawn and id(drawn) not in seen:
            seen.add(id(drawn))
            yield drawn.get("/Subtype"), drawn
            yield from _drawn(drawn, seen)


def _entry(holder: Any, key: str) -> Any:
    value = holder[key] if key in holder else None  # noqa: SIM401 (get() follows no reference)
    return value if isinstance(value, dict) else {}


def _page_texts(reader: PdfReader) -> Iterator[str]:
    length = 0
    for page in reader.pages:
        text = page.extract_text().strip()
        length += len(text)
        check_text_length(length)
        yield text


def _without_running_heads(pages: list[str]) -> Iterator[str]:
    """Yield the lines without repeated headers and footers, which cut sentences in two."""
    split = [page.split("\n") for page in pages]
    full = [lines for lines in split if len(lines) > 4]
    counts = Counter(shape for lines in full for shape in {_shape(lines[0]), _shape(lines[-1])})
    running = {shape for shape, count in counts.items() if count >= max(3, len(full) / 3)}
    for number, lines in enumerate(split):
        if len(lines) > 4:
            start = int(number > 0 and _shape(lines[0]) in running)
            lines = lines[start : -1 if _shape(lines[-1]) in running else None]
        yield from lines


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line.strip())


def _with_title(text: str, stated: str) -> dict[str, str]:
    """Split off the stated title if the page shows it, since it often is a file's name."""
    words = stated.split()[:100]
    pattern = r"(?im)^[ \t]*(" + r"\s+".join(map(re.escape, words)) + r")[ \t]*$"
    if words and (found := re.search(pattern, text[:2000])):
        rest = text[: found.start()] + text[found.end() :]
        return {"title": " ".join(found[1].split()), "text": rest.strip()}
    return {"text": text}
