"""An extractor of either tier from keyword options, for callers that only pass those on.

The extractors' own signatures say which options there are, so a new one needs no change here.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from inspect import Parameter, signature
from os import PathLike
from typing import TYPE_CHECKING, Any, Self, cast

from keyphrase_toolkit.api.method import Folder
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.steering import Steering
from keyphrase_toolkit.corpus.vocabulary import read_vocabulary
from keyphrase_toolkit.text.language import check_same_language
from phrase_bank.bank import PhraseBank
from phrase_bank.extractor import UnsupervisedExtractor

if TYPE_CHECKING:
    from keyphrase_toolkit.supervised.extractor import SupervisedExtractor

    AnyExtractor = UnsupervisedExtractor | SupervisedExtractor

_ONLY_FOR_LEARNING = ("language", "embedding_model", "spacy_model")


@dataclass(frozen=True)
class Tier:
    """A bank or a model's folder, with checked options. Unlike an extractor, it can be copied."""

    source: PhraseBank | Folder
    options: Mapping[str, Any]

    @classmethod
    def open(
        cls,
        bank: PhraseBank | Folder | None,
        model: Folder | None,
        options: Mapping[str, Any],
        documents: Iterable[Document] = (),
    ) -> Self:
        """With no bank and no model, it learns a bank. An option that is None has its default."""
        options = {name: value for name, value in options.items() if value is not None}
        if "vocabulary" in options:
            options["vocabulary"] = read_vocabulary(options["vocabulary"])
        options |= vars(_steering_in(options))
        if model is None:
            opened = _learned(documents, options) if bank is None else _opened(bank, options)
            return cls(opened, {k: v for k, v in options.items() if k not in _ONLY_FOR_LEARNING})
        if bank is not None:
            raise SettingError("there is both a bank and a model", "Give one of them")
        _check_among(options, _keywords_of(_supervised().load), "a model")
        return cls(_folder("model", model), options)

    def extractor(self) -> "AnyExtractor":
        if isinstance(self.source, PhraseBank):
            return UnsupervisedExtractor(self.source, **self.options)
        return _supervised().load(self.source, **self.options)

    def varied(self, loaded: "AnyExtractor", **changes: Any) -> "AnyExtractor":
        """With other counts, `min_score` or steering. It shares all that is large with `loaded`."""
        options = {**self.options, **changes}
        if isinstance(self.source, PhraseBank):
            return UnsupervisedExtractor(self.source, **options)
        from keyphrase_toolkit.supervised.extractor import varied

        return varied(
            cast("SupervisedExtractor", loaded),
            options.get("top_k"),
            options.get("absent_k"),
            options.get("min_score", 0.0),
            _steering_in(options),
        )


def _supervised() -> "type[SupervisedExtractor]":
    """It imports torch, which a bank may do without."""
    from keyphrase_toolkit.supervised.extractor import SupervisedExtractor

    return SupervisedExtractor


def _learned(documents: Iterable[Document], options: Mapping[str, Any]) -> PhraseBank:
    known = [*_keywords_of(UnsupervisedExtractor), *_ONLY_FOR_LEARNING]
    _check_among(options, known, "the unsupervised tier")
    learning = {k: v for k, v in options.items() if k in _keywords_of(PhraseBank.build)}
    return PhraseBank.build(documents, embed_rare=False, progress=False, **learning)


def _opened(bank: PhraseBank | Folder, options: Mapping[str, Any]) -> PhraseBank:
    known = [*_keywords_of(UnsupervisedExtractor), "language"]
    _check_among(options, known, "a bank that is already built")
    if not isinstance(bank, PhraseBank):
        bank = PhraseBank.load(_folder("bank", bank))
    check_same_language(options.get("language"), bank.info()["language"], "the bank")
    return bank


def _steering_in(options: Mapping[str, Any]) -> Steering:
    return Steering.of(**{f.name: options[f.name] for f in fields(Steering) if f.name in options})


def _keywords_of(function: Callable[..., Any]) -> list[str]:
    parameters = signature(function).parameters.values()
    return [own.name for own in parameters if own.kind is Parameter.KEYWORD_ONLY]


def _check_among(options: Iterable[str], known: list[str], owner: str) -> None:
    for name in options:
        if name not in known:
            raise SettingError(f"{owner} has no option {name!r}", f"Use any of: {', '.join(known)}")


def _folder(kind: str, path: object) -> Folder:
    if not isinstance(path, str | PathLike):
        raise SettingError(f"the {kind} is {type(path).__name__}", f"Give the {kind}'s folder")
    return path
