"""Tables that take long to make, kept in the user's cache folder."""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import pyarrow as pa
from filelock import FileLock

from keyphrase_toolkit.core.errors import StorageError
from keyphrase_toolkit.storage.atomic import replacing_bytes
from keyphrase_toolkit.storage.folder import mapped_table

_VERSION = 1
"""Raise it with any change to what a cached table holds."""


def cached_table(depends_on: Sequence[str | int], make: Callable[[], pa.Table]) -> pa.Table:
    """Return what `make` gives. A cache that is damaged or cannot be written only costs time."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kptk"
    name = hashlib.sha256(json.dumps([_VERSION, *depends_on]).encode()).hexdigest()
    path = Path(os.environ.get("KPTK_CACHE") or usual) / f"{name[:32]}.arrow"
    with ExitStack() as stack:
        with suppress(OSError):  # workers wait for the one that makes it
            stack.enter_context(FileLock(path.with_suffix(".lock")))
        with suppress(OSError, pa.ArrowException):
            table = mapped_table(path)
            table.validate(full=True)
            return table
        table = make().combine_chunks()
        with (
            suppress(StorageError),
            replacing_bytes(path) as file,
            pa.ipc.new_file(file, table.schema) as writer,
        ):
            writer.write_table(table)
    return table
