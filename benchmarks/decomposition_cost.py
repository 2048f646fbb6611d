"""The CPU time of `decompose_features` beside `LogisticRegressionCV`, and their errors on the same split.

    OMP_NUM_THREADS=1 python benchmarks/decomposition_cost.py [PHOTOS]

Gaussian classes in 768 dimensions are always timed, and with PHOTOS also the groceries' test images. The
peer has its default ten penalties and five folds, on standardised features. It only fits a classifier.
"""

import sys
import warnings
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from harness import cpu_timed, gaussians
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from riskzoo import evaluate

ENCODER, DIMENSIONS, DISTANCE, SEEDS = "dinov2_vits14:cls+avg@112", 768, 5.0, {"groceries": 10, "Gaussian": 2}


def peer_error(X, y, tested, seed):
    is_small = np.bincount(np.delete(y, tested)).max() < 5  # Stratified folds refuse such classes.
    model = LogisticRegressionCV(cv=KFold(5, shuffle=True, random_state=seed) if is_small else 5)
    with warnings.catch_warnings(action="ignore"):
        fitted = make_pipeline(StandardScaler(), model).fit(np.delete(X, tested, 0), np.delete(y, tested))
    return 100 - 100 * fitted.score(X[tested], y[tested])


def compare(X, y, seed):
    _, whole = cpu_timed(evaluate.decompose_features, (X, y), seed=seed, device="cpu")
    result, bare = cpu_timed(evaluate.decompose_features, (X, y), budgets=(), seed=seed, device="cpu")
    error, peer = cpu_timed(peer_error, X, y, result.predictions["path"].to_numpy(int), seed)
    return {"seconds": whole, "no budgets": bare, "peer": peer, "error": result.risk, "peer's error": error}


def problems(photos=None):
    if photos:
        [features] = evaluate.extract_features(
            ENCODER, Path(photos, "groceries/test.txt"), label_column=2, progress=False
        ).values()
        yield "groceries", np.float32(features.values), np.unique(features.labels, return_inverse=True)[1]
    for classes, rows in product((10, 100), (300, 3000)):
        X, y, _ = gaussians(classes, DIMENSIONS, DISTANCE, rows, np.random.default_rng(0), equal=True)
        yield "Gaussian", X, y


def main(*photos):
    for number, (name, X, y) in enumerate(problems(*photos)):
        if not number:  # Both sides import and set up on their first call.
            compare(X[y < 3], y[y < 3], 0)
        means = pd.DataFrame(compare(X, y, seed) for seed in range(SEEDS[name])).mean()
        means["ratio"], means["ratio, no budgets"] = means["peer"] / means[["seconds", "no budgets"]]
        print(f"{name}, {len(y):,} rows, {y.max() + 1} classes: {means.round(2).to_dict()}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
