"""The Learner: how a head is trained, what it reads, and what that costs."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np
from torch import nn

from ..data.labels import ENOUGH_HELD_OUT, FOLDS, Labels
from ..features.specs import Weights
from ..judge.held_out import HeldOut, out_of_fold, rest
from ..numerics.arrays import Array, Indices
from .head import Head


@dataclass(frozen=True, eq=False)
class Trained:
    """A head, the pass that judged its learner, and the encoder's `weights` if those were trained too."""

    head: Head
    held_out: HeldOut | None = None
    weights: Weights | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Learner(ABC):
    """One way to train a head. Its `inputs` have a row for each label, and hold what it `reads`.

    The pass that judges it ends once `enough` rows have been held out.
    """

    seed: int = 0
    device: str = "auto"
    enough: int = ENOUGH_HELD_OUT

    kind: ClassVar[str]
    reads: ClassVar[str] = "features"
    # A learner that is dear to train is judged on fewer of the folds.
    most_folds: ClassVar[int] = FOLDS

    @abstractmethod
    def train(self, inputs: Any, labels: Labels, rows: Indices) -> Trained:
        """The head from these rows alone."""

    @abstractmethod
    def seconds(self, rows: int, outputs: int = 1) -> float:
        """A generous guess at the time that judging takes, on so many rows with so many classes or tags."""

    @staticmethod
    def body(settings: Mapping[str, Any]) -> nn.Module | None:
        """The untrained layers before the last, which a stored head's weights fill."""
        return None

    def extended(self, head: Head, inputs: Sequence[Any], labels: Sequence[Labels]) -> Head:
        """A head that was trained on the first part, after it has learnt from all the parts."""
        joined = Labels.joined(labels)
        return self.train(np.concatenate(inputs), joined, joined.rows).head

    def summary(self, inputs: Array) -> Array:
        """One vector for each row, by which rows can be compared."""
        return inputs

    def judge(self, inputs: Any, labels: Labels) -> HeldOut | None:
        """The out-of-fold pass; None if no row can be held out."""
        folds = labels.folds(self.seed, enough=self.enough)[: self.most_folds]
        return self.judge_on(inputs, labels, [rest(labels, held) for held in folds], folds) if folds else None

    def judge_on(
        self, inputs: Any, labels: Labels, kept: Sequence[Indices], folds: Sequence[Indices]
    ) -> HeldOut:
        """The pass in which each fold's head is trained on these `kept` rows."""
        return out_of_fold(labels, folds, partial(self.outputs, inputs, labels), kept)

    def outputs(self, inputs: Any, labels: Labels, kept: Indices, held: Indices) -> Array:
        """What a head that was trained on the `kept` rows says of the `held` ones."""
        return self.train(inputs, labels, kept).head.outputs(inputs[held])

    def fit(self, inputs: Any, labels: Labels, held_out: HeldOut | None = None) -> Trained:
        """The head from all rows, with the pass that judges it. That pass may be at hand."""
        trained = self.train(inputs, labels, labels.rows)
        return Trained(trained.head, held_out or self.judge(inputs, labels), trained.weights)
