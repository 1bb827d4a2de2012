"""What a document's keyphrases and rejections say of its candidates."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.ranking.concepts import concept_of_text
from keyphrase_toolkit.supervised.correction.regression import Examples
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.languages import Language

# A phrase that a partial document leaves out is held, lightly, to the chance that it had. Without
# that, documents with accepted phrases alone would teach that every phrase is right.
_REJECTED_WEIGHT, _UNJUDGED_WEIGHT = 3.0, 0.3
_LEAST_RATE = 0.25


class _Phrases(NamedTuple):
    spellings: dict[str, str]
    """By key."""
    concepts: set[str]


class Rows(NamedTuple):
    """One document's candidates. Only the `analysis` knows its labels."""

    analysis: Analysis
    cells: np.ndarray
    offset: np.ndarray
    keys: np.ndarray
    texts: np.ndarray
    concepts: np.ndarray

    def examples(self, given: Mapping[str, int]) -> Examples:
        """`given` counts the labels of some documents, this one among them."""
        partial, (accepted, rejected) = self.analysis.document.partial, _judged(self.analysis)
        is_right, is_rejected = self._among(accepted), self._among(rejected)
        right = np.where(is_rejected, 0, expit(self.offset) * partial)
        weight = np.where(is_rejected, _REJECTED_WEIGHT, _UNJUDGED_WEIGHT if partial else 1)
        right[is_right], weight[is_right] = 1, 1
        others = [max(given.get(key, 0) - (key in accepted.spellings), 0) for key in self.keys]
        return Examples(self.cells, self.offset, self.keys, right, weight, np.array(others))

    def spellings(self) -> Iterator[tuple[str, str]]:
        """Yield the spelling of each candidate that is a label, and the label's."""
        labels = _judged(self.analysis)[0].spellings
        pairs = zip(self.texts, self.keys, strict=True)
        return ((text, labels[key]) for text, key in pairs if key in labels)

    def _among(self, phrases: _Phrases) -> np.ndarray:
        pairs = zip(self.keys.tolist(), self.concepts.tolist(), strict=True)
        return np.array([k in phrases.spellings or c in phrases.concepts for k, c in pairs])


def label_counts(analyses: Sequence[Analysis]) -> Counter[str]:
    """Count the documents that were given each key."""
    return Counter(key for analysis in analyses for key in _judged(analysis)[0].spellings)


def label_rates(analyses: Sequence[Analysis]) -> dict[str, float]:
    """Return, for the labels that are often given where the text has them, a cautious share."""
    by_stem = defaultdict(list)
    for key, count in label_counts(analyses).items():
        if count > 1:
            by_stem[key.partition(" ")[0]].append(key)
    held, chosen = Counter[str](), Counter[str]()
    for analysis in analyses:
        accepted, rejected = (phrases.spellings for phrases in _judged(analysis))
        for key in chain.from_iterable(by_stem.get(stem, ()) for stem in analysis.stems):
            is_judged = key in accepted or key in rejected or not analysis.document.partial
            if is_judged and analysis.occurrences(key):
                held[key] += 1
                chosen[key] += key in accepted
    rates = {key: round((chosen[key] - 1) / (held[key] + 1), 3) for key in sorted(held)}
    return {key: rate for key, rate in rates.items() if rate >= _LEAST_RATE}


def _judged(analysis: Analysis) -> tuple[_Phrases, _Phrases]:
    """Return the accepted phrases and the rejected ones."""
    document, language = analysis.document, analysis.language
    return _keyed(document.keyphrases, language), _keyed(document.rejected, language)


@lru_cache(CACHED_WORDS)
def _keyed(phrases: tuple[str, ...], language: Language) -> _Phrases:
    spellings = {language.phrase_key(phrase): " ".join(phrase.split()) for phrase in phrases}
    return _Phrases(spellings, {concept_of_text(phrase, language.code) for phrase in phrases})
