"""Pairs of pictures that may show the same thing, each with a guess at how one lies on the other."""

from typing import NamedTuple

import numpy as np
from scipy.fft import dctn

from ...numerics.arrays import Array, Indices
from .landmarks import Landmarks
from .nearest import Index, ranks_within
from .planes import detail, halved, unit_rows

_BAND = slice(2, 20)  # The frequencies that a texture keeps along each side.
_NEAR_TEXTURE = 0.35  # A cosine.
_MATCHES = 3  # For each landmark.
_WINDOW = 8  # A match is compared with this many others of the same pair of pictures.
# Two matches agree if their turn and zoom, and the way between their landmarks, differ by under these shares.
_SAME_TURN, _SAME_WAY = 0.4, 0.2
_MOST_ZOOM, _MOST_SHIFT = 2.0, 1.2  # A picture is 2 wide.
_BATCH, _CHUNK = 256, 150_000


class Proposals(NamedTuple):
    """Pairs of pictures.

    Attributes:
        pairs: (m, 2) numbers of pictures.
        warps: (m, 3) complex numbers. The point x + iy of the first lies at `warp @ (x, y, 1)` in the second.
        ranks: 0 for the first picture's likeliest partner, 1 for its next, and so on.
    """

    pairs: Indices
    warps: Array
    ranks: Indices


def joined(parts: list[Proposals]) -> Proposals:
    """The proposals of all the parts."""
    return Proposals(*map(np.concatenate, zip(*parts, strict=True)))


def textures_of(greys: Array) -> Index:
    """A unit vector for each picture, which stays the same in other light while the camera does not move."""
    parts = []
    for start in range(0, len(greys), _BATCH):
        fine = detail(halved(greys[start : start + _BATCH].astype(np.float32)), 1.5, 0.5)
        spectra = dctn(fine, axes=(1, 2), norm="ortho")[:, _BAND, _BAND].reshape(len(fine), -1)
        parts.append(unit_rows(np.sign(spectra) * np.sqrt(np.abs(spectra))).astype(np.float16))
    return Index(np.concatenate(parts), np.arange(len(greys)))


def by_texture(textures: Index, groups: Indices, asking: Array, count: int) -> Proposals:
    """For each picture that is `asking`, up to `count` of other groups with the nearest texture."""
    rows = np.flatnonzero(asking)
    partners, cosines = textures.nearest(rows, groups, count)
    at, ranks = np.nonzero(cosines > _NEAR_TEXTURE)
    unmoved = np.tile(np.array([1, 1j, 0], np.complex64), (len(at), 1))
    return Proposals(np.column_stack([rows[at], partners[at, ranks]]), unmoved, ranks)


def by_landmarks(marks: Landmarks, groups: Indices, asking: Array, count: int) -> Proposals:
    """For each picture that is `asking`, up to `count` of other groups on which most landmarks agree."""
    rows = np.flatnonzero(asking[marks.looks.owners])
    owners = marks.looks.owners[rows]
    parts = []
    for chunk in np.split(rows, np.searchsorted(owners, owners[_CHUNK::_CHUNK])):
        partners, cosines = marks.looks.nearest(chunk, groups, _MATCHES)
        at, column = np.nonzero(cosines > 0)
        parts.append(_voted(marks, chunk[at], partners[at, column], cosines[at, column], count))
    return joined(parts)


def _voted(marks: Landmarks, here: Indices, there: Indices, cosines: Array, count: int) -> Proposals:
    """One match of two landmarks fixes a warp. Each pair of pictures gets the one with which most agree."""
    owners = marks.looks.owners
    order = np.lexsort((owners[there], owners[here]))
    here, there, cosines = here[order], there[order], cosines[order]
    pairs = np.column_stack([owners[here], owners[there]])
    keys = pairs[:, 0] * (owners.max(initial=0) + 1) + pairs[:, 1]
    flips = marks.mirrored[here] != marks.mirrored[there]
    starts = np.where(flips, marks.places[here].conj(), marks.places[here])
    turns = marks.arrows[there] / np.where(flips, marks.arrows[here].conj(), marks.arrows[here])
    votes, (turns, starts, ends) = _agreed(2 * keys + flips, np.array([turns, starts, marks.places[there]]))
    shifts, merit = ends - turns * starts, votes + cosines

    best = np.lexsort((-merit, keys))
    best = best[ranks_within(keys[best]) == 0]
    zooms = np.abs(turns[best])
    best = best[(zooms > 1 / _MOST_ZOOM) & (zooms < _MOST_ZOOM) & (np.abs(shifts[best]) < _MOST_SHIFT)]
    best = best[np.lexsort((-merit[best], pairs[best, 0]))]
    ranks = ranks_within(pairs[best, 0])
    keep = (ranks < count) & (votes[best] > 1)
    warps = np.column_stack([turns, np.where(flips, -1j, 1j) * turns, shifts]).astype(np.complex64)
    return Proposals(pairs[best[keep]], warps[best[keep]], ranks[keep])


def _agreed(keys: Indices, matches: Array) -> tuple[Array, Array]:
    """How many matches with the same key agree with each, itself included, and their mean.

    The three rows of `matches` hold each one's turn and zoom, and its place in the first and second picture.
    """
    turns, starts, ends = matches
    votes, sums = np.ones(len(keys), np.float32), matches.copy()
    for gap in range(1, _WINDOW + 1):
        a = np.flatnonzero(keys[gap:] == keys[:-gap])
        b = a + gap
        turn, way = (turns[a] + turns[b]) / 2, starts[b] - starts[a]
        agree = np.abs(turns[a] - turns[b]) < _SAME_TURN * np.abs(turn)
        agree &= np.abs(ends[b] - ends[a] - turn * way) < _SAME_WAY * (0.3 + np.abs(way))
        for one, other in ((a[agree], b[agree]), (b[agree], a[agree])):
            votes[one] += 1
            sums[:, one] += matches[:, other]
    return votes, sums / votes
