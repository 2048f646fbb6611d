"""Repeat shots among small grey pictures: propose pairs cheaply, then lay one of each pair on the other."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ...numerics.arrays import Array, Indices
from .landmarks import find_landmarks
from .overlay import agreement, unmoved_agreements
from .proposals import Proposals, by_landmarks, by_texture, joined, textures_of

# Two pictures repeat each other if they agree this much. Where unrelated pictures of a set agree more by
# chance, as plain drawings do, the bar rises to `_DEVIATIONS` above their median, but never past
# `_SURELY_SAME`.
_SAME, _SURELY_SAME, _DEVIATIONS = 0.25, 0.6, 5
_SAMPLE = 128
_PARTNERS = 3  # How many a picture proposes by its landmarks, and again by its texture.


def find_repeats(greys: Array, parts: Indices) -> tuple[Indices, Array]:
    """(m, 2) pairs of the (n, side, side) pictures that repeat each other, and each pair's agreement.

    Within one of the `parts`, the pairs are only enough to connect the repeats. A picture that repeats any of
    another part is also paired with one of those. The pictures should come in an order that means nothing.
    """
    if len(greys) < 2:
        return np.empty((0, 2), np.int64), np.empty(0, np.float32)
    marks, textures, links = find_landmarks(greys), textures_of(greys), _Links(greys)

    def propose(groups: Indices, asking: Array, count: int) -> Proposals:
        found = by_texture(textures, groups, asking, count), by_landmarks(marks, groups, asking, count)
        return joined(list(found))

    n = len(greys)
    links.connect(propose(np.arange(n), np.ones(n, bool), _PARTNERS))
    # The nearest of a picture with many repeats are all alike, and hide those that have moved further.
    links.connect(propose(links.groups, links.sizes() > _PARTNERS, 1))
    if len(np.unique(parts)) > 1:
        crossing = links.pairs[parts[links.pairs[:, 0]] != parts[links.pairs[:, 1]]]
        asking = np.isin(links.groups, links.groups[crossing])
        asking[crossing] = False
        across = propose(parts, asking, _PARTNERS)
        links.check(across.pairs, across.warps)
    return links.pairs, links.scores


def _bar(greys: Array) -> float:
    """The agreement above which two of these pictures are repeats."""
    # The spread is read below the median, where no repeats lie.
    low, median = np.quantile(unmoved_agreements(greys[:_SAMPLE]), [0.16, 0.5])
    # Rounded, so that one picture more or less seldom moves it.
    chance = round(20 * (median + _DEVIATIONS * (median - low))) / 20
    return float(np.clip(chance, _SAME, _SURELY_SAME))


class _Links:
    """The pairs that were found to repeat each other, and the groups that they connect."""

    def __init__(self, greys: Array) -> None:
        self.greys, self.bar = greys, _bar(greys)
        self.pairs, self.scores = np.empty((0, 2), np.int64), np.empty(0, np.float32)
        self.groups = np.arange(len(greys))

    def connect(self, proposals: Proposals) -> None:
        """Checks the likeliest proposals first, and of those that would join the same two groups only one."""
        for rank in np.unique(proposals.ranks):
            waiting = np.flatnonzero(proposals.ranks == rank)
            for _ in range(2):  # If that one fails, a second gets its turn.
                ends = np.sort(self.groups[proposals.pairs[waiting]], axis=1)
                apart = ends[:, 0] != ends[:, 1]
                chosen = waiting[apart][np.unique(ends[apart], axis=0, return_index=True)[1]]
                self.check(proposals.pairs[chosen], proposals.warps[chosen])
                waiting = np.setdiff1d(waiting, chosen)

    def check(self, pairs: Indices, warps: Array) -> None:
        """Keeps those of the pairs that agree."""
        scores = agreement(self.greys, pairs, warps)
        self.pairs = np.concatenate([self.pairs, pairs[scores > self.bar]])
        self.scores = np.concatenate([self.scores, scores[scores > self.bar]])
        graph = coo_array((self.scores, self.pairs.T), shape=(len(self.greys),) * 2)
        self.groups = connected_components(graph, directed=False)[1].astype(np.int64)

    def sizes(self) -> Indices:
        """The size of each picture's group."""
        return np.bincount(self.groups)[self.groups]
