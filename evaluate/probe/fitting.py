"""Linear probes at given penalties."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..errors import InputError
from ..numerics.arrays import Array, check_features, encode_labels, match_labels, row_chunks
from ..numerics.devices import pick_device
from ..numerics.scaling import Scaling
from .axes import Axes
from .rows import Rows
from .solver import MAX_ITERATIONS, TOLERANCE, Path


@dataclass(frozen=True, eq=False)
class Probe:
    """A linear classifier on the features as they were given.

    Attributes:
        weight: (classes, d), also for two classes.
        bias: (classes,).
        classes: The label of each row of `weight`, sorted.
        l2: The penalty that it was fitted with.
        converged: False if the solver ran out of iterations.
        iterations: The passes over the rows that it took.
    """

    weight: Array
    bias: Array
    classes: Array
    l2: float
    converged: bool
    iterations: int

    def logits(self, X: Any) -> Array:
        """(rows, classes) scores, whose softmax is the predicted probabilities."""
        X = self._checked(X)
        return np.concatenate([X[rows] @ self.weight.T + self.bias for rows in row_chunks(X)])

    def predict(self, X: Any) -> Array:
        """The most probable label of each row."""
        X = self._checked(X)
        return np.concatenate([self.classes[self.logits(X[rows]).argmax(1)] for rows in row_chunks(X)])

    def error(self, X: Any, y: Any) -> float:
        """The share of rows that it gets wrong, in percent."""
        predicted = self.predict(X)
        return 100 * float(np.mean(predicted != self.classes[match_labels(self.classes, y, "y", len(X))]))

    def _checked(self, features: Any) -> Array:
        if (X := check_features(features)).shape[1] != self.weight.shape[1]:
            raise InputError(
                f"X has {X.shape[1]} columns, and the probe was fitted on {self.weight.shape[1]}."
            )
        return X


def unscaled(raw: Tensor, scaling: Scaling) -> tuple[Array, Array]:
    """The float64 weight and bias, on the features as given, of one probe fitted on scaled ones."""
    parameters = raw.cpu().double().numpy()
    weight = parameters[:, :-1] * scaling.scale
    return weight, parameters[:, -1] - weight @ scaling.mean


def scaled(weight: Array, bias: Array, scaling: Scaling) -> Tensor:
    """The inverse of `unscaled`, as a batch of one probe."""
    own = np.divide(weight, scaling.scale, np.zeros_like(weight), where=scaling.scale > 0)
    return torch.tensor(np.c_[own, bias + weight @ scaling.mean], dtype=torch.float32)[None]


def fit_probes(
    X: Any,
    y: Any,
    l2: float | Sequence[float] = (1e-3,),
    *,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
    device: str = "auto",
) -> list[Probe]:
    """For each penalty, the probe that minimises mean cross-entropy + l2/2 * |weight|^2 on `X` as given.

    This is scikit-learn's multinomial `LogisticRegression` with C = 1 / (l2 * rows); the bias is not
    penalised. Penalties are solved from the largest down, each starting from the last.

    Args:
        X: (rows, d) features of any real type. A memory map is read in chunks and never copied whole.
        y: One label per row: whole numbers or strings.
        l2: Positive penalties; the probes come back in this order.
        tolerance: Roughly the share by which an objective may exceed its minimum.
        max_iterations: Passes over the rows per penalty. Running out warns, and clears `converged`.
        device: `auto` or a torch device.

    Returns:
        A probe for each penalty.

    Examples:
        >>> strong, weak = evaluate.fit_probes(X, y, l2=[1e-1, 1e-2])
        >>> weak.error(X, y)
    """
    X = check_features(X)
    classes, codes = encode_labels(y, rows=len(X))
    penalties = np.atleast_1d(np.asarray(l2, dtype=np.float64))
    if penalties.ndim != 1 or not (penalties.size and ((penalties > 0) & np.isfinite(penalties)).all()):
        raise InputError(f"l2 is {l2!r}. Pass positive penalties, such as [1e-2, 1e-4].")
    if not (tolerance > 0 and max_iterations >= 1):
        raise InputError("tolerance and max_iterations must be positive.")
    scaling = Scaling.uniform(X)
    axes = Axes.of(Rows.of(X, codes, len(classes), scaling, pick_device(device)))
    path, probes = Path(axes, tolerance, max_iterations), {}
    for penalty in sorted(set(penalties.tolist()), reverse=True):
        # Beyond these bounds a penalty acts as none, or as infinite, and would leave float32's range.
        solution = path.solve(float(np.clip(penalty * scaling.scale.max() ** 2, 1e-30, 1e20)))
        weight, bias = unscaled(axes.raw(solution.theta)[0], scaling)
        probes[penalty] = Probe(weight, bias, classes, penalty, bool(solution.converged), solution.iterations)
    if unfinished := [f"{penalty:g}" for penalty, probe in probes.items() if not probe.converged]:
        warnings.warn(
            f"The probe did not converge in {max_iterations} iterations at l2 = {', '.join(unfinished)}. "
            "Raise max_iterations or the penalty.",
            stacklevel=2,
        )
    return [probes[penalty] for penalty in penalties.tolist()]
