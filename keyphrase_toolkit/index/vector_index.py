"""Unit vectors searched by cosine: exactly with NumPy, or compressed by faiss when they are many.

On macOS the wheels of faiss and torch each bundle OpenMP, and a process that runs both aborts. So
faiss is never imported there: an index is built exact at any size, and NumPy searches a compressed
one that was built elsewhere. The same holds where faiss is not installed.
"""

import os
import sys
import warnings
from collections.abc import Iterable
from functools import cache, cached_property, partial
from importlib.metadata import distributions
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from keyphrase_toolkit.core.errors import KptkWarning, ModelError, first_line
from keyphrase_toolkit.core.packages import missing
from keyphrase_toolkit.index.faiss_files import FLAT, InvertedLists, flat_vectors
from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.index.sparse import largest
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder

MOST_EXACT = 250_000
MOST_ON_GPU = 2048
"""The most results that faiss gives for a query there."""

_USES_FAISS = sys.platform != "darwin" and not missing("faiss")
_MOST_SCORES = 1 << 24
_BATCH = 16
_TRAINING_VECTORS_PER_LIST = 40
_PROBED_LISTS = 128
_GPU_PACKAGES = ("faiss-gpu", "faiss-gpu-cu11", "faiss-gpu-cu12")


class Step(NamedTuple):
    """A block of vectors: each one's row in an earlier index or `MISSING`, and the missing."""

    places: np.ndarray
    new: np.ndarray


class _Exact:
    """Compares a query with every vector. The names are those of a faiss index."""

    def __init__(self, vectors: np.ndarray) -> None:
        self.vectors = vectors
        self.ntotal, self.d = vectors.shape

    def reconstruct_batch(self, rows: np.ndarray) -> np.ndarray:
        return self.vectors[rows]

    def search(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        # In a .faiss file they are not aligned, and NumPy would copy them for each product.
        self.vectors = np.require(self.vectors, requirements="A")
        size, cosines, rows = max(_MOST_SCORES // self.ntotal, 1), [], []
        for first in range(0, len(queries), size):
            for scores in queries[first : first + size] @ self.vectors.T:
                rows.append(largest(scores, count))
                cosines.append(scores[rows[-1]])
        return np.array(cosines), np.array(rows)


class VectorIndex:
    def __init__(self, index: Any, searched: Any = None) -> None:
        self._index = index
        self._searched = searched or index

    @classmethod
    def build(
        cls, steps: Iterable[Step], count: int, dimensions: int, earlier: Self | None = None
    ) -> Self:
        """Build an index. The first vectors train a compressed one, so must be a fair sample."""
        filled = ((step.places, _filled(step, dimensions, earlier)) for step in steps)
        if count <= MOST_EXACT or not _USES_FAISS:
            whole, end = np.empty((count, dimensions), np.float32), 0
            for _, vectors in filled:
                whole[end : end + len(vectors)] = vectors
                end += len(vectors)
            return cls(_Exact(whole))

        index, sample = _compressed(count, dimensions), []
        from faiss.contrib.ivf_tools import add_preassigned

        if earlier is not None and earlier.is_compressed and earlier._index.nlist == index.nlist:
            _copy_training(earlier._index, index)
        else:
            earlier, wanted = None, _TRAINING_VECTORS_PER_LIST * index.nlist
            for part in filled:
                sample.append(part)
                if (wanted := wanted - len(part[0])) <= 0:
                    break
            index.train(np.concatenate([vectors for _, vectors in sample]))
        for places, vectors in chain(sample, filled):
            # Finding a vector's list is most of the work, so one that is kept stays in its own.
            lists = np.full(len(places), MISSING) if earlier is None else earlier._lists[places]
            new = lists == MISSING
            lists[new] = index.quantizer.assign(vectors[new], 1)[:, 0]
            add_preassigned(index, vectors, lists)
        index.make_direct_map()
        return cls(index)

    @classmethod
    def read(cls, folder: SavedFolder, name: str) -> Self:
        if folder.file(name).suffix == ".npy":
            return cls(_Exact(folder.array(name)))
        content = np.asarray(np.memmap(folder.file(name), mode="r"))
        if content[:4].tobytes() == FLAT:  # an exact index of bank formats 1 to 3
            return cls(_Exact(flat_vectors(content)))
        return cls(_from_bytes(content) if _USES_FAISS else InvertedLists(content))

    def write(self, folder: FolderWriter, name: str) -> None:
        def write(path: Path) -> None:
            with path.open("wb") as file:  # through Python, so that a full disk is an OSError
                if isinstance(self._index, InvertedLists):
                    file.write(self._index.content.data)
                else:
                    _faiss().write_index(self._index, _faiss().PyCallbackIOWriter(file.write))

        if self.is_compressed:
            folder.file(name, "faiss", write)
        else:
            folder.array(name, self._index.vectors)

    @cached_property
    def on_gpu(self) -> Self:
        """The same index, searched on the GPU if faiss can. It still saves the CPU's copy."""
        if not len(self) or not _faiss().get_num_gpus():
            return self
        index = self._index
        try:
            if not self.is_compressed:
                index = _faiss().IndexFlatIP(self.dimensions)
                index.add(self._index.vectors)
            return type(self)(self._index, _faiss().index_cpu_to_gpus_list(index, gpus=[_gpu()]))
        except (RuntimeError, MemoryError) as error:
            _warn_of_cpu(error)
            return self

    def __len__(self) -> int:
        return self._index.ntotal

    @property
    def dimensions(self) -> int:
        return self._index.d

    @property
    def is_compressed(self) -> bool:
        return hasattr(self._index, "nlist")

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        return self._index.reconstruct_batch(np.asarray(rows, dtype=np.int64))

    def nearest(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the cosines and rows, best first, of at most `count` vectors for each query.

        A compressed index may find fewer, and then fills up with `MISSING`.
        """
        count = min(count, len(self))
        if not count or not len(queries):
            return np.empty((len(queries), 0), np.float32), np.empty((len(queries), 0), np.int64)
        queries = np.asarray(queries, np.float32)
        if self.is_compressed and _USES_FAISS:
            # Under this many cells faiss scans once for each query: five times slower on a batch.
            settings = _faiss().cvar
            settings.distance_compute_blas_threshold = min(
                settings.distance_compute_blas_threshold, _BATCH * self.dimensions
            )
        if self._searched is not self._index and count <= MOST_ON_GPU:
            try:
                return self._searched.search(queries, count)
            except (RuntimeError, MemoryError) as error:
                _warn_of_cpu(error)
                self._searched = self._index
        return self._index.search(queries, count)

    @cached_property
    def _lists(self) -> np.ndarray:
        """Each vector's list, and then `MISSING`, which that index gives too."""
        return np.append(_faiss().vector_to_array(self._index.direct_map.array) >> 32, MISSING)


def _gpu() -> int:
    """Return the number of the GPU that the models are on."""
    import torch

    return torch.cuda.current_device() if torch.cuda.is_initialized() else 0


def _warn_of_cpu(error: Exception) -> None:
    message = f"the index is searched on the CPU, as faiss failed on the GPU: {first_line(error)}"
    warnings.warn(message, KptkWarning, stacklevel=1)


def _filled(step: Step, dimensions: int, earlier: VectorIndex | None) -> np.ndarray:
    held = step.places != MISSING
    vectors = np.empty((len(held), dimensions), np.float32)
    vectors[~held] = step.new
    if earlier is not None:
        vectors[held] = earlier.vectors(step.places[held])
    return vectors


def _compressed(count: int, dimensions: int) -> Any:
    """Return an 8-bit IVF index, whose lists double in number when the count quadruples."""
    faiss, lists = _faiss(), 2 ** (count.bit_length() // 2 + 1)
    quantizer, code = faiss.IndexFlatIP(dimensions), faiss.ScalarQuantizer.QT_8bit
    index = faiss.IndexIVFScalarQuantizer(
        quantizer, dimensions, lists, code, faiss.METRIC_INNER_PRODUCT, False
    )
    index.nprobe = min(_PROBED_LISTS, lists)
    index.cp.min_points_per_centroid = 1  # or it prints a warning
    return index


def _from_bytes(content: np.ndarray) -> Any:
    """Open an index in its mapped bytes: on Windows, faiss cannot open a path that is not ASCII."""
    faiss = _faiss()
    index = faiss.read_index(faiss.ZeroCopyIOReader(faiss.swig_ptr(content), len(content)))
    index.referenced_objects = [content]
    return index


def _copy_training(trained: Any, index: Any) -> None:
    index.quantizer.add(trained.quantizer.reconstruct_n(0, trained.nlist))
    _faiss().copy_array_to_vector(_faiss().vector_to_array(trained.sq.trained), index.sq.trained)
    index.is_trained = True


@cache
def _faiss() -> Any:
    installed = [name for name in ("faiss-cpu", *_GPU_PACKAGES) if any(distributions(name=name))]
    if len(installed) > 1:
        raise ModelError(
            f"{' and '.join(installed)} are both installed, and overwrite each other's files",
            f"Run `pip uninstall {' '.join(installed)}`, and then install only one",
        )
    import faiss

    if hasattr(os, "register_at_fork"):  # OpenMP's threads do not survive a fork
        os.register_at_fork(after_in_child=partial(faiss.omp_set_num_threads, 1))
    return faiss
