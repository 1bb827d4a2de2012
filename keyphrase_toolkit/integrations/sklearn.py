"""Keyphrases as features for scikit-learn."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from keyphrase_toolkit.api.method import Folder
from keyphrase_toolkit.api.tiers import Tier
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError, SettingError
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.core.settings import check_count
from keyphrase_toolkit.corpus.reading import Source, read_corpus
from phrase_bank.bank import PhraseBank

if TYPE_CHECKING:
    from keyphrase_toolkit.api.tiers import AnyExtractor

Lists = list[Sequence[Keyphrase]]


class KeyphraseVectorizer(TransformerMixin, BaseEstimator):
    """Documents to a sparse matrix of scores, with a column for each keyphrase seen in `fit`.

    With no `bank` and no `model`, `fit` learns a bank from its documents; `y` is never read.
    A phrase needs `min_df` documents to get a column. `options` are the extractor's, such as
    `top_k`, and a grid search can vary them like any other parameter.
    """

    def __init__(
        self,
        *,
        bank: PhraseBank | Folder | None = None,
        model: Folder | None = None,
        min_df: int = 1,
        **options: Any,
    ) -> None:
        self.bank, self.model, self.min_df = bank, model, min_df
        self._options = options

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return super().get_params(deep) | self._options

    def set_params(self, **params: Any) -> Self:
        named = {name: params.pop(name) for name in super().get_params() if name in params}
        super().set_params(**named)
        self._options = self._options | params
        return self

    def fit(self, X: Source, y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Source, y: object = None) -> csr_matrix:
        check_count("min_df", self.min_df)
        documents = _documents_in(X)
        self._tier = Tier.open(self.bank, self.model, self._options, documents)
        self._extractor: AnyExtractor | None = None
        lists = self._label(documents)
        self._choose_columns(lists)
        return self._matrix(lists)

    def transform(self, X: Source) -> csr_matrix:
        check_is_fitted(self)
        return self._matrix(self._label(_documents_in(X)))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Each column's phrase, in its commonest spelling."""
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
        self._extractor = self._extractor or self._tier.extractor()
        return [own.keyphrases for own in self._extractor.label(documents, progress=False)]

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
