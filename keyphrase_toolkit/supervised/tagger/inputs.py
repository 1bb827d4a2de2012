"""Windows as the arrays that the network reads, with the n-grams that its ranker scores."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from keyphrase_toolkit.supervised.backbone import Backbone
from keyphrase_toolkit.supervised.settings import TaggerSettings
from keyphrase_toolkit.supervised.subwords import Splitter, Subwords, Window, windows_of
from keyphrase_toolkit.text.analysis import Analysis, Occurrence

LONGEST_CANDIDATE = 6


class Ngrams(NamedTuple):
    keys: list[str]
    places: np.ndarray
    """A row for each occurrence: its first word, the one after its last, and its row in `keys`."""


NO_NGRAMS = Ngrams([], np.empty((0, 3), dtype=np.int32))


def ngrams_in(window: Window) -> Ngrams:
    analysis, rows, places = window.analysis, dict[str, int](), []
    edges = [_may_be_edge(analysis, row) for row in range(len(analysis))]
    lettered = [any(map(str.isalpha, key)) for key in analysis.keys]
    for start in np.flatnonzero(window.may_start & edges).tolist():
        for last in range(start, min(start + LONGEST_CANDIDATE, len(analysis))):
            if not analysis.may_be_inside(last):
                break
            if edges[last] and any(lettered[start : last + 1]):
                key = analysis.key_at((start, last + 1))
                places.append((start, last + 1, rows.setdefault(key, len(rows))))
    return Ngrams(list(rows), np.array(places, dtype=np.int32).reshape(-1, 3))


def reads_as_term(analysis: Analysis, place: Occurrence) -> bool:
    return _may_be_edge(analysis, place[0]) and _may_be_edge(analysis, place[1] - 1)


def _may_be_edge(analysis: Analysis, row: int) -> bool:
    """Return whether a word may open or close a phrase. A function word may, as WHO or IT."""
    form = analysis.words[row].form
    if form in ("s", "S") and row and analysis.forms[row - 1] == "'":  # tokenised "Ohm ' s"
        return False
    if not analysis.keys[row] or form.lower() not in analysis.language.function_words:
        return bool(analysis.keys[row])
    beside = (analysis.words[r].form for r in (row - 1, row + 1) if 0 <= r < len(analysis))
    return len(form) > 1 and form.isupper() and not any(map(str.isupper, beside))


class Tokenized(NamedTuple):
    """One window, in few bytes: training keeps them all in memory."""

    subwords: Subwords
    title_length: int
    places: np.ndarray
    """As in `Ngrams`; empty if there is no ranker."""

    @property
    def phrases(self) -> int:
        return int(self.places[:, 2].max(initial=-1)) + 1


class Passage(NamedTuple):
    """A window with all that is needed to turn its logits into phrases."""

    window: Window
    ngrams: Ngrams
    tokenized: Tokenized


class Inputs(NamedTuple):
    """From `subwords` on, the windows' rows follow each other with no padding."""

    ids: torch.Tensor
    mask: torch.Tensor
    subwords: torch.Tensor
    """Where each subword is among all the tokens."""
    words: torch.Tensor
    """The first and the last of each word's subwords."""
    places: torch.Tensor
    in_title: torch.Tensor
    """For each place."""


def passages_of(
    analysis: Analysis, backbone: Backbone, settings: TaggerSettings, *, ranker: bool
) -> Iterator[Passage]:
    splitter, size = backbone.splitter, backbone.window(settings.window)
    if not settings.whole_document:
        bounds = splitter.split(analysis).bounds
        analysis = analysis.part(range(np.searchsorted(bounds, splitter.room(size), "right") - 1))
    for window in windows_of(analysis, splitter, size):
        ngrams = ngrams_in(window) if ranker else NO_NGRAMS
        tokenized = Tokenized(window.subwords, window.analysis.title_length, ngrams.places)
        yield Passage(window, ngrams, tokenized)


def inputs_of(windows: Sequence[Tokenized], splitter: Splitter, device: torch.device) -> Inputs:
    ids, mask = splitter.framed([window.subwords.ids.tolist() for window in windows])
    width = ids.shape[1]
    subwords, words, places, in_title = [], [], [], []
    subwords_before = words_before = phrases_before = 0
    for number, window in enumerate(windows):
        pieces, bounds = window.subwords
        subwords.append(number * width + len(splitter.opening) + np.arange(len(pieces)))
        words.append(subwords_before + np.column_stack([bounds[:-1], bounds[1:] - 1]))
        places.append(window.places + np.array([words_before, words_before, phrases_before]))
        in_title.append(window.places[:, 0] < window.title_length)
        subwords_before += len(pieces)
        words_before += len(bounds) - 1
        phrases_before += window.phrases
    parts = (ids, mask, *map(np.concatenate, (subwords, words, places, in_title)))
    return Inputs(*(torch.from_numpy(part).long().to(device) for part in parts))
