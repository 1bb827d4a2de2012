"""Beam search over a batch of documents, with a boost for each one's own words."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from phrase_bank.generator.lexicon import END
from phrase_bank.generator.model import Encoded, EncoderDecoder


class Hypothesis(NamedTuple):
    words: tuple[int, ...]
    log_probability: float
    """Of the words and the end token."""


def boosted(logits: Tensor, in_document: Tensor, boost: float) -> Tensor:
    """Log-probabilities, after those of the document's words are multiplied by `boost`."""
    return (logits + in_document * math.log(boost)).log_softmax(dim=-1)


@dataclass(frozen=True, kw_only=True)
class BeamSearch:
    """The three masks have a cell for each word that the model scores."""

    model: EncoderDecoder
    start: int
    written: Tensor
    opens: Tensor
    closes: Tensor
    width: int
    max_words: int
    boost: float
    least_probability: float = 0.0

    @torch.inference_mode()
    def search(self, encoded: Encoded, in_document: Tensor) -> list[list[Hypothesis]]:
        """Every phrase that the beam held and that may end where it does; likeliest first."""
        documents, device = len(in_document), in_document.device
        floor = math.log(self.least_probability) if self.least_probability else -math.inf
        found: list[list[Hypothesis]] = [[] for _ in range(documents)]
        rows = torch.arange(documents, device=device)[:, None]
        words = torch.full((documents, 1, 1), self.start, device=device)
        scores = torch.zeros(documents, 1, device=device)
        state = self.model.first_state(encoded, 1)
        for length in range(self.max_words + 1):
            features, state = self.model.decode(encoded, words[..., -1:], state)
            logits = self.model.logits(features[:, :, 0])
            totals = boosted(logits, in_document[:, None], self.boost).add_(scores[..., None])

            ended = totals[..., END]
            whole = self.closes[words[..., -1]] & (ended > floor)
            cells = (whole.nonzero()[:, 0], words[whole][:, 1:], ended[whole])
            for document, phrase, score in zip(*(c.tolist() for c in cells), strict=True):
                found[document].append(Hypothesis(tuple(phrase), score))
            if length == self.max_words:
                break

            totals += torch.where(self.written if length else self.opens, 0, -math.inf)
            totals.scatter_(2, words, -math.inf)
            scores, best = totals.flatten(1).topk(min(self.width, totals[0].numel()))
            live = int((scores > floor).sum(dim=1).max())
            if not live:
                break
            scores, best = scores[:, :live], best[:, :live]
            beams, next_words = best // totals.shape[2], best % totals.shape[2]
            words = torch.cat([words[rows, beams], next_words[..., None]], dim=-1)
            state = state[0][rows, beams], state[1][rows, beams]
        return [sorted(own, key=lambda one: (-one.log_probability, one.words)) for own in found]
