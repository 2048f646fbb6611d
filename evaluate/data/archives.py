"""Zip and tar archives, read where they are. Nothing here writes to disk."""

import bz2
import gzip
import lzma
import os
import posixpath
import re
import stat
import tarfile
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..errors import InputError
from .text import FOR_ZIP_NAMES, decode_text

ARCHIVE = re.compile(r"(?P<stem>.+?)\.(zip|tar|tgz|tar\.(gz|bz2|xz))", re.I)

# An archive may unpack to MAX_RATIO times its own size, or to ANY_RATIO_BYTES if that is more.
MAX_RATIO = 200
ANY_RATIO_BYTES = 64 << 20
# The most that is held in memory: one file of any archive, or the whole of a compressed tar.
MAX_HELD_BYTES = 4 << 30

_PACKINGS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)
_OPENING = threading.Lock()

Names = tuple[str, ...]


@dataclass(frozen=True)
class Member:
    """A file in an archive. It holds no content, so it is cheap to send to another process."""

    archive: Path
    name: str
    size: int
    path: str  # The `name` in its right encoding, with slashes.
    offset: int | None = None  # Where the content starts in a tar that is not compressed.

    def read(self, most: int = -1) -> bytes:
        """The content, or its first `most` bytes. Damage is an OSError."""
        count = self.size if most < 0 else min(most, self.size)
        if count > MAX_HELD_BYTES:
            raise OSError(
                f"it unpacks to over {MAX_HELD_BYTES >> 30} GiB, the limit for a file in an archive"
            )
        if self.offset is not None:
            with self.archive.open("rb") as stream:
                stream.seek(self.offset)
                return stream.read(count)
        contents = _contents(self.archive)
        if contents.zip is None:
            return contents.held[self.name][:count]
        try:
            with contents.zip.open(self.name) as packed:
                return packed.read(count)
        except _DAMAGE as error:
            raise OSError(f"{self.archive.name} is damaged ({error})") from error

    def __str__(self) -> str:
        return f"{self.archive}/{self.name}"


def members(archive: Path) -> dict[Names, Member]:
    """The archive's files by path. One that unpacks past a limit, or leads outside itself, is refused."""
    return _contents(archive).files


@dataclass
class _Contents:
    archive: Path
    limit: int
    files: dict[Names, Member] = field(default_factory=dict)
    links: dict[Names, Names] = field(default_factory=dict)
    zip: zipfile.ZipFile | None = None
    held: dict[str, bytes] = field(default_factory=dict)

    def names(self, path: str) -> Names:
        """A path in the archive as the names along it."""
        plain = posixpath.normpath(path.replace("\\", "/"))
        if re.match(r"/|[A-Za-z]:/|\.\.(/|$)", plain):
            raise InputError(
                f"{str(self.archive)!r} names the path {path!r}, which lies outside it. "
                "Pack the data again with paths inside one folder."
            )
        return tuple(plain.split("/"))

    def link(self, path: str, target: str) -> None:
        """Note a symbolic link, whose target counts from its own folder."""
        self.links[self.names(path)] = self.names(posixpath.join(posixpath.dirname(path), target))

    def check_size(self, unpacked: int) -> None:
        """Refuse the archive if it unpacks to more than its limit."""
        if unpacked > self.limit:
            raise InputError(
                f"{str(self.archive)!r} unpacks to more than {self.limit >> 20:,} MiB. The limits are "
                f"{MAX_RATIO} times an archive's size, and {MAX_HELD_BYTES >> 30} GiB for a compressed tar. "
                "If you trust it, unpack it and pass the folder."
            )


def _contents(archive: Path) -> _Contents:
    # A rewritten archive must not be served from memory, and a forked process must not share a position.
    with _OPENING:
        now = archive.stat()  # On Windows, the third of these is the time of creation.
        return _index(archive, (now.st_size, now.st_mtime_ns, now.st_ctime_ns), os.getpid())


@lru_cache(maxsize=3)
def _index(archive: Path, changed: object, process: int) -> _Contents:
    contents = _Contents(archive, max(ANY_RATIO_BYTES, MAX_RATIO * archive.stat().st_size))
    try:
        with archive.open("rb") as stream:
            is_zip = archive.suffix.lower() == ".zip" or stream.read(4) == b"PK\3\4"
        (_read_zip if is_zip else _read_tar)(contents)
    except (*_DAMAGE, OSError, UnicodeError) as error:
        raise InputError(f"Cannot read the archive {str(archive)!r}: {error}. Fetch it again.") from error
    for names, target in contents.links.items():
        if target not in contents.files:
            raise InputError(
                f"{str(archive)!r} holds the link {'/'.join(names)!r}, which leads to no file in it. "
                "Unpack it and pass the folder."
            )
        contents.files[names] = contents.files[target]
    return contents


def _read_zip(contents: _Contents) -> None:
    contents.zip = archive = zipfile.ZipFile(contents.archive)
    contents.check_size(sum(info.file_size for info in archive.infolist()))
    for info, path in zip(archive.infolist(), _zip_paths(archive), strict=True):
        if info.flag_bits & 0x1:
            raise InputError(f"{str(contents.archive)!r} needs a password. Unpack it and pass the folder.")
        if info.compress_type not in (
            zipfile.ZIP_STORED,
            zipfile.ZIP_DEFLATED,
        ):  # No limit holds for the others.
            raise InputError(
                f"{str(contents.archive)!r} has an unusual compression. Unpack it and pass the folder."
            )
        names = contents.names(path)
        if stat.S_ISLNK(info.external_attr >> 16):
            with archive.open(info) as link:
                contents.link(path, link.read(4096).decode())
        elif not path.endswith(("/", "\\")):
            contents.files[names] = Member(contents.archive, info.filename, info.file_size, "/".join(names))


def _zip_paths(archive: zipfile.ZipFile) -> list[str]:
    """Each entry's path. Without the flag for UTF-8 it is in its maker's code page, or still in UTF-8."""
    entries = archive.infolist()
    unmarked = {
        info.orig_filename: None
        for info in entries
        if not (info.flag_bits & 0x800 or info.orig_filename.isascii() or "\n" in info.orig_filename)
        and info.filename == info.orig_filename.replace(os.sep, "/")  # Or else a further field has named it.
    }
    # `zipfile` has read them as cp437, which gives every byte back.
    text = decode_text("\n".join(unmarked).encode("cp437"), Path(str(archive.filename)).name, FOR_ZIP_NAMES)
    decoded = dict(zip(unmarked, text.split("\n"), strict=False))
    return [decoded.get(info.orig_filename, info.filename) for info in entries]


def _read_tar(contents: _Contents) -> None:
    with _open_tar(contents) as (archive, is_packed):
        for info in archive:
            names = contents.names(info.name)
            contents.check_size(info.offset_data + info.size)
            if info.issym():
                contents.link(info.name, info.linkname)
            elif info.islnk():
                contents.links[names] = contents.names(info.linkname)
            elif info.issparse():
                raise tarfile.TarError(f"{info.name!r} is a sparse file")
            elif info.isfile():
                offset = None if is_packed else info.offset_data
                contents.files[names] = Member(
                    contents.archive, info.name, info.size, "/".join(names), offset
                )
                if is_packed and (stream := archive.extractfile(info)):
                    contents.held[info.name] = stream.read()
        # `tarfile` takes a cut or damaged header for the end, and would drop the rest without a word.
        archive.fileobj.seek(archive.offset)
        if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise tarfile.TarError("it is cut short or damaged")


@contextmanager
def _open_tar(contents: _Contents) -> Iterator[tuple[Any, bool]]:
    """The tar, and whether it is compressed. A compressed one can be read only from start to end."""
    with contents.archive.open("rb") as stream:
        start = stream.read(5)
    unpack = next((opener for magic, opener in _PACKINGS.items() if start.startswith(magic)), None)
    if unpack:
        contents.limit = min(contents.limit, MAX_HELD_BYTES)
        contents.check_size(contents.archive.stat().st_size)
    with unpack(contents.archive) if unpack else contents.archive.open("rb") as stream:
        bounded: Any = _Bounded(stream, contents)
        with tarfile.open(fileobj=bounded, mode="r:") as archive:
            yield archive, unpack is not None


class _Bounded:
    """A stream that checks the limit before each read, because a tar's long headers can be of any size."""

    def __init__(self, stream: Any, contents: _Contents) -> None:
        self.seek, self.tell, self._stream, self._contents = stream.seek, stream.tell, stream, contents

    def seekable(self) -> bool:
        return True

    def read(self, count: int) -> Any:
        self._contents.check_size(self.tell() + count)
        return self._stream.read(count)
