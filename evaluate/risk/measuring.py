"""The probes behind a decomposition, and their errors."""

from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError
from ..probe.axes import Axes
from ..probe.rows import Rows
from ..probe.tuning import Tuned, fit
from ..probe.unpenalised import best_fit
from .components import Rate, Risks


@dataclass(frozen=True)
class Measurement:
    """The `risks`, the penalty behind each, and the `n_fit` rows behind the held-out one."""

    risks: Risks
    penalties: dict[str, float]
    n_fit: int
    converged: bool


def measure_risks(tuned: Tuned, test: Rows, risk: Rate, *, pooled: bool = False) -> Measurement:
    """The errors that stand beside `risk`, which is the tuned probe's on the `test` rows."""
    if not len(tuned.aside):
        raise InputError("Every class has a single training example, so none can be held out. Add examples.")
    train = tuned.final.axes.rows
    probes = {"held_out": tuned.first, "test": tuned.final, "training": best_fit(tuned.final)}
    held_out = Rate.of(tuned.first.wrong(train.take(tuned.aside)))
    risks = Risks(Rate.of(probes["training"].wrong(train)), held_out, risk)
    if pooled:
        y = np.concatenate([train.y, test.y])
        both = replace(train, parts=[*train.parts, *test.parts], y=y, index=np.arange(len(y))[None])
        probes["pooled"] = best_fit(probes["test"].refit(both))
        risks = replace(risks, pooled=Rate.of(probes["pooled"].wrong(test)))
    penalties = {name: float(probe.l2[0]) for name, probe in probes.items()}
    return Measurement(
        risks, penalties, tuned.first.axes.rows.shape[1], all(probe.converged for probe in probes.values())
    )


def training_error(train: Rows) -> tuple[Rate, bool]:
    """The lowest error that a probe reaches on its own rows, and whether its solver converged."""
    probe = best_fit(fit(Axes.of(train), np.array([1e-2])))
    return Rate.of(probe.wrong(train)), probe.converged
