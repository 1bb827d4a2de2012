"""Where a command's results go."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from keyphrase_toolkit.engine.atomic import replacing_file


def file_named(path: Path | None) -> Path | None:
    """None is standard output, which users also write as -."""
    return None if str(path) == "-" else path


@contextmanager
def results_stream(out: Path | None) -> Iterator[TextIO]:
    with replacing_file(out) if out else nullcontext(sys.stdout) as stream:
        yield stream
        stream.flush()
