"""Where the encoder runs, and in which kind of number."""

import os
from typing import NamedTuple

import torch

from hybridcoref.errors import InputError


class Hardware(NamedTuple):
    device: torch.device
    dtype: torch.dtype
    integers: bool = False  # whether a trained encoder multiplies in 8 bits

    def mixed_precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, self.dtype == torch.bfloat16)


def chosen_hardware() -> Hardware:
    """The CPU, unless HYBRIDCOREF_DEVICE asks for another device. Emulated bfloat16 is slow."""
    name = os.environ.get("HYBRIDCOREF_DEVICE", "").strip().lower() or "cpu"
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0].partition(". ")[0]
        advice = "Give cpu, or a GPU that this build of torch can use, such as cuda or cuda:1"
        raise InputError(f"HYBRIDCOREF_DEVICE is {name}: {cause}. {advice}") from None
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return Hardware(device, torch.bfloat16)
    if device.type != "cpu" or not torch.backends.mkldnn.is_available():
        return Hardware(device, torch.float32)
    abilities = torch.cpu.get_capabilities()
    if abilities.get("avx512_bf16"):
        return Hardware(device, torch.bfloat16)
    return Hardware(device, torch.float32, integers=bool(abilities.get("avx2")))
