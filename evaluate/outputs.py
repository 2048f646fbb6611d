"""Files that riskzoo writes: checked before the work starts, and written whole or not at all.

One rule holds for every output of every command, and `claiming` enforces it. An output never replaces an
input. No two outputs share a path. Any other file is replaced only with `--overwrite`.
"""

import errno
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from .. import zoo
from .errors import InputError

File = str | os.PathLike[str]
PLOT_SUFFIXES = (".png", ".svg", ".pdf")
SHEET_SUFFIXES = (".png", ".jpg", ".pdf")
PAGE_SUFFIXES = (".html", ".htm")
# In a folder of data, a file with any other ending may be an image or a label file.
_NEVER_DATA = (".safetensors", ".onnx", ".npz", ".svg", ".pdf", *PAGE_SUFFIXES)
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# The start of a cell that a spreadsheet would run. Leading apostrophes count, so that escaping can be undone.
_FORMULA = r"'*[=+\-@\t\r]"
# Unicode has a visible sign for each control character. A tab and a line break do no harm as they are.
_SIGNS = {code: 0x2400 + code for code in range(1, 32) if chr(code) not in "\t\n"} | {0x7F: 0x2421}
_CONTROLS = {sign: code for code, sign in _SIGNS.items()}
_UNSIGNED = dict.fromkeys([0, *range(0x80, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], 0xFFFD)
_HARMLESS = _SIGNS | _UNSIGNED


@dataclass
class _Run:
    """A command under way: the outputs that it will replace, by their identity on disk, and how it fares."""

    replaced: dict[tuple[int, int], Path]
    overwrite: bool
    failures: list[str] = field(default_factory=list)
    clean_ups: list[Callable[[], object]] = field(default_factory=list)


_RUN: ContextVar[_Run | None] = ContextVar("run", default=None)


@contextmanager
def claiming(outputs: Iterable[Path], inputs: Iterable[Path], *, overwrite: bool) -> Iterator[None]:
    """Refuse outputs that break the rule, then run a command. Its `inputs` are files, or folders of data.

    If `deliver` fails to write an output, the error comes at the end of the block, after the results.
    """
    outputs, inputs = list(outputs), list(inputs)
    _check_distinct(outputs)
    existing = [file for file in outputs if os.path.lexists(file)]
    run = _Run({identity: file for file in existing if (identity := _identity(file))}, overwrite)
    token = _RUN.set(run)
    try:
        protect(inputs)
        _check_outside(existing, inputs)
        if existing and not overwrite:
            raise InputError(
                f"Cannot write {str(existing[0])!r}: it exists, and may hold your work. Choose another name, "
                "or pass --overwrite to replace it."
            )
        yield
    finally:
        _RUN.reset(token)
    if run.failures:
        raise OSError("\n".join(run.failures))
    for clean_up in run.clean_ups:
        clean_up()


def protect(inputs: Iterable[object]) -> None:
    """Stop the running command if it would replace one of these files, which it has found that it reads."""
    if (run := _RUN.get()) is None or not run.replaced:
        return
    for each in inputs:
        if isinstance(each, str | Path) and (identity := _identity(each)) and identity in run.replaced:
            raise InputError(
                f"Cannot write {str(run.replaced[identity])!r}: this command reads it. Choose another name."
            )


def deliver(file: Path, write: Callable[[Path], object]) -> Path | None:
    """Have `write` fill an output of the running command, and return where the output now is.

    A failure, such as a full disk, ends the command only once it has done all else. The output then goes to
    riskzoo's cache or to the temporary folder, and None is returned if neither has room.
    """
    run = _RUN.get()
    try:
        with replacing(file) as draft:
            draft.touch()  # A writer that checks its path would report a lost folder as the user's mistake.
            write(draft)
            if run and not run.overwrite and os.path.lexists(file):
                raise FileExistsError(errno.EEXIST, "it has appeared since the command began")
        return file
    except OSError as error:
        if run is None:
            raise
        if spare := _write_elsewhere(file.name, write):
            remedy = f"It is saved as {str(spare)!r} instead. Move it to a place of your own."
        else:
            remedy = (
                "Free some space or choose another disk, and run the command again with --overwrite. It "
                "reuses the features and the fine-tuning that the cache holds."
            )
        run.failures.append(f"Cannot write {str(file)!r}: {error.strerror or error}. {remedy}")
        return spare


def once_delivered(clean_up: Callable[[], object]) -> None:
    """Call this once the running command has written every output, or now if no command is running."""
    if (run := _RUN.get()) is None:
        clean_up()
    else:
        run.clean_ups.append(clean_up)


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


def check_replaceable(path: File, suffix: str, key: str, kind: str) -> Path:
    """As `check_output`, for a method such as `save`, which has no `--overwrite` and whose name is explicit.

    It may replace only another file of its `kind`, even a damaged one. Such a file has the `key` near its
    start.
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


def check_new_folder(path: File) -> Path:
    """The path of a folder for many outputs. It must be new or empty, so that none can replace a file."""
    check_output_folder(folder := Path(path).expanduser())
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(
            f"Cannot write into {str(folder)!r}: it exists, and is no empty folder. Name a new one."
        )
    return folder


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A draft to write to, which takes the place of `file` only if the block ends without an error."""
    draft = file.with_name(f".{os.urandom(8).hex()}{file.suffix}")
    try:
        yield draft
        draft.replace(file)
    except OSError as error:
        # A failed write names no file, and the draft's name means nothing to the user.
        if error.filename == str(draft) or (error.filename is None and error.errno in _DISK_FAULTS):
            raise OSError(error.errno, error.strerror, str(file)) from error
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def escape(cell: object) -> object:
    """A cell for a CSV file. A formula gets a leading apostrophe, and a control character its sign."""
    if not isinstance(cell, str):
        return cell
    return (f"'{cell}" if re.match(_FORMULA, cell) else cell).translate(_SIGNS)


def with_controls(cell: str) -> str:
    """A cell of a CSV file, with the control characters that `escape` gave signs to."""
    return cell if cell.isascii() else cell.translate(_CONTROLS)


def harmless(text: str) -> str:
    """Text of the same length that a terminal shows, and does not obey."""
    return text.translate(_HARMLESS)


def unescape(cell: str) -> str:
    """The text that `escape` was given."""
    return re.sub(f"^'(?={_FORMULA})", "", cell)


def _identity(file: File) -> tuple[int, int] | None:
    """The same for every name and link of one file; None if there is no such file."""
    try:
        stat = Path(file).stat()
    except OSError:
        return None
    return stat.st_dev, stat.st_ino


def _check_distinct(outputs: list[Path]) -> None:
    # Names that differ only in case are one file on most Windows and macOS disks.
    places = [(_identity(file.parent), file.name.casefold()) for file in outputs]
    for file, place in zip(outputs, places, strict=True):
        if places.count(place) > 1:
            raise InputError(f"Cannot write two outputs to {str(file)!r}. Give each a name of its own.")


def _check_outside(existing: list[Path], inputs: list[Path]) -> None:
    for file in (file for file in existing if file.suffix.lower() not in _NEVER_DATA):
        above = set(map(_identity, (file.parent.resolve() / file.name).parents)) - {None}
        for folder in (each for each in inputs if _identity(each) in above):
            raise InputError(
                f"Cannot write {str(file)!r}: it exists among the data in {str(folder)!r}, which this "
                "command reads. Choose a name outside that folder."
            )


def _write_elsewhere(name: str, write: Callable[[Path], object]) -> Path | None:
    for parent in (zoo.cache_dir(), None):
        with suppress(OSError):
            folder = Path(tempfile.mkdtemp(prefix="riskzoo-rescued-", dir=parent))
            try:
                write(folder / name)
            except BaseException:
                shutil.rmtree(folder)
                raise
            return folder / name
    return None


def _try_writing(folder: Path, wanted: Path) -> None:
    # Permissions alone do not tell: a disk may be read-only, and a name may be too long.
    try:
        tempfile.TemporaryFile(dir=folder).close()
        wanted.exists()
    except OSError as error:
        raise InputError(f"Cannot write {str(wanted)!r}: {error.strerror}. Choose another place.") from error
