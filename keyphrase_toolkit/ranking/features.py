"""Features and checks that need nothing but a phrase, its document and the embedder."""

import numpy as np

from keyphrase_toolkit.core.document import stable_hash
from keyphrase_toolkit.index.lookup import hashes_of
from keyphrase_toolkit.ranking.candidates import Candidates, feature, objects
from keyphrase_toolkit.ranking.selection import check
from keyphrase_toolkit.runtime.memo import memoised

_LEAST_LISTED, _WEAK = 5, 0.22

_key_hash = memoised(stable_hash)


@feature
def bias(candidates: Candidates) -> np.ndarray:
    return np.ones(len(candidates))


@feature
def key_hash(candidates: Candidates) -> np.ndarray:
    return hashes_of(candidates["key"], _key_hash)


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
def no_padding(candidates: Candidates, row: int, chosen: list[int]) -> bool:
    """Unless the user asks for a number, a short text's list is not filled up with weak phrases."""
    is_wanted = candidates.batch.options.top_k is not None or len(chosen) < _LEAST_LISTED
    return is_wanted or candidates["score"][row] >= _WEAK


@check
def not_nested(candidates: Candidates, row: int, chosen: list[int]) -> bool:
    """Whether no chosen phrase lies inside this one, or holds it."""
    key, *others = (f" {key} " for key in candidates["key"][[row, *chosen]])
    return not any(key in other or other in key for other in others)
