"""`audit_features` against cleanlab, on the labels that paid annotators gave CIFAR-10.

python benchmarks/wrong_labels.py PHOTOS [ROWS]
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score, log_loss, precision_score
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import scale

from riskzoo import evaluate

ENCODERS = ("sup_rn18_a1@64", "dinov2_vits14@56")
TUNED_ON = 9_000  # The first rows of the shuffled data chose the method's constants, and are left out.


def ours(X, y):
    with warnings.catch_warnings(action="ignore"):
        table = evaluate.audit_features(X, y)
    return table["score"], table["suspect"]


def cleanlab(X, y):
    """On a probe whose penalty has the least cross-validated log loss."""
    probes = (LogisticRegression(C=C, max_iter=500) for C in (3e-4, 1e-3, 3e-3, 1e-2))
    tried = (cross_val_predict(probe, scale(X), y, cv=5, method="predict_proba") for probe in probes)
    probabilities = min(tried, key=lambda p: log_loss(y, p))
    return -get_label_quality_scores(y, probabilities), find_label_issues(y, probabilities, n_jobs=1)


def main(folder, size="3000"):
    labels = pd.read_csv(Path(folder, "cifar10/noisy.csv"), index_col="path")
    results = []
    for encoder in ENCODERS:
        train = evaluate.extract_features(encoder, Path(folder, "cifar10"), progress=False)["train"]
        given = labels.loc[train.paths].apply(lambda column: np.unique(column, return_inverse=True)[1])
        for rows in np.random.default_rng(0).permutation(len(given))[TUNED_ON:].reshape(-1, int(size)):
            X, truth = train.values[rows].astype(np.float32), given["label"].to_numpy()[rows]
            for column in ("noisy_9", "noisy_17", "noisy_40"):
                y = given[column].to_numpy()[rows]
                for method in (ours, cleanlab):
                    score, flagged = method(X, y)
                    figures = {
                        "average precision": average_precision_score(y != truth, score),
                        "F1": f1_score(y != truth, flagged),
                        "precision": precision_score(y != truth, flagged),
                        "flagged": np.mean(flagged),
                    }
                    results.append({"encoder": encoder, "labels": column, "by": method.__name__, **figures})
    table = pd.DataFrame(results).set_index(["encoder", "labels", "by"])
    print(table.groupby(level=[0, 1, 2], sort=False).mean().round(3).to_string())
    lead = table.xs("ours", level="by") - table.xs("cleanlab", level="by").to_numpy()
    print(lead[["average precision", "F1"]].groupby(level=[0, 1]).agg(["mean", "sem"]).round(3).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
