"""The Judge: one pass over the folds. The penalty, the calibration and every verdict read its result."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.labels import Labels
from ..numerics.arrays import Array, Indices
from ..targets.base import Target
from .rates import Rate, beats_guessing, count, standard_error

# A cross-validated error strays further from the test error than its number of rows suggests, since the
# folds' heads share rows and none is the final head. The factor was chosen on CIFAR-10 and Fashion-MNIST.
WIDENING = 1.25
# A descent ends once so many steps in a row have each gained less than this share of the loss.
_PATIENCE, _SMALL_GAIN = 2, 0.01


@dataclass(frozen=True, eq=False)
class HeldOut:
    """What heads said of rows that they had not seen.

    Attributes:
        everything: The labels of all training rows.
        folds: The rows that each head was kept from.
        outputs: What it said of them, fold after fold.
    """

    everything: Labels
    folds: Sequence[Indices]
    outputs: Array
    converged: bool = True

    @cached_property
    def rows(self) -> Indices:
        """The row behind each of the outputs."""
        return np.concatenate(self.folds)

    @cached_property
    def labels(self) -> Labels:
        """Their labels."""
        return self.everything.take(self.rows)

    @cached_property
    def target(self) -> Target:
        """The target, calibrated on these outputs."""
        return self.labels.target.calibrated(self.outputs, self.labels.y)

    @cached_property
    def errors(self) -> Array:
        """Each row's error."""
        return self.labels.errors(self.target.answers(self.outputs))

    @cached_property
    def losses(self) -> Array:
        """Each row's loss after calibration."""
        return self.target.surprise(self.outputs, self.labels.y)

    @property
    def error(self) -> float:
        """The held-out error, under the metric."""
        return self.labels.mean(self.errors)

    @property
    def loss(self) -> float:
        """The held-out loss, under the metric."""
        return self.labels.mean(self.losses)

    @property
    def rate(self) -> Rate:
        """The error with its interval, as a count on these rows."""
        return count(self.errors, self.labels)

    @property
    def learns(self) -> bool:
        """Whether the heads clearly beat guessing."""
        return beats_guessing(self.errors, self.labels)

    @property
    def n_fit(self) -> float:
        """The mean number of rows that a head was trained on."""
        return len(self.everything) - len(self.rows) / len(self.folds)

    def leads(self, other: "HeldOut", *, errors: float = 0.5, share: float = 0.0) -> bool:
        """Whether its loss on the same rows is lower by so many standard `errors`, and by this `share`."""
        lead = other.losses - self.losses
        return self.labels.mean(lead) > max(errors * standard_error(lead, self.labels), share * other.loss)

    def first(self, folds: int) -> "HeldOut":
        """The same on the first folds alone, to compare with a head that was too dear to train on all."""
        kept = self.folds[:folds]
        return replace(self, folds=kept, outputs=self.outputs[: sum(map(len, kept))])


def out_of_fold(
    labels: Labels,
    folds: Iterable[Indices],
    outputs: Callable[[Indices, Indices], Array],
    kept: Sequence[Indices] | None = None,
) -> HeldOut:
    """The pass. `outputs(kept, held)` trains on the first rows, and says what it makes of the second.

    By default a fold keeps all the rows that it does not hold out.
    """
    folds = list(folds)
    kept = kept or [rest(labels, held) for held in folds]
    return HeldOut(labels, folds, np.concatenate([*map(outputs, kept, folds)]))


def rest(labels: Labels, held: Indices) -> Indices:
    """The rows that a fold trains on."""
    return np.delete(labels.rows, held)


def fold_weights(labels: Labels, folds: Sequence[Indices]) -> Array:
    """What each row counts for in each fold's training, (folds, rows). It is 0 for the rows held out."""
    weights = np.zeros((len(folds), len(labels)), np.float32)
    for row, held in zip(weights, folds, strict=True):
        kept = rest(labels, held)
        row[kept] = labels.take(kept).weights * len(labels) / len(kept)
    return weights


class Descent:
    """Follows ever more flexible settings of one learner, and keeps the one with the lowest held-out loss."""

    def __init__(self) -> None:
        self.best: HeldOut | None = None
        self._idle, self._gain = 0, 0.0

    @property
    def is_over(self) -> bool:
        """Whether the latest settings have gained too little to try more."""
        return self._idle >= _PATIENCE

    def takes(self, held_out: HeldOut) -> bool:
        """Judge the next setting, and say whether it is the best so far."""
        if self.is_over:
            return False
        gain = np.inf if self.best is None else 1 - held_out.loss / max(self.best.loss, 1e-300)
        # While a strong penalty only scales the outputs, the gains are small but growing.
        is_idle = gain < _SMALL_GAIN and gain <= max(self._gain, 1e-6)
        self._idle, self._gain = self._idle + 1 if is_idle else 0, gain
        if gain > 0:
            self.best = held_out
        return self.best is held_out
