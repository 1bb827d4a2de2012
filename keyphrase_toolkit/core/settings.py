"""Choices that the command line and the Python API share."""

import math
from collections.abc import Sequence
from numbers import Integral, Real

from keyphrase_toolkit.core.errors import SettingError, spelled

MODES = ("unsupervised", "supervised")
PRESETS = ("default", "paper")
"""Those that a model or a generator can be trained for."""
NETWORKS = ("tagger", "generator")
DEVICES = ("auto", "cpu", "cuda", "mps")
DEFAULT_EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
BUILT_IN_VECTORS = "built-in"
DEFAULT_BACKBONES = {"default": DEFAULT_EMBEDDING_MODEL, "paper": "google-bert/bert-base-uncased"}
MULTILINGUAL_EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_BACKBONES = {
    "default": MULTILINGUAL_EMBEDDING_MODEL,
    "paper": "google-bert/bert-base-multilingual-cased",
}
DEFAULT_TOP_K = 10
DEFAULT_ABSENT_K = 5
CACHED_WORDS = 1 << 16
"""Ten thousand abstracts fill a cache of words, so a longer job takes no more memory."""


def default_embedding_model(language: str, *, static: bool = False) -> str:
    if language != "en":
        return MULTILINGUAL_EMBEDDING_MODEL
    return BUILT_IN_VECTORS if static else DEFAULT_EMBEDDING_MODEL


def default_backbone(preset: str, language: str) -> str:
    return (DEFAULT_BACKBONES if language == "en" else MULTILINGUAL_BACKBONES)[preset]


def check_choice(name: str, value: str, choices: Sequence[str]) -> str:
    choice = str(value).lower()
    if choice not in choices:
        raise SettingError(
            f"the {name} {value!r} is not supported", f"Use one of: {', '.join(choices)}"
        )
    return choice


def check_count(name: str, value: int) -> None:
    if not isinstance(value, Integral) or value < 0:
        raise SettingError(f"{spelled(name)} is {value!r}", "Use a whole number, 0 or more")


def check_positive(name: str, value: float) -> None:
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise SettingError(f"{spelled(name)} is {value!r}", "Use a number above 0")
