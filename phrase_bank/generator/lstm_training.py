"""The LSTM's first weights, loss and validation."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.runtime.progress import batches
from phrase_bank.generator.examples import Augmented, Example, augmented
from phrase_bank.generator.first_weights import main_directions
from phrase_bank.generator.lexicon import END, PADDING, Lexicon
from phrase_bank.generator.model import Encoded, EncoderDecoder
from phrase_bank.generator.settings import GeneratorSettings

# The scores of this many words stay in a processor's cache, which makes the loss twice as fast.
_CPU_CHUNK = 256


class GeneratorTask:
    def __init__(
        self,
        lexicon: Lexicon,
        examples: Sequence[Example],
        held_out: Sequence[Example],
        settings: GeneratorSettings,
        embedder: Embedder,
    ) -> None:
        self._lexicon, self._examples = lexicon, examples
        self._settings, self._embedder = settings, embedder
        random = np.random.default_rng(settings.seed)
        self._held_out = sorted(self._augmented(held_out, random), key=lambda one: len(one.words))
        self.lengths = [len(example.words) for example in examples]
        with torch.random.fork_rng([]):
            self.model = EncoderDecoder(lexicon, settings)

    def initialise(self) -> None:
        model = EncoderDecoder(self._lexicon, self._settings)
        labels = [label for example in self._examples for label in example.labels]
        uses = np.bincount(np.concatenate(labels), minlength=self._lexicon.outputs) + 0.5
        uses[END] = len(labels)
        # Starting from the words' shares saves the steps that would only learn them.
        model.output_bias.data = torch.tensor(np.log(uses / uses.sum()), dtype=torch.float32)
        if self._settings.pretrained_words:
            model.words.weight.data = self._word_vectors()
        self.model.load_state_dict(model.state_dict())

    def loss(self, rows: np.ndarray, random: np.random.Generator) -> Tensor:
        examples = self._augmented([self._examples[row] for row in rows], random)
        total, words = self._total_loss(examples, random.random() < self._settings.teacher_forcing)
        return total / words

    def validate(self) -> dict[str, float]:
        sums = [
            self._total_loss(b, True) for b in batches(self._held_out, self._settings.batch_size)
        ]
        return {"valid_loss": sum(float(total) for total, _ in sums) / sum(n for _, n in sums)}

    def trained(self) -> tuple[pa.Table, dict[str, np.ndarray]]:
        weights = {name: tensor.cpu().numpy() for name, tensor in self.model.state_dict().items()}
        return self._lexicon.table, weights

    def _augmented(
        self, examples: Sequence[Example], random: np.random.Generator
    ) -> list[Augmented]:
        return [augmented(e, self._settings, self._lexicon.stems, random) for e in examples]

    def _total_loss(self, examples: list[Augmented], teacher_forced: bool) -> tuple[Tensor, int]:
        model = self.model
        encoded = model.encode(model.padded([example.words for example in examples]))
        phrases = torch.from_numpy(_phrases_of(examples)).to(model.device)
        inputs, targets = phrases[..., :-1], phrases[..., 1:]
        if not teacher_forced:
            inputs = self._predicted_words(encoded, inputs[..., :1], targets != PADDING)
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
    def _predicted_words(self, encoded: Encoded, starts: Tensor, wanted: Tensor) -> Tensor:
        """Return the decoder's inputs when it feeds on its own best guesses."""
        words, state = [starts], self.model.first_state(encoded, starts.shape[1])
        for needed in wanted[..., 1:].split(1, dim=-1):
            features, state = self.model.decode(encoded, words[-1], state)
            words.append(torch.full_like(starts, PADDING))
            words[-1][needed] = self.model.logits(features[needed]).max(dim=-1).indices
        # Autocast must not reuse the weights that it cast here, without their gradients.
        torch.clear_autocast_cache()
        return torch.cat(words, dim=-1)

    def _word_vectors(self) -> Tensor:
        words = [spelling.lower() for spelling in self._lexicon.spellings]
        return main_directions(self._embedder.embed(words), self._settings.embedding_size)


def _phrases_of(examples: list[Augmented]) -> np.ndarray:
    """Return (documents, labels, places): a start token, the words, the end token, padding."""
    most = max(len(example.labels) for example in examples)
    longest = max(len(label) for example in examples for label in example.labels)
    phrases = np.full((len(examples), most, longest + 2), PADDING, dtype=np.int64)
    for block, example in zip(phrases, examples, strict=True):
        for row, start, label in zip(block, example.starts, example.labels, strict=False):
            row[: len(label) + 2] = start, *label, END
    return phrases
