"""The groups that a column puts documents in."""

import re
import unicodedata
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.analysis.incidence import Rows
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning
from keyphrase_toolkit.corpus.cells import SPREADSHEET_ERRORS, cell_phrases, is_null, split_cell

_SMALLEST = 2
_STRONG_SEPARATOR = re.compile(r"[;；|\n]")


@dataclass(frozen=True)
class Groups:
    labels: list[str]
    members: csr_array
    """A row for each group, with 1 for each of its documents."""

    @property
    def sizes(self) -> np.ndarray:
        return self.members.sum(axis=1)


def read_groups(cells: Sequence[Any], column: str) -> Groups:
    """Return the groups, largest first. A cell may name several, or none.

    >>> groups = read_groups(["Law", "law; Arts", " ARTS", "Law"], "faculty")
    >>> groups.labels, groups.sizes.tolist()
    (['Law', 'Arts'], [3, 2])
    """
    names = _names(cells)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for of_cell in names:
        for key, name in {_key(name): name for name in of_cell}.items():
            spellings[key][name] += 1
    keys = sorted(spellings, key=lambda key: (-spellings[key].total(), key))
    numbers = {key: n for n, key in enumerate(keys) if spellings[key].total() >= _SMALLEST}
    if len(keys) < 2 or not numbers:
        found = "a different value in every cell" if keys[1:] else "one group" if keys else "none"
        raise CorpusError(
            f"groups are needed, and the column {column!r} has {found}",
            "Name a column that puts the documents in two or more groups",
        )
    rows = [[numbers[key] for key in map(_key, of_cell) if key in numbers] for of_cell in names]
    if left_out := rows.count([]):
        message = f"documents left out, with no group or one of their own under {column!r}"
        warnings.warn(f"{message}: {left_out:,}.", KptkWarning, stacklevel=2)
    labels = [spellings[key].most_common(1)[0][0] for key in numbers]
    return Groups(labels, Rows(rows).matrix(len(numbers)).T.tocsr())


def _names(cells: Sequence[Any]) -> list[list[str]]:
    texts = {cell for cell in cells if isinstance(cell, str)}
    commas = ",，、" if _commas_separate(texts) else ";"
    split = {text: split_cell(text.strip(), commas) for text in texts}
    parts = (split[c] if isinstance(c, str) else c if _is_list(c) else [c] for c in cells)
    names = [list(map(_tidy, cell_phrases(list(map(_whole, of_cell))))) for of_cell in parts]
    distinct = {name for of_cell in names for name in of_cell}
    blank = {name for name in distinct if is_null(name) or name in SPREADSHEET_ERRORS}
    # Among codes, NA is North America or Namibia.
    if all(name.isupper() and len(name) <= 5 for name in distinct - blank) and distinct - blank:
        blank.discard("NA")
    blank |= {"-", "–", "—", "?"}
    return [[name for name in of_cell if name not in blank] for of_cell in names]


def _commas_separate(texts: set[str]) -> bool:
    """Tell "Law, Arts" from "Smith, Ann" by whether the parts also fill cells alone."""
    if any(map(_STRONG_SEPARATOR.search, texts)):
        return False
    alone = set(map(_key, texts))
    lists = [parts for text in texts if len(parts := split_cell(text)) > 1]
    known = [_key(str(part)) in alone for parts in lists for part in parts]
    return 2 * sum(known) > len(known)


def _is_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple | set)


def _whole(value: Any) -> Any:
    """One gap in a column of numbers turns 7 into 7.0."""
    if isinstance(value, float | str) and (whole := re.fullmatch(r"\s*(\d+)\.0\s*", str(value))):
        return whole[1]
    return value


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).replace("’", "'").casefold().split())
