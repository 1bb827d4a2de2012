"""The options of labelling, declared once.

The command line's flags, the server's request fields, the Python functions' arguments and the
integrations' parameters are all made from the fields of `Options`.
"""

# ruff: noqa: RUF009 (`_option` makes a field)

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

from keyphrase_toolkit.core.document import GENRES
from keyphrase_toolkit.core.errors import SettingError, spelled
from keyphrase_toolkit.core.settings import (
    DEFAULT_ABSENT_K,
    DEFAULT_EMBEDDING_MODEL,
    DEFAULT_TOP_K,
    DEVICES,
    MODES,
    check_choice,
    check_positive,
)
from keyphrase_toolkit.core.vocabulary import Vocabulary, as_phrases, as_vocabulary

Folder = str | PathLike[str]
Function = TypeVar("Function", bound=Callable[..., Any])

_STEERING = "Steering"
_LIST = "Separated by commas, or a file of them"
_DECIDED = "or as many as a model decides"


@dataclass(frozen=True)
class Option:
    """What is known of one option besides its name and default."""

    kind: Any
    """Its type on the command line; None if only Python can give it."""
    help: str
    metavar: str | None = None
    least: float | None = None
    most: float | None = None
    shown_default: str | None = None
    panel: str | None = None
    mode: str | None = None
    """The one mode that it belongs to."""
    per_request: bool = False
    """Whether it can change without loading anything, so that a server's client may set it."""


def _option(default: Any, *about: Any, **more: Any) -> Any:
    return field(default=default, metadata={"option": Option(*about, **more)})


def _steering(default: Any, *about: Any, per_request: bool = True) -> Any:
    return _option(default, *about, panel=_STEERING, per_request=per_request)


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to label. `Options.of` takes them as users give them."""

    mode: str | None = _option(
        None,
        str,
        "unsupervised, or supervised: a model of yours, or else the built-in one.",
        "NAME",
        shown_default="supervised if there is a model",
    )
    model: Folder | None = _option(None, Path, "A model from `kptk train`.", mode="supervised")
    bank: Any = _option(None, Path, "A phrase bank from `kptk bank build`.", mode="unsupervised")
    preset: str | None = _option(
        None,
        str,
        "fast (no transformer), default or paper (the published method alone).",
        "NAME",
        shown_default="the bank's or the model's",
    )
    top_k: int | None = _option(
        *(None, int, "Present phrases for each document, at most.", "N", 0),
        shown_default=f"{DEFAULT_TOP_K}, {_DECIDED}",
        per_request=True,
    )
    absent_k: int | None = _option(
        *(None, int, "Absent phrases for each document, at most.", "N", 0),
        shown_default=f"{DEFAULT_ABSENT_K}, {_DECIDED}",
        per_request=True,
    )
    min_score: float = _option(
        0.0, float, "Drop phrases that score less.", "X", 0, 1, per_request=True
    )
    generator: bool = _option(True, bool, "Use the bank's or the model's generator, if it has one.")
    memory: bool = _option(
        True, bool, "Use the model's label memory, if it has one.", mode="supervised"
    )
    beam: int = _option(
        1, int, "The beam's width for a model's generator.", "N", 1, 50, mode="supervised"
    )
    boost: float = _option(
        2.0,
        float,
        "How much a bank's generator favours the text's words.",
        "X",
        mode="unsupervised",
    )
    scorer: Callable[[Any], Iterable[float]] | None = _option(
        None, None, "Gives each `Candidate` of a document a score from 0 to 1.", mode="unsupervised"
    )
    diversity: float = _steering(0.0, float, "Prefer phrases unlike each other.", "X", 0, 1)
    seed_words: tuple[str, ...] = _steering(
        (), list[str], f"Favour phrases on these subjects. {_LIST}.", "LIST"
    )
    stop_phrases: tuple[str, ...] = _steering(
        (), list[str], f"Never give these phrases. {_LIST}.", "LIST"
    )
    min_words: int = _steering(1, int, "Words in a phrase, at least.", "N", 1)
    max_words: int | None = _steering(None, int, "Words in a phrase, at most.", "N", 1)
    vocabulary: Vocabulary | None = _steering(
        None,
        Path,
        "Map phrases to your preferred terms: a list, a table with ids and synonyms, or SKOS.",
        "FILE",
        per_request=False,
    )
    vocabulary_only: bool = _steering(False, bool, "Drop phrases that are not in the vocabulary.")
    subjects: int | None = _steering(
        None, int, "Give the vocabulary's N best terms, present or not, as one list.", "N", 1
    )
    genre: str | None = _option(
        *(None, str, f"The kind of text: {', '.join(GENRES)}.", "NAME"),
        shown_default="guessed for each document",
        per_request=True,
    )
    device: str = _option("auto", str, f"{', '.join(DEVICES)}.", "NAME")
    language: str | None = _option(
        None,
        str,
        "The documents' language, such as fr; or auto or a list such as en,fr to find each one's.",
        "CODE",
        shown_default="the bank's or the model's, or auto",
        per_request=True,
    )
    embedding_model: Folder | None = _option(
        *(None, str, "A sentence-transformers name or folder.", "MODEL"),
        shown_default=f"{DEFAULT_EMBEDDING_MODEL.partition('/')[2]} for English",
        mode="unsupervised",
    )
    spacy_model: Folder | None = _option(
        *(None, str, "An installed spaCy pipeline, in place of kptk's tagger.", "MODEL"),
        mode="unsupervised",
    )

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Check and convert keyword arguments. One that is None has its default."""
        check_names(given)
        given = {name: value for name, value in given.items() if value is not None}
        for name in given:
            if OPTIONS[name].kind == list[str]:
                given[name] = as_phrases(spelled(name), given[name])
        if "vocabulary" in given:
            given["vocabulary"] = as_vocabulary(given["vocabulary"])
        return cls(**given)

    def __post_init__(self) -> None:
        for name, value in self.given().items():
            _check_range(name, value)
        check_positive("boost", self.boost)
        if self.genre is not None:
            object.__setattr__(self, "genre", check_choice("genre", self.genre, GENRES))
        if self.max_words is not None and self.max_words < self.min_words:
            raise SettingError(
                f"no phrase has at least {self.min_words} words and at most {self.max_words}",
                f"Lower {spelled('min_words')}, or raise {spelled('max_words')}",
            )
        if self.model is None:  # which may hold one
            self.check_vocabulary()
        self._check_mode()

    def check_vocabulary(self) -> None:
        for name in ("vocabulary_only", "subjects"):
            if getattr(self, name) and self.vocabulary is None:
                raise SettingError(
                    f"{spelled(name)} needs a vocabulary", f"Give {spelled('vocabulary')}"
                )

    @property
    def tier(self) -> str:
        """The mode that is given, or that the other options imply."""
        implied = "unsupervised" if self.model is None else "supervised"
        return implied if self.mode is None else check_choice("mode", self.mode, MODES)

    @property
    def steers(self) -> bool:
        return any(OPTIONS[name].panel == _STEERING for name in self.given())

    def given(self) -> dict[str, Any]:
        """Return the options that differ from their defaults."""
        return {name: value for name, value in vars(self).items() if value != DEFAULTS[name]}

    def _check_mode(self) -> None:
        """Refuse an option that would be ignored. The built-in model works on a bank too."""
        for name, value in self.given().items():
            mode, option = OPTIONS[name].mode, spelled(name, False if value is False else None)
            if mode == "supervised" and self.tier == mode and self.model is None:
                raise SettingError(
                    f"{option} needs a model from `kptk train`, and this is the built-in one",
                    f"Leave out {option}, or give {spelled('model')}",
                )
            on_bank = mode == "unsupervised" and self.model is None and name != "scorer"
            if mode not in (None, self.tier) and not on_bank:
                other = (
                    f"leave out {spelled('model')}"
                    if self.model and mode != "supervised"
                    else f"use {spelled('mode', mode)}"
                )
                raise SettingError(
                    f"{option} belongs to the {mode} mode, and this is the {self.tier} one",
                    f"Leave out {option}, or {other}",
                )


OPTIONS: Mapping[str, Option] = {f.name: f.metadata["option"] for f in fields(Options)}
DEFAULTS: Mapping[str, Any] = {f.name: f.default for f in fields(Options)}


def check_names(names: Iterable[str]) -> None:
    for name in names:
        if name not in OPTIONS:
            raise SettingError(f"there is no option {name!r}", f"Use any of: {', '.join(OPTIONS)}")


def takes_options(function: Function) -> Function:
    """Show each option in the signature of a function that takes them as `**options`."""
    signature = inspect.signature(function)
    named = {n: p for n, p in signature.parameters.items() if p.kind is not p.VAR_KEYWORD}
    options = (
        inspect.Parameter(f.name, inspect.Parameter.KEYWORD_ONLY, default=f.default)
        for f in fields(Options)
        if f.name not in named
    )
    function.__signature__ = signature.replace(parameters=[*named.values(), *options])  # type: ignore[attr-defined]
    return function


def _check_range(name: str, value: Any) -> None:
    option = OPTIONS[name]
    if option.least is None:
        return
    kind, noun = (Integral, "a whole number") if option.kind is int else (Real, "a number")
    if not isinstance(value, kind) or not option.least <= float(value) <= (option.most or math.inf):
        span = (
            f" from {option.least} to {option.most}" if option.most else f", {option.least} or more"
        )
        raise SettingError(f"{spelled(name)} is {value!r}", f"Use {noun}{span}")
