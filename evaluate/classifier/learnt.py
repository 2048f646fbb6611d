"""Which images a classifier has learnt from, so that it is never tested on them."""

from dataclasses import dataclass, field

import numpy as np

from ..data.images import ImageSet
from ..data.sources import MAX_HASHED_FILES
from ..numerics.arrays import Array


def _none() -> Array:
    return np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Learnt:
    """The marks of the `training` images, and of the test images that were `added` after the test.

    A mark stands for the bytes of a file or, for a picture in memory, for its pixels.
    """

    training: Array = field(default_factory=_none)
    added: Array = field(default_factory=_none)

    @staticmethod
    def marks(images: ImageSet | None) -> Array:
        """The sorted marks of some images. None are kept of more than can be read again in good time."""
        return _none() if images is None or len(images) > MAX_HASHED_FILES else np.unique(images.marks)

    @property
    def everything(self) -> Array:
        return np.concatenate([self.training, self.added])

    def has(self, images: ImageSet) -> Array:
        """Which of these images it has learnt from."""
        known = self.everything
        return np.isin(images.marks, known) if len(known) else np.zeros(len(images), dtype=bool)
