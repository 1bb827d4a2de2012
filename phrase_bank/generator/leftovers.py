"""What a generator's training leaves in a bank's folder. This does not import torch."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from keyphrase_toolkit.core.errors import StorageError
from keyphrase_toolkit.storage.atomic import partial_name, reserved, write_errors


def run_folder(bank: Path, preset: str, language: str, first: str) -> Path:
    """The bank's `first` language has the folder that a bank of one always had."""
    return bank / "training" / (preset if language == first else f"{preset}-{language}")


@contextmanager
def runs_discarded(folders: Iterable[Path]) -> Iterator[None]:
    """Discard every run, or none if one is under way, and keep training out meanwhile."""
    found = list(filter(Path.is_dir, folders))
    with ExitStack() as locks:
        for folder in found:
            busy = StorageError(
                f"another process is training in {folder}, on documents that are to be removed",
                "Nothing was written; wait for it, or stop it",
            )
            locks.enter_context(reserved(folder, busy))
        for folder in found:
            discard_run(folder)
        yield


def discard_run(folder: Path) -> None:
    """Remove the silver labels and the checkpoint, which come from the documents. Keep the log."""
    with write_errors(folder):
        for file in folder.glob("silver-*.jsonl"):
            file.unlink()
        if (checkpoint := folder / "checkpoint").exists():
            shutil.rmtree(checkpoint.rename(partial_name(folder)))
