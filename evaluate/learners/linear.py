"""The linear probe."""

from dataclasses import dataclass, field

from ..data.labels import Labels
from ..judge.held_out import HeldOut
from ..numerics.arrays import Array, Indices
from ..probe.fitting import unscaled
from ..probe.rows import Rows
from ..probe.tuning import Fitted, tune
from .base import Learner, Trained
from .head import Head


@dataclass(frozen=True, eq=False)
class TrainedProbe(Trained):
    """Also holds the probe in the solver's terms, from which the decomposition goes on."""

    fitted: Fitted = field(kw_only=True)


class Linear(Learner):
    """One linear layer on standardised features. The pass that judges it also chooses its penalty."""

    kind = "linear"

    def fit(self, inputs: Array, labels: Labels, held_out: HeldOut | None = None) -> TrainedProbe:
        rows = Rows.standard(inputs, labels, self.device)
        fitted = tune(rows, [labels], self.seed)
        settings = {"l2": float(fitted.l2[0]), "converged": fitted.converged}
        head = Head(self.kind, *unscaled(fitted.raw[0], rows.scaling), settings)
        return TrainedProbe(head, fitted.held_out[0], fitted=fitted)

    def train(self, inputs: Array, labels: Labels, rows: Indices) -> Trained:
        return self.fit(inputs[rows], labels.take(rows))

    def judge(self, inputs: Array, labels: Labels) -> HeldOut | None:
        return self.fit(inputs, labels).held_out

    def seconds(self, rows: int) -> float:
        return 3.0 + 2e-3 * rows
