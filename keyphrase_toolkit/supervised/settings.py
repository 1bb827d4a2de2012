"""The tagger's and the generator's hyperparameters under each preset."""

from dataclasses import dataclass
from math import ceil

from keyphrase_toolkit.supervised.subwords import LEAST_WINDOW
from keyphrase_toolkit.training.settings import TrainingSettings, choice, number

USUAL_EPOCHS = 3
VARIANTS = ("divheads", "seq2set", "scaled-seq2set", "seq2seq")
HEADS = ("copied", "independent")
SHAPE = ("variant", "heads", "units", "unit_length", "layers", "copy", "whole_vocabulary")
"""The settings that a trained generator's weights depend on."""


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(TrainingSettings):
    """What both networks have. Here and below, most defaults are the paper's."""

    epochs: int = number(5, 0)
    """0 chooses: the tagger by the number of documents, and the generator `USUAL_EPOCHS`."""
    batch_size: int = number(128, 1)
    learning_rate: float = number(3e-5, 0, 1)
    """0 chooses by the backbone's width."""
    warm_up: float = number(0.1, 0, 1)
    validations: int = number(10, 1)
    window: int = number(384, LEAST_WINDOW, 8192)
    dropout: float = number(0.1, 0, 0.99)
    recompute: bool = True
    """Keep no activations for the backward pass: far less memory, and a third more time."""


@dataclass(frozen=True, kw_only=True)
class TaggerSettings(NetworkSettings):
    clip_norm: float = number(0.0, 0)
    whole_document: bool = False
    """Read every window, and not the first alone."""
    train_embeddings: bool = True
    new_layers_rate: float = number(1.0, 0.001, 1000)
    """Times the learning rate, for the layers that are not pretrained."""
    valid_documents: int = number(2000, 1)
    """At most this many are held out, or taken from those given."""


TAGGER_PRESETS = {
    "paper": TaggerSettings(),
    "default": TaggerSettings(
        epochs=0,
        batch_size=8,
        learning_rate=0.0,
        warm_up=0.06,
        clip_norm=1.0,
        weight_decay=0.01,
        whole_document=True,
        dropout=0.0,  # on a CPU, drawing its masks takes longer than all the rest
        train_embeddings=False,
        recompute=False,
        new_layers_rate=10.0,
    ),
}


def epochs_for(documents: int, batch_size: int, *, new_layers: bool) -> int:
    """Return 2, after which it learns by heart, unless new layers need their 40 steps."""
    steps = 40 if new_layers else 0
    return min(max(ceil(steps / ceil(documents / batch_size)), 2), 10)


@dataclass(frozen=True, kw_only=True)
class GeneratorSettings(NetworkSettings):
    variant: str = choice(*VARIANTS)
    heads: str = choice(*HEADS)
    """Cross-attention starts as the backbone's self-attention, or at random like the authors'."""
    units: int = number(8, 1, 32)
    unit_length: int = number(5, 3, 16)
    """With the start and the end token."""
    layers: int = number(0, 0, 48)
    """0 is as many as the backbone has."""
    encoder_rate: float = number(1.0, 0, 1000)
    """Times the learning rate. With 0 the encoder is left as it is, and needs no backward pass."""
    whole_vocabulary: bool = True
    """Project onto all the backbone's subwords, and not only those that the labels use."""
    copy: bool = False
    """Let the decoder favour the subwords of the document and of its title."""
    hide: float = number(0.0, 0, 1)
    """The chance that a present phrase is cut out of the input and learned as absent."""

    @property
    def layout(self) -> tuple[int, int]:
        """Units, and the tokens that each may write. Seq2Seq joins all positions into one."""
        if self.variant == "seq2seq":
            return 1, self.units * self.unit_length - 1
        return self.units, self.unit_length - 1

    @property
    def projections(self) -> int:
        """Pairs of cross-attention key and value projections in a layer."""
        return self.units if self.variant == "divheads" else 1

    @property
    def head_factor(self) -> int:
        """With m times the heads, cross-attention has 4m matrices; that of DivHeads has 2K + 2."""
        return ceil((self.units + 1) / 2) if self.variant == "scaled-seq2set" else 1


GENERATOR_PRESETS = {
    "paper": GeneratorSettings(),
    "default": GeneratorSettings(
        variant="seq2set",  # after a CPU's training, diversity heads do no better
        epochs=USUAL_EPOCHS,
        batch_size=16,
        learning_rate=0.0,
        warm_up=0.06,
        weight_decay=0.01,
        layers=2,
        window=64,
        dropout=0.0,
        encoder_rate=0.0,
        recompute=False,
        whole_vocabulary=False,
        copy=True,
        hide=0.5,
    ),
}
