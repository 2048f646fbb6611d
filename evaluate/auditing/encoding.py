"""What `audit` and `suggest` share: one encoder, and the images' files."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..data.images import ImageSet
from ..features.extract import ExtractionOptions
from ..features.runner import LoadedEncoder, for_each_encoder
from ..numerics.arrays import Array
from ..route import one_encoder

DEFAULT_ENCODER = "dinov2_vits14"


def feature_reader(
    encoder: Any, image_size: int | None, ray: str | None, options: ExtractionOptions
) -> Callable[..., list[Array]]:
    """Check the encoder now, and return the function that gives its features of some sets of images."""
    resolved = one_encoder(DEFAULT_ENCODER if encoder is None else encoder, image_size)
    return lambda *sets: for_each_encoder([resolved], sets, _values, sets=sets, ray=ray, **options).settle()[
        resolved.name
    ]


def _values(loaded: LoadedEncoder, sets: tuple[ImageSet, ...]) -> list[Array]:
    return [features.values for features in loaded.features(*sets)]


def locations(images: ImageSet, folder: Path | None = None) -> list[str]:
    """Each image's file, from `folder` or in full. An image that is no file on disk keeps its name."""
    files, start = images.source.files, folder and folder.resolve()

    def location(row: int) -> str:
        if not (files and isinstance(file := files[row], str | Path)):
            return images.source.ids[row]
        if start is None or start.drive != Path(file).absolute().drive:
            return str(Path(file).absolute())
        # Links are resolved on both sides, since `..` out of a linked folder leads elsewhere.
        path = Path(os.path.relpath(Path(file).parent.resolve(), start), Path(file).name).as_posix()
        return path if path[0].isalnum() or path[0] == "." else f"./{path}"  # Never a spreadsheet's formula.

    return [location(row) for row in images.rows.tolist()]
