"""The keywords that say how to read data."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, TypedDict

FOLDER = "folder"  # As a column's name, this stands for the folders that the images lie in.
NONE = "none"  # As the column of splits or of groups, this says that there is none.


class DataOptions(TypedDict, total=False):
    """Keywords of every function that reads images.

    env_folders: Folders are arranged as ENVIRONMENT/CLASS/image, such as one for each hospital. False
        says that the top folders are the classes, even if they all hold the same subfolders.
    groups: What stays on one side of every split and fold, such as the images of a patient. By default
        riskzoo finds related images itself. This overrules it with the name of a manifest's column, each
        training image's group, "folder" for each folder of images, or "none".
    path_column: The column that names or holds the images. A column is given by its name, or by its number
        counted from 1.
    label_column: The column of the labels. "folder" takes them from the images' folders.
    label_type: "classes", "tags" (any number of them for an image) or "number". By default the labels decide.
    split_column: The column that says train, test or val. "folder" takes that from the images' folders,
        and "none" lets neither a column nor folders split the images.
    image_folder: The folder or archive that holds the images that a label file names.
    drop_labels: Classes whose images are left out, such as "Not sure"; or tags to remove.
    pixel_range: The values that become black and white in images of more than 8 bits, such as (0, 4095).
        By default one range is chosen for the whole data set.
    channels: The three bands, counted from 1, that become red, green and blue; or one band, as grey.
    include: Patterns such as "*.jpg" or "site_a". Only images whose path, name or folder matches one are
        read.
    exclude: Patterns of images to leave out.
    as_stored: Take pixels and labels as the files store them. Colour profiles are then ignored, an animation
        gives its first frame, and numbered classes get no names from a file beside them.
    """

    env_folders: bool | None
    groups: Any
    path_column: str | int | None
    label_column: str | int | None
    label_type: str | None
    split_column: str | int | None
    image_folder: str | PathLike[str] | None
    drop_labels: str | int | Sequence[str | int] | None
    pixel_range: str | Sequence[float] | None
    channels: str | int | Sequence[int] | None
    include: str | Sequence[str] | None
    exclude: str | Sequence[str] | None
    as_stored: bool


class Lenient(DataOptions, total=False):
    """With `skip_unreadable`, a label file may name any number of images that are not there."""

    skip_unreadable: bool


def asked_columns(options: DataOptions) -> dict[str, str | int]:
    """The column that the options give for each kind of column."""
    groups = options.get("groups")
    asked = {
        "path": options.get("path_column"),
        "label": options.get("label_column"),
        "split": options.get("split_column"),
        "group": groups if isinstance(groups, str) else None,
    }
    return {kind: name for kind, name in asked.items() if name is not None}


def named_columns(options: DataOptions) -> list[str | int]:
    """The columns that a label file must have for these options."""
    return [
        name
        for kind, name in asked_columns(options).items()
        if name != FOLDER and not (name == NONE and kind in ("split", "group"))
    ]
