"""Where a model runs, at what precision, and with which library's arithmetic."""

import os
from functools import partial

import torch

from keyphrase_toolkit.core.errors import SettingError, spelled
from keyphrase_toolkit.core.settings import DEVICES, check_choice

# OpenMP's threads do not survive a fork, as in `nlp.pipe(n_process=2)`, and torch would wait for
# them for ever. Its own data loader takes the same way out.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


def devices_here() -> list[str]:
    gpus = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [*(name for name, found in gpus.items() if found), "cpu"]


def choose_device(name: str) -> torch.device:
    """Return the named device; `auto` is the first available of CUDA, MPS and the CPU."""
    name = check_choice("device", name, DEVICES)
    if name == "auto":
        name = devices_here()[0]
    if name not in devices_here():
        raise SettingError(
            f"torch finds no {name} device here",
            f"Use {spelled('device', 'cpu')}, or install a build of torch for this device",
        )
    return torch.device(name)


def autocast(device: torch.device, precision: str) -> torch.autocast:
    """Return a bfloat16 context for `auto` if the hardware has it; emulating it is slower."""
    mixed = precision == "auto" and has_bfloat16(device)
    return torch.autocast(device.type, torch.bfloat16, enabled=mixed)


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(_cpu_features().get("avx512_bf16"))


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
    features = _cpu_features()
    is_amd = bool(features.get("sse4a"))
    return has_both and is_amd and bool(features.get("avx512_f"))


def _cpu_features() -> dict[str, object]:
    return dict(getattr(torch.cpu, "get_capabilities", dict)())  # new in torch


def _linear(layer: torch.nn.Linear, inputs: torch.Tensor) -> torch.Tensor:
    if inputs.is_cpu and inputs.dtype == torch.float32:
        inputs = inputs.to_mkldnn()
    return torch.nn.functional.linear(inputs, layer.weight, layer.bias).to_dense()
