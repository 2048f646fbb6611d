"""Kernels of infinitely wide ReLU networks (Lee et al. 2018; Jacot et al. 2018)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError
from ...numerics.arrays import check_features
from .regression import check_gp_rows, check_variance

_BLOCK = 512


@dataclass(frozen=True, eq=False)
class Kernels:
    """Two kernel matrices, (n, m) each. Either can be given to `gp_log_evidence`.

    `nngp` is the prior of the network's output and `ntk` its neural tangent kernel. A Gaussian process
    with the latter is a model in its own right, not the distribution of a trained network.
    """

    nngp: np.ndarray
    ntk: np.ndarray


def relu_kernels(
    X: ArrayLike,
    X2: ArrayLike | None = None,
    *,
    hidden_layers: int = 1,
    weight_var: float = 2.0,
    bias_var: float = 0.0,
) -> Kernels:
    """The NNGP and NTK kernels between the rows of `X` (n, d) and of `X2` (m, d), by default `X` itself.

    The output layer is linear and is not counted, so `hidden_layers=0` is a linear head. At most
    20,000 rows a side.

    Args:
        X: Features (n, d).
        X2: Other rows (m, d).
        hidden_layers: The depth of the network.
        weight_var: The variance of a layer's weights, times its fan-in.
        bias_var: The variance of a layer's biases.

    Returns:
        The matrices `nngp` and `ntk`, each (n, m).

    Examples:
        >>> selection.relu_kernels(X[:5], hidden_layers=2).nngp.shape
        (5, 5)
    """
    left = _rows(X, "X")
    right = left if X2 is None else _rows(X2, "X2")
    if left.shape[1] != right.shape[1]:
        raise InputError(f"X has {left.shape[1]} columns and X2 has {right.shape[1]}. Give both the same.")
    if hidden_layers < 0 or not 0 <= bias_var < np.inf:
        raise InputError(f"hidden_layers is {hidden_layers} and bias_var {bias_var}. Give each as 0 or more.")
    check_variance("weight_var", weight_var)

    scale = weight_var / left.shape[1]
    nngp = left @ right.T
    ntk = np.empty_like(nngp)
    left_var, right_var = (scale * np.einsum("ij,ij->i", side, side) + bias_var for side in (left, right))
    for start in range(0, len(left), _BLOCK):
        rows = slice(start, start + _BLOCK)
        prior = tangent = scale * nngp[rows] + bias_var
        row_var, column_var = left_var[rows], right_var
        for _ in range(hidden_layers):
            norms = np.sqrt(np.outer(row_var, column_var))
            angle = _angle(np.divide(prior, norms, out=np.zeros_like(prior), where=norms > 0))
            prior = weight_var * norms * (np.sin(angle) + (np.pi - angle) * np.cos(angle)) / (2 * np.pi)
            prior += bias_var
            tangent = prior + weight_var * tangent * (np.pi - angle) / (2 * np.pi)
            row_var, column_var = (weight_var * var / 2 + bias_var for var in (row_var, column_var))
        nngp[rows], ntk[rows] = prior, tangent
    return Kernels(nngp, ntk)


def _rows(X: ArrayLike, name: str) -> np.ndarray:
    features = check_features(X, name)
    check_gp_rows(len(features))
    return np.asarray(features, dtype=np.float64)


def _angle(cosine: np.ndarray) -> np.ndarray:
    # Near 1, arccos turns a rounding error of 1e-16 into an angle of 1e-8: equal rows must get exactly 0.
    return np.asarray(np.arccos(np.where(cosine > 1 - 1e-14, 1.0, np.maximum(cosine, -1.0))))
