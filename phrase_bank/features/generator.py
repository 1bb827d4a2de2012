"""What a phrase gains under `paper` from the bank's generator, whichever source proposed it."""

import numpy as np

from keyphrase_toolkit.ranking.candidates import Candidates, feature
from phrase_bank.parts import generated_of


@feature
def generator_gain(candidates: Candidates) -> np.ndarray:
    """A factor: 1 for a phrase that the generator did not write."""
    gains = np.ones(len(candidates))
    for phrases, rows in zip(generated_of(candidates.batch), candidates.by_document(), strict=True):
        if by_key := {phrase.key: phrase.gain for phrase in phrases}:
            gains[rows] = [by_key.get(key, 1) for key in candidates["key"][rows]]
    return gains


@feature
def merged_rank_score(candidates: Candidates) -> np.ndarray:
    return (candidates["rank_score"] * candidates["generator_gain"]).clip(max=1)
