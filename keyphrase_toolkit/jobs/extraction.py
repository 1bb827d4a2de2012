"""Labelling a corpus into a file or a stream. A file's job can be killed, and then go on."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from keyphrase_toolkit import __version__
from keyphrase_toolkit.api.chunks import Labeller, Packed, unpack, upgraded
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError, SettingError, spelled
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.vocabulary import Vocabulary
from keyphrase_toolkit.corpus.columns import Record
from keyphrase_toolkit.corpus.output.formats import WRITERS
from keyphrase_toolkit.corpus.output.layout import Labelled, Layout, Table
from keyphrase_toolkit.corpus.output.workbook import check_fits
from keyphrase_toolkit.corpus.reading import Corpus
from keyphrase_toolkit.runtime.progress import Again
from keyphrase_toolkit.storage.atomic import is_device, replacing_bytes
from keyphrase_toolkit.storage.folder import version_of
from keyphrase_toolkit.storage.journal import Journal, journal_for


@dataclass
class Survey:
    """What one reading of the corpus finds."""

    records: int = 0
    wanted: int = 0
    digest: str = ""


class Job:
    """Reads the whole corpus when it is made, so that a fault shows before any slow work."""

    def __init__(
        self, corpus: Corpus, format_name: str, layout: Layout, *, term_ids: bool = False
    ) -> None:
        self._corpus, self._format, self._layout = corpus, format_name, layout
        self.survey = Survey()
        for _ in self._surveyed(self.survey):
            pass
        self._table = Table(layout, Again(corpus.records), term_ids=term_ids, corpus=corpus)
        if format_name == "xlsx":
            check_fits(self._table)

    def stream(self, start: Callable[[], Labeller], out: IO[bytes]) -> None:
        with self._started(start, 0, 0) as chunks:
            self._write(chunks, out)

    def save(
        self, start: Callable[[], Labeller], out: Path, options: Options, *, resume: bool
    ) -> int:
        """Return how many documents an earlier run had labelled."""
        if is_device(out):
            with replacing_bytes(out) as stream:
                self.stream(start, stream)
            return 0
        recipe = {"the input": self.survey.digest, "kptk": __version__}
        recipe |= _recipe(options, self._layout, format=self._format)
        with journal_for(out) as journal:
            sizes = _finished_chunks(journal, recipe, out, insist=resume)
            # The earlier run is kept if this one cannot even start.
            with self._started(start, len(sizes), sum(sizes)) as chunks:
                if sizes:
                    journal.mend()
                else:
                    journal.begin(recipe)
                earlier = upgraded(journal.chunks(), options)
                try:
                    with replacing_bytes(out, staging=journal.folder) as stream:
                        self._write(chain(earlier, map(journal.append, chunks)), stream)
                except CorpusError:  # the results are no longer those of the surveyed input
                    journal.discard()
                    raise
            journal.discard()
        return sum(sizes)

    @contextmanager
    def _started(
        self, start: Callable[[], Labeller], first: int, skipped: int
    ) -> Iterator[Iterator[list[Packed]]]:
        """Give the remaining chunks, once the first of them has shown that the workers can work."""

        def documents() -> Iterator[Document]:
            wanted = (r.document for r in self._corpus.records() if self._layout.wants(r))
            return islice(wanted, skipped, None)

        with closing(start()(Again(documents, self.survey.wanted - skipped), first)) as chunks:
            yield chain(list(islice(chunks, 1)), chunks)

    def _write(self, chunks: Iterable[list[Packed]], out: IO[bytes]) -> None:
        labelled = chain.from_iterable(chunks)

        def results() -> Iterator[Labelled]:
            survey = Survey()
            for record in self._surveyed(survey):
                yield with_phrases(record, labelled, self._layout)
            next(labelled, None)  # lets the labeller end, and give its last warnings
            if survey != self.survey:
                raise CorpusError("the input changed while it was labelled", "Run this again")

        WRITERS[self._format](self._table, results(), out)

    def _surveyed(self, survey: Survey) -> Iterator[Record]:
        digest = hashlib.blake2b(digest_size=16)
        for record in self._corpus.records():
            document, wanted = record.document, self._layout.wants(record)
            facts = [document.id, document.title, document.text, wanted]
            digest.update(json.dumps(facts).encode() + document.language.encode())
            survey.records += 1
            survey.wanted += wanted
            yield record
        survey.digest = digest.hexdigest()


def with_phrases(record: Record, labelled: Iterator[Packed], layout: Layout) -> Labelled:
    """Pair a record with the next result, if it is one that gets phrases."""
    packed = next(labelled, None) if layout.wants(record) else None
    result = unpack(record.document, packed) if packed else None
    record.language = result.language if result else ""
    return record, result.keyphrases if result else ()


def _recipe(options: Options, layout: Layout, **others: str) -> dict[str, Any]:
    """Return all that decides the output, by flag. A file or a folder goes by its content."""

    def plain(value: Any) -> Any:
        if isinstance(value, Vocabulary):
            return value.digest
        if isinstance(value, Path):
            return version_of(value)
        return list(value) if isinstance(value, tuple) else value

    # A mode counts only where the other options do not imply it.
    mode = None if options.model or options.tier == "unsupervised" else options.tier
    settings = others | asdict(layout) | vars(options) | {"mode": mode}
    return {f"--{name}".replace("_", "-"): plain(value) for name, value in settings.items()}


def _finished_chunks(
    journal: Journal, recipe: Mapping[str, Any], out: Path, *, insist: bool
) -> list[int]:
    """Return the sizes of the chunks that this run can take over."""
    # An option that the earlier run's release lacked had its default.
    before = _recipe(Options(), Layout()) | (journal.recipe() or dict(recipe))
    changed = [name for name in {**recipe, **before} if before.get(name) != recipe.get(name)]
    if changed and insist:
        raise SettingError(
            f"the unfinished run for {out} differs in {', '.join(changed)}",
            f"Repeat its command to finish it, or leave out {spelled('resume')} to begin again",
        )
    return [] if changed else list(map(len, journal.chunks()))
