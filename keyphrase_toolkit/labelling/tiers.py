"""An extractor of either tier from keyword options, for callers that only pass those on.

The extractors' own signatures say which options there are, so a new one needs no change here.
"""

from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter, signature
from os import PathLike
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.language import check_same_language
from keyphrase_toolkit.supervised.extractor import SupervisedExtractor
from phrase_bank.bank import PhraseBank
from phrase_bank.extractor import UnsupervisedExtractor

Folder = str | PathLike[str]
AnyExtractor = UnsupervisedExtractor | SupervisedExtractor

_ONLY_FOR_LEARNING = ("language", "embedding_model", "spacy_model")


def open_source(
    bank: PhraseBank | Folder | None,
    model: Folder | None,
    options: Mapping[str, Any],
    documents: Iterable[Document] = (),
) -> PhraseBank | Folder:
    """What phrases will come from: the model's folder, the bank, or one learned from documents."""
    options = _given(options)
    if model is not None:
        if bank is not None:
            raise SettingError("there is both a bank and a model", "Give one of them")
        _check_among(options, _keywords_of(SupervisedExtractor.load), "a model")
        return model
    known = _keywords_of(UnsupervisedExtractor)
    if bank is None:
        _check_among(options, [*known, *_ONLY_FOR_LEARNING], "the unsupervised tier")
        learning = {k: v for k, v in options.items() if k in _keywords_of(PhraseBank.build)}
        return PhraseBank.build(documents, embed_rare=False, progress=False, **learning)
    _check_among(options, [*known, "language"], "a bank that is already built")
    if not isinstance(bank, PhraseBank):
        bank = PhraseBank.load(_folder("bank", bank))
    check_same_language(options.get("language"), bank.info()["language"], "the bank")
    return bank


def extractor_from(source: PhraseBank | Folder, options: Mapping[str, Any]) -> AnyExtractor:
    """`source` is what `open_source` gave for these options."""
    options = _given(options)
    if isinstance(source, PhraseBank):
        own = {k: v for k, v in options.items() if k not in _ONLY_FOR_LEARNING}
        return UnsupervisedExtractor(source, **own)
    return SupervisedExtractor.load(_folder("model", source), **options)


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    """None stands for the tier's own default."""
    return {name: value for name, value in options.items() if value is not None}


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
