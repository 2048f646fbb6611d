"""Sets of images: where each comes from, what it is called, and a fingerprint of their content."""

import hashlib
import json
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from PIL import UnidentifiedImageError

from ..errors import InputError
from ..numerics.arrays import Array, Indices
from .decode import DECODE_ERRORS, open_image

# Past either limit, files are known by their names, sizes and time stamps instead of being read.
MAX_HASHED_FILES = 200_000
MAX_HASHED_BYTES = 4 << 30

# A Dataset may seek in a shared file, so threads take turns to read it.
TURN = threading.Lock()

_Tags = Sequence[object] | Array | None


class Source(ABC):
    """Numbered images. `ids` names each for the user; `files` holds them, where they are on disk."""

    ids: Sequence[str]
    files: Sequence[str | Path] = ()
    reading: Mapping[str, Any] = {}  # The `DataOptions` with which other images would get the same pixels.
    numbers_classes = False  # Whether a whole number as a label may be a position in a list of names.

    @abstractmethod
    def read(self, row: int) -> Any:
        """An RGB picture; from a user's Dataset, whatever that yields. Safe to call from any thread."""

    @abstractmethod
    def content(self, row: int) -> bytes:
        """Bytes that change whenever the image does."""

    @cached_property
    def digests(self) -> Array | None:
        """A 128-bit digest of each image, or None where the files are too many to read."""
        if len(self.files) > MAX_HASHED_FILES or self._stamps[:, 0].sum() > MAX_HASHED_BYTES:
            return None
        return np.array([self._digest(row) for row in range(len(self.ids))], dtype="S16")

    @cached_property
    def fingerprint(self) -> str:
        """Changes when an image is changed, added, removed or renamed."""
        content = self._stamps if self.digests is None else self.digests
        return digest(json.dumps(list(self.ids)).encode() + content.tobytes()).hex()

    @cached_property
    def _stamps(self) -> Array:
        return np.array([*map(_stamp, self.files)], np.int64).reshape(-1, 3)

    def _digest(self, row: int) -> bytes:
        # An image that cannot be opened is reported when it is read, unless it was skipped.
        try:
            return digest(self.content(row))
        except OSError:
            return b""


def _stamp(file: str | Path) -> tuple[int, int, int]:
    try:
        stat = os.stat(file)  # noqa: PTH116 - a million Path objects take longer than the calls
    except OSError:
        return 0, 0, 0
    # The change time moves even when a tool restores the modification time.
    return stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


class Files(Source):
    """One image per file."""

    def __init__(self, files: Sequence[str | Path], ids: Sequence[str]) -> None:
        self.files, self.ids = files, ids

    def read(self, row: int) -> Any:
        return open_image(self.files[row])

    def content(self, row: int) -> bytes:
        return Path(self.files[row]).read_bytes()


@dataclass(frozen=True, eq=False)
class ImageSet:
    """Some rows of a source, with their labels, environments and groups if they have any.

    A group, such as a patient, stays on one side of every split.
    Subsets of one source share its cached features.
    """

    source: Source
    rows: Indices
    labels: Array | None
    environments: Array | None = None
    groups: Array | None = None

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
        tags = (
            None if tag is None else tag[positions] for tag in (self.labels, self.environments, self.groups)
        )
        return ImageSet(self.source, self.rows[positions], *tags)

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


def read_image(source: Source, row: int) -> Any:
    """One image, or an error that names it."""
    try:
        return source.read(row)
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


def split_named(name: str) -> str | None:
    """`train`, `test` or `val` for the usual spellings of these, else None."""
    return next((split for split, names in _SPLITS.items() if name.strip().lower() in names), None)
