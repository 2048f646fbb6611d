"""Arithmetic on stacks of small, square, grey pictures."""

from functools import cache

import numpy as np
import torch
from scipy.ndimage import gaussian_filter1d
from torch.nn.functional import grid_sample

from ...numerics.arrays import Array


def blurred(pictures: Array, scale: float) -> Array:
    """(n, side, side) pictures under a Gaussian blur of `scale` pixels."""
    blur = _blur_matrix(pictures.shape[-1], scale)
    across = (pictures.reshape(-1, len(blur)) @ blur.T).reshape(pictures.shape)
    result: Array = blur @ across
    return result


@cache
def _blur_matrix(side: int, scale: float) -> Array:
    """At this size, a product of matrices is several times faster than a filter."""
    matrix: Array = gaussian_filter1d(np.eye(side, dtype=np.float32), scale, axis=0, mode="nearest")
    return matrix


def detail(pictures: Array, scale: float, floor: float) -> Array:
    """What a blur of `scale` pixels removes, divided by its local contrast plus `floor` grey levels.

    It does not change with the light, and faint parts of a picture count as much as bold ones.
    """
    fine = pictures - blurred(pictures, scale)
    result: Array = fine / (blurred(np.abs(fine), 1.5 * scale) + floor)
    return result


def halved(pictures: Array) -> Array:
    """The pictures at half their side."""
    rows = pictures[:, ::2] + pictures[:, 1::2]
    result: Array = (rows[..., ::2] + rows[..., 1::2]) / 4
    return result


def sampled(pictures: Array, points: Array) -> Array:
    """Each picture's values at its own (rows, columns) points x + iy, where it reaches from -1 to 1."""
    grid = torch.view_as_real(torch.from_numpy(points))
    values = grid_sample(
        torch.from_numpy(pictures)[:, None], grid, padding_mode="border", align_corners=False
    )
    return values[:, 0].numpy()


def unit_rows(vectors: Array) -> Array:
    """The rows at length 1. A row of zeros stays as it is."""
    result: Array = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)
    return result
