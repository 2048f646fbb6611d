"""Which device to run on, and in what precision."""

import torch

from ..errors import InputError, check_choice

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def pick_device(device: str | torch.device = "auto") -> torch.device:
    """The named device, checked; for `auto`, CUDA, else MPS, else the CPU."""
    present = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}
    if device == "auto":
        return torch.device(next(kind for kind, count in present.items() if count))
    kind, _, index = str(device).lower().partition(":")
    if not (index or "0").isdigit() or int(index or 0) >= present.get(kind, 0):
        usable = ", ".join(kind for kind, count in present.items() if count)
        raise InputError(f"There is no device {str(device)!r} here. Use auto or one of: {usable}.")
    return torch.device(str(device).lower())


def pick_precision(precision: str, device: torch.device) -> str:
    """The named precision; for `auto`, half precision where the hardware computes in it.

    GPUs get fp16, which keeps three more bits than bf16. A CPU without bf16 instructions would
    emulate them, several times slower than fp32.
    """
    check_choice("precision", precision, ("auto", *DTYPES))
    if precision != "auto":
        return precision
    if device.type != "cpu":
        return "fp16"
    abilities = torch.cpu.get_capabilities()
    return "bf16" if any(abilities.get(name) for name in ("avx512_bf16", "amx_bf16")) else "fp32"
