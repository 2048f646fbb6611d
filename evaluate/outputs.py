"""Files that riskzoo writes: checked before the work starts, and written whole or not at all."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError

File = str | os.PathLike[str]
PLOT_SUFFIXES = (".png", ".svg", ".pdf")
# The start of a cell that a spreadsheet would run. Leading apostrophes count, so that escaping can be undone.
_FORMULA = r"'*[=+\-@\t\r]"


def check_output(path: File, *suffixes: str) -> Path:
    """The path of a file that ends in one of the `suffixes` and can be written."""
    file = Path(path).expanduser()
    if file.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {str(file)!r}. End the name in {' or '.join(suffixes)}.")
    if not file.parent.is_dir():
        raise InputError(f"Cannot write {file.name!r}: there is no folder {str(file.parent)!r}. Create it.")
    _try_writing(file.parent, file)
    if file.is_dir():
        raise InputError(f"Cannot write {str(file)!r}: it is a folder. Choose another name.")
    return file


def check_new_output(path: File, *suffixes: str) -> Path:
    """As `check_output`, for a file that the user goes on to edit, and that is therefore never replaced."""
    if os.path.lexists(file := check_output(path, *suffixes)):
        raise InputError(
            f"Cannot write {str(file)!r}: it exists, and may hold your work. Choose another name."
        )
    return file


def check_replaceable(path: File, suffix: str, key: str, kind: str) -> Path:
    """As `check_output`, for a file that may replace only another of its `kind`, even a damaged one.

    Such a file has the `key` near its start.
    """
    if (file := check_output(path, suffix)).exists():
        with file.open("rb") as stream:
            start = stream.read(256)
        if start.strip(b"\0") and key.encode() not in start:
            raise InputError(f"{str(file)!r} exists and is no saved {kind}. Choose another name.")
    return file


def check_output_folder(folder: Path) -> None:
    """Refuse a folder that can be neither written to nor created. Nothing is created yet."""
    _try_writing(next(each for each in (folder, *folder.parents) if os.path.lexists(each)), folder)


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A draft to write to, which takes the place of `file` only if the block ends without an error."""
    draft = file.with_name(f".{os.urandom(8).hex()}{file.suffix}")
    try:
        yield draft
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def escape(cell: object) -> object:
    """A cell for a CSV file: text that a spreadsheet would take for a formula gets a leading apostrophe."""
    return f"'{cell}" if isinstance(cell, str) and re.match(_FORMULA, cell) else cell


def unescape(cell: str) -> str:
    """The text that `escape` was given."""
    return re.sub(f"^'(?={_FORMULA})", "", cell)


def _try_writing(folder: Path, wanted: Path) -> None:
    # Permissions alone do not tell: a disk may be read-only, and a name may be too long.
    try:
        tempfile.TemporaryFile(dir=folder).close()
        wanted.exists()
    except OSError as error:
        raise InputError(f"Cannot write {str(wanted)!r}: {error.strerror}. Choose another place.") from error
