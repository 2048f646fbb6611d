"""TIFF files that Pillow would misread: those of more than 8 bits, of several pages, or of other bands."""

import io
import math
from typing import Any

import numpy as np
from PIL import Image

from ..numerics.arrays import Array
from .samples import Samples

MAX_TIFF_BYTES = 2 << 30
MAX_PAGES = 1_000

_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB = 0, 1, 2
_PREMULTIPLIED = (1,)
_ALPHA = (_PREMULTIPLIED, (2,))  # The lists of extra samples that mean transparency.
_GDAL_NO_DATA = 42113
_OTHER_PAGES = "have further pages, of another size or kind, which are left out"
_TRANSPARENCY = "mark their last band as transparency, and are laid on white. If it is data, pass --channels"


def read_tiff(content: bytes) -> tuple[Samples, int] | None:
    """A TIFF's samples and its EXIF orientation; None for an ordinary picture, which Pillow reads."""
    import tifffile

    try:
        with tifffile.TiffFile(io.BytesIO(content)) as file:
            return _read(file.pages, content)
    except (OSError, MemoryError):
        raise
    except Exception as error:  # A damaged file raises whatever its parser or its codec happens to meet.
        raise ValueError(str(error) or type(error).__name__) from error


def _read(every_page: Any, content: bytes) -> tuple[Samples, int] | None:
    if not 0 < len(every_page) <= MAX_PAGES:
        raise ValueError(f"it has {len(every_page):,} pages, and 1 to {MAX_PAGES:,} can be read")
    # Thumbnails, the smaller levels of a pyramid and masks repeat what the first page shows.
    first, *rest = every_page
    rest = [page for page in rest if not (page.is_reduced or page.is_mask)]
    is_bytes = first.bitspersample <= 8 and first.sampleformat == 1
    if is_bytes and not rest and not first.extrasamples and _colours(first) == first.samplesperpixel:
        return None
    if first.photometric not in (_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB) or first.bitspersample < 8:
        if not rest:
            return None
        with Image.open(io.BytesIO(content), formats=["TIFF"]) as picture:
            return Samples(np.asarray(picture.convert("RGB")), remark=_OTHER_PAGES), 1

    pages = [first, *(page for page in rest if (page.shape, page.dtype) == (first.shape, first.dtype))]
    if first.dtype is None or first.dtype.kind not in "uif":
        raise ValueError("its samples are not real numbers")
    if len(pages) * math.prod(first.shape) * first.dtype.itemsize > MAX_TIFF_BYTES:
        raise ValueError(f"it unpacks to more than the limit of {MAX_TIFF_BYTES >> 30} GiB")
    values = np.concatenate([_bands(page) for page in pages], axis=2)
    remark = _OTHER_PAGES if len(pages) <= len(rest) else None
    # Writers often call a fourth band, such as infrared, transparency. Only in 8 bits is that believed.
    has_alpha = is_bytes and values.shape[2] == _colours(first) + 1 and first.extrasamples in _ALPHA
    if has_alpha and values[..., -1].min() < 255:
        remark = _TRANSPARENCY
        if first.extrasamples == _PREMULTIPLIED and first.photometric == _RGB:
            values = np.asarray(
                Image.frombytes("RGBa", values.shape[1::-1], values.tobytes()).convert("RGBA")
            )
    no_data = first.tags.valueof(_GDAL_NO_DATA)
    samples = Samples(
        values,
        white=_white(first),
        has_alpha=has_alpha,
        no_data=None if no_data is None else float(no_data),
        is_inverted=first.photometric == _WHITE_IS_ZERO,
        is_unusual=first.photometric == _WHITE_IS_ZERO
        or no_data is not None
        or values.shape[2] - has_alpha != _colours(first),
        remark=remark,
    )
    return samples, first.tags.valueof("Orientation", 1)


def _colours(page: Any) -> int:
    """The number of bands that make up the page's colour."""
    return 1 if page.photometric in (_WHITE_IS_ZERO, _BLACK_IS_ZERO) else 3


def _bands(page: Any) -> Array:
    """(height, width, bands), whether the file interleaves its bands or holds one after another."""
    values: Array = page.asarray(squeeze=False, maxworkers=1)  # (planes, depth, height, width, samples)
    return values.transpose(2, 3, 0, 1, 4).reshape(*values.shape[2:4], -1)


def _white(page: Any) -> int | None:
    """The depth that the page declares, if that is less than its type can hold."""
    if page.dtype.kind != "u" or page.dtype.itemsize == 1:
        return None
    if page.bitspersample < 8 * page.dtype.itemsize:
        return int(2**page.bitspersample - 1)
    # Some writers put the picture's own maximum in this tag, so only a camera's depth is believed.
    largest = int(np.max(page.tags.valueof("MaxSampleValue", 0)))
    return largest if largest in (1023, 4095, 16383) else None
