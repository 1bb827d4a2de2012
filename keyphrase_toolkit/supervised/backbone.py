"""The pretrained encoder. A model stores all of it, and so needs neither the hub nor a folder."""

import json
from dataclasses import dataclass
from operator import eq
from typing import Any, Self

import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from keyphrase_toolkit.core.errors import ModelError, spelled
from keyphrase_toolkit.runtime.pretrained import load_pretrained
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.supervised.subwords import LEAST_WINDOW, LENGTH_STEP, Splitter
from keyphrase_toolkit.training.schedule import seeded

# RoBERTa and its kin do not use their first two positions.
_UNUSED_POSITIONS = 2


@dataclass(frozen=True, eq=False)
class Backbone:
    """All but the weights."""

    name: str
    config: dict[str, Any]
    splitter: Splitter

    @classmethod
    def read(cls, folder: SavedFolder) -> Self:
        config = json.loads(folder.file("encoder-config").read_bytes())
        try:
            tokenizer = Tokenizer.from_file(str(folder.file("tokenizer")))
        except Exception as error:  # the library raises nothing more exact
            raise ValueError(error) from error
        return cls(str(folder.manifest["backbone"]), config, Splitter(tokenizer))

    def write(self, folder: FolderWriter) -> None:
        folder.json("encoder-config", json.dumps(self.config, sort_keys=True))
        folder.json("tokenizer", self.splitter.tokenizer.to_str())

    @property
    def width(self) -> int:
        return int(AutoConfig.for_model(**self.config).hidden_size)  # its stored name varies

    def fits(self, other: Self) -> bool:
        """Return whether weights that were trained with one can be stored with the other."""
        vocabularies = (backbone.splitter.tokenizer.get_vocab() for backbone in (self, other))
        shapes = (
            {name: tensor.shape for name, tensor in backbone.encoder().state_dict().items()}
            for backbone in (self, other)
        )
        with torch.device("meta"):
            return eq(*vocabularies) and eq(*shapes)

    def window(self, wanted: int) -> int:
        """Return the most tokens, up to `wanted`, that the encoder reads when they are padded."""
        positions = self.config.get("max_position_embeddings") or 0
        most = min(wanted, positions - _UNUSED_POSITIONS) if positions > 0 else wanted
        return most // LENGTH_STEP * LENGTH_STEP

    def encoder(self, *, dropout: float = 0.0, attention: str | None = None) -> Any:
        """Return an encoder with random weights."""
        rates = {
            name: dropout
            for name, value in self.config.items()
            if "dropout" in name and type(value) in (int, float)
        }
        config = AutoConfig.for_model(**{**self.config, **rates})
        return AutoModel.from_config(
            config, attn_implementation=attention, trust_remote_code=False
        ).float()

    def encoder_to_train(self, dropout: float, recompute: bool, device: torch.device) -> Any:
        # On a CPU the fused attention is the slower one to train, at least in bfloat16.
        encoder = self.encoder(dropout=dropout, attention="eager" if device.type == "cpu" else None)
        if recompute and encoder.supports_gradient_checkpointing:
            renamed = getattr(encoder, "activation_checkpointing_enable", None)  # transformers 5
            (renamed or encoder.gradient_checkpointing_enable)()
        return encoder


def pretrained_backbone(name: str) -> tuple[Backbone, dict[str, torch.Tensor]]:
    """Return the backbone and its encoder's weights."""
    remedy = (
        f"Give {spelled('backbone')} the name or folder of a Hugging Face encoder with a fast "
        "tokenizer and safetensors weights; a name needs the network on first use"
    )

    def load(**where: bool) -> tuple[Backbone, dict[str, torch.Tensor]]:
        options = {"trust_remote_code": False, **where}
        config = AutoConfig.from_pretrained(name, **options)
        if config.is_encoder_decoder:
            raise ModelError(f"the backbone {name!r} has a decoder too", remedy)
        tokenizer = AutoTokenizer.from_pretrained(name, **options)
        if not tokenizer.is_fast:
            raise ModelError(f"the backbone {name!r} has no fast tokenizer", remedy)
        # With no files, the library makes one up that knows only the special tokens.
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ValueError("it has no tokenizer")
        encoder = AutoModel.from_pretrained(name, use_safetensors=True, **options).float()
        if len(tokenizer) > encoder.get_input_embeddings().num_embeddings:
            raise ValueError("its tokenizer has more tokens than its encoder")
        described = json.loads(encoder.config.to_json_string(use_diff=False))
        public = {key: value for key, value in described.items() if not key.startswith("_")}
        backbone = Backbone(name, public, Splitter(tokenizer.backend_tokenizer))
        if backbone.window(LEAST_WINDOW) < LEAST_WINDOW:
            raise ValueError(f"it reads fewer than {LEAST_WINDOW} tokens at once")
        return backbone, encoder.state_dict()

    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # it would list the weights of the pretraining head as unused
    try:
        with seeded(0, 0, torch.device("cpu")):  # weights that the files lack are drawn at random
            return load_pretrained(load, name, "backbone", remedy)
    finally:
        logging.set_verbosity(verbosity)


def read_weights(folder: SavedFolder, name: str, network: torch.nn.Module) -> None:
    network.load_state_dict({key: torch.from_numpy(w) for key, w in folder.tensors(name).items()})
    network.eval()


def write_weights(folder: FolderWriter, name: str, network: torch.nn.Module) -> None:
    folder.tensors(name, {key: w.cpu().numpy() for key, w in network.state_dict().items()})
