"""The runs of words that the ranker scores."""

from typing import NamedTuple

import numpy as np

from keyphrase_toolkit.supervised.windows import Window
from keyphrase_toolkit.supervised.wording import Place, Wording

LONGEST_CANDIDATE = 6


class Candidates(NamedTuple):
    keys: list[str]
    places: np.ndarray
    """A row for each occurrence: its first word, the one after its last, and its row in `keys`."""


NO_CANDIDATES = Candidates([], np.empty((0, 3), dtype=np.int32))


def candidates_in(window: Window) -> Candidates:
    wording, rows, places = window.wording, dict[str, int](), []
    edges = [_may_be_edge(wording, row) for row in range(len(wording))]
    lettered = [any(map(str.isalpha, key)) for key in wording.keys]
    for start in np.flatnonzero(window.own & edges).tolist():
        for last in range(start, min(start + LONGEST_CANDIDATE, len(wording))):
            if not wording.may_be_inside(last):
                break
            if edges[last] and any(lettered[start : last + 1]):
                key = wording.key_at((start, last + 1))
                places.append((start, last + 1, rows.setdefault(key, len(rows))))
    return Candidates(list(rows), np.array(places, dtype=np.int32).reshape(-1, 3))


def reads_as_term(wording: Wording, place: Place) -> bool:
    return _may_be_edge(wording, place[0]) and _may_be_edge(wording, place[1] - 1)


def _may_be_edge(wording: Wording, row: int) -> bool:
    """A function word may not, unless capitals set it apart, as with WHO and IT."""
    form = wording.words[row].form
    if not wording.keys[row] or form.lower() not in wording.language.function_words:
        return bool(wording.keys[row])
    beside = (wording.words[r].form for r in (row - 1, row + 1) if 0 <= r < len(wording))
    return len(form) > 1 and form.isupper() and not any(map(str.isupper, beside))
