"""Where a model runs, and at what precision."""

import torch

from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.settings import DEVICES, check_choice


def devices_here() -> list[str]:
    gpus = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [*(name for name, found in gpus.items() if found), "cpu"]


def choose_device(name: str) -> torch.device:
    """`auto` is the first there is of CUDA, MPS and the CPU."""
    name = check_choice("device", name, DEVICES)
    if name == "auto":
        name = devices_here()[0]
    if name not in devices_here():
        raise SettingError(
            f"torch finds no {name} device here",
            "Use --device cpu, or install a build of torch for this device",
        )
    return torch.device(name)


def autocast(device: torch.device, precision: str) -> torch.autocast:
    """`auto` takes bfloat16 only where the hardware has it, since emulating it is slower."""
    mixed = precision == "auto" and _has_bfloat16(device)
    return torch.autocast(device.type, torch.bfloat16, enabled=mixed)


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
