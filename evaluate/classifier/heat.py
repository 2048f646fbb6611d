"""Heat maps: how much each part of a picture speaks for the answer that it gets."""

from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image, ImageStat
from torch import Tensor

from ... import zoo
from ..features.named import ZooNetwork
from ..features.network import Network
from ..numerics.arrays import Array
from .deciding import Decider

_COVERS = 7  # A network that cannot be looked into has this many parts of each side covered in turn.


def traced_heat(
    networks: Sequence[ZooNetwork], decider: Decider, picture: Image.Image, at: int | None
) -> Array:
    """From the gradient of the head's support for its label, or for the output `at`, back to the maps."""
    with torch.enable_grad():
        traces = [zoo.trace(each.module, each.transform(picture)[None]) for each in networks]
        features = torch.cat([each.features.flatten(1) for each in traces], 1)
        support = decider.answer.support(decider.outputs(features), at).sum()
        maps = [each.contributions(support)[0].numpy() for each in traces]
    kept = (each.encoder.preprocessing for each in networks)
    return _scaled(sum(_placed(grid, picture.size, own) for grid, own in zip(maps, kept, strict=True)))


@torch.no_grad()
def covered_heat(network: Network, decider: Decider, picture: Image.Image, at: int | None) -> Array:
    """From how far the support falls when each part is painted over in the picture's mean colour."""
    colour, readout = tuple(map(round, ImageStat.Stat(picture).mean)), network.readout(network.encoder)

    def outputs(pictures: Sequence[Image.Image]) -> Tensor:
        batch = torch.stack([*map(network.transform, pictures)])
        return decider.outputs(torch.from_numpy(network.forward(batch, [readout])[0]))

    def covered(row: int, column: int) -> Image.Image:
        edges = np.array([column, row, column + 1, row + 1]) * np.tile(picture.size, 2) // _COVERS
        copy = picture.copy()
        copy.paste(colour, tuple(edges.tolist()))
        return copy

    rows = (outputs([covered(row, column) for column in range(_COVERS)]) for row in range(_COVERS))
    support = decider.answer.support(torch.cat([outputs([picture]), *rows]), at)
    return _scaled(_placed((support[0] - support[1:]).view(_COVERS, -1).numpy(), picture.size, None))


def _placed(grid: Array, size: tuple[int, int], crop: zoo.Preprocess | None) -> Array:
    """A value for each pixel. It is 0 outside the crop."""
    box = crop.box(*size) if crop else (0, 0, *size)
    whole = Image.new("F", size)
    part = Image.fromarray(grid.astype(np.float32))
    whole.paste(part.resize((box[2] - box[0], box[3] - box[1]), Image.Resampling.BILINEAR), box)
    return np.asarray(whole)


def _scaled(heat: Array | int) -> Array:
    positive = np.maximum(heat, 0)
    return np.asarray(positive / max(positive.max(), 1e-30), np.float32)
