"""The tagger's hyperparameters under each preset."""

from dataclasses import dataclass
from math import ceil

from keyphrase_toolkit.supervised.windows import LEAST_WINDOW
from keyphrase_toolkit.training.settings import TrainingSettings, number


@dataclass(frozen=True, kw_only=True)
class TaggerSettings(TrainingSettings):
    """The defaults are the paper's, where it has the setting."""

    epochs: int = number(5, 0)
    """0 chooses by the number of documents."""
    batch_size: int = number(128, 1)
    learning_rate: float = number(3e-5, 0, 1)
    """0 chooses by the backbone's width."""
    warm_up: float = number(0.1, 0, 1)
    clip_norm: float = number(0.0, 0)
    validations: int = number(10, 1)
    window: int = number(384, LEAST_WINDOW, 8192)
    whole_document: bool = False
    """Read every window, and not the first alone."""
    dropout: float = number(0.1, 0, 0.99)
    train_embeddings: bool = True
    recompute: bool = True
    """Keep no activations for the backward pass: far less memory, and a third more time."""
    new_layers_rate: float = number(1.0, 0.001, 1000)
    """Times the learning rate, for the layers that are not pretrained."""
    valid_documents: int = number(2000, 1)
    """At most this many are held out, or taken from those given."""


PRESET_SETTINGS = {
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
    """After two the model learns its documents by heart, but new layers need some 40 steps."""
    steps = 40 if new_layers else 0
    return min(max(ceil(steps / ceil(documents / batch_size)), 2), 10)
