"""The cache of weights on disk.

Files from URLs live in `cache_dir()/weights`. Hugging Face's stay in its own cache, shared with timm and
transformers. Either kind has a receipt in the former with its SHA-256, which is checked on every use.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from .cache import cache_dir
from .errors import ZooError
from .schema import Source

VERSION = 1
PATIENCE = 60.0  # Seconds of waiting for another process's download that does not grow.


@dataclass(frozen=True)
class Receipt:
    """Where a cached file came from, where it is, and its digest when it arrived."""

    source: str
    path: Path
    sha256: str

    @property
    def is_shared(self) -> bool:
        """Whether the file is in Hugging Face's cache, and so not ours to delete."""
        return self.path.parent != folder()


def folder() -> Path:
    """Where downloads and receipts are kept."""
    return cache_dir().absolute() / "weights"


def slot(source: Source, suffix: str) -> Path:
    """A source's file: named by its content where that is known, else by its whole address."""
    by_content = not source.repo and len(source.sha256 or "") == 64
    key = str(source.sha256) if by_content else hashlib.sha256(str(source).encode()).hexdigest()
    return folder() / f"{key[:32]}{suffix}"


@contextmanager
def lock(source: Source) -> Iterator[Path]:
    """Held while a source's files change. It gives the name for a file that is not yet whole.

    Under the lock that name is always the same, so a killed download resumes and leaves no pile. If the
    holder makes no progress, the block runs without the lock, and with a name of its own.
    """
    folder().mkdir(parents=True, exist_ok=True)
    with _locked(slot(source, ".lock")) as is_ours:
        part = slot(source, ".part" if is_ours else f".{os.urandom(8).hex()}.part")
        try:
            yield part
        finally:
            for path in () if is_ours else (part, part.with_suffix(".resume")):
                path.unlink(missing_ok=True)


@contextmanager
def _locked(path: Path) -> Iterator[bool]:
    """Wait for as long as the holder's download grows. The system frees the lock of a holder that dies."""
    held, size = FileLock(path), -1
    while not held.is_locked and size != (size := _size(path.with_suffix(".part"))):
        with suppress(Timeout):
            held.acquire(timeout=PATIENCE)
    try:
        yield held.is_locked
    finally:
        held.release()


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0


def digest(path: Path, algorithm: str = "sha256") -> str:
    """A file's digest, in hex."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False)).hexdigest()


def receipt(source: Source) -> Receipt | None:
    """What was recorded of a source, whatever has become of its file since."""
    return _read(slot(source, ".json"))


def intact(source: Source) -> Path | None:
    """The cached file of a source, if it still has the digest that its receipt and its record give."""
    kept = receipt(source)
    if kept is None or not kept.sha256.startswith(source.sha256 or "") or not kept.path.is_file():
        return None
    return kept.path if digest(kept.path) == kept.sha256 else None


def keep(source: Source, path: Path, sha256: str) -> Path:
    """Take in a checked file, under the source's lock. Returns where the file now is."""
    if not source.repo:
        path = path.replace(slot(source, ".bin"))
    # A bare name for our own files, so that the cache can be copied to a machine with no network.
    where = str(path) if source.repo else path.name
    content = {"version": VERSION, "source": str(source), "file": where, "sha256": sha256}
    (draft := slot(source, f".{os.urandom(8).hex()}.part")).write_text(json.dumps(content))
    draft.replace(slot(source, ".json"))
    return path


def add_weights(file: str | os.PathLike[str]) -> str:
    """Copy a local checkpoint into the cache.

    A record whose `url` source has that `sha256` then loads without a download.

    Args:
        file: The checkpoint.

    Returns:
        The file's SHA-256.

    Examples:
        >>> torch.save(zoo.load("init_rn18")[0].state_dict(), "mine.pth")
        >>> zoo.add_weights("mine.pth")
    """
    file = Path(file).expanduser()
    source = Source(sha256=digest(file))
    with lock(source) as part:
        keep(source, Path(shutil.copyfile(file, part)), str(source.sha256))
    return str(source.sha256)


def cached_weights() -> list[Receipt]:
    """The checkpoints that are in the cache.

    Returns:
        A receipt for each file.

    Examples:
        >>> [kept.path for kept in zoo.cached_weights()]
    """
    return [kept for path in sorted(folder().glob("*.json")) if (kept := _read(path)) and kept.path.is_file()]


def clear_weights() -> None:
    """Delete every download and receipt, waiting for any download under way.

    Files in Hugging Face's cache stay, because other libraries share them.

    Examples:
        >>> zoo.clear_weights()
        >>> zoo.cached_weights()
        []
    """
    for path in [
        path for suffix in ("json", "bin", "part", "resume") for path in folder().glob(f"*.{suffix}")
    ]:
        with _locked(path.with_suffix(".lock")) as is_ours:
            if is_ours:
                path.unlink(missing_ok=True)


def _read(path: Path) -> Receipt | None:
    try:
        content = json.loads(path.read_bytes())
        if content["version"] == VERSION:
            return Receipt(content["source"], folder() / content["file"], str(content["sha256"]))
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        return None
    raise ZooError(f"{path} was written by a newer riskzoo. Upgrade, or set RISKZOO_CACHE to another folder.")
