"""What the shipped table says of the evidence, and whether our features give a figure that MIEB reports.

    python benchmarks/suite.py [PHOTOS]

With PHOTOS, it repeats MIEB's probe of DINOv2-S on CIFAR-10: logistic regression on 16 labels a class.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from riskzoo import evaluate, metadata

SHOTS, DRAWS, POOL, TESTS = 16, 5, 40, 100


def evidence():
    table, rows = metadata.results_df(is_multiindex=False, dataset="all"), {}
    for name, part in table.groupby(level=0, sort=False):
        part = part.droplevel(0)
        errors, choice = part["train_test"], part["evidence"].idxmax()
        rows[name] = {
            "Spearman": -part["evidence"].corr(errors, method="spearman"),
            "choice": choice,
            "behind": errors[choice] - errors.min(),
            "DINOv2 behind": errors["dinov2_vits14"] - errors.min(),
        }
    print(pd.DataFrame.from_dict(rows, orient="index").round(2).to_string())


def mieb(photos):
    def features(split, count):
        folders = sorted(photos.glob(f"cifar10/{split}/*"))
        pairs = [(file, folder.name) for folder in folders for file in sorted(folder.iterdir())[:count]]
        found = evaluate.extract_features("dinov2_vits14", pairs, groups="none", progress=False)["train"]
        return np.asarray(found.values, np.float32), found.labels

    (X, y), test, rng, errors = features("train", POOL), features("test", TESTS), np.random.default_rng(0), []
    for _ in range(DRAWS):
        rows = np.concatenate([rng.permutation(np.flatnonzero(y == label))[:SHOTS] for label in np.unique(y)])
        errors.append(100 - 100 * LogisticRegression().fit(X[rows], y[rows]).score(*test))
    theirs = metadata.others_df().query("source == 'MIEB' and dataset == 'CIFAR-10'").set_index("encoder")
    print(
        f"Ours: {np.mean(errors):.1f} ± {np.std(errors):.1f}. MIEB's:",
        theirs["error"].filter(like="dinov2_vits14"),
    )


if __name__ == "__main__":
    evidence()
    if sys.argv[1:]:
        mieb(Path(sys.argv[1]))
