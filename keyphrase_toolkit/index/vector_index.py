"""Unit vectors in a faiss index, searched by cosine: exact while they are few, then compressed."""

from collections.abc import Iterable
from functools import cache, cached_property
from importlib.metadata import distributions
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from keyphrase_toolkit.core.errors import ModelError
from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder

MOST_EXACT = 250_000
MOST_ON_GPU = 2048
"""The most results that faiss gives for a query there."""

_BATCH = 16
_TRAINING_VECTORS_PER_LIST = 40
_PROBED_LISTS = 128
_GPU_PACKAGES = ("faiss-gpu", "faiss-gpu-cu11", "faiss-gpu-cu12")


class Step(NamedTuple):
    """A block of vectors: each one's row in an earlier index or `MISSING`, and the missing."""

    places: np.ndarray
    new: np.ndarray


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
        if count <= MOST_EXACT:
            index = _faiss().IndexFlatIP(dimensions)
            for _, vectors in filled:
                index.add(vectors)
            return cls(index)

        from faiss.contrib.ivf_tools import add_preassigned

        index, sample = _compressed(count, dimensions), []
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
        return cls(_faiss().read_index(str(folder.file(name)), _faiss().IO_FLAG_MMAP_IFC))

    def write(self, folder: FolderWriter, name: str) -> None:
        def write(path: Path) -> None:
            with path.open("wb") as file:  # through Python, so that a full disk is an OSError
                _faiss().write_index(self._index, _faiss().PyCallbackIOWriter(file.write))

        folder.file(name, "faiss", write)

    @cached_property
    def on_gpu(self) -> Self:
        """The same index, searched on the GPU if faiss can. It still saves the CPU's copy."""
        if not len(self) or not _faiss().get_num_gpus():
            return self
        return type(self)(self._index, _faiss().index_cpu_to_all_gpus(self._index, ngpu=1))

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
        # Under this many cells faiss scans once for each query: five times slower on a batch.
        settings = _faiss().cvar
        settings.distance_compute_blas_threshold = min(
            settings.distance_compute_blas_threshold, _BATCH * self.dimensions
        )
        return (self._searched if count <= MOST_ON_GPU else self._index).search(queries, count)

    @cached_property
    def _lists(self) -> np.ndarray:
        """Each vector's list, and then `MISSING`, which that index gives too."""
        return np.append(_faiss().vector_to_array(self._index.direct_map.array) >> 32, MISSING)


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

    return faiss
