"""The test error of a tuned probe on suggested images, beside one on random images.

python benchmarks/suggestions.py PHOTOS [SET...]
"""

import sys

import numpy as np
import pandas as pd
from harness import probe_error
from photo_sets import PHOTO_SETS, pooled_features

from riskzoo.evaluate.auditing.suggest import choose_rows

ROUNDS, RANDOM_SIZES = (50, 100, 200, 400), (35, 50, 70, 100, 140, 200, 400)
SEEDS = range(100, 112)
POOL, TEST = 1_200, 2_000


def trial(X, y, seed):
    """The errors, by method and number of labels, on one random pool and test set."""
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(y))
    pool, test = order[:POOL], order[POOL : POOL + TEST]

    def error(rows):
        return probe_error(X[rows], y[rows], X[test], y[test], seed)

    errors, known = {("random", size): error(pool[:size]) for size in RANDOM_SIZES}, pool[:0]
    for size in ROUNDS:
        rest = np.setdiff1d(pool, known)
        known = np.r_[known, rest[choose_rows(X[rest], size - len(known), X[known], y[known], rng)]]
        errors["suggested", size] = error(known)
    return errors


def worth(errors):
    """How many random labels give the error of the first round, from a line through the random errors."""
    sizes = np.array(RANDOM_SIZES[:5])
    slope, intercept = np.polyfit(np.log(sizes), errors["random"][sizes], 1)
    return np.exp((errors["suggested", ROUNDS[0]] - intercept) / slope)


def main(folder, *names):
    for name in names or (*PHOTO_SETS, "cifar10"):
        X, y = pooled_features(folder, name, "dinov2_vits14@56" if name == "cifar10" else "dinov2_vits14@112")
        errors = pd.DataFrame([trial(X, y, seed) for seed in SEEDS])
        errors.columns = pd.MultiIndex.from_tuples(errors.columns)
        gain = errors["random"][list(ROUNDS)] - errors["suggested"]
        print(f"\n{name}: the first {ROUNDS[0]} are worth {worth(errors.mean()):.0f} random images")
        table = {"random": errors["random"].mean(), "suggested": errors["suggested"].mean()}
        print(pd.DataFrame({**table, "gain": gain.mean(), "s.e.": gain.sem()}).T.round(1), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
