"""Manifests: a table with a path, a label and perhaps a split and an environment for each image."""

import unicodedata
import warnings
from collections import defaultdict
from pathlib import Path

from ..errors import InputError, listing
from ..numerics.arrays import canonical
from .delimited import Table, column_key, read_table
from .images import Files, ImageSet, split_named

_COLUMNS = {
    "path": ("path", "filepath", "imagepath", "file", "filename", "image"),
    "label": ("label", "labels", "class", "classname", "category", "target"),
    "split": ("split", "set", "subset", "partition"),
    "env": ("env", "environment"),
}


def read_manifest(path: Path) -> dict[str, ImageSet]:
    """The manifest's images by split. Paths count from the manifest's own folder."""
    table = read_table(path, lambda keys: not keys.isdisjoint(_COLUMNS["path"]), "'path' and 'label'")
    names, labels, splits, envs = (_column(path, table, column) for column in _COLUMNS)
    assert names is not None
    ids = [name.replace("\\", "/") for name in names]
    files = [_locate(path, line, name) for line, name in zip(table.lines, ids, strict=True)]
    groups: dict[str, list[int]] = defaultdict(list)
    for row, name in enumerate(splits or ["train"] * len(ids)):
        if (split := split_named(name)) is None:
            raise InputError(
                f"Line {table.lines[row]} of {str(path)!r} has the split {name!r}. Use train, test or val."
            )
        groups[split].append(row)
    if labels is not None:
        labels = [canonical(label) for label in labels]
        _check_labels(path, table, files, labels, groups)
    if envs is not None:
        envs = [canonical(env) for env in envs]
        _check_filled(path, table, "environment", envs, groups)
    return {
        split: ImageSet.whole(
            Files([files[row] for row in rows], [canonical(ids[row]) for row in rows]),
            [labels[row] for row in rows] if labels and labels[rows[0]] else None,
            [envs[row] for row in rows] if envs and envs[rows[0]] else None,
        )
        for split, rows in groups.items()
    }


def _column(path: Path, table: Table, column: str) -> list[str] | None:
    keys = [column_key(name) for name in table.header]
    accepted = (column,) if column in keys else _COLUMNS[column]
    found = [position for position, key in enumerate(keys) if key in accepted]
    if len(found) > 1:
        raise InputError(
            f"In {str(path)!r}, each of {listing(table.header[i] for i in found)} could be the {column}. "
            f"Call exactly one column {column!r}."
        )
    return [row[found[0]] for row in table.rows] if found else None


def _locate(manifest: Path, line: int, name: str) -> Path:
    for spelling in (name, canonical(name), unicodedata.normalize("NFD", name)):
        if (file := manifest.parent / spelling).is_file():
            return file
    raise InputError(
        f"Line {line} of {str(manifest)!r} names the image {name!r}, which does not exist. "
        "Give paths in full or from the manifest's own folder."
    )


def _check_labels(
    path: Path, table: Table, files: list[Path], labels: list[str], groups: dict[str, list[int]]
) -> None:
    _check_filled(path, table, "label", labels, groups)
    first: dict[Path, int] = {}
    for row, file in enumerate(files):
        if labels[other := first.setdefault(file, row)] != labels[row]:
            raise InputError(
                f"Lines {table.lines[other]} and {table.lines[row]} of {str(path)!r} give one image the "
                f"labels {labels[other]!r} and {labels[row]!r}. Keep one."
            )


def _check_filled(
    path: Path, table: Table, kind: str, cells: list[str], groups: dict[str, list[int]]
) -> None:
    """A split may leave a column empty, as an unlabelled test set does, but not in part."""
    for rows in groups.values():
        if 0 < len(blank := [row for row in rows if not cells[row]]) < len(rows):
            raise InputError(f"Line {table.lines[blank[0]]} of {str(path)!r} has no {kind}. Fill it in.")
    spellings = defaultdict(list)
    for cell in sorted(set(cells)):
        spellings[cell.casefold()].append(cell)
    if alike := [cell for same in spellings.values() if len(same) > 1 for cell in same]:
        warnings.warn(
            f"These {kind}s differ only in case and are kept apart: {listing(alike)}.", stacklevel=2
        )
