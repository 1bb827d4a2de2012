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
_STYLES = ("theme", "layout", "overview", "documents")
# They run as one module, in this order.
_SCRIPTS = (
    "elements", "corpus", "route", "search", "highlights", "cards", "ranking", "map", "results",
    "keyboard", "start",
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
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        packed=_packed(contents),
    )


def _joined(names: Iterable[str], suffix: str) -> str:
    return "\n".join((_ASSETS / f"{name}.{suffix}").read_text("utf-8") for name in names)


def _hash(source: str) -> str:
    """By which the Content Security Policy lets this run, and nothing else."""
    return b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _packed(contents: Mapping[str, Any]) -> str:
    """A third of the size, and with no character that HTML would read as markup."""
    text = json.dumps(contents, ensure_ascii=False, separators=(",", ":"))
    return b64encode(gzip.compress(text.encode(errors="replace"), 6, mtime=0)).decode()
