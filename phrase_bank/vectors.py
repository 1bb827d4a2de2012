"""The bank's phrases as vectors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from keyphrase_toolkit.core.errors import ModelError
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.index.lookup import MISSING, find_rows
from keyphrase_toolkit.index.vector_index import Step, VectorIndex
from keyphrase_toolkit.runtime.progress import progress_bar
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from phrase_bank.tables import BankTables

_STEP = 2048
_CHECKED_PHRASES = 7
# Between unit vectors. Compression and another device's rounding move one by about 0.01.
_MOST_DISTANCE = 0.05


@dataclass(frozen=True)
class PhraseVectors:
    """Each vector is that of the phrase's commonest spelling, in lower case."""

    index: VectorIndex
    rows: np.ndarray
    """For each vector, its row in the phrase table; ascending."""

    @classmethod
    def build(
        cls,
        tables: BankTables,
        rows: np.ndarray,
        embedder: Embedder,
        earlier: "tuple[BankTables, PhraseVectors] | None",
        *,
        progress: bool,
    ) -> Self:
        """Embed `rows`, with vectors from the `earlier` state of the bank where it has them."""
        if earlier:
            earlier[1].check_model(earlier[0], embedder)

        def steps() -> Iterator[Step]:
            with progress_bar("Embedding", "phrases", len(rows), show=progress) as bar:
                for first in range(0, len(rows), _STEP):
                    some = tables.phrases.select(["hash", "text"]).take(rows[first : first + _STEP])
                    places = _places_in(earlier, some) if earlier else np.full(len(some), MISSING)
                    texts = some["text"].filter(places == MISSING).to_pylist()
                    yield Step(places, embedder.embed([text.lower() for text in texts]))
                    bar.update(len(some))

        index = earlier[1].index if earlier else None
        return cls(VectorIndex.build(steps(), len(rows), embedder.dimensions, index), rows)

    @classmethod
    def none(cls, dimensions: int) -> Self:
        return cls(VectorIndex.build([], 0, dimensions), np.empty(0, int))

    @classmethod
    def read(cls, folder: SavedFolder) -> Self:
        return cls(VectorIndex.read(folder, "vectors"), folder.array("vector-rows"))

    def write(self, folder: FolderWriter) -> None:
        self.index.write(folder, "vectors")
        folder.array("vector-rows", self.rows)

    def of_rows(self, rows: np.ndarray) -> np.ndarray:
        """Return the vectors of `rows`, which must all have one."""
        return self.index.vectors(np.searchsorted(self.rows, rows))

    def of_spellings(
        self,
        tables: BankTables,
        rows: np.ndarray,
        texts: list[str],
        embed: Callable[[list[str]], np.ndarray],
    ) -> np.ndarray:
        """Embed texts, with stored vectors for stored spellings: "universe" is no "university"."""
        texts = [text.lower() for text in texts]
        held = np.flatnonzero(find_rows(self.rows, rows) != MISSING)
        spellings = zip(held, tables.strings("text", rows[held]), strict=True)
        stored = np.zeros(len(texts), dtype=bool)
        stored[[i for i, spelling in spellings if spelling.lower() == texts[i]]] = True
        vectors = np.empty((len(texts), self.index.dimensions), dtype=np.float32)
        vectors[stored] = self.of_rows(rows[stored])
        vectors[~stored] = embed([texts[i] for i in np.flatnonzero(~stored)])
        return vectors

    def nearest(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Return cosines, and rows of the phrase table or `MISSING`."""
        cosines, places = self.index.nearest(queries, count)
        return cosines, np.where(places == MISSING, MISSING, self.rows[places])

    def on(self, device: str) -> Self:
        return replace(self, index=self.index.on_gpu) if device == "cuda" else self

    def check_model(self, tables: BankTables, embedder: Embedder) -> None:
        """Fail if the model no longer gives the stored vectors, going by a few of them."""
        remedy = "Put back the model that the bank was built with, or build the bank again"
        if embedder.dimensions != self.index.dimensions:
            raise ModelError(
                f"the embedding model {embedder.model_name!r} gives {embedder.dimensions} "
                f"dimensions, but the bank's vectors have {self.index.dimensions}",
                remedy,
            )
        if len(rows := self.rows[:_CHECKED_PHRASES]):
            now = embedder.embed_phrases([text.lower() for text in tables.strings("text", rows)])
            if np.median(np.linalg.norm(now - self.of_rows(rows), axis=1)) > _MOST_DISTANCE:
                cause = f"the embedding model {embedder.model_name!r} has changed"
                raise ModelError(f"{cause} since the bank was built", remedy)


def _places_in(earlier: tuple[BankTables, PhraseVectors], phrases: pa.Table) -> np.ndarray:
    """Return the earlier vectors' places, for phrases whose commonest spelling is the same."""
    tables, vectors = earlier
    rows = find_rows(tables.counts["hash"], phrases["hash"].to_numpy())
    places = find_rows(vectors.rows, rows)
    held = np.flatnonzero(places != MISSING)
    spellings = (tables.phrases["text"].take(rows[held]), phrases["text"].take(held))
    places[held[pc.not_equal(*map(pc.utf8_lower, spellings)).to_numpy()]] = MISSING
    return places
