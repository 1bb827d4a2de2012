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


class _Columns(dict[str, int]):
    """Each concept's column. A phrase's key also finds one: that of its commonest concept."""

    def __init__(self, by_concept: dict[str, int], by_key: dict[str, int]) -> None:
        super().__init__(by_concept)
        self._by_key = by_key

    def __missing__(self, key: str) -> int:
        return self._by_key[key]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self._by_key

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401


class KeyphraseVectorizer(TransformerMixin, BaseEstimator):
    """Documents to a sparse matrix of scores, with a column for each concept seen in `fit`.

    Args:
        min_df: The number of documents that a phrase needs to get a column.
        **options: As for `extract`. With no `bank` and no `model`, `fit` learns a bank from its
            documents; `y` is never read.

    >>> vectorizer = KeyphraseVectorizer(preset="fast", min_df=2)
    >>> vectorizer.fit(["We own a heat pump.", "Buy a heat pump."]).get_feature_names_out()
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
            for concept, phrase in _by_concept(phrases).items():
                spellings[concept][phrase.text] += 1
        concepts = sorted(name for name, texts in spellings.items() if texts.total() >= self.min_df)
        if not concepts:
            raise SettingError(
                f"no keyphrase was given to {self.min_df} or more of the documents",
                "Fit on more text, or lower min_df",
            )
        self._columns = columns = {concept: column for column, concept in enumerate(concepts)}
        keyed = Counter((p.key, p.concept) for ps in lists for p in ps if p.concept in columns)
        by_key = {key: columns[concept] for (key, concept), _ in reversed(keyed.most_common())}
        self.vocabulary_ = _Columns(columns, by_key)
        self._names = [spellings[concept].most_common(1)[0][0] for concept in concepts]

    def _matrix(self, lists: Lists) -> csr_matrix:
        known = [
            [p for p in _by_concept(ps).values() if p.concept in self._columns] for ps in lists
        ]
        scores = [phrase.score for phrases in known for phrase in phrases]
        columns = [self._columns[phrase.concept] for phrases in known for phrase in phrases]
        rows = np.repeat(np.arange(len(known)), list(map(len, known)))
        return csr_matrix((scores, (rows, columns)), (len(known), len(self._columns)), float)


def _by_concept(phrases: Sequence[Keyphrase]) -> dict[str, Keyphrase]:
    """Return the first phrase with each concept."""
    return {phrase.concept: phrase for phrase in reversed(phrases)}


def _documents_in(X: Source) -> list[Document]:
    if isinstance(X, str) or not isinstance(X, Iterable):  # read_corpus would take it for a path
        raise CorpusError(
            f"expected several documents but got a {type(X).__name__}",
            "Put a text in a list, or open a file with read_corpus(path)",
        )
    return list(read_corpus(X))
