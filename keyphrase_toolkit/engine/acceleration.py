"""Quicker arithmetic for a torch model at inference, at the same precision."""

from functools import partial

import torch


def use_onednn(model: torch.nn.Module) -> None:
    """Run the linear layers through oneDNN, where torch would use MKL.

    They are most of a transformer's work. MKL does it at half the speed on AMD's processors, and
    is the quicker by far on Intel's.
    """
    if not _is_mkl_on_amd():
        return
    for layer in model.modules():
        if type(layer) is torch.nn.Linear:
            layer.forward = partial(_linear, layer)  # type: ignore[method-assign]


def _is_mkl_on_amd() -> bool:
    has_both = torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()
    features: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()  # new in torch
    return has_both and bool(features.get("sse4a"))  # only AMD's have SSE4a


def _linear(layer: torch.nn.Linear, inputs: torch.Tensor) -> torch.Tensor:
    if inputs.is_cpu and inputs.dtype == torch.float32:
        inputs = inputs.to_mkldnn()
    return torch.nn.functional.linear(inputs, layer.weight, layer.bias).to_dense()
