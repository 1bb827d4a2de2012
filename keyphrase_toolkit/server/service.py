"""What a server does, apart from HTTP."""

import gc
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextvars import copy_context
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from keyphrase_toolkit.api.extractors import make_extractor
from keyphrase_toolkit.core.document import Document, as_documents
from keyphrase_toolkit.core.errors import KptkError, ModelError, SettingError, first_line
from keyphrase_toolkit.core.keyphrase import LabelledDocument
from keyphrase_toolkit.core.options import Folder
from keyphrase_toolkit.core.packages import missing_packages_named
from keyphrase_toolkit.corpus.vocabulary import read_options
from keyphrase_toolkit.ranking.extractor import PipelineExtractor
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH, document_batches
from keyphrase_toolkit.server.closeness import close_hits
from keyphrase_toolkit.server.watching import WatchedFolder
from keyphrase_toolkit.storage.folder import version_of
from keyphrase_toolkit.text.language import LANGUAGES
from keyphrase_toolkit.text.languages.detection import is_readable
from phrase_bank.bank import PhraseBank

Lines = list[dict[str, Any]]
"""An output line for each document."""

LOG = logging.getLogger("keyphrase_toolkit.server")

_WARM_UP = "A tidal turbine turns in the estuary."


class Job(NamedTuple):
    """Some of one request's documents, with the options by which it overrules the server's own."""

    documents: list[Document]
    options: dict[str, Any]


class Service:
    """Labels with the model, or else the bank, or else each document on its own.

    Everything is loaded here, so a fault shows at the start and the first request is not slow.
    It is for one thread at a time, but any may read its `facts`, which hold no paths.
    """

    def __init__(
        self, bank: Folder | None = None, model: Folder | None = None, **options: Any
    ) -> None:
        self._watched = None if bank is None else WatchedFolder(Path(bank))
        self._bank = None if bank is None else PhraseBank.load(bank)
        # Beside a model, a bank is only searched.
        chosen = read_options(bank=self._bank if model is None else None, model=model, **options)
        self._options = options | {"vocabulary": chosen.vocabulary}
        self._model = None if model is None else Path(model)
        self._model_version = version_of(self._model) if self._model else None
        self._tier = chosen.tier
        self._context = copy_context()  # in which an error names the operator's flags
        self._take_up(self._bank, make_extractor(chosen))
        self.vocabulary = self._extractor.options.vocabulary

    def opener(self) -> Callable[[], "Service"]:
        """Return what opens the same service in another process."""
        bank = self._watched.path if self._watched else None
        return partial(_reopened, bank, self._model, self._model_version, self._options)

    def follow_bank(self) -> bool:
        """Take up the bank if it has changed on disk and can be served. Return whether it was."""
        if self._watched is None or not self._watched.has_changed():
            return False
        try:
            self._context.run(self._load_again, self._watched.path)
        except Exception as error:  # nothing that a folder holds may stop the server
            self._watched.refuse()
            reason = error.cause if isinstance(error, KptkError) else first_line(error)
            LOG.warning("warning: %s. The bank is served as it was before.", reason)
            return False
        gc.collect()  # until the old bank is gone, its removed files keep their place on the disk
        LOG.info(
            "The bank has changed, and has %s documents.", f"{self.facts['bank']['documents']:,}"
        )
        return True

    @missing_packages_named()
    def label(self, documents: Sequence[Document], **options: Any) -> list[LabelledDocument]:
        """Label the documents, with `options` overruling the server's own."""
        extractor = self._extractor.changed(**options) if options else self._extractor
        batches = document_batches(as_documents(documents), LABELLING_BATCH)
        return [labelled for batch in batches for labelled in extractor.label_batch(batch)]

    def answer(self, jobs: Sequence[Job]) -> list[Lines | Exception]:
        """Return each job's lines or its own error. Jobs with equal options are one batch."""
        groups = defaultdict(list)
        for number, job in enumerate(jobs):
            groups[repr(job.options)].append(number)
        answers: dict[int, Lines | Exception] = {}
        for numbers in groups.values():
            answers.update(zip(numbers, self._together([jobs[n] for n in numbers]), strict=True))
        return [answers[number] for number in range(len(jobs))]

    def search(self, query: str, top_k: int, *, close: bool = False) -> list[dict[str, Any]]:
        if self._bank is None:
            return []
        bank = self._bank
        hits = close_hits(bank, query, top_k) if close else bank.search(query, top_k)
        return list(map(asdict, hits))

    def _together(self, jobs: list[Job]) -> Iterable[Lines | Exception]:
        try:
            results = iter(
                self.label([d for job in jobs for d in job.documents], **jobs[0].options)
            )
            return [[next(results).to_dict() for _ in job.documents] for job in jobs]
        except Exception as error:
            # One client's document must not fail another's request.
            return [error] if len(jobs) == 1 else [a for job in jobs for a in self._together([job])]

    def _load_again(self, folder: Path) -> None:
        bank, extractor = PhraseBank.load(folder), self._extractor
        if self._model is None:
            extractor = make_extractor(read_options(bank=bank, **self._options))
        self._take_up(bank, extractor)

    def _take_up(self, bank: PhraseBank | None, extractor: PipelineExtractor) -> None:
        """Try both, and only then serve them."""
        # With no progress bar, whose lock Python would report as leaked when a worker is stopped.
        extractor.label_batch([Document(_WARM_UP, id="1", language=extractor.language.code)])
        if bank is not None:
            bank.search(_WARM_UP, 1)
        facts: dict[str, Any] = {
            "mode": self._tier,
            "preset": extractor.preset,
            "language": extractor.language.code,
            "languages": [code for code in LANGUAGES if _reads(extractor, code)],
            "finds_language": not extractor.languages.is_one,
            "bank": bank and {name: bank.info()[name] for name in ("documents", "phrases")},
            "vocabulary": extractor.options.vocabulary is not None,
            "subjects": extractor.options.subjects,
        }
        self._bank, self._extractor, self.facts = bank, extractor, facts


def _reads(extractor: PipelineExtractor, language: str) -> bool:
    try:
        extractor.changed(language=language)
    except SettingError:
        return False
    return is_readable(language)


def _reopened(
    bank: Path | None, model: Path | None, version: str | None, options: dict[str, Any]
) -> Service:
    if model is not None and version_of(model) != version:
        raise ModelError(f"the model {model} has changed since the start", "Restart the server")
    return Service(bank, model, **options)
