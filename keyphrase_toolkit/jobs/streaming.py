"""Labelling standard input as it comes."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain
from typing import IO

from keyphrase_toolkit.api.chunks import Labeller, Packed
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.corpus.columns import Record
from keyphrase_toolkit.corpus.output.formats import WRITERS
from keyphrase_toolkit.corpus.output.layout import Labelled, Layout, Table
from keyphrase_toolkit.corpus.streaming import Stream
from keyphrase_toolkit.jobs.extraction import Survey, with_phrases

# With few records to label, a chunk would take so long to fill that the others filled the memory.
_MOST_PASSED_OVER = 10_000


class StreamingJob:
    """Writes a record's result once its chunk is full, or the input pauses."""

    def __init__(
        self, corpus: Stream, format_name: str, layout: Layout, *, term_ids: bool = False
    ) -> None:
        self._arrivals, self._format, self._layout = corpus.arrivals(), format_name, layout
        self.survey = Survey()
        # The writer and the labeller each go at their own pace. None is a pause.
        self._unwritten: deque[Record | None] = deque()
        self._unlabelled: deque[Document | None] = deque()
        while not self.survey.records and self._read():
            pass
        self._table = Table(layout, list(filter(None, self._unwritten)), term_ids=term_ids)

    def stream(self, start: Callable[[], Labeller], out: IO[bytes]) -> None:
        def documents() -> Iterator[Document | None]:
            while self._unlabelled or self._read():
                if self._unlabelled:
                    yield self._unlabelled.popleft()

        def flushed(chunks: Iterator[list[Packed]]) -> Iterator[list[Packed]]:
            for chunk in chunks:
                yield chunk
                out.flush()

        def results(labelled: Iterator[Packed]) -> Iterator[Labelled]:
            while self._unwritten or self._read():
                if record := self._unwritten.popleft():
                    yield with_phrases(record, labelled, self._layout)
                else:
                    out.flush()
            next(labelled, None)  # lets the labeller end, and give its last warnings

        with closing(start()(documents(), 0)) as chunks:
            WRITERS[self._format](self._table, results(chain.from_iterable(flushed(chunks))), out)

    def _read(self) -> bool:
        """Queue one more record or pause. Return False at the end."""
        for record in self._arrivals:
            self._unwritten.append(record)
            self.survey.records += record is not None
            if record is None:
                self._unlabelled.append(None)
            elif self._layout.wants(record):
                self.survey.wanted += 1
                self._unlabelled.append(record.document)
            elif (self.survey.records - self.survey.wanted) % _MOST_PASSED_OVER == 0:
                self._unlabelled.append(None)
            return True
        return False
