"""The generator as a task of the training loop."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.runtime.progress import batches
from phrase_bank.generator.lessons import Example, Lesson, lesson_from
from phrase_bank.generator.lexicon import END, PADDING, Lexicon
from phrase_bank.generator.model import Encoded, EncoderDecoder
from phrase_bank.generator.settings import GeneratorSettings

# The scores of this many words stay in a processor's cache, which makes the loss twice as fast.
_CPU_CHUNK = 256


class GeneratorTask:
    def __init__(
        self,
        vocabulary: Lexicon,
        examples: Sequence[Example],
        held_out: Sequence[Example],
        settings: GeneratorSettings,
        embedder: Embedder,
    ) -> None:
        self._vocabulary, self._examples = vocabulary, examples
        self._settings, self._embedder = settings, embedder
        random = np.random.default_rng(settings.seed)
        self._held_out = sorted(self._lessons(held_out, random), key=lambda one: len(one.words))
        self.lengths = [len(example.words) for example in examples]
        with torch.random.fork_rng([]):
            self.model = EncoderDecoder(vocabulary, settings)

    def initialise(self) -> None:
        model = EncoderDecoder(self._vocabulary, self._settings)
        labels = [label for example in self._examples for label in example.labels]
        uses = np.bincount(np.concatenate(labels), minlength=self._vocabulary.outputs) + 0.5
        uses[END] = len(labels)
        # Starting from the words' shares saves the steps that would only learn them.
        model.output_bias.data = torch.tensor(np.log(uses / uses.sum()), dtype=torch.float32)
        if self._settings.pretrained_words:
            model.words.weight.data = self._word_vectors()
        self.model.load_state_dict(model.state_dict())

    def loss(self, rows: np.ndarray, random: np.random.Generator) -> Tensor:
        lessons = self._lessons([self._examples[row] for row in rows], random)
        total, words = self._total_loss(lessons, random.random() < self._settings.teacher_forcing)
        return total / words

    def validate(self) -> dict[str, float]:
        sums = [
            self._total_loss(b, True) for b in batches(self._held_out, self._settings.batch_size)
        ]
        return {"valid_loss": sum(float(total) for total, _ in sums) / sum(n for _, n in sums)}

    def _lessons(self, examples: Sequence[Example], random: np.random.Generator) -> list[Lesson]:
        return [lesson_from(e, self._settings, self._vocabulary.stems, random) for e in examples]

    def _total_loss(self, lessons: list[Lesson], teacher_forced: bool) -> tuple[Tensor, int]:
        model = self.model
        encoded = model.encode(model.padded([lesson.words for lesson in lessons]))
        phrases = torch.from_numpy(_phrases_of(lessons)).to(model.device)
        inputs, targets = phrases[..., :-1], phrases[..., 1:]
        if not teacher_forced:
            inputs = self._own_words(encoded, inputs[..., :1], targets != PADDING)
        features, _ = model.decode(encoded, inputs, model.first_state(encoded, inputs.shape[1]))
        features, targets = features[targets != PADDING], targets[targets != PADDING]
        weights = model.output_weights().to(features.dtype)
        size = _CPU_CHUNK if features.is_cpu else len(targets)
        losses = [
            cross_entropy(model.logits(part, weights), words, reduction="sum")
            for part, words in zip(features.split(size), targets.split(size), strict=True)
        ]
        return torch.stack(losses).sum(), len(targets)

    @torch.no_grad()
    def _own_words(self, encoded: Encoded, starts: Tensor, wanted: Tensor) -> Tensor:
        """The decoder's inputs when it feeds on its own best guesses."""
        words, state = [starts], self.model.first_state(encoded, starts.shape[1])
        for needed in wanted[..., 1:].split(1, dim=-1):
            features, state = self.model.decode(encoded, words[-1], state)
            words.append(torch.full_like(starts, PADDING))
            words[-1][needed] = self.model.logits(features[needed]).max(dim=-1).indices
        # Autocast must not reuse the weights that it cast here, without their gradients.
        torch.clear_autocast_cache()
        return torch.cat(words, dim=-1)

    def _word_vectors(self) -> Tensor:
        """The embedding model's, cut down to their main directions."""
        words = [spelling.lower() for spelling in self._vocabulary.spellings]
        vectors = torch.from_numpy(self._embedder.embed(words))
        vectors -= vectors.mean(dim=0)
        _, directions = torch.linalg.eigh(vectors.T @ vectors)
        size = self._settings.embedding_size
        reduced = vectors @ directions[:, -size:]
        reduced = torch.nn.functional.pad(reduced, (0, size - reduced.shape[1]))
        return torch.nn.functional.normalize(reduced, dim=1)


def _phrases_of(lessons: list[Lesson]) -> np.ndarray:
    """(documents, labels, places): a start token, the label's words, the end token, padding."""
    most = max(len(lesson.labels) for lesson in lessons)
    longest = max(len(label) for lesson in lessons for label in lesson.labels)
    phrases = np.full((len(lessons), most, longest + 2), PADDING, dtype=np.int64)
    for own, lesson in zip(phrases, lessons, strict=True):
        for row, start, label in zip(own, lesson.starts, lesson.labels, strict=False):
            row[: len(label) + 2] = start, *label, END
    return phrases
