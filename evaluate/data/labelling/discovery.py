"""The label files that lie among a folder's images, and whether they or the folders give the classes."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ...errors import InputError, listing
from ..delimited import NoTableError, Table
from ..files import Found, read_bytes, stamp
from ..folders import NO_CLASS, OCCASION
from ..options import NONE, DataOptions, named_columns
from ..split_names import split_in, split_of_folders
from ..text import decode_text
from . import columns
from .cells import Tags, tags_in
from .exports import VOC_LISTS, pascal_voc
from .locate import Locator
from .manifests import Manifest, read_manifest
from .names import name_files
from .tables import FORMATS, MAX_LABEL_BYTES, parse_json, read_label_table, records_table

_MAX_UNUSUAL = 100
_VOC = "the Pascal VOC files"
# The names under which label files are published. Such a file overrules the folders; any other does not.
_USUAL = re.compile(
    r"metadata|label|annotation|classes|ground.?truth|solution|(^|[\W_])(train|test|val|gt)", re.I
)
# Files that list images without giving their classes, or give made-up ones.
_MISLEADING = re.compile(r"submission|predict|readme|licen[sc]e|_boxes\.|checksum|md5|sha\d+", re.I)


def label_files(
    files: list[Found], images: list[Found], options: DataOptions
) -> tuple[list[Manifest], list[Manifest]]:
    """The manifests among `files` that give the labels, and those that only add to what the folders say.

    A file gives the labels if it has the columns that the options name, if its images lie in no class
    folders, or if it has a usual name and contradicts the folders. Any other that disagrees is mentioned.
    """
    if not any(found.suffix in FORMATS or found.suffix == ".cls" for found in files):
        return [], []
    is_asked = bool(named_columns(options))
    in_classes = {image.path for image in images if _class_folder(image)}
    if len(set(map(_class_folder, images)) - {""}) < 2:
        in_classes.clear()
    chosen, rivals, agreeing = [], [], []
    for manifest in _manifests(files, images, options, is_needed=is_asked or not in_classes):
        if is_asked or in_classes.isdisjoint(manifest.paths):
            chosen.append(manifest)
        else:
            rivals.append(manifest)
    published = [each for each in rivals if _is_usual(each) and each.has_labels and not each.is_guess]
    if 2 * sum(len(each.paths) for each in published) >= len(in_classes) and _contradict_folders(published):
        undo = " Its labels differ from the folders, which --label-column folder takes instead."
        chosen += [replace(each, note=each.note + undo) for each in published]
    else:
        agreeing = [manifest for manifest in rivals if _agrees(manifest)]
    # A table of test images may lack the label and keep a column that, alone, would pass for it.
    others = {name for each in chosen if each.has_labels for name in each.entries[0].others}
    labelled = [
        each for each in chosen if each.has_labels and not (each.is_guess and each.label_column in others)
    ]
    if not labelled and not is_asked:
        return [each for each in chosen if each.label_candidates][:1], agreeing
    sure = [each for each in labelled if not each.is_guess]
    chosen = list(filter(_is_usual, labelled)) or sure or labelled or chosen
    _check_apart(chosen)
    return chosen, agreeing


def _manifests(
    files: list[Found], images: list[Found], options: DataOptions, is_needed: bool
) -> Iterator[Manifest]:
    """Each file that lists some of the images. A fault is an error only if a label file `is_needed`."""
    locator, stems = Locator(lambda: images), {image.stem.rpartition("/")[2] for image in images}
    stems |= {stem.partition(".")[0] for stem in stems if stem[0].isdigit()}
    names = (*columns.NAMES["path"], str(options.get("path_column") or "path"))
    voc = pascal_voc(files, images)
    if voc:
        # Boxes that were drawn inside class folders mark where an object is, and need not say what it is.
        in_batches = all(map(OCCASION.fullmatch, set(map(_class_folder, images))))
        has_lists = any(found.names[-3:-1] == VOC_LISTS for found in files)
        table = replace(records_table(voc, _VOC), is_export=has_lists or in_batches)
        yield _with_splits(read_manifest(table, locator, options), Found((), ""), options)
    for found in _candidates([each for each in files if not (voc and "ImageSets" in each.names)], stems):
        listed = None
        try:
            listed = read_label_table(found.file, found.path, names, locator)
            by_number = not _names_classes(found, listed, len(images))
            if any(
                locator.moved(cell)
                for row in listed.rows[:20]
                for cell in row
                if _may_be_id(cell, listed, by_number)
            ):
                yield _with_splits(read_manifest(listed, locator, options, found.names), found, options)
        except (NoTableError, OSError):
            continue
        except InputError as error:
            if listed is None and not _lists_images(found, stems):
                continue
            if is_needed and (_USUAL.search(found.names[-1]) or named_columns(options)):
                raise
            warnings.warn(f"Did not use {found.path!r}. {error}", stacklevel=2)
    with suppress(NoTableError):
        if sidecars := _sidecars(files, images):
            yield _with_splits(read_manifest(sidecars, locator, options), Found((), ""), options)


def _candidates(files: list[Found], stems: set[str]) -> list[Found]:
    """The files that may list images. Of those without a usual name, only the nearest to the root count."""
    found = [
        each
        for each in files
        if each.suffix in FORMATS
        and not _MISLEADING.search(each.names[-1])
        and each.stem.rpartition("/")[2] not in stems  # Such a file describes one image.
        and stamp(each.file)[0] <= MAX_LABEL_BYTES
    ]
    others = sorted(
        (each for each in found if not _USUAL.search(each.names[-1])), key=lambda each: len(each.names)
    )
    return [each for each in found if _USUAL.search(each.names[-1])] + others[:_MAX_UNUSUAL]


def _is_usual(manifest: Manifest) -> bool:
    return manifest.is_export or bool(_USUAL.search(manifest.name.rpartition("/")[2]))


def _names_classes(found: Found, table: Table, images: int) -> bool:
    """Whether this is a file such as `classes.csv`, whose numbers match the images' names by chance."""
    if not name_files([found]) or table.is_export or 2 * len(table.rows) > images:
        return False
    # A `labels.csv` for some of the images repeats its labels.
    repeats = any(len(set(cells)) < len(cells) for cells in zip(*table.rows, strict=True))
    return not repeats or not re.search("label|image|file", found.names[-1], re.I)


def _may_be_id(cell: str, table: Table, by_number: bool) -> bool:
    """Whether this cell can name an image. A number in any table may match an image's name by chance."""
    has_ids = not table.has_header or any(map(table.named, columns.NAMES["path"]))
    return not cell.isdecimal() or (by_number and has_ids)


def _lists_images(found: Found, stems: set[str]) -> bool:
    """Whether the start of a file that could not be read names any image, in whatever encoding."""
    text = read_bytes(found.file, 1 << 16).replace(b"\0", b"").decode(errors="replace")
    return not stems.isdisjoint(re.split(r"[\s,;|\"'/\\.]+", text))


def _sidecars(files: list[Found], images: list[Found]) -> Table | None:
    """The labels that lie in a `.cls` or `.json` file beside each image, as in WebDataset shards."""
    beside = {found.path: found.file for found in files if found.suffix in (".cls", ".json")}
    records = []
    for image in images:
        # WebDataset's key ends at the first dot of a name, as in `7.rgb.jpg` and `7.cls`.
        keys = image.stem, re.sub(r"\.[^/]*$", "", image.path)
        described, numbered = (
            [key + end for key in keys if key + end in beside] for end in (".json", ".cls")
        )
        record = {}
        with suppress(InputError):  # The image is then counted among those without a label.
            for path in described[:1]:
                content = parse_json(decode_text(read_bytes(beside[path]), path), path)
                record = content if isinstance(content, dict) else {}
            for path in numbered[:1]:
                record["label"] = decode_text(read_bytes(beside[path]), path)
        if record:
            records.append(record | {"path": image.path})
    return (
        records_table(records, "*.cls or *.json label files") if 2 * len(records) >= len(images) > 0 else None
    )


def _class_folder(image: Found) -> str:
    """The folder that would be the image's class. Splits, and folders such as `images`, are no classes."""
    folders = [name for name in image.names[:-1] if not split_of_folders([name])]
    return "" if not folders or NO_CLASS.fullmatch(folders[0]) else folders[0]


def _contradict_folders(manifests: Sequence[Manifest]) -> bool:
    """Whether the labels say more than the class folders do under other names, such as numbers."""
    pairs = {
        (_class_folder(entry.image), label)
        for manifest in manifests
        for entry in manifest.entries
        for label in (tags_in(entry.label) or () if isinstance(entry.label, Tags) else [entry.label])
        if label
    }
    folders, labels = {folder for folder, _ in pairs}, {label for _, label in pairs}
    is_one_to_one = len(pairs) == len(folders) == len(labels)
    return not is_one_to_one or any(folder != label and label in folders for folder, label in pairs)


def _agrees(manifest: Manifest) -> bool:
    """Whether a file agrees with the class folders. If not, a warning says that it is not used."""
    # A column of an unusual name, such as the patient or a caption, is no claim about the classes.
    if manifest.is_guess or not _contradict_folders([manifest]):
        return True
    remedy = "--label-column label" if manifest.name == _VOC else "that file as the data"
    warnings.warn(
        f"{manifest.name!r} gives other labels than the folders, and is not used. To use it, pass {remedy}.",
        stacklevel=2,
    )
    return False


def _with_splits(manifest: Manifest, found: Found, options: DataOptions) -> Manifest:
    """A row without a split takes that in the label file's own path, or else that in its image's."""
    if options.get("split_column") == NONE:
        return manifest
    own = split_in(found.names[-1:]) or split_of_folders(found.names[:-1])
    entries = [
        entry._replace(split=entry.split or own or split_of_folders(entry.image.names[:-1]))
        for entry in manifest.entries
    ]
    return replace(manifest, entries=entries)


def _check_apart(manifests: Sequence[Manifest]) -> None:
    twice = {
        path
        for path, count in Counter(path for each in manifests for path in each.paths).items()
        if count > 1
    }
    if rivals := [manifest.name for manifest in manifests if manifest.paths & twice]:
        raise InputError(
            f"{listing(rivals)} all list the image {min(twice)!r}. Pass the one to use as the data, in place "
            "of the folder."
        )
