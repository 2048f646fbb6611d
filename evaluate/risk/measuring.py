"""The probes behind a decomposition, and their errors, by either estimator."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.labels import Labels
from ..errors import InputError
from ..numerics.arrays import Array
from ..probe.axes import Axes
from ..probe.rows import Rows
from ..probe.tuning import FOLDS, Fitted, Tuned, cross_validate, fit, tune_probe
from ..probe.unpenalised import best_fit
from .components import Rate, Risks
from .counting import WIDENING, beats_guessing, count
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


def measure_curve(tuned: Tuned, labels: Labels, risk: Rate, seed: int) -> Measurement:
    """The floor and the held-out error that stand beside `risk`, from cross-validation over all rows."""
    _check_held_out(tuned, labels)
    final, fold = tuned.final, labels.folds(FOLDS, seed)
    folds = [np.flatnonzero(fold == number) for number in np.unique(fold)]
    wrong, converged = cross_validate(final, folds)
    floor, validated = estimate_floor(final.axes, folds, labels, wrong), count(wrong, labels)
    # A fold's probe lacks some of the labels, so its error is carried along the curve to all of them.
    gap = (validated.value - floor.value) * remaining(len(folds) / (len(folds) - 1))
    assert validated.n is not None
    return Measurement(
        Risks(floor, Rate(floor.value + gap, validated.n / WIDENING**2), risk),
        {"test": float(final.l2[0])},
        len(labels),
        beats_guessing(wrong, labels),
        converged and final.converged,
    )


def measure_as_studied(
    tuned: Tuned, labels: Labels, risk: Rate, *, pooled_with: tuple[Rows, Labels] | None = None
) -> Measurement:
    """The training error, and the error on the rows that tuning set aside, that stand beside `risk`.

    The alternative order also needs a probe on the training rows `pooled_with` the test rows.
    """
    _check_held_out(tuned, labels)
    train, aside = tuned.final.axes.rows, labels.take(tuned.aside)
    probes = {"held_out": tuned.first, "test": tuned.final, "training": best_fit(tuned.final)}
    wrong = tuned.first.wrong(train.take(tuned.aside))[0]
    risks = Risks(_error(probes["training"], train, labels), count(wrong, aside), risk)
    if pooled_with is not None:
        test = pooled_with[0]
        y = np.concatenate([train.y, test.y])
        both = replace(train, parts=[*train.parts, *test.parts], y=y, index=np.arange(len(y))[None])
        probes["pooled"] = best_fit(probes["test"].refit(both))
        risks = replace(risks, pooled=_error(probes["pooled"], *pooled_with))
    return Measurement(
        risks,
        {name: float(probe.l2[0]) for name, probe in probes.items()},
        tuned.first.axes.rows.shape[1],
        beats_guessing(wrong, aside),
        all(probe.converged for probe in probes.values()),
    )


def measure_floor(X: Array, labels: Labels, estimator: str, seed: int, device: str) -> tuple[Rate, bool]:
    """The floor of some features, by the given estimator, and whether its solver converged."""
    if estimator == "study":
        rows = Rows.standard(X, labels, device)
        probe = best_fit(fit(Axes.of(rows), np.array([1e-2])))
        return _error(probe, rows, labels), probe.converged
    tuned = tune_probe(X, labels, n_test=max(1, len(X) // FOLDS), seed=seed, device=device)
    measured = measure_curve(tuned, labels, Rate(0.0), seed)
    return measured.risks.floor, measured.converged


def _error(probe: Fitted, rows: Rows, labels: Labels) -> Rate:
    return count(probe.wrong(rows)[0], labels)


def _check_held_out(tuned: Tuned, labels: Labels) -> None:
    if len(tuned.aside):
        return
    if labels.groups is not None:
        raise InputError("No training group can be held out without emptying a class. Add groups.")
    raise InputError("Every class has a single training example, so none can be held out. Add examples.")
