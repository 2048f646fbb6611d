"""Names for numbered classes, from a file such as `classes.txt` beside the images."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

import numpy as np

from ...errors import InputError
from ...numerics.arrays import canonical
from ..delimited import column_key, read_table
from ..files import Found, read_bytes, stamp
from ..images import ImageSet
from ..text import decode_text
from .cells import Tags, tags_in
from .locate import has_image_ending

_NAME_FILE = re.compile(
    r".*(class|label|categor|name|synset|words).*\.(txt|csv|tsv|json)|.+\.(names|labels)", re.I
)
_CODE = re.compile(r"\d+|n\d{8}")  # A number, or an id of WordNet as ImageNet uses them.
_HEADING = re.compile(r"(class(es)?|labels?|categor(y|ies))?(names?)?")  # As a `column_key`.
_MOST_BYTES, _MOST_COLUMNS = 4 << 20, 20

Naming = dict[str, str]


def name_files(files: Sequence[Found]) -> list[Found]:
    """The files near the top of the data whose names suggest that they name classes."""
    return [each for each in files if len(each.names) <= 2 and _NAME_FILE.fullmatch(each.names[-1])][:20]


def with_class_names(sets: Sequence[ImageSet]) -> tuple[list[ImageSet], Naming]:
    """The sets with a name for each code among their labels, if the files agree on them; and those names."""
    files = {each.file: each for images in sets for each in images.source.name_files}.values()
    typed = [images.labels for images in sets if files and images.labels is not None]
    cells = {str(cell) for labels in typed for cell in np.unique(labels)} - {""}
    codes = {code for cell in cells for code in (tags_in(cell) if cell.startswith("[") else [cell]) or ()}
    if not codes or not all(map(_CODE.fullmatch, codes)):
        return list(sets), {}
    fitting = [
        (len(naming), file.path, {code: naming[_plain(code)] for code in codes})
        for file in files
        for naming in _namings(file, codes)
        if naming.keys() >= set(map(_plain, codes))
    ]
    fitting = [each for each in fitting if len(set(each[2].values())) == len(codes)]
    if not fitting:
        return list(sets), {}
    # A table may name both fine and coarse classes. The list that is nearest in length is meant.
    size, path, names = min(fitting, key=lambda each: each[0])
    if rival := next((other for count, other, own in fitting if count == size and own != names), None):
        remark = f"The classes keep their numbers, since {path!r} and {rival!r} name them differently."
        return [replace(images, remarks=(*images.remarks, remark)) for images in sets], {}
    remark = f"Took the names of the classes from {path!r}; --as-stored keeps their numbers."
    new = {
        cell: names.get(cell) or str(Tags.of(names[code] for code in tags_in(cell) or ())) for cell in cells
    }

    def named(images: ImageSet) -> ImageSet:
        if images.labels is None:
            return images
        labels = np.array([new.get(str(cell), "") for cell in images.labels.tolist()])
        # As declared classes, names that hold a comma are no tags.
        return replace(images, labels=labels, label_column=None, remarks=(*images.remarks, remark))

    return list(map(named, sets)), names


def _namings(file: Found, codes: set[str]) -> list[Naming]:
    """Each way in which a file gives names to codes. There is none if it is another kind of file."""
    if stamp(file.file)[0] <= _MOST_BYTES:
        with suppress(InputError, OSError, ValueError, RecursionError):
            text = canonical(decode_text(read_bytes(file.file), file.path))
            found = _of_json(text, codes) if file.suffix == ".json" else _of_text(text, codes, file.suffix)
            return [{_plain(code): name for code, name in each.items()} for each in found if _is_naming(each)]
    return []


def _of_json(text: str, codes: set[str]) -> Iterator[Naming]:
    content = json.loads(text)
    if isinstance(content, list):
        yield _by_position(list(map(str, content)), codes)
    elif isinstance(content, dict):
        yield {
            key: str(name[-1] if name and isinstance(name, list) else name) for key, name in content.items()
        }
        yield {str(code): name for name, code in content.items()}


def _of_text(text: str, codes: set[str], suffix: str) -> Iterator[Naming]:
    lines = [line.strip() for line in re.sub(r"(?m)^# .*$\n?", "", text).strip().splitlines()]
    pairs = [re.fullmatch(r"(\d+|n\d{8})(?:[ \t]+|[:.] +)([^\t]+)", line) for line in lines if line]
    if all(pairs):
        yield {pair[1]: pair[2] for pair in pairs if pair}
        return
    pairs = [re.fullmatch(r"(.*[^\s:=,;])[ :=]+(\d+)", line) for line in lines if line]
    naming = {_plain(pair[2]): pair[1] for pair in pairs if pair}
    if len(set(naming.values())) == len(pairs) and naming.keys() >= set(map(_plain, codes)):
        yield naming
        return
    if not any(_CODE.fullmatch(cell.strip(' "')) for line in lines[:3] for cell in re.split("[,;\t]", line)):
        if _HEADING.fullmatch(column_key(lines[0])):
            yield _by_position(lines[1:], codes)
        # In a table with one line to spare, that may be an unknown heading or a class without images.
        if suffix not in (".csv", ".tsv") or len(lines) != len(codes) + 1:
            yield _by_position(lines, codes)
        return
    table = read_table(text, "", lambda _: False, "", lambda row: any(map(_CODE.fullmatch, row)), ",;\t")
    columns = [table.column(at) for at in range(min(len(table.header), _MOST_COLUMNS))]
    taken = set()
    # Each column of codes goes with the nearest column that says the same in words.
    for code, name in sorted(permutations(range(len(columns)), 2), key=lambda pair: abs(pair[0] - pair[1])):
        rows = set(zip(columns[code], columns[name], strict=True))
        naming = dict(rows)
        if code not in taken and len(rows) == len(naming) == len(set(columns[name])) and _is_naming(naming):
            taken.add(code)
            yield naming


def _by_position(names: list[str], codes: set[str]) -> Naming:
    """A plain list counts from 0 or from 1. It names nothing unless the codes show which."""
    numbers = {int(code) for code in codes if code.isdecimal()}
    first = 0 if 0 in numbers else 1 if len(names) in numbers else None
    return {} if first is None else {str(at): name for at, name in enumerate(names, first)}


def _is_naming(naming: Naming) -> bool:
    names = naming.values()
    are_words = all(names) and not any(map(has_image_ending, names)) and not all(map(_CODE.fullmatch, names))
    return are_words and all(map(_CODE.fullmatch, naming)) and not any(name[0] in "{[/" for name in names)


def _plain(code: str) -> str:
    return code.lstrip("0") or "0"
