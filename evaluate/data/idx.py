"""Folders in MNIST's IDX format: `train-images-idx3-ubyte`, `t10k-labels-idx1-ubyte.gz` and so on."""

import gzip
import math
import re
import struct
import zlib
from typing import Any

import numpy as np
from PIL import Image

from ..errors import InputError
from ..numerics.arrays import Array, check_labels
from .decode import to_rgb
from .files import Found, open_file
from .images import ImageSet
from .sources import Source
from .split_names import split_named

MAX_IDX_BYTES = 8 << 30
IDX_IMAGES = re.compile(r"(?:.*[-_])?(train|t10k|test)[-_]images[-_.]idx3[-_]ubyte(\.gz)?")


class Pixels(Source):
    """Images held in one array of bytes, (images, height, width)."""

    def __init__(self, pixels: Array, name: str) -> None:
        self.pixels = pixels
        self.ids = [f"{name}#{row}" for row in range(len(pixels))]

    def read(self, row: int) -> Any:
        return to_rgb(Image.fromarray(self.pixels[row]), self.rendering)

    def content(self, row: int) -> bytes:
        return repr(self.pixels.shape[1:]).encode() + bytes(self.pixels[row].tobytes())


def read_idx(found: list[Found], files: list[Found]) -> dict[str, ImageSet]:
    """The splits whose image files are `found`. Each has its labels beside it, among `files`."""
    splits: dict[str, ImageSet] = {}
    # A file and its packed copy count once.
    for name, file in {each.names[-1].removesuffix(".gz"): each for each in reversed(found)}.items():
        match = IDX_IMAGES.fullmatch(name)
        assert match is not None
        if (split := str(split_named(match[1]))) in splits:
            raise InputError(
                f"{str(file.file)!r} lies among several IDX data sets. Give each its own folder."
            )
        stem = name.replace("images", "labels").replace("idx3", "idx1")
        wanted = [(*file.names[:-1], stem + ending) for ending in ("", ".gz")]
        if not (beside := [other for other in files if other.names in wanted]):
            raise InputError(f"{str(file.file)!r} has no labels beside it. Add {stem!r}.")
        pixels = _read(file, dimensions=3)
        labels = check_labels(_read(beside[0], dimensions=1), repr(beside[0].path), len(pixels))
        splits[split] = ImageSet.whole(Pixels(pixels, name), labels)
    return splits


def _read(found: Found, dimensions: int) -> Array:
    try:
        with open_file(found.file) as raw, gzip.open(raw) if found.suffix == ".gz" else raw as file:
            magic, *shape = struct.unpack(f">{1 + dimensions}I", file.read(4 + 4 * dimensions))
            if magic != 0x800 + dimensions:
                raise ValueError("its header is not that of an array of bytes")
            if math.prod(shape) > MAX_IDX_BYTES:
                raise ValueError(f"it holds more than the limit of {MAX_IDX_BYTES >> 30} GiB")
            return np.frombuffer(file.read(math.prod(shape)), np.uint8).reshape(shape)
    except (OSError, EOFError, ValueError, struct.error, zlib.error) as error:
        raise InputError(f"Cannot read the IDX file {str(found.file)!r}: {error}. Fetch it again.") from error
