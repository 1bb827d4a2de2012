"""Writing so that a failure or a kill leaves what was there before."""

import gzip
import io
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TextIO

from keyphrase_toolkit.core.errors import StorageError, first_line


@contextmanager
def replacing_file(path: Path) -> Iterator[TextIO]:
    """A UTF-8 stream, gzipped for a .gz name, that takes the place of `path` once it is whole."""
    with write_errors(path):
        if path.exists() and not path.is_file():  # a device or a pipe is written, never replaced
            with path.open("w", encoding="utf-8", newline="") as stream:
                yield stream
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = partial_name(target.parent)
        try:
            with ExitStack() as stack:
                raw: IO[bytes] | gzip.GzipFile = stack.enter_context(partial.open("wb"))
                if target.exists():
                    shutil.copymode(target, partial)
                if path.suffix.lower() == ".gz":
                    raw = gzip.GzipFile("", "wb", fileobj=raw, mtime=0)
                yield stack.enter_context(io.TextIOWrapper(raw, encoding="utf-8", newline=""))
            flush_to_disk(partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise StorageError(
            f"{path}: cannot be written: {first_line(error)}",
            "Choose a place that you may write to, on a disk with room",
        ) from error


def partial_name(folder: Path) -> Path:
    return folder / f".kptk-partial-{secrets.token_hex(6)}"


def flush_to_disk(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
