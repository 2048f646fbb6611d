"""The study's scaling law: the error at any label budget, from the components at the full one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import least_squares

from ..errors import InputError
from .table.budgets import FULL, label_counts
from .table.flat import Results, as_table, require
from .table.units import require_classes

_INPUTS = ["training_error", "probe_gen", "enc_gen", "n_fit"]


@dataclass(frozen=True)
class ScalingLaw:
    """error(n) = enc_gen + (1 - w) T + (w T + probe_gen) (N / n)^alpha, clipped to 0..100.

    T = approx + usability is the probe's floor, N the number of labels at which the components
    were measured, and n the number to predict for (Dubois, Hashimoto and Liang 2023). The constants
    belong to the data set that they were fitted on.

    Attributes:
        alpha: How fast the error falls with labels.
        w: The share of the floor that falls with them.
        r2: Variance explained over the fitted points; higher is better.
        rmse: Their root mean squared error, in points.
        n_points: Pairs of an encoder and a budget in the fit.
    """

    alpha: float
    w: float
    r2: float
    rmse: float
    n_points: int

    def predict(self, results: Results, n_labels: ArrayLike) -> pd.Series:
        """Each encoder's error in percent with `n_labels` labels: one number, or one per encoder."""
        table = as_table(results)
        require_classes(table, "The scaling law")
        require(table, "n_fit", "The scaling law")
        if np.any(np.asarray(n_labels) <= 0):
            raise InputError("The number of labels must be positive.")
        return _error(table.assign(n_labels=n_labels), self.alpha, self.w)

    def score(self, results: Results) -> float:
        """R² on every measured budget of `results`, such as encoders that the fit did not see."""
        points = _points(as_table(results))
        return _r2(points["error"], _error(points, self.alpha, self.w))


def fit_scaling_law(results: Results = None, *, w: float | None = None) -> ScalingLaw:
    """Fit one `alpha` and one `w` to all encoders and budgets by least squares.

    As in the study, rows without a `usability` are left out.

    Args:
        results: A table of results, its file, or what `decompose` returned. By default the study's, on
            ImageNet.
        w: A value of `w` to keep fixed.

    Returns:
        The law, with its `r2` and a method to `predict`.

    Examples:
        >>> round(analysis.fit_scaling_law().alpha, 4)
        0.1453
    """
    points = _points(as_table(results))
    if points["budget"].nunique() < 3 - (w is not None):
        raise InputError("The scaling law needs errors at two few-shot budgets. Measure more of them.")
    fit = least_squares(
        lambda x: _error(points, x[0], x[1] if w is None else w) - points["error"],
        x0=[0.1, 0.5],
        bounds=([0, 0], [2, 1]),
    )
    alpha, w = float(fit.x[0]), float(fit.x[1]) if w is None else w
    r2 = _r2(points["error"], _error(points, alpha, w))
    return ScalingLaw(alpha, w, r2, rmse=float(np.sqrt(np.mean(fit.fun**2))), n_points=len(points))


def interpolate(table: pd.DataFrame, n_labels: pd.Series) -> pd.Series:
    """Each encoder's error with `n_labels`: the law, bent to pass through that encoder's measured errors.

    The law's residual is linear in log n between two budgets, and constant beyond the last.
    """
    law, counts = fit_scaling_law(table), label_counts(table)

    def predict(n: pd.Series) -> pd.Series:
        return _error(table[_INPUTS].assign(n_labels=n), law.alpha, law.w)

    residuals = pd.DataFrame({name: table[name] - predict(counts[name]) for name in counts})
    errors = predict(n_labels)
    for name in errors.dropna().index:
        known = residuals.loc[name].set_axis(np.log(counts.loc[name])).dropna().sort_index()
        errors[name] += np.interp(np.log(n_labels[name]), known.index, known)
    return errors.clip(0, 100)


def _error(points: pd.DataFrame, alpha: float, w: float) -> pd.Series:
    training = points["training_error"]
    shrinking = (w * training + points["probe_gen"]) * (points["n_fit"] / points["n_labels"]) ** alpha
    return (points["enc_gen"] + (1 - w) * training + shrinking).clip(0, 100)


def _points(table: pd.DataFrame) -> pd.DataFrame:
    """One row per encoder and measured budget."""
    require_classes(table, "The scaling law")
    for column in ("usability", "probe_gen", "enc_gen", "n_fit", "n_train", FULL):
        require(table, column, "The scaling law")
    table = table.dropna(subset="usability")
    return pd.concat(
        table[_INPUTS].assign(budget=budget, n_labels=counts, error=table[budget])
        for budget, counts in label_counts(table).items()
    ).dropna()


def _r2(observed: pd.Series, predicted: pd.Series) -> float:
    if observed.nunique() < 2:
        raise InputError("The error is the same at every budget, so there is no law to fit.")
    return float(1 - ((observed - predicted) ** 2).sum() / ((observed - observed.mean()) ** 2).sum())
