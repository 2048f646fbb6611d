"""How well two pictures agree in their fine detail, once one is laid exactly on the other."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.fft import dct

from ...numerics.arrays import Array, Indices
from .planes import blurred, detail, halved, sampled, unit_rows

_BATCH = 32
_COARSE_STEPS, _FINE_STEPS = 4, 2
_STRETCH, _DAMPING = 1.5, 10.0  # Noise shortens the steps of an alignment, so they are stretched.
_PROMISING = 0.55  # Pairs whose coarse detail correlates less are not compared in full.
_DOUBTFUL = (0.12, 0.3)  # Pairs that agree this much are aligned more exactly, and compared again.
_BAND = 40  # The frequencies that are compared along each side.


def agreement(greys: Array, pairs: Indices, warps: Array) -> Array:
    """For each pair of (n, side, side) grey pictures, about 0 if they are unrelated and 1 if the same.

    It is the correlation of the signs of their cosine coefficients, so every frequency has the same say. An
    outline or a few straight lines, which look-alikes share too, then count for little. `warps` are first
    guesses at how the two lie on each other.
    """
    warps, rough, scores = warps.copy(), np.zeros(len(pairs)), np.zeros(len(pairs), np.float32)

    def batches(chosen: Array) -> Iterator[tuple[Indices, Array, Array]]:
        rows = np.flatnonzero(chosen)
        for start in range(0, len(rows), _BATCH):
            at = rows[start : start + _BATCH]
            yield at, greys[pairs[at, 0]].astype(np.float32), greys[pairs[at, 1]].astype(np.float32)

    for at, first, second in batches(np.ones(len(pairs), bool)):
        first, second = _coarse(first), _coarse(second)
        warps[at] = _aligned(first, second, warps[at], _COARSE_STEPS)
        rough[at] = _correlations(first, second, warps[at])
    for at, first, second in batches(rough > _PROMISING):
        scores[at] = _compared(first, second, warps[at])
    for at, first, second in batches((scores > _DOUBTFUL[0]) & (scores < _DOUBTFUL[1])):
        exact = _aligned(_fine(first), _fine(second), warps[at], _FINE_STEPS)
        scores[at] = np.maximum(scores[at], _compared(first, second, exact))
    return scores


def unmoved_agreements(greys: Array) -> Array:
    """The agreement of every pair of a few pictures, as they lie."""
    signs = _signs(_fine(greys.astype(np.float32))).reshape(len(greys), -1)
    scores: Array = (signs @ signs.T)[np.triu_indices(len(greys), 1)] / signs.shape[1]
    return scores


def _compared(first: Array, second: Array, warps: Array) -> Array:
    points = _moved(warps, first.shape[-1])
    inside = _inside(points)
    signs = _signs(_fine(first) * inside) * _signs(_fine(sampled(second, points)) * inside)
    # A small overlap agrees more by chance.
    scores: Array = signs.mean(axis=(1, 2)) * np.sqrt(inside.mean(axis=(1, 2)))
    return scores


def _coarse(pictures: Array) -> Array:
    return detail(blurred(halved(pictures), 0.7), 2.5, 1.0)


def _fine(pictures: Array) -> Array:
    return detail(pictures, 1.2, 0.5)


def _signs(pictures: Array) -> Array:
    waves = _waves(pictures.shape[-1])
    signs: Array = np.sign(waves @ pictures @ waves.T)
    return signs


@cache
def _waves(side: int) -> Array:
    waves: Array = dct(np.eye(side, dtype=np.float32), axis=0, norm="ortho")[:_BAND]
    return waves


def _aligned(first: Array, second: Array, warps: Array, steps: int) -> Array:
    """The warps after some steps of Lucas and Kanade's method."""
    n, side = first.shape[:2]
    down, across = (slope.reshape(n, 1, -1) * (side / 2) for slope in np.gradient(first, axis=(1, 2)))
    slopes = np.concatenate([across * _grid(side), down * _grid(side)], axis=1)
    seen = slopes * _inside(_moved(warps, side)).reshape(n, 1, -1)
    inverse = np.linalg.inv(seen @ slopes.swapaxes(1, 2) + _DAMPING * np.eye(6, dtype=np.float32))
    for _ in range(steps):
        points = _moved(warps, side)
        misfit = (first - sampled(second, points)) * _inside(points)
        step = _STRETCH * (inverse @ (slopes @ misfit.reshape(n, -1, 1))).reshape(n, 2, 3)
        warps = warps + warps[:, :1] * step[:, 0] + warps[:, 1:2] * step[:, 1]
    return warps


def _correlations(first: Array, second: Array, warps: Array) -> Array:
    points = _moved(warps, first.shape[-1])
    inside = _inside(points)
    one, other = (
        unit_rows((each * inside).reshape(len(each), -1)) for each in (first, sampled(second, points))
    )
    cosines: Array = np.einsum("ij,ij->i", one, other)
    return cosines


@cache
def _grid(side: int) -> Array:
    """(3, side * side): the x and y of each pixel's centre, and 1."""
    y, x = (2 * np.indices((side, side)).reshape(2, -1) + 1) / side - 1
    return np.array([x, y, np.ones_like(x)], np.float32)


def _moved(warps: Array, side: int) -> Array:
    centres = _grid(side)[0, :side]
    across, down, shift = warps.T[:, :, None]
    points: Array = (across * centres + shift)[:, None, :] + (down * centres)[:, :, None]
    return points


def _inside(points: Array) -> Array:
    inside: Array = np.maximum(np.abs(points.real), np.abs(points.imag)) < 1
    return inside
