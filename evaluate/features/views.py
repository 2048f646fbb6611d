"""Features of random augmentations of images. They are seeded, and never cached."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from ..data.images import ImageSet
from ..numerics.arrays import Array
from .extract import Extractor


def view_features(
    extractor: Extractor, images: ImageSet, augment: Callable[[Any], torch.Tensor], count: int, seed: int
) -> list[Array]:
    """For each of the extractor's encoders, (count, images, d) features of `count` views of each image.

    `augment` takes the place of the preprocessing, and draws from torch's global generator.
    """
    network, parts = extractor.network, []
    with torch.random.fork_rng(devices=[]), network.on(extractor.device, extractor.precision):
        values = augment(network.picture(images.source, int(images.rows[0]))).numel()
        size = max(1, extractor.batch_size(values) // count)
        torch.default_generator.manual_seed(seed)
        for start in range(0, len(images), size):
            pictures = [
                network.picture(images.source, row) for row in images.rows[start : start + size].tolist()
            ]
            batch = torch.stack([augment(picture) for picture in pictures for _ in range(count)])
            parts.append(network.forward(batch, extractor.readouts))
    return [
        np.concatenate(part).reshape(len(images), count, -1).swapaxes(0, 1)
        for part in zip(*parts, strict=True)
    ]
