"""The probes behind a decomposition, and their errors, by either estimator."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.labels import Labels
from ..judge.held_out import WIDENING, HeldOut
from ..judge.rates import Rate, count
from ..numerics.arrays import Array
from ..probe.axes import Axes
from ..probe.rows import Rows
from ..probe.tuning import TunedProbes, fit, tune
from ..probe.unpenalised import best_fit
from .components import Risks
from .floor import estimate_floor
from .learning_curve import remaining


@dataclass(frozen=True)
class Measurement:
    """The `risks`, the penalty behind each, and the `n_fit` rows behind the held-out one.

    `learns` is whether the probe clearly beats guessing on held-out rows.
    """

    risks: Risks
    penalties: dict[str, float]
    n_fit: int
    learns: bool
    converged: bool


def measure_curve(probe: TunedProbes, labels: Labels, risk: Rate) -> Measurement:
    """The floor and the held-out error that stand beside `risk`."""
    held_out = _held_out(probe, labels)
    measured = on_the_curve(estimate_floor(probe.axes, held_out), held_out, risk)
    return replace(
        measured, penalties={"test": float(probe.l2[0])}, converged=probe.converged and held_out.converged
    )


def on_the_curve(floor: Rate, held_out: HeldOut, risk: Rate) -> Measurement:
    """A fold's head lacks some of the labels, so its error is carried along the curve to all of them."""
    rate, rows = held_out.rate, len(held_out.everything)
    gap = (rate.value - floor.value) * remaining(rows / held_out.n_fit)
    risks = Risks(floor, rate.moved(floor.value + gap, WIDENING), risk, is_estimated=True)
    return Measurement(risks, {}, rows, held_out.learns, held_out.converged)


def measure_as_studied(
    probe: TunedProbes, labels: Labels, risk: Rate, *, pooled_with: tuple[Rows, Labels] | None = None
) -> Measurement:
    """The training error and the held-out error that stand beside `risk`.

    The alternative order also needs a probe on the training rows `pooled_with` the test rows.
    """
    held_out, train = _held_out(probe, labels), probe.axes.rows
    probes = {"test": probe, "training": best_fit(probe, labels)}
    risks = Risks(_error(probes["training"], train, labels), held_out.rate, risk)
    if pooled_with is not None:
        test, tested = pooled_with
        both = Labels.joined([labels, tested])
        rows = replace(train, parts=[*train.parts, *test.parts], y=both.strata, index=both.rows[None])
        start = fit(probe.axes.on(rows), [both], probe.l2 * len(labels) / len(both), probe.raw)
        probes["pooled"] = best_fit(start, both)
        risks = replace(risks, pooled=_error(probes["pooled"], test, tested))
    penalties = {name: float(each.l2[0]) for name, each in probes.items()}
    return Measurement(
        risks,
        {"held_out": penalties["test"] * len(labels) / held_out.n_fit} | penalties,
        round(held_out.n_fit),
        held_out.learns,
        held_out.converged and all(each.converged for each in probes.values()),
    )


def measure_floor(X: Array, labels: Labels, estimator: str, seed: int, device: str) -> tuple[Rate, bool]:
    """The floor of some features, by the given estimator, and whether its solver converged."""
    rows = Rows.standard(X, labels, device)
    if estimator == "study":
        probe = best_fit(fit(Axes.of(rows), [labels], np.array([1e-2])), labels)
        return _error(probe, rows, labels), probe.converged
    measured = measure_curve(tune(rows, [labels], seed), labels, Rate(0.0))
    return measured.risks.floor, measured.converged


def _error(probe: TunedProbes, rows: Rows, labels: Labels) -> Rate:
    return count(probe.errors(rows, labels), labels)


def _held_out(probe: TunedProbes, labels: Labels) -> HeldOut:
    if (held_out := probe.held_out[0]) is None:
        raise labels.too_few("held out")
    return held_out
