"""Training the generator: its examples, loss and validation."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.runtime.progress import batches
from keyphrase_toolkit.supervised.generator.first_weights import carry_over, start_decoder
from keyphrase_toolkit.supervised.generator.inputs import Opening, opening_of
from keyphrase_toolkit.supervised.generator.lexicon import Lexicon, Tokens
from keyphrase_toolkit.supervised.generator.loss import in_sequence, realigned, teacher_loss
from keyphrase_toolkit.supervised.generator.model import DOCUMENTS_AT_ONCE, Generator
from keyphrase_toolkit.supervised.generator.network import Encoded, GeneratorNetwork
from keyphrase_toolkit.supervised.generator.search import Hypothesis, absent_phrases
from keyphrase_toolkit.supervised.run import TrainingRun, learning_rate_for
from keyphrase_toolkit.supervised.settings import USUAL_EPOCHS, GeneratorSettings
from keyphrase_toolkit.supervised.subwords import Splitter
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.training.checkpoints import Tensors
from keyphrase_toolkit.training.loop import Task
from keyphrase_toolkit.training.schedule import seeded

# Most of what is trained is the decoder, which has further to go than a tagger's encoder.
_RATE_FACTOR = 2.5
# English loses about a fifth of its absent phrases to the usual units. A third draws a warning.
_MANY_TOO_LONG = 1 / 3


class Example(NamedTuple):
    opening: Opening
    absent: list[Tokens]
    present: list[tuple[Tokens, np.ndarray]]
    """With the subwords of all its occurrences. Empty unless some are to be hidden."""

    def hiding(self, chance: float, random: np.random.Generator) -> "Example":
        hidden = [phrase for phrase in self.present if random.random() < chance]
        if not hidden:
            return self
        phrases, rows = zip(*hidden, strict=True)
        opening = self.opening.without(np.unique(np.concatenate(rows)))
        return Example(opening, [*self.absent, *phrases], [])


def example_of(
    document: Document,
    splitter: Splitter,
    lexicon: Lexicon,
    settings: GeneratorSettings,
    lengths: Counter[int] | None = None,
) -> Example | None:
    """Return None if no absent phrase fits in a unit: one cut to fit would be a fragment.

    All absent phrases are counted in `lengths`, by their tokens; 0 for one that it cannot spell.
    """
    analysis = Analysis.of(document, lexicon.language).compact
    absent, present = [], []
    by_key = {lexicon.language.phrase_key(phrase): phrase for phrase in document.keyphrases}
    for key, phrase in by_key.items():
        tokens, is_absent = lexicon.tokens(phrase), not analysis.contains(key, phrase)
        if key and is_absent and lengths is not None:
            lengths[len(tokens)] += 1
        if 0 < len(tokens) <= settings.unit_length - 2:
            if is_absent:
                absent.append(tokens)
            elif settings.hide:
                present.append((tokens, analysis.occurrences(key)))
    if not absent:
        return None
    opening, bounds = opening_of(analysis, splitter, settings)
    hideable = [
        (tokens, np.concatenate([np.arange(bounds[start], bounds[end]) for start, end in read]))
        for tokens, places in present
        if (read := [place for place in places if place[1] < len(bounds)])
    ]
    return Example(opening, absent, hideable)


class GeneratorTask(Task):
    model: GeneratorNetwork

    def __init__(
        self,
        generator: Generator,
        examples: Sequence[Example],
        watched: Sequence[tuple[Document, Example]],
    ) -> None:
        self.model = generator.network
        # A batch is padded to its longest phrase, and nearly every document fills the window.
        self.lengths = [max(map(len, example.absent)) for example in examples]
        self._generator, self._examples = generator, examples
        language = generator.lexicon.language
        self._watched = [(Analysis.of(d, language), example) for d, example in watched]

    def loss(self, rows: np.ndarray, random: np.random.Generator) -> torch.Tensor:
        chance = self._generator.settings.hide
        examples = [self._examples[row].hiding(chance, random) for row in rows]
        return self._loss(self._generator.encode([e.opening for e in examples]), examples)

    def validate(self) -> dict[str, float]:
        losses, f1s, distinct, repeats = [], [], [], []
        for batch in batches(self._watched, DOCUMENTS_AT_ONCE):
            examples = [example for _, example in batch]
            encoded = self._generator.encode([example.opening for example in examples])
            losses += [self._loss(encoded, examples).item()] * len(batch)
            for (analysis, _), hypotheses in zip(
                batch, self._generator.decode(encoded, 1), strict=True
            ):
                f1s.append(self._f1(hypotheses, analysis))
                distinct.append(len({hypothesis.tokens for hypothesis in hypotheses}))
                repeats.append(1 - distinct[-1] / len(hypotheses) if hypotheses else 0)
        return {
            "valid_loss": fmean(losses),
            "valid_f1": round(100 * fmean(f1s), 2),
            "valid_repeats": round(100 * fmean(repeats), 2),
            "valid_distinct": round(fmean(distinct), 2),
        }

    def _loss(self, encoded: Encoded, examples: Sequence[Example]) -> torch.Tensor:
        decoder, golds = self.model.decoder, [example.absent for example in examples]
        if self._generator.settings.variant == "seq2seq":
            return teacher_loss(decoder, encoded, in_sequence(decoder, golds))
        return teacher_loss(decoder, encoded, realigned(decoder, encoded, golds))

    def _f1(self, hypotheses: Sequence[Hypothesis], analysis: Analysis) -> float:
        gold = Gold(analysis.document, analysis.language)
        keys = {
            gold.key_of(p.text)
            for p in absent_phrases(hypotheses, self._generator.lexicon, analysis)
        }
        return 2 * len(keys & gold.wanted["absent"]) / (len(keys) + len(gold.wanted["absent"]))


def train_generator(
    run: TrainingRun, settings: GeneratorSettings, encoder: Tensors, earlier: Generator | None
) -> Generator | None:
    """Return None if no document has an absent phrase that it can learn."""
    backbone, split = run.backbone, run.split
    settings = replace(
        settings,
        epochs=settings.epochs or USUAL_EPOCHS,
        learning_rate=settings.learning_rate or _RATE_FACTOR * learning_rate_for(backbone.width),
        validations=run.validations(settings.validations),
    )
    run.begin(settings, earlier.network.state_dict() if earlier else encoder)
    lexicon = Lexicon.of(
        backbone.splitter,
        (phrase for document in split.train for phrase in document.keyphrases),
        whole=settings.whole_vocabulary,
        earlier=earlier.lexicon if earlier else None,
        language=split.language,
    )
    example = partial(example_of, splitter=backbone.splitter, lexicon=lexicon, settings=settings)
    lengths = Counter[int]()
    examples, count = run.prepare(lambda d: filter(None, [example(d, lengths=lengths)]))
    coverage = _coverage(lengths, settings.unit_length)
    if not examples:
        return None

    with seeded(settings.seed, 0, torch.device("cpu")):
        recompute = settings.recompute and settings.encoder_rate > 0
        trained = backbone.encoder_to_train(settings.dropout, recompute, run.device)
        trained.load_state_dict(encoder)
        network = GeneratorNetwork(trained, len(lexicon), settings)
        start_decoder(
            network, lexicon, (phrase for e in examples for phrase in e.absent), settings.heads
        )
    if earlier:
        carry_over(network, earlier.network)
    network.encoder.requires_grad_(settings.encoder_rate > 0)

    generator = Generator(backbone, settings, lexicon, network, {})
    watched = [(d, e) for d in split.valid if (e := example(d))][: run.watched(count)]
    # With nothing to validate on, the loss on a training document leads to the last step.
    watched = watched or [next((d, e) for d in split.train if (e := example(d)))]
    task = GeneratorTask(generator, examples, watched)
    training = run.train(task, settings, count, rate_factors={"encoder": settings.encoder_rate})
    return replace(generator, training={**training, "examples": len(examples), **coverage})


def _coverage(lengths: Counter[int], unit_length: int) -> dict[str, int]:
    """Count the absent phrases and those that are left out, and warn if many are too long."""
    total = lengths.total()
    too_long = sum(count for length, count in lengths.items() if length > unit_length - 2)
    if too_long > _MANY_TOO_LONG * total:
        message = (
            f"the generator cannot learn {too_long:,} of the {total:,} absent keyphrases, which "
            f"have more than {unit_length - 2} subwords. Raise the setting unit_length."
        )
        warnings.warn(message, KptkWarning, stacklevel=3)
    return {"absent_phrases": total, "too_long": too_long, "unspellable": lengths[0]}
