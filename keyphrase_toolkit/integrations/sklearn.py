"""Keyphrases as features for scikit-learn."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from keyphrase_toolkit.api.extractors import make_extractor, with_learned_bank, with_open_bank
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError, SettingError
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.core.options import DEFAULTS, check_names, takes_options
from keyphrase_toolkit.core.settings import check_count
from keyphrase_toolkit.corpus.reading import Source, read_corpus
from keyphrase_toolkit.corpus.vocabulary import read_options
from keyphrase_toolkit.ranking.extractor import PipelineExtractor

Lists = list[Sequence[Keyphrase]]


class KeyphraseVectorizer(TransformerMixin, BaseEstimator):
    """Documents to a sparse matrix of scores, with a column for each keyphrase seen in `fit`.

    Args:
        min_df: The number of documents that a phrase needs to get a column.
        **options: As for `extract`. With no `bank` and no `model`, `fit` learns a bank from its
            documents; `y` is never read.

    >>> vectorizer = KeyphraseVectorizer(preset="fast", min_df=2)
    >>> vectorizer.fit(["A heat pump failed.", "Our heat pump works."]).get_feature_names_out()
    array(['heat pump'], dtype=object)
    """

    @takes_options
    def __init__(self, *, min_df: int = 1, **options: Any) -> None:
        self.min_df = min_df
        self.__dict__.update(DEFAULTS)
        self.set_params(**options)

    def set_params(self, **params: Any) -> Self:
        check_names(params.keys() - {"min_df"})
        return super().set_params(**params)

    def fit(self, X: Source, y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Source, y: object = None) -> csr_matrix:
        check_count("min_df", self.min_df)
        documents = _documents_in(X)
        options = read_options(**{name: getattr(self, name) for name in DEFAULTS})
        self._options = with_open_bank(with_learned_bank(options, documents))
        self._extractor: PipelineExtractor | None = None
        lists = self._label(documents)
        self._choose_columns(lists)
        return self._matrix(lists)

    def transform(self, X: Source) -> csr_matrix:
        check_is_fitted(self)
        return self._matrix(self._label(_documents_in(X)))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return each column's phrase, in its commonest spelling."""
        check_is_fitted(self)
        return np.array(self._names, dtype=object)

    def __getstate__(self) -> dict[str, Any]:
        """An extractor holds locks, so a copy makes its own."""
        return super().__getstate__() | {"_extractor": None}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _label(self, documents: list[Document]) -> Lists:
        self._extractor = self._extractor or make_extractor(self._options)
        return [result.keyphrases for result in self._extractor.label(documents, progress=False)]

    def _choose_columns(self, lists: Lists) -> None:
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for phrases in lists:
            for phrase in phrases:
                spellings[phrase.key][phrase.text] += 1
        keys = sorted(key for key, texts in spellings.items() if texts.total() >= self.min_df)
        if not keys:
            raise SettingError(
                f"no keyphrase was given to {self.min_df} or more of the documents",
                "Fit on more text, or lower min_df",
            )
        self.vocabulary_ = {key: column for column, key in enumerate(keys)}
        self._names = [spellings[key].most_common(1)[0][0] for key in keys]

    def _matrix(self, lists: Lists) -> csr_matrix:
        known = [[p for p in phrases if p.key in self.vocabulary_] for phrases in lists]
        scores = [phrase.score for phrases in known for phrase in phrases]
        columns = [self.vocabulary_[phrase.key] for phrases in known for phrase in phrases]
        rows = np.repeat(np.arange(len(known)), list(map(len, known)))
        return csr_matrix((scores, (rows, columns)), (len(known), len(self.vocabulary_)), float)


def _documents_in(X: Source) -> list[Document]:
    if isinstance(X, str) or not isinstance(X, Iterable):  # read_corpus would take it for a path
        raise CorpusError(
            f"expected several documents but got a {type(X).__name__}",
            "Put a text in a list, or open a file with read_corpus(path)",
        )
    return list(read_corpus(X))
