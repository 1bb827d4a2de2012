"""The HTML page, with its styles, its scripts and its data inside it."""

import gzip
import hashlib
import json
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from keyphrase_toolkit import __version__
from keyphrase_toolkit.evaluation.scoring import Evaluation
from keyphrase_toolkit.report.mentions import MarkedDocument, Mention
from keyphrase_toolkit.report.phrase_map import phrase_map
from keyphrase_toolkit.text.languages import Language

_ASSETS = Path(__file__).with_name("assets")
_STYLES = ("theme", "layout", "overview", "documents")
# They run as one module, in this order.
_SCRIPTS = (
    "elements", "corpus", "route", "search", "highlights", "cards", "ranking", "map", "results",
    "keyboard", "start",
)  # fmt: skip


def render_page(
    name: str, marked: Sequence[MarkedDocument], language: Language, evaluation: Evaluation | None
) -> str:
    style, script = _joined(_STYLES, "css"), _joined(_SCRIPTS, "js")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        name=name,
        version=__version__,
        evaluation=evaluation,
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        packed=_packed(_contents(marked, language)),
    )


def _joined(names: Iterable[str], suffix: str) -> str:
    return "\n".join((_ASSETS / f"{name}.{suffix}").read_text("utf-8") for name in names)


def _hash(source: str) -> str:
    """Return the hash by which the Content Security Policy allows this source alone."""
    return b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _packed(contents: Mapping[str, Any]) -> str:
    """Return gzipped JSON in base64, which has no character that HTML reads as markup."""
    text = json.dumps(contents, ensure_ascii=False, separators=(",", ":"))
    return b64encode(gzip.compress(text.encode(errors="replace"), 6, mtime=0)).decode()


def _contents(marked: Sequence[MarkedDocument], language: Language) -> dict[str, Any]:
    """Return the data for the page's scripts. A phrase is its position in "phrases"."""
    labels = _labels(marked)
    numbers = {concept: number for number, concept in enumerate(labels)}
    return {
        "language": language.code,
        "phrases": list(labels.items()),
        "map": [
            {"phrase": numbers[point.concept], **point._asdict()}
            for point in phrase_map(marked, language)
        ],
        "documents": [
            {
                "id": document.id,
                "title": document.title,
                "text": document.text,
                "mentions": [_mention(mention, numbers) for mention in mentions],
            }
            for document, mentions in marked
        ],
    }


def _labels(marked: Sequence[MarkedDocument]) -> dict[str, str]:
    """Return each concept's commonest spelling; of equals, the one with the fewest capitals."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for item in marked:
        for mention in item.mentions:
            spellings[mention.concept][mention.phrase.text] += 1
    return {
        concept: min(counts, key=lambda text: (-counts[text], sum(map(str.isupper, text))))
        for concept, counts in spellings.items()
    }


def _mention(mention: Mention, numbers: Mapping[str, int]) -> dict[str, Any]:
    phrase = mention.phrase
    details = {
        "score": None if phrase.score is None else round(phrase.score, 2),
        "source": phrase.source or None,
        "term": phrase.term_id or None,
        "outcome": mention.outcome,
    }
    return {
        "phrase": numbers[mention.concept],
        "text": phrase.text,
        "spans": [(span.field, span.start, span.end) for span in mention.spans],
        **{name: value for name, value in details.items() if value is not None},
    }
