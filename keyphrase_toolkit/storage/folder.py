"""Saved folders: a JSON manifest beside files that it names and checks.

A file's name holds its checksum, so a new version never overwrites the old one's files. They are
moved in beside them, and replacing the manifest is the single step that changes the version.
"""

import filecmp
import hashlib
import json
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import safetensors.numpy
from filelock import FileLock
from safetensors import SafetensorError

from keyphrase_toolkit.core.errors import StorageError, first_line
from keyphrase_toolkit.storage.atomic import (
    flush_to_disk,
    is_staged,
    remove_abandoned_staging,
    staging_folder,
    sync_folder,
    write_errors,
)

MANIFEST = "manifest.json"

# Opening stays quick: past this many bytes, smallest files first, only sizes are checked.
_MOST_BYTES_CHECKED = 1 << 29
_NO_MANIFEST = b""
_NEW_FOLDER = "Choose a new or an empty folder"
_STORED_NAME = re.compile(r"[\w-]+\.[0-9a-f]{8}\.(arrow|json|npy|faiss|safetensors)")


@dataclass(frozen=True)
class FolderFormat:
    kind: str
    version: int
    """The one that is written. Earlier ones are read too."""
    remedy: str
    """What to do when a folder is damaged."""
    extras: tuple[str, ...] = ()
    """Names that the folder may hold before its manifest is written."""


class FolderWriter:
    def __init__(self, staging: Path, destination: Path | None = None) -> None:
        self._staging, self._destination = staging, destination
        self.files: dict[str, dict[str, Any]] = {}
        self._prefix = ""

    def within(self, prefix: str) -> Self:
        """Return a writer to the same folder that puts a prefix before each name."""
        view = copy(self)
        view._prefix = prefix
        return view

    def table(self, name: str, table: pa.Table) -> None:
        def write(path: Path) -> None:
            with pa.OSFile(str(path), "wb") as file, pa.ipc.new_file(file, table.schema) as writer:
                writer.write_table(table)

        self.file(name, "arrow", write)

    def array(self, name: str, array: np.ndarray) -> None:
        self.file(name, "npy", lambda path: np.save(path, array, allow_pickle=False))

    def json(self, name: str, content: str) -> None:
        self.file(name, "json", lambda path: path.write_bytes(content.encode()))

    def tensors(self, name: str, arrays: dict[str, np.ndarray]) -> None:
        content = safetensors.numpy.save(arrays)  # written by Python, so a full disk is an OSError
        self.file(name, "safetensors", lambda path: path.write_bytes(content))

    def file(self, name: str, extension: str, write: Callable[[Path], object]) -> None:
        stem = self._prefix + name
        path = self._staging / f"{stem}.{extension}"
        write(path)
        flush_to_disk(path)
        self._record(name, path.rename(path.with_name(f"{stem}.{_checksum(path)}.{extension}")))

    def adopt(self, name: str, written: Path) -> None:
        """Add a file that is already written: linked if it is this folder's, and else copied."""
        staged = self._staging / f"{self._prefix}{name}.{written.name.partition('.')[2]}"
        if written.parent == self._destination or is_staged(written):
            with suppress(OSError):  # another disk, or one with no links
                staged.hardlink_to(written)
        if not staged.exists():
            shutil.copyfile(written, staged)
            flush_to_disk(staged)
        self._record(name, staged)

    def path_of(self, name: str) -> Path:
        return self._staging / self.files[self._prefix + name]["file"]

    def _record(self, name: str, stored: Path) -> None:
        self.files[self._prefix + name] = {"file": stored.name, "bytes": stored.stat().st_size}


class SavedFolder:
    """A folder whose manifest has been read and whose files have been found whole."""

    def __init__(self, path: Path, expected: FolderFormat, *, thorough: bool = False) -> None:
        self.path = path
        self._format = expected
        if not (path / MANIFEST).is_file():
            cause = f"it has no {MANIFEST}" if path.exists() else "it does not exist"
            raise StorageError(
                f"{path} is not a {expected.kind}: {cause}",
                f"Check the path, or {expected.remedy[0].lower()}{expected.remedy[1:]}",
            )
        with self.reading(MANIFEST):
            self.manifest_bytes = (path / MANIFEST).read_bytes()
            self.manifest: dict[str, Any] = json.loads(self.manifest_bytes)
            self._check_format()
            files = [(str(f["file"]), int(f["bytes"])) for f in self.manifest["files"].values()]
        checked = 0
        for name, size in sorted(files, key=lambda file: file[1]):
            checked += size
            with self.reading(name):
                self._check_file(name, size, content=thorough or checked <= _MOST_BYTES_CHECKED)

    def within(self, prefix: str, description: Mapping[str, Any]) -> Self:
        """Return what was written under a prefix, as a folder with that description."""
        view, files = copy(self), self.manifest["files"]
        files = {
            name.removeprefix(prefix): files[name] for name in files if name.startswith(prefix)
        }
        version = self.manifest["format_version"]
        view.manifest = {**description, "format_version": version, "files": files}
        return view

    def file(self, name: str) -> Path:
        return self.path / self.manifest["files"][name]["file"]

    def table(self, name: str) -> pa.Table:
        return mapped_table(self.file(name))

    def array(self, name: str) -> np.ndarray:
        return np.asarray(np.load(self.file(name), mmap_mode="r", allow_pickle=False))

    def tensors(self, name: str) -> dict[str, np.ndarray]:
        try:
            return safetensors.numpy.load_file(self.file(name))
        except SafetensorError as error:
            raise ValueError(error) from error

    @contextmanager
    def reading(self, name: str) -> Iterator[None]:
        """Report whatever a library raises over bad content as damage to the file `name`."""
        try:
            yield
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RuntimeError) as error:
            self._check_unchanged()
            reason = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
            raise StorageError(
                f"the {self._format.kind} {self.path} is damaged: {name}: {reason}",
                f"Restore it from a copy, or {self._format.remedy[0].lower()}"
                + self._format.remedy[1:],
            ) from error

    def _check_unchanged(self) -> None:
        """Fail if a writer has replaced the version meanwhile, which would look like damage."""
        with suppress(OSError, AttributeError):
            if (self.path / MANIFEST).read_bytes() != self.manifest_bytes:
                raise StorageError(
                    f"{self.path} was changed by another process while it was being opened",
                    "Run this again",
                ) from None

    def _check_format(self) -> None:
        kind, version = self.manifest.get("kind"), self.manifest.get("format_version")
        if kind != self._format.kind:
            raise StorageError(
                f"{self.path} is not a {self._format.kind}: its {MANIFEST} is of another kind",
                "Check the path",
            )
        if version not in range(1, self._format.version + 1):
            raise StorageError(
                f"{self.path} has format version {version!r}, and this release of kptk reads "
                f"up to version {self._format.version}",
                "Upgrade kptk",
            )

    def _check_file(self, name: str, size: int, *, content: bool) -> None:
        if not _STORED_NAME.fullmatch(name):
            raise ValueError("not a name that kptk writes")
        path = self.path / name
        if path.stat().st_size != size:
            raise ValueError(f"it has {path.stat().st_size:,} bytes instead of {size:,}")
        if content and _checksum(path) != name.split(".")[1]:
            raise ValueError("its content has changed")


def mapped_table(path: Path) -> pa.Table:
    with pa.memory_map(str(path)) as file:  # the mapping lasts as long as the table
        return pa.ipc.open_file(file).read_all()


def check_destination(path: Path, folder_format: FolderFormat) -> bool:
    """Return whether `path` is such a folder, even a damaged one; fail if it is anything else."""
    kind = folder_format.kind
    with write_errors(path):
        nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
        if nearest != path or path.is_dir():
            tempfile.TemporaryFile(dir=nearest).close()
        if not path.exists():
            return False
        with suppress(OSError, ValueError, LookupError, TypeError):
            if (found := json.loads((path / MANIFEST).read_bytes())["kind"]) == kind:
                return True
            raise StorageError(
                f"{path} exists and is not a {kind}, but a {str(found)[:40]}", _NEW_FOLDER
            )
        if path.is_dir():
            names = [file.name for file in path.iterdir() if not file.name.startswith(".")]
            names = [name for name in names if name not in folder_format.extras]
            if not names or any(map(_STORED_NAME.fullmatch, names)):
                return bool(names)
    raise StorageError(f"{path} exists and is not a {kind}", _NEW_FOLDER)


def check_not_stored(path: Path) -> None:
    """Fail if writing to `path` would replace a file of a bank or a model."""
    target = path.resolve()
    with suppress(OSError, ValueError, LookupError, TypeError):
        manifest = json.loads((target.parent / MANIFEST).read_bytes())
        if target.name in (MANIFEST, *(entry["file"] for entry in manifest["files"].values())):
            kind = str(manifest["kind"])[:40]
            raise StorageError(f"{path} is part of a {kind}", "Choose another name")


def version_of(folder: Path) -> str:
    """Return a hash of the folder's manifest, or an empty string if it has none."""
    with suppress(OSError):
        return hashlib.sha256((folder / MANIFEST).read_bytes()).hexdigest()
    return ""


def save_folder(
    path: Path,
    folder_format: FolderFormat,
    description: Mapping[str, Any],
    write: Callable[[FolderWriter], None],
    *,
    replacing: bytes | None = None,
    overwrite: bool = True,
) -> bytes:
    """Save atomically, and return the new manifest.

    It fails and writes nothing if the folder's manifest is not `replacing`, where that is given;
    or if it has one at all, where it had none at the start or `overwrite` is false.
    """
    check_destination(path, folder_format)
    with write_errors(path):
        if not overwrite or (replacing is None and not (path / MANIFEST).exists()):
            replacing = _NO_MANIFEST
        with staging_folder(path if path.exists() else path.parent) as staging:
            writer = FolderWriter(staging, path.resolve())
            write(writer)
            header = {"kind": folder_format.kind, "format_version": folder_format.version}
            manifest = json.dumps({**header, **description, "files": writer.files}, indent=1)
            (staging / MANIFEST).write_bytes(manifest.encode())
            flush_to_disk(staging / MANIFEST)
            if not _rename_to_new(staging, path):
                check_destination(path, folder_format)
                _check_version(path, replacing)  # before the lock too, which is a file
                with FileLock(path / ".lock"):
                    _check_version(path, replacing)
                    _move_in(staging, path)
    return manifest.encode()


def _rename_to_new(staging: Path, path: Path) -> bool:
    """Return False if `path` exists, even if another process has only just made it."""
    if path.exists():
        return False
    sync_folder(staging)
    try:
        staging.rename(path)
    except OSError:
        if path.exists():
            return False
        raise
    sync_folder(path.parent)
    return True


def _check_version(path: Path, expected: bytes | None) -> None:
    if expected is None or not (path / MANIFEST).exists():
        return
    if expected == _NO_MANIFEST:
        raise StorageError(
            f"{path} already exists; another process may have saved it first",
            "Nothing was written; choose another folder",
        )
    if (path / MANIFEST).read_bytes() != expected:
        raise StorageError(
            f"{path} was changed by another process after it was opened here",
            "Nothing was written; run this again",
        )


def _move_in(staging: Path, path: Path) -> None:
    names = {file.name for file in staging.iterdir()} - {MANIFEST}
    for name in names:
        # An unchanged file stays: Windows cannot replace one that an open bank maps.
        if not _is_same(staging / name, path / name):
            (staging / name).replace(path / name)
    sync_folder(path)
    (staging / MANIFEST).replace(path / MANIFEST)
    sync_folder(path)
    _remove_all_but(names, path)


def remove_leftovers(path: Path) -> None:
    """Remove what a killed save left of another version, which may hold text that this lacks."""

    def listed() -> set[str]:
        files = json.loads((path / MANIFEST).read_bytes())["files"]
        return {entry["file"] for entry in files.values()}

    with write_errors(path):
        remove_abandoned_staging(path)
        if set(filter(_STORED_NAME.fullmatch, (file.name for file in path.iterdir()))) - listed():
            with FileLock(path / ".lock"):  # they may be those of a save that is under way
                _remove_all_but(listed(), path)


def _remove_all_but(names: Collection[str], path: Path) -> None:
    for file in path.iterdir():
        if _STORED_NAME.fullmatch(file.name) and file.name not in names:
            with suppress(OSError):  # Windows keeps a mapped file; the next save removes it
                file.unlink()


def _is_same(new: Path, old: Path) -> bool:
    """Compare the content, since a damaged file still has its checksum in its name."""
    return old.exists() and (new.samefile(old) or filecmp.cmp(new, old, shallow=False))


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"
