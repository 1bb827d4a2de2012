"""AutoKeyGen's network: a bidirectional LSTM encoder, and an LSTM decoder with attention.

A document is encoded once. Its phrases, or its beams, then go through the decoder side by side.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear
from torch.nn.utils.rnn import pad_sequence

from phrase_bank.generator.lexicon import PADDING, Lexicon
from phrase_bank.generator.settings import GeneratorSettings

State = tuple[Tensor, Tensor]
"""The decoder's memory: two of (documents, phrases, hidden size)."""

# Whatever autocast is asked for, it gives cuDNN's LSTM float16, in which small gradients vanish.
_FLOAT32_ON = ("cuda",)


class LSTM(nn.LSTM):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs, batch_first=True)

    def forward(self, vectors: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        if vectors.device.type not in _FLOAT32_ON:
            return super().forward(vectors, state)
        with torch.autocast(vectors.device.type, enabled=False):
            return super().forward(vectors, state)


class Encoded(NamedTuple):
    keys: Tensor
    values: Tensor
    real: Tensor
    """Which places are not padding."""
    summary: Tensor


class EncoderDecoder(nn.Module):
    def __init__(self, lexicon: Lexicon, settings: GeneratorSettings) -> None:
        super().__init__()
        width, half = settings.embedding_size, settings.hidden_size // 2
        hidden = self._hidden = 2 * half
        self._tied = settings.pretrained_words
        self.words = nn.Embedding(len(lexicon), width)
        self.dropout = nn.Dropout(settings.dropout)
        # Two layers, since one bidirectional layer reads the padding, or is slow when packed.
        self.onward = LSTM(width, half)
        self.backward = LSTM(width, half)
        self.bridge = nn.Linear(hidden + width, 2 * hidden)
        self.decoder = LSTM(width, hidden)
        self.query = nn.Linear(hidden, hidden)
        self.blend = nn.Linear(2 * hidden, width if self._tied else hidden)
        self.output = None if self._tied else nn.Linear(hidden, lexicon.outputs, bias=False)
        self.output_bias = nn.Parameter(torch.zeros(lexicon.outputs))

    @property
    def device(self) -> torch.device:
        return self.output_bias.device

    def padded(self, texts: Sequence[np.ndarray]) -> Tensor:
        rows = [torch.from_numpy(words) for words in texts]
        return pad_sequence(rows, batch_first=True, padding_value=PADDING).long().to(self.device)

    def encode(self, words: Tensor) -> Encoded:
        real = words != PADDING
        lengths = real.sum(dim=1, keepdim=True)
        places = torch.arange(words.shape[1], device=words.device)
        mirrored = torch.where(real, lengths - 1 - places, places)
        rows = torch.arange(len(words), device=words.device)[:, None]
        mirrored = (mirrored + rows * words.shape[1]).flatten()

        def mirror(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, mirrored).view_as(states)

        vectors = self.dropout(self._vectors(words))
        keys = torch.cat([self.onward(vectors)[0], mirror(self.backward(mirror(vectors))[0])], -1)
        values = torch.cat([keys, vectors.to(keys.dtype)], -1)
        means = ((real / lengths)[:, None].to(values.dtype) @ values).squeeze(1)
        return Encoded(keys, values if self._tied else keys, real, self.bridge(means))

    def first_state(self, encoded: Encoded, phrases: int) -> State:
        hidden, cell = encoded.summary.float()[:, None].expand(-1, phrases, -1).chunk(2, dim=-1)
        return hidden.tanh(), cell

    def decode(self, encoded: Encoded, words: Tensor, state: State) -> tuple[Tensor, State]:
        """Return the next word's features after each of `words` (documents, phrases, places)."""
        documents, phrases, places = words.shape
        flat = tuple(part.reshape(1, documents * phrases, -1).contiguous() for part in state)
        states, (hidden, cell) = self.decoder(
            self.dropout(self._vectors(words.flatten(0, 1))), flat
        )
        states = states.reshape(documents, phrases * places, -1)
        # Written out, since torch's own attention is several times slower at these shapes on a CPU.
        scores = (self.query(states) * self._hidden**-0.5) @ encoded.keys.mT
        seen = scores.masked_fill(~encoded.real[:, None], -torch.inf).softmax(-1) @ encoded.values
        features = self.blend(torch.cat([states, seen[..., : self._hidden]], -1))
        # With shared vectors, adding those of the attended words makes copying them easy.
        features = features + seen[..., self._hidden :] if self._tied else features.tanh()
        shape = (documents, phrases, -1)
        features = self.dropout(features).view(documents, phrases, places, -1)
        return features, (hidden.view(shape), cell.view(shape))

    def output_weights(self) -> Tensor:
        if self.output is None:
            return self.words.weight[: len(self.output_bias)]
        return self.output.weight

    def logits(self, features: Tensor, weights: Tensor | None = None) -> Tensor:
        return linear(
            features, self.output_weights() if weights is None else weights, self.output_bias
        )

    def _vectors(self, words: Tensor) -> Tensor:
        """Shared vectors are stored at unit length, which suits the output but not the input."""
        return self.words(words) * (self.words.embedding_dim**0.5 / 2 if self._tied else 1)
