"""Linear probes along a path of penalties, judged out of fold. Features are standardised.

Classes get softmax regression, and other labels least squares.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from ..data.labels import ENOUGH_HELD_OUT, Labels
from ..judge.held_out import Descent, HeldOut, fold_weights
from ..numerics.arrays import Array, Indices
from .axes import Axes
from .objective import outputs
from .ridge import Ridge
from .rows import Rows
from .solver import Path

PENALTIES = 10.0 ** np.arange(3, -7.5, -0.5)
# For data with a single row of each class, which leave nothing to hold out.
UNTUNED_PENALTY = 0.1
# Held-out errors need less than the final probe's accuracy. With fewer rows than dimensions they need more of
# it, since only the penalty holds the weights along the held-out rows' own axes.
_TOLERANCE, _WIDE_TOLERANCE = 5e-3, 1e-3


@dataclass(frozen=True, eq=False)
class TunedProbes:
    """A probe for each problem of `axes`, with its penalty and the pass that chose it, if there was one."""

    axes: Axes
    raw: Tensor
    l2: Array
    converged: bool
    held_out: Sequence[HeldOut | None] = ()

    def errors(self, rows: Rows, labels: Labels, problem: int = 0) -> Array:
        """One probe's error on each of the `rows`, which are a single problem with these `labels`."""
        target = held.target if self.held_out and (held := self.held_out[problem]) else labels.target
        parts = outputs(rows, self.raw[problem, None])
        return labels.errors(np.concatenate([target.answers(part[0]) for part in parts]))


def tune(rows: Rows, labels: Sequence[Labels], seed: int, enough: int = ENOUGH_HELD_OUT) -> TunedProbes:
    """Each problem's probe, at the penalty with the lowest held-out loss. No label outside a problem is used.

    The final probe has the prior of the folds' probes, which is the same penalty times rows. Folds are
    held out until they have `enough` rows.
    """
    axes, folds = Axes.of(rows), [each.folds(seed, enough=enough) for each in labels]
    l2, start = np.full(len(labels), UNTUNED_PENALTY), None
    if not (count := min(map(len, folds))):
        return replace(fit(axes, labels, l2), held_out=[None] * len(labels))
    descents = [Descent() for _ in labels]
    for penalty, raw, passes in _path(axes, labels, [each[:count] for each in folds]):
        means = raw.unflatten(0, (len(labels), count)).mean(1)
        start = means if start is None else start
        for problem, (descent, held_out) in enumerate(zip(descents, passes, strict=True)):
            if descent.takes(held_out):
                l2[problem], start[problem] = penalty * held_out.n_fit / rows.shape[1], means[problem]
        if all(descent.is_over for descent in descents):
            break
    return replace(fit(axes, labels, l2, start), held_out=[descent.best for descent in descents])


def fit(axes: Axes, labels: Sequence[Labels], l2: Array, start: Tensor | None = None) -> TunedProbes:
    """Each problem's probe at its own penalty, from the `raw` parameters in `start`."""
    if not labels[0].target.is_exclusive:
        [only] = labels
        ridge = Ridge(axes, only.target.responses(only.y), only.weights, [np.arange(0)])
        return TunedProbes(axes, ridge.solve(float(l2[0])), l2, True)
    if labels[0].target.metric != "error":
        axes = axes.weighted(np.stack([each.weights for each in labels]))
    solution = Path(axes).solve(torch.from_numpy(l2), None if start is None else axes.theta(start))
    return TunedProbes(axes, axes.raw(solution.theta), l2, bool(solution.converged.all()))


def fold_outputs(rows: Rows, raw: Tensor, folds: Sequence[Indices]) -> Array:
    """What each of one problem's probes says of its own positions among that problem's rows, in turn."""
    parts = (
        outputs(rows.take(rows.index[0, held]), probe[None]) for probe, held in zip(raw, folds, strict=True)
    )
    return np.concatenate([chunk[0] for part in parts for chunk in part])


def _path(
    axes: Axes, labels: Sequence[Labels], folds: Sequence[Sequence[Indices]]
) -> Iterator[tuple[float, Tensor, list[HeldOut]]]:
    """Falling penalties, each with the probes of all folds, which are solved together, and their passes."""
    rows, (solve, highest) = axes.rows, _solver(axes, labels, folds)
    for penalty in PENALTIES[np.less_equal(PENALTIES, highest)].tolist():
        raw, converged = solve(penalty)
        problems = zip(rows.index, raw.unflatten(0, (len(labels), -1)), labels, folds, strict=True)
        yield penalty, raw, [
            HeldOut(own, held, fold_outputs(rows.take(index), probes, held), converged)
            for index, probes, own, held in problems
        ]  # fmt: skip


def _solver(
    axes: Axes, labels: Sequence[Labels], folds: Sequence[Sequence[Indices]]
) -> tuple[Callable[[float], tuple[Tensor, bool]], float]:
    """What gives every fold's probe at a penalty and says if all converged, and the penalty to start from."""
    _, n, d = axes.rows.shape
    if not labels[0].target.is_exclusive:
        ridge = Ridge(axes, labels[0].target.responses(labels[0].y), labels[0].weights, folds[0])
        return lambda penalty: (ridge.solve(penalty), True), max(1000 * d / n, 1.0)
    weighted = axes.weighted(np.concatenate([*map(fold_weights, labels, folds)]))
    path = Path(weighted, _TOLERANCE if n - len(folds[0][0]) > d else _WIDE_TOLERANCE)

    def solve(penalty: float) -> tuple[Tensor, bool]:
        solution = path.solve(penalty)
        return weighted.raw(solution.theta), bool(solution.converged.all())

    # The more rows per dimension, the smaller the best penalty; passes far above it would be wasted.
    return solve, float(np.clip(100 * d / n, 1e-2, 10))
