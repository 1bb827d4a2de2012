"""A text file as one untouched document."""

from typing import TextIO

from keyphrase_toolkit.core.document import MAX_CHARACTERS
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import Entries, whole_text


def read_plain_text(stream: TextIO, named: Columns) -> Entries:
    yield "", {"text": whole_text(stream, MAX_CHARACTERS)}
