"""Finding the image that a cell of a label file names."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from ...numerics.arrays import canonical
from ..archives import ARCHIVE, members
from ..decode import SUFFIXES
from ..files import File, Found, suffix_of

Names = tuple[str, ...]


def has_image_ending(cell: str) -> bool:
    """Whether the text ends as an image file's name does."""
    return suffix_of(cell) in SUFFIXES


class Locator:
    """Looks for images by their path or the end of it, in any case, with or without the file's ending.

    Args:
        search: Lists the images to choose from. It is called only if a path does not lead to a file.
        disk: The folder that paths count from, if it is on disk. Paths may then lead out of it.
    """

    def __init__(self, search: Callable[[], list[Found]], disk: Path | None = None) -> None:
        self._search, self._disk = search, disk

    def is_image(self, cell: str) -> bool:
        """Whether the cell has an image's ending, or matches an image."""
        return has_image_ending(cell) or bool(self.matches(cell))

    def direct(self, cell: str, folder: Names = ()) -> Found | None:
        """The image at this very path from `folder`. Only the ending may be missing."""
        path = cell.replace("\\", "/")
        if self._disk is not None:
            as_bytes = unquote(path, errors="surrogateescape")  # This undoes `valid_text`.
            for spelling in dict.fromkeys(
                (path, canonical(path), unicodedata.normalize("NFD", path), as_bytes)
            ):
                if os.path.isfile(file := self._disk / spelling):  # noqa: PTH113 - no error for a long name
                    return Found(tuple(canonical(path).split("/")), file)
                if member := _in_archive(file):
                    return Found(tuple(canonical(path).split("/")), member)
            if has_image_ending(path):
                return None
        wanted = "/".join((*folder, *_names(path)))
        found = [each for each in self.matches(cell) if wanted in (each.path, each.stem)]
        return found[0] if len(found) == 1 else None

    def matches(self, cell: str) -> list[Found]:
        """The images whose paths end as the cell does. The nearest spelling takes precedence."""
        if not (names := _names(cell)):
            return []
        found = self._by_tail.get(_loosely("/".join(names[-2:])), [])
        ending = "/" + "/".join(names)
        alike = (
            [each for each in found if _ends_with(each, ending, s)] for s in (str, str.casefold, _loosely)
        )
        return next(filter(None, alike), [])

    def moved(self, cell: str) -> list[Found]:
        """The images that match the longest end of a path, such as one from another machine."""
        names = _names(cell)
        return next(filter(None, (self.matches("/".join(names[at:])) for at in range(len(names)))), [])

    def uploaded_as(self, name: str) -> list[Found]:
        """The images that get this name on a server which, as Django does, drops brackets and other signs."""
        return self._by_upload.get(name, [])

    @cached_property
    def _by_upload(self) -> dict[str, list[Found]]:
        index = defaultdict(list)
        for image in self._search():
            index[re.sub(r"[^-\w.]", "", image.names[-1].replace(" ", "_"))].append(image)
        return index

    @cached_property
    def _by_tail(self) -> dict[str, list[Found]]:
        """The images by their name, and by their folder and name, each with and without the ending."""
        index = defaultdict(list)
        for image in self._search():
            tails = {
                "/".join(path.split("/")[-count:]) for path in (image.path, image.stem) for count in (1, 2)
            }
            for tail in set(map(_loosely, tails)):
                index[tail].append(image)
        return index


def _loosely(path: str) -> str:
    """A spreadsheet drops the zeros that a number starts with, and an upload replaces spaces."""
    return re.sub(r"(^|/)0+(?=\d+($|[./]))", r"\1", path.casefold().replace(" ", "_"))


def _in_archive(file: Path) -> File | None:
    """The file that a path such as `photos.zip/cat/1.jpg` leads to."""
    for archive in (each for each in file.parents if ARCHIVE.fullmatch(each.name) and each.is_file()):
        return members(archive).get(file.relative_to(archive).parts)
    return None


def _names(cell: str) -> Names:
    return tuple(name for name in canonical(cell).replace("\\", "/").split("/") if name not in ("", "."))


def _ends_with(image: Found, ending: str, spell: Callable[[str], str]) -> bool:
    return any(spell("/" + path).endswith(spell(ending)) for path in (image.path, image.stem))
