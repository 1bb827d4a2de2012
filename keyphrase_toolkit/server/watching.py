"""Noticing that a saved folder has changed, cheaply enough to ask before each batch."""

from contextlib import suppress
from pathlib import Path

from keyphrase_toolkit.storage.folder import MANIFEST

Stamp = tuple[int, ...]


class WatchedFolder:
    """Make it before the folder is read, so that a change during the reading is not missed."""

    def __init__(self, path: Path) -> None:
        self.path = path  # not resolved, since a link may come to lead elsewhere
        self._manifest = path / MANIFEST
        self._seen = _stamp(self._manifest)
        self._files: dict[str, Stamp] = {}
        self._is_refused = False

    def has_changed(self) -> bool:
        """Whether it is worth reading again. A save replaces the manifest last, but a copy may not.

        So once a folder is refused, a change in any of its files counts.
        """
        stamp = _stamp(self._manifest)
        if stamp == self._seen and not self._is_refused:
            return False
        earlier, self._files = self._files, self._stamps()
        if self._is_refused and self._files == earlier:
            return False
        self._seen, self._is_refused = stamp, False
        return True

    def refuse(self) -> None:
        """Note that the last change could not be taken up."""
        self._is_refused = True

    def _stamps(self) -> dict[str, Stamp]:
        with suppress(OSError):
            return {file.name: _stamp(file) for file in self.path.iterdir()}
        return {}


def _stamp(file: Path) -> Stamp:
    with suppress(OSError):
        found = file.stat()
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
    return ()
