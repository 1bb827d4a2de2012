"""An EPUB book as one document: its chapters in reading order."""

import json
import posixpath
import zipfile
from typing import IO, Any
from urllib.parse import unquote

from lxml import etree

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    Entries,
    parsing,
)
from keyphrase_toolkit.corpus.formats.markup import page_text
from keyphrase_toolkit.corpus.formats.xml_records import (
    SAFE,
    find_all,
    first_text,
    texts,
)
from keyphrase_toolkit.corpus.limits import (
    LONGEST_RECORD,
    check_text_length,
    check_zip,
)


def read_epub(stream: IO[bytes], named: Columns) -> Entries:
    with parsing("EPUB"):
        check_zip(stream)
        with zipfile.ZipFile(stream) as book:
            container = _tree(book, "META-INF/container.xml")
            package_path = find_all(container, ".//rootfile")[0].get("full-path")
            package = _tree(book, package_path)
            chapters, length = [], 0
            for path in _chapter_paths(book, package, posixpath.dirname(package_path)):
                data = _part(book, path)
                chapters.append(page_text(data.decode(json.detect_encoding(data))))
                length += len(chapters[-1])
                check_text_length(length)
    cells = {
        "title": first_text(package, "metadata//title"),
        "text": "\n\n".join(filter(None, chapters)),
        "keywords": texts(package, "metadata//subject"),
    }
    yield "", cells


def _chapter_paths(book: zipfile.ZipFile, package: Any, folder: str) -> list[str]:
    """Return the pages of the spine, without the table of contents."""
    pages = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href"))))
        for item in find_all(package, "manifest/item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    spine = (entry.get("idref") for entry in find_all(package, "spine/itemref"))
    paths = list(dict.fromkeys(pages[name] for name in spine if name in pages))
    if "META-INF/encryption.xml" in book.namelist():  # often for the fonts alone
        locked = find_all(_tree(book, "META-INF/encryption.xml"), ".//CipherReference")
        if not {unquote(part.get("URI", "")) for part in locked}.isdisjoint(paths):
            raise CorpusError("the book is locked with DRM", "Get a copy that is not")
    return paths


def _tree(book: zipfile.ZipFile, path: str) -> Any:
    return etree.fromstring(_part(book, path).lstrip(), etree.XMLParser(**SAFE))


def _part(book: zipfile.ZipFile, path: str) -> bytes:
    check_text_length(book.getinfo(path).file_size, LONGEST_RECORD)
    return book.read(path)
