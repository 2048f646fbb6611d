"""How good is `select`'s first choice, and how true are its expected errors and its P(best)?

    OMP_NUM_THREADS=1 python benchmarks/selection_quality.py PHOTOS

Each set's images are pooled. A draw takes its labels at random, and all the other images are its test set.
The truth is the test error of each candidate's tuned probe, fitted on those labels.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd
from harness import probe_error
from photo_sets import CANDIDATES, PHOTO_SETS, pooled_features, reading
from scipy.stats import spearmanr

from riskzoo import evaluate
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.data.splits import draw_balanced, sample
from riskzoo.evaluate.learners.linear import Linear
from riskzoo.evaluate.selection.bootstrap import shares_of_wins
from riskzoo.evaluate.selection.expectation import expect
from riskzoo.evaluate.selection.scores import SCORES, Method

FIXED = "dinov2_vits14@112"
COMPARED = ("evidence", "probe", "knn", "speed", "rankme")
BUDGETS = {"5 a class": (5, 8), "20 a class": (20, 6), "800 labels": (None, 4)}  # Shots, and draws.


def measure(X, labels, rows, seed):
    """One candidate's scores, signed so that lower is better; its expectation; and its test error."""
    test, known = np.setdiff1d(np.arange(len(X)), rows), labels.take(rows)
    scores = {
        by: SCORES[by].compute(X[rows], known, Method(by, learner=Linear(seed=seed))) for by in COMPARED
    }
    truth = probe_error(X[rows], known.y, X[test], labels.y[test], seed)
    signed = {by: score.value * (-1 if SCORES[by].higher_is_better else 1) for by, score in scores.items()}
    return signed | vars(expect(scores["probe"], known, seed)) | {"truth": truth}


def judge(table):
    """The figures of one draw, from a row per candidate."""
    regrets, chances = table["truth"] - table["truth"].min(), shares_of_wins(-np.stack(table["draws"]))
    return {
        **{f"regret {by}": regrets[table[by].idxmin()] for by in COMPARED},
        "regret fixed": regrets[FIXED],
        **{f"spearman {by}": spearmanr(table[by], table["truth"]).statistic for by in COMPARED},
        "miss": (table["error"] - table["truth"]).abs().mean(),
        "miss of the first": (table["error"] - table["truth"]).abs()[table["evidence"].idxmin()],
        "bias": (table["error"] - table["truth"]).mean(),
        "interval holds": table["truth"].between(table["low"], table["high"]).mean(),
        "interval width": (table["high"] - table["low"]).mean(),
        "p_best": chances.max(),
        "is best": regrets.iloc[chances.argmax()] == 0,
        "within a point": regrets.iloc[chances.argmax()] <= 1,
    }


def halving(folder, name):
    """Whether halving keeps the exhaustive winner, or one tied with it, and its share of the images."""
    halved, everyone = (
        evaluate.select(CANDIDATES, **reading(folder, name), halving=halves, progress=False)
        for halves in (True, False)
    )
    kept, share = everyone["rank"][halved.index[0]] == 1, halved["n_rows"].sum() / everyone["n_rows"].sum()
    return {"kept": kept, "share": share}


def main(folder):
    draws, races = [], []
    for name in PHOTO_SETS:
        found = {candidate: pooled_features(folder, name, candidate) for candidate in CANDIDATES}
        features, labels = {each: X for each, (X, _) in found.items()}, Labels.of(found[FIXED][1])
        for (budget, (shots, count)), seed in product(BUDGETS.items(), range(8)):
            if seed < count:
                size, rng = shots and shots * len(labels.target.names), np.random.default_rng(seed)
                rows = draw_balanced(labels.y, size, rng) if shots else sample(labels.y, 800, seed)
                table = pd.DataFrame([measure(X, labels, rows, seed) for X in features.values()], CANDIDATES)
                draws.append({"set": name, "budget": budget, **judge(table)})
        races.append({"set": name, **halving(folder, name)})
        print(name, "done", file=sys.stderr, flush=True)
    draws = pd.DataFrame(draws)
    print(draws.drop(columns="set").groupby("budget", sort=False).mean().T.round(2), end="\n\n")
    full = draws[draws["budget"] == "800 labels"].groupby("set", sort=False)
    print(full[["miss", "bias", "regret evidence", "regret fixed"]].mean().round(2), end="\n\n")
    sureness = draws.groupby(pd.cut(draws["p_best"], [0, 0.5, 0.8, 0.95, 1.001], right=False), observed=True)
    print(sureness[["p_best", "is best", "within a point"]].mean().assign(draws=sureness.size()).round(2))
    print(pd.DataFrame(races).round(2))


if __name__ == "__main__":
    main(sys.argv[1])
