"""Least-squares probes: ridge regression of one-hot labels, whose flexibility can be set exactly."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from scipy.optimize import brentq
from torch import Tensor

from ..numerics.arrays import Array, Indices
from .algebra import factoring_device, gram, product
from .axes import Axes

# Below this share of the largest variance, a penalty would drown in float32's rounding of the moments.
_SMALLEST_PENALTY = 1e-5
_CHUNK_VALUES = 1 << 22


def penalty_for(axes: Axes, parameters: float) -> float:
    """The penalty that leaves a fit this many effective parameters, or else a negligible one.

    An axis of variance v counts as v / (v + penalty) of a parameter.
    """
    variances = axes.variances[0].cpu().double().numpy()
    if not (largest := float(variances.max())):
        return 1.0

    def excess(log_penalty: float) -> float:
        return float(np.sum(variances / (variances + np.exp(log_penalty)))) - parameters

    least, most = np.log(_SMALLEST_PENALTY * largest), np.log(2 * variances.sum() / parameters)
    return float(np.exp(least if excess(least) <= 0 else brentq(excess, least, most)))


def ridge_mistakes(axes: Axes, folds: Sequence[Indices], penalties: Sequence[float]) -> Array:
    """Which rows the fit without each fold gets wrong at each penalty, (folds, penalties, rows).

    `axes` has one problem, and `folds` are positions among its rows.
    """
    rows = axes.rows
    everything = np.arange(rows.shape[1])
    weights = torch.tensor(rows.weights[0], dtype=torch.float32, device=rows.device)
    total, fits = _moments(axes, weights, everything), []
    for fold in folds:
        squares, products = (total - _moments(axes, weights, fold)).tensor_split([len(total)], dim=1)
        for penalty in penalties:
            system = squares.clone()
            # The last column is constant. It is not penalised, and its square is the rows' total weight.
            system.diagonal()[:-1] += penalty * squares[-1, -1]
            fits.append(torch.linalg.solve(system, products).T.float().to(rows.device))
    wrong = [
        torch.stack([product(X, fit[None])[0].argmax(1) != y for fit in fits])
        for X, y, _ in _design(axes, everything)
    ]
    return torch.cat(wrong, dim=1).view(len(folds), len(penalties), -1).cpu().numpy()


def _moments(axes: Axes, weights: Tensor, positions: Indices) -> Tensor:
    """X'WX beside X'WY for these rows, in float64."""
    total = torch.zeros((), dtype=torch.float64)
    for X, y, part in _design(axes, positions):
        weight = weights[part, None]
        sums = X.new_zeros(axes.rows.classes, X.shape[2]).index_add_(0, y, X[0] * weight)
        both = torch.cat([gram(X * weight.sqrt())[0], sums.T], dim=1)
        total = total + both.to(factoring_device(both)).double()
    return total


def _design(axes: Axes, positions: Indices) -> Iterator[tuple[Tensor, Tensor, Indices]]:
    """Chunks of features with a constant column, (1, rows, columns), their classes and their positions."""
    for part in np.array_split(positions, 1 + len(positions) * axes.variances.shape[1] // _CHUNK_VALUES):
        index = axes.rows.index[:, part]
        X = axes.rows.gather(index) if axes.rotated is None else axes.rotated[0][:, part]
        yield torch.nn.functional.pad(X, (0, 1), value=1.0), axes.rows.labels(index)[0, 0], part
