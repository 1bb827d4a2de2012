"""Features and checks of a phrase that its document lacks."""

import numpy as np

from keyphrase_toolkit.core.document import Genre
from keyphrase_toolkit.ranking.candidates import Candidates, feature, objects
from keyphrase_toolkit.ranking.selection import check
from keyphrase_toolkit.text.grammar.complaints import FAILURES, FAULTS
from keyphrase_toolkit.text.grammar.word_lists import NEGATED_BE, NEGATED_DO, NEGATIONS
from phrase_bank.features.frequencies import bank_count
from phrase_bank.features.termhood import STOCK_PHRASE
from phrase_bank.parts import GENERATOR, NEAREST, NEIGHBOURS, SCATTERED, BankParts, mentions_of

# Below this a guess is noise.
_LEAST_RELATEDNESS = 0.1
# Words as common as "approach" suit every document a little, so they must suit this one well.
_EVERYDAY_WORD, _LEAST_FOR_EVERYDAY_WORDS = 2.0, 0.25
# A phrase is the neighbours' if at least this share of them holds it.
_NEIGHBOURS_SHARE = 0.01
# What a stem counts for in a generated phrase's TF if the document lacks it.
_MISSING_STEM = 0.5
_DENIALS = NEGATIONS - {"non"} | NEGATED_DO | NEGATED_BE
_COMPLAINTS = _DENIALS | FAULTS | FAILURES | {"twice"}


@feature
def has_noun_phrases(candidates: Candidates) -> np.ndarray:
    """A text with none gives no ground for a guess."""
    batch = candidates.batch
    return np.bincount(mentions_of(batch).owner, minlength=len(batch))[candidates.owners] > 0


@feature
def frequent(candidates: Candidates) -> np.ndarray:
    """Whether the bank has the phrase often enough to offer it itself."""
    return candidates.batch[BankParts].rules.frequent_enough(candidates["row"])


@feature
def log_votes(candidates: Candidates) -> np.ndarray:
    """From the neighbours' share that holds the phrase, plus the generator's probability."""
    votes = candidates["neighbour_share"] + candidates.get("generator_probability")
    return np.log(votes + 0.003 * candidates["frequent"])


@feature
def log_titles(candidates: Candidates) -> np.ndarray:
    return np.log1p(bank_count(candidates, "in_title"))


@feature
def coverage(candidates: Candidates) -> np.ndarray:
    """The share of the phrase's terms that the document has."""
    keys, held = candidates["key"].tolist(), list[int]()
    for analysis, rows in zip(candidates.batch.analyses, candidates.by_document(), strict=True):
        held += map(len, map(set(analysis.terms).intersection, map(str.split, keys[rows])))
    shares = np.minimum(np.array(held) / bank_count(candidates, "terms").clip(min=1), 1)
    # The generator coins phrases from the document's words, so having them proves nothing.
    return shares * candidates["frequent"]


@feature
def lone_word(candidates: Candidates) -> np.ndarray:
    """Whether it is one term. Posts are spared, since their tags are mostly single words."""
    return (bank_count(candidates, "terms") < 2) & ~candidates["conversational"]


@feature
def related_enough(candidates: Candidates) -> np.ndarray:
    is_everyday = candidates["commonness"] > _EVERYDAY_WORD
    least = np.where(is_everyday, _LEAST_FOR_EVERYDAY_WORDS, _LEAST_RELATEDNESS)
    return candidates["relatedness"] >= least


@feature
def no_stock_phrase(candidates: Candidates) -> np.ndarray:
    """False for "future research" and its like, which every text suits and no title has."""
    return candidates["termhood"] > STOCK_PHRASE


@feature
def strongest_source(candidates: Candidates) -> np.ndarray:
    shares = candidates["neighbour_share"]
    reasons = {
        GENERATOR: (candidates.get("generator_probability") > shares) | ~candidates["frequent"],
        SCATTERED: candidates["coverage"] == 1,
        NEIGHBOURS: (shares >= _NEIGHBOURS_SHARE) | (candidates.get("is_nearest") == 0),
    }
    return objects(np.select(list(reasons.values()), list(reasons), NEAREST).tolist())


@feature
def absent_count(candidates: Candidates) -> np.ndarray:
    """AutoKeyGen's TF of an absent phrase."""
    return np.maximum(
        candidates["rarest_stem_count"], _MISSING_STEM * (candidates["source"] == GENERATOR)
    )


@feature
def estimated_holders(candidates: Candidates) -> np.ndarray:
    """For a new phrase, those of its rarest word: with none, it would outrank the bank's."""
    index, holders = (
        candidates.batch[BankParts].tables.neighbours,
        bank_count(candidates, "documents"),
    )
    for row in np.flatnonzero(holders == 0):
        counts = index.document_frequencies(index.term_rows(candidates["key"][row].split()))
        holders[row] = min(counts[counts > 0], default=0)
    return holders


@check
def may_be_offered(candidates: Candidates, row: int, chosen: list[int]) -> bool:
    batch, key, text = candidates.batch, candidates["key"][row], candidates["text"][row]
    analysis = batch.analyses[candidates.owners[row]]
    return batch[BankParts].rules.may_offer(candidates["row"][row], key, text, analysis)


@check
def asserts_nothing(candidates: Candidates, row: int, chosen: list[int]) -> bool:
    """False for another writer's complaint or denial, which this document does not make."""
    words = set(candidates["text"][row].lower().split())
    is_article = candidates.batch.analyses[candidates.owners[row]].genre == Genre.ARTICLE
    return words.isdisjoint(_DENIALS if is_article else _COMPLAINTS)
