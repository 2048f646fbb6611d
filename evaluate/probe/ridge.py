"""Least-squares probes: ridge regression, whose flexibility can be set exactly."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from scipy.optimize import brentq
from torch import Tensor

from ..numerics.arrays import Array, Indices
from .algebra import factoring_device, gram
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


class Ridge:
    """The fits of one problem's `responses`, (rows, k), without each of the `folds`, at any penalty.

    A fit minimises the mean of the squared errors under `weights`, plus the penalty times |weight|^2.
    """

    def __init__(self, axes: Axes, responses: Any, weights: Array, folds: Sequence[Indices]) -> None:
        self._axes, self._responses, self._weights = axes, responses, weights
        total = self._moments(np.arange(len(weights)))
        self._folds = [total - self._moments(fold) if len(fold) else total for fold in folds]

    def solve(self, penalty: float) -> Tensor:
        """The `raw` parameters of each fold's fit, (folds, k, d + 1)."""
        fits, least = [], _SMALLEST_PENALTY * float(self._axes.variances.max()) + 1e-12
        for moments in self._folds:
            system, products = moments.clone().tensor_split([len(moments)], dim=1)
            # The last column is constant. It is not penalised, and its square is the rows' total weight.
            system.diagonal()[:-1] += max(penalty, least) * system[-1, -1]
            fits.append(torch.linalg.solve(system, products).T.float().to(self._axes.rows.device))
        return torch.stack(fits) if self._axes.rotated is None else self._axes.raw(torch.stack(fits))

    def _moments(self, positions: Indices) -> Tensor:
        """X'WX beside X'WY for these rows, in float64. X has a constant column."""
        axes, total = self._axes, torch.zeros((), dtype=torch.float64)
        width = max(axes.variances.shape[1], self._responses.shape[1])
        for part in np.array_split(positions, 1 + len(positions) * width // _CHUNK_VALUES):
            X = (
                axes.rows.gather(axes.rows.index[:, part])
                if axes.rotated is None
                else axes.rotated[0][:, part]
            )
            X, Y = torch.nn.functional.pad(X, (0, 1), value=1.0), self._responses[part]
            Y, weight = (
                torch.tensor(each.astype("f4"), device=X.device)
                for each in (Y if isinstance(Y, np.ndarray) else Y.toarray(), self._weights[part, None])
            )
            both = torch.cat([gram(X * weight.sqrt())[0], X[0].T @ (Y * weight)], dim=1)
            total = total + both.to(factoring_device(both)).double()
        return total
