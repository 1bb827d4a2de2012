"""Features and checks that need nothing but a phrase, its document and the embedder."""

import numpy as np

from keyphrase_toolkit.index.lookup import hashes_of
from keyphrase_toolkit.ranking.candidates import Candidates, feature, objects
from keyphrase_toolkit.ranking.selection import check

# A short list leaves out a mere part of a chosen phrase if it scores below this. Whoever asks
# for a long one wants recall.
_WEAK, _SHORT_LIST = 0.4, 20


@feature
def bias(candidates: Candidates) -> np.ndarray:
    return np.ones(len(candidates))


@feature
def key_hash(candidates: Candidates) -> np.ndarray:
    return hashes_of(candidates["key"])


@feature
def spans(candidates: Candidates) -> np.ndarray:
    return objects(tuple(map(a.span_at, found)) for a, found in candidates.each("occurrences"))


@feature
def term_id(candidates: Candidates) -> np.ndarray:
    return np.full(len(candidates), None)


@feature
def single(candidates: Candidates) -> np.ndarray:
    """Whether the key has one stem."""
    return np.array([" " not in key for key in candidates["key"]])


@feature
def no_spans(candidates: Candidates) -> np.ndarray:
    return objects([()] * len(candidates))


@feature
def embedding(candidates: Candidates) -> np.ndarray:
    return candidates.batch.embedder.embed_phrases([text.lower() for text in candidates["text"]])


@check
def is_absent(candidates: Candidates, row: int, chosen: list[int]) -> bool:
    analysis = candidates.batch.analyses[candidates.owners[row]]
    return not analysis.contains(candidates["key"][row], candidates["text"][row])


@check
def adds_enough(candidates: Candidates, row: int, chosen: list[int]) -> bool:
    """After "heat pump", a weak "pump" adds little unless the text also uses it on its own."""
    if candidates["score"][row] >= _WEAK or candidates.batch.count > _SHORT_LIST:
        return True
    keys, reach = candidates["key"], dict[int, int]()
    for other in chosen:
        if keys[row] in keys[other] and f" {keys[row]} " in f" {keys[other]} ":
            for start, end in candidates["occurrences"][other]:
                reach |= {word: max(end, reach.get(word, 0)) for word in range(start, end)}
    return not reach or any(reach.get(a, 0) < b for a, b in candidates["occurrences"][row])


@check
def not_nested(candidates: Candidates, row: int, chosen: list[int]) -> bool:
    """Whether no chosen phrase lies inside this one, or holds it."""
    key, *others = (f" {key} " for key in candidates["key"][[row, *chosen]])
    return not any(key in other or other in key for other in others)
