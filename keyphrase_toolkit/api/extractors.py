"""The one way from options to an extractor."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.packages import missing_packages_named
from keyphrase_toolkit.ranking.extractor import PipelineExtractor
from keyphrase_toolkit.runtime.workers import Workers
from keyphrase_toolkit.storage.folder import MANIFEST
from keyphrase_toolkit.supervised.extractor import SupervisedExtractor
from keyphrase_toolkit.text.kept import KeptAnalyses
from phrase_bank.bank import PhraseBank
from phrase_bank.extractor import UnsupervisedExtractor


@missing_packages_named()
def make_extractor(options: Options) -> PipelineExtractor:
    """Open the model or the bank. With neither, each document is labelled on its own."""
    kind = SupervisedExtractor if options.tier == "supervised" else UnsupervisedExtractor
    return kind(**with_open_bank(options).given())


def with_open_bank(options: Options) -> Options:
    if options.bank is None or isinstance(options.bank, PhraseBank):
        return options
    if not isinstance(options.bank, str | PathLike):
        raise SettingError(f"the bank is {type(options.bank).__name__}", "Give the bank's folder")
    return replace(options, bank=PhraseBank.load(options.bank))


def gives_terms(options: Options) -> bool:
    """Whether phrases will have term ids: by a vocabulary that is given, or by the model's own."""
    if options.vocabulary or options.subjects or options.model is None:
        return bool(options.vocabulary or options.subjects)
    with suppress(OSError, ValueError, TypeError):  # opening the model says what is wrong
        return "subjects" in json.loads((Path(options.model) / MANIFEST).read_bytes())
    return False


def needs_bank(options: Options) -> bool:
    return options.bank is None and options.model is None


@missing_packages_named()
def with_learned_bank(
    options: Options,
    corpus: Iterable[str | Document],
    workers: Workers | None = None,
    *,
    progress: bool = False,
    kept: KeptAnalyses | None = None,
) -> Options:
    """Return the options with a bank that is learned from the corpus, if they need one."""
    if not needs_bank(options):
        return options
    bank = PhraseBank.empty(options, options.device)
    workers = workers or Workers()
    bank.grow(corpus, workers, options.device, progress=progress, check_language=False, kept=kept)
    return replace(options, bank=bank, embedding_model=None, spacy_model=None)
