"""Teaching the tagger."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import torch

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.supervised.lesson import Lesson, learning_rate_for
from keyphrase_toolkit.supervised.model import MODEL_PRESETS
from keyphrase_toolkit.supervised.tagger.inputs import passages_of
from keyphrase_toolkit.supervised.tagger.network import NEW_LAYERS, TaggerNetwork
from keyphrase_toolkit.supervised.tagger.reader import Tagger
from keyphrase_toolkit.supervised.tagger.settings import TaggerSettings, epochs_for
from keyphrase_toolkit.supervised.tagger.task import Example, TaggerTask, Validation, examples_of
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.training.checkpoints import Tensors
from keyphrase_toolkit.training.schedule import seeded


def teach_tagger(
    lesson: Lesson, settings: TaggerSettings, encoder: Tensors, earlier: Tagger | None
) -> Tagger:
    """Its threshold is still to be tuned."""
    backbone, split, ranked = lesson.backbone, lesson.split, MODEL_PRESETS[lesson.preset].ranker
    epochs = epochs_for(len(split.train), settings.batch_size, new_layers=earlier is None)
    settings = replace(
        settings,
        epochs=settings.epochs or epochs,
        learning_rate=settings.learning_rate or learning_rate_for(backbone.width),
        validations=lesson.validations(settings.validations),
    )
    pretrained = {f"encoder.{name}": tensor for name, tensor in encoder.items()}
    weights = earlier.network.state_dict() if earlier else pretrained
    lesson.begin(settings, weights)

    def examples_in(document: Document) -> Iterator[Example]:
        analysis = Analysis.of(document, split.language).compact
        passages = passages_of(analysis, backbone, settings, ranked=ranked)
        return examples_of(analysis, document.keyphrases, passages)

    examples, count = lesson.prepare(examples_in)
    if not any(example.tags.any() for example in examples):
        raise CorpusError(
            "no keyphrase occurs as whole words in the text that the tagger reads",
            "Give more labelled documents",
        )
    with seeded(settings.seed, 0, torch.device("cpu")):
        trained = backbone.encoder_to_train(settings.dropout, settings.recompute, lesson.device)
        network = TaggerNetwork(trained, ranker=ranked)
    network.load_state_dict(weights, strict=False)
    trained.get_input_embeddings().requires_grad_(settings.train_embeddings)

    watched = split.valid[: lesson.watched(count)]
    validation = Validation(watched, backbone, settings, split.language, ranked=ranked)
    training = lesson.run(
        TaggerTask(network, backbone, examples, validation),
        settings,
        count,
        merit=_merit,
        rate_factors=dict.fromkeys(NEW_LAYERS, settings.new_layers_rate),
    )
    return Tagger(backbone, settings, network, 0.0, training)


def _merit(figures: Mapping[str, float]) -> float:
    """The weighted loss rises long before F1 stops doing so. Of equals, the later one is kept."""
    return figures["valid_f1"] + 1e-9 * figures["step"]
