"""Files on disk or inside an archive, and folders as sorted lists of them."""

import io
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO, NamedTuple

from ..errors import InputError
from ..numerics.arrays import canonical
from .archives import Member, members

File = str | Path | Member
MAX_FILE_BYTES = 2 << 30
MAX_DEPTH = 64
# What operating systems, drives, network storage and open Office documents leave among the files.
_SYSTEM = re.compile(
    r"\..*|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|\$RECYCLE\.BIN|RECYCLER|FOUND\.\d{3}"
    r"|System Volume Information|lost\+found|[@#](eaDir|recycle|snapshot|Recently-Snapshot)",
    re.I | re.S,
)


class Found(NamedTuple):
    """A file, with the names that lead from the root of the data down to it."""

    names: tuple[str, ...]
    file: File

    @property
    def path(self) -> str:
        """The file's path from the root."""
        return "/".join(self.names)

    @property
    def suffix(self) -> str:
        """The file's ending in lower case, with its dot; empty if it has none."""
        return suffix_of(self.names[-1])

    @property
    def stem(self) -> str:
        """The file's path from the root, without its ending."""
        return self.path[: len(self.path) - len(self.suffix)]


def suffix_of(name: str) -> str:
    """The ending of a file's name in lower case, with its dot; empty if it has none."""
    _, dot, ending = name.rpartition(".")
    return "." + ending.lower() if dot and ending and "/" not in ending else ""


def read_bytes(file: File, most: int = -1) -> bytes:
    """The file's content, or its first `most` bytes. A file past the limit is an OSError."""
    if most < 0 and stamp(file)[0] > MAX_FILE_BYTES:
        raise OSError(f"it has more than {MAX_FILE_BYTES >> 30} GiB, the limit for one file")
    if isinstance(file, Member):
        return file.read(most)
    with open(file, "rb") as stream:  # noqa: PTH123 - a million Path objects take longer than the calls
        return stream.read(most)


def open_file(file: File) -> IO[bytes]:
    """The file, open for reading and seeking."""
    return io.BytesIO(_unpacked(file, stamp(file))) if isinstance(file, Member) else Path(file).open("rb")


@lru_cache(maxsize=1)
def _unpacked(member: Member, changed: object) -> bytes:
    """A Parquet file is opened once for each of its row groups. `changed` tells a rewritten archive apart."""
    return member.read()


def stamp(file: File) -> tuple[int, int, int]:
    """The size and two time stamps, which change when the content does. Zeros if the file is gone."""
    if isinstance(file, Member):
        return file.size, *stamp(file.archive)[1:]
    try:
        stat = os.stat(file)  # noqa: PTH116 - a million Path objects take longer than the calls
    except OSError:
        return 0, 0, 0
    # The change time moves even when a tool restores the modification time.
    return stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def walk(root: Path) -> list[Found]:
    """The sorted files of a folder or an archive, through links, without hidden and system files."""
    if root.is_dir():
        found = list(_walk(str(root), (), frozenset()))
    else:
        found = [
            Found(tuple(map(canonical, names)), member)
            for names, member in members(root).items()
            if not any(map(_SYSTEM.fullmatch, names))
        ]
        for each in found:
            _check_depth(each.names[:-1])
    return sorted(found, key=lambda each: each.names)


def below(files: list[Found], folder: tuple[str, ...]) -> list[Found]:
    """The files inside a folder, with that folder as their root."""
    depth = len(folder)
    return [Found(names[depth:], file) for names, file in files if names[:-1][:depth] == folder]


def _check_depth(folders: tuple[str, ...]) -> None:
    if len(folders) > MAX_DEPTH:
        raise InputError(
            f"The folders in {folders[0]!r} are nested deeper than the limit of {MAX_DEPTH}. Move that "
            "folder out of the data."
        )


def _walk(folder: str, names: tuple[str, ...], above: frozenset[str]) -> Iterator[Found]:
    if (real := os.path.realpath(folder)) in above:
        return
    _check_depth(names)
    with os.scandir(folder) as entries:
        for entry in entries:
            if _SYSTEM.fullmatch(entry.name):
                continue
            try:
                is_folder = entry.is_dir()
            except OSError:  # A link that leads back to itself is no folder.
                is_folder = False
            if is_folder:
                yield from _walk(entry.path, (*names, canonical(entry.name)), above | {real})
            elif entry.is_file(follow_symlinks=False) or entry.is_symlink():  # Reading a pipe would hang.
                yield Found((*names, canonical(entry.name)), entry.path)
