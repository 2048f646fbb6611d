"""Errors that others have published for the zoo's encoders, each with its protocol and its source."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from .errors import MetadataError
from .schema import PACKAGE, READER, Amount, Percent
from .study import PUBLISHED

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class _Source:
    title: str
    credit: str
    address: str
    protocol: str
    datasets: dict[str, str]
    errors: dict[str, dict[str, tuple[Percent | None, ...]]]


def others_df() -> "pd.DataFrame":
    """The errors that three studies of others give, in percent. They compare only within a source and probe.

    Returns:
        A row for each `source`, `probe`, `encoder` and `dataset`, with the `kind` of data, the `error`, and
        the source's `protocol`, `credit` and `address`. An encoder is named with the read-out that was
        probed.

    Examples:
        >>> metadata.others_df().query("source == 'MIEB' and dataset == 'CIFAR-10'").nsmallest(3, "error")
    """
    import pandas as pd

    rows = []
    for path in sorted((PUBLISHED / "others").glob("*.yaml")):
        source = READER.build(_Source, READER.read(path), f"{path}: ")
        facts = {"protocol": source.protocol, "credit": source.credit, "address": source.address}
        for probe, encoders in source.errors.items():
            for encoder, errors in encoders.items():
                if len(errors) != len(source.datasets):
                    raise MetadataError(f"{path}: errors.{probe}.{encoder}: expected one for each data set.")
                named = {"source": source.title, "probe": probe, "encoder": encoder}
                rows += [
                    named | {"dataset": dataset, "kind": kind, "error": error} | facts
                    for (dataset, kind), error in zip(source.datasets.items(), errors, strict=True)
                    if error is not None
                ]
    return pd.DataFrame(rows)


def costs() -> dict[str, float]:
    """What one image costs, for each architecture of the zoo at each size that it was published at.

    Returns:
        By `ARCHITECTURE@SIDE`, the billions of floating-point operations in a forward pass.

    Examples:
        >>> round(metadata.costs()["rn50@224"])
        8
    """
    path = PACKAGE / "costs.yaml"
    return READER.build(dict[str, Amount], READER.read(path), f"{path}: ")
