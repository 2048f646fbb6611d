"""The figures of Dubois, Hashimoto and Liang (ICML 2023), and what is known to be wrong with their table.

Nothing in riskzoo writes to `published/`.
"""

import dataclasses
import fnmatch
import functools
import json
from dataclasses import dataclass
from typing import Any, Literal

from .catalog import designs
from .choices import Design
from .schema import PACKAGE, READER

PUBLISHED = PACKAGE / "published"


@dataclass(frozen=True)
class Erratum:
    """A design fact that the study has wrong, or writes otherwise. The records hold the correction."""

    encoders: tuple[str, ...]  # lower-case names or wildcards
    published: dict[str, Any]  # field -> the study's value
    reason: str


@dataclass(frozen=True)
class Doubt:
    """A reason to distrust some of a row's measured figures, which stay as published."""

    encoders: tuple[str, ...]
    group: Literal["metrics", "statistics"]
    reason: str


@dataclass(frozen=True)
class Errata:
    """What riskzoo corrects in the study's table, and what it only flags."""

    renamed: dict[str, str]  # a published row -> the encoder whose weights it was measured on
    corrections: tuple[Erratum, ...]
    doubts: tuple[Doubt, ...]


def errata() -> Errata:
    """The corrected design facts and the doubtful rows of the study's table, each with its reason.

    Returns:
        Its `renamed` rows, `corrections` and `doubts`.

    Examples:
        >>> metadata.errata().corrections[0].reason
    """
    path = PUBLISHED / "errata.yaml"
    return READER.build(Errata, READER.read(path), f"{path}: ")


def published_approx(name: str) -> float | None:
    """The study's approximation error on ImageNet for this encoder's network and read-out, in percent.

    Args:
        name: The encoder, in any case.

    Returns:
        The error; None where the study has no figure, or the name has no design record. Exactly 0.0 is an
        assumption that the study made for its largest networks, not a measurement.

    Examples:
        >>> metadata.published_approx("dino_rn50")
    """
    record = designs().get(name.lower())
    approx: float | None = _imagenet()["approx"].get(record.architecture_exact) if record else None
    return approx


def study_designs() -> dict[str, Design]:
    """The 200 encoders that the study describes, with the errata undone."""
    current = designs()
    names = [*_imagenet()["encoders"], *_imagenet()["baselines"]]
    undone: dict[str, dict[str, Any]] = {name: {} for name in names}
    for erratum in errata().corrections:
        for pattern in erratum.encoders:
            for name in fnmatch.filter(names, pattern):
                undone[name] |= erratum.published
    return {name: dataclasses.replace(current[name], **fields) for name, fields in undone.items()}


def figures(records: dict[str, Design], *, as_published: bool) -> dict[str, dict[str, Any]]:
    """Per encoder that the study measured, its figures by column, and `notes` on how far to trust them."""
    table, known = _imagenet(), errata()
    rows, doubts = {}, known.doubts
    for published, parts in table["encoders"].items():
        name = published if as_published else known.renamed.get(published, published)
        row = {"approx": table["approx"].get(records[name].architecture_exact)}
        for part, values in parts.items():
            row |= zip(table["columns"][part], values, strict=True)
        notes = [f"Doubtful {doubt.group}: {doubt.reason}" for doubt in doubts if name in doubt.encoders]
        if row["approx"] == 0:
            notes.append("approx was assumed to be 0, not measured.")
        notes += [
            f"A negative {part} was raised to 0." for part in ("usability", "enc_gen") if row[part] == 0
        ]
        rows[name] = row | {"notes": " ".join(notes) or None}
    return rows


def published_setting(name: str, risk: float) -> dict[str, Any]:
    """The facts of a row of the study's table that it has no column for, such as the sizes of the data.

    Args:
        name: The encoder, in lower case.
        risk: The row's error in percent.

    Returns:
        The facts. There are none unless `risk` is the error that the study gives for this encoder.

    Examples:
        >>> metadata.published_setting("dino_rn50", risk=1.0)
        {}
    """
    table, name = _imagenet(), _published_names().get(name, name)
    row = table["encoders"].get(name)
    if row is None or not abs(row["errors"][0] - risk) < 1e-5:
        return {}
    unsaid: dict[str, Any] = table["setting"] | table["before_clipping"].get(name, {})
    return unsaid


@functools.cache
def _published_names() -> dict[str, str]:
    return {new: old for old, new in errata().renamed.items()}


@functools.cache
def _imagenet() -> Any:
    # JSON, because it is read fifty times faster than YAML and nobody edits it.
    return json.loads((PUBLISHED / "imagenet.json").read_bytes())
