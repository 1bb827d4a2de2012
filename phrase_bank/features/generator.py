"""What a phrase gains from the bank's generator, whichever source proposed it."""

import numpy as np

from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.ranking.candidates import Candidates, feature
from phrase_bank.generator.suggester import PROPOSED, Suggester
from phrase_bank.parts import BankParts, generated_of, suggested_of


@feature
def log_suggester_ratio(candidates: Candidates) -> np.ndarray:
    """The suggester's chance of the phrase, against that of the last one that it proposes.

    As a ratio it changes a list's order more than its length. It is 0 with no suggester.
    """
    suggester = candidates.batch[BankParts].generator
    if not isinstance(suggester, Suggester):
        return np.zeros(len(candidates))
    chances, owners = suggested_of(candidates.batch, suggester), candidates.owners
    columns, size = suggester.columns_of(candidates["key_hash"]), chances.shape[1]
    own = np.where(columns == MISSING, 0, chances[owners, columns])
    last = np.partition(chances, place := max(size - PROPOSED, 0), axis=1)[owners, place]
    return np.log((own + 1 / size) / (last + 1 / size))  # less than an even share says nothing


@feature
def generator_gain(candidates: Candidates) -> np.ndarray:
    """Under `paper`, a factor: 1 for a phrase that the generator did not write."""
    gains = np.ones(len(candidates))
    for phrases, rows in zip(generated_of(candidates.batch), candidates.by_document(), strict=True):
        if by_key := {phrase.key: phrase.gain for phrase in phrases}:
            gains[rows] = [by_key.get(key, 1) for key in candidates["key"][rows]]
    return gains


@feature
def merged_rank_score(candidates: Candidates) -> np.ndarray:
    return (candidates["rank_score"] * candidates["generator_gain"]).clip(max=1)
