"""Unit vectors in a faiss index, searched by cosine."""

from pathlib import Path
from typing import Any, Self

import numpy as np

from keyphrase_toolkit.engine.storage import FolderWriter, SavedFolder

_BATCH = 16


class VectorIndex:
    def __init__(self, index: Any) -> None:
        self._index = index

    @classmethod
    def empty(cls, dimensions: int) -> Self:
        import faiss

        return cls(faiss.IndexFlatIP(dimensions))

    @classmethod
    def read(cls, folder: SavedFolder, name: str) -> Self:
        import faiss

        return cls(faiss.read_index(str(folder.file(name)), faiss.IO_FLAG_MMAP_IFC))

    def write(self, folder: FolderWriter, name: str) -> None:
        import faiss

        def write(path: Path) -> None:
            with path.open("wb") as file:  # through Python, so that a full disk is an OSError
                faiss.write_index(self._index, faiss.PyCallbackIOWriter(file.write))

        folder.file(name, "faiss", write)

    def __len__(self) -> int:
        return self._index.ntotal

    @property
    def dimensions(self) -> int:
        return self._index.d

    def add(self, vectors: np.ndarray) -> None:
        self._index.add(vectors)

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        return self._index.reconstruct_batch(np.asarray(rows, dtype=np.int64))

    def nearest(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Cosines and rows, best first, of at most `count` vectors for each query."""
        count = min(count, len(self))
        if not count or not len(queries):
            return np.empty((len(queries), 0), np.float32), np.empty((len(queries), 0), np.int64)
        import faiss

        # Under this many cells faiss scans once for each query: five times slower on a batch.
        threshold = faiss.cvar.distance_compute_blas_threshold
        faiss.cvar.distance_compute_blas_threshold = min(threshold, _BATCH * self.dimensions)
        return self._index.search(queries, count)
