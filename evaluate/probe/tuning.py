"""Choosing a probe's penalty on held-out training rows, and fitting it. Features are standardised."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..data.labels import Labels
from ..data.splits import folds, group_folds, hold_out
from ..numerics.arrays import Array, Indices, generator
from .axes import Axes
from .fitting import Probe, unscaled
from .objective import score
from .rows import Rows
from .solver import Path

PENALTIES = 10.0 ** np.arange(1, -7.5, -0.5)
# For data with a single row of most classes, which leave nothing to hold out.
UNTUNED_PENALTY = 0.1
FOLDS = 5
MAX_CROSS_VALIDATED_ROWS = 5_000
MAX_HELD_OUT_ROWS = 50_000
# Held-out errors need less than the final probe's accuracy. With fewer rows than dimensions they need more of
# it, since only the penalty holds the weights along the held-out rows' own axes.
_TOLERANCE, _WIDE_TOLERANCE = 5e-3, 1e-3
_PATIENCE = 2


@dataclass(frozen=True, eq=False)
class Fitted:
    """A probe for each problem of `axes`, with its penalty."""

    axes: Axes
    raw: Tensor
    l2: Array
    converged: bool
    iterations: int

    def wrong(self, rows: Rows) -> Array:
        """Which of its problem's `rows` each probe gets wrong, (problems, rows)."""
        return score(rows, self.raw)[0]

    def probe(self, classes: Array) -> Probe:
        """The first probe, on the features as given. Its `l2` is the penalty on standardised ones."""
        weight, bias = unscaled(self.raw[0], self.axes.rows.scaling)
        return Probe(weight, bias, classes, float(self.l2[0]), self.converged, self.iterations)

    def refit(self, rows: Rows) -> "Fitted":
        """The probes on more rows under the same prior, that is, with the same penalty times rows."""
        return fit(self.axes.on(rows), self.l2 * self.axes.rows.shape[1] / rows.shape[1], self.raw)


@dataclass(frozen=True, eq=False)
class Tuned:
    """What `tune_probe` fits.

    Attributes:
        probe: The probe on all rows, for the features as they were given.
        final: The same, in the solver's terms.
        first: The probe on all but the rows `aside`, which it has never seen.
        held_out_rows: The rows that were held out in turn to choose the penalty.
        held_out_wrong: Which of them the chosen penalty got wrong.
    """

    probe: Probe
    final: Fitted
    first: Fitted
    aside: Indices
    held_out_rows: Indices
    held_out_wrong: Array

    @property
    def held_out_error(self) -> float | None:
        """In percent, under the metric; None where no row could be held out."""
        if not len(self.held_out_wrong):
            return None
        weights = self.final.axes.rows.take(self.held_out_rows).weights[0]
        return 100 * float(np.average(self.held_out_wrong, weights=weights))


def tune_probe(X: Array, labels: Labels, *, n_test: int = 0, seed: int = 0, device: str = "auto") -> Tuned:
    """The tuned probe on these features. Every command gets its probe from here.

    Where `n_test` test images will judge the probe, as many training rows, and at most half, are set aside
    while the penalty is chosen. They can then test a probe as cleanly as the test images do.
    """
    rows = Rows.standard(X, labels, device)
    rng, kept, aside = generator(seed), rows.index[0], rows.index[0, :0]
    if n_test:
        kept, aside = hold_out(labels.y, min(n_test, len(X) // 2), rng, labels.groups)
    first, held_out, wrong = tune(rows.take(kept), rng)
    final = first.refit(rows) if len(aside) else first
    return Tuned(final.probe(labels.classes), final, first, aside, held_out[0], wrong[0])


def tune(rows: Rows, rng: np.random.Generator) -> tuple[Fitted, Indices, Array]:
    """Each problem's probe, its held-out rows, and which of these the chosen penalty got wrong.

    No label outside a problem is used.
    """
    problems, n, _ = rows.shape
    y = rows.y[rows.index]
    split = validation_folds(y, rng) if rows.groups is None else _group_folds(y, rows.groups[rows.index], rng)
    if split is None:
        nothing = rows.index[:, :0]
        return fit(Axes.of(rows), np.full(problems, UNTUNED_PENALTY)), nothing, nothing.astype(bool)
    kept, positions = map(np.stack, split)
    held = np.take_along_axis(rows.index[:, None], positions, 2)
    axes = Axes.of(rows)
    l2, start, wrong = _descend(axes.folds(kept), rows.take(held.reshape(-1, held.shape[2])), problems)
    return fit(axes, l2 * kept.shape[2] / n, start), held.reshape(problems, -1), wrong


def cross_validate(fitted: Fitted, folds: Sequence[Indices]) -> tuple[Array, bool]:
    """Which rows a probe under the same prior gets wrong when their fold is left out, and if all converged.

    The folds may differ in size. No probe starts from `fitted`, which has seen the rows that it would test.
    """
    rows = fitted.axes.rows
    _, n, d = rows.shape
    wrong, converged = np.zeros(n, dtype=bool), True
    for fold in folds:
        kept = np.delete(np.arange(n), fold)
        axes = fitted.axes.folds(kept[None, None])
        path = Path(axes, _TOLERANCE if len(kept) > d else _WIDE_TOLERANCE)
        solution = path.solve(float(fitted.l2[0]) * n / len(kept))
        wrong[fold] = score(rows.take(rows.index[0, fold]), axes.raw(solution.theta))[0][0]
        converged &= bool(solution.converged)
    return wrong, converged


def _descend(axes: Axes, held: Rows, problems: int) -> tuple[Array, Tensor, Array]:
    """Lower the penalty by half decades until neither the held-out error nor its loss improves.

    The fewest errors under the metric win, and the lower loss breaks a tie. Returns each problem's penalty,
    the mean of its folds' probes, and their mistakes.
    """
    _, n, d = axes.rows.shape
    path = Path(axes, _TOLERANCE if n > d else _WIDE_TOLERANCE)
    fewest, their_loss, lowest = np.full((3, problems), np.inf)
    l2, idle = np.zeros((2, problems))
    probes = torch.zeros(problems, held.classes, d + 1, device=held.device)
    mistakes = np.zeros((problems, held.index.size // problems), dtype=bool)
    weights = held.take(held.index.reshape(problems, -1)).weights
    # The more rows per dimension, the smaller the best penalty; passes far above it would be wasted.
    for penalty in PENALTIES[np.less_equal(PENALTIES, max(100 * d / n, 1e-2))]:
        raw = axes.raw(path.solve(penalty).theta)
        wrong, loss = (part.reshape(problems, -1) for part in score(held, raw))
        errors, loss, active = (wrong * weights).sum(1), loss.mean(1), idle < _PATIENCE
        best = active & ((errors < fewest) | ((errors == fewest) & (loss < their_loss)))
        improved = (errors < fewest) | (loss < np.minimum(0.999 * lowest, lowest - 1e-4))
        idle, lowest = np.where(active & improved, 0, idle + 1), np.minimum(lowest, loss)
        fewest[best], their_loss[best], l2[best], mistakes[best] = (
            errors[best],
            loss[best],
            penalty,
            wrong[best],
        )
        probes[best] = raw.unflatten(0, (problems, -1)).mean(1)[best]
        if (idle >= _PATIENCE).all():
            break
    return l2, probes, mistakes


def validation_folds(y: Indices, rng: np.random.Generator) -> tuple[list[Indices], list[Indices]] | None:
    """For each row of labels in `y`, the positions kept and held out in each fold; None if too few can be.

    Small problems are cross-validated; large ones hold out a fifth once.
    """
    counts = [np.bincount(labels) for labels in y]
    count = min(FOLDS, *(int(np.median(some[some > 0])) for some in counts))
    if count < 2:
        return None
    size = min(MAX_HELD_OUT_ROWS, *(some[some > 1].sum() // count for some in counts))
    pairs = [
        folds(labels, count if len(labels) <= MAX_CROSS_VALIDATED_ROWS else 1, size, rng) for labels in y
    ]
    return [kept for kept, _ in pairs], [held for _, held in pairs]


def _group_folds(
    y: Indices, groups: Indices, rng: np.random.Generator
) -> tuple[list[Indices], list[Indices]] | None:
    """`validation_folds` with groups apart. The solver needs folds of one size, so they are cut to that."""
    count = min(FOLDS, *(len(np.unique(some)) for some in groups))
    if count < 2 or min(np.median(np.unique(labels, return_counts=True)[1]) for labels in y) < 2:
        return None
    numbers = np.stack([group_folds(*problem, count, rng) for problem in zip(y, groups, strict=True)])
    is_held = numbers[:, None] == np.arange(count if y.shape[1] <= MAX_CROSS_VALIDATED_ROWS else 1)[:, None]

    def positions(chosen: Array) -> list[Indices]:
        return list(np.sort(np.argsort(rng.random(chosen.shape) - chosen)[..., : chosen.sum(2).min()]))

    return positions(~is_held), positions(is_held)


def fit(axes: Axes, l2: Array, start: Tensor | None = None) -> Fitted:
    """Each problem's probe at its own penalty, from the `raw` parameters in `start`."""
    solution = Path(axes).solve(torch.from_numpy(l2), None if start is None else axes.theta(start))
    return Fitted(axes, axes.raw(solution.theta), l2, bool(solution.converged.all()), solution.iterations)
