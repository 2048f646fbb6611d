"""Kernel ridge regression to one-hot labels, which scores every row as if its group had been left out."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh

from ..numerics.arrays import Array, Indices
from ..numerics.spectra import indicator
from .points import kernel, sample, slices

LANDMARKS = 2_000
_SHARPNESS = 1.5
# float32 cannot tell a smaller share of the largest eigenvalue from rounding.
_NOISE = 1e-6


class LeaveGroupOut:
    """The regression for every penalty at once.

    Functions are spanned by the kernels of at most `LANDMARKS` rows (Nyström's method), so time is linear
    in the rows. With no more rows than that, the scores are those of exact kernel ridge regression.
    """

    def __init__(
        self, points: Array, y: Indices, groups: Indices, classes: int, rng: np.random.Generator
    ) -> None:
        self.points, self.y, self._groups = points, y, groups
        self._members = np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum()[:-1])
        self.shares = np.bincount(y, minlength=classes) / len(y)
        self._landmarks = points[sample(len(points), LANDMARKS, rng)]
        values, vectors = eigh(kernel(self._landmarks, self._landmarks, _SHARPNESS), driver="evd")
        resolved = values > _NOISE * values[-1]
        self._basis = vectors[:, resolved] / np.sqrt(values[resolved])
        width = self._basis.shape[1]
        moments, sums = np.zeros((width, width), np.float32), np.zeros((classes, width))
        for rows in self.chunks():
            features = self.features(rows)
            moments += features.T @ features
            sums += indicator(y[rows], classes).T @ features
        sums -= np.outer(self.shares, sums.sum(axis=0))
        variances, axes = eigh(moments, driver="evd")
        self._variances, self._basis = variances.clip(0), self._basis @ axes
        self._sums = sums.astype(np.float32) @ axes

    def chunks(self) -> list[Indices]:
        """Sets of rows that cover them all, group after group, each small enough for `scores`."""
        order = np.concatenate(self._members)
        return [order[part] for part in slices(len(self.y), max(len(self._landmarks), len(self.shares)))]

    def features(self, rows: Indices) -> Array:
        """These rows in coordinates where the kernel is the dot product."""
        return np.asarray(kernel(self.points[rows], self._landmarks, _SHARPNESS) @ self._basis)

    def scores(self, rows: Indices, penalties: Sequence[float]) -> Array:
        """(penalties, rows, classes) predictions for these rows, each made without its group."""
        scores, groups = np.empty((len(penalties), len(rows), len(self.shares))), self._groups[rows]
        is_alone = np.array([len(self._members[group]) == 1 for group in groups.tolist()])
        features, targets = self.features(rows[is_alone]), self._targets(rows[is_alone])
        for at, penalty in enumerate(penalties):
            shrunk = features / (self._variances + np.float32(penalty))
            leverage = np.einsum("nd,nd->n", shrunk, features)[:, None]
            scores[at, is_alone] = (shrunk @ self._sums.T - leverage * targets) / (1 - leverage)
        for group in np.unique(groups[~is_alone]):
            members, wanted = self._members[group], groups == group
            scores[:, wanted] = self._without(members, penalties)[:, np.searchsorted(members, rows[wanted])]
        return scores

    def _without(self, members: Indices, penalties: Sequence[float]) -> Array:
        """The predictions for one group, by whichever of two equal formulas has the smaller matrix."""
        features, targets = self.features(members).astype(np.float64), self._targets(members)
        sums, found = self._sums.T - features.T @ targets, []
        for variances in (self._variances + penalty for penalty in penalties):
            if len(members) <= len(variances):
                shrunk = features / variances
                found.append(np.linalg.solve(np.eye(len(members)) - shrunk @ features.T, shrunk @ sums))
            else:
                found.append(features @ np.linalg.solve(np.diag(variances) - features.T @ features, sums))
        return np.stack(found)

    def _targets(self, rows: Indices) -> Array:
        return np.asarray((self.y[rows, None] == np.arange(len(self.shares))) - self.shares)
