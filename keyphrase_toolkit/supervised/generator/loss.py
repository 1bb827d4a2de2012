"""The two passes of training: units choose their gold phrases, and are then taught them."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment

from keyphrase_toolkit.supervised.generator.lexicon import END, SEPARATOR, START, Tokens
from keyphrase_toolkit.supervised.generator.network import Decoder, Source
from keyphrase_toolkit.supervised.generator.search import student_steps

_NONE = -1


@torch.no_grad()
def realigned(
    decoder: Decoder, source: Source, golds: Sequence[Sequence[Tokens]]
) -> list[list[Tokens]]:
    """A phrase for each unit of each document, or an empty one. Surplus phrases are left out."""
    gold, was_training = _padded(golds).to(source.states.device), decoder.training
    decoder.eval()
    scores = torch.zeros(len(gold), decoder.units, gold.shape[1], device=gold.device)
    for step, logs in enumerate(student_steps(decoder, source, gold.shape[2])):
        wanted = gold[:, None, :, step].expand_as(scores)
        scores += logs[:, :, 0, 0].gather(2, wanted.clamp(min=0)).exp() * (wanted != _NONE)
    decoder.train(was_training)
    torch.clear_autocast_cache()  # weights that were cast here would pass no gradient back

    targets: list[list[Tokens]] = []
    for own, phrases in zip(scores.nan_to_num().cpu().numpy(), golds, strict=True):
        pairs = dict(
            zip(*linear_sum_assignment(own[:, : len(phrases)], maximize=True), strict=True)
        )
        targets.append([phrases[pairs[u]] if u in pairs else () for u in range(decoder.units)])
    return targets


def in_sequence(decoder: Decoder, golds: Sequence[Sequence[Tokens]]) -> list[list[Tokens]]:
    """For Seq2Seq: as many phrases as fit in its one unit, in the order given."""
    targets = []
    for first, *others in golds:
        for phrase in others:
            if len(first) + 1 + len(phrase) < decoder.steps:
                first = (*first, SEPARATOR, *phrase)
        targets.append([first])
    return targets


def teacher_loss(
    decoder: Decoder, source: Source, targets: Sequence[Sequence[Tokens]]
) -> torch.Tensor:
    """The mean over tokens, end tokens included. A unit with no phrase has no loss."""
    ended = [[(*phrase, END) if phrase else () for phrase in own] for own in targets]
    wanted = _padded(ended).to(source.states.device)
    fed = torch.nn.functional.pad(wanted[..., :-1].clamp(min=0), (1, 0), value=START)
    states, _ = decoder(fed[:, :, None], source)
    # Most positions are padding, and the projection onto the vocabulary is dear.
    rows = (wanted != _NONE).flatten().nonzero()[:, 0]
    taught = states.flatten(0, 3).index_select(0, rows)
    logits = decoder.logits(taught, source.bags[rows // wanted[0].numel()])
    return torch.nn.functional.cross_entropy(logits, wanted.flatten()[rows])


def _padded(lists: Sequence[Sequence[Tokens]]) -> torch.Tensor:
    longest = max(len(phrase) for own in lists for phrase in own)
    cells = np.full((len(lists), max(map(len, lists)), longest), _NONE)
    for row, own in enumerate(lists):
        for column, phrase in enumerate(own):
            cells[row, column, : len(phrase)] = phrase
    return torch.from_numpy(cells)
