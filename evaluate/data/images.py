"""A set of images: some rows of a source, with their labels, environments and groups."""

import json
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..errors import InputError, listing
from ..numerics.arrays import Array, Indices
from .sources import MAX_HASHED_FILES, Joined, Source, digest

_Tags = Sequence[object] | Array | None


@dataclass(frozen=True, eq=False)
class ImageSet:
    """Some rows of a source, with their labels, environments and groups if they have any.

    This is the table that every reader returns. Subsets of one source share its cached features.

    Attributes:
        labels: Each image's label as the data give it: text or a number. Where the format itself says that
            an image has any number of tags, the text is a JSON list. The Target decides what labels mean.
        groups: What the data say belongs together, such as the images of one patient.
        label_column: The name of the table's column that holds the labels. It is empty if that column has
            no name, and None if the labels come from no table or the format says that they are classes.
        columns: The table's other columns by name, as text.
        label_candidates: The columns that could each be the label, where that left the images without one.
        remarks: Sentences that tell the user how the data were read.
    """

    source: Source
    rows: Indices
    labels: Array | None
    environments: Array | None = None
    groups: Array | None = None
    label_column: str | None = field(default=None, kw_only=True)
    columns: Mapping[str, Array] = field(default_factory=dict, kw_only=True)
    label_candidates: tuple[str, ...] = field(default=(), kw_only=True)
    remarks: tuple[str, ...] = field(default=(), kw_only=True)

    @classmethod
    def whole(
        cls, source: Source, labels: _Tags, environments: _Tags = None, groups: _Tags = None
    ) -> "ImageSet":
        """Every image of a source."""
        tags = (None if tag is None else np.asarray(tag) for tag in (labels, environments, groups))
        return cls(source, np.arange(len(source.ids)), *tags)

    @classmethod
    def joined(cls, *sets: "ImageSet", names: Sequence[str] = ()) -> "ImageSet":
        """The images of all these sets, in this order. `names` tell their ids apart, should they collide.

        Labels, environments and columns that only some sets have are empty text in the others. Groups of one
        name are one group, and an image from a set without groups is a group by itself.
        """
        sources = list(dict.fromkeys(images.source for images in sets))
        source, starts = sources[0], {sources[0]: 0}
        if len(sources) > 1:
            name_of = {images.source: name for images, name in zip(sets, names, strict=False)}
            used = [np.concatenate([each.rows for each in sets if each.source is own]) for own in sources]
            source = Joined(sources, used, list(name_of.values()))
            starts = dict(zip(sources, source.starts, strict=False))
        rows = np.concatenate([starts[images.source] + images.rows for images in sets])

        def filled(parts: Sequence[Array | None]) -> Array:
            cells = [
                np.full(len(images), "") if part is None else part
                for images, part in zip(sets, parts, strict=True)
            ]
            cells = [part for part in cells if len(part)] or cells
            if any(part.dtype.kind in "UO" for part in cells):
                cells = [part if part.dtype == object else part.astype(str) for part in cells]
            return np.concatenate(cells)

        labels, environments, groups = (
            None if all(part is None for part in parts) else filled(parts)
            for parts in zip(*((each.labels, each.environments, each.groups) for each in sets), strict=True)
        )
        if groups is not None and any(each.groups is None and len(each) for each in sets):
            groups = np.where(groups == "", [source.ids[row] for row in rows.tolist()], groups)
        headers = dict.fromkeys(name for images in sets for name in images.columns)
        return cls(
            source,
            rows,
            labels,
            environments,
            groups,
            label_column=next((each.label_column for each in sets if each.labels is not None), None),
            columns={name: filled([each.columns.get(name) for each in sets]) for name in headers},
            label_candidates=next((each.label_candidates for each in sets if each.label_candidates), ()),
            remarks=tuple(dict.fromkeys(note for images in sets for note in images.remarks)),
        )

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, positions: Indices) -> "ImageSet":
        """The subset at these positions."""
        labels, environments, groups = (
            None if tag is None else tag[positions] for tag in (self.labels, self.environments, self.groups)
        )
        columns = {name: cells[positions] for name, cells in self.columns.items()}
        rows = self.rows[positions]
        return replace(
            self, rows=rows, labels=labels, environments=environments, groups=groups, columns=columns
        )

    def with_labels(self, labels: Sequence[str] | Array) -> "ImageSet":
        """The same images with these labels. If only some are empty or NaN, those are left out, and named."""
        values = np.asarray(labels)
        is_blank = np.isnan(values) if values.dtype.kind == "f" else values == ""
        if is_blank.all():
            return replace(self, labels=None)
        if blank := self.take(np.flatnonzero(is_blank)).ids:
            warnings.warn(
                f"Left out {len(blank):,} images that have no label: {listing(blank)}.", stacklevel=2
            )
        return replace(self, labels=values).take(np.flatnonzero(~is_blank))

    def no_labels_error(self) -> InputError:
        """The error for whoever needs the labels that these images lack."""
        remedy = (
            f"Any of the columns {listing(self.label_candidates, 20)} could be the label. Name one with "
            "--label-column (label_column=). To take columns of 0 and 1 together, pass --label-type tags."
            if self.label_candidates
            else "Put each class in a folder of its own, or pass a label file, and name its column of labels "
            "with --label-column (label_column=)."
        )
        return InputError(f"The images ({listing(self.ids, 2)}) have no labels. {remedy}")

    @property
    def ids(self) -> list[str]:
        """Each image's file, or its place in the file or Dataset that holds it."""
        return [self.source.ids[row] for row in self.rows.tolist()]

    @property
    def marks(self) -> Indices:
        """A number for each image that depends only on its content."""
        return np.array([*map(self.source.identity, self.rows.tolist())], "S8").view("<i8")

    def lots(self, seed: int) -> Array:
        """A random number for each image, which no other image affects.

        It comes from the image's content, or from its name where the files are too many to read.
        """
        salt, is_read = f"{seed} ".encode(), len(self) <= MAX_HASHED_FILES
        keys = map(self.source.identity, self.rows.tolist()) if is_read else map(os.fsencode, self.ids)
        return np.asarray(np.frombuffer(b"".join(digest(salt + key)[:8] for key in keys), "<u8") / 2.0**64)

    @property
    def fingerprint(self) -> str:
        """Changes with the images, their order, their labels, their environments and their groups."""
        tags = [None if tag is None else tag.astype(str).tolist() for tag in (self.labels, self.environments)]
        tags += [] if self.groups is None else [self.groups.astype(str).tolist()]
        return digest(json.dumps([self.source.fingerprint, self.rows.tolist(), *tags]).encode()).hex()
