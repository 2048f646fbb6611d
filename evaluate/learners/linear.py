"""The linear probe."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..data.labels import Labels
from ..judge.held_out import HeldOut
from ..numerics.arrays import Array, Indices
from ..probe.axes import Axes
from ..probe.fitting import scaled, unscaled
from ..probe.rows import Rows
from ..probe.tuning import TunedProbes, fit, tune
from .base import Learner, Trained
from .head import Head


@dataclass(frozen=True, eq=False)
class TrainedProbe(Trained):
    """Also holds the probe in the solver's terms, from which the decomposition goes on."""

    fitted: TunedProbes = field(kw_only=True)


class Linear(Learner):
    """One linear layer on standardised features. The pass that judges it also chooses its penalty."""

    kind = "linear"

    def fit(self, inputs: Array, labels: Labels, held_out: HeldOut | None = None) -> TrainedProbe:
        rows = Rows.standard(inputs, labels, self.device)
        fitted = tune(rows, [labels], self.seed, self.enough)
        settings = {"l2": float(fitted.l2[0]), "converged": fitted.converged}
        head = Head(self.kind, *unscaled(fitted.raw[0], rows.scaling), settings)
        return TrainedProbe(head, fitted.held_out[0], fitted=fitted)

    def extended(self, head: Head, inputs: Sequence[Array], labels: Sequence[Labels]) -> Head:
        """Only the last layer learns. It keeps its prior, so its calibration still holds."""
        joined, inputs = Labels.joined(labels), [head.features(each) for each in inputs]
        rows = Rows.standard(inputs[0], labels[0], self.device)
        rows = replace(rows, parts=inputs, y=joined.strata, index=joined.rows[None])
        l2 = head.settings["l2"] * len(labels[0]) / len(joined)  # The prior is the penalty times the rows.
        start = scaled(head.weight, head.bias, rows.scaling).to(rows.device)
        weight, bias = unscaled(fit(Axes.of(rows), [joined], np.array([l2]), start).raw[0], rows.scaling)
        return replace(head, weight=weight, bias=bias)

    def train(self, inputs: Array, labels: Labels, rows: Indices) -> Trained:
        return self.fit(inputs[rows], labels.take(rows))

    def judge(self, inputs: Array, labels: Labels) -> HeldOut | None:
        return self.fit(inputs, labels).held_out

    def seconds(self, rows: int, outputs: int = 1) -> float:
        return 0.5 + rows * (2e-3 + 4e-5 * outputs)
