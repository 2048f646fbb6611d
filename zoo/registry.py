"""Finding encoders by name, from the files in `records/`. Imports no model library."""

import dataclasses
import fnmatch
import functools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from . import documents, proof
from .errors import ZooError, closest
from .schema import TIMM, Record
from .spec import Spec

TABLES = ("results_df", "metadata_df", "metadata_dict")


def _read_records(path: Path) -> Iterator[Record]:
    shared, encoders = documents.read(path, "shared", "encoders")
    file = documents.label(path)
    resolved: dict[str, dict[str, Any]] = {}
    for spelling, own in encoders.items():
        where = f"{file}: {spelling}"
        if not isinstance(own, dict):
            raise ZooError(f"{where}: expected `field: value` lines, not {own!r}.")
        like = own.pop("like", None)
        if like is not None and str(like) not in resolved:
            raise ZooError(f"{where}.like: {like!r} is not an entry above this one in the file.")
        resolved[spelling] = {**resolved.get(str(like), shared), **own, "spelling": spelling, "file": file}
        yield documents.READER.build(Record, resolved[spelling], where)


@functools.cache
def index() -> Mapping[str, Record]:
    """Each lower-case name's record, in alphabetical order."""
    found: dict[str, Record] = {}
    for path in sorted((documents.FOLDER / "records").glob("[!.]*.yaml")):
        for entry in _read_records(path):
            if entry.name in found or entry.name in TABLES:
                owner = found[entry.name].file if entry.name in found else "a table of the hub"
                raise ZooError(
                    f"{entry.place}: duplicate name, also used by {owner}. Names ignore case; choose another."
                )
            found[entry.name] = entry
    return dict(sorted(found.items()))


def record(name: str, *, checked_here: bool = False) -> Record:
    """The facts of an encoder: `dim`, `n_parameters`, `license`, `readout`, `weights` and more.

    Args:
        name: The encoder, in any case. Only a `timm/<model>` name imports a model library.
        checked_here: Give the `proof` as "real" if `riskzoo check --download` has passed on this machine.

    Returns:
        Its record.

    Examples:
        >>> zoo.record("dino_rn50").dim
        2048
    """
    key = name.strip().lower()
    if key.startswith(TIMM):
        from .timm_models import timm_record

        return timm_record(key.removeprefix(TIMM))
    if Spec(key).is_foreign:
        raise ZooError(f"The zoo has no record of {name}, which this needs. Use a zoo or timm/ name.")
    if key not in index():
        raise ZooError(f"No encoder named {name!r}.{closest(key, index()) or ' See `riskzoo list`.'}")
    entry = index()[key]
    return dataclasses.replace(entry, proof="real") if checked_here and proof.is_marked(entry) else entry


def names(
    pattern: str = "*",
    *,
    family: str | None = None,
    max_parameters: float | None = None,
    license: str | None = None,
) -> list[str]:
    """The sorted lower-case names that pass every filter. Each can be given to `load`.

    Args:
        pattern: A name with shell wildcards. Like the other filters, it ignores case.
        family: The publisher or method, with wildcards.
        max_parameters: The largest size.
        license: The SPDX id of the weights' licence, with wildcards.

    Returns:
        The names, in lower case and sorted.

    Examples:
        >>> zoo.names("dino*", max_parameters=30e6, license="apache*")
    """

    def matches(text: str | None, wanted: str | None) -> bool:
        return wanted is None or fnmatch.fnmatchcase((text or "unknown").lower(), wanted.strip().lower())

    return [
        name
        for name, entry in index().items()
        if matches(name, pattern)
        and matches(entry.family, family)
        and matches(entry.license, license)
        and (max_parameters is None or entry.n_parameters <= max_parameters)
    ]
