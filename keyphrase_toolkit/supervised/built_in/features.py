"""What the built-in ranker knows of a present phrase. Most features are several columns.

None of them grows with the bank's size, so that one ranker serves a sentence and a large corpus.
"""

import math
import zlib
from functools import cache

import numpy as np
from scipy.special import logit

from keyphrase_toolkit.core.settings import BUILT_IN_VECTORS
from keyphrase_toolkit.index.sparse import bounds_of, ranges
from keyphrase_toolkit.index.static_embedding import StaticEmbedder, load_static_embedder, unit
from keyphrase_toolkit.index.word_table import WordTable
from keyphrase_toolkit.ranking.batch import Batch, per_batch
from keyphrase_toolkit.ranking.candidates import Candidates, feature
from keyphrase_toolkit.ranking.pipeline import Linear
from keyphrase_toolkit.text.grammar.base import WordClass
from keyphrase_toolkit.text.languages import Language
from phrase_bank.features.occurrences import in_batch
from phrase_bank.features.vectors import document_sums, word_sums
from phrase_bank.parts import mentions_of

# Its own copy of the weights, since the ranker was trained on what these give.
HAND_SET = Linear(
    {
        "bias": -2.0,
        "log_prominence": 0.35,
        "recurring_term": 0.35,
        "shipped_similarity": 1.2,
        "commonness": -0.5,
        "termhood": 0.5,
        "extra_words": -0.3,
        "log_completeness": 0.55,
        "log_earliness": 0.18,
        "log_word_uses": 0.18,
        "log_title_rate": 0.18,
        "unique_in_post": -1.5,
        "complaint": 1.0,
    }
)
_CLASSES = np.frombuffer("".join(WordClass).encode(), np.uint8)
_HASH = 6
"""The column of `_traits_of` that has the hash of the stem, in the 24 bits that a float holds."""


@feature
def hand_set_log_odds(candidates: Candidates) -> np.ndarray:
    """Much as the fast preset's. A ranker that starts from these carries over to other genres."""
    return logit(HAND_SET(candidates).clip(1e-6, 1 - 1e-6))


@feature
def places(candidates: Candidates) -> np.ndarray:
    """How often and where the phrase occurs."""
    lengths = np.diff(mentions_of(candidates.batch).first_words)[candidates.owners]
    first, title, count = candidates["first"][:, 0], candidates["title_length"], candidates["count"]
    last = np.fromiter((places[-1][0] for places in candidates["tagged"]), int)
    in_text = np.array(
        [
            sum(start > n for start, _ in p)
            for p, n in zip(candidates["tagged"], title.tolist(), strict=True)
        ]
    )
    return np.column_stack(
        [
            *(np.log(count), count == 1, np.log(count / lengths) / 3, np.log1p(in_text)),
            *(first < title, first == 0, candidates["first"][:, 1] == title, title > 0),
            *(
                candidates["log_earliness"],
                first / lengths,
                last / lengths,
                (last - first) / lengths,
            ),
            *(
                np.minimum(candidates["wholes"] / count, 1),
                candidates["alone"],
                candidates["plain"],
            ),
            *(
                candidates["has_acronym"],
                np.log(lengths.clip(20, 1000)) - 5,
                candidates["conversational"],
            ),
        ]
    )


@feature
def bank_statistics(candidates: Candidates) -> np.ndarray:
    holders, documents = candidates["holders"], candidates["bank_documents"]
    return np.column_stack(
        [
            np.log((holders + 0.5) / (documents + 50) + 1e-3) / 2 + 2,
            np.log1p(np.minimum(holders, 30)),
            np.log1p(np.minimum(documents, 1000)) / 4,
            candidates["log_completeness"],
            candidates["log_title_rate"],
        ]
    )


@feature
def word_statistics(candidates: Candidates) -> np.ndarray:
    """The phrase's length, and its words' shapes, frequencies and uses in the document."""
    starts, ends = in_batch(candidates, "best_spelled")
    cells, sizes = _word_columns(candidates.batch), ends - starts
    inside, firsts = cells[ranges(starts, sizes)], bounds_of(sizes)[:-1]
    means, least = (
        np.add.reduceat(inside, firsts) / sizes[:, None],
        np.minimum.reduceat(inside, firsts),
    )
    length = np.minimum(candidates["words"], 5)[:, None] == np.arange(1, 6)
    return np.column_stack(
        [
            length,
            means,
            least,
            cells[ends - 1],
            candidates["commonness"] / 2,
            candidates["termhood"],
        ]
    )


@feature
def word_classes(candidates: Candidates) -> np.ndarray:
    """Of the phrase's first and last words, and of those before and after it."""
    classes = np.frombuffer(f"{''.join(mentions_of(candidates.batch).classes)}x".encode(), np.uint8)
    return (classes[_edges(candidates)][..., None] == _CLASSES).reshape(len(candidates), -1)


@feature
def word_vectors(candidates: Candidates) -> np.ndarray:
    """Of the phrase and of its last word."""
    ends = in_batch(candidates, "first_named")[1]
    last = word_sums(candidates.batch, _shipped(), ends - 1, np.ones_like(ends))
    return np.hstack([candidates["shipped_vector"], last])


@feature
def shipped_vector(candidates: Candidates) -> np.ndarray:
    starts, ends = in_batch(candidates, "first_named")
    return word_sums(candidates.batch, _shipped(), starts, ends - starts)


@feature
def shipped_document_vector(candidates: Candidates) -> np.ndarray:
    return document_sums(candidates.batch, _shipped())[candidates.owners]


@feature
def shipped_similarity(candidates: Candidates) -> np.ndarray:
    return np.einsum(
        "ij,ij->i", candidates["shipped_vector"], candidates["shipped_document_vector"]
    )


@feature
def centrality(candidates: Candidates) -> np.ndarray:
    """The phrase's cosines with the title and with the other phrases, and its lead over those."""
    batch, vectors, odds = (
        candidates.batch,
        candidates["shipped_vector"],
        candidates["hand_set_log_odds"],
    )
    mentions = mentions_of(batch)
    titles = word_sums(batch, _shipped(), mentions.first_words[:-1], mentions.title_lengths)
    weighted = vectors * np.exp(odds - _of_document(candidates, np.maximum, odds))[:, None]
    others = unit(_of_document(candidates, np.add, weighted) - weighted)
    cosines = [np.einsum("ij,ij->i", vectors, v) for v in (titles[candidates.owners], others)]
    return np.column_stack(
        [
            *cosines,
            *_against_rivals(candidates, candidates["shipped_similarity"]),
            *_against_rivals(candidates, odds / 2),
        ]
    )


@feature
def transformer_view(candidates: Candidates) -> np.ndarray:
    """The word ranker's log-odds and the transformer's relatedness, in their context."""
    related, ones = candidates["relatedness"], np.ones(len(candidates))
    mean = _of_document(candidates, np.add, related) / _of_document(candidates, np.add, ones)
    others = [
        candidates[n] for n in ("shipped_similarity", "several_words", "conversational", "in_title")
    ]
    odds = _against_rivals(candidates, candidates["word_log_odds"] / 2)
    return np.column_stack(
        [
            *_against_rivals(candidates, 3 * related),
            3 * (related - mean),
            *odds,
            *others,
            np.log(candidates["count"]),
        ]
    )


@feature
def general_view(candidates: Candidates) -> np.ndarray:
    """What means the same in every language: length, repetition and the unsupervised score."""
    starts, ends = in_batch(candidates, "best_spelled")
    sizes, firsts = ends - starts, bounds_of(ends - starts)[:-1]
    uses = _word_columns(candidates.batch)[ranges(starts, sizes), -2:]
    return np.column_stack(
        [
            np.minimum(candidates["words"], 4)[:, None] == np.arange(1, 5),
            np.add.reduceat(uses, firsts) / sizes[:, None],
            candidates["log_word_uses"],
            candidates["commonness"] / 2,
            *_against_rivals(candidates, candidates["unsupervised_log_odds"] / 2),
        ]
    )


def _against_rivals(candidates: Candidates, values: np.ndarray) -> list[np.ndarray]:
    """Return the values, and how far each is from the best in its document."""
    return [values, values - _of_document(candidates, np.maximum, values)]


def _of_document(candidates: Candidates, reduction: np.ufunc, values: np.ndarray) -> np.ndarray:
    _, firsts, places = np.unique(candidates.owners, return_index=True, return_inverse=True)
    return reduction.reduceat(values, firsts)[places]


def _edges(candidates: Candidates) -> np.ndarray:
    """Return the words at and around the first occurrence; -1 beyond the document's ends."""
    starts, ends = in_batch(candidates, "first_named")
    bounds = mentions_of(candidates.batch).first_words
    before = np.where(starts > bounds[candidates.owners], starts - 1, -1)
    after = np.where(ends < bounds[candidates.owners + 1], ends, -1)
    return np.column_stack([starts, ends - 1, before, after])


@per_batch
def _word_columns(batch: Batch) -> np.ndarray:
    """Return each word's shape and frequency, its uses, and whether the title has it."""
    mentions, traits = mentions_of(batch), _word_traits(batch)
    owners = np.repeat(np.arange(len(batch)), np.diff(mentions.first_words))
    _, stems, uses = np.unique(
        owners << 24 | traits[:, _HASH].astype(int), return_inverse=True, return_counts=True
    )
    in_title = np.arange(len(owners)) < (mentions.first_words[:-1] + mentions.title_lengths)[owners]
    titled = np.bincount(stems, in_title) > 0
    return np.column_stack([traits[:, :_HASH], np.log(uses[stems]), titled[stems]])


@per_batch
def _word_traits(batch: Batch) -> np.ndarray:
    forms, numbers = mentions_of(batch).numbered_forms
    return _traits_table(batch.language).rows(forms)[numbers]


@cache
def _traits_table(language: Language) -> WordTable:
    return WordTable(lambda forms: np.array([_traits_of(f, language) for f in forms], np.float32))


def _traits_of(form: str, language: Language) -> tuple[float, ...]:
    lower = form.lower()
    shape = (
        form.istitle(),
        form.isupper(),
        not form.isalpha(),
        lower.endswith("s"),
        min(len(form), 16) / 8,
    )
    zipf = math.log10(max(language.frequency(lower), 1e-8)) / 2 + 2.5
    return *shape, zipf, zlib.crc32((language.word_key(form) or form).encode()) >> 8


def _shipped() -> StaticEmbedder:
    """The word vectors that the ranker was trained with, whatever a bank's own are."""
    return load_static_embedder(BUILT_IN_VECTORS)
