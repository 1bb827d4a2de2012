"""HTML and Markdown, as the text that a reader sees."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TextIO

from lxml import etree
from markdown_it import MarkdownIt

from keyphrase_toolkit.core.document import MAX_CHARACTERS
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import Cells, Entries, parsing, whole_text
from keyphrase_toolkit.corpus.limits import LONGEST_RECORD

_UNSEEN = {
    *("script", "style", "template", "noscript", "svg", "iframe", "annotation"),
    *("nav", "footer", "button", "select", "textarea"),
}
_BLOCKS = {
    *("h1", "h2", "h3", "h4", "h5", "h6", "p", "div", "pre", "blockquote", "address", "hr"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "tr", "th", "td"),
    *("title", "body", "main", "header", "section", "article", "aside", "center"),
    *("figure", "figcaption", "details", "summary", "form", "fieldset", "legend"),
    *("nav", "footer"),
}
_SPACES = re.compile(r"[ \t\r\n\f]+")
_FRONT_MATTER = re.compile(r"---\s*\n(\w[\w-]*:.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_STATED_TITLE = re.compile(r"""(?im)^title:[ \t]*(["']?)([^\s>|].*)\1[ \t]*$""")


def read_html(stream: TextIO, named: Columns) -> Entries:
    yield "", _document(whole_text(stream, LONGEST_RECORD))


def read_markdown(stream: TextIO, named: Columns) -> Entries:
    source, title = re.sub(r"\r\n?", "\n", whole_text(stream, MAX_CHARACTERS)), ""
    if front := _FRONT_MATTER.match(source):
        stated = _STATED_TITLE.search(front[1])
        source, title = source[front.end() :], stated[2].strip() if stated else ""
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # Code has no phrases. An indented block stays, since people indent prose as well.
    markdown.add_render_rule("fence", lambda *_: "")
    with parsing("Markdown"):
        html = markdown.render(source)
    yield "", _document(html, title)


def _document(html: str, title: str = "") -> Cells:
    page = _Page()
    with parsing("HTML"):
        parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
        # Browsers read on past an end tag that comes too early, and libxml2 may not.
        etree.fromstring(re.sub(r"(?i)</(?:html|body)\s*>", "", html).encode() or b" ", parser)
    tab = next((block.text for block in page.blocks if block.tag == "title"), "")
    shown = [block for block in page.blocks if block.tag != "title"]
    blocks = [block for block in shown if block.main] or shown
    if blocks and (blocks[0].text in (title, tab) or (blocks[0].tag == "h1" and not title)):
        title, blocks = blocks[0].text, blocks[1:]
    return {"title": title or tab, "text": "\n\n".join(block.text for block in blocks)}


class _Block(NamedTuple):
    text: str
    tag: str
    main: bool


class _Open(NamedTuple):
    """What holds inside an element."""

    block: str = ""
    unseen: bool = False
    main: bool = False


class _Page:
    """Takes the parser's events, so that no tree is built and no nesting is too deep."""

    def __init__(self) -> None:
        self.blocks: list[_Block] = []
        self._open = [_Open()]
        self._pieces: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        outer = self._open[-1]
        if tag in _BLOCKS and not outer.unseen:
            self.close()
        elif tag in ("br", "sup") and not outer.unseen:  # a note's number is no part of a word
            self._pieces.append("\n" if tag == "br" else " ")
        role = attributes.get("role")
        unseen = tag in _UNSEEN or "hidden" in attributes or role == "navigation"
        self._open.append(
            _Open(
                tag if tag in _BLOCKS else outer.block,
                outer.unseen or unseen,
                outer.main or "main" in (tag, role),
            )
        )

    def end(self, tag: str) -> None:
        if tag in _BLOCKS and not self._open[-1].unseen:
            self.close()
        if len(self._open) > 1:
            self._open.pop()

    def data(self, text: str) -> None:
        if not (inside := self._open[-1]).unseen:
            self._pieces.append(text if inside.block == "pre" else _SPACES.sub(" ", text))

    def close(self) -> None:
        lines = (_SPACES.sub(" ", line).strip() for line in "".join(self._pieces).split("\n"))
        if text := "\n".join(lines).strip():
            self.blocks.append(_Block(text, self._open[-1].block, self._open[-1].main))
        self._pieces.clear()
