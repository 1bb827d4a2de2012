"""Journal articles in JATS, as PubMed Central and publishers give them."""

import re
from typing import IO, Any

from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    Cells,
    Entries,
    with_columns_checked,
)
from keyphrase_toolkit.corpus.formats.xml_records import (
    elements,
    find_all,
    first_text,
    text_of,
    texts,
)

_BLOCKS = {"p", "title", "sec", "list-item", "caption", "def-item", "term", "disp-quote"}
_LEFT_OUT = {
    *("label", "object-id", "table", "table-wrap-foot", "fn", "ref-list", "alt-text"),
    *("disp-formula", "tex-math", "annotation", "supplementary-material", "code"),
}
_META = "front/article-meta"


def read_jats(stream: IO[bytes], named: Columns) -> Entries:
    articles = elements(stream, "article")
    return with_columns_checked(((place, _cells(a)) for place, a in articles), named)


def _cells(article: Any) -> Cells:
    for pointer in article.iter("{*}xref"):  # a note's or a source's number would join a word
        if pointer.get("ref-type") in ("bibr", "fn", "aff", "author-notes"):
            pointer.clear(keep_tail=True)
    abstracts = find_all(article, f"{_META}/abstract")
    main = [abstract for abstract in abstracts if not abstract.get("abstract-type")] or abstracts
    abstract = re.sub(r"(?i)\A(?:abstract|summary)[.:]?\n\n", "", _prose(main[:1]))
    titles = [
        find_all(article, f"{_META}/title-group/{n}")[:1] for n in ("article-title", "subtitle")
    ]
    groups = find_all(article, f"{_META}/kwd-group")
    ids = {
        name: first_text(article, f"{_META}/article-id[@pub-id-type='{name}']")
        for name in ("pmid", "doi")
    }
    return {
        "id": ids["pmid"] or ids["doi"] or first_text(article, f"{_META}/article-id"),
        "title": ": ".join(filter(None, map(_prose, titles))),
        "text": "\n\n".join(filter(None, (abstract, _prose(find_all(article, "body"))))),
        "keywords": [
            keyword
            for group in groups
            if "abbrev" not in group.get("kwd-group-type", "").lower()
            for keyword in texts(group, ".//kwd")
        ],
        "summary": abstract,
        "journal": first_text(article, "front/journal-meta//journal-title"),
        "year": first_text(article, f"{_META}/pub-date/year"),
        "doi": ids["doi"],
    }


def _prose(parts: list[Any]) -> str:
    return "\n\n".join(text_of(part, _BLOCKS, _LEFT_OUT) for part in parts)
