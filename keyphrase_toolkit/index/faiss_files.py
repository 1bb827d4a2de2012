"""faiss's files read with NumPy alone, for a process that need not or cannot load faiss.

The layout is that of faiss/impl/index_write.cpp, for the two kinds of index that kptk has stored.
"""

import struct

import numpy as np

from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.index.sparse import largest

FLAT = b"IxFI"


class _Reader:
    def __init__(self, content: np.ndarray) -> None:
        self._content, self._position = content, 0

    def array(self, dtype: str, length: int | None = None) -> np.ndarray:
        """Return a view of the next items. With no `length`, the file gives it first."""
        length = self.numbers("Q")[0] if length is None else length
        items = np.frombuffer(self._content, dtype, length, self._position)
        self._position += items.nbytes
        return items

    def numbers(self, layout: str) -> tuple[int, ...]:
        return struct.unpack(f"<{layout}", self.array("u1", struct.calcsize(f"<{layout}")).data)

    def tag(self, *expected: bytes) -> bytes:
        if (tag := self.array("u1", 4).tobytes()) not in expected:
            raise ValueError("it is not an index that kptk writes")
        return tag

    def header(self, tag: bytes) -> tuple[int, ...]:
        """Return the dimensions and the number of vectors."""
        self.tag(tag)
        return self.numbers("iq21x")


def flat_vectors(content: np.ndarray) -> np.ndarray:
    """Return the vectors of an `IndexFlatIP`, as a view of its file's bytes."""
    return _flat(_Reader(content))


def _flat(reader: _Reader) -> np.ndarray:
    dimensions, count = reader.header(FLAT)
    return reader.array("<f4").reshape(count, dimensions)


class InvertedLists:
    """An 8-bit `IndexIVFScalarQuantizer`, searched in its mapped file. The names are faiss's."""

    def __init__(self, content: np.ndarray) -> None:
        self.content, reader = content, _Reader(content)
        self.d, self.ntotal = reader.header(b"IwSq")
        self.nlist, self.nprobe = reader.numbers("QQ")
        self._centroids = _flat(reader).copy()
        reader.numbers("b")
        self._places = reader.array("<i8")
        """Of each vector: its list in the upper 32 bits, and its place there in the lower."""
        reader.numbers("iifQQ")
        least, span = reader.array("<f4").reshape(2, self.d)
        self._step = span / 255
        self._zero = least + self._step / 2
        reader.numbers("Q?")
        reader.tag(b"ilar")
        reader.numbers("QQ")
        if reader.tag(b"full", b"sprs") == b"full":
            sizes = reader.array("<i8")
        else:
            sizes, pairs = np.zeros(self.nlist, int), reader.array("<i8")
            sizes[pairs[::2]] = pairs[1::2]
        self._lists = [
            (reader.array("u1", size * self.d).reshape(size, self.d), reader.array("<i8", size))
            for size in sizes.tolist()
        ]

    def reconstruct_batch(self, rows: np.ndarray) -> np.ndarray:
        places = (divmod(place, 1 << 32) for place in self._places[rows].tolist())
        codes = np.array([self._lists[number][0][row] for number, row in places], np.uint8)
        return codes.reshape(len(rows), self.d) * self._step + self._zero

    def search(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        cosines = np.full((len(queries), count), np.finfo(np.float32).min)
        rows = np.full((len(queries), count), MISSING)
        for number, query in enumerate(queries):
            lists = [self._lists[i] for i in largest(self._centroids @ query, self.nprobe)]
            scaled = query * self._step
            scores = np.concatenate([codes @ scaled for codes, _ in lists]) + query @ self._zero
            best = largest(scores, count)
            cosines[number, : len(best)] = scores[best]
            rows[number, : len(best)] = np.concatenate([ids for _, ids in lists])[best]
        return cosines, rows
