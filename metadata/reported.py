"""ImageNet errors that publishers report for encoders newer than the study. No study table holds them."""

import fnmatch
from dataclasses import dataclass

from .catalog import designs
from .schema import READER
from .study import PUBLISHED


@dataclass(frozen=True)
class Reported:
    """A linear probe's `error` on ImageNet in percent, where it was reported, and how it was measured."""

    error: float
    source: str
    protocol: str


@dataclass(frozen=True)
class _Report:
    encoders: tuple[str, ...]
    source: str
    protocol: str


@dataclass(frozen=True)
class _Reports:
    reports: tuple[_Report, ...]


def reported_errors() -> dict[str, Reported]:
    """The linear-probe errors on ImageNet that the publishers of newer encoders report.

    Returns:
        By encoder, the error with its source. Publishers tune more than the study did, which favours them.

    Examples:
        >>> metadata.reported_errors()["dinov2_vits14"].error
        18.9
    """
    path, records = PUBLISHED / "reported.yaml", designs()
    return {
        name: Reported(round(100 - float(records[name].top1 or "nan"), 3), report.source, report.protocol)
        for report in READER.build(_Reports, READER.read(path), f"{path}: ").reports
        for pattern in report.encoders
        for name in fnmatch.filter(records, pattern)
    }
