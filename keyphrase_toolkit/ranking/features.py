"""Features and checks that need nothing but a phrase, its document and the embedder."""

import numpy as np

from keyphrase_toolkit.index.lookup import hashes_of
from keyphrase_toolkit.ranking.candidates import Candidates, feature, objects
from keyphrase_toolkit.ranking.selection import check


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
def vector(candidates: Candidates) -> np.ndarray:
    return candidates.batch.embedder.embed_phrases([text.lower() for text in candidates["text"]])


@check
def is_absent(candidates: Candidates, row: int, chosen: list[int]) -> bool:
    analysis = candidates.batch.analyses[candidates.owners[row]]
    return not analysis.contains(candidates["key"][row], candidates["text"][row])
