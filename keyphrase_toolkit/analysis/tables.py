"""The tables that the analyses give."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np


class Table(list[dict[str, Any]]):
    """A list with a dictionary for each row, so `pandas.DataFrame(table)` takes it.

    >>> table = Table({"phrase": ["tide", "peat"], "documents": [3, 2]})
    >>> table.columns, table[0]
    (['phrase', 'documents'], {'phrase': 'tide', 'documents': 3})
    """

    def __init__(self, columns: Mapping[str, Iterable[Any]]) -> None:
        self.columns = list(columns)
        cells = (c.tolist() if isinstance(c, np.ndarray) else c for c in columns.values())
        super().__init__(dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True))


def listed(items: Iterable[str]) -> str:
    return "; ".join(items)


def rounded(shares: np.ndarray) -> np.ndarray:
    return shares.round(5) + 0.0  # which turns -0.0 into 0.0
