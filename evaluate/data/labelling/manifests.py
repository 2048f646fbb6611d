"""Manifests: tables that name each image, with its label and perhaps its split and environment."""

import re
import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError, listing
from ...numerics.arrays import canonical
from ...outputs import unescape
from ..delimited import Table, column_key
from ..files import Found
from ..images import Files, ImageSet, split_in, split_of_folders
from ..options import FOLDER, DataOptions, asked_columns
from . import columns
from .classes import class_names, warn_of_case
from .locate import Locator, Names


class Entry(NamedTuple):
    """One row. Where the file does not say, its split is None and the other texts are empty."""

    image: Found
    label: str
    split: str | None
    env: str
    group: str


@dataclass(frozen=True)
class Manifest:
    """A label file's rows, with a note on the columns that were used.

    Attributes:
        is_guess: Whether the label column has an unusual name, and was taken only because its values repeat.
        cautions: What to warn of if this manifest is used.
    """

    name: str
    entries: list[Entry]
    note: str
    is_guess: bool
    cautions: list[str]

    @cached_property
    def paths(self) -> set[str]:
        """The images that it lists."""
        return {entry.image.path for entry in self.entries}

    def warn(self) -> None:
        """Give its cautions as warnings."""
        for caution in self.cautions:
            warnings.warn(caution, stacklevel=3)

    @property
    def has_labels(self) -> bool:
        """Whether any row has a label."""
        return any(entry.label for entry in self.entries)


def read_manifest(table: Table, locator: Locator, options: DataOptions, place: Names = ()) -> Manifest:
    """Choose a table's columns and find its images. `place` leads to the file among the locator's."""
    asked = asked_columns(options)
    by_folder = {kind for kind, name in asked.items() if name == FOLDER and not table.named(FOLDER)} - {
        "path"
    }
    at: dict[str, int | None] = dict.fromkeys(by_folder)
    at |= {kind: columns.given(table, kind, name) for kind, name in asked.items() if kind not in at}
    if (at_path := at.get("path")) is None:
        at["path"] = at_path = columns.path_column(table, locator.is_image)
    # Among one-hot columns, a class may happen to be called "target" or "set".
    one_hot = columns.one_hot_columns(table, list(at.values()), strictly=True)
    for kind in ("label", "split", "env", "group"):
        if kind not in at:
            at[kind] = columns.usual_column(table, kind, [*at.values(), *one_hot])
    used = {kind: _title(table, column) for kind, column in at.items() if column is not None}
    used |= dict.fromkeys(by_folder, "the folders")

    cautions: list[str] = []
    labels, is_guess = [""] * len(table.rows), False
    if at["label"] is not None:
        labels = _label_cells(table, at["label"])
    elif "label" not in by_folder and (guess := _guess_labels(table, at, cautions)):
        labels, used["label"] = guess
        is_guess = table.has_header and not columns.one_hot_columns(table, list(at.values()))
    splits: Sequence[str | None] = [None] * len(labels)
    if at["split"] is not None:
        splits = columns.split_names(table, at["split"])
    elif unused := list(columns.unused_splits(table, list(at.values()))):
        cautions.append(
            f"In {table.name!r}, the column {listing(unused)} looks like a split and is not used. "
            "To use it, pass --split-column (split_column=)."
        )
    images = _find(table, at_path, locator, place, labels, splits, is_moved=bool(options.get("image_folder")))
    if "label" in by_folder:
        labels = ["".join(image.names[-2:-1]) for image in images]
    if "split" in by_folder:
        splits = [split_of_folders(image.names[:-1]) or "train" for image in images]
    envs, groups = (
        [""] * len(labels)
        if (column := at[kind]) is None
        else [canonical(unescape(cell)) for cell in table.column(column)]
        for kind in ("env", "group")
    )
    if "group" in by_folder:
        groups = ["/".join(image.names[:-1]) for image in images]
    if not any(groups) and (likely := list(columns.divided_groups(table, [*at.values(), *one_hot], splits))):
        cautions.append(
            f"In {table.name!r}, images with the same {listing(likely)} can be on both sides of the split. "
            "If they show the same thing, the error looks too low. To keep them together, pass --group "
            "(groups=)."
        )
    entries = _once_each(table, list(map(Entry, images, labels, splits, envs, groups)))
    parts = [f"{kind} from {used[kind]}" for kind in columns.NAMES if kind in used]
    note = f"Read {table.name!r}, with the {', '.join(parts)}."
    return Manifest(table.name, entries, note, is_guess, cautions)


def image_sets(manifests: Sequence[Manifest]) -> dict[str, ImageSet]:
    """The images of these manifests by split. Rows without a split are training images."""
    for manifest in manifests:
        manifest.warn()
    owner = ", ".join(manifest.name for manifest in manifests)
    entries = [entry for manifest in manifests for entry in manifest.entries]
    warn_of_case((entry.env for entry in entries), "environments")
    by_split: dict[str, list[Entry]] = defaultdict(list)
    for entry, label in zip(entries, class_names([entry.label for entry in entries], owner), strict=True):
        by_split[entry.split or "train"].append(entry._replace(label=label))
    sets = {}
    for split, rows in by_split.items():
        images, labels, _, *tags = zip(*rows, strict=True)
        for kind, cells in zip(("environment", "group"), tags, strict=True):
            if any(cells) and not all(cells):
                raise InputError(f"In {owner!r}, {images[cells.index('')].path!r} has no {kind}. Fill it in.")
        source = Files([image.file for image in images], [image.path for image in images])
        source.has_columns = True
        whole = ImageSet.whole(source, None, *(cells if any(cells) else None for cells in tags)).with_labels(
            labels
        )
        sets[split] = replace(whole, notes=tuple(manifest.note for manifest in manifests))
    return sets


def _title(table: Table, column: int) -> str:
    return f"column {table.header[column]!r}" if table.has_header else f"column {column + 1}"


def _label_cells(table: Table, column: int) -> list[str]:
    if (
        column_key(table.header[column]) == "predictionstring"
    ):  # Kaggle's ImageNet: a class and a box, repeated.
        return [";".join(sorted(set(cell.split()[::5]))) for cell in table.column(column)]
    return list(map(unescape, table.column(column)))  # riskzoo's own CSV files escape a label such as -1.


def _guess_labels(
    table: Table, at: dict[str, int | None], cautions: list[str]
) -> tuple[list[str], str] | None:
    """The labels of a table in which no column has a usual name for them, and where they came from."""
    taken = list(at.values())
    if one_hot := columns.one_hot_columns(table, taken):
        titles = listing(table.header[column] for column in one_hot)
        return columns.one_hot_labels(table, one_hot), f"the one-hot columns {titles}"
    likely = columns.likely_labels(table, taken)
    if not table.has_header:  # By custom the label follows the path.
        likely.sort(key=lambda column: column < (at["path"] or 0))
    if len(likely) > 1 and table.has_header:
        cautions.append(
            f"In {table.name!r}, any of {listing((table.header[column] for column in likely), 20)} could be "
            "the label, so none is used. Name one with --label-column (label_column=)."
        )
        return None
    if len(likely) > 1:
        cautions.append(
            f"{table.name!r} has no header, so column {likely[0] + 1} "
            f"({listing(sorted(set(table.column(likely[0]))), 3)}) is taken as the label. To take another, "
            "give its number to --label-column (label_column=)."
        )
    elif likely and table.has_header and len(table.header) > 2:
        cautions.append(
            f"No column of {table.name!r} has a usual name for labels, so {table.header[likely[0]]!r} is "
            "taken. To take another, pass --label-column (label_column=)."
        )
    return (table.column(likely[0]), _title(table, likely[0])) if likely else None


def _find(
    table: Table,
    column: int,
    locator: Locator,
    place: Names,
    labels: Sequence[str],
    splits: Sequence[str | None],
    is_moved: bool,
) -> list[Found]:
    """Each row's image. If some paths lead straight to theirs, a path that does not is a missing image."""
    cells, folder = table.column(column), place[:-1]
    direct = [locator.direct(cell, folder) for cell in cells]
    own_split = split_in(place or Path(table.name).parts[-1:])
    may_search = is_moved or not any(direct)
    images = []
    for row, (cell, image) in enumerate(zip(cells, direct, strict=True)):
        found = [image] if image else (locator.moved if is_moved else locator.matches)(cell)
        if not (image or may_search):
            found = [each for each in found if len(each.names) == len(folder) + len(re.split(r"[/\\]", cell))]
        if len(found) > 1:
            found = _likeliest(found, folder, splits[row] or own_split, labels[row])
        if len(found) != 1:
            problem = f"could be any of {listing(each.path for each in found)}" if found else "does not exist"
            raise InputError(
                f"{table.place(row)} names the image {cell!r}, which {problem}. Correct it, or name the "
                "images' folder with --image-folder (image_folder=)."
            )
        images.append(found[0])
    return images


def _likeliest(images: list[Found], folder: Names, split: str | None, label: str) -> list[Found]:
    """Tell images of one name apart by their folders: the label file's own, the split's, or the label's."""
    images = [each for each in images if each.names[: len(folder)] == folder] or images
    images = [each for each in images if split and split_of_folders(each.names[:-1]) == split] or images
    return [each for each in images if label in each.names[:-1]] or images


def _once_each(table: Table, entries: list[Entry]) -> list[Entry]:
    """Refuse an image with two labels. A table of boxes names an image once for each, so there they merge."""
    first: dict[object, int] = {}
    if {"xmin", "ymin"} <= set(map(column_key, table.header)):
        tags = defaultdict(set)
        for entry in entries:
            tags[entry._replace(label="")].add(entry.label)
        return [entry._replace(label=";".join(sorted(labels))) for entry, labels in tags.items()]
    for row, entry in enumerate(entries):
        if entries[other := first.setdefault(entry.image.file, row)].label != entry.label:
            raise InputError(
                f"Lines {table.lines[other]} and {table.lines[row]} of {table.name!r} give one image the "
                f"labels {entries[other].label!r} and {entry.label!r}. Keep one."
            )
    return entries
