"""Which columns of a label file hold the images, the classes, the splits and the environments."""

import re
from collections.abc import Callable, Iterator, Sequence

from ...errors import InputError, listing
from ..delimited import NoTableError, Table, column_key
from ..images import split_named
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
_SPLIT_NAME = re.compile(r"k?fold|split|usage|^is(train|val|test)")
_REMARKS = re.compile(r"(note|comment|remark|caption|description|text|licen[sc]e|width|height|date|url)s?")
_GROUP_NAME = re.compile(
    r"(patient|lesion|subject|person|individual|case|study|slide|specimen|video|sequence|session|group|user|sender)"
    r"(id|no|number|name)?"
)
_TRUTHS = dict.fromkeys(("1", "1.0", "true", "yes"), True) | dict.fromkeys(("0", "0.0", "false", "no"), False)
_SAMPLE = 200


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
    if kind == "split":  # "dataset" is as often the source that an image comes from.
        found = [at for at in found if keys[at] != "dataset" or all(map(split_named, table.column(at)))]
    if len(found) > 1 and not _say_the_same([table.column(at) for at in found]):
        raise InputError(
            f"In {table.name!r}, each of {listing(table.header[at] for at in found)} could be the {kind}. "
            + (f"Call exactly one column {kind!r}." if kind == "env" else f"Name one with {_flag(kind)}.")
        )
    # Of a class's number and its name, the name is the more useful.
    return min(found, key=lambda at: table.rows[0][at].isdigit(), default=None)


def one_hot_columns(table: Table, taken: Sequence[int | None], *, strictly: bool = False) -> list[int]:
    """The columns of 0 and 1 that each stand for a class; none unless they look like that as a whole.

    `strictly` asks for three or more, and for exactly one 1 in every row.
    """
    free = [at for at in range(len(table.header)) if at not in taken and table.header[at]]
    flags = [
        at
        for at in free
        if all(row[at].lower() in _TRUTHS for row in table.rows) and not _is_split(table, at)
    ]
    ones = [sum(_TRUTHS[row[at].lower()] for at in flags) for row in table.rows]
    if strictly:
        is_one_hot = len(flags) > 2 and set(ones) == {1}
    else:
        is_one_hot = len(flags) > 1 and (flags == free or ones.count(1) >= 0.9 * len(ones))
    return flags if is_one_hot and table.has_header else []


def one_hot_labels(table: Table, columns: Sequence[int]) -> list[str]:
    """Each row's class, with `;` between the classes of a row that has several."""
    return [";".join(table.header[at] for at in columns if _TRUTHS[row[at].lower()]) for row in table.rows]


def likely_labels(table: Table, taken: Sequence[int | None]) -> list[int]:
    """The columns whose values repeat as classes do."""
    return [
        at
        for at, name in enumerate(table.header)
        if at not in taken
        and name
        and not _is_split(table, at)
        and (not table.has_header or 2 * len(set(table.column(at))) <= len(table.rows) + 2)
        and any(table.column(at))
        and not _REMARKS.fullmatch(column_key(name))
    ]


def unused_splits(table: Table, taken: Sequence[int | None]) -> Iterator[str]:
    """The names of the columns that look like a split and are not in use."""
    return (name for at, name in enumerate(table.header) if at not in taken and _is_split(table, at))


def split_names(table: Table, column: int) -> list[str]:
    """Each row's split. A column of true and false is read by its name, such as `is_valid`."""
    key, cells = column_key(table.header[column]), table.column(column)
    if all(cell.lower() in _TRUTHS for cell in cells) and (word := re.search("train|val|test", key)):
        if_true, if_false = word[0], "test" if word[0] == "train" else "train"
        return [if_true if _TRUTHS[cell.lower()] else if_false for cell in cells]
    splits = []
    for row, cell in enumerate(cells):
        if (split := split_named(cell)) is None:
            raise InputError(f"{table.place(row)} has the split {cell!r}. Use train, test or val.")
        splits.append(split)
    return splits


def divided_groups(table: Table, taken: Sequence[int | None], splits: Sequence[str | None]) -> Iterator[str]:
    """The unused columns that look like the id of a person or a thing whose images a split would divide."""
    for at, name in enumerate(table.header):
        count = len(set(cells := table.column(at)))
        is_id = _GROUP_NAME.fullmatch(column_key(name)) or (
            re.search(r"([\W_]id|[a-z]I[dD])$", name)
            and not re.search("class|label|categ", name, re.I)
            and count >= 20
        )
        is_divided = not any(splits) or len(set(zip(cells, splits, strict=True))) > count
        if at not in taken and is_id and 1 < count < len(cells) and is_divided:
            yield name


def _flag(kind: str) -> str:
    return "--group" if kind == "group" else f"--{kind}-column"


def _is_split(table: Table, column: int) -> bool:
    cells = [row[column] for row in table.rows[:_SAMPLE]]
    is_named = _SPLIT_NAME.search(key := column_key(table.header[column])) and "folder" not in key
    return bool(is_named) or 2 * sum(split_named(cell) is not None for cell in cells) > len(cells)


def _say_the_same(columns: list[list[str]]) -> bool:
    """Whether the columns group the rows alike, as a class's number and its name do."""
    groups = len(set(zip(*columns, strict=True)))
    return groups < len(columns[0]) and all(len(set(column)) == groups for column in columns)
