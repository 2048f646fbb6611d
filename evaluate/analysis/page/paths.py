"""Keeping absolute paths, which tell of the user and their machine, out of a page to share."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

_ROOT = r"(?:/|[A-Za-z]:[\\/]|\\\\)"
# An encoder's name is a classifier's file, or has a checkpoint after an equals sign.
_IN_NAME = re.compile(rf"(?:^|=| \+ )({_ROOT}.+?)(?=,prefix=|, fine-tuned| \+ |$)")
# A path in quotes, as a whole text, or as one word of a sentence.
_IN_TEXT = re.compile(rf"""(?<='){_ROOT}[^']+|(?<="){_ROOT}[^"]+|^{_ROOT}.+|(?<=[\s(=]){_ROOT}\S+""")


def short_path(path: str, parts: int = 1) -> str:
    """An absolute path from the working folder, or if it lies elsewhere, its last `parts`."""
    file, here = Path(path), Path.cwd()
    if not file.is_absolute():
        return path
    if file.is_relative_to(here) and here != here.parent:
        return file.relative_to(here).as_posix()
    return "/".join(file.parts[1:][-parts:])


class PathHider:
    """Shortens the paths in these encoders' `names` wherever they occur, and any other path on this machine.

    Other text may only look like a path, as the class `/m/01g317` does, and stays.
    """

    def __init__(self, names: Iterable[object]) -> None:
        paths = {path for name in names for path in _IN_NAME.findall(str(name))}
        self._short: dict[str, str] = {}
        # Checkpoints often share a name, and then keep enough of their folders to be told apart.
        for parts in range(1, max(map(len, paths), default=0)):
            self._short = {path: short_path(path, parts) for path in sorted(paths, key=len, reverse=True)}
            if len(set(self._short.values())) == len(paths):
                break

    def hide(self, value: Any) -> Any:
        """A text with its paths shortened; any other value as it is."""
        if type(value) is not str:
            return value
        for path, short in self._short.items():
            value = value.replace(path, short)
        return _IN_TEXT.sub(lambda found: _if_here(found[0]), value)

    def table(self, table: pd.DataFrame) -> pd.DataFrame:
        """The same for a table's index and cells."""
        table = table.rename(index=self.hide)
        texts = [name for name in table if pd.api.types.is_string_dtype(table[name].dtype)]
        return table.assign(**{name: table[name].map(self.hide).astype(table[name].dtype) for name in texts})


def _if_here(text: str) -> str:
    """A path is of this machine if its top folder is. The rest may lead into an archive, or be gone."""
    if len(parts := Path(text).parts) < 3:
        return text
    # Unlike Path.is_dir, this takes a name that is too long for a missing one.
    return short_path(text) if os.path.isdir(Path(*parts[:2])) else text  # noqa: PTH112
