"""Office's Strict Open XML, as the usual form that openpyxl and python-docx read."""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_TRANSITIONAL = rb"http://schemas.openxmlformats.org/\1/2006/"
_MAIN_PARTS = {"_rels/.rels", "xl/workbook.xml", "word/document.xml"}
# A part declares its namespaces at its start.
_START = 1 << 20


@contextmanager
def transitional(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Yield the file itself or, if it is Strict, a copy with the usual namespaces."""
    with zipfile.ZipFile(stream) as archive:
        main_parts = _MAIN_PARTS.intersection(archive.namelist())
        if not any(_STRICT.search(archive.open(name).read(4096)) for name in main_parts):
            yield stream
            return
        with tempfile.TemporaryFile() as file:
            with zipfile.ZipFile(file, "w") as copy:
                for name in archive.namelist():
                    with archive.open(name) as old, copy.open(name, "w", force_zip64=True) as new:
                        new.write(_STRICT.sub(_TRANSITIONAL, old.read(_START)))
                        shutil.copyfileobj(old, new)
            yield file
