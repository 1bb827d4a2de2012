"""Quicker arithmetic for a torch model at inference, at the same precision."""

from functools import partial

import torch


def use_onednn(model: torch.nn.Module) -> None:
    """Run the linear layers through oneDNN, where torch would use MKL.

    They are most of a transformer's work, and MKL does it at half the speed on AMD processors.
    """
    if not (torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()):
        return
    for layer in model.modules():
        if type(layer) is torch.nn.Linear:
            layer.forward = partial(_linear, layer)  # type: ignore[method-assign]


def _linear(layer: torch.nn.Linear, inputs: torch.Tensor) -> torch.Tensor:
    if inputs.is_cpu and inputs.dtype == torch.float32:
        inputs = inputs.to_mkldnn()
    return torch.nn.functional.linear(inputs, layer.weight, layer.bias).to_dense()
