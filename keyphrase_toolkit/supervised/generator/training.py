"""Teaching the generator."""

from dataclasses import replace
from functools import partial

import torch

from keyphrase_toolkit.supervised.generator.first_weights import carry_over, start_decoder
from keyphrase_toolkit.supervised.generator.lexicon import Lexicon
from keyphrase_toolkit.supervised.generator.network import GeneratorNetwork
from keyphrase_toolkit.supervised.generator.settings import USUAL_EPOCHS, GeneratorSettings
from keyphrase_toolkit.supervised.generator.task import GeneratorTask, example_of
from keyphrase_toolkit.supervised.generator.writer import Generator
from keyphrase_toolkit.supervised.lesson import Lesson, learning_rate_for
from keyphrase_toolkit.training.checkpoints import Tensors
from keyphrase_toolkit.training.schedule import seeded

# Most of what is trained is the decoder, which has further to go than a tagger's encoder.
_RATE_FACTOR = 2.5


def teach_generator(
    lesson: Lesson, settings: GeneratorSettings, encoder: Tensors, earlier: Generator | None
) -> Generator | None:
    """None if no document has an absent phrase that it can learn."""
    backbone, split = lesson.backbone, lesson.split
    settings = replace(
        settings,
        epochs=settings.epochs or USUAL_EPOCHS,
        learning_rate=settings.learning_rate or _RATE_FACTOR * learning_rate_for(backbone.width),
        validations=lesson.validations(settings.validations),
    )
    lesson.begin(settings, earlier.network.state_dict() if earlier else encoder)
    lexicon = Lexicon.of(
        backbone.splitter,
        (phrase for document in split.train for phrase in document.keyphrases),
        whole=settings.whole_vocabulary,
        earlier=earlier.lexicon if earlier else None,
        language=split.language,
    )
    example = partial(example_of, splitter=backbone.splitter, lexicon=lexicon, settings=settings)
    examples, count = lesson.prepare(lambda document: filter(None, [example(document)]))
    if not examples:
        return None

    with seeded(settings.seed, 0, torch.device("cpu")):
        recompute = settings.recompute and settings.encoder_rate > 0
        trained = backbone.encoder_to_train(settings.dropout, recompute, lesson.device)
        trained.load_state_dict(encoder)
        network = GeneratorNetwork(trained, len(lexicon), settings)
        start_decoder(network, lexicon, (phrase for own in examples for phrase in own.absent))
    if earlier:
        carry_over(network, earlier.network)
    network.encoder.requires_grad_(settings.encoder_rate > 0)

    generator = Generator(backbone, settings, lexicon, network, {})
    watched = [(d, own) for d in split.valid if (own := example(d))][: lesson.watched(count)]
    # With nothing to validate on, the loss on a training document leads to the last step.
    watched = watched or [next((d, own) for d in split.train if (own := example(d)))]
    training = lesson.run(
        GeneratorTask(generator, examples, watched),
        settings,
        count,
        rate_factors={"encoder": settings.encoder_rate},
    )
    return replace(generator, training={**training, "examples": len(examples)})
