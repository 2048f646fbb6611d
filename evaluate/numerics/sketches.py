"""Copies and near copies among pictures, found from small thumbnails and with no encoder."""

import numpy as np
from scipy.fft import dctn
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .arrays import Array, Indices, row_chunks

SIDE = 32
# A sketch keeps this many of the lowest frequencies along each side, for brightness and the two colour axes.
_BANDS = (12, 3, 3)
_YCBCR = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]], dtype=np.float32)
# The spectrum of a photograph falls with the frequency, so this weight gives each band the same say.
_FREQUENCIES = np.concatenate([np.hypot(*np.mgrid[:band, :band]).ravel() for band in _BANDS]).astype("f4")
WIDTH = len(_FREQUENCIES)

# Patterns are unit vectors, so unrelated pictures lie about 1.4 apart.
_SAME_PATTERN, _NEAR_PATTERN = 0.15, 0.35
# Resizing and JPEG move a sketch by less than this, in grey levels out of 255. Pictures with a side under
# `_SHARP_SIDE` lose some of the sketch's own frequencies, and the bound then grows, down to `_SMALLEST_SIDE`.
_SAME_LEVELS, _SHARP_SIDE, _SMALLEST_SIDE = 0.8, 64, 24
_BLANK = 2.0  # A pattern shorter than this is mostly rounding.
# A near copy lies within `_REACH * room**2`, where `room` is the distance to a picture's twentieth neighbour,
# or that distance in the most crowded tenth of the set if this is less.
_REACH, _NEIGHBOUR, _CROWDED_SHARE = 0.3, 20, 0.1
_CROWD_ROWS = 500
_MOAT = 0.4  # It also lies within this share of the distance to the nearest picture that is surely another.
_BLOCK = 2_048


def sketch(thumbnails: Array) -> Array:
    """(n, WIDTH) cosine coefficients, in grey levels, of (n, SIDE, SIDE, 3) RGB thumbnails from 0 to 255."""
    spectra = dctn(thumbnails.astype(np.float32) @ _YCBCR.T, axes=(1, 2), norm="ortho") / SIDE
    bands = [spectra[:, :band, :band, axis].reshape(len(spectra), -1) for axis, band in enumerate(_BANDS)]
    return np.concatenate(bands, axis=1)


def first_alike(sketches: Array, sides: Array) -> Indices:
    """For each picture, the first one that it is a copy or near copy of; itself, if there is none.

    Two pictures are copies if their sketches differ by no more than resizing explains, given each one's
    shorter side in `sides`. They are near copies if their patterns, which ignore brightness and contrast, are
    far closer than look-alikes in this set come. So a set of holiday photos allows a change of exposure, and
    one of solar cells, which all look alike, does not.
    """
    whole_rows = np.ascontiguousarray(sketches).view(f"V{sketches.itemsize * WIDTH}")[:, 0]
    _, distinct, inverse = np.unique(whole_rows, return_index=True, return_inverse=True)
    sketches = sketches[distinct].astype(np.float32)
    slack = _SAME_LEVELS * (_SHARP_SIDE / sides[distinct].clip(_SMALLEST_SIDE, _SHARP_SIDE)) ** 2
    patterns = sketches * _FREQUENCIES
    lengths = np.linalg.norm(patterns, axis=1)
    patterns /= np.maximum(lengths, _BLANK)[:, None]
    rows, partners = _nearest_earlier(patterns)
    apart = np.linalg.norm(patterns[rows] - patterns[partners], axis=1)
    close = (apart < _NEAR_PATTERN) & (np.minimum(lengths[rows], lengths[partners]) > _BLANK)
    rows, partners, apart = rows[close], partners[close], apart[close]
    levels = np.linalg.norm(sketches[rows] - sketches[partners], axis=1)
    linked = (apart < _SAME_PATTERN) & (levels < np.maximum(slack[rows], slack[partners]))
    if not linked.all():
        drawn = np.flatnonzero(lengths > _BLANK)
        room, _ = _surroundings(patterns, drawn[:: max(1, len(drawn) // _CROWD_ROWS)])
        unsure = np.flatnonzero(~linked & (apart < _REACH * np.quantile(room, _CROWDED_SHARE) ** 2))
        room, stranger = _surroundings(patterns, rows[unsure])
        linked[unsure] = apart[unsure] < np.minimum(_REACH * room**2, _MOAT * stranger)
    links = coo_array((linked[linked], (rows[linked], partners[linked])), shape=(len(patterns),) * 2)
    return first_equal(connected_components(links, directed=False)[1][inverse])


def first_equal(values: Array) -> Indices:
    """For each value, the position where it first occurs."""
    _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    return first[inverse]


def _nearest_earlier(patterns: Array) -> tuple[Indices, Indices]:
    """Every row but the first, and its nearest earlier row. One link a row joins any number of copies."""
    n = len(patterns)
    best, partners = np.full(n, -np.inf, dtype=np.float32), np.zeros(n, dtype=np.int64)
    for start in range(0, n, _BLOCK):
        rows = slice(start, start + _BLOCK)
        for other in range(0, start + 1, _BLOCK):
            cosines = patterns[rows] @ patterns[other : other + _BLOCK].T
            if other == start:
                cosines[~np.tri(len(cosines), k=-1, dtype=bool)] = -np.inf
            nearest = cosines.argmax(axis=1)
            cosine = cosines[np.arange(len(cosines)), nearest]
            partners[rows] = np.where(cosine > best[rows], other + nearest, partners[rows])
            best[rows] = np.maximum(best[rows], cosine)
    return np.arange(1, n), partners[1:]


def _surroundings(patterns: Array, rows: Indices) -> tuple[Array, Array]:
    """How far each of `rows` is from its twentieth neighbour, and from the nearest that is no copy."""
    rank = min(_NEIGHBOUR + 1, max(2, len(patterns) // 2))
    found = np.empty((2, len(rows)))
    for part in row_chunks(np.broadcast_to(0, (len(rows), len(patterns))), 1 << 23):
        cosines = patterns[rows[part]] @ patterns.T
        found[0, part] = np.partition(cosines, -rank, axis=1)[:, -rank]
        found[1, part] = np.where(cosines < 1 - _NEAR_PATTERN**2 / 2, cosines, 0).max(axis=1)
    room, stranger = np.sqrt((2 - 2 * found).clip(0))
    return room, stranger
