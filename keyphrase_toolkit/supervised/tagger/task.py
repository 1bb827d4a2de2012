"""The tagger's examples, loss and validation, for the training loop."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.supervised.backbone import Backbone
from keyphrase_toolkit.supervised.tagger.decoding import PhraseScores
from keyphrase_toolkit.supervised.tagger.inputs import Passage, Reading, batch_of, passages_of
from keyphrase_toolkit.supervised.tagger.network import Logits, TaggerNetwork
from keyphrase_toolkit.supervised.tagger.settings import TaggerSettings
from keyphrase_toolkit.supervised.tagger.tags import Tag, subword_tags, word_tags
from keyphrase_toolkit.supervised.threshold import MOST_CHOSEN, Tuned, best_threshold
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.languages import Language

# Of the ranker's loss, which is a sum over a window's candidates, beside that of the tags.
_RANKER_WEIGHT = 0.4


class Example(NamedTuple):
    reading: Reading
    tags: np.ndarray
    right: np.ndarray
    """Whether each candidate is a keyphrase."""


def examples_of(
    analysis: Analysis, phrases: Sequence[str], passages: Iterable[Passage]
) -> Iterator[Example]:
    tags, keys = word_tags(analysis, phrases), set(map(analysis.language.phrase_key, phrases))
    for window, candidates, reading in passages:
        right = np.array([key in keys for key in candidates.keys], dtype=bool)
        yield Example(reading, subword_tags(tags[window.rows], window.subwords.bounds), right)


def tag_loss(logits: torch.Tensor, tags: torch.Tensor) -> torch.Tensor:
    """A tag's weight is the reciprocal of its share of these subwords, which hold no padding."""
    weights = len(tags) / torch.bincount(tags, minlength=len(Tag)).clamp(min=1)
    return functional.cross_entropy(logits, tags, weights)


def loss_of(logits: Logits, examples: Sequence[Example]) -> torch.Tensor:
    tags = torch.from_numpy(np.concatenate([example.tags for example in examples]))
    right = torch.from_numpy(np.concatenate([example.right for example in examples]))
    ranker_loss = functional.binary_cross_entropy_with_logits(
        logits.phrases, right.to(logits.phrases), reduction="sum"
    )
    tagged = tag_loss(logits.tags, tags.long().to(logits.tags.device))
    return tagged + _RANKER_WEIGHT * ranker_loss / len(examples)


class Validation:
    """Labelled documents, kept ready to be read again and again."""

    def __init__(
        self,
        documents: Sequence[Document],
        backbone: Backbone,
        settings: TaggerSettings,
        language: Language,
        *,
        ranked: bool,
    ) -> None:
        self._splitter, self._ranked = backbone.splitter, ranked
        self._golds = [Gold(document, language) for document in documents]
        self._analyses = [Analysis.of(document, language).compact for document in documents]
        self._passages = [
            list(passages_of(analysis, backbone, settings, ranked=ranked))
            for analysis in self._analyses
        ]
        self._examples = [
            example
            for analysis, document, own in zip(
                self._analyses, documents, self._passages, strict=True
            )
            for example in examples_of(analysis, document.keyphrases, own)
        ]

    def of(self, network: TaggerNetwork) -> tuple[float, Tuned]:
        """The loss, and the best threshold."""
        logits = network.read([example.reading for example in self._examples], self._splitter)
        loss = loss_of(Logits(*map(torch.cat, zip(*logits, strict=True))), self._examples)
        lists, in_order = [], iter(logits)
        for analysis, passages in zip(self._analyses, self._passages, strict=True):
            scores = PhraseScores(analysis, MOST_CHOSEN, ranked=self._ranked)
            for passage in passages:
                scores.add(passage, next(in_order))
            lists.append(scores.phrases())
        tuned = best_threshold(self._golds, lists, () if self._ranked else [0.0])
        return loss.item(), tuned


class TaggerTask:
    def __init__(
        self,
        model: TaggerNetwork,
        backbone: Backbone,
        examples: Sequence[Example],
        validation: Validation,
    ) -> None:
        self.model = model
        self.lengths = [len(example.tags) for example in examples]
        self._splitter, self._examples, self._validation = backbone.splitter, examples, validation

    def initialise(self) -> None:
        """The model comes with its first weights: the backbone's, or an earlier model's."""

    def loss(self, rows: np.ndarray, random: np.random.Generator) -> torch.Tensor:
        examples = [self._examples[row] for row in rows]
        readings = [example.reading for example in examples]
        batch = batch_of(readings, self._splitter, self.model.tags.weight.device)
        return loss_of(self.model(batch), examples)

    def validate(self) -> dict[str, float]:
        loss, tuned = self._validation.of(self.model)
        return {"valid_loss": loss, "valid_f1": tuned.f1, "threshold": tuned.threshold}
