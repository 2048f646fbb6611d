"""The images that a network is fine-tuned on: decoded once, and shifted a little in each batch."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from ..data.images import ImageSet
from ..features.named import ZooNetwork
from ..numerics.arrays import Array, Indices

# The usual centre crop, of 224 out of 256 pixels, leaves this share of its side unused at each edge.
_MARGIN = 1 / 14
_RESIDENT_BYTES = 1 << 30


class Pictures:
    """Images as a network's preprocessing crops them, with a margin to shift the crop in.

    Shifts are the only augmentation, since a flip, a turn or another colour can change a label. The pixels
    are kept as bytes, up to 1 GB; further images are decoded each time.
    """

    def __init__(self, network: ZooNetwork, images: ImageSet) -> None:
        from torchvision.transforms import Compose  # It takes a second to import.

        steps: Compose = network.preprocess
        *resizing, _crop, _to_tensor, normalise = steps.transforms
        resize, picture = Compose(resizing), network.picture
        self._resized: Callable[[int], Array] = lambda row: np.asarray(
            resize(picture(images.source, int(images.rows[row]), draft=True))
        )
        self._mean, self._std = (255 * torch.tensor(v).view(3, 1, 1) for v in (normalise.mean, normalise.std))
        self._side, self._margin = network.side, round(network.side * _MARGIN)
        self._kept: dict[int, Array] = {}

    def batch(self, rows: Indices, rng: np.random.Generator | None = None) -> Tensor:
        """These images, normalised: shifted at random by `rng`, or else as the preprocessing gives them."""
        side, margin, shape = self._side, self._margin, (len(rows), 2)
        corners = np.full(shape, margin) if rng is None else rng.integers(0, 2 * margin + 1, shape)
        crops = [
            self._framed(row)[top : top + side, left : left + side]
            for row, (top, left) in zip(rows.tolist(), corners, strict=True)
        ]
        return (torch.from_numpy(np.stack(crops)).permute(0, 3, 1, 2) - self._mean) / self._std

    def _framed(self, row: int) -> Array:
        """The centre crop with its margin. Where the picture ends, its edge is repeated."""
        if (pixels := self._kept.get(row)) is None:
            pixels = self._resized(row)
            for axis, length in enumerate(pixels.shape[:2]):
                first = round((length - self._side) / 2) - self._margin
                pixels = pixels.take(first + np.arange(self._side + 2 * self._margin), axis, mode="clip")
            if len(self._kept) * pixels.nbytes < _RESIDENT_BYTES:
                self._kept[row] = pixels
        return pixels
