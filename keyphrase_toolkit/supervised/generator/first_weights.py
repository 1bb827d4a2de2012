"""Starting the decoder from the pretrained encoder's weights."""

import warnings
from collections.abc import Iterable

import numpy as np
import torch
from torch import nn

from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.supervised.generator.lexicon import END, SPECIAL_TOKENS, Lexicon, Tokens
from keyphrase_toolkit.supervised.generator.network import (
    DecoderLayer,
    DiversityHeads,
    GeneratorNetwork,
)
from keyphrase_toolkit.training.checkpoints import Tensors

# A decoder layer's parts, by the names that BERT and its kin, DistilBERT and MPNet give them.
_NAMES = {
    "own.query": ("attention.self.query", "attention.q_lin", "attention.attn.q"),
    "own.key": ("attention.self.key", "attention.k_lin", "attention.attn.k"),
    "own.value": ("attention.self.value", "attention.v_lin", "attention.attn.v"),
    "own.out": ("attention.output.dense", "attention.out_lin", "attention.attn.o"),
    "own_norm": ("attention.output.LayerNorm", "sa_layer_norm", "attention.LayerNorm"),
    "widen": ("intermediate.dense", "ffn.lin1"),
    "narrow": ("output.dense", "ffn.lin2"),
    "last_norm": ("output.LayerNorm", "output_layer_norm"),
}
_STACKS = ("encoder.layer", "transformer.layer")
# Copies of a head would otherwise have the same gradients, and stay the same.
_NOISE = 0.1
# BERT's, for a layer that its weights lack.
_NEW_SPREAD = 0.02


@torch.no_grad()
def start_decoder(
    network: GeneratorNetwork, lexicon: Lexicon, phrases: Iterable[Tokens], heads: str
) -> None:
    """Layer n starts as the encoder's layer n. `heads` says how its cross-attention starts."""
    decoder, weights = network.decoder, network.encoder.state_dict()
    _start_embeddings(network, lexicon, weights)
    counts = np.bincount([t for tokens in phrases for t in (*tokens, END)], minlength=len(lexicon))
    decoder.bias.copy_(torch.from_numpy(np.log((counts + 0.1) / (counts.sum() + 1))))
    depth = network.encoder.config.num_hidden_layers
    for number, layer in enumerate(decoder.layers):
        assert isinstance(layer, DecoderLayer)
        if not _start_layer(layer, weights, number % depth):
            message = (
                "this backbone's layers are not built like BERT's, so those of the generator's "
                "decoder start from random weights, and need more training."
            )
            warnings.warn(message, KptkWarning, stacklevel=2)
            break
        if heads == "copied":
            _copy_heads(layer)
        else:
            _draw_heads(layer.cross)


@torch.no_grad()
def carry_over(network: GeneratorNetwork, earlier: GeneratorNetwork) -> None:
    """Copy an earlier decoder. The lexicon may have grown, so a table fills the first rows."""
    weights = network.decoder.state_dict()
    for name, tensor in earlier.decoder.state_dict().items():
        weights[name][: len(tensor)] = tensor


def _start_embeddings(network: GeneratorNetwork, lexicon: Lexicon, weights: Tensors) -> None:
    decoder, words = network.decoder, network.encoder.get_input_embeddings().weight
    if words.shape[1] != decoder.tokens.shape[1]:
        return
    decoder.tokens[SPECIAL_TOKENS:] = words[lexicon.subwords]
    if (pretrained := weights.get("embeddings.position_embeddings.weight")) is not None:
        positions = decoder.positions.flatten(0, 2)
        positions[: len(pretrained)] = pretrained[: len(positions)]
    if (types := weights.get("embeddings.token_type_embeddings.weight")) is not None:
        decoder.positions += types[0]
    _copy(decoder.norm, weights, ["embeddings.LayerNorm"])


def _start_layer(layer: DecoderLayer, weights: Tensors, number: int) -> bool:
    for part, names in _NAMES.items():
        paths = [f"{stack}.{number}.{name}" for stack in _STACKS for name in names]
        if not _copy(layer.get_submodule(part), weights, paths):
            return False
    return True


def _draw_heads(cross: DiversityHeads) -> None:
    for name, weights in cross.named_parameters():
        weights.normal_(std=0 if name.endswith("bias") else _NEW_SPREAD)


def _copy_heads(layer: DecoderLayer) -> None:
    attention, cross = layer.own, layer.cross
    factor = cross.query.out_features // attention.query.out_features
    cross.query.weight.copy_(attention.query.weight.repeat(factor, 1))
    cross.query.bias.copy_(attention.query.bias.repeat(factor))
    cross.out.weight.copy_(attention.out.weight.repeat(1, factor) / factor)
    cross.out.bias.copy_(attention.out.bias)
    cross.value_bias.copy_(attention.value.bias.repeat(factor))
    for projections, linear in ((cross.keys, attention.key), (cross.values, attention.value)):
        projections.copy_(linear.weight.repeat(factor, 1).reshape(projections.shape[1:]))
        projections += _NOISE * linear.weight.std() * torch.randn_like(projections)


def _copy(module: nn.Module, weights: Tensors, paths: Iterable[str]) -> bool:
    wanted = module.state_dict()
    for path in paths:
        found = {kind: weights.get(f"{path}.{kind}") for kind in wanted}
        if all(t is not None and t.shape == wanted[kind].shape for kind, t in found.items()):
            module.load_state_dict(found)
            return True
    return False
