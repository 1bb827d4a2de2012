"""What `learn` does: it appends labelled records to a file, for the next `kptk train`."""

import json
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from keyphrase_toolkit.core.document import Document, fingerprint
from keyphrase_toolkit.core.errors import SettingError, spelled
from keyphrase_toolkit.jobs.labels_file import read_labels
from keyphrase_toolkit.server.annif.schemas import IndexedText
from keyphrase_toolkit.storage.atomic import is_device, write_errors
from keyphrase_toolkit.storage.folder import check_not_stored


class LabelsFile:
    """It is opened at once, so that a file that cannot be read or written shows at the start."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".jsonl" or is_device(path):
            raise SettingError(
                f"{path}: labels are appended as JSON Lines",
                f"Give {spelled('labels')} a file whose name ends in .jsonl",
            )
        check_not_stored(path)
        with write_errors(path):
            path.open("ab").close()
        self._path = path
        self._held = {_identity(record.document) for record in read_labels(path)}

    def append(self, records: Iterable[IndexedText]) -> None:
        """Write all or none. A client may send a record twice, and then it is written once."""
        documents = (
            replace(record.to_document(), keyphrases=tuple(s.uri.strip() for s in record.subjects))
            for record in records
        )
        usable = {_identity(d): d for d in documents if d.keyphrases and (d.title + d.text).strip()}
        if new := [document for name, document in usable.items() if name not in self._held]:
            self._write("".join(map(_line, new)).encode())
            self._held.update(usable)

    def _write(self, lines: bytes) -> None:
        with write_errors(self._path), self._path.open("a+b", buffering=0) as file:
            if size := file.tell():
                file.seek(size - 1)
                lines = lines if file.read(1) == b"\n" else b"\n" + lines
            try:
                while lines:
                    lines = lines[file.write(lines) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(size)
                raise


def _identity(document: Document) -> tuple[int, frozenset[str]]:
    return fingerprint(document), frozenset(document.keyphrases)


def _line(document: Document) -> str:
    fields = {"title": document.title, "text": document.text, "keyphrases": document.keyphrases}
    named = {"id": document.id} if document.id else {}
    return f"{json.dumps(named | fields, ensure_ascii=False)}\n"
