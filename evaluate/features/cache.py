"""The folders of the feature cache: listing, locking and pruning them, and files that are checked when read.

Features are appended row by row, so `store` gives each row a checksum of its own.
"""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ... import zoo
from ..outputs import replacing

MEMOS = ".memos"
INDEX, INDEX_BYTES = "images.bin", 20
_CHECKED_FORMAT, _CHECKSUM_BYTES = 2, 32
PATIENCE = 5.0  # Seconds of waiting for a lock.
_busy: set[Path] = set()


def root() -> Path:
    """The folder that holds every entry."""
    return zoo.cache_dir() / "features"


@dataclass(frozen=True)
class Entry:
    """One folder of the cache, the bytes that it takes on disk, and the time at which it was last `used`."""

    path: Path
    encoder: str
    readout: str
    rows: int
    dim: int
    size: int
    used: float


def manifest(folder: Path) -> Any:
    """What an entry says of itself."""
    return json.loads((folder / "manifest.json").read_bytes())


def create(folder: Path, facts: Mapping[str, object]) -> None:
    """Start an entry afresh, with this manifest."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "manifest.json").write_text(json.dumps(facts, indent=2))


def label(folder: Path, owner: str, content: str, rows: int = 0) -> None:
    """Make a folder of checked files an entry, which `riskzoo cache` lists as `owner, content`."""
    facts = {"format": _CHECKED_FORMAT, "encoder": owner, "readout": content, "rows": rows, "dim": 0}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "manifest.json").write_text(json.dumps(facts, indent=2))


def write_checked(file: Path, *parts: bytes) -> None:
    """Keep these bytes behind their SHA-256, whole or not at all. An OSError is the caller's to handle."""
    checksum = hashlib.sha256()
    for part in parts:
        checksum.update(part)
    file.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file) as draft, draft.open("wb") as stream:
        stream.writelines([checksum.digest(), *parts])


def read_checked(file: Path) -> bytes | None:
    """The bytes that `write_checked` kept; None if the file is missing or damaged."""
    with suppress(OSError), file.open("rb") as stream:
        checksum, content = stream.read(_CHECKSUM_BYTES), stream.read()
        if checksum == hashlib.sha256(content).digest():
            mark_used(file.parent)
            return content
    return None


def mark_used(folder: Path) -> None:
    """Make an entry the last to be pruned."""
    with suppress(OSError):
        os.utime(folder)


def entries() -> list[Entry]:
    """What the cache holds. An entry with no readable manifest has the encoder `?`."""
    found = []
    for folder in sorted(root().glob("[!.]*/")):
        facts: dict[str, Any] = {"encoder": "?", "readout": "?", "rows": 0, "dim": 0}
        stats = {file.name: file.stat() for file in folder.iterdir()}
        with suppress(OSError, ValueError, KeyError, TypeError):
            stated = manifest(folder) | (
                {"rows": stats[INDEX].st_size // INDEX_BYTES} if INDEX in stats else {}
            )
            facts = {name: stated[name] for name in facts}
        size = sum(min(s.st_size, 512 * getattr(s, "st_blocks", s.st_size)) for s in stats.values())
        found.append(Entry(folder, size=size, used=folder.stat().st_mtime, **facts))
    return found


def clear() -> None:
    """Delete every entry."""
    _delete(entries())
    for name in (MEMOS, ".notes"):  # Earlier releases kept their memos under the second name.
        shutil.rmtree(root() / name, ignore_errors=True)


def prune(
    *,
    older_than: float | None = None,
    max_size: float | None = None,
    only: Callable[[Entry], bool] = bool,
    spare: Container[Path | None] = (),
) -> list[Entry]:
    """Delete the entries unused for so many seconds, then the least recently used down to so many bytes.

    It counts `only` some entries, and deletes none in the folders that it is to `spare`.
    """
    doomed, total = [], 0
    for entry in sorted(filter(only, entries()), key=lambda each: -each.used):
        total += entry.size
        is_old = older_than is not None and time.time() - entry.used > older_than
        if entry.path not in spare and (is_old or (max_size is not None and total > max_size)):
            doomed.append(entry)
    _delete(doomed)
    return doomed


@contextmanager
def locked(name: str | None, *, wait: bool = True) -> Iterator[bool]:
    """Take the lock of this name, and say whether that worked. The block runs either way.

    Its holder may be stopped or have hours to go, so the `wait` is short. A lock that could not be had is
    not waited for again until it has been free.
    """
    lock, is_ours = FileLock(path := root() / ".locks" / str(name)), True
    try:
        if name is not None:
            lock.acquire(timeout=PATIENCE if wait and path not in _busy else 0)
            _busy.discard(path)
    except Timeout:
        _busy.add(path)
        is_ours = False
    except OSError:
        pass  # A folder that refuses the lock file is read-only, so there is nothing to guard.
    try:
        yield is_ours
    finally:
        lock.release()


def _delete(chosen: Sequence[Entry]) -> None:
    for entry in chosen:
        shutil.rmtree(entry.path)
