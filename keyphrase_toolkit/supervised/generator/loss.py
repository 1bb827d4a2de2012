"""The two passes of training: units choose their gold phrases, and are then trained on them."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment

from keyphrase_toolkit.supervised.generator.lexicon import END, SEPARATOR, START, Tokens
from keyphrase_toolkit.supervised.generator.network import Decoder, Encoded
from keyphrase_toolkit.supervised.generator.search import student_steps

_NONE = -1


@torch.no_grad()
def realigned(
    decoder: Decoder, encoded: Encoded, golds: Sequence[Sequence[Tokens]]
) -> list[list[Tokens]]:
    """Assign each unit a gold phrase, or an empty one. Surplus phrases are left out."""
    gold, was_training = _padded(golds).to(encoded.states.device), decoder.training
    decoder.eval()
    scores = torch.zeros(len(gold), decoder.units, gold.shape[1], device=gold.device)
    for step, logs in enumerate(student_steps(decoder, encoded, gold.shape[2])):
        wanted = gold[:, None, :, step].expand_as(scores)
        scores += logs[:, :, 0, 0].gather(2, wanted.clamp(min=0)).exp() * (wanted != _NONE)
    decoder.train(was_training)
    torch.clear_autocast_cache()  # weights that were cast here would pass no gradient back

    targets: list[list[Tokens]] = []
    for matrix, phrases in zip(scores.nan_to_num().cpu().numpy(), golds, strict=True):
        pairs = dict(
            zip(*linear_sum_assignment(matrix[:, : len(phrases)], maximize=True), strict=True)
        )
        targets.append([phrases[pairs[u]] if u in pairs else () for u in range(decoder.units)])
    return targets


def in_sequence(decoder: Decoder, golds: Sequence[Sequence[Tokens]]) -> list[list[Tokens]]:
    """Join for Seq2Seq as many phrases as fit in its one unit, in the order given."""
    targets = []
    for first, *others in golds:
        for phrase in others:
            if len(first) + 1 + len(phrase) < decoder.steps:
                first = (*first, SEPARATOR, *phrase)
        targets.append([first])
    return targets


def teacher_loss(
    decoder: Decoder, encoded: Encoded, targets: Sequence[Sequence[Tokens]]
) -> torch.Tensor:
    """Return the mean over tokens, end tokens included. A unit with no phrase has no loss."""
    ended = [[(*phrase, END) if phrase else () for phrase in phrases] for phrases in targets]
    wanted = _padded(ended).to(encoded.states.device)
    fed = torch.nn.functional.pad(wanted[..., :-1].clamp(min=0), (1, 0), value=START)
    states, _ = decoder(fed[:, :, None], encoded)
    # Most positions are padding, and the projection onto the vocabulary is dear.
    rows = (wanted != _NONE).flatten().nonzero()[:, 0]
    kept = states.flatten(0, 3).index_select(0, rows)
    logits = decoder.logits(kept, encoded.bags[rows // wanted[0].numel()])
    return torch.nn.functional.cross_entropy(logits, wanted.flatten()[rows])


def _padded(lists: Sequence[Sequence[Tokens]]) -> torch.Tensor:
    longest = max(len(phrase) for phrases in lists for phrase in phrases)
    cells = np.full((len(lists), max(map(len, lists)), longest), _NONE)
    for row, phrases in enumerate(lists):
        for column, phrase in enumerate(phrases):
            cells[row, column, : len(phrase)] = phrase
    return torch.from_numpy(cells)
