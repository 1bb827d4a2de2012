"""Features from vectors. A preset says how a phrase's `vector` and a `document_vector` are made."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.index.sparse import bounds_of, ranges
from keyphrase_toolkit.index.static_embedding import StaticEmbedder, unit
from keyphrase_toolkit.ranking.batch import Batch, per_batch
from keyphrase_toolkit.ranking.candidates import Candidates, feature
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.words import BREAK
from phrase_bank.features.frequencies import bank_count
from phrase_bank.features.occurrences import OPENING, in_batch
from phrase_bank.parts import BankParts, mentions_of
from phrase_bank.tables import LEAST_REPEATS

PASSAGE_WORDS, _MOST_PASSAGES = 110, 8
_ROWS_AT_ONCE = 8192


@feature
def similarity(candidates: Candidates) -> np.ndarray:
    """The cosine of the phrase's vector and the document's, or a distilled estimate of it."""
    if len(candidates) <= _ROWS_AT_ONCE:
        documents = Candidates(candidates.batch, candidates.owners)["document_vector"]
        return np.einsum("ij,ij->i", candidates["vector"], documents)
    firsts = range(0, len(candidates), _ROWS_AT_ONCE)
    return np.concatenate(
        [similarity(candidates.take(slice(n, n + _ROWS_AT_ONCE))) for n in firsts]
    )


@feature
def relatedness(candidates: Candidates) -> np.ndarray:
    """`similarity`, rescaled so that unrelated texts get about 0 with any model."""
    return candidates.batch.embedder.relatedness(candidates["similarity"])


@feature
def stored_relatedness(candidates: Candidates) -> np.ndarray:
    """`relatedness` by the bank's vectors, for thousands of rows. A rare phrase's cosine is 0."""
    batch, frequent = candidates.batch, candidates["frequent"]
    documents = Candidates(batch, range(len(batch)))["document_vector"]
    rows, places = np.unique(candidates["row"][frequent], return_inverse=True)
    blocks = np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)
    products = [batch[BankParts].vectors.of_rows(block) @ documents.T for block in blocks]
    cosines = np.zeros(len(candidates))
    cosines[frequent] = np.concatenate(products)[places, candidates.owners[frequent]]
    return batch.embedder.relatedness(cosines)


@feature
def stored_vector(candidates: Candidates) -> np.ndarray:
    """The bank's vector if it has one for this spelling, and else the model's."""
    return _stored_or(candidates.batch.embedder.embed_phrases, candidates, candidates["row"])


@feature
def distilled_vector(candidates: Candidates) -> np.ndarray:
    """The bank's vector if the phrase recurs there, and else the distilled encoder's.

    A small saved bank has the others' too, but must rank as one that was just learned does.
    """
    uses = np.maximum(bank_count(candidates, "alone"), bank_count(candidates, "plain"))
    rows = np.where(uses >= LEAST_REPEATS, candidates["row"], MISSING)
    return _stored_or(candidates.batch.embedder.embed_distilled, candidates, rows)


@feature
def passages_vector(candidates: Candidates) -> np.ndarray:
    return _passage_vectors(candidates.batch)[candidates.owners]


@feature
def phrase_word_sum(candidates: Candidates) -> np.ndarray:
    starts, ends = in_batch(candidates, "first_named")
    return word_sums(candidates.batch, candidates.batch.embedder, starts, ends - starts)


@feature
def document_word_sum(candidates: Candidates) -> np.ndarray:
    return document_sums(candidates.batch, candidates.batch.embedder)[candidates.owners]


def _stored_or(
    embed: Callable[[list[str]], np.ndarray], candidates: Candidates, rows: np.ndarray
) -> np.ndarray:
    bank, texts = candidates.batch[BankParts], candidates["text"].tolist()
    return bank.vectors.of_spellings(bank.tables, rows, texts, embed)


@per_batch
def _passage_vectors(batch: Batch) -> np.ndarray:
    """An opening says what the text is about, so it counts as much as all the rest."""
    documents = batch.embedder.embed_passages(list(map(_passages, batch.analyses)))
    return unit(np.array([p[0] + (p[1:].mean(axis=0) if len(p) > 1 else 0) for p in documents]))


def _passages(analysis: Analysis) -> list[str]:
    """Return the opening and, if the text is longer than an abstract, passages up to its end."""
    words = [form.replace(BREAK, ".") for form in analysis.forms[not analysis.title_length :]]
    count = min(len(words) // (2 * PASSAGE_WORDS) + 1, _MOST_PASSAGES)
    count = count if len(words) > 3 * PASSAGE_WORDS else 1
    starts = np.linspace(0, max(len(words) - PASSAGE_WORDS, 0), count, dtype=int)
    passages = (words[start : start + PASSAGE_WORDS] for start in starts)
    return [" ".join(analysis.language.glued(passage)) for passage in passages]


@per_batch
def document_sums(batch: Batch, embedder: Embedder) -> np.ndarray:
    """Return the sum of each document's word vectors, in which early words weigh most."""
    bounds = mentions_of(batch).first_words
    lengths = np.diff(bounds)
    places = ranges(np.zeros_like(lengths), lengths)
    return word_sums(batch, embedder, bounds[:-1], lengths, 1 / (places + OPENING))


def word_sums(
    batch: Batch,
    embedder: Embedder,
    starts: np.ndarray,
    lengths: np.ndarray,
    weights: np.ndarray | None = None,
) -> np.ndarray:
    """Return a unit vector for each run of the batch's words."""
    words, vectors = (
        mentions_of(batch).numbered_forms[1][ranges(starts, lengths)],
        _word_vectors(batch, embedder),
    )
    shares = np.ones(len(words)) if weights is None else weights
    cells = (shares.astype(np.float32), words, bounds_of(lengths))
    return unit(csr_array(cells, shape=(len(starts), len(vectors))) @ vectors)


@per_batch
def _word_vectors(batch: Batch, embedder: Embedder) -> np.ndarray:
    assert isinstance(embedder, StaticEmbedder)
    return embedder.word_vectors(mentions_of(batch).numbered_forms[0])
