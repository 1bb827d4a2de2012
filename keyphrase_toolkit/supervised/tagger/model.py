"""A trained tagger: how its logits become phrases, and how it is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from heapq import nlargest, nsmallest
from math import isqrt
from typing import Any, Self

import numpy as np
import torch

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.ranking.selection import SCORE_DIGITS
from keyphrase_toolkit.runtime.progress import batches
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.supervised.backbone import Backbone, read_weights, write_weights
from keyphrase_toolkit.supervised.settings import TaggerSettings
from keyphrase_toolkit.supervised.sources import TAGGER
from keyphrase_toolkit.supervised.tagger.inputs import Passage, passages_of, reads_as_term
from keyphrase_toolkit.supervised.tagger.network import Logits, TaggerNetwork
from keyphrase_toolkit.supervised.tagger.tags import tagged_places
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.training.schedule import seeded

_WINDOWS_AT_ONCE = 256
# Of each window's candidates. It bounds the memory that a book takes.
_LEAST_KEPT = 200


class PhraseScores:
    """One document's scores, gathered window by window. `count` is how many phrases are wanted."""

    def __init__(self, analysis: Analysis, count: int, *, ranker: bool) -> None:
        self._analysis, self._count, self._ranker = analysis, count, ranker
        self._scores: defaultdict[str, list[float]] = defaultdict(list)
        self._windows = 0

    def add(self, passage: Passage, logits: Logits) -> None:
        self._windows += 1
        scored = self._by_ranker if self._ranker else self._by_tags
        for key, score in scored(passage, logits):
            self._scores[key].append(score)

    def phrases(self) -> list[Keyphrase]:
        """Return the phrases, best first; ties break by key."""
        # Each part of a long text has subjects of its own. The whole's come up in several parts.
        votes = isqrt(self._windows) if self._ranker else 1
        scores = {key: sum(nlargest(votes, found)) / votes for key, found in self._scores.items()}
        best = nsmallest(self._count, scores, key=lambda key: (-scores[key], key))
        return [self._phrase(key, scores[key]) for key in best]

    def _by_ranker(self, passage: Passage, logits: Logits) -> Iterator[tuple[str, float]]:
        scores = logits.phrases.double().sigmoid().numpy()
        for row in np.argsort(-scores, kind="stable")[: max(self._count, _LEAST_KEPT)].tolist():
            yield passage.ngrams.keys[row], float(scores[row])

    def _by_tags(self, passage: Passage, logits: Logits) -> Iterator[tuple[str, float]]:
        """Score as the paper does: the mean probability of each subword's best tag."""
        window, bounds = passage.window, passage.window.subwords.bounds
        chances, tags = (part.numpy() for part in logits.tags.softmax(-1).max(-1))
        for start, end in tagged_places(window.analysis, tags, bounds):
            if window.may_start[start]:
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
        text = max(
            spellings, key=lambda text: (not (text.isupper() and " " in text), spellings[text])
        )
        spans = tuple(map(analysis.span_at, places))
        return Keyphrase(text, key, round(score, SCORE_DIGITS), True, TAGGER, spans)


@dataclass(frozen=True, eq=False)
class Tagger:
    backbone: Backbone
    settings: TaggerSettings
    network: TaggerNetwork
    threshold: float
    training: dict[str, Any]

    @classmethod
    def read(cls, folder: SavedFolder, backbone: Backbone, *, ranker: bool) -> Self:
        entry = folder.manifest["tagger"]
        settings = TaggerSettings().changed_by(dict(entry["settings"]))
        with seeded(0, 0, torch.device("cpu")):
            network = TaggerNetwork(backbone.encoder(), ranker=ranker)
        read_weights(folder, "tagger-weights", network)
        return cls(backbone, settings, network, float(entry["threshold"]), dict(entry["training"]))

    def write(self, folder: FolderWriter) -> None:
        write_weights(folder, "tagger-weights", self.network)

    def description(self) -> dict[str, Any]:
        settings = asdict(self.settings)
        return {"threshold": self.threshold, "settings": settings, "training": self.training}

    def phrases(
        self, analyses: Sequence[Analysis], count: int, *, ranker: bool
    ) -> list[list[Keyphrase]]:
        """Return each document's best, whatever the threshold."""
        scores = [PhraseScores(analysis, count, ranker=ranker) for analysis in analyses]
        passages = (
            (number, passage)
            for number, analysis in enumerate(analyses)
            for passage in passages_of(analysis, self.backbone, self.settings, ranker=ranker)
        )
        for batch in batches(passages, _WINDOWS_AT_ONCE):
            found = self.network.read([p.tokenized for _, p in batch], self.backbone.splitter)
            for (number, passage), logits in zip(batch, found, strict=True):
                scores[number].add(passage, logits)
        return [document.phrases() for document in scores]
