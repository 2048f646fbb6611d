"""The label files that lie among a folder's images, and whether they or the folders give the classes."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...errors import InputError, listing
from ..delimited import NoTableError, Table
from ..files import Found, read_bytes, stamp
from ..images import split_in, split_of_folders
from ..options import DataOptions, named_columns
from . import columns
from .locate import Locator
from .manifests import Manifest, read_manifest
from .tables import FORMATS, read_label_table, records_table

MAX_LABEL_BYTES = 1 << 30
_MAX_CANDIDATES = 100
# The names under which label files are published. Such a file overrules the folders; any other does not.
_USUAL = re.compile(
    r"metadata|label|annotation|classes|ground.?truth|solution|(^|[\W_])(train|test|val|gt)", re.I
)
# Files that list images without giving their classes, or give made-up ones.
_MISLEADING = re.compile(r"submission|predict|readme|licen[sc]e|_boxes\.|checksum|md5|sha\d+", re.I)


def label_files(files: list[Found], images: list[Found], options: DataOptions) -> list[Manifest]:
    """The manifests among `files` that give the classes; none if the folders do."""
    locator, is_asked = Locator(lambda: images), bool(named_columns(options))
    usable, ignored = [], []
    for found, table in _tables(files, images, locator, options):
        is_usual = bool(_USUAL.search(found.names[-1]))
        try:
            manifest = read_manifest(table, locator, options, found.names)
        except NoTableError:
            continue
        except InputError as error:
            if (
                is_asked
                or (is_usual and not _has_class_folders(images))
                or found.names[-1].startswith("metadata.")
            ):
                raise
            ignored.append(f"Did not use {found.path!r}. {error}")
            continue
        in_folders = _has_class_folders([entry.image for entry in manifest.entries])
        if is_asked or (manifest.has_labels and not in_folders):
            usable.append((is_usual, _with_splits(manifest, found)))
        elif manifest.has_labels and _contradicts_folders(manifest):
            if is_usual and not manifest.is_guess:
                usable.append((is_usual, _with_splits(manifest, found)))
            else:
                ignored.append(_unused(found, "other labels than the folders"))
        elif any(
            entry.split not in (None, split_of_folders(entry.image.names[:-1])) for entry in manifest.entries
        ):
            ignored.append(_unused(found, "splits that the folders do not"))
        elif not in_folders or (is_usual and manifest.cautions):
            ignored += manifest.cautions
    chosen = [manifest for is_usual, manifest in usable if is_usual or not any(usual for usual, _ in usable)]
    chosen = [manifest for manifest in chosen if manifest.has_labels] or chosen
    for message in ignored:
        warnings.warn(message, stacklevel=2)
    _check_apart(chosen)
    return chosen


def _tables(
    files: list[Found], images: list[Found], locator: Locator, options: DataOptions
) -> Iterator[tuple[Found, Table]]:
    """Each file that lists some of the images."""
    stems = {image.stem.rpartition("/")[2] for image in images}
    candidates = [
        found
        for found in files
        if found.suffix in FORMATS
        and not _MISLEADING.search(found.names[-1])
        and found.stem.rpartition("/")[2] not in stems  # A file for each image is read below.
        and stamp(found.file)[0] <= MAX_LABEL_BYTES
    ]
    candidates.sort(key=lambda found: (not _USUAL.search(found.names[-1]), len(found.names)))
    beside_images = [
        found for found in candidates[_MAX_CANDIDATES:] if found.names[-1].startswith("metadata.")
    ]
    names = (*columns.NAMES["path"], str(options.get("path_column") or "path"))
    for found in candidates[:_MAX_CANDIDATES] + beside_images:
        try:
            table = read_label_table(found.file, found.path, names, locator)
        except (NoTableError, OSError):
            continue
        except InputError as error:
            if _lists_images(found, stems):
                if _USUAL.search(found.names[-1]):
                    raise
                warnings.warn(f"Did not use {found.path!r}. {error}", stacklevel=2)
            continue
        if any(locator.moved(cell) for row in table.rows[:20] for cell in row if _may_be_id(cell, table)):
            yield found, table
    if sidecars := _sidecars(files, images):
        yield Found(("labels",), ""), sidecars


def _may_be_id(cell: str, table: Table) -> bool:
    """Whether this cell can name an image. A number in any table may match an image's name by chance."""
    return not cell.isdecimal() or not table.has_header or any(map(table.named, columns.NAMES["path"]))


def _lists_images(found: Found, stems: set[str]) -> bool:
    """Whether the start of a file that could not be read names any image, in whatever encoding."""
    text = read_bytes(found.file, 1 << 16).replace(b"\0", b"").decode(errors="replace")
    return not stems.isdisjoint(re.split(r"[\s,;|\"'/\\.]+", text))


def _sidecars(files: list[Found], images: list[Found]) -> Table | None:
    """The labels that lie in a `.cls` or `.json` file beside each image, as in WebDataset shards."""
    beside = {found.path: found.file for found in files if found.suffix in (".cls", ".json")}
    records = []
    for image in images:
        record = {}
        if file := beside.get(image.stem + ".json"):
            try:
                content = json.loads(read_bytes(file))
            except (ValueError, RecursionError):  # The image is then counted among those without a label.
                content = None
            record = content if isinstance(content, dict) else {}
        if file := beside.get(image.stem + ".cls"):
            record["label"] = read_bytes(file).decode(errors="replace")
        if record:
            records.append(record | {"path": image.path})
    return (
        records_table(records, "the files beside the images") if 2 * len(records) >= len(images) > 0 else None
    )


def _has_class_folders(images: Sequence[Found]) -> bool:
    """Whether the images lie in several folders that are not merely their splits."""
    return (
        len({tuple(name for name in image.names[:-1] if not split_of_folders([name])) for image in images})
        > 1
    )


def _contradicts_folders(manifest: Manifest) -> bool:
    """Whether the labels group the images in another way than the class folders do."""
    pairs = {
        (next((name for name in entry.image.names[:-1] if not split_of_folders([name])), ""), entry.label)
        for entry in manifest.entries
        if entry.label
    }
    folders, labels = map(set, zip(*pairs, strict=True))
    is_renamed = len(pairs) == len(folders) == len(labels)
    return not is_renamed or (folders != labels and not folders.isdisjoint(labels))


def _with_splits(manifest: Manifest, found: Found) -> Manifest:
    """A row without a split takes that in the label file's own path, or else that in its image's."""
    own = split_in(found.names[-1:]) or split_of_folders(found.names[:-1])
    entries = [
        entry._replace(split=entry.split or own or split_of_folders(entry.image.names[:-1]))
        for entry in manifest.entries
    ]
    return replace(manifest, entries=entries)


def _unused(found: Found, what: str) -> str:
    return f"{found.path!r} gives {what}, and is not used. To use it, pass that file as the data."


def _check_apart(manifests: Sequence[Manifest]) -> None:
    listed = [{entry.image.path for entry in manifest.entries} for manifest in manifests]
    twice = {path for path, count in Counter(path for paths in listed for path in paths).items() if count > 1}
    if rivals := [manifest.name for manifest, paths in zip(manifests, listed, strict=True) if paths & twice]:
        raise InputError(
            f"{listing(rivals)} all list the image {min(twice)!r}. Pass the one to use as the data, in place "
            "of the folder."
        )
