"""The results so far of a job whose output is a file, kept beside it until that file is whole."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from keyphrase_toolkit.core.document import stable_hash
from keyphrase_toolkit.core.errors import StorageError
from keyphrase_toolkit.storage.atomic import reserved, write_errors

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Journal:
    """JSON Lines: what the job was begun with, and then a list of results for each chunk."""

    folder: Path

    @property
    def _file(self) -> Path:
        return self.folder / "journal"

    def recipe(self) -> dict[str, Any] | None:
        first = next(self._whole_lines(), None)
        return first[0] if first and isinstance(first[0], dict) else None

    def chunks(self) -> Iterator[list[Any]]:
        return (chunk for chunk, _ in islice(self._whole_lines(), 1, None))

    def begin(self, recipe: Mapping[str, Any]) -> None:
        self._file.write_bytes(b"")
        self.append(recipe)

    def mend(self) -> None:
        """Cut off the line that a kill or a full disk left unfinished."""
        whole = sum(size for _, size in self._whole_lines())
        with self._file.open("r+b") as file:
            file.truncate(whole)

    def append(self, entry: Entry) -> Entry:
        with self._file.open("ab") as file:
            file.write(f"{json.dumps(entry)}\n".encode())
        return entry

    def discard(self) -> None:
        self._file.unlink(missing_ok=True)

    def _whole_lines(self) -> Iterator[tuple[Any, int]]:
        with suppress(FileNotFoundError, ValueError), self._file.open("rb") as file:
            for line in file:
                if line.endswith(b"\n"):
                    yield json.loads(line), len(line)


@contextmanager
def journal_for(out: Path) -> Iterator[Journal]:
    """Yield the locked journal of `out`. Its folder stays only if it holds some results."""
    with write_errors(out):
        target = out.resolve()
        name = f".kptk-unfinished-{stable_hash(ascii(target.name)):016x}"
        journal = Journal(target.with_name(name))
        busy = StorageError(f"another process is writing {out}", "Wait for it, or stop it")
        with reserved(journal.folder, busy):
            try:
                yield journal
            finally:
                if next(journal.chunks(), None) is None:
                    shutil.rmtree(journal.folder, ignore_errors=True)
