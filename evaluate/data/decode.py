"""Image files and arrays as upright 8-bit RGB pictures."""

from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import Image, ImageOps

from ..numerics.arrays import as_array

SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".jfif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
)
# Pillow picks a decoder by content, and some of its others (EPS) hand the file to an interpreter.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF")
DECODE_ERRORS = (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError)


def open_image(file: str | Path | IO[bytes]) -> Image.Image:
    """Decode a file. Pillow refuses one of over 179 million pixels from its header alone."""
    with Image.open(file, formats=_FORMATS) as image:
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
        return to_rgb(image)


def to_rgb(item: Any) -> Image.Image:
    """A picture, array or tensor in RGB: deep samples are scaled and transparency lies on white."""
    image = item if isinstance(item, Image.Image) else _from_array(item)
    if image.mode.startswith(("I", "F")):
        image = _from_array(image)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _from_array(item: Any) -> Image.Image:
    pixels = as_array(item, "the image")
    channels = (1, 3, 4)
    # Tensors put channels first and arrays last; where only one end can be channels, it is.
    if pixels.ndim == 3 and pixels.shape[0] in channels:
        first = hasattr(item, "detach") or pixels.shape[2] not in channels
        pixels = pixels.transpose(1, 2, 0) if first else pixels
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[..., 0]
    if pixels.ndim != 2 and not (pixels.ndim == 3 and pixels.shape[2] in channels):
        raise ValueError(f"an array of shape {pixels.shape} is no picture")
    if pixels.dtype != np.uint8:
        if pixels.dtype.kind in "bf":
            white = 1
        elif isinstance(item, Image.Image) or pixels.dtype.itemsize == 2:
            white = 65535
        else:
            white = 255
        if not (pixels.min() >= 0 and pixels.max() <= white):
            raise ValueError(
                f"its values run from {pixels.min():.3g} to {pixels.max():.3g}, outside 0 to {white}; "
                "pass pictures that are not normalised, since each encoder normalises its own way"
            )
        pixels = np.rint(pixels * (255 / white)).astype(np.uint8)
    return Image.fromarray(pixels)
