"""What the readers of XML share. It is streamed, no entity is expanded, and nothing is fetched."""

import html
import re
from collections.abc import Collection, Iterator
from typing import IO, Any

from lxml import etree

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import Entries, PlacedError

SAFE = {"resolve_entities": False, "load_dtd": False, "no_network": True}
_BREAK = "\0"  # no XML can hold it


def refuse(stream: IO[bytes], named: Columns) -> Entries:
    raise CorpusError(
        "this is no kind of XML that kptk reads",
        "Export PubMed XML, JATS, EndNote XML, MARCXML or Dublin Core, or a table",
    )


def elements(stream: IO[bytes], *names: str) -> Iterator[tuple[str, Any]]:
    """Yield the place and the tree of each element with one of the `names`, in any namespace."""
    parser = etree.XMLPullParser(("end",), tag=[f"{{*}}{name}" for name in names], **SAFE)
    chunk = stream.read(1 << 16).removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        while chunk:
            parser.feed(chunk)
            if not (chunk := stream.read(1 << 16)):
                parser.close()
            for _, element in parser.read_events():
                yield f"line {element.sourceline}", element
                element.clear()
                for done in (element, *element.iterancestors()):
                    while done.getparent() is not None and done.getprevious() is not None:
                        del done.getparent()[0]
    except etree.XMLSyntaxError as error:
        reason = re.sub(r", line \d+.*", "", " ".join(error.msg.split()))[:200]
        remedy = "Check that the file is whole, or export it again"
        raise PlacedError(f"line {error.lineno}", f"not valid XML ({reason})", remedy) from error


def local_name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def find_all(element: Any, path: str) -> list[Any]:
    """Return the elements at a path such as "titles/title", in any namespace."""
    return element.findall(re.sub(r"(^|/)(?=\w)", r"\1{*}", path))


def texts(element: Any, *paths: str) -> list[str]:
    """Return the texts at the first of the `paths` that has any."""
    found = (list(filter(None, map(text_of, find_all(element, path)))) for path in paths)
    return next(filter(None, found), [])


def first_text(element: Any, *paths: str) -> str:
    return next(iter(texts(element, *paths)), "")


def text_of(element: Any, blocks: Collection[str] = (), left_out: Collection[str] = ()) -> str:
    """Return an element's text. Each of the `blocks` inside it is a paragraph."""
    paragraphs = "".join(_pieces(element, blocks, left_out)).split(_BREAK)
    return "\n\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in paragraphs)))


def _pieces(element: Any, blocks: Collection[str], left_out: Collection[str]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        name = local_name(child)
        if child.tag is etree.Entity:  # the names of characters are known without the DTD
            yield html.unescape(child.text)
        elif name and name not in left_out:
            edge = _BREAK if name in blocks else " " if name in ("break", "br") else ""
            yield from (edge, *_pieces(child, blocks, left_out), edge)
        yield child.tail or ""
