"""The feature cache: one folder per encoder, read-out, precision and source of images.

Format 1 has these files in `features/<key>/`:

- `manifest.json`: `format`, `encoder`, `readout`, `rows`, `dim`, `dtype` and what the key was made from;
- `ids.json`: the file behind each row;
- `features.npy`: a (rows, dim) array in which only some rows may be filled;
- `checksums.npy`: per row a CRC-32 of its bytes, key and position, or 0 while it is not filled;
- `speed.json`, which may be missing: how many `images` have been extracted, and in how many `seconds`.

A row counts only if its checksum holds. That one rule covers a killed run, a full disk and a damaged
file, and lets growing subsets of a source share an entry.
"""

import json
import shutil
import tokenize
import warnings
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from ... import zoo
from ..errors import InputError
from ..numerics.arrays import Array, Indices

FORMAT = 1


def _root() -> Path:
    return zoo.cache_dir() / "features"


@dataclass(frozen=True)
class Entry:
    """One folder of the cache, and the bytes that it takes on disk."""

    path: Path
    encoder: str
    readout: str
    rows: int
    dim: int
    size: int


def entries() -> list[Entry]:
    """What the cache holds. An entry with no readable manifest has the encoder `?`."""
    found = []
    for folder in sorted(_root().glob("[!.]*/")):
        facts = {"encoder": "?", "readout": "?", "rows": 0, "dim": 0}
        with suppress(OSError, ValueError, KeyError, TypeError):
            manifest = json.loads((folder / "manifest.json").read_bytes())
            facts = {name: manifest[name] for name in facts}
        stats = [file.stat() for file in folder.iterdir()]
        size = sum(min(stat.st_size, 512 * getattr(stat, "st_blocks", stat.st_size)) for stat in stats)
        found.append(Entry(folder, size=size, **facts))  # type: ignore[arg-type]
    return found


def clear(chosen: Sequence[Entry] | None = None) -> None:
    """Delete these entries, or all."""
    for entry in entries() if chosen is None else chosen:
        shutil.rmtree(entry.path)


@contextmanager
def locked(name: str | None) -> Iterator[None]:
    """Wait for any other process that fills the same entries."""
    lock = FileLock(_root() / ".locks" / str(name))
    if name is not None:
        # A folder that refuses the lock file is read-only, so there is nothing to guard.
        with suppress(OSError):
            lock.acquire()
    try:
        yield
    finally:
        lock.release()


class Store:
    """The features of one source, filled row by row. Without a key, or once the disk fails, in memory."""

    def __init__(self, key: str | None, ids: Sequence[str], facts: Mapping[str, Any]) -> None:
        self._folder = None if key is None else _root() / key
        self._seed = zlib.crc32(str(key).encode())
        self._ids, self._facts = ids, facts
        self._values: Array | None = None
        self._checksums = np.zeros(len(ids), dtype="<u4")
        self._images, self._seconds = 0, 0.0
        with suppress(OSError, ValueError, EOFError, KeyError, TypeError, SyntaxError, tokenize.TokenError):
            self._open()

    def _open(self) -> None:
        if self._folder is None:
            return
        manifest = json.loads((self._folder / "manifest.json").read_bytes())
        if manifest["format"] > FORMAT:
            warnings.warn(
                f"A newer riskzoo wrote {self._folder}; it is left alone. Upgrade to use it.", stacklevel=2
            )
            self._folder = None
            return
        values = np.load(self._folder / "features.npy", mmap_mode="r")
        checksums = np.load(self._folder / "checksums.npy")
        expected = (len(self._ids), manifest["dim"]), self._facts["dtype"], self._checksums.shape, "<u4"
        if (values.shape, values.dtype, checksums.shape, checksums.dtype) == expected:
            self._values, self._checksums = values, checksums
            speed = json.loads((self._folder / "speed.json").read_bytes())
            self._images, self._seconds = int(speed["images"]), float(speed["seconds"])

    @property
    def images_per_second(self) -> float | None:
        """How fast its rows were extracted, whenever that was; None if that was not recorded."""
        return self._images / self._seconds if self._seconds > 0 else None

    def record_time(self, images: int, seconds: float) -> None:
        """Note that so many more images took so long."""
        self._images, self._seconds = self._images + images, self._seconds + seconds
        if self._folder is not None:
            with suppress(OSError):
                (self._folder / "speed.json").write_text(
                    json.dumps({"images": self._images, "seconds": self._seconds})
                )

    def missing(self, rows: Indices) -> Indices:
        """Those of the sorted `rows` that are not filled, or are damaged."""
        if self._values is None:
            return rows
        values, stated = np.asarray(self._values), self._checksums[rows].tolist()
        pairs = zip(rows.tolist(), stated, strict=True)
        unfilled = [not checksum or checksum != self._checksum(row, values[row]) for row, checksum in pairs]
        return rows.compress(unfilled)

    def read(self, rows: Indices) -> Array:
        """These rows; a memory map and no copy where they are consecutive."""
        assert self._values is not None
        consecutive = bool((np.diff(rows) == 1).all())
        return self._values[rows[0] : rows[-1] + 1] if consecutive else np.asarray(self._values[rows])

    def write(self, rows: Indices, features: Array) -> None:
        """Fill the sorted `rows`."""
        features = np.ascontiguousarray(features, dtype=self._facts["dtype"])
        if self._values is not None and features.shape[1] != self._values.shape[1]:
            raise InputError(
                f"{self._facts['encoder']} gave {self._values.shape[1]} features for some images and "
                f"{features.shape[1]} for others. Resize and crop to one size in preprocess."
            )
        if self._folder is not None:
            try:
                self._write_to_disk(self._folder, rows, features)
                return
            except OSError as error:
                warnings.warn(
                    f"Cannot write to the feature cache ({error}), so features stay in memory. "
                    "Free some space or set RISKZOO_CACHE to another folder.",
                    stacklevel=2,
                )
                self._folder = None
        if self._values is None or isinstance(self._values, np.memmap):
            on_disk, filled = self._values, np.flatnonzero(self._checksums)
            self._values = np.zeros((len(self._ids), features.shape[1]), features.dtype)
            if on_disk is not None:
                self._values[filled] = on_disk[filled]
        self._values[rows] = features

    def _write_to_disk(self, folder: Path, rows: Indices, features: Array) -> None:
        if self._values is None:
            self._create(folder, features.shape[1])
        checksums = np.array(
            [self._checksum(*pair) for pair in zip(rows.tolist(), features, strict=True)], "<u4"
        )
        # Written through the file and not the map, where a full disk would be a fatal signal.
        for name, values in (("features.npy", features), ("checksums.npy", checksums)):
            with (folder / name).open("r+b") as file:
                np.lib.format.read_magic(file)
                np.lib.format.read_array_header_1_0(file)
                start, width = file.tell(), values.nbytes // len(values)
                for run in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(rows) != 1) + 1):
                    file.seek(start + width * int(rows[run[0]]))
                    file.write(values[run].tobytes())
        self._checksums[rows] = checksums

    def _create(self, folder: Path, dim: int) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        (folder / "ids.json").write_text(json.dumps(list(self._ids), indent=0))
        np.save(folder / "checksums.npy", self._checksums)
        np.lib.format.open_memmap(folder / "features.npy", "w+", self._facts["dtype"], (len(self._ids), dim))
        manifest = {"format": FORMAT, "rows": len(self._ids), "dim": dim, **self._facts}
        (folder / "manifest.json").write_text(json.dumps(manifest, indent=2))
        self._values = np.load(folder / "features.npy", mmap_mode="r")

    def _checksum(self, row: int, values: Array) -> int:
        return zlib.crc32(values.data, self._seed ^ row) or 1
