"""Sources of images: where each comes from, what it is called, and a fingerprint of their content."""

import bisect
import copy
import hashlib
import itertools
import json
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Self

import numpy as np
from PIL import Image, UnidentifiedImageError

from ..errors import InputError
from ..numerics.arrays import Array, Indices
from .appearance import may_look_different
from .decode import DECODE_ERRORS, HEAD_BYTES, decode, file_samples, may_be_scientific
from .files import File, Found, read_bytes, stamp
from .samples import AS_IS, Extent, Range, Rendering

# Past either limit, files are known by their names, sizes and time stamps instead of being read.
MAX_HASHED_FILES = 200_000
MAX_HASHED_BYTES = 4 << 30
_LOOKED_AT = 50

# A Dataset may seek in a shared file, so threads take turns to read it.
TURN = threading.Lock()


class Source(ABC):
    """Numbered images. `ids` names each for the user; `files` holds them, where they are on disk."""

    ids: Sequence[str]
    files: Sequence[File] = ()
    numbers_classes = False  # Whether a whole number as a label may be a position in a list of names.
    has_columns = False  # Whether it was read from a table, whose columns the options can name.
    name_files: Sequence[Found] = ()  # Files beside the images that may give names to numbered classes.
    rendering = AS_IS
    has_rendering = False  # Whether `rendering` has been chosen, and is not merely the default.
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
        source.rendering, source._ranges, source.has_rendering = rendering, ranges, True
        before = self.rendering.channels, self.rendering.as_stored, self._ranges
        if (rendering.channels, rendering.as_stored, ranges) != before:
            for name in ("digests", "keys", "fingerprint", "_usual_look"):
                vars(source).pop(name, None)
        return source

    @property
    def kind(self) -> str:
        """Tells apart sources whose `read` gives different things for the same content."""
        return type(self).__name__

    @property
    def reading(self) -> dict[str, Any]:
        """The `DataOptions` with which other images would get the same pixels."""
        options = {"pixel_range": self.rendering.range, "channels": self.rendering.channels}
        reading: dict[str, Any] = {name: list(value) for name, value in options.items() if value}
        return reading | {"as_stored": True} if self.rendering.as_stored else reading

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
            content = self._stamps.tobytes() + self._recipe(self._ranges.values()) + self._usual_look
        else:
            content = self.digests.tobytes()
        return digest(json.dumps(list(self.ids)).encode() + content).hex()

    def identity(self, row: int) -> bytes:
        """The digest of an image's file, whatever its name and however it is rendered."""
        if row not in self._identities:
            self._identities[row] = self._plain_digest(row).rstrip(b"\0")
        return self._identities[row]

    def _plain_digest(self, row: int) -> bytes:
        """The digest of an image as it is stored. One that is there already saves reading the file again."""
        if (known := vars(self).get("digests")) is not None and row not in self._altered:
            return bytes(known[row])
        try:
            return digest(self.content(row))
        except OSError:
            return b""

    @cached_property
    def _identities(self) -> dict[int, bytes]:
        return {}

    @cached_property
    def _altered(self) -> set[int]:
        """The rows whose digest covers more than their content."""
        return set()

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
            content = self.content(row)
        except OSError:
            return b""
        if how := self._recipe([self._ranges.get(row)]) + self._look(content):
            self._altered.add(row)
        return digest(content + how)

    def _look(self, content: bytes) -> bytes:
        """Tells the digest of an image as a viewer shows it from that of its stored values."""
        return b"as stored" if self.rendering.as_stored else b""

    @cached_property
    def _usual_look(self) -> bytes:
        """One `_look` for files that are too many to read, from a sample of them."""
        looks = [b""]
        for row in range(0, len(self.ids), 1 + len(self.ids) // _LOOKED_AT):
            with suppress(OSError):
                looks.append(self._look(self.content(row)))
        return max(looks)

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

    def _look(self, content: bytes) -> bytes:
        return b"as shown" if not self.rendering.as_stored and may_look_different(content) else b""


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
        return os.fsencode(str(self.files[row])) + bytes(self._stamps[row].data) + recipe + self._usual_look


class Joined(Source):
    """The images of several sources, one after another. Each keeps the key of its cached features.

    Where the ids of the `rows` in use would collide, they begin with their part's name or, without `names`,
    with a number.
    """

    def __init__(self, parts: Sequence[Source], rows: Sequence[Indices], names: Sequence[str] = ()) -> None:
        self.parts = list(parts)
        self.starts = [0, *itertools.accumulate(len(part.ids) for part in parts)]
        used = [{part.ids[row] for row in own.tolist()} for part, own in zip(parts, rows, strict=True)]
        self.ids = [
            start + each
            for part, start in zip(parts, _prefixes(used, names), strict=True)
            for each in part.ids
        ]
        if all(len(part.files) == len(part.ids) for part in parts):
            self.files = [file for part in parts for file in part.files]
        self.numbers_classes = any(part.numbers_classes for part in parts)
        self.has_columns = any(part.has_columns for part in parts)
        self.name_files = [file for part in parts for file in part.name_files]
        self.rendering = parts[0].rendering
        self.has_rendering = all(part.has_rendering and part.rendering == self.rendering for part in parts)

    def read(self, row: int) -> Any:
        part, own = self._locate(row)
        return part.read(own)

    def content(self, row: int) -> bytes:
        part, own = self._locate(row)
        return part.content(own)

    def picture(self, row: int, least: int | None = None) -> Image.Image:
        part, own = self._locate(row)
        return part.picture(own, least)

    def extent(self, row: int) -> Extent | None:
        part, own = self._locate(row)
        return part.extent(own)

    def identity(self, row: int) -> bytes:
        part, own = self._locate(row)
        return part.identity(own)

    def stamps(self, rows: Indices) -> Array:
        return np.concatenate([part.stamps(own) for part, own in self._by_part(rows)])

    def match_keys(self, rows: Indices, stamps: Array) -> bool:
        now = [(part, own, part.stamps(own)) for part, own in self._by_part(rows)]
        is_unchanged = np.array_equal(stamps, np.concatenate([each for *_, each in now]))
        return is_unchanged and all(part.match_keys(own, each) for part, own, each in now)

    def rendered(self, rendering: Rendering, ranges: Mapping[int, Range]) -> Self:
        source = copy.copy(self)
        source.rendering, source.has_rendering = rendering, True
        source.parts = [
            part.rendered(
                rendering, {row - start: ends for row, ends in ranges.items() if start <= row < stop}
            )
            for part, (start, stop) in zip(self.parts, itertools.pairwise(self.starts), strict=True)
        ]
        for name in ("digests", "keys", "fingerprint"):
            vars(source).pop(name, None)
        return source

    @property
    def kind(self) -> str:
        return "+".join(sorted({part.kind for part in self.parts}))

    @property
    def is_large(self) -> bool:
        return any(part.is_large for part in self.parts)

    @cached_property
    def digests(self) -> Array | None:
        return None if self.is_large else self.keys

    @cached_property
    def keys(self) -> Array:
        return np.concatenate([part.keys for part in self.parts])

    @cached_property
    def fingerprint(self) -> str:
        return digest(" ".join(part.fingerprint for part in self.parts).encode()).hex()

    def _locate(self, row: int) -> tuple[Source, int]:
        number = bisect.bisect_right(self.starts, row) - 1
        return self.parts[number], row - self.starts[number]

    def _by_part(self, rows: Indices) -> list[tuple[Source, Indices]]:
        ends = zip(self.parts, itertools.pairwise(self.starts), strict=True)
        return [(part, rows[(start <= rows) & (rows < stop)] - start) for part, (start, stop) in ends]


def _prefixes(parts: Sequence[set[str]], names: Sequence[str]) -> list[str]:
    """What to put before each part's ids, so that no two parts share one."""
    is_named = names and len(set().union(*parts)) < sum(map(len, parts))
    prefixes, taken = [], set[str]()
    for at, ids in enumerate(parts):
        name = f"{names[at]}/" if is_named else ""
        choices = itertools.chain([name], (f"{number}:{name}" for number in itertools.count(2)))
        prefixes.append(next(each for each in choices if taken.isdisjoint(each + one for one in ids)))
        taken |= {prefixes[-1] + one for one in ids}
    return prefixes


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
