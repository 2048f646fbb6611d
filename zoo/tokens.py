"""Read-outs that keep a vector for each part of the picture, where the others pool them into one."""

import re

import torch
from torch import Tensor
from torch.nn import functional

MAXIMUM = "avg+max"
# `tokens` come from the last block, and `tokens-mid` from an earlier one. `tokens-6` has at most 6 x 6.
_TOKENS = re.compile(r"tokens(?P<middle>-mid)?(-(?P<grid>[1-9][0-9]?))?")


def needs_maps(readout: str) -> bool:
    """Whether the read-out is made here."""
    return readout == MAXIMUM or _TOKENS.fullmatch(readout) is not None


def from_maps(readout: str, summary: Tensor | None, last: Tensor, middle: Tensor) -> Tensor:
    """The read-out, from a transformer's pooled `summary` and two maps (batch, channels, rows, columns).

    Tokens are (batch, 1 + rows * columns, channels). The first is the summary, or else the mean of the map.
    """
    if not (asked := _TOKENS.fullmatch(readout)):
        return torch.cat([*([] if summary is None else [summary]), last.mean((2, 3)), last.amax((2, 3))], 1)
    maps = middle if asked["middle"] else last
    first = maps.mean((2, 3)) if summary is None else summary
    if asked["grid"] and (step := -(-int(maps.shape[-1]) // int(asked["grid"]))) > 1:
        maps = functional.avg_pool2d(maps, step, ceil_mode=True)
    return torch.cat([first[:, None], maps.flatten(2).transpose(1, 2)], 1)
