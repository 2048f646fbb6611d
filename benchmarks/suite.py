"""What the shipped table says of the evidence, and whether our features give a figure that MIEB reports.

    python benchmarks/suite.py [PHOTOS]

With PHOTOS, it repeats MIEB's probe of DINOv2-S on CIFAR-10: logistic regression on 16 labels a class.
That copy of CIFAR-10 is in JPEG, so it also measures what such compression costs PACS at the same size.
"""

import io
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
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


def few_shot_error(train, test):
    def features(pairs):
        found = evaluate.extract_features("dinov2_vits14", pairs, groups="none", progress=False)["train"]
        return np.asarray(found.values, np.float32), found.labels

    (X, y), test, rng, errors = features(train), features(test), np.random.default_rng(0), []
    for _ in range(DRAWS):
        rows = np.concatenate([rng.permutation(np.flatnonzero(y == label))[:SHOTS] for label in np.unique(y)])
        errors.append(100 - 100 * LogisticRegression().fit(X[rows], y[rows]).score(*test))
    return f"{np.mean(errors):.1f}"


def some(folders, start, stop):
    return [
        (file, folder.name) for folder in sorted(folders) for file in sorted(folder.iterdir())[start:stop]
    ]


def mieb(photos):
    ours = few_shot_error(
        some(photos.glob("cifar10/train/*"), 0, POOL), some(photos.glob("cifar10/test/*"), 0, TESTS)
    )
    theirs = metadata.others_df().query("source == 'MIEB' and dataset == 'CIFAR-10'").set_index("encoder")
    print(f"CIFAR-10: {ours} against MIEB's {theirs.at['dinov2_vits14', 'error']}")


def compression(photos):
    """PACS's photos at 32 pixels, exactly and in JPEG of quality 75."""

    def small(file, form):
        Image.open(file).resize((32, 32), Image.Resampling.LANCZOS).save(content := io.BytesIO(), form)
        return content.getvalue()

    parts = [some(photos.glob("pacs/photo/*"), *ends) for ends in ((0, 20), (20, None))]
    for form in ("PNG", "JPEG"):
        print(form, few_shot_error(*([(small(file, form), label) for file, label in part] for part in parts)))


if __name__ == "__main__":
    evidence()
    if sys.argv[1:]:
        mieb(Path(sys.argv[1]))
        compression(Path(sys.argv[1]))
