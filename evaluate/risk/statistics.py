"""Statistics of a representation: ranks, neural collapse, alignment and uniformity, RankMe, alpha-ReQ, LiDAR.

The fields are named as the `statistics` columns of the results table are, less their prefix. Everything is
streamed over the rows in float64. A statistic that the data leave undefined is None.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError, listing
from ..numerics.arrays import Array, Indices, check_features, encode_labels, generator, row_chunks
from ..numerics.scaling import column_moments
from ..numerics.spectra import (
    check_dimensions,
    effective_rank,
    indicator,
    kept,
    power_law_decay,
    scatter,
    spectrum,
)

_UNIFORMITY_ROWS = 5_000
_LIDAR_RIDGE = 1e-6


@dataclass(frozen=True)
class _Collapse:
    nc1: float | None
    intra_var: float
    inter_var: float
    alignment: float
    vars: float | None
    nc1norm: float | None


@dataclass(frozen=True)
class Statistics(_Collapse):
    """How features lie around their classes. Classes count equally whatever their size.

    A rank counts the values above 1e-4 and above a hundredth of the largest.

    Attributes:
        nc1: Neural collapse, trace(B+ W) for the covariances between and within classes. Lower is tighter.
        intra_var: Mean squared distance from a row to its class mean.
        inter_var: Mean squared distance from a class mean to the mean of them all.
        alignment: Mean squared distance within a class, on rows scaled to length 1. Lower is tighter.
        vars: `intra_var / inter_var`. Lower is better separated.
        nc1norm: `nc1 / sqrt(rank)`.
        rank: Rank of the correlation matrix, without constant columns.
        rank_Z: Rank of the raw features, by their singular values.
        uniformity: Log of the mean of exp(-2 squared distance) over pairs of rows scaled to length 1
            (Wang and Isola 2020). Lower is more spread out.
        rankme: Effective rank of the raw features (Garrido et al. 2023). Higher is better.
        alpha_req: Decay exponent of the covariance's eigenvalues (Agrawal et al. 2022). Near 1 is good.
    """

    rank: int
    rank_Z: int
    uniformity: float
    rankme: float
    alpha_req: float | None


@dataclass(frozen=True)
class ViewStatistics(_Collapse):
    """The first six of `Statistics`, with each image as a class and its augmented views as the members.

    Attributes:
        lidar: Effective rank of the discriminant matrix (Thilak et al. 2024). Higher is better.
    """

    lidar: float


def representation_statistics(
    X: Any, y: Any, *, alpha_ranks: tuple[int, int] = (11, 100), seed: int = 0
) -> Statistics:
    """The geometry of some features: their rank, and how they spread within and between classes.

    Args:
        X: Features (n, d).
        y: Classes (n,), each of at least two rows.
        alpha_ranks: The ranks of the eigenvalues to which `alpha_req` is fitted. It is None where there are
            fewer.
        seed: Draws the 5,000 rows whose pairs give `uniformity`. The other statistics use every row.

    Returns:
        The statistics.

    Examples:
        >>> evaluate.representation_statistics(X, y).rank
    """
    X = check_features(X)
    n, d = X.shape
    check_dimensions(d)
    classes, codes = encode_labels(y, rows=n)
    counts = np.bincount(codes)
    if counts.min() < 2:
        raise InputError(
            f"A class of one row has no covariance: {listing(classes[counts < 2])}. Add rows or leave it out."
        )
    if not 1 <= alpha_ranks[0] < alpha_ranks[1]:
        raise InputError(
            f"alpha_ranks is {alpha_ranks}. Give a first and a later last rank, such as (2, 12)."
        )

    rank, uniformity = _correlation_rank(X), _uniformity(X, seed)
    if d > n:
        # The rest depends only on the rows' inner products, which n columns can keep.
        X = np.transpose(np.linalg.qr(X.T.astype(np.float64), mode="r"))
    mean = column_moments(X)[0]
    total = scatter(X, mean)
    singular_values = np.sqrt(spectrum(total + n * np.outer(mean, mean))[:n])
    within, between, intra_var, alignment = _class_moments(X, codes, mean)
    return Statistics(
        **vars(_collapse(within, between, len(classes), intra_var, alignment, rank)),
        rank=rank,
        rank_Z=int(kept(singular_values).sum()),
        uniformity=uniformity,
        rankme=effective_rank(singular_values),
        alpha_req=power_law_decay(spectrum(total), *alpha_ranks),
    )


def view_statistics(views: Sequence[Any], *, rank: int | None = None) -> ViewStatistics:
    """The statistics under augmentation. Row i of each of the `views` (n, d) shows the same image.

    Args:
        views: Two or more matrices of features (n, d).
        rank: `Statistics.rank` of the same images without augmentation. `nc1norm` is None without it.

    Returns:
        The statistics.

    Examples:
        >>> noises = np.random.default_rng(0).normal(size=(2, *X.shape))
        >>> evaluate.view_statistics([X + noise for noise in noises])
    """
    matrices = [check_features(view, f"views[{position}]") for position, view in enumerate(views)]
    shapes = [matrix.shape for matrix in matrices]
    if len(shapes) < 2 or len(set(shapes)) > 1 or shapes[0][0] < 2:
        raise InputError(f"The views have shapes {shapes}. Pass two or more views of the same 2+ images.")
    k, (n, d) = len(shapes), shapes[0]
    check_dimensions(d)

    mean = np.mean([column_moments(matrix)[0] for matrix in matrices], axis=0)
    within, between, alignment = np.zeros((d, d)), np.zeros((d, d)), 0.0
    for rows in row_chunks(matrices[0]):
        stack = np.stack([matrix[rows] for matrix in matrices], dtype=np.float64)
        centres = stack.mean(axis=0)
        deviations, offsets = (stack - centres).reshape(-1, d), centres - mean
        within += deviations.T @ deviations
        between += offsets.T @ offsets
        alignment += 2 * _unit(stack).var(axis=0).sum() / n
    intra_var = np.trace(within) / (n * k)
    within /= n * (k - 1)
    between /= n - 1

    variances, axes = np.linalg.eigh(within)
    whitener = axes / np.sqrt(np.maximum(variances, 0) + _LIDAR_RIDGE)
    return ViewStatistics(
        **vars(_collapse(within, between, n, intra_var, alignment, rank)),
        lidar=effective_rank(spectrum(whitener.T @ between @ whitener)),
    )


def _class_moments(X: Array, codes: Indices, mean: Array) -> tuple[Array, Array, float, float]:
    """The covariances (d, d) within and between the classes, `intra_var` and `alignment`."""
    counts = np.bincount(codes)
    n_classes, d = len(counts), X.shape[1]
    centres, unit_centres = np.zeros((2, n_classes, d))
    for rows in row_chunks(X):
        chunk, members = X[rows].astype(np.float64), indicator(codes[rows], n_classes).T
        centres += members @ (chunk - mean)
        unit_centres += members @ _unit(chunk)
    centres /= counts[:, None]
    unit_centres /= counts[:, None]

    within, intra_var, alignment = np.zeros((d, d)), 0.0, 0.0
    for rows in row_chunks(X):
        chunk, own = X[rows].astype(np.float64), codes[rows]
        deviations, weights = chunk - mean - centres[own], 1 / (n_classes * counts[own])
        intra_var += float(weights @ _squared_norms(deviations))
        alignment += 2 * float(weights @ _squared_norms(_unit(chunk) - unit_centres[own]))
        deviations /= np.sqrt(n_classes * (counts[own, None] - 1))
        within += deviations.T @ deviations
    return within, scatter(centres, centres.mean(axis=0)) / (n_classes - 1), intra_var, alignment


def _collapse(
    within: Array, between: Array, n_classes: int, intra_var: float, alignment: float, rank: int | None
) -> _Collapse:
    variances, axes = np.linalg.eigh(between)
    keep = kept(variances)
    axes = axes[:, keep]
    nc1 = float(np.sum(within @ axes * axes / variances[keep])) if keep.any() else None
    inter_var = float(np.trace(between)) * (n_classes - 1) / n_classes
    return _Collapse(
        nc1=nc1,
        intra_var=float(intra_var),
        inter_var=inter_var,
        alignment=float(alignment),
        vars=float(intra_var) / inter_var if inter_var else None,
        nc1norm=nc1 / math.sqrt(rank) if rank and nc1 is not None else None,
    )


def _correlation_rank(X: Array) -> int:
    mean, spread = column_moments(X)
    if not (varies := spread > 0).any():
        return 0
    if X.shape[1] > len(X):  # The rows' Gram matrix has the same eigenvalues.
        standard = (X[:, varies] - mean[varies]) / spread[varies]
        products = standard @ standard.T
    else:
        products = scatter(X, mean)[np.ix_(varies, varies)] / np.outer(spread[varies], spread[varies])
    return int(kept(spectrum(products / len(X))).sum())


def _uniformity(X: Array, seed: int) -> float:
    if len(X) > _UNIFORMITY_ROWS:
        X = X[np.sort(generator(seed).choice(len(X), _UNIFORMITY_ROWS, replace=False))]
    unit = _unit(X.astype(np.float64))
    norms, total = _squared_norms(unit), 0.0
    for start in range(0, len(unit), 256):
        block, later = slice(start, start + 256), slice(start, None)
        distances = norms[block, None] + norms[later] - 2 * unit[block] @ unit[later].T
        total += np.triu(np.exp(-2 * distances), k=1).sum()
    return math.log(total / math.comb(len(unit), 2))


def _squared_norms(rows: Array) -> Array:
    return np.asarray(np.einsum("...j,...j->...", rows, rows))


def _unit(rows: Array) -> Array:
    """The rows scaled to length 1. A row of zeros has no direction and stays as it is."""
    norms = np.sqrt(_squared_norms(rows))[..., None]
    return np.asarray(rows / np.where(norms > 0, norms, 1.0))
