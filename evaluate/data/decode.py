"""Image files, opened pictures and arrays as upright 8-bit RGB pictures."""

import importlib.util
import io
import re
import struct
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import ExifTags, Image

from ..numerics.arrays import Array, as_array
from .appearance import in_srgb, seek_longest_frame
from .samples import AS_IS, Rendering, Samples
from .tiff import read_tiff

HEIC = frozenset({".heic", ".heif", ".hif"})
SUFFIXES = HEIC | {
    ".avif", ".bmp", ".gif", ".jfif", ".jpe", ".jpeg", ".jpg", ".pgm", ".png", ".pnm", ".ppm", ".tif",
    ".tiff", ".webp",
}  # fmt: skip
DECODE_ERRORS = (OSError, ValueError, SyntaxError, EOFError, struct.error, Image.DecompressionBombError)
HEAD_BYTES = 32  # Enough of a file's start for `is_image` and `may_be_scientific`.
MAX_ASPECT = 500
NEEDS_HEIC = "reading HEIC needs an extra: pip install 'riskzoo[heic]'"

# Pillow picks a decoder by content, and some of its others (EPS) hand the file to an interpreter.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF")
_TIFF = re.compile(rb"II[*+]\0|MM\0[*+]")
_DEEP_PNG = re.compile(rb"\x89PNG.{20}\x10", re.S)
_PNM = re.compile(rb"P[2356f]\s")
_DEEP_PPM = re.compile(rb"P6\s+(?:#.*\s+)?(\d+)\s+(\d+)\s+65535\s")
_HEIC = re.compile(rb"....ftyp(hei[cxms]|hev[cx]|mif1)", re.S)
_OTHER = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8|RIFF....WEBP|BM....\0\0\0\0|....ftypavi[fs]", re.S)
# For each EXIF orientation: whether to swap rows and columns, and then to reverse the rows and the columns.
_TURNS = {2: (0, 0, 1), 3: (0, 1, 1), 4: (0, 1, 0), 5: (1, 0, 0), 6: (1, 0, 1), 7: (1, 1, 1), 8: (1, 1, 0)}
_TRANSPOSES = dict(zip(_TURNS, map(Image.Transpose, (0, 3, 1, 5, 4, 6, 2)), strict=True))


def is_image(head: bytes) -> bool:
    """Whether a file that starts with these bytes is a picture."""
    return any(form.match(head) for form in (_OTHER, _TIFF, _HEIC))


def may_be_scientific(head: bytes) -> bool:
    """Whether a file that starts with these bytes can hold more than 8 bits or three bands."""
    return any(form.match(head) for form in (_TIFF, _DEEP_PNG, _PNM))


def reads_heic() -> bool:
    """Whether the extra for HEIC is installed."""
    return importlib.util.find_spec("pillow_heif") is not None


def decode(content: bytes, rendering: Rendering = AS_IS, least: int | None = None) -> Image.Image:
    """The picture in a file. Pillow refuses one of over 179 million pixels from its header alone.

    A JPEG decodes several times faster at a half, a quarter or an eighth of its size. It is reduced in that
    way while each side keeps `least` pixels.
    """
    if (samples := file_samples(content)) is not None:
        return to_rgb(samples, rendering)
    with _open(content) as image:
        if least:
            image.draft(None, (least, least))
        if not rendering.as_stored:
            seek_longest_frame(image)
        image.load()
        return to_rgb(image, rendering)


def file_samples(content: bytes) -> Samples | None:
    """The upright values of a scientific picture; None for an ordinary one, which is not decoded."""
    if _TIFF.match(content):
        found = read_tiff(content)
        return found and _turned(*found)
    if not may_be_scientific(content[:HEAD_BYTES]):
        return None
    with _open(content) as image:
        if image.format == "PNG":
            return _turned(_png_samples(content, image), _orientation(image))
        if header := _DEEP_PPM.match(content):  # Pillow would keep only the high byte.
            values = np.frombuffer(content, ">u2", 3 * image.width * image.height, header.end())
            return Samples(values.reshape(image.height, image.width, 3))
        samples = item_samples(image)
    # Pillow has scaled the values by the maximum that the file declares, unless that is the type's own.
    is_declared = samples and not re.match(rb"Pf|P.\s+(#.*\s+)?\d+\s+\d+\s+65535\s", content)
    return replace(samples, white=65535) if samples and is_declared else samples


def item_samples(item: Any) -> Samples | None:
    """The upright values of an array, a tensor or an opened picture; None for a picture of 8 bits."""
    if isinstance(item, Image.Image):
        if not item.mode.startswith(("I", "F")):
            return None
        return _turned(Samples(np.asarray(item)[..., None]), _orientation(item))
    values = _channels_last(as_array(item, "the image"), is_tensor=hasattr(item, "detach"))
    if values.dtype.kind == "b":
        values = values.astype(np.float32)
    if values.dtype.kind not in "uif":
        raise ValueError(f"a {type(item).__name__} of {values.dtype} is no picture")
    # Whole numbers in memory are often bytes in a wider type, and 0..1 or bytes may come as RGBA.
    usual = 255 if values.dtype.kind != "f" and values.dtype.itemsize > 2 else None
    samples = Samples(values, usual_white=usual)
    is_plain = values.dtype.itemsize != 2 and values.max() <= samples.full_range[1]
    return replace(samples, has_alpha=values.shape[2] == 4 and is_plain)


def to_rgb(item: Any, rendering: Rendering = AS_IS) -> Image.Image:
    """A picture, array or tensor as upright RGB. Transparency lies on white."""
    samples = item if isinstance(item, Samples) else item_samples(item)
    if samples is None and rendering.channels:
        samples = Samples(np.asarray(upright(item).convert("RGBA" if "A" in item.getbands() else "RGB")))
    if samples is None:
        image = upright(item)
    else:
        if not isinstance(item, Samples | Image.Image):
            _check_not_normalised(samples, rendering)
        image = rendering.render(samples)
    image = coloured(image, rendering)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return _not_too_thin(image if image.mode == "RGB" else image.convert("RGB"))


def coloured(image: Image.Image, rendering: Rendering) -> Image.Image:
    """The picture in the colours that the rendering asks for. No later step finds a profile to apply."""
    if not rendering.as_stored:
        return in_srgb(image)
    if "icc_profile" in image.info:
        image = image.copy()
        del image.info["icc_profile"]
    return image


def upright(image: Image.Image) -> Image.Image:
    """The picture turned as its EXIF tag says, without that tag. The one given is not changed."""
    image.load()
    if (turn := _TRANSPOSES.get(_orientation(image))) is None:
        return image
    # `ImageOps.exif_transpose` writes all the other tags anew, and fails if any of them is malformed.
    turned = image.transpose(turn)
    turned.info = {key: value for key, value in image.info.items() if not re.search("exif|xmp", str(key))}
    return turned


def _open(content: bytes) -> Image.Image:
    if not _HEIC.match(content) or b"avif" in content[:HEAD_BYTES]:
        return Image.open(io.BytesIO(content), formats=_FORMATS)
    if not reads_heic():
        raise ValueError(NEEDS_HEIC)
    import pillow_heif

    pillow_heif.register_heif_opener()
    return Image.open(io.BytesIO(content), formats=["HEIF"])


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (*DECODE_ERRORS, TypeError):  # The pixels are sound even if the tags are not.
        return 1


def _turned(samples: Samples, orientation: int) -> Samples:
    swap, rows, columns = _TURNS.get(orientation, (0, 0, 0))
    values = samples.values.swapaxes(0, 1) if swap else samples.values
    return replace(samples, values=values[:: 1 - 2 * rows, :: 1 - 2 * columns])


def _png_samples(content: bytes, image: Image.Image) -> Samples:
    """A PNG of 16 bits. Pillow reads only grey ones in full."""
    if image.mode.startswith("I"):
        values = np.asarray(image)[..., None]
    else:
        import imagecodecs

        try:
            values = np.asarray(imagecodecs.png_decode(content))
        except imagecodecs.PngError as error:
            raise ValueError(str(error)) from error
    significant = re.search(rb"\0\0\0[\1-\4]sBIT(.)", content[: content.find(b"IDAT")], re.S)
    bits = significant[1][0] if significant else None
    return Samples(
        values, bits=bits, has_alpha=values.shape[2] in (2, 4), profile=image.info.get("icc_profile")
    )


def _channels_last(values: Array, is_tensor: bool) -> Array:
    """Tensors put channels first and arrays last, unless only the other end can be channels."""
    if values.ndim not in (2, 3) or not values.size:
        raise ValueError(f"an array of shape {values.shape} is no picture")
    if values.ndim == 2:
        return values[..., None]
    first, last = (values.shape[end] in (1, 3, 4) for end in (0, 2))
    is_first = is_tensor if first == last else first
    return values.transpose(1, 2, 0) if is_first else values


def _check_not_normalised(samples: Samples, rendering: Rendering) -> None:
    if rendering.range is None and samples.is_deep:
        low, high, white = samples.values.min(), samples.values.max(), samples.full_range[1]
        if not (low >= 0 and high <= white):
            raise ValueError(
                f"its values run from {low:.3g} to {high:.3g}, outside 0 to {white}. Pass pictures that are "
                "not normalised, since each encoder normalises its own way, or give their pixel_range"
            )


def _not_too_thin(image: Image.Image) -> Image.Image:
    """Resizing scales the shorter side up, so a strip of 30000 x 1 pixels would take gigabytes."""
    if max(image.size) <= (most := MAX_ASPECT * min(image.size)):
        return image
    warnings.warn(f"Images over {MAX_ASPECT} times as long as wide are cut to their middle.", stacklevel=1)
    width, height = (min(side, most) for side in image.size)
    left, top = (image.width - width) // 2, (image.height - height) // 2
    return image.crop((left, top, left + width, top + height))
