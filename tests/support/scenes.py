"""Random pictures with the falling spectrum of photographs, and the ways in which copies of them arise."""

import io

import numpy as np
from PIL import Image


def scene(seed, size=(96, 72)):
    rng = np.random.default_rng(seed)
    layers = (Image.fromarray(rng.integers(0, 256, (k, k, 3), dtype="u1")) for k in (3, 6, 12, 24))
    mean = np.mean([np.asarray(layer.resize(size, Image.Resampling.BICUBIC)) for layer in layers], axis=0)
    return Image.fromarray((2 * mean - 128).clip(0, 255).astype("u1"))


def recompressed(picture, scale=1.0, quality=50):
    stream = io.BytesIO()
    picture.resize([round(side * scale) for side in picture.size]).save(stream, "JPEG", quality=quality)
    return Image.open(stream).convert("RGB")
