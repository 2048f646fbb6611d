"""Least squares on every subset of the variables, from one small matrix per environment."""

from dataclasses import dataclass

import numpy as np

from ..numerics.arrays import Array, Indices, row_chunks
from .residuals import Groups, regression_p_values


@dataclass(frozen=True, eq=False)
class Moments:
    """Per environment: the `count` of rows, their `mean`, and a `root` R whose R'R is their scatter matrix.

    Working with the root keeps the digits that the scatter matrix would lose where a fit is nearly exact.
    """

    count: Indices
    mean: Array
    root: Array

    @classmethod
    def of(cls, values: Array, env: Indices) -> "Moments":
        """The only step that reads the rows."""
        count, width = np.bincount(env), values.shape[1]
        mean, root = np.zeros((len(count), width)), np.zeros((len(count), width, width))
        for code, rows in enumerate(np.split(np.argsort(env, kind="stable"), count.cumsum()[:-1])):
            part = values[rows]
            mean[code] = part.mean(axis=0)
            root[code, : len(rows)] = np.linalg.qr(part - mean[code], mode="r")
        return cls(count, mean, root)

    def pooled_root(self) -> Array:
        """The root for all the rows, which are centred, divided by their number."""
        stacked = np.concatenate([*self.root, np.sqrt(self.count)[:, None] * self.mean])
        return np.asarray(np.linalg.qr(stacked / np.sqrt(self.count.sum()), mode="r"))


@dataclass(frozen=True, eq=False)
class Regressions:
    """The last column regressed on each subset of the others. Subset `s` has column `j` if bit `j` is set.

    weights: (subsets, columns); the residuals are `values @ weights[s]`.
    mean_square: (subsets,), of the residuals.
    inflation: (subsets, columns), the diagonal of the inverse correlation matrix; 0 outside the subset, and
        infinite for a column that is constant or that others in the subset can replace.
    rank: (subsets,), the number of independent columns.
    """

    weights: Array
    mean_square: Array
    inflation: Array
    rank: Indices


def regress_subsets(moments: Moments, noise: Array) -> Regressions:
    """Every regression at a cost of O(columns) each, by modified Gram-Schmidt on a tree of subsets.

    Each column in turn doubles the subsets: one copy goes without it, and the other has it projected out of
    all later columns. A column travels with the weights that form it from the original columns.
    """
    width = len(noise)
    later = np.concatenate([moments.pooled_root(), np.eye(width)]).T[None]
    inflation, rank = np.zeros((1, width)), np.zeros(1, dtype=np.int64)
    for _ in range(width - 1):
        column, later = later[:, 0], later[:, 1:]
        length, weights = np.linalg.norm(column[:, :width], axis=1), np.abs(column[:, width:])
        floor = weights @ noise
        is_new = length > floor
        unit = column * np.divide(1, length, out=np.zeros_like(length), where=is_new)[:, None]
        overlap = np.einsum("slw,sw->sl", later[..., :width], unit[:, :width])
        later = np.concatenate([later, later - overlap[..., None] * unit[:, None]])
        replaceable = ~is_new[:, None] & (weights > np.sqrt(np.minimum(floor, 0.01))[:, None])
        added = np.where(replaceable, np.inf, unit[:, width:] ** 2)
        inflation, rank = (
            np.concatenate([inflation, inflation + added]),
            np.concatenate([rank, rank + is_new]),
        )
    return Regressions(later[:, 0, width:], np.square(later[:, 0, :width]).sum(axis=1), inflation, rank)


def subset_p_values(moments: Moments, weights: Array, noise: Array) -> Array:
    """For each row of `weights`, the p-value of the hypothesis that its residuals are invariant."""
    environments, width = moments.mean.shape
    roots, p_values = moments.root.reshape(-1, width), np.empty(len(weights))
    for rows in row_chunks(weights, (1 << 20) // environments):
        part = weights[rows]
        squares = np.square(part @ roots.T).reshape(-1, environments, width).sum(axis=2)
        groups = Groups(moments.count, part @ moments.mean.T, squares)
        p_values[rows] = regression_p_values(groups, np.abs(part) @ noise[:, None])
    return p_values
