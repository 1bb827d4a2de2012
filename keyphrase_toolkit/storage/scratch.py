"""Room on disk for what is too large for memory."""

import tempfile
import weakref
from contextlib import ExitStack
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from keyphrase_toolkit.storage.atomic import staging_folder, write_errors

_MOST_CELLS_IN_MEMORY = 1 << 24


class Scratch:
    """A folder that is made on first use, and is gone with this object or its `with` block."""

    def __init__(self, parent: str | PathLike[str] | None = None) -> None:
        self.parent = Path(parent or tempfile.gettempdir()).absolute()
        self._stack = ExitStack()
        weakref.finalize(self, self._stack.close)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A copy, perhaps on another machine, gets a temporary folder of its own."""
        return type(self), ()

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    @cached_property
    def folder(self) -> Path:
        with write_errors(self.parent):
            return self._stack.enter_context(staging_folder(self.parent))

    def array(self, length: int, dtype: DTypeLike) -> np.ndarray:
        """Return an uninitialised array. A large one is a mapped file, which can be paged out."""
        if length <= _MOST_CELLS_IN_MEMORY:
            return np.empty(length, dtype)
        with write_errors(self.parent), tempfile.TemporaryFile(dir=self.folder) as file:
            # Written out, since a full disk would kill the process at a write to the mapping.
            zeros = np.zeros(_MOST_CELLS_IN_MEMORY, dtype)
            for first in range(0, length, len(zeros)):
                file.write(zeros[: length - first].data)
            file.flush()
            return np.asarray(np.memmap(file, dtype, "r+", shape=length))
