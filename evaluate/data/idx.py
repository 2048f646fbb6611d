"""Folders in MNIST's IDX format: `train-images-idx3-ubyte`, `t10k-labels-idx1-ubyte.gz` and so on."""

import gzip
import math
import re
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..numerics.arrays import Array, check_labels
from .decode import to_rgb
from .images import ImageSet, Source, split_named

MAX_IDX_BYTES = 8 << 30
IDX_IMAGES = re.compile(r"(?:.*[-_])?(train|t10k|test)[-_]images[-_.]idx3[-_]ubyte(\.gz)?")


class Pixels(Source):
    """Images held in one array of bytes, (images, height, width)."""

    def __init__(self, pixels: Array, name: str) -> None:
        self.pixels = pixels
        self.ids = [f"{name}#{row}" for row in range(len(pixels))]

    def read(self, row: int) -> Any:
        return to_rgb(self.pixels[row])

    def content(self, row: int) -> bytes:
        return repr(self.pixels.shape[1:]).encode() + bytes(self.pixels[row].tobytes())


def read_idx(files: list[Path]) -> dict[str, ImageSet]:
    """The splits whose image files these are; each has its labels beside it."""
    splits: dict[str, ImageSet] = {}
    # A file and its packed copy count once.
    for name, file in {file.name.removesuffix(".gz"): file for file in reversed(files)}.items():
        match = IDX_IMAGES.fullmatch(name)
        assert match is not None
        if (split := str(split_named(match[1]))) in splits:
            raise InputError(f"{str(file.parent)!r} holds several IDX data sets. Give each its own folder.")
        stem = name.replace("images", "labels").replace("idx3", "idx1")
        beside = [other for other in (file.with_name(stem), file.with_name(stem + ".gz")) if other.is_file()]
        if not beside:
            raise InputError(f"{str(file)!r} has no labels beside it. Add {stem!r}.")
        pixels = _read(file, dimensions=3)
        labels = check_labels(_read(beside[0], dimensions=1), repr(beside[0].name), len(pixels))
        splits[split] = ImageSet.whole(Pixels(pixels, name), labels)
    return splits


def _read(path: Path, dimensions: int) -> Array:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            magic, *shape = struct.unpack(f">{1 + dimensions}I", file.read(4 + 4 * dimensions))
            if magic != 0x800 + dimensions:
                raise ValueError("its header is not that of an array of bytes")
            if math.prod(shape) > MAX_IDX_BYTES:
                raise ValueError(f"it holds more than the limit of {MAX_IDX_BYTES >> 30} GiB")
            return np.frombuffer(file.read(math.prod(shape)), np.uint8).reshape(shape)
    except (OSError, EOFError, ValueError, struct.error, zlib.error) as error:
        raise InputError(f"Cannot read the IDX file {str(path)!r}: {error}. Fetch it again.") from error
