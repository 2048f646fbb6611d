"""Manifests: tables that name each image, with its label and perhaps its split and environment."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import InputError, listing
from ...numerics.arrays import canonical
from ...outputs import unescape
from ..delimited import Table
from ..files import Found
from ..folders import own_folders
from ..images import ImageSet
from ..options import FOLDER, DataOptions, asked_columns
from ..sources import Files
from ..split_names import split_in, split_named, split_of_folders, warn_of_further
from . import columns
from .cells import NO_TAGS, Tags, tags_in, text_array
from .classes import TAG_SEPARATOR, check_lengths, clean_labels, labelled
from .locate import Locator, Names
from .spellings import meaning

# A published label file may outlive a few of its images. More than this share suggests a wrong folder.
_MOST_MISSING = 0.02


class Entry(NamedTuple):
    """One row. Where the file does not say, its split is None and the other texts are empty."""

    image: Found
    label: str
    split: str | None
    env: str
    group: str
    others: Mapping[str, str]


@dataclass(frozen=True)
class Manifest:
    """A label file's rows, with a note on the columns that were used.

    Attributes:
        is_guess: Whether the label column has an unusual name, and was taken only for want of another.
        label_column: As in `ImageSet`, and likewise `label_candidates`.
        cautions: What to warn of if this manifest is used.
        is_export: As in `Table`.
    """

    name: str
    entries: list[Entry]
    note: str
    is_guess: bool
    cautions: list[str]
    label_column: str | None
    label_candidates: tuple[str, ...]
    is_export: bool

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
        return any(entry.label not in ("", NO_TAGS) for entry in self.entries)


def read_manifest(table: Table, locator: Locator, options: DataOptions, place: Names = ()) -> Manifest:
    """Choose a table's columns and find its images. `place` leads to the file among the locator's."""
    at = columns.asked(table, options)
    by_folder = {kind for kind, name in asked_columns(options).items() if name == FOLDER and at[kind] is None}
    if (at_path := at.get("path")) is None:
        at["path"] = at_path = columns.path_column(table, locator.is_image)
    findings = columns.audit_columns(table)
    # Among one-hot columns, a class may happen to be called "target" or "set".
    one_hot = columns.one_hot_columns(table, [*at.values(), *findings])
    for kind in ("label", "env", "group", "split"):
        if kind not in at:
            at[kind] = columns.usual_column(table, kind, [*at.values(), *one_hot, *findings])
    used = {kind: columns.title(table, column) for kind, column in at.items() if column is not None}
    used |= dict.fromkeys(by_folder, "the folders")

    cautions: list[str] = []
    label_type = options.get("label_type")
    chosen = columns.Labels([""] * len(table.rows))
    if "label" not in by_folder:
        chosen = columns.labels_of(table, at["label"], [*at.values(), *findings], label_type)
    if chosen.columns:
        used["label"] = chosen.origin
    if chosen.candidates and not table.has_header:
        cautions.append(
            f"{table.name!r} has no header, so {chosen.origin} ({listing(sorted(set(chosen.cells)), 3)}) is "
            "taken as the label. To take another, give its number to --label-column (label_column=)."
        )
    labels, is_guess = chosen.cells, at["label"] is None and bool(chosen.name)
    splits: Sequence[str | None] = [None] * len(labels)
    if at["split"] is not None:
        splits = columns.split_names(table, at["split"])
    found = _find(table, at_path, locator, place, labels, splits, is_moved=bool(options.get("image_folder")))
    images, kept = [image for image in found if image], [row for row, image in enumerate(found) if image]
    if len(kept) < len(found):
        cautions.append(_missing(table, at_path, found, bool(dict(options).get("skip_unreadable"))))
        table = replace(
            table, rows=[table.rows[row] for row in kept], lines=[table.lines[row] for row in kept]
        )
        labels, splits = [labels[row] for row in kept], [splits[row] for row in kept]
    if "label" in by_folder:
        labels = own_folders([image.names[:-1] for image in images])
    if "split" in by_folder or (
        at["split"] is None
        and options.get("split_column") is None
        and not split_in(place[-1:] or Path(table.name).parts[-1:])
        and _lie_in_splits(images, labels)
    ):
        splits = [split_of_folders(image.names[:-1]) or "train" for image in images]
        used["split"] = "the folders"
    envs, groups = (
        [""] * len(labels)
        if (column := at[kind]) is None
        else [canonical(unescape(cell)) for cell in table.column(column)]
        for kind in ("env", "group")
    )
    plain = columns.plain_columns(
        table, [at_path, at["split"], *chosen.columns, *columns.box_columns(table), *findings]
    )
    others = [{name: unescape(row[column]) for name, column in plain.items()} for row in table.rows]
    entries = _once_each(table, list(map(Entry, images, labels, splits, envs, groups, others)), label_type)
    parts = [f"{kind} from {used[kind]}" for kind in columns.NAMES if kind in used]
    note = f"Read {table.name!r}, with the {', '.join(parts)}.{chosen.remark}"
    if "split" in used and options.get("split_column") is None:
        note += columns.UNDO_SPLIT
    candidates = () if chosen.columns else chosen.candidates
    return Manifest(table.name, entries, note, is_guess, cautions, chosen.name, candidates, table.is_export)


def image_sets(manifests: Sequence[Manifest], options: DataOptions) -> dict[str, ImageSet]:
    """The images of these manifests by split. Rows without a split are training images."""
    for manifest in manifests:
        manifest.warn()
    owner = ", ".join(manifest.name for manifest in manifests)
    entries = [entry for manifest in manifests for entry in manifest.entries]
    cleaned = clean_labels([entry.label for entry in entries], owner, options.get("label_type"))
    by_split: dict[str, list[Entry]] = defaultdict(list)
    for entry, label in zip(entries, cleaned, strict=True):
        by_split[entry.split or "train"].append(entry._replace(label=label))
    sets = {}
    for split, rows in by_split.items():
        images, labels, _, envs, groups, others = zip(*rows, strict=True)
        for kind, cells in (("environment", envs), ("group", groups)):
            if any(cells) and not all(cells):
                raise InputError(f"In {owner!r}, {images[cells.index('')].path!r} has no {kind}. Fill it in.")
        check_lengths((*envs, *groups), owner)
        source = Files([image.file for image in images], [image.path for image in images])
        source.has_columns = True
        names = dict.fromkeys(name for row in others for name in row)
        whole = replace(
            ImageSet.whole(source, None, envs if any(envs) else None, groups if any(groups) else None),
            label_column=next((each.label_column for each in manifests if each.has_labels), None),
            label_candidates=next((each.label_candidates for each in manifests if each.label_candidates), ()),
            columns={name: text_array([row.get(name, "") for row in others]) for name in names},
            remarks=tuple(manifest.note for manifest in manifests),
        )
        sets[split] = labelled(whole, labels, options.get("label_type"))
    return sets


def without_further_splits(manifests: Sequence[Manifest]) -> list[Manifest]:
    """Beside named training and test or validation images, a part such as `extra` is not for training."""
    entries = [entry for manifest in manifests for entry in manifest.entries]
    is_class = any(map(split_named, {entry.label for entry in entries}))  # Such as train, beside car.
    if is_class or not {entry.split for entry in entries} > {None, "train"}:
        return list(manifests)
    warn_of_further(sorted({entry.image.names[0] for entry in entries if not entry.split}))
    kept = (replace(each, entries=[entry for entry in each.entries if entry.split]) for each in manifests)
    return [manifest for manifest in kept if manifest.entries]


def with_facts(splits: dict[str, ImageSet], manifest: Manifest) -> dict[str, ImageSet]:
    """Images that their folders label, with the other columns of a manifest that lists them.

    If it lists them all, it also gives their groups and environments.
    """
    entries = {entry.image.path: entry for entry in manifest.entries}
    first, found = manifest.entries[0], {}
    guessed = manifest.label_column if manifest.is_guess else None
    names = [*first.others, *filter(None, [guessed])]
    for split, images in splits.items():
        rows = [entries.get(path) for path in images.ids]
        listed = [row for row in rows if row]
        if listed and names:
            cells = {
                name: text_array([row.others.get(name, row.label) if row else "" for row in rows])
                for name in names
            }
            note = f"Read the columns {listing(names)} from {manifest.name!r}."
            images = replace(images, columns=cells | dict(images.columns), remarks=(*images.remarks, note))
        if len(listed) == len(rows):
            if images.groups is None and all(row.group for row in listed):
                images = replace(images, groups=np.array([row.group for row in listed]))
            if images.environments is None and all(row.env for row in listed):
                images = replace(images, environments=np.array([row.env for row in listed]))
        found[split] = images
    return found


def _lie_in_splits(images: Sequence[Found], labels: Sequence[str]) -> bool:
    """Whether every image lies in a split's folder, some for training and some not. A class is no split."""
    folders = {image.names[:-1] for image in images}
    splits = set(map(split_of_folders, folders))
    names = {name for folder in folders for name in folder if split_of_folders([name])}
    return None not in splits and "train" in splits and len(splits) > 1 and names.isdisjoint(labels)


def _find(
    table: Table,
    column: int,
    locator: Locator,
    place: Names,
    labels: Sequence[str],
    splits: Sequence[str | None],
    is_moved: bool,
) -> list[Found | None]:
    """Each row's image. If some paths lead straight to theirs, a path that does not is a missing image."""
    cells, folder = table.column(column), place[:-1]
    direct = [locator.direct(cell, folder) for cell in cells]
    own_split = split_in(place or Path(table.name).parts[-1:])
    may_search = is_moved or not any(direct)
    images, has_namesakes = list[Found | None](), False
    for row, (cell, image) in enumerate(zip(cells, direct, strict=True)):
        found = [image] if image else (locator.moved if is_moved else locator.matches)(cell)
        if not (image or may_search):
            found = [each for each in found if len(each.names) == len(folder) + len(re.split(r"[/\\]", cell))]
        if len(found) > 1:
            found, has_namesakes = _likeliest(found, folder, splits[row] or own_split, labels[row]), True
        if len(found) > 1:
            raise _not_found(table, row, column, f"could be any of {listing(each.path for each in found)}")
        images.append(found[0] if found else None)
    if not has_namesakes:
        return images
    strays = _in_other_splits(images, [split or own_split for split in splits])
    return [None if row in strays and not direct[row] else image for row, image in enumerate(images)]


def _in_other_splits(images: Sequence[Found | None], splits: Sequence[str | None]) -> set[int]:
    """The rows whose own image is gone, and which found its namesake in the folder of another split."""
    places = [image and split_of_folders(image.names[:-1]) for image in images]
    pairs, sizes = Counter(zip(splits, places, strict=True)), Counter(splits)
    with_folder = {split for split in sizes if split and 2 * pairs[split, split] > sizes[split]}
    return {
        row for row, split in enumerate(splits) if split in with_folder and places[row] not in (None, split)
    }


def _missing(table: Table, column: int, found: Sequence[Found | None], may_skip: bool) -> str:
    """The warning for rows whose images are gone. If they are many, that is an error unless it `may_skip`."""
    rows = [row for row, image in enumerate(found) if image is None]
    if len(rows) == len(found):
        raise _not_found(table, rows[0], column, "does not exist")
    if len(rows) > _MOST_MISSING * len(found) and not may_skip:
        error = _not_found(table, rows[0], column, "does not exist")
        raise InputError(
            f"{error} --skip-unreadable leaves out the {len(rows):,} such rows of {len(found):,}."
        )
    names = listing((table.rows[row][column] for row in rows), 20)
    return f"Left out {len(rows):,} rows of {table.name!r} whose images do not exist: {names}."


def _not_found(table: Table, row: int, column: int, problem: str) -> InputError:
    return InputError(
        f"{table.place(row)} names the image {table.rows[row][column]!r}, which {problem}. Correct it, or "
        "name the images' folder with --image-folder (image_folder=)."
    )


def _likeliest(images: list[Found], folder: Names, split: str | None, label: str) -> list[Found]:
    """Tell images of one name apart by their folders: the label file's own, the split's, or the label's."""
    images = [each for each in images if each.names[: len(folder)] == folder] or images
    images = [each for each in images if split and split_of_folders(each.names[:-1]) == split] or images
    return [each for each in images if label in each.names[:-1]] or images


def _once_each(table: Table, entries: list[Entry], label_type: str | None) -> list[Entry]:
    """Refuse an image with two labels, unless the table has a row for each box or for each tag."""
    if columns.box_columns(table):
        return _merged(entries)
    first: dict[object, int] = {}
    for row, entry in enumerate(entries):
        if meaning(entries[other := first.setdefault(entry.image.file, row)].label) == meaning(entry.label):
            continue
        typed = (each.label for each in entries if not isinstance(each.label, Tags))
        if label_type == "tags" and not any(map(TAG_SEPARATOR.search, typed)):
            return _merged(entries)
        raise InputError(
            f"Lines {table.lines[other]} and {table.lines[row]} of {table.name!r} give one image the "
            f"labels {entries[other].label!r} and {entry.label!r}. Keep one"
            + ("." if label_type == "tags" else ", or pass --label-type tags if both apply.")
        )
    return entries


def _merged(entries: list[Entry]) -> list[Entry]:
    """One entry for each image, with all its labels, and the other cells on which its rows agree."""
    by_image = defaultdict(list)
    for entry in entries:
        by_image[entry.image.file, entry.split].append(entry)
    varying = {
        name
        for first, *rest in by_image.values()
        for entry in rest
        for name, cell in entry.others.items()
        if cell != first.others[name]
    }

    def names(label: str) -> list[str]:
        return tags_in(label) or [] if isinstance(label, Tags) else [label]

    return [
        rows[0]._replace(
            label=Tags.of(name for entry in rows for name in names(entry.label)),
            others={name: cell for name, cell in rows[0].others.items() if name not in varying},
        )
        for rows in by_image.values()
    ]
