"""Documents as the arrays that the generator reads."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch

from keyphrase_toolkit.supervised.backbone import Backbone
from keyphrase_toolkit.supervised.generator.lexicon import UNKNOWN, Lexicon
from keyphrase_toolkit.supervised.settings import GeneratorSettings
from keyphrase_toolkit.supervised.subwords import Splitter
from keyphrase_toolkit.text.analysis import Analysis

# The bags count this many subwords, or the window's if that is more.
_COUNTED = 512


class Opening(NamedTuple):
    """The first subwords of a document."""

    ids: np.ndarray
    title_length: int

    def without(self, rows: np.ndarray) -> Self:
        title_length = self.title_length - int((rows < self.title_length).sum())
        return type(self)(np.delete(self.ids, rows), title_length)


class Inputs(NamedTuple):
    ids: torch.Tensor
    mask: torch.Tensor
    bags: torch.Tensor
    """For each document and token of the lexicon: how much the text uses it, and the title."""


def opening_of(
    analysis: Analysis, splitter: Splitter, settings: GeneratorSettings
) -> tuple[Opening, np.ndarray]:
    """Return a document's first subwords, and the bounds of its words among them."""
    most = max(_COUNTED, settings.window)
    first = analysis.part(range(min(len(analysis), most)))
    ids, bounds = splitter.split(first)
    bounds = bounds.clip(max=most)
    return Opening(ids[:most], int(bounds[first.title_length])), bounds


def inputs_of(
    openings: Sequence[Opening],
    backbone: Backbone,
    lexicon: Lexicon,
    settings: GeneratorSettings,
    device: torch.device,
) -> Inputs:
    splitter = backbone.splitter
    room = splitter.room(backbone.window(settings.window))
    rows = [opening.ids[:room].tolist() or [splitter.padding] for opening in openings]
    bags = np.zeros((len(openings), 2, len(lexicon) * settings.copy), dtype=np.float32)
    for bag, opening in zip(bags, openings if settings.copy else (), strict=False):
        tokens = lexicon.by_subword[opening.ids]
        in_text, in_title = (
            np.bincount(part[part != UNKNOWN], minlength=len(lexicon))
            for part in (tokens, tokens[: opening.title_length])
        )
        bag[:] = np.sqrt(in_text).clip(max=3), in_title > 0
    ids, mask = (torch.from_numpy(part).long().to(device) for part in splitter.framed(rows))
    return Inputs(ids, mask, torch.from_numpy(bags).to(device))
