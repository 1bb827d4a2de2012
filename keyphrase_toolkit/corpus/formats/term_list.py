"""A vocabulary as text: a term on each line, Annif's `<uri>` and term, or else a table."""

import re
from itertools import islice
from typing import TextIO

from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.delimited import find_header, read_table
from keyphrase_toolkit.corpus.formats.entries import ROWS_ABOVE_HEADER, Entries, lines

_WITH_URI = re.compile(r"<([^<>\s]+)>\t([^\t]*)")
_BULLET = re.compile(r"^[-*•]\s+")


def read_term_list(stream: TextIO, named: Columns) -> Entries:
    top = list(islice(lines(stream), ROWS_ABOVE_HEADER))
    stream.seek(0)
    has_columns = any("\t" in line.strip() and not _WITH_URI.match(line) for line in top)
    if has_columns or named.roles_among(find_header(top, named)[2]) > 1:
        yield from read_table(stream, named)
        return
    for number, line in enumerate(map(str.strip, lines(stream)), start=1):
        if match := _WITH_URI.match(line):
            yield f"line {number}", {"id": match[1], "label": match[2]}
        elif not line.startswith("# "):
            yield f"line {number}", {"label": _BULLET.sub("", line)}


def read_term_table(stream: TextIO, named: Columns) -> Entries:
    is_annifs = _WITH_URI.match(next(lines(stream), ""))
    stream.seek(0)
    return (read_term_list if is_annifs else read_table)(stream, named)
