"""Tokens: a vector for each part of a picture. They are large, so many images get fewer of them."""

import math

from ... import zoo
from ..errors import InputError
from .network import MAX_DIM
from .specs import Encoder, without_grid

# One encoder's tokens of one data set take at most so many bytes in half precision.
MOST_BYTES = 2 << 30
_FINEST_GRID = 24


def with_tokens(encoder: Encoder, images: int, readout: str = "tokens") -> Encoder:
    """The same network, giving its tokens. Neighbours are averaged where so many images' would not fit."""
    if not encoder.is_open or without_grid(readout) not in encoder.readouts():
        raise InputError(
            f"{encoder.name} gives no tokens for an attention probe to read. Use the linear probe, or a "
            "transformer or convolutional network that is given by name."
        )
    (tokens, width), _ = zoo.sizes(str(encoder.zoo_name), readout, encoder.image_size)
    room = min(MOST_BYTES // (2 * images), MAX_DIM) // width
    if (grid := min(math.isqrt(max(room - 1, 0)), _FINEST_GRID)) < 2:
        raise InputError(
            f"The tokens of {images:,} images from {encoder.name} do not fit in {MOST_BYTES >> 30} GiB. Use "
            "the linear probe, or fewer images."
        )
    return encoder.variant(readout=readout if tokens <= 1 + grid**2 else f"{without_grid(readout)}-{grid}")
