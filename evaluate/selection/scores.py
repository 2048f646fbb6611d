"""The scores that `select` can rank by. Each is one function, and one row of `SCORES`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..data.labels import Labels, error_rate, row_weights
from ..errors import InputError, check_choice
from ..evidence.maximised import factorise, maximise
from ..evidence.regression import Targets, log_normal
from ..numerics.arrays import Array, Indices
from ..numerics.spectra import effective_rank
from ..probe.neighbours import vote
from ..probe.tuning import tune_probe
from ..speed.heads import ESTIMATORS, HEADS, head_losses
from ..speed.runs import tse
from .bootstrap import Score, sampled_influence, within_classes
from .held_out import held_out_mistakes

# The least noise_var / prior_var, as a share of a row's squared length. Without a floor, one repeated image
# among fewer rows than dimensions would be fitted exactly, for an evidence as high as rounding allows.
_LEAST_PENALTY = 1e-3


@dataclass(frozen=True)
class Method:
    """Which score to rank `by`, and how to compute it. `head` and `estimator` apply to training speed.

    With `estimate`, each candidate also gets its expected error, which costs a tuned probe.
    """

    by: str = "evidence"
    head: str = "linear"
    estimator: str = "tse"
    seed: int = 0
    device: str = "auto"
    estimate: bool = True

    def __post_init__(self) -> None:
        check_choice("score", self.by, SCORES)
        for name, choices in (("head", HEADS), ("estimator", ESTIMATORS)):
            check_choice(name, value := getattr(self, name), choices)
            if self.by != "speed" and value != getattr(Method, name):
                raise InputError(
                    f"The {name} {value!r} applies to training speed only. Rank by speed, or leave it out."
                )


def evidence_score(X: Array, labels: Labels, method: Method) -> Score:
    """LogME with standardised columns and an intercept, as the probe has them. Higher is better.

    A row's influence is its log density given all the other rows: the evidence lost by leaving it out.
    """
    y, n = labels.y, len(labels)
    targets = Targets.read(y, n, one_hot=True)
    problem = factorise(X, targets, standardise=True)
    floor = problem.values.sum() / n / problem.values.max() if problem.values.size else 1.0
    fit = maximise(problem, lowest=_LEAST_PENALTY * floor)
    kept = 1 / (1 + fit.noise_var / fit.prior_var / problem.values[:, None])

    def left_out(rows: Indices) -> Array:
        left = problem.left(rows)
        residuals = targets.dense(rows) - np.bincount(y) / n - left @ (kept * problem.along)
        slack = 1 - 1 / n - left**2 @ kept
        return np.asarray(log_normal(residuals / slack, fit.noise_var / slack).mean(axis=1))

    return Score(fit.logme, sampled_influence(left_out, y, method.seed))


def rankme_score(X: Array, labels: Labels, method: Method) -> Score:
    """The effective rank of the raw features. Higher is better. The labels only stratify the resampling."""
    y = labels.y
    problem = factorise(X, Targets.read(y, len(y), one_hot=True))
    singular = np.sqrt(problem.values)
    value = effective_rank(np.pad(singular, (0, min(X.shape) - len(singular))))
    shares = singular / singular.sum()
    # A row's weight moves singular value k by u_k^2 s_k / 2, and that moves the entropy of the shares.
    slopes = -value * shares * (np.log(shares) - shares @ np.log(shares)) * len(y) / 2
    return Score(value, sampled_influence(lambda rows: problem.left(rows) ** 2 @ slopes, y, method.seed))


def probe_score(X: Array, labels: Labels, method: Method) -> Score:
    """The tuned probe's error, in percent, on the training rows that it holds out."""
    tuned = tune_probe(X, labels, seed=method.seed, device=method.device)
    if not len(tuned.held_out_rows):
        raise InputError("The probe has no row to hold out. Give each class two or more, in several groups.")
    return _error_score(tuned.held_out_rows, tuned.held_out_wrong, labels, tuned.probe.converged)


def knn_score(X: Array, labels: Labels, method: Method) -> Score:
    """The error, in percent, when each row is classified by its nearest neighbours among the others."""
    return _error_score(np.arange(len(X)), vote(X, labels, device=method.device) != labels.y, labels)


def invariance_score(X: Array, labels: Labels, method: Method) -> Score:
    """The probe's error, in percent, in the environment where it is highest when held out."""
    wrong, errors, converged = held_out_mistakes(X, labels, method.seed, method.device)
    worst = np.asarray(labels.env) == errors.argmax()
    influence = np.zeros(len(X))
    influence[worst] = row_weights(labels.y[worst], labels.metric) * (100 * wrong[worst] - errors.max())
    return Score(float(errors.max()), influence / worst.mean(), converged)


def _error_score(rows: Indices, wrong: Array, labels: Labels, converged: bool = True) -> Score:
    """The error under the metric, where these of the rows were judged."""
    y, influence = labels.y[rows], np.zeros(len(labels))
    influence[rows] = within_classes(100 * wrong * row_weights(y, labels.metric), y) * len(labels) / len(rows)
    return Score(error_rate(wrong, y, labels.metric), influence, converged)


def speed_score(X: Array, labels: Labels, method: Method) -> Score:
    """The summed training loss of a head on the features."""
    return summed_loss(
        head_losses(X, labels.y, hidden=method.head == "mlp", seed=method.seed), method.estimator
    )


def summed_loss(losses: Array, estimator: str) -> Score:
    """One of `ESTIMATORS` of the losses (epochs, n), in nats. Lower is better; a diverged run is infinite."""
    last, gamma = ESTIMATORS[estimator]
    value = tse(losses, last=last, gamma=gamma)
    if not np.isfinite(value):
        return Score(value, np.zeros(losses.shape[1]), converged=False)
    newest_first = losses[::-1][:last]
    return Score(value, gamma ** np.arange(len(newest_first)) @ newest_first)


@dataclass(frozen=True)
class Scorer:
    """A score's function, what the score means, and what it needs of the data.

    A score that `is_test_error` estimates the error that matters, and so is also the expected error.
    """

    compute: Callable[[Array, Labels, Method], Score]
    meaning: str
    higher_is_better: bool = False
    needs_two_per_class: bool = True
    needs_environments: bool = False
    is_test_error: bool = False


SCORES = {
    "evidence": Scorer(
        evidence_score,
        "log marginal likelihood of a linear head, in nats per image and class",
        higher_is_better=True,
    ),
    "speed": Scorer(speed_score, "training loss, in nats"),
    "probe": Scorer(
        probe_score, "the tuned probe's error on held-out training images, in percent", is_test_error=True
    ),
    "knn": Scorer(
        knn_score, "the error of weighted nearest neighbours among the training images, in percent"
    ),
    "rankme": Scorer(
        rankme_score, "effective rank of the features", higher_is_better=True, needs_two_per_class=False
    ),
    "invariance": Scorer(
        invariance_score,
        "the probe's error in the worst held-out environment, in percent",
        needs_environments=True,
        is_test_error=True,
    ),
}


def check_pairs(labels: Labels) -> None:
    """Refuse labels of which no two are of one class."""
    if len(labels) == len(labels.classes):
        raise InputError(
            "With one image a class, the labels cannot show whether an encoder keeps a class together. "
            "Use two or more; only select's rankme can do without."
        )
