"""Windows as the arrays that the network reads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from keyphrase_toolkit.supervised.backbone import Backbone
from keyphrase_toolkit.supervised.subwords import LENGTH_STEP, Splitter, Subwords
from keyphrase_toolkit.supervised.tagger.candidates import NO_CANDIDATES, Candidates, candidates_in
from keyphrase_toolkit.supervised.tagger.settings import TaggerSettings
from keyphrase_toolkit.supervised.windows import Window, windows_of
from keyphrase_toolkit.text.analysis import Analysis


class Reading(NamedTuple):
    """One window, in few bytes: training keeps them all in memory."""

    subwords: Subwords
    title_length: int
    places: np.ndarray
    """As in `Candidates`; empty if there is no ranker."""

    @property
    def phrases(self) -> int:
        return int(self.places[:, 2].max(initial=-1)) + 1


class Passage(NamedTuple):
    """A window with all that is needed to turn its logits into phrases."""

    window: Window
    candidates: Candidates
    reading: Reading


class Batch(NamedTuple):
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
    analysis: Analysis, backbone: Backbone, settings: TaggerSettings, *, ranked: bool
) -> Iterator[Passage]:
    for window in _windows_read(analysis, backbone, settings):
        candidates = candidates_in(window) if ranked else NO_CANDIDATES
        reading = Reading(window.subwords, window.analysis.title_length, candidates.places)
        yield Passage(window, candidates, reading)


def _windows_read(
    analysis: Analysis, backbone: Backbone, settings: TaggerSettings
) -> Iterator[Window]:
    size = backbone.window(settings.window) // LENGTH_STEP * LENGTH_STEP
    if settings.whole_document:
        return windows_of(analysis, backbone.splitter, size)
    room = size - len(backbone.splitter.opening) - len(backbone.splitter.closing)
    kept = int(np.searchsorted(backbone.splitter.split(analysis).bounds, room, side="right")) - 1
    return windows_of(analysis.part(range(kept)), backbone.splitter, size)


def batch_of(readings: Sequence[Reading], splitter: Splitter, device: torch.device) -> Batch:
    ids, mask = splitter.framed([reading.subwords.ids.tolist() for reading in readings])
    width = ids.shape[1]
    subwords, words, places, in_title = [], [], [], []
    subwords_before = words_before = phrases_before = 0
    for number, reading in enumerate(readings):
        own_ids, bounds = reading.subwords
        subwords.append(number * width + len(splitter.opening) + np.arange(len(own_ids)))
        words.append(subwords_before + np.column_stack([bounds[:-1], bounds[1:] - 1]))
        places.append(reading.places + np.array([words_before, words_before, phrases_before]))
        in_title.append(reading.places[:, 0] < reading.title_length)
        subwords_before += len(own_ids)
        words_before += len(bounds) - 1
        phrases_before += reading.phrases
    parts = (ids, mask, *map(np.concatenate, (subwords, words, places, in_title)))
    return Batch(*(torch.from_numpy(part).long().to(device) for part in parts))
