"""Choosing the variables that invariant causal prediction searches where there are too many."""

import warnings

import numpy as np

from .variables import Columns


def screen(X: Columns, y: Columns, most: int) -> list[int]:
    """Every column if there are at most `most`; else the first that many to enter the lasso path."""
    if len(X) <= most:
        return list(range(len(X)))
    if len(varying := np.flatnonzero(X.values.any(axis=0))) <= most:
        return list(varying.tolist())
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import lars_path_gram

    rows = len(X.values)
    gram, products = X.values.T @ X.values / rows, X.values.T @ y.values[:, 0] / rows
    with warnings.catch_warnings():
        # The path warns when it meets a copy of a column, which is handled below.
        warnings.simplefilter("ignore", ConvergenceWarning)
        path = lars_path_gram(products, gram, n_samples=1, method="lasso", max_iter=8 * most)[2] != 0
    entered = [j for j in np.argsort(path.argmax(axis=1), kind="stable") if path[j].any()]
    # The lasso takes one of two copies at random; tested without its twin, it would pass for a parent.
    twins = np.isclose(gram[entered] ** 2, np.outer(gram.diagonal()[entered], gram.diagonal()), 1e-9, 0)
    kept: set[int] = set()
    for group in twins[:, varying]:
        if len(more := kept.union(varying[group].tolist())) <= most:
            kept = more
    return sorted(kept)
