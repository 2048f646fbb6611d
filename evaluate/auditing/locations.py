"""The images' files and their other columns, for the manifests that `audit` and `suggest` write."""

import os
from pathlib import Path

import pandas as pd

from ..data.archives import Member
from ..data.delimited import column_key
from ..data.images import ImageSet
from ..numerics.arrays import valid_text

DEFAULT_ENCODER = "dinov2_vits14"


def locations(images: ImageSet, folder: Path | None = None) -> list[str]:
    """Each image's file, from `folder` or in full. An image that is no file keeps its name."""
    files, start = images.source.files, folder and folder.resolve()

    def location(row: int) -> str:
        if len(files) != len(images.source.ids):
            return images.source.ids[row]
        return (
            f"{on_disk(file.archive)}/{file.path}"
            if isinstance(file := files[row], Member)
            else on_disk(file)
        )

    def on_disk(file: str | Path) -> str:
        if start is None or start.drive != Path(file).absolute().drive:
            return str(Path(file).absolute())
        # Links are resolved on both sides, since `..` out of a linked folder leads elsewhere.
        path = Path(os.path.relpath(Path(file).parent.resolve(), start), Path(file).name).as_posix()
        return path if path[0].isalnum() or path[0] == "." else f"./{path}"  # Never a spreadsheet's formula.

    return [valid_text(location(row)) for row in images.rows.tolist()]


def with_columns(table: pd.DataFrame, images: ImageSet) -> pd.DataFrame:
    """A table of these images, and then their columns. If `score` is taken, theirs is `your score`."""
    taken = set(map(column_key, table))
    renamed = {name: f"your {name}" for name in images.columns if column_key(name) in taken}
    others = pd.DataFrame(images.columns, index=table.index)
    return pd.concat([table, others.rename(columns=renamed)], axis=1)
