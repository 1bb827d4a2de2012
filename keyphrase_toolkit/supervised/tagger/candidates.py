"""The runs of words that the ranker scores."""

from typing import NamedTuple

import numpy as np

from keyphrase_toolkit.supervised.windows import Window
from keyphrase_toolkit.text.analysis import Analysis, Occurrence

LONGEST_CANDIDATE = 6


class Candidates(NamedTuple):
    keys: list[str]
    places: np.ndarray
    """A row for each occurrence: its first word, the one after its last, and its row in `keys`."""


NO_CANDIDATES = Candidates([], np.empty((0, 3), dtype=np.int32))


def candidates_in(window: Window) -> Candidates:
    analysis, rows, places = window.analysis, dict[str, int](), []
    edges = [_may_be_edge(analysis, row) for row in range(len(analysis))]
    lettered = [any(map(str.isalpha, key)) for key in analysis.keys]
    for start in np.flatnonzero(window.own & edges).tolist():
        for last in range(start, min(start + LONGEST_CANDIDATE, len(analysis))):
            if not analysis.may_be_inside(last):
                break
            if edges[last] and any(lettered[start : last + 1]):
                key = analysis.key_at((start, last + 1))
                places.append((start, last + 1, rows.setdefault(key, len(rows))))
    return Candidates(list(rows), np.array(places, dtype=np.int32).reshape(-1, 3))


def reads_as_term(analysis: Analysis, place: Occurrence) -> bool:
    return _may_be_edge(analysis, place[0]) and _may_be_edge(analysis, place[1] - 1)


def _may_be_edge(analysis: Analysis, row: int) -> bool:
    """A function word may not, unless capitals set it apart, as with WHO and IT."""
    form = analysis.words[row].form
    if not analysis.keys[row] or form.lower() not in analysis.language.function_words:
        return bool(analysis.keys[row])
    beside = (analysis.words[r].form for r in (row - 1, row + 1) if 0 <= r < len(analysis))
    return len(form) > 1 and form.isupper() and not any(map(str.isupper, beside))
