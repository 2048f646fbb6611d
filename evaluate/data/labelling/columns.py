"""Which columns of a label file hold the images, the classes, the splits and the environments."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...errors import InputError, listing
from ...outputs import unescape
from ..delimited import NoTableError, Table, column_key
from ..options import FOLDER, NONE, DataOptions, asked_columns
from ..split_names import split_named
from .cells import Flags, Nested, Tags
from .classes import MOST_UNMARKED, is_numeric
from .locate import has_image_ending

# The usual names of each kind of column, as `column_key`s. The first takes precedence over the rest.
NAMES = {
    "path": (
        "path", "filepath", "imagepath", "imgpath", "filepaths", "file", "filename", "filenames", "fname",
        "image", "images", "img", "imagename", "imgname", "imagefile", "imagefilename", "imageid", "imgid",
        "idcode", "id", "name", "photo", "picture",
    ),
    "label": (
        "label", "labels", "class", "classes", "classname", "category", "target", "labelname", "categoryname",
        "classid", "labelid", "categoryid", "classlabel", "classindex", "cls",
    ),
    "split": ("split", "set", "subset", "partition", "dataset", "splitname"),
    "env": ("env", "environment"),
    "group": ("group",),
}  # fmt: skip
# These mean a class only in a file that has none of the names above.
_RARER_LABELS = (
    "tags",
    "tag",
    "breed",
    "species",
    "diagnosis",
    "dx",
    "grade",
    "level",
    "y",
    "predictionstring",
)
# What `audit` adds to a manifest. A table that has half of these columns is one that it wrote.
AUDIT_COLUMNS = ("problem", "score", "suspect", "suggested", "copy_of", "related_to", "distance", "outlier")
_SPLIT_NAME = re.compile(r"(k|cv|strat\w*)?fold(s|id|no|\d+)?|\w*split\d*|usage")
_SPLIT_FLAG = re.compile(r"is(train(ing)?|val(id|idation)?|test(ing)?)(set|image|img)?")
_ROW_NAME = re.compile(r"(image|img|row|file)?(id|idx|index)|unnamed\d+")
_BOXES = ({"xmin", "ymin", "xmax", "ymax"}, {"x1", "y1", "x2", "y2"})
_REMARKS = re.compile(r"(note|comment|remark|caption|description|text|licen[sc]e|width|height|date|url)s?")
_TRUTH = re.compile(r"(?:(1)|0)(?:[.,]0*)?(?:e\+?0+)?|(true|yes)|false|no", re.I)
_SAMPLE = 200
UNDO_SPLIT = " --split-column none ignores that split."


class Labels(NamedTuple):
    """A table's labels.

    Attributes:
        cells: Each row's label; empty where it has none.
        columns: The positions of the columns that they were read from, which `origin` describes.
        name: The `label_column` of an `ImageSet`.
        candidates: The columns that could be the label, if there are several.
        remark: What to add to the note on the columns, led by a space.
    """

    cells: list[str]
    columns: Sequence[int] = ()
    origin: str = ""
    name: str | None = None
    candidates: tuple[str, ...] = ()
    remark: str = ""


def title(table: Table, column: int) -> str:
    """A column, for a message."""
    return f"column {table.header[column]!r}" if table.has_header else f"column {column + 1}"


def labels_of(
    table: Table, column: int | None, taken: Sequence[int | None], label_type: str | None
) -> Labels:
    """The labels in a column or, without one, in whichever of the columns not `taken` alone can hold them."""
    if column is not None:
        name = table.header[column] if table.has_header else ""
        return Labels(_label_cells(table, column), [column], title(table, column), name)
    if flags := _flag_columns(table, taken, label_type):
        origin = f"the 0 and 1 of {listing(table.header[at] for at in flags)}"
        return Labels(_flag_labels(table, flags), flags, origin, "")
    likely = _likely_labels(table, taken)
    if label_type == "number":
        likely = [at for at in likely if is_numeric(table.column(at))] or likely
    names = tuple(table.header[at] for at in likely) if len(likely) > 1 else ()
    if not likely or (names and table.has_header):
        remark = (
            f" Any of {listing(names, 20)} could be the label; --label-column names one." if names else ""
        )
        return Labels([""] * len(table.rows), candidates=names, remark=remark)
    # By custom the label follows the path.
    first = min(likely, key=lambda at: at < min(other for other in taken if other is not None))
    remark = " --label-column names another label." if table.has_header and len(table.header) > 2 else ""
    return labels_of(table, first, taken, label_type)._replace(candidates=names, remark=remark)


def given(table: Table, kind: str, name: str | int) -> int:
    """The column that an option names, by its name or else by its number."""
    found = table.named(str(name))
    if not found and str(name).isdecimal() and 1 <= int(name) <= len(table.header):
        return int(name) - 1
    if len(found) != 1:
        raise NoTableError(
            f"{table.name!r} has {'several columns' if found else 'no column'} called {name!r}. "
            f"Give {_flag(kind)} one of {listing(table.header, 20)}, or its number."
        )
    return found[0]


def asked(table: Table, options: DataOptions) -> dict[str, int | None]:
    """The column that the options name for each kind; None where they say "folder" or "none" instead."""
    found: dict[str, int | None] = {}
    for kind, name in asked_columns(options).items():
        is_word = (name == FOLDER and kind != "path") or (name == NONE and kind in ("split", "group"))
        found[kind] = None if is_word and not table.named(str(name)) else given(table, kind, name)
    return found


def path_column(table: Table, is_image: Callable[[str], bool]) -> int:
    """The column that names the most different images. Among equals, one of a usual name."""
    keys = list(map(column_key, table.header))
    if keys.count("path") == 1:
        return keys.index("path")
    samples = [{row[at] for row in table.rows[:_SAMPLE]} - {""} for at in range(len(keys))]
    counts = [sum(map(has_image_ending, cells)) for cells in samples]
    if not any(counts):  # Only then is it worth searching the folders.
        counts = [sum(map(is_image, cells)) for cells in samples]
    named = [at for at, key in enumerate(keys) if key in NAMES["path"]]
    # A row number, or a class called 3, can match an image called 3.jpg by chance.
    candidates = (
        [at for at in named if counts[at]] or [at for at, count in enumerate(counts) if count] or named
    )
    if not candidates:
        raise NoTableError(
            f"No column of {table.name!r} ({listing(table.header, 20)}) names an image. Name one with "
            "--path-column, and the images' folder with --image-folder."
        )
    return max(candidates, key=counts.__getitem__)


def usual_column(table: Table, kind: str, taken: Sequence[int | None]) -> int | None:
    """The column that has a usual name for its kind, if there is one."""
    keys = {at: column_key(name) for at, name in enumerate(table.header) if at not in taken}
    tiers = [(kind,), NAMES[kind], _RARER_LABELS if kind == "label" else ()]
    found = next(filter(None, ([at for at in keys if keys[at] in names] for names in tiers)), [])
    if kind == "split":
        found = _split_columns(table, keys, found)
    if len(found) > 1 and not _say_the_same([table.column(at) for at in found]):
        raise InputError(
            f"In {table.name!r}, each of {listing(table.header[at] for at in found)} could be the {kind}. "
            + (f"Call exactly one column {kind!r}." if kind == "env" else f"Name one with {_flag(kind)}.")
        )
    # Of a class's number and its name, the name is the more useful.
    return min(found, key=lambda at: table.rows[0][at].isdigit(), default=None)


def one_hot_columns(table: Table, taken: Sequence[int | None]) -> list[int]:
    """Three or more columns of 0 and 1 with one 1 in every row, which are classes whatever their names."""
    flags = _flags(table, taken)
    return flags if len(flags) > 2 and set(_ones(table, flags)) == {1} else []


def audit_columns(table: Table) -> list[int]:
    """The findings of an audit. They are an encoder's opinion, and so neither labels nor ids."""
    found = [at for at, name in enumerate(table.header) if name in AUDIT_COLUMNS]
    return found if 2 * len(found) >= len(AUDIT_COLUMNS) else []


def box_columns(table: Table) -> list[int]:
    """The columns of a box's corners, in a table that has a row for each box."""
    keys = list(map(column_key, table.header))
    corners = next((names for names in _BOXES if len(names.intersection(keys)) > 1), set())
    return [at for at, key in enumerate(keys) if key in corners]


def plain_columns(table: Table, taken: Sequence[int | None]) -> dict[str, int]:
    """The position of each other column that has a name, and a single value in every cell."""
    found: dict[str, int] = {}
    for at, name in enumerate(table.header):
        if at not in taken and name and not any(isinstance(row[at], Nested) for row in table.rows):
            found[f"{name} ({at + 1})" if name in found else name] = at
    return found


def is_split(table: Table, column: int) -> bool:
    """Whether a column holds splits or the numbers of folds, and so is no label."""
    cells = [row[column] for row in table.rows[:_SAMPLE]]
    key = column_key(table.header[column])
    is_named = _SPLIT_NAME.fullmatch(key) or _SPLIT_FLAG.fullmatch(key)
    splits = list(filter(None, map(split_named, cells)))
    is_mixed = len(set(splits)) == 1 and len(splits) < len(cells)  # A class may be called train.
    return bool(is_named) or (2 * len(splits) > len(cells) and not is_mixed)


def split_names(table: Table, column: int) -> list[str]:
    """Each row's split. A column of true and false is read by its name, such as `is_valid`."""
    key, cells = column_key(table.header[column]), table.column(column)
    if all(_truth(cell) is not None for cell in cells) and (word := re.search("train|val|test", key)):
        if_true, if_false = word[0], "test" if word[0] == "train" else "train"
        return [if_true if _truth(cell) else if_false for cell in cells]
    splits = []
    for row, cell in enumerate(cells):
        if (split := split_named(cell)) is None:
            raise InputError(
                f"{table.place(row)} has the split {cell!r}. Use train, test or val, or pass "
                "--split-column none (split_column='none') to ignore the column."
            )
        splits.append(split)
    return splits


def _split_columns(table: Table, keys: dict[int, str], named: list[int]) -> list[int]:
    """The columns among `keys` whose cells are splits, or else those `named` as if they were."""
    found = []
    for at, key in keys.items():
        cells = table.column(at)
        if _SPLIT_FLAG.fullmatch(key) and all(_truth(cell) is not None for cell in cells):
            splits = split_names(table, at)
        else:
            splits = list(filter(None, map(split_named, cells)))
        if 2 * len(splits) > len(cells) and (at in named or ("train" in splits and len(set(splits)) > 1)):
            found.append(at)
    # "dataset" is as often the source of an image. Three numbers may be splits, but more are folds.
    doubtful = [
        at
        for at in named
        if keys[at] != "dataset" and not (len(values := set(table.column(at))) > 3 and is_numeric(values))
    ]
    return [at for at in found if at in named] or found or doubtful


def _label_cells(table: Table, column: int) -> list[str]:
    cells = table.column(column)
    if column_key(table.header[column]) == "predictionstring":  # Kaggle's: a class and a box, repeated.
        return [Tags.of(cell.split()[::5]) for cell in cells]
    # riskzoo's own CSV files escape a label such as -1.
    return [unescape(cell) if cell.startswith("'") else cell for cell in cells]


def _flag_columns(table: Table, taken: Sequence[int | None], label_type: str | None) -> list[int]:
    """The columns of 0 and 1 that each stand for a class or a tag; none if another could be the label."""
    if len(flags := _flags(table, taken)) < 2 or label_type == "number":
        return []
    rivals = [at for at in _likely_labels(table, [*taken, *flags]) if not _lists_flags(table, at, flags)]
    for at in rivals:
        odd = [row for row, cell in enumerate(table.column(at)) if cell and _truth(cell) is None]
        # Beside 0 and 1, other whole numbers may be further classes, but anything else is a slip.
        has_classes = any(re.fullmatch(r"-?[0-9]+", table.rows[row][at]) for row in odd)
        if (label_type == "tags" or not has_classes) and 0 < 2 * len(odd) < sum(map(bool, table.column(at))):
            raise InputError(
                f"{table.place(odd[0])} has {table.rows[odd[0]][at]!r} for the tag {table.header[at]!r}. "
                "Write 0 or 1, or name the label with --label-column."
            )
    is_one_hot = _ones(table, flags).count(1) >= (1 - MOST_UNMARKED) * len(table.rows)
    return flags if label_type == "tags" or is_one_hot or not rivals else []


def _flag_labels(table: Table, columns: Sequence[int]) -> list[str]:
    """The names of the columns that are 1 in each row. Where others write a 0, a blank row has no label."""
    has_zeros = any(_truth(row[at]) is False for row in table.rows for at in columns)
    return [
        Flags.of(table.header[at] for at in columns if _truth(row[at]))
        if not has_zeros or any(row[at] for at in columns)
        else ""
        for row in table.rows
    ]


def _likely_labels(table: Table, taken: Sequence[int | None]) -> list[int]:
    """The columns whose values repeat as classes do, or are lists or numbers; or else the only other one."""
    free = {
        at: cells
        for at, name in enumerate(table.header)
        if at not in (*taken, *box_columns(table))
        and name
        and not _ROW_NAME.fullmatch(column_key(name))
        and not is_split(table, at)
        and any(cells := table.column(at))
        and not any(type(cell) is Nested for cell in cells)
    }
    if not table.has_header or (len(free) == 1 and sum(map(bool, table.header)) == 2):
        return list(free)
    return [
        at
        for at, cells in free.items()
        if not _REMARKS.fullmatch(column_key(table.header[at]))
        and (
            2 * len(set(cells)) <= len(cells) + 2
            or is_numeric(cells)
            or any(isinstance(cell, Nested) for cell in cells)
        )
    ]


@lru_cache(256)
def _truth(cell: str) -> bool | None:
    """What a cell such as 1, 0.0 or yes says; None for any other cell."""
    return None if (found := _TRUTH.fullmatch(cell)) is None else any(found.groups())


def _flags(table: Table, taken: Sequence[int | None]) -> list[int]:
    return [
        at
        for at, name in enumerate(table.header)
        if table.has_header
        and name
        and at not in taken
        and all(not row[at] or _truth(row[at]) is not None for row in table.rows)
        and any(table.column(at))
        and not is_split(table, at)
    ]


def _ones(table: Table, flags: Sequence[int]) -> list[int]:
    return [sum(_truth(row[at]) is True for at in flags) for row in table.rows]


def _lists_flags(table: Table, column: int, flags: Sequence[int]) -> bool:
    """Whether a column spells out, in most rows, the names of the `flags` that are 1."""
    keys = {at: column_key(table.header[at]) for at in flags}
    agrees = [
        all(key in column_key(row[column]) for key in names)
        for row in table.rows[:_SAMPLE]
        if (names := [keys[at] for at in flags if _truth(row[at])])
    ]
    return 2 * sum(agrees) > len(agrees)


def _flag(kind: str) -> str:
    return "--group" if kind == "group" else f"--{kind}-column"


def _say_the_same(columns: list[list[str]]) -> bool:
    """Whether the columns group the rows alike, as a class's number and its name do."""
    groups = len(set(zip(*columns, strict=True)))
    return groups < len(columns[0]) and all(len(set(column)) == groups for column in columns)
