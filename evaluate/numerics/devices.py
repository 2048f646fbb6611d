"""Which device to run on, and in what precision."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import torch

from ..choices import PRECISIONS
from ..errors import InputError, check_choice

_DTYPES = {"bf16": torch.bfloat16, "fp16": torch.float16}
_BF16_INSTRUCTIONS = ("avx512_bf16", "amx_bf16")


def pick_device(device: str | torch.device = "auto") -> torch.device:
    """The named device, checked; for `auto`, CUDA, else MPS, else the CPU."""
    if str(device).lower() == "cpu":
        return torch.device("cpu")
    # Under a driver that is too old, torch counts the cards but cannot use them.
    cards = torch.cuda.device_count() if torch.cuda.is_available() else 0
    present = {"cuda": cards, "mps": int(_has_mps()), "cpu": 1}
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
    check_choice("precision", precision, PRECISIONS)
    if precision != "auto":
        return precision
    if device.type != "cpu":
        return "fp16"
    return "bf16" if _has_bf16() else "fp32"


@contextmanager
def computing_in(precision: str, device: torch.device) -> Iterator[None]:
    """Torch in this precision. It has no int8, and takes its usual precision in its place."""
    precision = pick_precision("auto" if precision == "int8" else precision, device)
    with ExitStack() as stack:
        if precision != "fp32":
            stack.enter_context(torch.autocast(device.type, _DTYPES[precision]))
        else:
            stack.enter_context(torch.autocast(device.type, enabled=False))  # The caller's may be on.
            if device.type == "cuda":
                stack.enter_context(float32_as("ieee", torch.backends.cuda.matmul, torch.backends.cudnn.conv))  # type: ignore[attr-defined]
        yield


@contextmanager
def float32_as(rounding: str, *operations: object) -> Iterator[None]:
    """Let these kinds of CUDA operation compute float32 as `ieee` or `tf32` for a while."""
    with ExitStack() as stack:
        for settings in operations:
            stack.callback(setattr, settings, "fp32_precision", settings.fp32_precision)  # type: ignore[attr-defined]
            settings.fp32_precision = rounding  # type: ignore[attr-defined]
        yield


def is_out_of_memory(error: Exception) -> bool:
    """Only CUDA has a class for it. MPS and the CPU say so in a plain RuntimeError."""
    said = ("out of memory", "can't allocate memory", "not enough memory", "invalid buffer size")
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or any(
        s in str(error).lower() for s in said
    )


def _has_mps() -> bool:
    """A virtual Mac, such as GitHub's runners, reports a device that cannot allocate."""
    try:
        return torch.backends.mps.is_available() and torch.ones(1, device="mps") is not None
    except RuntimeError:
        return False


def _has_bf16() -> bool:
    if hasattr(torch.cpu, "get_capabilities"):
        return any(map(torch.cpu.get_capabilities().get, _BF16_INSTRUCTIONS))
    # Older releases of torch cannot tell. Linux can, and elsewhere fp32 is safe.
    described = Path("/proc/cpuinfo")
    return described.exists() and any(name in described.read_text() for name in _BF16_INSTRUCTIONS)
