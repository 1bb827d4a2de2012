"""From each window's logits to a document's phrases."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest, nsmallest
from math import isqrt

import numpy as np

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.ranking.selection import SCORE_DIGITS
from keyphrase_toolkit.runtime.progress import batches
from keyphrase_toolkit.supervised.subwords import Splitter
from keyphrase_toolkit.supervised.tagger.candidates import reads_as_term
from keyphrase_toolkit.supervised.tagger.inputs import Passage
from keyphrase_toolkit.supervised.tagger.network import Logits, TaggerNetwork
from keyphrase_toolkit.supervised.tagger.tags import tagged_places
from keyphrase_toolkit.text.analysis import Analysis

SOURCE = "tagger"

_WINDOWS_AT_ONCE = 256
# Of each window's candidates. It bounds the memory that a book takes.
_LEAST_KEPT = 200


class PhraseScores:
    """One document's scores, gathered window by window. `count` is how many phrases are wanted."""

    def __init__(self, analysis: Analysis, count: int, *, ranked: bool) -> None:
        self._analysis, self._count, self._ranked = analysis, count, ranked
        self._scores: defaultdict[str, list[float]] = defaultdict(list)
        self._windows = 0

    def add(self, passage: Passage, logits: Logits) -> None:
        self._windows += 1
        scored = self._by_ranker if self._ranked else self._by_tags
        for key, score in scored(passage, logits):
            self._scores[key].append(score)

    def phrases(self) -> list[Keyphrase]:
        """Best first; ties break by key."""
        # Each part of a long text has subjects of its own. The whole's come up in several parts.
        votes = isqrt(self._windows) if self._ranked else 1
        scores = {key: sum(nlargest(votes, own)) / votes for key, own in self._scores.items()}
        best = nsmallest(self._count, scores, key=lambda key: (-scores[key], key))
        return [self._phrase(key, scores[key]) for key in best]

    def _by_ranker(self, passage: Passage, logits: Logits) -> Iterator[tuple[str, float]]:
        scores = logits.phrases.double().sigmoid().numpy()
        for row in np.argsort(-scores, kind="stable")[: max(self._count, _LEAST_KEPT)].tolist():
            yield passage.candidates.keys[row], float(scores[row])

    def _by_tags(self, passage: Passage, logits: Logits) -> Iterator[tuple[str, float]]:
        """As the paper does: each subword's best tag, and the mean of their probabilities."""
        window, bounds = passage.window, passage.window.subwords.bounds
        chances, tags = (part.numpy() for part in logits.tags.softmax(-1).max(-1))
        for start, end in tagged_places(window.analysis, tags, bounds):
            if window.own[start]:
                score = float(chances[bounds[start] : bounds[end]].mean())
                yield window.analysis.key_at((start, end)), score

    def _phrase(self, key: str, score: float) -> Keyphrase:
        analysis = self._analysis
        places = analysis.occurrences(key)
        places = [place for place in places if reads_as_term(analysis, place)] or places
        # The commonest spelling. A title's capitals are its own, so the text's wins a tie.
        text_first = sorted(places, key=lambda place: place[0] < analysis.title_length)
        spellings = Counter(map(analysis.text_at, text_first))
        # Several words in capitals are a heading's.
        text = max(spellings, key=lambda own: (not (own.isupper() and " " in own), spellings[own]))
        spans = tuple(map(analysis.span_at, places))
        return Keyphrase(text, key, round(score, SCORE_DIGITS), True, SOURCE, spans)


def fill(
    scores: Sequence[PhraseScores],
    passages: Iterable[Iterable[Passage]],
    network: TaggerNetwork,
    splitter: Splitter,
) -> None:
    """Reads each document's passages into its scores, a bounded number at a time."""
    owned = ((own, p) for own, some in zip(scores, passages, strict=True) for p in some)
    for batch in batches(owned, _WINDOWS_AT_ONCE):
        logits = network.read([passage.reading for _, passage in batch], splitter)
        for (own, passage), its_logits in zip(batch, logits, strict=True):
            own.add(passage, its_logits)
