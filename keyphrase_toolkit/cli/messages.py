"""Where a command's results go. Everything else goes to standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

from keyphrase_toolkit.core.printable import printable


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def file_named(path: Path | None) -> Path | None:
    """Return the path, or None for standard output (-). A bank's or model's file is refused."""
    if path is None or str(path) == "-":
        return None
    from keyphrase_toolkit.storage.folder import check_not_stored

    check_not_stored(path)
    return path


@contextmanager
def results_stream(out: Path | None) -> Iterator[IO[bytes]]:
    from keyphrase_toolkit.storage.atomic import replacing_bytes

    with replacing_bytes(out) if out else nullcontext(sys.stdout.buffer) as stream:
        yield stream
        stream.flush()
