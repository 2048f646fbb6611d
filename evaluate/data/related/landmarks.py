"""Landmarks: a picture's blobs, described so that they are known again when moved, turned or mirrored."""

from dataclasses import dataclass

import numpy as np

from ...numerics.arrays import Array, Indices
from .nearest import Index, ranks_within
from .planes import blurred, sampled, unit_rows

_PER_PICTURE = 24
_SCALES = 1.1 * 1.3 ** np.arange(8)  # The blurs between which blobs are sought, in pixels.
_FAINTEST = 0.4  # In grey levels.
# A landmark is described by the lowest harmonics on rings around it, whose radii are in units of its scale.
_RADII = np.array([1.0, 2.0, 3.1, 4.3, 5.6], np.float32)
_SPOKES, _HARMONICS = 16, 6
_RINGS = (_RADII[:, None] * np.exp(2j * np.pi * np.arange(_SPOKES) / _SPOKES)).astype(np.complex64)
# Low harmonics are strong and much alike in all blobs, so they get less say.
_SAY = np.array([0.6, 0.7, 1.2, 1.8, 2.2, 2.5], np.float32)
_BATCH = 16


@dataclass(frozen=True, eq=False)
class Landmarks:
    """The landmarks of many pictures, in the pictures' order.

    A point is a complex number x + iy, where a picture reaches from -1 to 1 on both axes.

    Attributes:
        looks: A unit vector for each, which is much the same in another shot, and the picture that it is in.
        places: Where each is.
        arrows: Each one's scale and direction.
        mirrored: Whether it was mirrored to get its look.
    """

    looks: Index
    places: Array
    arrows: Array
    mirrored: Array


def find_landmarks(greys: Array) -> Landmarks:
    """The strongest landmarks of each of (n, side, side) grey pictures."""
    columns, filled = list[Array](), 0
    for start in range(0, len(greys), _BATCH):
        parts = _of_batch(greys[start : start + _BATCH], start)
        # Filled in place, since joining the batches at the end would take twice the memory.
        columns = columns or [np.empty((len(greys) * _PER_PICTURE, *p.shape[1:]), p.dtype) for p in parts]
        for column, part in zip(columns, parts, strict=True):
            column[filled : filled + len(part)] = part
        filled += len(parts[0])
    owners, looks, places, arrows, mirrored = (column[:filled] for column in columns)
    return Landmarks(Index(looks, owners), places, arrows, mirrored)


def _of_batch(greys: Array, start: int) -> tuple[Array, ...]:
    side = greys.shape[-1]
    pictures = greys.astype(np.float32)
    blurs = np.stack([blurred(pictures, scale) for scale in _SCALES], axis=1)
    owners, levels, rows, columns = _blobs(np.abs(np.diff(blurs, axis=1)))
    places = ((2 * columns + 1) / side - 1 + 1j * ((2 * rows + 1) / side - 1)).astype(np.complex64)
    scales = (np.interp(levels, np.arange(len(_SCALES)), _SCALES) * 2 / side).astype(np.float32)
    points = places[:, None, None] + scales[:, None, None] * _RINGS
    looks, directions, mirrored = _described(sampled(blurs[owners, levels.astype(int)], points))
    return owners + start, looks.astype(np.float16), places, scales * directions, mirrored


def _blobs(strength: Array) -> tuple[Indices, Array, Array, Array]:
    """The picture, level, row and column of the highest peaks in (n, levels, side, side) strengths."""
    near = np.maximum(np.maximum(strength[:, :-2], strength[:, 2:]), strength[:, 1:-1])
    near = np.maximum(np.maximum(near[:, :, :-2], near[:, :, 2:]), near[:, :, 1:-1])
    near = np.maximum(np.maximum(near[..., :-2], near[..., 2:]), near[..., 1:-1])
    is_peak = (strength[:, 1:-1, 1:-1, 1:-1] == near) & (near > _FAINTEST)
    peaks = np.array(np.unravel_index(np.flatnonzero(is_peak), near.shape))
    peaks[1:] += 1
    margin = np.minimum(peaks[2:], strength.shape[-1] - 1 - peaks[2:]).min(axis=0)
    peaks = peaks[:, margin > 2 * _SCALES[peaks[1]]]
    peaks = peaks[:, np.lexsort((-strength[*peaks], peaks[0]))]
    peaks = peaks[:, ranks_within(peaks[0]) < _PER_PICTURE]
    # A parabola through each peak and its two neighbours places it between the samples.
    exact = []
    for axis in (1, 2, 3):
        step = np.eye(4, dtype=int)[:, [axis]]
        before, here, after = strength[*(peaks - step)], strength[*peaks], strength[*(peaks + step)]
        exact.append(peaks[axis] + (after - before) / (2 * (2 * here - before - after) + 1e-6))
    return peaks[0], exact[0], exact[1], exact[2]


def _described(rings: Array) -> tuple[Array, Array, Array]:
    """The look, the direction and the handedness of (n, rings, spokes) samples.

    The first harmonic gives the direction, and the second says whether to mirror.
    """
    harmonics = np.fft.rfft(rings - rings.mean(axis=(1, 2), keepdims=True))[..., :_HARMONICS]
    angles = -np.angle(harmonics[:, :, 1].sum(axis=1))
    harmonics *= np.exp(1j * angles[:, None, None] * np.arange(_HARMONICS)) * _SAY
    mirrored = harmonics[:, :, 2].imag.sum(axis=1) < 0
    odd = np.where(mirrored[:, None, None], -harmonics.imag, harmonics.imag)[..., 1:]
    looks = np.concatenate([harmonics.real, odd], axis=2).reshape(
        len(rings), len(_RADII) * (2 * _HARMONICS - 1)
    )
    return unit_rows(looks), np.exp(1j * angles).astype(np.complex64), mirrored
