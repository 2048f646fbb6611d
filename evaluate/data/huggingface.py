"""Hugging Face image data sets, as objects or as their Parquet files. `datasets` is not needed for files."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, listing
from ..numerics.arrays import Array, canonical, check_labels
from .decode import open_image
from .images import TURN, ImageSet, Source, split_named


class Encoded(Source):
    """Images that `fetch` gives as `{"bytes": ..., "path": ...}`, the form in which Arrow holds them."""

    def __init__(self, fetch: Callable[[int], Any], ids: Sequence[str], files: Sequence[Path] = ()) -> None:
        self._fetch, self.ids, self.files = fetch, ids, files

    def read(self, row: int) -> Any:
        return open_image(io.BytesIO(self.content(row)))

    def content(self, row: int) -> bytes:
        with TURN:
            cell = self._fetch(row) or {}
        if cell.get("bytes") is None and cell.get("path"):
            return Path(cell["path"]).read_bytes()
        return cell.get("bytes") or b""


def read_hf_dataset(dataset: Any) -> ImageSet:
    """A `datasets.Dataset` with an image column."""
    import datasets

    if not isinstance(dataset, datasets.Dataset):
        raise InputError("A streamed data set cannot be indexed. Load it without streaming=True.")
    features = dataset.features.to_dict()
    image, label = _columns(features, "The data set")
    plain = dataset.with_format(None)
    cells = plain.select_columns(image).cast_column(image, datasets.Image(decode=False))
    source = Encoded(lambda row: cells[row][image], [f"#{row}" for row in range(len(dataset))])
    return ImageSet.whole(source, _labels(plain[label][:], features[label]) if label else None)


def read_parquet(files: Mapping[str, Path]) -> dict[str, ImageSet]:
    """Parquet files by split, which is read from their keys: `data/train-00000-of-00002.parquet`."""
    groups: dict[str | None, dict[str, Path]] = defaultdict(dict)
    for name, file in files.items():
        named = (split_named(word) for word in reversed(re.split(r"[^A-Za-z]+", name)))
        groups[next(filter(None, named), None)][name] = file
    if None in groups and len(groups) > 1:
        raise InputError(
            f"Cannot tell the split of {listing(groups[None])}. Put train or test in the name, or move it."
        )
    return {split or "train": _read_shards(shards) for split, shards in groups.items()}


def _read_shards(shards: dict[str, Path]) -> ImageSet:
    import pyarrow as pa
    import pyarrow.parquet as pq

    groups: list[tuple[Path, int, str]] = []
    starts, ids, labels = [0], list[str](), []
    for name, path in shards.items():
        try:
            with pq.ParquetFile(path) as file:
                features = _features(file.schema_arrow)
                image, label = _columns(features, repr(name))
                for group in range(file.num_row_groups):
                    groups.append((path, group, image))
                    starts.append(starts[-1] + file.metadata.row_group(group).num_rows)
                ids += [f"{name}#{row}" for row in range(file.metadata.num_rows)]
                labels.append(_labels(file.read([label])[0].to_pylist(), features[label]) if label else None)
        except pa.ArrowException as error:
            raise InputError(f"Cannot read the Parquet file {str(path)!r}: {error}") from error

    known = [part for part in labels if part is not None]
    source = Encoded(partial(_fetch, groups, np.array(starts)), ids, list(shards.values()))
    return ImageSet.whole(source, np.concatenate(known) if len(known) == len(labels) else None)


def _fetch(groups: list[tuple[Path, int, str]], starts: Array, row: int) -> Any:
    number = int(np.searchsorted(starts, row, side="right")) - 1
    path, group, column = groups[number]
    return _row_group(path, path.stat().st_ctime_ns, group, column)[int(row - starts[number])].as_py()


@lru_cache(maxsize=4)
def _row_group(path: Path, changed: int, group: int, column: str) -> Any:
    """`changed` keeps a rewritten file from being served from memory."""
    import pyarrow.parquet as pq

    with pq.ParquetFile(path) as file:
        return file.read_row_group(group, [column])[0]


def _features(schema: Any) -> dict[str, Any]:
    stated = json.loads((schema.metadata or {}).get(b"huggingface", "{}")).get("info", {}).get("features", {})
    return {
        field.name: stated.get(field.name, {"_type": "Image"} if "bytes: " in str(field.type) else {})
        for field in schema
    }


def _columns(features: Mapping[str, Any], owner: str) -> tuple[str, str | None]:
    """The image column and, if there is one, the label column."""

    def pick(kind: str, usual: str, names: tuple[str, ...]) -> str | None:
        typed = [
            n for n, feature in features.items() if isinstance(feature, dict) and feature.get("_type") == kind
        ]
        named = [name for name in features if name.lower() in names]
        found = [name for name in typed if name == usual] or typed or named
        if len(found) > 1:
            raise InputError(f"{owner} has the columns {listing(found)}. Rename the one to use to {usual!r}.")
        return found[0] if found else None

    if (image := pick("Image", "image", ())) is None:
        raise InputError(
            f"{owner} has no image column among {listing(features)}. Cast one to datasets.Image."
        )
    return image, pick("ClassLabel", "label", ("label", "labels", "class"))


def _labels(values: list[Any], feature: Mapping[str, Any]) -> Array | None:
    """Class names. Hugging Face marks a hidden label, as in many test splits, with -1."""
    if all(value in (None, -1) for value in values):
        return None
    if names := feature.get("names"):
        lookup = dict(enumerate(names))
        values = [lookup.get(value) for value in values]
    return np.array([canonical(label) for label in check_labels(values, "The label column")])
