"""Which labels are probably wrong, judged by what the other rows say about each row."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from ..numerics.arrays import Array, Indices
from .points import on_sphere, sample
from .ridge import LeaveGroupOut

PENALTIES = (0.03, 0.1, 0.3, 1.0, 2.0, 5.0, 15.0)
_FLATTEN_ABOVE = 6.0
_CALIBRATION_ROWS, _CALIBRATION_VALUES = 5_000, 10_000_000
# The share of each predicted class, the clearest first, in which the prediction is taken to be right.
_CLEAR_SHARE = 0.3
# Flagging above half the attainable F1 score maximises it, and about 2/3 is attainable.
_SUSPECT_ABOVE = 1 / 3
# Where the clearest rows look this close to randomly labelled, the features say too little to accuse any.
_MAX_NOISE = 0.75
# Where classes are far apart, a flat slope explains a few wrong labels as well as noise does. A prior that is
# worth this many wrong labels settles the tie.
_ASSUMED_WRONG = 3


@dataclass(frozen=True, eq=False)
class Verdicts:
    """For each row, how doubtful its label is (0 to 1), whether to review it, and its likeliest class.

    `informed` is False where the features hardly predict the labels; no row is then suspect.
    """

    score: Array
    suspect: Array
    suggested: Indices
    informed: bool


@dataclass(frozen=True)
class _Calibration:
    """Class probabilities are the softmax of `slope * scores + prior * log(shares)`.

    The share `noise` of the labels ignores them, and is drawn at random from the classes' `shares`.
    """

    slope: float
    prior: float
    noise: float
    loss: float = np.nan

    @classmethod
    def fit(
        cls, scores: Array, y: Indices, shares: Array, noise: tuple[float, float] = (0, 0)
    ) -> "_Calibration":
        """The calibration under which the labels are likeliest, with its noise between these bounds."""
        rows, log_shares = np.arange(len(y)), np.log(shares)

        def loss(parameters: Array) -> tuple[float, Array]:
            fit = cls(*parameters)
            p = fit.probabilities(scores, shares)
            earned = (1 - fit.noise) * p[rows, y]
            likelihood = earned + fit.noise * shares[y] + 1e-12
            slopes = [
                earned * (scores[rows, y] - np.einsum("nc,nc->n", p, scores)),
                earned * (log_shares[y] - p @ log_shares),
                shares[y] - p[rows, y],
            ]
            value, gradient = -np.log(likelihood).mean(), -(np.stack(slopes) / likelihood).mean(axis=1)
            if fit.noise:
                value -= _ASSUMED_WRONG * np.log(fit.noise) / len(y)
                gradient[2] -= _ASSUMED_WRONG / fit.noise / len(y)
            return value, gradient

        # Past these bounds, separable classes would make every probability 0 or 1.
        bounds = [(0, 40), (-1, 2), noise]
        best = minimize(loss, [10, 0.5, np.mean(noise)], jac=True, bounds=bounds)
        return replace(cls(*best.x), loss=best.fun)

    def probabilities(self, scores: Array, shares: Array) -> Array:
        return np.asarray(softmax(self.slope * scores + self.prior * np.log(shares), axis=1))


def judge_labels(
    X: Array, judged: Indices, y: Indices, groups: Indices, rng: np.random.Generator
) -> Verdicts:
    """Judge the class codes `y` of the rows `judged`, by kernel ridge regression on the other `groups`.

    The score ranks the rows. How many to flag is another matter: a classifier disagrees with many right
    labels, so the share of wrong ones is read from the rows that it finds clearest.
    """
    classes = int(y.max()) + 1
    ridge = LeaveGroupOut(on_sphere(X, judged, rng, _FLATTEN_ABOVE), y, groups, classes, rng)
    shares = ridge.shares
    some = sample(len(y), min(_CALIBRATION_ROWS, _CALIBRATION_VALUES // classes), rng)
    by_penalty = dict(zip(PENALTIES, ridge.scores(some, PENALTIES), strict=True))
    fits = {penalty: _Calibration.fit(scores, y[some], shares) for penalty, scores in by_penalty.items()}
    penalty = min(fits, key=lambda p: fits[p].loss)
    scores, as_labelled = by_penalty[penalty], fits[penalty]
    # Where classes overlap, the likelihood alone would explain every wrong label as a hard image.
    least, doubt = _noise(as_labelled.probabilities(scores, shares), y[some], shares)
    as_true = _Calibration.fit(scores, y[some], shares, (min(least, _MAX_NOISE), _MAX_NOISE))
    noise = as_true.noise

    score, wrong, suggested = np.empty(len(y)), np.empty(len(y)), np.empty_like(y)
    for rows in ridge.chunks():
        [scores], share = ridge.scores(rows, [penalty]), shares[y[rows]]
        given = np.arange(len(scores)), y[rows]
        p, truth = (fit.probabilities(scores, shares) for fit in (as_labelled, as_true))
        # Odds are taken relative to the class's share, or every label of a rare class would look wrong.
        against = share * (1 - p[given])
        score[rows] = against / (against + (1 - share) * p[given])
        wrong[rows] = noise * share * (1 - truth[given]) / (noise * share + (1 - noise) * truth[given])
        suggested[rows] = truth.argmax(axis=1)

    informed = bool(max(noise, least + doubt) < _MAX_NOISE)
    suspect = np.zeros(len(y), dtype=bool)
    suspect[np.argsort(-score, kind="stable")[: informed * np.count_nonzero(wrong > _SUSPECT_ABOVE)]] = True
    return Verdicts(score, suspect & (suggested != y), suggested, informed)


def _noise(p: Array, y: Indices, shares: Array) -> tuple[float, float]:
    """The share of random labels among the clearest rows of each predicted class, and its standard error."""
    predicted, clear = p.argmax(axis=1), []
    for code in np.unique(predicted):
        rows = np.flatnonzero(predicted == code)
        clear.append(rows[np.argsort(-p[rows, code])[: int(np.ceil(_CLEAR_SHARE * len(rows)))]])
    rows = np.concatenate(clear)
    # Half a disagreement is added, since finding none among these rows does not prove that there is none.
    disagreements = np.count_nonzero(predicted[rows] != y[rows]) + 0.5
    if_random = float(np.sum(1 - shares[predicted[rows]]))
    return disagreements / if_random, np.sqrt(
        disagreements * (1 - disagreements / (len(rows) + 1))
    ) / if_random
