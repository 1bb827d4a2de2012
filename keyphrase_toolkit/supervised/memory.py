"""The label memory: the training documents' keyphrases, found again through similar documents."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from keyphrase_toolkit.core.document import Document, stable_hash
from keyphrase_toolkit.index.lookup import MISSING, hashes_of, read_matrix, write_matrix
from keyphrase_toolkit.index.neighbours import NeighbourIndex, Search
from keyphrase_toolkit.index.sparse import bounds_of, largest, ranges
from keyphrase_toolkit.index.votes import Votes
from keyphrase_toolkit.runtime.progress import progress_bar
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.text.analysis import LONGEST_PHRASE, Analysis
from keyphrase_toolkit.text.languages import ENGLISH, Language

NEIGHBOURS = 200
LEAST_DOCUMENTS = 2
"""With no neighbour to vote for it, a label must have been given to so many."""

_MOST_SCATTERED = 100

_MOST_DOCUMENTS = 100
# A term's rate under a label is drawn towards its usual one, as by so many more documents.
_SMOOTHING = 10


@dataclass(frozen=True, eq=False)
class LabelMemory:
    index: NeighbourIndex
    labels: pa.Table
    """By `hash`: `key`, `text`, how many documents have it, and in how many it is `absent`."""
    by_document: csr_array

    @classmethod
    def build(
        cls,
        documents: Sequence[Document | Analysis],
        language: Language = ENGLISH,
        *,
        progress: bool,
    ) -> Self:
        key_of = lru_cache(maxsize=1 << 17)(language.phrase_key)
        terms, labels = _Rows(), _Rows()
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        absent: Counter[str] = Counter()
        with progress_bar("Memorising", "documents", len(documents), show=progress) as bar:
            for item in documents:
                analysis = item if isinstance(item, Analysis) else Analysis.of(item, language)
                document = analysis.document
                texts = {key_of(text): " ".join(text.split()) for text in document.keyphrases}
                texts = {
                    k: text for k, text in texts.items() if 0 < len(k.split()) <= LONGEST_PHRASE
                }
                keyed = f" {analysis.key_at((0, len(analysis)))} "
                for key, text in texts.items():
                    spellings[key][text] += 1
                    absent[key] += f" {key} " not in keyed
                terms.add(terms_in(analysis))
                labels.add(Counter(texts.keys()))
                bar.update()
        keys = sorted(spellings, key=stable_hash)
        hashes, by_document = labels.matrix()
        table = {
            "hash": hashes,
            "key": pa.array(keys, pa.string()),
            "text": pa.array([spellings[key].most_common(1)[0][0] for key in keys], pa.string()),
            "documents": pa.array([spellings[key].total() for key in keys], pa.int32()),
            "absent": pa.array([absent[key] for key in keys], pa.int32()),
        }
        return cls(NeighbourIndex.build(*terms.matrix()), pa.table(table), by_document)

    @classmethod
    def read(cls, folder: SavedFolder) -> Self:
        labels = folder.table("labels")
        by_document = read_matrix(folder, "document-labels", len(labels))
        return cls(NeighbourIndex.read(folder), labels, by_document)

    def write(self, folder: FolderWriter) -> None:
        self.index.write(folder)
        folder.table("labels", self.labels)
        write_matrix(folder, "document-labels", self.by_document)

    def description(self) -> dict[str, int]:
        return {"documents": self.by_document.shape[0], "labels": len(self.labels)}

    def column(self, name: str) -> np.ndarray:
        return self.labels[name].to_numpy()

    def votes(self, analyses: Sequence[Analysis]) -> Votes:
        """Return the neighbours' votes. Neither a document itself nor a near-copy of it votes."""
        found = self.index.search(list(map(terms_in, analyses)), Search(NEIGHBOURS))
        return Votes(found, self.by_document)

    def scattered(self, analysis: Analysis) -> np.ndarray:
        """Return the commonest labels of several words that the text has, side by side or not."""
        by_stem, lengths = self._by_stem
        found = np.fromiter(
            chain.from_iterable(by_stem.get(stem, ()) for stem in analysis.stems), int
        )
        rows, held = np.unique(found, return_counts=True)
        rows = rows[held == lengths[rows]]
        return rows[largest(self.column("documents")[rows], _MOST_SCATTERED)]

    @cached_property
    def by_label(self) -> csr_array:
        return self.by_document.T.tocsr()

    @cached_property
    def by_first_stem(self) -> dict[str, list[str]]:
        """The keys of the labels that were given more than once."""
        by_stem = defaultdict(list)
        for key in (
            self.labels["key"].filter(self.column("documents") >= LEAST_DOCUMENTS).to_pylist()
        ):
            by_stem[key.partition(" ")[0]].append(key)
        return by_stem

    @cached_property
    def _by_stem(self) -> tuple[dict[str, list[int]], np.ndarray]:
        """The labels that have each stem, and each label's number of stems."""
        by_stem, lengths = defaultdict(list), np.zeros(len(self.labels), int)
        rows = np.flatnonzero(self.column("documents") >= LEAST_DOCUMENTS)
        for row, key in zip(rows.tolist(), self.labels["key"].take(rows).to_pylist(), strict=True):
            if len(stems := set(key.split())) > 1:
                lengths[row] = len(stems)
                for stem in stems:
                    by_stem[stem].append(row)
        return by_stem, lengths


def terms_in(analysis: Analysis) -> Counter[str]:
    """Count the document's terms, those of its title twice."""
    return analysis.terms + Counter(analysis.terms_in(analysis.forms[: analysis.title_length]))


class _Rows:
    """Counts of strings, gathered a document at a time."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._cells: list[np.ndarray] = []

    def add(self, counts: Counter[str]) -> None:
        numbers = [self._numbers.setdefault(text, len(self._numbers)) for text in counts]
        self._cells.append(np.array([numbers, list(counts.values())], dtype=np.int32))

    def matrix(self) -> tuple[np.ndarray, csr_array]:
        """Return the strings' sorted hashes, and a row of their counts for each document."""
        hashes, columns = np.unique(hashes_of(self._numbers), return_inverse=True)
        numbers, counts = np.concatenate(self._cells, axis=1)
        bounds = np.cumsum([0, *(cells.shape[1] for cells in self._cells)], dtype=np.int32)
        shape = (len(self._cells), len(hashes))
        matrix = csr_array((counts, columns.astype(np.int32)[numbers], bounds), shape)
        return hashes, matrix.sorted_indices()


class Profiles(NamedTuple):
    """How well a text fits each label's documents, be they its neighbours or not.

    Neither the text itself nor a near-copy of it counts.
    """

    documents: np.ndarray
    """How many were read."""
    similarity: np.ndarray
    """Their cosines with the text, summed."""
    lift: np.ndarray
    """Naive Bayes: the mean log of how much likelier the text's terms are in them than anywhere."""


def profiles_of(rows: np.ndarray, memory: LabelMemory, analysis: Analysis) -> Profiles:
    owners, sampled = _spread_sample(memory.by_label, rows)
    documents, columns = np.unique(sampled, return_inverse=True)
    overlap = memory.index.overlap(terms_in(analysis), documents)
    counted = (~overlap.near_copies[columns]).astype(np.float32)
    bounds = bounds_of(np.bincount(owners, minlength=len(rows)))
    members = csr_array((counted, columns, bounds), shape=(len(rows), len(documents)))

    sizes, holding = members.sum(axis=1), (members @ overlap.held).toarray()
    rates = (holding + _SMOOTHING * overlap.rates) / (sizes[:, None] + _SMOOTHING)
    lift = (np.log(rates / overlap.rates) * overlap.weights).sum(axis=1)
    return Profiles(sizes, members @ overlap.cosines, lift / (overlap.weights.sum() or 1))


def _spread_sample(by_label: csr_array, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return pairs of a place in `rows` and a document. A `MISSING` label has none."""
    starts = by_label.indptr[rows].astype(np.int64)
    totals = np.where(rows == MISSING, 0, by_label.indptr[rows + 1] - starts)
    sizes = np.minimum(totals, _MOST_DOCUMENTS)
    owners, steps = np.repeat(np.arange(len(rows)), sizes), ranges(np.zeros_like(sizes), sizes)
    return owners, by_label.indices[starts[owners] + steps * totals[owners] // sizes[owners]]
