"""Writing so that a failure or a kill leaves what was there before."""

import gzip
import io
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TextIO

from filelock import FileLock, Timeout

from keyphrase_toolkit.core.errors import StorageError, first_line

PARTIAL = ".kptk-partial-"


@contextmanager
def replacing_file(path: Path) -> Iterator[TextIO]:
    """Open `replacing_bytes` as UTF-8 text."""
    with replacing_bytes(path) as raw, io.TextIOWrapper(raw, encoding="utf-8", newline="") as text:
        yield text


@contextmanager
def replacing_bytes(path: Path, *, staging: Path | None = None) -> Iterator[IO[bytes]]:
    """Open a stream, gzipped for a .gz name, that replaces `path` once it is complete."""
    with write_errors(path):
        if is_device(path):
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = partial_name(staging or target.parent)
        try:
            with ExitStack() as stack:
                raw: Any = stack.enter_context(partial.open("wb"))
                if target.exists():
                    shutil.copymode(target, partial)
                if path.suffix.lower() == ".gz":
                    raw = stack.enter_context(gzip.GzipFile("", "wb", fileobj=raw, mtime=0))
                yield raw
            flush_to_disk(partial)
            partial.replace(target)
            sync_folder(target.parent)
        finally:
            partial.unlink(missing_ok=True)


def is_device(path: Path) -> bool:
    """Return whether `path` is a device, a pipe or the like, which cannot be replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def reserved(folder: Path, busy: StorageError) -> Iterator[None]:
    """Create and lock the folder, and remove the partial files of a killed process."""
    lock = FileLock(folder / ".lock", timeout=0)
    with write_errors(folder.parent):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise busy from None
    try:
        for partial in list(folder.glob(f"**/{PARTIAL}*")):
            if partial.is_dir():
                shutil.rmtree(partial, ignore_errors=True)
            else:
                partial.unlink(missing_ok=True)
        yield
    finally:
        lock.release()


@contextmanager
def staging_folder(parent: Path) -> Iterator[Path]:
    """Yield a temporary folder in `parent`, after removing those of killed processes."""
    remove_abandoned_staging(parent)
    holder = partial_name(parent)
    holder.mkdir(parents=True)
    try:
        with FileLock(holder / ".lock"):
            (holder / "staged").mkdir()
            yield holder / "staged"
    finally:
        shutil.rmtree(holder, ignore_errors=True)


def remove_abandoned_staging(parent: Path) -> None:
    for left in list(parent.glob(f"{PARTIAL}*/staged")):
        with suppress(OSError), FileLock(left.with_name(".lock"), timeout=0):  # or it is in use
            shutil.rmtree(left.parent, ignore_errors=True)


def is_staged(path: Path) -> bool:
    return path.parent.parent.name.startswith(PARTIAL)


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
    return folder / f"{PARTIAL}{secrets.token_hex(6)}"


def flush_to_disk(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Make the renames in a folder survive a power cut, where the system can."""
    with suppress(OSError):  # Windows opens no folder, and some network disks sync none
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
