"""HTML and Markdown, as the text that a reader sees."""

import json
import re
import tomllib
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple, TextIO

import yaml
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
_FRONT_MATTER = re.compile(
    r"(?:---(?:yaml)?[ \t]*\n\s*+(?P<yaml>(?:#[^\n]*\n)*[\"']?\w[\w -]*[\"']?:.*?\n)(?:---|\.\.\.)"
    r"|(?:\+\+\+|---toml)[ \t]*\n(?P<toml>.*?)^(?:\+\+\+|---)"
    r"|(?:;;;|---(?:json)?)[ \t]*\n\s*+(?P<json>[{\"].*?\n)(?:;;;|---))[ \t]*(?:\n|\Z)",
    re.DOTALL | re.MULTILINE,
)
_STATED_TITLE = re.compile(r"""(?im)^title[ \t]*[:=][ \t]*(["']?)([^\s>|].*)\1[ \t]*$""")
# Left open, one of these would hide all that follows it.
_HIDING = re.compile(
    rf"(?i)<(/?)({'|'.join(sorted(_UNSEEN))}|title|xmp|plaintext|noembed|noframes)(?=[\s>/])"
)
_SELF_CLOSED = re.compile(r"(?i)<(?!br\b)([\w:]++)((?:\s[^<>]*)?)/>")


def read_html(stream: TextIO, named: Columns) -> Entries:
    yield "", _document(whole_text(stream, LONGEST_RECORD))


def read_markdown(stream: TextIO, named: Columns) -> Entries:
    stated, source = _front_matter(re.sub(r"\r\n?", "\n", whole_text(stream, MAX_CHARACTERS)))
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # Code has no phrases. An indented block stays, since people indent prose as well.
    markdown.add_render_rule("fence", lambda *_: "")
    with parsing("Markdown"):
        html = _with_open_tags_as_text(markdown.render(source), nested=False)
    title, phrases = stated.get("title"), stated.get("keywords") or stated.get("tags")
    if not isinstance(phrases, str):
        phrases = [p for p in phrases if isinstance(p, str)] if isinstance(phrases, list) else []
    title = str(title).strip() if isinstance(title, str | int) else ""
    yield "", {**_document(html, title), "keywords": phrases}


def page_text(html: str) -> str:
    """Return the visible text of a page, with its headings."""
    return "\n\n".join(block.text for block in _blocks(html) if block.tag != "title")


def fragment_text(markup: str) -> str:
    """Return the text of a piece of HTML or JATS.

    >>> fragment_text("<jats:title>Aim</jats:title><jats:p>CO<jats:sub>2</jats:sub></jats:p>")
    'Aim\\n\\nCO2'
    """
    html = re.sub(r"<(/?)jats:", r"<\1", markup)
    return page_text(re.sub(r"<(/?)(?:title|sec|list-item)\b", r"<\1div", html))


def _front_matter(source: str) -> tuple[dict[str, Any], str]:
    """Split Markdown into the fields of its YAML, TOML or JSON front matter, and the rest."""
    front = _FRONT_MATTER.match(source.lstrip("\n"))
    rest = front.string[front.end() :] if front else source
    try:
        if not front:
            fields, end = json.JSONDecoder().raw_decode(source) if source[:1] == "{" else ({}, 0)
            rest = source[end:]
        elif front["yaml"]:
            fields = yaml.load(front["yaml"], yaml.BaseLoader)  # builds only strings and lists
        elif text := front["json"]:
            fields = json.loads(text if text.lstrip().startswith("{") else f"{{{text}}}")
        else:
            fields = tomllib.loads(front["toml"])
    except (ValueError, yaml.YAMLError, RecursionError):  # typed by hand, as `title: A: b`
        title = _STATED_TITLE.search(front[0]) if front else None
        fields = {"title": title[2]} if title else {}
    fields = fields if isinstance(fields, dict) else {}
    return {str(name).lower(): value for name, value in fields.items()}, rest


def _with_open_tags_as_text(html: str, *, nested: bool) -> str:
    """Escape each hiding tag that is never closed. If `nested`, a script may hold "<script>"."""
    html = _SELF_CLOSED.sub(r"<\1\2></\1>", html)
    closed: set[str] = set()
    left_open = []
    for tag in reversed(list(_HIDING.finditer(html))):
        if tag[1]:
            closed.add(tag[2].lower())
        elif tag[2].lower() not in closed:
            left_open.append(tag.start())
        elif not nested:
            closed.remove(tag[2].lower())
    edges = pairwise([-1, *reversed(left_open), len(html)])
    html = "&lt;".join(html[start + 1 : end] for start, end in edges)
    comments, mark, rest = html.rpartition("-->")
    return comments + mark + rest.replace("<!--", "&lt;!--")


def _blocks(html: str) -> "list[_Block]":
    page = _Page()
    # Browsers read on past an end tag that comes too early, and libxml2 may not.
    html = re.sub(r"(?i)</(?:html|body)\s*>", "", _with_open_tags_as_text(html, nested=True))
    with parsing("HTML"):
        parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
        etree.fromstring(html.encode(errors="replace") or b" ", parser)
    return page.blocks


def _document(html: str, title: str = "") -> Cells:
    every = _blocks(html)
    tab = next((block.text for block in every if block.tag == "title"), "")
    shown = [block for block in every if block.tag != "title"]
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
