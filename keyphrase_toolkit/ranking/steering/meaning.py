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
from keyphrase_toolkit.core.vocabulary import Term
from keyphrase_toolkit.index.embedding import Embedder, load_embedder
from keyphrase_toolkit.index.static_embedding import StaticEmbedder, load_static_embedder
from keyphrase_toolkit.ranking.steering.terms import MOST_UNPREPARED, TermIndex
from keyphrase_toolkit.runtime.progress import batches, progress_bar

MOST_EMBEDDED = 100_000
_TERMS_AT_ONCE = 4096


class TermVectors:
    def __init__(self, index: TermIndex, embedder: Embedder) -> None:
        self.index, self.embedder = index, embedder
        self.is_static = isinstance(embedder, StaticEmbedder)
        kind = f"{type(embedder).__name__} {embedder.model_name} {embedder.version}"
        cells = index.prepared(kind, self._table)["cell"].to_numpy()
        self.vectors = cells.reshape(len(index.terms), -1)

    def _table(self) -> pa.Table:
        terms, shown = self.index.terms, len(self.index.terms) > MOST_UNPREPARED
        vectors = np.empty((len(terms), self.embedder.dimensions), np.float32)
        with progress_bar("Embedding", "terms", len(terms), show=shown) as bar:
            for rows in batches(range(len(terms)), _TERMS_AT_ONCE):
                vectors[rows] = self.embedder.embed([self._text_of(terms[row]) for row in rows])
                bar.update(len(rows))
        return pa.table({"cell": vectors.ravel()})

    def _text_of(self, term: Term) -> str:
        """Where the labels are in another language, a synonym may be a translation."""
        is_foreign = not term.language and self.index.has_foreign_labels
        return term.synonyms[0] if is_foreign and term.synonyms else term.label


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
            f"terms are not found across languages. The vocabulary's labels are not in {language} "
            f"(but in {index.label_language}), so a term needs a synonym that is"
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
