"""Sets of images: where each comes from, what it is called, and a fingerprint of their content."""

import copy
import hashlib
import json
import os
import re
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from PIL import Image, UnidentifiedImageError

from ..errors import InputError, listing
from ..numerics.arrays import Array, Indices
from .decode import DECODE_ERRORS, HEAD_BYTES, decode, file_samples, may_be_scientific
from .files import File, read_bytes, stamp
from .samples import AS_IS, Extent, Range, Rendering

# Past either limit, files are known by their names, sizes and time stamps instead of being read.
MAX_HASHED_FILES = 200_000
MAX_HASHED_BYTES = 4 << 30

# A Dataset may seek in a shared file, so threads take turns to read it.
TURN = threading.Lock()

_Tags = Sequence[object] | Array | None


class Source(ABC):
    """Numbered images. `ids` names each for the user; `files` holds them, where they are on disk."""

    ids: Sequence[str]
    files: Sequence[File] = ()
    numbers_classes = False  # Whether a whole number as a label may be a position in a list of names.
    has_columns = False  # Whether it was read from a table, whose columns the options can name.
    rendering = AS_IS
    is_settled = False  # Whether the rendering has been chosen.
    _ranges: Mapping[int, Range] = {}

    @abstractmethod
    def read(self, row: int) -> Any:
        """An RGB picture; from a user's Dataset, whatever that yields. Safe to call from any thread."""

    @abstractmethod
    def content(self, row: int) -> bytes:
        """Bytes that change whenever the image does."""

    def picture(self, row: int, least: int | None = None) -> Image.Image:
        """An RGB picture, whatever `read` gives. A JPEG file may come reduced to `least` pixels a side."""
        picture: Image.Image = self.read(row)
        return picture

    def extent(self, row: int) -> Extent | None:
        """The values of a scientific picture, in brief; None for an ordinary one."""
        return None

    def rendered(self, rendering: Rendering, ranges: Mapping[int, Range]) -> Self:
        """The same images under a rendering. `ranges` has the range of each row that depends on it."""
        source = copy.copy(self)
        source.rendering, source._ranges, source.is_settled = rendering, ranges, True
        if (rendering.channels, ranges) != (self.rendering.channels, self._ranges):
            for name in ("digests", "keys", "fingerprint"):
                vars(source).pop(name, None)
        return source

    @property
    def reading(self) -> dict[str, Any]:
        """The `DataOptions` with which other images would get the same pixels."""
        options = {"pixel_range": self.rendering.range, "channels": self.rendering.channels}
        return {name: list(value) for name, value in options.items() if value}

    @property
    def is_large(self) -> bool:
        """Whether the files are too many to read before they are needed."""
        return len(self.files) > MAX_HASHED_FILES or self._stamps[:, 0].sum() > MAX_HASHED_BYTES

    @cached_property
    def digests(self) -> Array | None:
        """A 128-bit digest of each image, or None where the files are too many to read."""
        if self.is_large:
            return None
        return np.array([self._digest(row) for row in range(len(self.ids))], dtype="S16")

    @cached_property
    def keys(self) -> Array:
        """What the feature cache knows each image by: its digest, or else its place and time stamps."""
        if self.digests is not None:
            return self.digests
        return np.fromiter((digest(self._place(row)) for row in range(len(self.ids))), "S16", len(self.ids))

    @cached_property
    def fingerprint(self) -> str:
        """Changes when an image is changed, added, removed, renamed or rendered in another way."""
        if self.digests is None:
            content = self._stamps.tobytes() + self._recipe(self._ranges.values())
        else:
            content = self.digests.tobytes()
        return digest(json.dumps(list(self.ids)).encode() + content).hex()

    def stamps(self, rows: Indices) -> Array:
        """The present sizes and time stamps of the files that hold these images."""
        return np.array([stamp(self.files[at]) for at in self._holders(rows)], np.int64).reshape(-1, 3)

    def match_keys(self, rows: Indices, stamps: Array) -> bool:
        """Whether these images have been those of their `keys` ever since they had these `stamps`."""
        is_same = np.array_equal(stamps, self._stamps[self._holders(rows)])
        if not is_same and self.digests is not None:  # A file that was only touched is the same image.
            is_same = np.array_equal(np.array([*map(self._digest, rows.tolist())], "S16"), self.digests[rows])
        return is_same and np.array_equal(stamps, self.stamps(rows))

    def _holders(self, rows: Indices) -> Indices:
        """The numbers of the files that may hold these images."""
        return rows if len(self.files) == len(self.ids) else np.arange(len(self.files))

    @cached_property
    def _stamps(self) -> Array:
        return np.array([*map(stamp, self.files)], np.int64).reshape(-1, 3)

    def _place(self, row: int) -> bytes:
        return f"{self.fingerprint} {row}".encode()

    def _digest(self, row: int) -> bytes:
        # An image that cannot be opened is reported when it is read, unless it was skipped.
        try:
            return digest(self.content(row) + self._recipe([self._ranges.get(row)]))
        except OSError:
            return b""

    def _recipe(self, ranges: Iterable[Range | None]) -> bytes:
        """How images were rendered, for their digest. It is empty for those that were read as they are."""
        ends = sorted({(float(each[0]), float(each[1])) for each in ranges if each})
        return (
            json.dumps([ends, self.rendering.channels]).encode() if ends or self.rendering.channels else b""
        )


class Encoded(Source):
    """Images whose `content` is an image file."""

    def read(self, row: int) -> Any:
        return self.picture(row)

    def picture(self, row: int, least: int | None = None) -> Image.Image:
        return decode(self.content(row), self.rendering, least)

    def extent(self, row: int) -> Extent | None:
        samples = file_samples(self.content(row))
        return None if samples is None else samples.extent(self.rendering)


class Files(Encoded):
    """One image per file."""

    def __init__(self, files: Sequence[File], ids: Sequence[str]) -> None:
        self.files, self.ids = files, ids

    def content(self, row: int) -> bytes:
        return read_bytes(self.files[row])

    def extent(self, row: int) -> Extent | None:
        return super().extent(row) if may_be_scientific(read_bytes(self.files[row], HEAD_BYTES)) else None

    def _place(self, row: int) -> bytes:
        recipe = self._recipe([self._ranges.get(row)]) if self._ranges or self.rendering.channels else b""
        return os.fsencode(str(self.files[row])) + bytes(self._stamps[row].data) + recipe


@dataclass(frozen=True, eq=False)
class ImageSet:
    """Some rows of a source, with their labels, environments and groups if they have any.

    This is the table that every reader returns. Subsets of one source share its cached features.

    Attributes:
        labels: Each image's label as the data give it: text or a number. Where the format itself says that
            an image has any number of tags, the text is a JSON list. The Target decides what labels mean.
        groups: What the data say belongs together, such as the images of one patient.
        label_column: The name of the table's column that holds the labels. It is empty if that column has
            no name, and None if the labels come from no table.
        columns: The table's other columns by name, as text.
        notes: Sentences that tell the user how the data were read.
    """

    source: Source
    rows: Indices
    labels: Array | None
    environments: Array | None = None
    groups: Array | None = None
    label_column: str | None = field(default=None, kw_only=True)
    columns: Mapping[str, Array] = field(default_factory=dict, kw_only=True)
    notes: tuple[str, ...] = field(default=(), kw_only=True)

    @classmethod
    def whole(
        cls, source: Source, labels: _Tags, environments: _Tags = None, groups: _Tags = None
    ) -> "ImageSet":
        """Every image of a source."""
        tags = (None if tag is None else np.asarray(tag) for tag in (labels, environments, groups))
        return cls(source, np.arange(len(source.ids)), *tags)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, positions: Indices) -> "ImageSet":
        """The subset at these positions."""
        labels, environments, groups = (
            None if tag is None else tag[positions] for tag in (self.labels, self.environments, self.groups)
        )
        columns = {name: cells[positions] for name, cells in self.columns.items()}
        rows = self.rows[positions]
        return replace(
            self, rows=rows, labels=labels, environments=environments, groups=groups, columns=columns
        )

    def with_labels(self, labels: Sequence[str]) -> "ImageSet":
        """The same images with these labels. If only some are empty, those are left out with a warning."""
        if not any(labels):
            return replace(self, labels=None)
        named = replace(self, labels=np.array(labels))
        if blank := named.take(np.flatnonzero(named.labels == "")).ids:
            warnings.warn(
                f"Left out {len(blank):,} images that have no label: {listing(blank)}.", stacklevel=2
            )
        return named.take(np.flatnonzero(named.labels != ""))

    @property
    def ids(self) -> list[str]:
        """Each image's file, or its place in the file or Dataset that holds it."""
        return [self.source.ids[row] for row in self.rows.tolist()]

    @property
    def fingerprint(self) -> str:
        """Changes with the images, their order, their labels, their environments and their groups."""
        tags = [None if tag is None else tag.astype(str).tolist() for tag in (self.labels, self.environments)]
        tags += [] if self.groups is None else [self.groups.astype(str).tolist()]
        return digest(json.dumps([self.source.fingerprint, self.rows.tolist(), *tags]).encode()).hex()


class UnreadableImageError(InputError):
    """An image cannot be decoded."""


def read_image(source: Source, row: int, *, rgb: bool = False, least: int | None = None) -> Any:
    """One image, or an error that names it. With `rgb`, a Dataset's item too becomes an RGB picture."""
    try:
        return source.picture(row, least) if rgb else source.read(row)
    except DECODE_ERRORS as error:
        reason = "not in a known image format" if isinstance(error, UnidentifiedImageError) else error
        raise UnreadableImageError(
            f"Cannot read image {source.ids[row]!r}: {reason}. Repair or remove it, or leave such images out "
            "with --skip-unreadable (skip_unreadable=True)."
        ) from error


def digest(content: bytes) -> bytes:
    """128 bits of SHA-256."""
    return hashlib.sha256(content).digest()[:16]


_SPLITS = {
    "train": ("train", "training"),
    "test": ("test", "testing", "t10k"),
    "val": ("val", "valid", "validation", "dev"),
}
_FILLERS = frozenset({"data", "dataset", "image", "images", "img", "imgs", "jpg", "photos", "seg", "set"})


def split_named(name: str) -> str | None:
    """`train`, `test` or `val` for the usual spellings of these, else None."""
    return next((split for split, names in _SPLITS.items() if name.strip().lower() in names), None)


def split_in(names: Iterable[str]) -> str | None:
    """The split that a word in a file's path stands for, as in `LOC_val_solution.csv`. The last counts."""
    found = None
    for name in names:
        splits = set(filter(None, map(split_named, _words(name))))
        found = splits.pop() if len(splits) == 1 else found
    return found


def split_of_folders(names: Iterable[str]) -> str | None:
    """The split that one of these folders stands for. `train_images` does, but `train station` is a class."""
    return split_in(name for name in names if len(set(_words(name)) - _FILLERS) == 1)


def _words(name: str) -> list[str]:
    return re.findall("[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
