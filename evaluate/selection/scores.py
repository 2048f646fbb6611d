"""Scores of one feature matrix against its training labels. Labels here are class codes 0, 1, 2..."""

from typing import Any

import numpy as np

from ..errors import InputError
from ..evidence.maximised import factorise, maximise
from ..evidence.regression import Targets, log_normal
from ..numerics.arrays import Array, Indices, check_features, encode_labels
from ..numerics.spectra import effective_rank
from ..probe.tuning import tune_probe
from ..speed.heads import ESTIMATORS, head_losses
from ..speed.runs import tse
from .bootstrap import Score, sampled_influence, within_classes

# The least noise_var / prior_var, as a share of a row's squared length. Without a floor, one repeated image
# among fewer rows than dimensions would be fitted exactly, for an evidence as high as rounding allows.
_LEAST_PENALTY = 1e-3


def selection_scores(X: Any, y: Any, *, seed: int = 0) -> dict[str, float]:
    """The scores that a result records for features `X` (n, d) with classes `y` (n,).

    `evidence` is what `select` ranks by and `logme` the paper's form of it: higher is better. `tse`, `tse_e`
    and `tse_ema` are the training speeds of a linear head: lower is better, and NaN if it diverged.
    """
    X = check_features(X)
    codes = encode_labels(y, rows=len(X))[1]
    losses = head_losses(X, codes, seed=seed)
    speeds = {name: speed_score(losses, name) for name in ESTIMATORS}
    return {
        "evidence": evidence_score(X, codes, seed=seed).value,
        "logme": maximise(factorise(X, Targets.read(codes, len(X), one_hot=True))).logme,
        **{name: speed.value if speed.converged else np.nan for name, speed in speeds.items()},
    }


def evidence_score(X: Array, y: Indices, *, seed: int = 0) -> Score:
    """LogME with standardised columns and an intercept, as the probe has them. Higher is better.

    A row's influence is its log density given all the other rows: the evidence lost by leaving it out.
    """
    n = len(y)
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

    return Score(fit.logme, sampled_influence(left_out, y, seed))


def rankme_score(X: Array, y: Indices, *, seed: int = 0) -> Score:
    """The effective rank of the raw features. Higher is better. The labels only stratify the resampling."""
    problem = factorise(X, Targets.read(y, len(y), one_hot=True))
    singular = np.sqrt(problem.values)
    value = effective_rank(np.pad(singular, (0, min(X.shape) - len(singular))))
    shares = singular / singular.sum()
    # A row's weight moves singular value k by u_k^2 s_k / 2, and that moves the entropy of the shares.
    slopes = -value * shares * (np.log(shares) - shares @ np.log(shares)) * len(y) / 2
    return Score(value, sampled_influence(lambda rows: problem.left(rows) ** 2 @ slopes, y, seed))


def probe_score(X: Array, y: Indices, *, seed: int = 0, device: str = "auto") -> Score:
    """The tuned probe's error, in percent, on the training rows that it holds out. Lower is better."""
    tuned = tune_probe(X, y, int(y.max()) + 1, seed=seed, device=device)
    if tuned.held_out_error is None:
        raise InputError("The probe has no row to hold out. Give each class two or more.")
    rows, influence = tuned.held_out_rows, np.zeros(len(y))
    influence[rows] = within_classes(100.0 * tuned.held_out_wrong, y[rows]) * len(y) / len(rows)
    return Score(tuned.held_out_error, influence, tuned.probe.converged)


def speed_score(losses: Array, estimator: str) -> Score:
    """One of `ESTIMATORS` of the losses (epochs, n), in nats. Lower is better; a diverged run is infinite."""
    last, gamma = ESTIMATORS[estimator]
    value = tse(losses, last=last, gamma=gamma)
    if not np.isfinite(value):
        return Score(value, np.zeros(losses.shape[1]), converged=False)
    newest_first = losses[::-1][:last]
    return Score(value, gamma ** np.arange(len(newest_first)) @ newest_first)
