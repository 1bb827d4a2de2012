"""The generator's examples, loss and validation, for the training loop."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.runtime.progress import batches
from keyphrase_toolkit.supervised.generator.hypotheses import Hypothesis, absent_phrases
from keyphrase_toolkit.supervised.generator.inputs import Opening, opening_of
from keyphrase_toolkit.supervised.generator.lexicon import Lexicon, Tokens
from keyphrase_toolkit.supervised.generator.loss import in_sequence, realigned, teacher_loss
from keyphrase_toolkit.supervised.generator.network import Source
from keyphrase_toolkit.supervised.generator.settings import GeneratorSettings
from keyphrase_toolkit.supervised.generator.writer import DOCUMENTS_AT_ONCE, Generator
from keyphrase_toolkit.supervised.subwords import Splitter
from keyphrase_toolkit.text.analysis import Analysis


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
    document: Document, splitter: Splitter, lexicon: Lexicon, settings: GeneratorSettings
) -> Example | None:
    """None with no absent phrase that fits in a unit: one cut to fit would teach a fragment."""
    analysis = Analysis.of(document, lexicon.language).compact
    absent, present = [], []
    by_key = {lexicon.language.phrase_key(phrase): phrase for phrase in document.keyphrases}
    for key, phrase in by_key.items():
        if 0 < len(tokens := lexicon.tokens(phrase)) <= settings.unit_length - 2:
            if not analysis.contains(key, phrase):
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


class GeneratorTask:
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

    def initialise(self) -> None:
        """The model comes with its first weights: the backbone's, or an earlier model's."""

    def loss(self, rows: np.ndarray, random: np.random.Generator) -> torch.Tensor:
        chance = self._generator.settings.hide
        examples = [self._examples[row].hiding(chance, random) for row in rows]
        return self._loss(self._generator.encode([e.opening for e in examples]), examples)

    def validate(self) -> dict[str, float]:
        losses, f1s, repeats = [], [], []
        for batch in batches(self._watched, DOCUMENTS_AT_ONCE):
            examples = [example for _, example in batch]
            source = self._generator.encode([example.opening for example in examples])
            losses += [self._loss(source, examples).item()] * len(batch)
            for (analysis, _), hypotheses in zip(
                batch, self._generator.decode(source, 1), strict=True
            ):
                f1s.append(self._f1(hypotheses, analysis))
                repeats.append(
                    1 - len({d.tokens for d in hypotheses}) / len(hypotheses) if hypotheses else 0
                )
        return {
            "valid_loss": fmean(losses),
            "valid_f1": round(100 * fmean(f1s), 2),
            "valid_repeats": round(100 * fmean(repeats), 2),
        }

    def _loss(self, source: Source, examples: Sequence[Example]) -> torch.Tensor:
        decoder, golds = self.model.decoder, [example.absent for example in examples]
        if self._generator.settings.variant == "seq2seq":
            return teacher_loss(decoder, source, in_sequence(decoder, golds))
        return teacher_loss(decoder, source, realigned(decoder, source, golds))

    def _f1(self, hypotheses: Sequence[Hypothesis], analysis: Analysis) -> float:
        gold = Gold(analysis.document, analysis.language)
        keys = {
            gold.key_of(p.text)
            for p in absent_phrases(hypotheses, self._generator.lexicon, analysis)
        }
        return 2 * len(keys & gold.wanted["absent"]) / (len(keys) + len(gold.wanted["absent"]))
