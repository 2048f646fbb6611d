"""The names that people give to the splits train, test and val, in cells, files and folders."""

import re
import unicodedata
import warnings
from collections.abc import Iterable

from ..errors import listing

_SPLITS = {
    "train": ("train", "training"),
    "test": ("test", "testing", "t10k", "holdout"),
    "val": ("val", "valid", "validation", "dev", "eval", "evaluation"),
}
_FILLERS = frozenset({"data", "dataset", "image", "images", "img", "imgs", "jpg", "photos", "seg", "set"})


def split_named(name: str) -> str | None:
    """`train`, `test` or `val` for the usual spellings of these, else None."""
    plain = unicodedata.normalize("NFKC", name).strip().removesuffix(".").lower()
    return next((split for split, names in _SPLITS.items() if plain in names), None)


def subject_folders(path: str) -> list[str]:
    """The folders that an image lies in, without that of its split, since a subject may be in several."""
    return [name for name in path.replace("\\", "/").split("/")[:-1] if not split_named(name)]


def split_in(names: Iterable[str]) -> str | None:
    """The split that a word in a file's path stands for, as in `LOC_val_solution.csv`. The last counts."""
    found = None
    for name in names:
        splits = set(filter(None, map(split_named, _words(name))))
        found = splits.pop() if len(splits) == 1 else found
    return found


def split_of_folders(names: Iterable[str]) -> str | None:
    """The split that one of these folders stands for. `train_images` does, but `train station` is a class."""
    return split_in(name for name in names if len(set(_words(name)) - _FILLERS) == 1)


def warn_of_further(names: Iterable[object]) -> None:
    """Say that these splits, such as SVHN's `extra`, are not read."""
    if names := list(names):
        warnings.warn(
            f"Left out {listing(names)}: the splits are train, test and val, once each. To use one, pass it "
            "by itself.",
            stacklevel=3,
        )


def _words(name: str) -> list[str]:
    return re.findall("[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
