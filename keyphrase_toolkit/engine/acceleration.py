"""Quicker arithmetic for a torch model at inference, at the same precision."""

from functools import partial

import torch


def use_onednn(model: torch.nn.Module) -> None:
    """Run the linear layers through oneDNN, where torch would use MKL.

    They are most of a transformer's work. MKL leaves the AVX-512 of AMD's processors unused, and
    runs at half the speed there. Everywhere else it is the quicker.
    """
    if not _does_mkl_waste_avx512():
        return
    for layer in model.modules():
        if type(layer) is torch.nn.Linear:
            layer.forward = partial(_linear, layer)  # type: ignore[method-assign]


def _does_mkl_waste_avx512() -> bool:
    has_both = torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()
    features: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()  # new in torch
    is_amd = bool(features.get("sse4a"))
    return has_both and is_amd and bool(features.get("avx512_f"))


def _linear(layer: torch.nn.Linear, inputs: torch.Tensor) -> torch.Tensor:
    if inputs.is_cpu and inputs.dtype == torch.float32:
        inputs = inputs.to_mkldnn()
    return torch.nn.functional.linear(inputs, layer.weight, layer.bias).to_dense()
