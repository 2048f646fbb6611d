"""TIFF files that Pillow would misread: of more than 8 bits, several planes, other bands or other codecs."""

import io
import math
from typing import Any

import numpy as np
from PIL import Image

from ..numerics.arrays import Array
from .appearance import MAX_PIXELS
from .samples import Samples

MAX_TIFF_BYTES = 2 << 30
MAX_PAGES = 1_000

_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB, _PALETTE, _CMYK = 0, 1, 2, 3, 5
# None, the fax codecs, LZW, JPEG, Deflate and PackBits, which every build of Pillow has.
_PILLOW_CODECS = (1, 2, 3, 4, 5, 6, 7, 8, 32773, 32946)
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
            return _read(file, content)
    except (OSError, MemoryError):
        raise
    except Exception as error:  # A damaged file raises whatever its parser or its codec happens to meet.
        raise ValueError(str(error) or type(error).__name__) from error


def _read(file: Any, content: bytes) -> tuple[Samples, int] | None:
    every_page = file.pages
    if not 0 < len(every_page) <= MAX_PAGES:
        raise ValueError(f"it has {len(every_page):,} pages, and 1 to {MAX_PAGES:,} can be read")
    # Thumbnails, the smaller levels of a pyramid and masks repeat what the first page shows.
    first, *rest = every_page
    rest = [page for page in rest if not (page.is_reduced or page.is_mask)]
    if first.imagewidth * first.imagelength > MAX_PIXELS:
        raise ValueError(f"it has more than the limit of {MAX_PIXELS // 10**6 + 1} million pixels")
    # ImageJ and MetaMorph may describe one plane, and store the others after it.
    may_stack = len(every_page) == 1 and (file.is_imagej or file.is_shaped or file.is_stk)
    planes = file.series[0].size // first.size if may_stack else 1
    is_bytes = first.bitspersample <= 8 and first.sampleformat == 1
    for_pillow = first.compression in _PILLOW_CODECS and not (file.is_bigtiff and file.byteorder == ">")
    is_plain = is_bytes and not first.extrasamples and _colours(first) == first.samplesperpixel
    if for_pillow and is_plain and not rest and planes == first.imagedepth == 1:
        return None
    if first.photometric not in (_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB) or first.bitspersample < 8:
        remark = _OTHER_PAGES if rest or planes > 1 else None
        for_pillow = for_pillow and not (first.photometric == _PALETTE and first.bitspersample > 8)
        if for_pillow and not remark:
            return None
        return Samples(_as_rgb(first, content if for_pillow else None), remark=remark), 1

    pages = [first, *(page for page in rest if (page.shape, page.dtype) == (first.shape, first.dtype))]
    if first.dtype is None or first.dtype.kind not in "uif":
        raise ValueError("its samples are not real numbers")
    if planes * len(pages) * math.prod(first.shape) * first.dtype.itemsize > MAX_TIFF_BYTES:
        raise ValueError(f"it unpacks to more than the limit of {MAX_TIFF_BYTES >> 30} GiB")
    stack = file.series[0].asarray().reshape(-1, *first.shaped) if planes > 1 else map(_values, pages)
    values = np.concatenate([_bands(plane) for plane in stack], axis=2)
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
        profile=first.tags.valueof("InterColorProfile"),
        listed_bands=first.samplesperpixel if planes * first.imagedepth > 1 else None,
    )
    return samples, first.tags.valueof("Orientation", 1)


def _colours(page: Any) -> int:
    """The number of bands that make up the page's colour."""
    return 1 if page.photometric in (_WHITE_IS_ZERO, _BLACK_IS_ZERO) else 3


def _as_rgb(page: Any, content: bytes | None) -> Array:
    """A page of a palette, inks or single bits. Pillow reads it if it is given the file's `content`."""
    if content is not None:
        with Image.open(io.BytesIO(content), formats=["TIFF"]) as picture:
            return np.asarray(picture.convert("RGB"))
    values = _bands(_values(page))
    if page.photometric == _PALETTE:
        colours: Array = (page.colormap.T[values[..., 0]] >> 8).astype(np.uint8)
        return colours
    if page.photometric == _CMYK and values.dtype == np.uint8:
        return np.asarray(Image.frombytes("CMYK", values.shape[1::-1], values.tobytes()).convert("RGB"))
    if page.bitspersample < 8:
        grey: Array = values.astype(np.uint8) * np.uint8(255 // (2**page.bitspersample - 1))
        return 255 - grey if page.photometric == _WHITE_IS_ZERO else grey
    if page.photometric.name != "YCBCR":  # The codecs give those as RGB.
        raise ValueError(f"its colours are in {page.photometric.name}. Save it in RGB")
    return values


def _values(page: Any) -> Array:
    """(planes, depth, height, width, samples)."""
    values: Array = page.asarray(squeeze=False, maxworkers=1)
    return values


def _bands(values: Array) -> Array:
    """(height, width, bands), whether the file interleaves its bands or holds one after another."""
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
