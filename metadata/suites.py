"""The definition of a suite: public data sets, each pinned to a commit of its publisher's repository."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from ..zoo.reader import Count, matching
from .schema import PACKAGE, READER

_Address = Annotated[str, matching(r"https?://\S+", "an http(s) address")]
_Commit = Annotated[str, matching(r"[0-9a-f]{40}", "a commit of 40 hex digits")]
_Inside = Annotated[str, matching(r"(?![/\\]|.*(\.\.|:)).+", "a path within the repository")]


@dataclass(frozen=True, kw_only=True)
class SuiteSet:
    """One data set. `metadata/suite.yaml` explains each field."""

    kind: str
    about: str
    makers: str
    terms: str
    source: _Address
    commit: _Commit
    data: _Inside
    test: _Inside | None = None
    options: dict[str, str] = field(default_factory=dict)
    images: Count
    seed: int


@dataclass(frozen=True)
class Suite:
    """The `encoders` to measure by default, and the data `sets` by name."""

    encoders: tuple[str, ...]
    sets: dict[str, SuiteSet]


def suite(path: str | Path | None = None) -> Suite:
    """The data sets of the measured table, or of a suite of your own.

    Args:
        path: A file like `metadata/suite.yaml`. By default that one.

    Returns:
        Its `encoders`, and its `sets` by name, each with its `kind`, `source` and `commit`.

    Examples:
        >>> metadata.suite().sets["groceries"].kind
        'fine-grained'
    """
    file = PACKAGE / "suite.yaml" if path is None else Path(path).expanduser()
    return READER.build(Suite, READER.read(file), f"{file}: ")
