"""The scores that `select` can rank by. Each is one function, and one row of `SCORES`."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..data.labels import Labels
from ..errors import InputError, check_choice
from ..features.specs import Encoder
from ..judge.held_out import HeldOut
from ..judge.rates import within_strata
from ..learners.base import Learner
from ..learners.linear import Linear
from ..learners.table import probe_for
from ..numerics.arrays import Array, Indices
from ..numerics.spectra import effective_rank
from ..probe.neighbours import vote
from .bootstrap import Score, sampled_influence
from .environments import environment_errors
from .evidence.maximised import factorise, maximise
from .evidence.regression import Responses, log_normal
from .training_speed.heads import HEADS, SUMS, head_losses
from .training_speed.runs import tse

# The evidence takes rows to be independent. It can do without repeats if this share of the rows remains.
_TRUSTED_SHARE = 0.9
# The least noise_var / prior_var, as a share of a row's squared length. Without a floor, one repeated image
# among fewer rows than dimensions would be fitted exactly, for an evidence as high as rounding allows.
_LEAST_PENALTY = 1e-3


@dataclass(frozen=True)
class Method:
    """Which score to rank `by`, and the `learner` that it is for. `head` and `tse` apply to training speed.

    With `estimate`, each candidate also gets its expected error, which costs an out-of-fold pass.
    """

    by: str = "evidence"
    head: str = "linear"
    tse: str = "tse"
    learner: Learner = Linear()  # noqa: RUF009 - it is frozen
    estimate: bool = False

    def __post_init__(self) -> None:
        check_choice("score", self.by, ["auto", *SCORES])
        for name, word, choices in (("head", "head", HEADS), ("tse", "estimator", SUMS)):
            check_choice(word, value := getattr(self, name), choices)
            if self.by != "speed" and value != getattr(Method, name):
                raise InputError(
                    f"The {word} {value!r} applies to training speed only. Rank by speed, or leave it out."
                )

    @property
    def seed(self) -> int:
        return self.learner.seed

    def on(self, encoder: Encoder) -> "Method":
        """The same for this encoder. Tokens are read by the attention probe."""
        if not encoder.gives_tokens:
            return self
        return replace(self, learner=probe_for(encoder, self.seed, self.learner.device))

    def resolved(self, labels: Labels, otherwise: str = "probe") -> "Method":
        """With a score in place of `auto`: the evidence, unless too many rows repeat."""
        if self.by != "auto":
            return self
        is_trusted = len(_independent_rows(labels)) >= _TRUSTED_SHARE * len(labels)
        return replace(self, by="evidence" if is_trusted else otherwise)


def evidence_score(X: Array, labels: Labels, method: Method) -> Score:
    """LogME with standardised columns and an intercept, as the probe has them. Higher is better.

    A row's influence is its log density given all the other rows: the evidence lost by leaving it out.
    An encoder that only recognises a group would predict its repeats, so each group counts once.
    """
    if len(rows := _independent_rows(labels)) < len(labels):
        score, influence = (
            evidence_score(X[rows], replace(labels.take(rows), groups=None), method),
            np.zeros(len(X)),
        )
        influence[rows] = within_strata(score.influence, labels.strata[rows]) * len(X) / len(rows)
        return Score(score.value, influence)
    n, responses = len(labels), labels.target.responses(labels.y)
    means = np.asarray(responses.sum(axis=0), np.float64) / n
    # A tag that none of these rows has, or that all have, says nothing of the features.
    varies = np.flatnonzero(np.asarray((responses * responses).sum(axis=0)) / n - means**2 > 1e-7)
    if not len(varies):
        raise InputError("These images all have the same label, so they have no evidence. Add others.")
    targets, means = Responses(responses[:, varies]), means[varies]
    problem = factorise(X, targets, standardise=True)
    floor = problem.values.sum() / n / problem.values.max() if problem.values.size else 1.0
    fit = maximise(problem, lowest=_LEAST_PENALTY * floor)
    kept = 1 / (1 + fit.noise_var / fit.prior_var / problem.values[:, None])

    def left_out(rows: Indices) -> Array:
        left = problem.left(rows)
        residuals = targets.dense(rows) - means - left @ (kept * problem.along)
        slack = 1 - 1 / n - left**2 @ kept
        return np.asarray(log_normal(residuals / slack, fit.noise_var / slack).mean(axis=1))

    return Score(fit.logme, sampled_influence(left_out, labels.strata, method.seed))


def _independent_rows(labels: Labels) -> Indices:
    """The first row of each stratum in each group."""
    return np.sort(np.unique(labels.units * (labels.strata.max() + 1) + labels.strata, return_index=True)[1])


def rankme_score(X: Array, labels: Labels, method: Method) -> Score:
    """The effective rank of the raw features. Higher is better. The labels only stratify the resampling."""
    y = labels.strata
    problem = factorise(X, Responses(np.zeros((len(y), 1))))
    singular = np.sqrt(problem.values)
    value = effective_rank(np.pad(singular, (0, min(X.shape) - len(singular))))
    shares = singular / singular.sum()
    # A row's weight moves singular value k by u_k^2 s_k / 2, and that moves the entropy of the shares.
    slopes = -value * shares * (np.log(shares) - shares @ np.log(shares)) * len(y) / 2
    return Score(value, sampled_influence(lambda rows: problem.left(rows) ** 2 @ slopes, y, method.seed))


def error_score(X: Array, labels: Labels, method: Method) -> Score:
    """The learner's error on the training rows that it holds out."""
    held_out = _judged(X, labels, method)
    return mean_score(held_out.errors, held_out.rows, labels, held_out.converged)


def loss_score(X: Array, labels: Labels, method: Method) -> Score:
    """The learner's loss on those rows, after calibration."""
    held_out = _judged(X, labels, method)
    return replace(mean_score(held_out.losses, held_out.rows, labels, held_out.converged), held_out=held_out)


def _judged(X: Array, labels: Labels, method: Method) -> HeldOut:
    if (held_out := method.learner.judge(X, labels)) is None:
        raise labels.too_few("held out")
    return held_out


def knn_score(X: Array, labels: Labels, method: Method) -> Score:
    """The error, in percent, when each row is classified by its nearest neighbours among the others."""
    return mean_score(labels.errors(vote(X, labels, device=method.learner.device)), labels.rows, labels)


def invariance_score(X: Array, labels: Labels, method: Method) -> Score:
    """The learner's error in the environment where it is highest when held out."""
    found = environment_errors(X, labels, method.learner)
    scores = (mean_score(each.errors, each.rows, labels, each.converged) for each in found)
    return max(scores, key=lambda score: score.value)


def mean_score(values: Array, rows: Indices, labels: Labels, converged: bool = True) -> Score:
    """The mean, under the metric, of a value for each of these rows."""
    judged, influence = labels.take(rows), np.zeros(len(labels))
    influence[rows] = within_strata(values * judged.weights, judged.strata) * len(labels) / len(rows)
    return Score(judged.mean(values), influence, converged)


def speed_score(X: Array, labels: Labels, method: Method) -> Score:
    """The summed training loss of a head on the features."""
    return summed_loss(head_losses(X, labels, hidden=method.head == "mlp", seed=method.seed), method.tse)


def summed_loss(losses: Array, name: str) -> Score:
    """One of `SUMS` of the losses (epochs, n), in nats. Lower is better; a diverged run is infinite."""
    last, gamma = SUMS[name]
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
    needs_classes: bool = False
    needs_environments: bool = False
    is_test_error: bool = False


SCORES = {
    "evidence": Scorer(
        evidence_score,
        "log marginal likelihood of a linear head, in nats per image and output",
        higher_is_better=True,
    ),
    "speed": Scorer(speed_score, "training loss, in nats"),
    "probe": Scorer(error_score, "the tuned probe's error on held-out training images", is_test_error=True),
    "loss": Scorer(loss_score, "the tuned probe's loss on held-out training images"),
    "knn": Scorer(
        knn_score,
        "the error of weighted nearest neighbours among the training images, in percent",
        needs_classes=True,
    ),
    "rankme": Scorer(
        rankme_score, "effective rank of the features", higher_is_better=True, needs_two_per_class=False
    ),
    "invariance": Scorer(
        invariance_score,
        "the probe's error in the worst held-out environment",
        needs_environments=True,
        is_test_error=True,
    ),
}


def check_pairs(labels: Labels) -> None:
    """Refuse labels of which no two are of one class."""
    if labels.target.is_exclusive and len(labels) == len(labels.target.names):
        raise InputError(
            "With one image a class, the labels cannot show whether an encoder keeps a class together. "
            "Use two or more; only select's rankme can do without."
        )
