"""One entry of the feature cache: the features of every image that one network has seen in one precision.

Format 2 has these files in `features/<key>/`:

- `manifest.json`: `format`, `encoder`, `readout`, `dim`, `dtype` and what else the key was made from;
- `features.bin`: rows of `dim` values, in the order in which they were extracted;
- `images.bin`: for each row, the image's 16-byte key, then a CRC-32 of the entry's key, that key and the row;
- `speed.json`, which may be missing: how many `images` have been extracted, and in how many `seconds`.

Rows are only ever appended, and a row counts only if its checksum holds. That one rule covers a killed run,
a full disk and a damaged file.

Format 1 had an entry for each whole source of images: `features.npy` with a row per image, and
`checksums.npy` with a CRC-32 of each row, seeded by the entry's key and the row's number. Its rows are copied
into format 2 when they are first asked for.
"""

import json
import os
import tempfile
import tokenize
import warnings
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..numerics.arrays import Array, Indices, row_chunks
from . import cache

FORMAT = 2
_INDEX = np.dtype([("image", "S16"), ("checksum", "<u4")])
_DAMAGE = (OSError, ValueError, EOFError, KeyError, TypeError, SyntaxError, tokenize.TokenError)
# Scattered rows of up to this size are gathered in memory, and more in a temporary file.
_GATHERED_BYTES = 1 << 29
_CHUNK, _CHUNK_VALUES = 8192, 1 << 24


class Store:
    """The features of some images, which are known by their `images` keys and numbered in that order.

    Features stay in memory without a `key`, once the disk fails, or while another process is stuck in a
    write.
    """

    def __init__(self, key: str | None, images: Array, facts: Mapping[str, Any]) -> None:
        self.folder = None if key is None else cache.root() / key
        self._seed, self._facts, self._dtype = zlib.crc32(str(key).encode()), facts, np.dtype(facts["dtype"])
        # Copies of an image share the features of the first.
        _, first, inverse = np.unique(images, return_index=True, return_inverse=True)
        self._images, self._first = images, first[inverse]
        self._place, self._in_memory = np.full(len(images), -1), np.zeros(len(images), bool)
        self._memory: Array | None = None
        self._dim: int | None = None
        self._is_writable, self._timed = key is not None, {"images": 0, "seconds": 0.0}
        if self.folder is not None:
            with suppress(*_DAMAGE):
                self._find(self.folder)

    @property
    def missing(self) -> Indices:
        """The images that have no features yet, or damaged ones."""
        is_first = self._first == np.arange(len(self._first))
        return np.flatnonzero(is_first & (self._place < 0) & ~self._in_memory)

    @property
    def images_per_second(self) -> float | None:
        """How fast its rows were extracted, whenever that was; None if that was not recorded."""
        return self._timed["images"] / self._timed["seconds"] if self._timed["seconds"] > 0 else None

    def record_time(self, images: int, seconds: float) -> None:
        """Note that so many more images took so long."""
        self._timed = {"images": self._timed["images"] + images, "seconds": self._timed["seconds"] + seconds}
        if self.folder is not None and self._is_writable:
            with suppress(OSError):
                (self.folder / "speed.json").write_text(json.dumps(self._timed))

    def read(self) -> Array:
        """Every image's features; a memory map and no copy where their rows are consecutive."""
        places = self._place[self._first]
        if self._memory is not None and (places < 0).all():
            return self._memory if self._in_memory.all() else self._memory[self._first]
        values = self._written(places)
        if places[0] >= 0 and (np.diff(places) == 1).all():
            return values[places[0] : places[-1] + 1]
        gathered = self._room(len(places), values.shape[1])
        for rows in row_chunks(gathered, _CHUNK_VALUES):
            gathered[rows] = values[places[rows]]
        if self._memory is not None:
            gathered[places < 0] = self._memory[self._first[places < 0]]
        return gathered

    def write(self, numbers: Indices, features: Array, *, lasting: bool = True) -> None:
        """Keep the features of these images: on disk if they are `lasting`, and else for this run only."""
        largest = np.finfo(self._dtype).max
        features = np.ascontiguousarray(features.clip(-largest, largest), self._dtype)
        if self._dim not in (None, features.shape[1]):
            raise InputError(
                f"{self._facts['encoder']} gave {self._dim} features for some images and {features.shape[1]} "
                "for others. Resize and crop to one size in preprocess, or clear the feature cache."
            )
        self._dim = features.shape[1]
        if lasting and self.folder is not None and self._is_writable:
            try:
                with cache.locked(f"{self.folder.name}-append") as is_ours:
                    if is_ours:
                        self._append(self.folder, numbers, features)
                        return
            except OSError as error:
                warnings.warn(
                    f"Cannot write to the feature cache ({error}), so features stay in memory. "
                    "Free some space or set RISKZOO_CACHE to another folder.",
                    stacklevel=2,
                )
                self._is_writable = False
        if self._memory is None:
            self._memory = np.zeros((len(self._images), self._dim), self._dtype)
        self._memory[numbers], self._in_memory[numbers] = features, True

    def adopt(self, key: str, rows: Indices) -> None:
        """Take what is missing from the format 1 entry of a source in which the images have these rows."""
        folder, seed, missing = cache.root() / key, zlib.crc32(key.encode()), self.missing
        with suppress(*_DAMAGE):
            values, stated = (
                np.load(folder / "features.npy", mmap_mode="r"),
                np.load(folder / "checksums.npy"),
            )
            for numbers in np.split(missing, range(_CHUNK, len(missing), _CHUNK)):
                found = np.array(values[rows[numbers]])
                pairs = zip(rows[numbers].tolist(), found, strict=True)
                whole = stated[rows[numbers]] == [zlib.crc32(row.data, seed ^ at) or 1 for at, row in pairs]
                if whole.any():
                    self.write(numbers[whole], found[whole])

    def _find(self, folder: Path) -> None:
        if (stated := cache.manifest(folder))["format"] > FORMAT:
            warnings.warn(
                f"A newer riskzoo wrote {folder}; it is left alone. Upgrade to use it.", stacklevel=2
            )
            self._is_writable = False
            return
        index, values = self._open(folder, stated["dim"])
        if not len(index):
            return
        # The stable order puts an image's latest row last, which replaces a damaged one.
        order = np.argsort(index["image"], kind="stable")
        latest = order[np.searchsorted(index["image"][order], self._images, side="right") - 1]
        found = np.flatnonzero(index["image"][latest] == self._images)
        step = max(1, _CHUNK_VALUES // values.shape[1])
        for numbers in np.split(found, range(step, len(found), step)):
            places = latest[numbers]
            whole = index["checksum"][places] == self._checksums(numbers, self._rows(folder, values, places))
            self._place[numbers[whole]] = places[whole]
        if (self._place >= 0).any():
            self._dim = values.shape[1]
            cache.mark_used(folder)
        timed = json.loads((folder / "speed.json").read_bytes())
        self._timed = {name: float(timed[name]) for name in self._timed}

    def _rows(self, folder: Path, values: Array, places: Indices) -> Array:
        """These rows. A run of them is read from the file, as mapped pages would count as this process's."""
        if not (len(places) and (np.diff(places) == 1).all()):
            return np.asarray(values[places])
        start, dim = int(places[0]) * values.strides[0], values.shape[1]
        return np.fromfile(folder / "features.bin", self._dtype, len(places) * dim, offset=start).reshape(
            -1, dim
        )

    def _count(self, folder: Path, dim: int) -> int:
        widths = {cache.INDEX: _INDEX.itemsize, "features.bin": dim * self._dtype.itemsize}
        return int(min((folder / name).stat().st_size // width for name, width in widths.items()))

    def _open(self, folder: Path, dim: int) -> tuple[Array, Array]:
        count = self._count(folder, dim)
        values = np.memmap(folder / "features.bin", self._dtype, "r", shape=(count, dim))
        return np.fromfile(folder / cache.INDEX, _INDEX, count), values

    def _written(self, places: Indices) -> Array:
        with suppress(IndexError, *_DAMAGE):
            assert self.folder is not None and self._dim is not None
            index, values = self._open(self.folder, self._dim)
            if (index["image"][places[places >= 0]] == self._images[places >= 0]).all():
                return values
        raise InputError("The feature cache was cleared while it was in use. Run the command again.")

    def _room(self, rows: int, dim: int) -> Array:
        if rows * dim * self._dtype.itemsize > _GATHERED_BYTES:
            with suppress(OSError), tempfile.TemporaryFile(dir=cache.root()) as file:
                if hasattr(os, "posix_fallocate"):  # A full disk under a map would be a fatal signal.
                    os.posix_fallocate(file.fileno(), 0, rows * dim * self._dtype.itemsize)
                return np.memmap(file, self._dtype, "w+", shape=(rows, dim))
        return np.empty((rows, dim), self._dtype)

    def _append(self, folder: Path, numbers: Indices, features: Array) -> None:
        index, dim = np.empty(len(numbers), _INDEX), features.shape[1]
        index["image"], index["checksum"] = self._images[numbers], self._checksums(numbers, features)
        start = None
        with suppress(*_DAMAGE):
            start = self._count(folder, dim) if cache.manifest(folder)["dim"] == dim else None
        if start is None:
            cache.create(folder, {"format": FORMAT, "dim": dim, **self._facts})
            start = 0
        for name, rows in (("features.bin", features), (cache.INDEX, index)):
            with (folder / name).open("r+b" if start else "wb") as file:
                file.seek(start * rows[0].nbytes)
                file.write(rows.tobytes())
        self._place[numbers] = start + np.arange(len(numbers))
        cache.mark_used(folder)

    def _checksums(self, numbers: Indices, features: Array) -> list[int]:
        keys = self._images[numbers].view(np.uint8).reshape(-1, 16)
        pairs = zip(keys, features, strict=True)
        return [zlib.crc32(row.data, zlib.crc32(key.data, self._seed)) for key, row in pairs]
