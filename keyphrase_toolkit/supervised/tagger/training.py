"""Training the tagger: its examples, loss and validation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.supervised.model import MODEL_PRESETS
from keyphrase_toolkit.supervised.run import TrainingRun, learning_rate_for
from keyphrase_toolkit.supervised.settings import TaggerSettings, epochs_for
from keyphrase_toolkit.supervised.tagger.inputs import Passage, Tokenized, inputs_of, passages_of
from keyphrase_toolkit.supervised.tagger.model import PhraseScores, Tagger
from keyphrase_toolkit.supervised.tagger.network import NEW_LAYERS, Logits, TaggerNetwork
from keyphrase_toolkit.supervised.tagger.tags import Tag, subword_tags, word_tags
from keyphrase_toolkit.supervised.threshold import MOST_CHOSEN, best_threshold
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.languages import Language
from keyphrase_toolkit.training.checkpoints import Tensors
from keyphrase_toolkit.training.loop import Task
from keyphrase_toolkit.training.schedule import seeded

# Of the ranker's loss, which is a sum over a window's candidates, beside that of the tags.
_RANKER_WEIGHT = 0.4


class Example(NamedTuple):
    tokenized: Tokenized
    tags: np.ndarray
    right: np.ndarray
    """Whether each candidate is a keyphrase."""


def examples_of(analysis: Analysis, passages: Iterable[Passage]) -> Iterator[Example]:
    phrases = analysis.document.keyphrases
    tags, keys = word_tags(analysis, phrases), set(map(analysis.language.phrase_key, phrases))
    for window, ngrams, tokenized in passages:
        right = np.array([key in keys for key in ngrams.keys], dtype=bool)
        yield Example(tokenized, subword_tags(tags[window.rows], window.subwords.bounds), right)


def tag_loss(logits: torch.Tensor, tags: torch.Tensor) -> torch.Tensor:
    """Return the cross-entropy. A tag weighs one over its share of these unpadded subwords."""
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


class TaggerTask(Task):
    """The `watched` documents are kept ready, since each validation reads them again."""

    model: TaggerNetwork

    def __init__(
        self,
        tagger: Tagger,
        examples: Sequence[Example],
        watched: Sequence[Document],
        language: Language,
    ) -> None:
        self.model, self._examples = tagger.network, examples
        self.lengths = [len(example.tags) for example in examples]
        self._splitter, self._ranker = tagger.backbone.splitter, self.model.ranker is not None
        self._golds = [Gold(document, language) for document in watched]
        self._watched = [
            (a, list(passages_of(a, tagger.backbone, tagger.settings, ranker=self._ranker)))
            for a in (Analysis.of(document, language).compact for document in watched)
        ]
        self._held_out = [example for pair in self._watched for example in examples_of(*pair)]

    def loss(self, rows: np.ndarray, random: np.random.Generator) -> torch.Tensor:
        examples = [self._examples[row] for row in rows]
        windows = [example.tokenized for example in examples]
        inputs = inputs_of(windows, self._splitter, self.model.tags.weight.device)
        return loss_of(self.model(inputs), examples)

    def validate(self) -> dict[str, float]:
        logits = self.model.read([example.tokenized for example in self._held_out], self._splitter)
        loss = loss_of(Logits(*map(torch.cat, zip(*logits, strict=True))), self._held_out)
        lists, in_order = [], iter(logits)
        for analysis, passages in self._watched:
            scores = PhraseScores(analysis, MOST_CHOSEN, ranker=self._ranker)
            for passage in passages:
                scores.add(passage, next(in_order))
            lists.append(scores.phrases())
        tuned = best_threshold(self._golds, lists, () if self._ranker else [0.0])
        return {"valid_loss": loss.item(), "valid_f1": tuned.f1, "threshold": tuned.threshold}


def train_tagger(
    run: TrainingRun, settings: TaggerSettings, encoder: Tensors, earlier: Tagger | None
) -> Tagger:
    """Return a tagger whose threshold is still to be tuned."""
    backbone, split, ranker = run.backbone, run.split, MODEL_PRESETS[run.preset].ranker
    epochs = epochs_for(len(split.train), settings.batch_size, new_layers=earlier is None)
    settings = replace(
        settings,
        epochs=settings.epochs or epochs,
        learning_rate=settings.learning_rate or learning_rate_for(backbone.width),
        validations=run.validations(settings.validations),
    )
    pretrained = {f"encoder.{name}": tensor for name, tensor in encoder.items()}
    weights = earlier.network.state_dict() if earlier else pretrained
    run.begin(settings, weights)

    def examples_in(document: Document) -> Iterator[Example]:
        analysis = Analysis.of(document, split.language).compact
        return examples_of(analysis, passages_of(analysis, backbone, settings, ranker=ranker))

    examples, count = run.prepare(examples_in)
    if not any(example.tags.any() for example in examples):
        raise CorpusError(
            "no keyphrase occurs as whole words in the text that the tagger reads",
            "Give more labelled documents",
        )
    with seeded(settings.seed, 0, torch.device("cpu")):
        trained = backbone.encoder_to_train(settings.dropout, settings.recompute, run.device)
        network = TaggerNetwork(trained, ranker=ranker)
    network.load_state_dict(weights, strict=False)
    trained.get_input_embeddings().requires_grad_(settings.train_embeddings)

    tagger = Tagger(backbone, settings, network, 0.0, {})
    task = TaggerTask(tagger, examples, split.valid[: run.watched(count)], split.language)
    rates = dict.fromkeys(NEW_LAYERS, settings.new_layers_rate)
    training = run.train(task, settings, count, merit=_merit, rate_factors=rates)
    return replace(tagger, training=training)


def _merit(figures: Mapping[str, float]) -> float:
    """Go by F1, which rises long after the weighted loss does. Of equals, prefer the later."""
    return figures["valid_f1"] + 1e-9 * figures["step"]
