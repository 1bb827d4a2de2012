"""Labelling a corpus into a file or a stream. A file's job can be killed, and then go on."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError, SettingError
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument, Span
from keyphrase_toolkit.corpus.columns import Record
from keyphrase_toolkit.corpus.output.formats import WRITERS
from keyphrase_toolkit.corpus.output.layout import Labelled, Layout, Table
from keyphrase_toolkit.corpus.output.workbook import check_fits
from keyphrase_toolkit.corpus.reading import Corpus
from keyphrase_toolkit.engine.atomic import is_device, replacing_bytes
from keyphrase_toolkit.engine.journal import Journal, journal_for
from keyphrase_toolkit.engine.progress import LABELLING_BATCH, document_batches

_MOST_BATCHES_IN_CHUNK = 16


class Labeller(NamedTuple):
    label: Callable[[Iterable[Document]], Iterator[LabelledDocument]]
    forget: Callable[[], None] = lambda: None
    """Empties the caches by which earlier documents could change a score's last digit."""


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
        self._table = Table(layout, _Again(corpus.records), term_ids=term_ids)
        if format_name == "xlsx":
            check_fits(self._table)

    def stream(self, start: Callable[[], Labeller], out: IO[bytes]) -> None:
        chunks = self._chunks(start(), 0, 0)
        self._write((phrases for chunk in chunks for phrases in chunk), out)

    def save(
        self, start: Callable[[], Labeller], out: Path, settings: Mapping[str, Any], *, resume: bool
    ) -> int:
        """Returns how many documents an earlier run had labelled."""
        if is_device(out):
            with replacing_bytes(out) as stream:
                self.stream(start, stream)
            return 0
        options = {f"--{name}".replace("_", "-"): v for name, v in asdict(self._layout).items()}
        recipe = {"the input": self.survey.digest, "--format": self._format, **options, **settings}
        with journal_for(out) as journal:
            sizes = _finished_chunks(journal, recipe, out, insist=resume)
            labeller = start()  # the earlier run is kept if this one cannot even start
            if sizes:
                journal.mend()
            else:
                journal.begin(recipe)
            try:
                for chunk in self._chunks(labeller, len(sizes), sum(sizes)):
                    journal.append([[phrase.to_dict() for phrase in own] for own in chunk])
                stored = chain.from_iterable(journal.chunks())
                with replacing_bytes(out, staging=journal.folder) as stream:
                    self._write((map(_keyphrase, own) for own in stored), stream)
            except CorpusError:  # the results are no longer those of the input that was surveyed
                journal.discard()
                raise
            journal.discard()
        return sum(sizes)

    def _chunks(
        self, labeller: Labeller, first: int, skipped: int
    ) -> Iterator[Iterator[tuple[Keyphrase, ...]]]:
        """Each chunk is whole batches and starts with empty caches, so a job can begin at any."""
        ends: set[int] = set()

        def documents() -> Iterator[Document]:
            wanted = (own.document for own in self._corpus.records() if self._layout.wants(own))
            batches = document_batches(islice(wanted, skipped, None), LABELLING_BATCH)
            read = 0
            for number, opening in enumerate(batches, start=first):
                labeller.forget()
                # Small at first, so that a short job has something to resume too.
                size = min(2 ** min(number, 10), _MOST_BATCHES_IN_CHUNK)
                chunk = [*opening, *chain.from_iterable(islice(batches, size - 1))]
                read += len(chunk)
                ends.add(read)
                yield from chunk

        def up_to_an_end(opening: tuple[int, LabelledDocument]) -> Iterator[tuple[Keyphrase, ...]]:
            for count, result in chain([opening], results):
                yield result.keyphrases
                if count in ends:
                    return

        remaining = _Again(documents, self.survey.wanted - skipped)
        results = enumerate(labeller.label(remaining), start=1)
        return map(up_to_an_end, results)

    def _write(self, lists: Iterator[Iterable[Keyphrase]], out: IO[bytes]) -> None:
        def results() -> Iterator[Labelled]:
            survey = Survey()
            for record in self._surveyed(survey):
                yield record, tuple(next(lists, ()) if self._layout.wants(record) else ())
            next(lists, None)  # lets the labeller end, and give its last warnings
            if survey != self.survey:
                raise CorpusError("the input changed while it was labelled", "Run this again")

        WRITERS[self._format](self._table, results(), out)

    def _surveyed(self, survey: Survey) -> Iterator[Record]:
        digest = hashlib.blake2b(digest_size=16)
        for record in self._corpus.records():
            document, wanted = record.document, self._layout.wants(record)
            digest.update(json.dumps([document.id, document.title, document.text, wanted]).encode())
            survey.records += 1
            survey.wanted += wanted
            yield record
        survey.digest = digest.hexdigest()


class _Again:
    """An iterable from a generator's function, with a length for a progress bar."""

    def __init__(self, items: Callable[[], Iterator[Any]], count: int = 0) -> None:
        self._items, self._count = items, count

    def __iter__(self) -> Iterator[Any]:
        return self._items()

    def __length_hint__(self) -> int:
        return max(self._count, 0)


def _finished_chunks(
    journal: Journal, recipe: Mapping[str, Any], out: Path, *, insist: bool
) -> list[int]:
    """The sizes of those that this run can take over."""
    before = journal.recipe() or recipe
    changed = [name for name in {**recipe, **before} if before.get(name) != recipe.get(name)]
    if changed and insist:
        raise SettingError(
            f"the unfinished run for {out} differs in {', '.join(changed)}",
            "Repeat its command to finish it, or leave out --resume to begin again",
        )
    return [] if changed else list(map(len, journal.chunks()))


def _keyphrase(stored: Mapping[str, Any]) -> Keyphrase:
    return Keyphrase(**{**stored, "spans": tuple(Span(**span) for span in stored["spans"])})
