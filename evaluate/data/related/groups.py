"""Groups that grow link by link, but never so far that the images could not be split."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from ...numerics.arrays import Indices
from ...numerics.sketches import first_equal

# A class needs a group to test on, one to hold out and one to learn from.
# The data need a test set and five folds.
CLASS_GROUPS, DATA_GROUPS = 3, 6
# The most of a class, and of the data, that one group may hold.
CLASS_SHARE, DATA_SHARE = 1 / 2, 1 / 3
_ALWAYS_ALLOWED = 3  # So many images are never too large a share.
_DATA = -1  # All the images count as one more stratum.


class Groups:
    """Every image starts alone. Images whose stratum is -1 count against no limit."""

    def __init__(self, strata: Indices) -> None:
        self._sets = DisjointSet(range(len(strata)))
        self._strata: list[int] = strata.tolist()
        # For each group of several images, how many of each stratum it holds.
        self._held: dict[int, Counter[int]] = {}
        self._images = Counter(stratum for stratum in self._strata if stratum >= 0)
        self._images[_DATA] = self._images.total()
        self._groups = self._images.copy()  # How many groups hold each stratum.

    def join(self, images: Iterable[int], *, force: bool = False) -> bool:
        """Makes one group of these images' groups, unless that passes a limit. Says whether it did."""
        roots = {self._sets[image] for image in images}
        if len(roots) < 2:
            return False
        held: Counter[int] = Counter()
        holders: Counter[int] = Counter()
        for root in roots:
            held.update(own := self._holding(root))
            holders.update(own.keys())
        lost = {stratum: count - 1 for stratum, count in holders.items() if count > 1}
        if not force and not all(self._allows(stratum, held[stratum], lost[stratum]) for stratum in lost):
            return False
        first = min(roots)
        for root in roots:
            self._held.pop(root, None)
            self._sets.merge(first, root)
        self._held[self._sets[first]] = held
        self._groups.subtract(lost)
        return True

    def codes(self) -> Indices:
        """Each image's group, numbered in the order of their first images."""
        roots = np.array([self._sets[image] for image in range(len(self._strata))], np.int64)
        return np.unique(first_equal(roots), return_inverse=True)[1]

    def _holding(self, root: int) -> Counter[int]:
        if root in self._held:
            return self._held[root]
        return Counter([self._strata[root], _DATA] if self._strata[root] >= 0 else [])

    def _allows(self, stratum: int, images: int, lost: int) -> bool:
        share, fewest = (DATA_SHARE, DATA_GROUPS) if stratum == _DATA else (CLASS_SHARE, CLASS_GROUPS)
        is_small = images <= max(share * self._images[stratum], _ALWAYS_ALLOWED)
        return is_small and self._groups[stratum] - lost >= fewest
