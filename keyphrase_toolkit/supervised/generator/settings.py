"""The generator's hyperparameters under each preset."""

from dataclasses import dataclass
from math import ceil

from keyphrase_toolkit.supervised.windows import LEAST_WINDOW
from keyphrase_toolkit.training.settings import TrainingSettings, choice, number

USUAL_EPOCHS = 3
VARIANTS = ("divheads", "seq2set", "scaled-seq2set", "seq2seq")
SHAPE = ("variant", "units", "unit_length", "layers", "copy", "whole_vocabulary")
"""The settings that a trained generator's weights depend on."""


@dataclass(frozen=True, kw_only=True)
class GeneratorSettings(TrainingSettings):
    """The defaults are the paper's, where it has the setting."""

    epochs: int = number(5, 0)
    """0 is the default preset's, since the tagger takes a 0 and the two can share a setting."""
    batch_size: int = number(128, 1)
    learning_rate: float = number(3e-5, 0, 1)
    """0 chooses by the backbone's width."""
    warm_up: float = number(0.1, 0, 1)
    validations: int = number(10, 1)
    variant: str = choice(*VARIANTS)
    units: int = number(8, 1, 32)
    unit_length: int = number(5, 3, 16)
    """With the start and the end token."""
    layers: int = number(0, 0, 48)
    """0 is as many as the backbone has."""
    window: int = number(384, LEAST_WINDOW, 8192)
    dropout: float = number(0.1, 0, 0.99)
    encoder_rate: float = number(1.0, 0, 1000)
    """Times the learning rate. With 0 the encoder is left as it is, and needs no backward pass."""
    recompute: bool = True
    whole_vocabulary: bool = True
    """Project onto all the backbone's subwords, and not only those that the labels use."""
    copy: bool = False
    """Let the decoder favour the subwords of the document and of its title."""
    hide: float = number(0.0, 0, 1)
    """The chance that a present phrase is cut out of the input and taught as absent."""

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


PRESET_SETTINGS = {
    "paper": GeneratorSettings(),
    "default": GeneratorSettings(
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
