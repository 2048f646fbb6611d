"""Hugging Face image data sets, as objects or as their Parquet files. Parquet needs no `datasets`."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, listing
from ..numerics.arrays import Array
from .archives import members
from .delimited import Table
from .files import File, Found, open_file, read_bytes, stamp
from .images import ImageSet
from .labelling import columns
from .labelling.cells import Nested, column_cells, text_array
from .labelling.classes import clean_labels, labelled
from .options import NONE, DataOptions, asked_columns
from .sources import TURN, Encoded
from .split_names import split_in, split_named, split_of_folders, warn_of_further

Features = Mapping[str, Any]  # Each column's type, as `datasets` writes it down.


class Cells(Encoded):
    """Images that `fetch` gives as `{"bytes": ..., "path": ...}`, the form in which Arrow holds them."""

    has_columns = True

    def __init__(self, fetch: Callable[[int], Any], ids: Sequence[str], files: Sequence[File] = ()) -> None:
        self._fetch, self.ids, self.files = fetch, ids, files

    def content(self, row: int) -> bytes:
        with TURN:
            return cell_bytes(self._fetch(row))


def cell_bytes(cell: Any) -> bytes:
    """The image file that a cell holds or points to, on this machine."""
    if not isinstance(cell, Mapping):
        return cell or b""
    if cell.get("bytes") is not None or not (path := cell.get("path")):
        return cell.get("bytes") or b""
    if zipped := re.fullmatch(
        r"zip://(.+?)::(?:file://)?(.+)", path
    ):  # How `datasets` points into an archive.
        if (member := members(Path(zipped[2])).get(tuple(zipped[1].split("/")))) is None:
            raise FileNotFoundError(f"{zipped[2]!r} has no file {zipped[1]!r}")
        return member.read()
    return read_bytes(path)


def is_hf_dataset(data: Any) -> bool:
    """Whether this is a `datasets.Dataset`, or a streamed one. Importing that library would be slow."""
    return any(kind.__module__.startswith("datasets.") for kind in type(data).__mro__) and hasattr(
        data, "features"
    )


def read_hf_dataset(dataset: Any, options: DataOptions) -> dict[str, ImageSet]:
    """A `datasets.Dataset` with an image column."""
    import datasets

    if not isinstance(dataset, datasets.Dataset):
        raise InputError("A streamed data set cannot be indexed. Load it without streaming=True.")
    plain, features = dataset.with_format(None), dataset.features.to_dict()
    image = _image_column(features, "the data set", options)
    cells = plain.select_columns(image).cast_column(image, datasets.Image(decode=False))
    source = Cells(partial(_cell, cells, image), [f"#{row}" for row in range(len(dataset))])
    values = {name: _by_name(plain[name][:], features[name]) for name in _readable(plain.data.schema)}
    return _by_split(source, image, values, features, "the data set", options)


def read_saved(folder: Path, options: DataOptions) -> dict[str, ImageSet]:
    """A data set that `save_to_disk` wrote."""
    try:
        import datasets
    except ImportError as error:
        raise InputError(
            f"Reading {str(folder)!r} needs Hugging Face's library: pip install datasets"
        ) from error
    if not isinstance(saved := datasets.load_from_disk(str(folder)), Mapping):
        return read_hf_dataset(saved, options)
    warn_of_further(name for name in saved if not split_of_folders([name]))
    named = {split: part for name, part in saved.items() if (split := split_of_folders([name]))}
    if list(named) == ["train"]:
        return read_hf_dataset(named["train"], options)
    whole: DataOptions = {**options, "split_column": NONE}
    return {split: read_hf_dataset(part, whole)["train"] for split, part in named.items()}


def has_image_column(found: Found) -> bool:
    """Whether a Parquet file holds images, and does not merely name them. An empty shard counts."""
    with _parquet(found) as file:
        return not file.metadata.num_rows or bool(_typed(_features(file.schema_arrow), "Image"))


def read_parquet(files: Sequence[Found], options: DataOptions) -> dict[str, ImageSet]:
    """Parquet files by split, which is read from their paths: `data/train-00000-of-00002.parquet`."""
    declared = {found: _declared_split(found) for found in files}
    if "train" in (exact := set(map(split_named, declared.values()))):
        others = {name for name in declared.values() if name and not split_named(name)}
        further = {name for name in others if split_in([name]) in (None, *exact)}
        warn_of_further(sorted(further))
        files = [found for found in files if declared[found] not in further]
    if len(configurations := sorted(set(map(_configuration, files)))) > 1:
        raise InputError(
            f"These Parquet files belong to several configurations ({listing(configurations)}), which may "
            "hold the same pictures. Pass the folder of one of them, or one file."
        )
    groups: dict[str | None, list[Found]] = defaultdict(list)
    for found in files:
        groups[split_in(found.names)].append(found)
    if None in groups and len(groups) > 1:
        raise InputError(
            f"Cannot tell the split of {listing(found.path for found in groups[None])}. Put train or test in "
            "the name, or move it."
        )
    splits: dict[str, ImageSet] = {}
    for split, shards in groups.items():
        is_whole = len(groups) == 1  # Only then may a column split it.
        splits |= _read_shards(
            shards, split or "train", options if is_whole else {**options, "split_column": NONE}
        )
    return splits


def _declared_split(found: Found) -> str:
    """The split in the Hub's `extra-00000-of-00002.parquet` or `extra/0000.parquet`; else empty."""
    match = re.fullmatch(r"(?:.*/)?([\w.]+)(-\d{5}-of-\d{5}[^/]*|/\d{4})\.parquet", found.path)
    return match[1] if match else ""


def _configuration(found: Found) -> str:
    """What is left of a shard's path without its split and its number."""
    folders = [name for name in found.names[:-1] if not split_of_folders([name.removeprefix("partial-")])]
    prefix = re.match(r"(.+?)[-_.](train|test|val|dev)", found.names[-1], re.I)
    return "/".join([*folders, *(prefix.groups()[:1] if prefix else ())]) or "."


def _read_shards(shards: list[Found], split: str, options: DataOptions) -> dict[str, ImageSet]:
    groups: list[tuple[File, int, str]] = []
    starts, ids, image, features = [0], list[str](), "", dict[str, Any]()
    values: dict[str, list[Any]] = {}
    for found in shards:
        with _parquet(found) as file:
            if not (count := file.metadata.num_rows):
                continue
            features |= (own := _features(file.schema_arrow))
            image = _image_column(own, repr(found.path), options)
            for group in range(file.num_row_groups):
                groups.append((found.file, group, image))
                starts.append(starts[-1] + file.metadata.row_group(group).num_rows)
            read = file.read(_readable(file.schema_arrow)).to_pydict()
            for name in values | read:
                values.setdefault(name, [None] * len(ids)).extend(
                    _by_name(read[name], own[name]) if name in read else [None] * count
                )
            ids += [f"{found.path}#{row}" for row in range(count)]
    source = Cells(partial(_fetch, groups, np.array(starts)), ids, [found.file for found in shards])
    return _by_split(source, image, values, features, "the Parquet files", options, split) if ids else {}


@contextmanager
def _parquet(found: Found) -> Iterator[Any]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with open_file(found.file) as stream, pq.ParquetFile(stream) as file:
            yield file
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"Cannot read the Parquet file {str(found.file)!r}: {error}") from error


def _cell(cells: Any, column: str, row: int) -> Any:
    return cells[row][column]


def _fetch(groups: list[tuple[File, int, str]], starts: Array, row: int) -> Any:
    number = int(np.searchsorted(starts, row, side="right")) - 1
    file, group, column = groups[number]
    return _row_group(file, stamp(file), group, column)[int(row - starts[number])].as_py()


@lru_cache(maxsize=4)
def _row_group(file: File, changed: object, group: int, column: str) -> Any:
    """`changed` keeps a rewritten file from being served from memory."""
    with _parquet(Found((), file)) as parquet:
        return parquet.read_row_group(group, [column])[0]


def _features(schema: Any) -> Features:
    stated = json.loads((schema.metadata or {}).get(b"huggingface", "{}")).get("info", {}).get("features", {})
    is_image = re.compile(r".*bytes: .*|(large_)?binary").fullmatch
    return {
        field.name: {"_type": "Image"} if is_image(str(field.type)) else stated.get(field.name, {})
        for field in schema
    }


def _typed(features: Features, kind: str) -> list[str]:
    return [
        name
        for name, feature in features.items()
        if isinstance(feature, dict) and feature.get("_type") == kind
    ]


def _readable(schema: Any) -> list[str]:
    """The columns of single values and of lists of them. Pictures, masks and records stay on the disk."""
    return [field.name for field in schema if not re.search("struct<|binary|list<.*list<", str(field.type))]


def _class_names(feature: Any) -> list[str]:
    """The names of a `ClassLabel`, or of a list of them; none for any other column."""
    inner = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
    return list(inner.get("names") or ()) if isinstance(inner, Mapping) else []


def _by_name(values: list[Any], feature: Any) -> list[Any]:
    """A column with its classes by name. The label -1, which marks a hidden one, becomes None."""
    if not (names := dict(enumerate(_class_names(feature)))):
        return [None] * len(values) if all(value in (None, -1) for value in values) else values
    return [list(map(names.get, value)) if isinstance(value, list) else names.get(value) for value in values]


def _pick(header: Table, kind: str, usual: str, found: list[str], options: DataOptions) -> str | None:
    """The column that the options name for this kind, or else the one among those `found`."""
    if (name := asked_columns(options).get(kind)) is not None:
        is_none = name == NONE and kind in ("split", "group") and not header.named(NONE)
        return None if is_none else header.header[columns.given(header, kind, name)]
    if len(found := [name for name in found if name == usual] or found) > 1:
        raise InputError(
            f"In {header.name}, each of {listing(found)} could be the {usual}. Name one with --{kind}-column."
        )
    return found[0] if found else None


def _image_column(features: Features, owner: str, options: DataOptions) -> str:
    header = Table(owner, list(features), [], [])
    if (name := _pick(header, "path", "image", _typed(features, "Image"), options)) is None:
        raise InputError(
            f"There is no image column in {owner}, among {listing(features)}. Cast one to datasets.Image."
        )
    return name


def _by_split(
    source: Cells,
    image: str,
    values: Mapping[str, list[Any]],
    features: Features,
    owner: str,
    options: DataOptions,
    split: str = "train",
) -> dict[str, ImageSet]:
    """The images with what the `values` of their other columns say."""
    count, label_type = len(source.ids), options.get("label_type")
    cells = [column_cells(values[name]) if name in values else [Nested()] * count for name in features]
    table = Table(owner, list(features), list(map(list, zip(*cells, strict=True))), range(1, count + 1))
    named = [table.header[at] for name in columns.NAMES["label"] for at in table.named(name)]
    typed = [
        name
        for name in values
        if _class_names(features[name]) and not columns.is_split(table, table.header.index(name))
    ]
    chosen = {
        "image": image,
        "label": _pick(table, "label", "label", typed or named, options),
        "split": _pick(table, "split", "split", [], options),
        "group": _pick(table, "group", "group", [name for name in values if name == "group"], options),
    }
    undo = ""
    if options.get("split_column") is None:
        taken = [table.header.index(name) for name in chosen.values() if name]
        column = columns.usual_column(table, "split", taken)
        if column is not None and len(set(map(split_named, cells[column])) - {None}) > 1:
            chosen["split"], undo = table.header[column], columns.UNDO_SPLIT
    at = {kind: table.header.index(name) for kind, name in chosen.items() if name}
    used = [f"{kind} from column {name!r}" for kind, name in chosen.items() if name]
    found = columns.labels_of(table, at.get("label"), list(at.values()), label_type)
    if "label" not in at and found.columns:
        used.append(f"label from {found.origin}")
    spent = [at["image"], at.get("split"), *found.columns]
    whole = replace(
        ImageSet.whole(source, None, None, cells[at["group"]] if "group" in at else None),
        label_column=None if found.name in typed else found.name,
        label_candidates=found.candidates,
        columns={name: text_array(cells[at]) for name, at in columns.plain_columns(table, spent).items()},
        remarks=(f"Read {owner}, with the {', '.join(used)}.{found.remark}{undo}",),
    )
    labels = clean_labels(found.cells, owner, "classes" if found.name in typed else label_type)
    splits = np.array(columns.split_names(table, at["split"]) if "split" in at else [split] * count)
    rows = {str(name): np.flatnonzero(splits == name) for name in dict.fromkeys(splits)}
    return {
        name: labelled(whole.take(own), [labels[row] for row in own], label_type)
        for name, own in rows.items()
    }
