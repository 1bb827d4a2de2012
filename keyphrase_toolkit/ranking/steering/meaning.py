"""A vector for every term of a vocabulary, by which terms are found that a text does not name."""

import warnings
from functools import lru_cache

import numpy as np
import pyarrow as pa

from keyphrase_toolkit.core.errors import KptkWarning, spelled
from keyphrase_toolkit.core.settings import (
    BUILT_IN_VECTORS,
    DEFAULT_EMBEDDING_MODEL,
    MULTILINGUAL_EMBEDDING_MODEL,
    default_embedding_model,
)
from keyphrase_toolkit.index.embedding import Embedder, load_embedder
from keyphrase_toolkit.index.static_embedding import StaticEmbedder, load_static_embedder
from keyphrase_toolkit.ranking.steering.terms import MOST_UNPREPARED, TermIndex
from keyphrase_toolkit.runtime.progress import batches, progress_bar
from keyphrase_toolkit.storage.cache import cached_table

MOST_EMBEDDED = 100_000
_MANY = 0.1
_TERMS_AT_ONCE = 4096


class TermVectors:
    def __init__(self, index: TermIndex, embedder: Embedder) -> None:
        self.index, self.embedder = index, embedder
        self.is_static = isinstance(embedder, StaticEmbedder)
        texts = _texts_of(index)
        if len(texts) <= MOST_UNPREPARED:
            table = self._table(texts)
        else:  # by the texts, so that documents in several languages share one table
            model = [type(embedder).__name__, embedder.model_name, str(embedder.version)]
            table = cached_table([*model, "\n".join(texts)], lambda: self._table(texts))
        self.vectors = table["cell"].to_numpy().reshape(len(texts), -1)

    def _table(self, texts: list[str]) -> pa.Table:
        vectors = np.empty((len(texts), self.embedder.dimensions), np.float32)
        with progress_bar(
            "Embedding", "terms", len(texts), show=len(texts) > MOST_UNPREPARED
        ) as bar:
            for rows in batches(range(len(texts)), _TERMS_AT_ONCE):
                vectors[rows] = self.embedder.embed([texts[row] for row in rows])
                bar.update(len(rows))
        return pa.table({"cell": vectors.ravel()})


def _texts_of(index: TermIndex) -> list[str]:
    """Where the labels are in another language and many have synonyms, those are translations."""
    terms = index.terms
    translated = sum(bool(term.synonyms) and not term.language for term in terms)
    if index.has_foreign_labels and translated > _MANY * len(terms):
        return [t.synonyms[0] if t.synonyms and not t.language else t.label for t in terms]
    return [term.label for term in terms]


@lru_cache(maxsize=8)
def term_vectors(index: TermIndex, embedder: Embedder) -> TermVectors | None:
    """Embed with the preset's model, or with one like it that knows the labels' language."""
    code = index.language.code
    if len(index.terms) > MOST_EMBEDDED and not isinstance(embedder, StaticEmbedder):
        embedder = load_static_embedder(default_embedding_model(code, static=True))
    if isinstance(embedder, StaticEmbedder):
        # A transformer's input layer tells phrases apart, but does not know what they mean.
        is_weak = embedder.model_name == MULTILINGUAL_EMBEDDING_MODEL
        return None if is_weak else TermVectors(index, embedder)
    if index.has_foreign_labels and embedder.model_name == DEFAULT_EMBEDDING_MODEL:
        embedder = load_embedder(MULTILINGUAL_EMBEDDING_MODEL, embedder.device)
    return TermVectors(index, embedder)


@lru_cache(maxsize=8)
def warn_of_limits(index: TermIndex, embedder: Embedder) -> None:
    """Say, once, if terms cannot be found by their meaning, or not across languages."""
    terms, language = term_vectors(index, embedder), index.language.name
    if terms is None:
        limit = f"terms are found in {language} text by their words alone, and not by meaning"
    elif index.has_foreign_labels and terms.embedder.model_name == BUILT_IN_VECTORS:
        limit = (
            f"terms are not found across languages. The vocabulary's labels are not in {language}, "
            f"so a term needs a synonym that is"
        )
    else:
        return
    if len(index.terms) > MOST_EMBEDDED:
        message = f"with over {MOST_EMBEDDED:,} terms, {limit}."
    else:
        message = (
            f"with the fast preset, {limit}. {spelled('preset', 'default')} has no such limit."
        )
    warnings.warn(message, KptkWarning, stacklevel=2)
