"""Features from the bank's counts. They leave the document itself out."""

from functools import cache

import numpy as np

from keyphrase_toolkit.core.document import fingerprint
from keyphrase_toolkit.index.lookup import MISSING, find_rows, values_at
from keyphrase_toolkit.ranking.batch import Batch, per_batch
from keyphrase_toolkit.ranking.candidates import Candidates, feature, objects
from keyphrase_toolkit.text.languages import ENGLISH
from phrase_bank.parts import BankParts, mentions_of, votes_of

# In RankScore, this keeps a zero factor from erasing the other one.
_LEAST_FACTOR = 0.01


@feature
def row(candidates: Candidates) -> np.ndarray:
    """The phrase's row in the bank, or `MISSING`."""
    return find_rows(candidates.batch[BankParts].tables.counts["hash"], candidates["key_hash"])


@feature
def bank_key(candidates: Candidates) -> np.ndarray:
    return objects(candidates.batch[BankParts].tables.strings("key", candidates["row"]))


@feature
def bank_spelling(candidates: Candidates) -> np.ndarray:
    return objects(candidates.batch[BankParts].tables.strings("text", candidates["row"]))


@feature
def bank_documents(candidates: Candidates) -> np.ndarray:
    size = len(candidates.batch[BankParts].tables.fingerprints)
    return size - _in_bank(candidates.batch)[candidates.owners]


@feature
def counted_in_bank(candidates: Candidates) -> np.ndarray:
    """Whether the bank's counts for the phrase include this very document."""
    return _in_bank(candidates.batch)[candidates.owners] & (candidates["row"] != MISSING)


@feature
def holders(candidates: Candidates) -> np.ndarray:
    """How many other documents hold the phrase."""
    return np.maximum(bank_count(candidates, "documents") - candidates["counted_in_bank"], 0)


@feature
def plain_holders(candidates: Candidates) -> np.ndarray:
    """The same by AutoKeyGen's pattern, for the phrases that it found."""
    plain = np.maximum(bank_count(candidates, "plain") - candidates["counted_in_bank"], 0)
    return np.where(candidates["plain"], plain, candidates["holders"])


@feature
def completeness(candidates: Candidates) -> np.ndarray:
    """1 for a whole noun phrase; for a part of one, how often it is whole in the bank."""
    batch, others = candidates.batch, candidates["holders"]
    whole = np.where(candidates["alone"], 1, (bank_count(candidates, "alone") + 0.5) / (others + 3))
    if batch.language is ENGLISH:
        return whole
    # Grammar cannot tell "reconnaissance de la parole" from "fin de la réunion", but use can.
    classes, firmness = mentions_of(batch).classes, cache(batch.language.grammar.firmness)
    places = zip(candidates.owners.tolist(), candidates["tagged"], strict=True)
    firm = np.array([firmness(classes[owner][slice(*tagged[0])]) for owner, tagged in places])
    titled = candidates["first"][:, 0] < candidates["title_length"]
    recurrences = candidates["count"] - 1 + others + titled
    return np.minimum(whole, (recurrences + firm) / (recurrences + 1))


@feature
def log_completeness(candidates: Candidates) -> np.ndarray:
    return np.log(candidates["completeness"])


@feature
def title_rate(candidates: Candidates) -> np.ndarray:
    """The share of the documents holding the phrase that have it in their title, smoothed."""
    starts = np.fromiter((tagged[0][0] for tagged in candidates["tagged"]), int)
    here = candidates["counted_in_bank"] & (starts < candidates["title_length"])
    titles = np.maximum(bank_count(candidates, "in_title") - here, 0)
    return (titles + 0.5) / (candidates["holders"] + 5)


@feature
def log_title_rate(candidates: Candidates) -> np.ndarray:
    return np.log(10 * candidates["title_rate"])


@feature
def neighbour_share(candidates: Candidates) -> np.ndarray:
    """The weighted share of the most similar documents that hold the phrase."""
    votes = votes_of(candidates.batch)
    return values_at(votes.shares, votes.find(candidates.owners, candidates["row"]))


@feature
def unique_in_post(candidates: Candidates) -> np.ndarray:
    """A post's longer phrases that no other document has are often mere turns of speech."""
    return candidates["conversational"] & candidates["several_words"] & (candidates["holders"] == 0)


@feature
def rank_score(candidates: Candidates) -> np.ndarray:
    """AutoKeyGen's sqrt(cosine × TF/|x| × log(N/DF)), where N and DF count the document itself."""
    rarity = np.log((candidates["bank_documents"] + 1) / (candidates["document_frequency"] + 1))
    share = candidates["count"] / candidates["document_words"]
    product = share * rarity.clip(min=_LEAST_FACTOR) * candidates["similarity"].clip(_LEAST_FACTOR)
    return np.sqrt(product).clip(max=1)


def bank_count(candidates: Candidates, name: str) -> np.ndarray:
    return values_at(candidates.batch[BankParts].tables.counts[name], candidates["row"])


@per_batch
def _in_bank(batch: Batch) -> np.ndarray:
    marks = np.array([fingerprint(analysis.document) for analysis in batch.analyses], np.uint64)
    return find_rows(batch[BankParts].tables.fingerprints, marks) != MISSING
