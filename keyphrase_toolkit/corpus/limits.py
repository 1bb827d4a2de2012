"""How large input may be. The manual states the same figures."""

import gzip
import zipfile
from pathlib import Path
from typing import IO

from keyphrase_toolkit.core.document import MAX_CHARACTERS
from keyphrase_toolkit.core.errors import CorpusError

# Room for a document at its limit with every character escaped.
LONGEST_RECORD = 12 * MAX_CHARACTERS
# Prose packs to about a third, and a workbook's XML to a twentieth.
MOST_EXPANSION = 200
ALWAYS_UNPACKED = 100_000_000
# These formats are parsed whole, in memory.
LONGEST_BIBLIOGRAPHY = 250_000_000
LARGEST_WORD_XML = 200_000_000
LARGEST_MESSAGE = 200_000_000
MOST_PAGES = 10_000
LARGEST_PAGE = 20_000_000

SPLIT_IT = "Split it into chapters or sections"


def check_expansion(unpacked: int, packed: int) -> None:
    if unpacked > max(ALWAYS_UNPACKED, MOST_EXPANSION * packed):
        raise CorpusError(
            f"it unpacks to more than {megabytes(ALWAYS_UNPACKED)} and to more than "
            f"the limit of {MOST_EXPANSION} times its own size",
            "If you trust it, unpack it or save it as CSV or plain text",
        )


def check_gzip(path: Path) -> None:
    """Check the unpacked size by unpacking, since the stated one wraps at 4 GB."""
    packed = path.stat().st_size
    with gzip.open(path) as stream:
        while stream.read(1 << 20):
            check_expansion(stream.tell(), packed)


def check_zip(stream: IO[bytes]) -> list[zipfile.ZipInfo]:
    """Check the stated sizes, past which zipfile never reads, and return the members."""
    with zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
    check_expansion(sum(member.file_size for member in members), size_of(stream))
    return members


def check_text_length(length: int, limit: int = MAX_CHARACTERS, remedy: str = SPLIT_IT) -> None:
    if length > limit:
        raise CorpusError(f"the text is longer than the limit of {limit:,} characters", remedy)


def size_of(stream: IO[bytes]) -> int:
    size = stream.seek(0, 2)
    stream.seek(0)
    return size


def megabytes(size: int) -> str:
    return f"{size // 1_000_000:,} MB"
