"""A measured result beside its saved record, or beside the study's figures."""

import math
from dataclasses import dataclass, replace

from ... import metadata, zoo
from ...metadata import Result

# The share by which a statistic or score may move; errors are judged in points.
RELATIVE_TOLERANCE = 0.02
_FACTS = ("settings", "data_fingerprint", "weights_digest")


@dataclass(frozen=True)
class Pair:
    """One figure, as `expected` and as `measured`; None where it is missing."""

    figure: str
    expected: float | str | None
    measured: float | str | None


def drift(saved: Result | None, measured: Result, points: float) -> list[Pair]:
    """The figures that moved by more than the tolerance, and whatever differs in how they were made."""
    if saved is None:
        return [Pair("record", None, "measured")]
    facts = [
        Pair(name, getattr(saved.provenance, name), getattr(measured.provenance, name)) for name in _FACTS
    ]
    return [
        *(pair for pair in facts if pair.expected != pair.measured),
        *_moved(_errors(saved), _errors(measured), 0, points),
        *_moved(
            saved.statistics | saved.selection,
            measured.statistics | measured.selection,
            RELATIVE_TOLERANCE,
            1e-4,
        ),
    ]


def beside_published(measured: Result) -> list[Pair]:
    """Each figure that the study also gives for this encoder on ImageNet."""
    published = metadata.results_df()
    name = str(replace(zoo.parse_spec(measured.encoder), image_size=None))
    if name not in published.index:
        return []
    theirs, ours = published.loc[name], metadata.tabulate([measured], is_multiindex=True).iloc[0]
    return [
        Pair(name, float(theirs[group, name]), float(ours[group, name]))
        for group, name in theirs.dropna().index.intersection(ours.dropna().index)
        if group in ("risk_decomposition", "metrics", "statistics")
    ]


def _errors(result: Result) -> dict[str, float | None]:
    parts = {name: getattr(result, name) for name in ("approx", "usability", "probe_gen", "enc_gen", "risk")}
    return {name: part and part.value for name, part in parts.items()} | {
        budget: point.error for budget, point in result.few_shot.items()
    }


def _moved(
    old: dict[str, float | None], new: dict[str, float | None], share: float, amount: float
) -> list[Pair]:
    def is_same(first: float | None, second: float | None) -> bool:
        first, second = (None if value is None or math.isnan(value) else value for value in (first, second))
        if first is None or second is None:
            return first is second
        return math.isclose(first, second, rel_tol=share, abs_tol=amount)

    return [
        Pair(name, old.get(name), new.get(name))
        for name in old | new
        if not is_same(old.get(name), new.get(name))
    ]
