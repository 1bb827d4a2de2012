"""The HTML page, with its styles, its scripts and its data inside it."""

import gzip
import hashlib
import json
from base64 import b64encode
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import jinja2

from keyphrase_toolkit import __version__
from keyphrase_toolkit.evaluation.scoring import Evaluation

_ASSETS = Path(__file__).with_name("assets")
_STYLES = ("theme", "layout", "figures", "overview", "documents")
# They run as one module, in this order.
_SCRIPTS = (
    "elements", "corpus", "route", "navigation", "keyboard", "saving",
    "figures", "bar_chart", "time_chart", "ranking", "map", "themes", "trends", "groups",
    "folding", "search", "selection", "highlights", "reasons", "cards", "spread", "results",
    "start",
)  # fmt: skip


def render_page(name: str, contents: Mapping[str, Any], evaluation: Evaluation | None) -> str:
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
        by=contents["by"],
        over=contents["over"],
        has_themes=bool(contents["themes"]),
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        packed=_packed(contents),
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
