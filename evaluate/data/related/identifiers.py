"""Columns, folders and file names that behave like the id of a thing that was photographed several times."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from ...numerics.arrays import Array, Indices
from ..split_names import subject_folders
from .groups import CLASS_GROUPS, CLASS_SHARE, DATA_GROUPS, DATA_SHARE

# With fewer values, something is an attribute, unless its name says otherwise or each value has one class.
_MANY = 20
_PURE = 0.95
_FEW_SHOTS = 10
_HUMP = 0.35  # A rank correlation.
_MOST_NUMBERS = 4  # A stem ends at one of a name's first numbers.
_UNKNOWN = ("", "-", "-1", "?", "n/a", "na", "nan", "none", "null", "unknown")
_ID_WORDS = frozenset({
    "id", "uid", "uuid", "animal", "case", "clip", "individual", "lesion", "participant", "patient", "person",
    "scene", "sequence", "session", "slide", "specimen", "study", "subject", "user", "video",
})  # fmt: skip
_LABEL_WORDS = frozenset({
    "breed", "category", "class", "genre", "label", "labels", "species", "subcategory", "subclass", "tags",
    "type",
})  # fmt: skip
_MEASURE_WORDS = frozenset({
    "age", "angle", "area", "bytes", "count", "frame", "h", "height", "length", "price", "score", "size", "w",
    "weight", "width", "x", "xmax", "xmin", "y", "year", "ymax", "ymin",
})  # fmt: skip
_ROBOFLOW = re.compile(r"(.+)\.rf\.[0-9a-z]+\.\w+")
_NUMBERED_WORD = re.compile(r"[^\W_]*\d[^\W_]*")
_COUNTED_WORDS = re.compile(r"(\D*[^\W\d_])[\W_]+\d+\)?\.\w+")
_WORDNET = re.compile(r"n\d{8}")  # ImageNet's files start with the name of a class, which looks like an id.


def id_columns(columns: Mapping[str, Array], strata: Indices) -> Iterator[tuple[str, Array]]:
    """The name and the cells of each column that is an id, the likeliest first. An unknown cell is empty."""
    found = []
    for name, cells in columns.items():
        words = set(re.findall("[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
        cells = np.where(pd.Series(cells).str.strip().str.lower().isin(_UNKNOWN), "", cells)
        is_named = bool(words & _ID_WORDS) and not words & _MEASURE_WORDS
        if words & _LABEL_WORDS or (not is_named and (words & _MEASURE_WORDS or _is_measure(cells))):
            continue
        if _is_id(cells, strata, is_named):
            found.append(((not is_named, -len(set(cells)), name), cells))
    for (*_, name), cells in sorted(found, key=lambda each: each[0]):
        yield name, cells


def id_folders(paths: Sequence[str], strata: Indices) -> Array | None:
    """Each image's folder at the highest level where folders are ids; None if they are at no level."""
    folders = [subject_folders(path) for path in paths]
    depths = {len(parts) for parts, stratum in zip(folders, strata, strict=True) if stratum >= 0}
    for depth in range(1, max(depths, default=0) + 1):
        whole = _texts(["/".join(parts[:depth]) if len(parts) >= depth else "" for parts in folders])
        names = _texts([parts[depth - 1] if len(parts) >= depth else "" for parts in folders])
        distinct = set(names[strata >= 0]) - {""}
        is_numbered = 2 * sum(bool(re.search(r"\d", name)) for name in distinct) > len(distinct)
        # Words at uneven depths are a tree of kinds: Fruit/Banana beside Fruit/Apple/Golden-Delicious.
        if not is_numbered and len(depths) > 1:
            continue
        # Every class may count its clips from 1, but a few words that recur in each are views or domains.
        names_fit = not _follows_labels(names, strata) if is_numbered else _is_id(names, strata)
        if names_fit and _is_id(whole, strata):
            return whole
    return None


def id_stems(paths: Sequence[str], strata: Indices) -> Array | None:
    """The shortest starts of the files' names that are ids; None if no start is."""
    names = _texts([PurePosixPath(path).name.lower() for path in paths])
    starts = [_starts(name) for name in names]
    schemes = pd.factorize(_texts([_scheme(name) for name in names]))[0]
    for number in range(_MOST_NUMBERS):
        stems = _texts([each[min(number, len(each) - 1)] if each else "" for each in starts])
        # In data from several sources, one source may start its names with the number of their class.
        for scheme in np.flatnonzero(np.bincount(schemes) > 1):
            if _names_classes(stems[own := schemes == scheme], strata[own]):
                stems[own] = ""
        # Files with just the same name, as 0001.jpg in every class, share a counter and no subject.
        is_shared = pd.Series(names).groupby(stems).transform("nunique").to_numpy() > 1
        stems = np.where(is_shared | ~pd.Series(stems).duplicated(keep=False), stems, "")
        if _is_id(stems, strata) and not _is_measure(stems):
            return stems
    # Words before a counter are classes, kinds or cameras, unless they are many and rare: ada_lovelace_1.jpg.
    words = _texts([found[1] if (found := _COUNTED_WORDS.fullmatch(name)) else "" for name in names])
    sizes = pd.Series(words[words != ""]).value_counts()
    return words if len(sizes) >= _MANY and sizes.median() <= _FEW_SHOTS and _is_id(words, strata) else None


def _starts(name: str) -> list[str]:
    """The name up to each of its numbers. Roboflow keeps the whole name of the original, and adds a hash."""
    if exported := _ROBOFLOW.fullmatch(name):
        whole, name = [exported[1]], exported[1]
    else:
        whole, name = [], name.rpartition(".")[0] or name
    ends = [word.end() for word in _NUMBERED_WORD.finditer(name) if not _WORDNET.fullmatch(word[0])]
    return [name[:end] for end in ends][: _MOST_NUMBERS - len(whole)] + whole


def _scheme(name: str) -> str:
    """What kinds of numbers the name has, which tells apart the sources that name files in different ways."""
    words = _NUMBERED_WORD.findall(name)[:_MOST_NUMBERS]
    return "".join("0" if word.isdigit() else "n" if _WORDNET.fullmatch(word) else "x" for word in words)


def _names_classes(values: Array, strata: Indices) -> bool:
    """Whether each of several classes has one value, and each value one class."""
    pairs = _table(values, strata).drop_duplicates()
    return len(pairs) > 1 and pairs.value.is_unique and pairs.stratum.is_unique


def _is_id(values: Array, strata: Indices, is_named: bool = False) -> bool:
    """Whether the values are many, some recur, none is common, and they are no other form of the labels."""
    table = _table(values, strata)
    sizes = table.groupby("value").size()
    if len(sizes) < DATA_GROUPS or len(set(values) - {""}) == np.count_nonzero(values != ""):
        return False
    if sizes.max() > DATA_SHARE * np.count_nonzero(strata >= 0) or _follows_labels(values, strata):
        return False
    commonest = table.value_counts().groupby("value").max()
    is_pure = table.stratum.nunique() > 1 and commonest.sum() >= _PURE * len(table)
    return bool(is_named or is_pure or len(sizes) >= _MANY)


def _follows_labels(values: Array, strata: Indices) -> bool:
    """Whether most images are in classes that these values would swallow."""
    counts = _table(values, strata).value_counts().groupby("stratum").agg(["max", "size", "sum"])
    is_swallowed = (counts["max"] > CLASS_SHARE * counts["sum"]) | (counts["size"] < CLASS_GROUPS)
    return bool(2 * counts["sum"][is_swallowed].sum() > counts["sum"].sum())


def _is_measure(values: Array) -> bool:
    """Whether the values are numbers with fractions, or whole ones of which the middle ones are commonest."""
    numbers = pd.to_numeric(pd.Series(values[values != ""]), errors="coerce")
    if numbers.isna().any():
        return False
    if (numbers % 1 != 0).any():
        return True
    counts = numbers.value_counts().sort_index().reset_index(drop=True)
    if len(counts) < _MANY or counts.nunique() == 1:
        return False
    centrality = pd.Series(-np.abs(np.arange(len(counts)) - (len(counts) - 1) / 2))
    # Among few ids, the middle ones may be the commonest by chance.
    return bool(counts.rank().corr(centrality.rank()) > max(_HUMP, 3 / np.sqrt(len(counts))))


def _table(values: Array, strata: Indices) -> pd.DataFrame:
    """The images that have both a value and a stratum."""
    known = (values != "") & (strata >= 0)
    return pd.DataFrame({"value": pd.factorize(values[known])[0], "stratum": strata[known]})


def _texts(values: list[str]) -> Array:
    """As objects, since an array of strings gives every one the room of the longest."""
    return np.array(values, dtype=object)
