"""Near-duplicates: phrases of one list that lie inside each other, or name one concept."""

from dataclasses import dataclass

import numpy as np

from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.ranking.concepts import concept_of_text
from keyphrase_toolkit.ranking.selection import check

# Whoever asks for more phrases than this wants recall, and gets the nested ones too.
_LONGEST_SHORT_LIST = 20
# A term takes the place of one of its words if it has this share of the word's uses. A head needs
# less, since "the spill" is how a text refers back to "oil spill".
_SHARE_OF_MODIFIER, _SHARE_OF_HEAD = 1 / 2, 1 / 3
# How often the longer of two nested phrases must occur for both to stay.
_LEAST_BESIDE_PHRASE, _LEAST_BESIDE_WORD = 2, 3


@dataclass(frozen=True)
class PresentConcepts:
    """Those of each document's present phrases, for the ranking of its absent ones."""

    concepts: list[set[str]]


def whole_terms(candidates: Candidates) -> Candidates:
    """Let a term that recurs change scores with a word of its own that has a better one."""
    keys, scores = candidates["key"].tolist(), candidates["score"].tolist()
    counts, owners = list(map(len, candidates["occurrences"])), candidates.owners.tolist()
    words = {(owners[row], key): row for row, key in enumerate(keys) if " " not in key}
    terms = [row for row, key in enumerate(keys) if counts[row] > 1 and " " in key]
    for term in sorted(terms, key=scores.__getitem__, reverse=True):
        *modifiers, head = keys[term].split()
        shares = dict.fromkeys(modifiers, _SHARE_OF_MODIFIER) | {head: _SHARE_OF_HEAD}
        rows = ((words.get((owners[term], word)), share) for word, share in shares.items())
        rivals = [
            row for row, share in rows if row is not None and counts[term] >= share * counts[row]
        ]
        best = max([term, *rivals], key=scores.__getitem__)
        scores[term], scores[best] = scores[best], scores[term]
    return candidates.with_columns(score=np.array(scores))


@check
def no_near_duplicate(candidates: Candidates, row: int, chosen: list[int]) -> bool:
    """Whether, of this phrase and any chosen one inside or around it, each has uses of its own."""
    if candidates.batch.count > _LONGEST_SHORT_LIST:
        return True
    keys, occurrences = candidates["key"], candidates["occurrences"]
    key = keys[row]
    for other in chosen:
        if key in keys[other] or keys[other] in key:
            (part, uses), (whole, count) = sorted(
                ((keys[r], len(occurrences[r])) for r in (row, other)),
                key=lambda pair: len(pair[0]),
            )
            if (
                part != whole
                and f" {part} " in f" {whole} "
                and not _stands_apart(part, uses - count, whole, count)
            ):
                return False
    return True


def _stands_apart(part: str, uses_apart: int, whole: str, count: int) -> bool:
    if " " in part:
        return count >= _LEAST_BESIDE_PHRASE and uses_apart > 0
    return count >= _LEAST_BESIDE_WORD and uses_apart > count and not whole.endswith(f" {part}")


@check
def new_concept(candidates: Candidates, row: int, chosen: list[int]) -> bool:
    """Whether an absent phrase is not just another spelling of a listed one."""
    batch, texts = candidates.batch, candidates["text"][[row, *chosen]]
    concept, *others = (concept_of_text(text, batch.language.code) for text in texts)
    present = (
        batch[PresentConcepts].concepts[candidates.owners[row]] if PresentConcepts in batch else ()
    )
    return concept not in others and concept not in present
