"""Tags and numbers: `fit` with default options beside tuned scikit-learn, on the same features and split.

    OMP_NUM_THREADS=1 python benchmarks/targets.py PHOTOS [posters] [houses] [elpv] [--seeds 0 1 ...]

Each seed sets other test images aside. The peers train on all the others, and every figure of both sides
is computed here, from the predictions and the published label file.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from harness import cpu_timed
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.metrics import average_precision_score, f1_score, precision_recall_curve
from sklearn.model_selection import GroupKFold, KFold
from sklearn.preprocessing import StandardScaler

from riskzoo import evaluate

ENCODER = "dinov2_vits14:cls+avg@112"
CS, ALPHAS = np.logspace(-4, -1, 7), np.logspace(1, 6, 11)


def divided(file, seed, **options):
    """riskzoo's predictions and CPU seconds; and the standardised features of both sides of its split.

    The features are tables, indexed by the names of the files without their endings.
    """
    [features] = evaluate.extract_features(ENCODER, file, progress=False, **options).values()
    fitted, seconds = cpu_timed(
        evaluate.fit, ENCODER, file, finetune=False, framing="crop", seed=seed, progress=False, **options
    )
    X = pd.DataFrame(np.float32(features.values), stems(features.paths))
    tested = stems(fitted.predictions["path"])
    scaler = StandardScaler().set_output(transform="pandas").fit(X.drop(tested))
    return fitted.predictions, seconds, scaler.transform(X.drop(tested)), scaler.transform(X.loc[tested])


def stems(paths):
    return [Path(path).stem for path in paths]


def logistic_path(X, y, X_new):
    """The log-odds of one tag at each C, (Cs, new rows)."""
    if not y.any():
        return np.full((len(CS), len(X_new)), -np.log(2 * len(y)))
    model = LogisticRegression(warm_start=True, max_iter=1000)
    return np.stack([model.set_params(C=C).fit(X, y).decision_function(X_new) for C in CS])


def best_threshold(y, scores):
    precision, recall, thresholds = precision_recall_curve(y, scores)
    return thresholds[np.argmax((precision * recall / (precision + recall + 1e-12))[:-1])]


def logistic_taggers(X, Y, X_test, seed):
    """Scores and answers with a C for each tag, by log loss, and with one for all, by average precision."""
    tags, held_out = np.arange(Y.shape[1]), np.zeros((Y.shape[1], len(CS), len(Y)))
    for kept, held in KFold(5, shuffle=True, random_state=seed).split(X):
        held_out[..., held] = [logistic_path(X[kept], y, X[held]) for y in Y[kept].T]
    losses = np.logaddexp(0, np.where(Y.T, -1, 1)[:, None] * held_out).mean(axis=2)
    shared = np.argmax([average_precision_score(Y, scores.T) for scores in held_out.swapaxes(0, 1)])
    final, found = np.stack([logistic_path(X, y, X_test) for y in Y.T]), {}
    for name, chosen in {"a C for each tag": losses.argmin(axis=1), "one C": shared}.items():
        thresholds = list(map(best_threshold, Y.T, held_out[tags, chosen]))
        found[f"logistic, {name}"] = final[tags, chosen].T, thresholds <= final[tags, chosen].T
    return found


def posters(photos, seed):
    ours, seconds, X, X_test = divided(file := photos / "posters/train.csv", seed)
    truth = pd.read_csv(file, index_col="Id").drop(columns="Genre").astype(bool)
    tags = truth.columns[truth.any()]
    Y, Y_test = (truth.loc[part.index, tags].to_numpy() for part in (X, X_test))
    peers, their_seconds = cpu_timed(logistic_taggers, X.to_numpy(), Y, X_test.to_numpy(), seed)
    confidences = ours[[f"confidence:{tag}" for tag in tags]].to_numpy()
    answers = np.array([tags.isin(given) for given in ours["label"]])
    everything = np.ones_like(Y_test)
    sides = {"riskzoo": (confidences, answers), **peers, "guessing": (everything, everything)}
    present = Y_test.any(axis=0)
    for side, (scores, given) in sides.items():
        yield {
            "side": side,
            "macro-F1": 100 * f1_score(Y_test[:, present], given[:, present], average="macro"),
            "mean average precision": 100 * average_precision_score(Y_test[:, present], scores[:, present]),
            "CPU seconds": {"riskzoo": seconds, "guessing": np.nan}.get(side, their_seconds),
        }


def ridge(X, y, X_test, folds):
    """Ridge with the least cross-validated absolute error. It is held within the training labels' range."""
    model = RidgeCV(ALPHAS, cv=folds, scoring="neg_mean_absolute_error").fit(X, y)
    return model.predict(X_test).clip(y.min(), y.max())


def number_figures(ours, seconds, peers, y, y_test):
    sides = {"riskzoo": (ours["label"].to_numpy(), seconds), **peers, "guessing": (np.median(y), np.nan)}
    for side, (answers, taken) in sides.items():
        misses = np.abs(answers - y_test)
        row = {"side": side, "mean error": misses.mean(), "root mean square": np.sqrt(np.mean(misses**2))}
        if side == "riskzoo":
            row["the range holds"] = 100 * np.mean((ours["low"] <= y_test) & (y_test <= ours["high"]))
            row["its median width"] = np.median(ours["high"] - ours["low"])
        yield row | {"CPU seconds": taken}


def houses(photos, seed):
    ours, seconds, X, X_test = divided(file := photos / "houses/prices.csv", seed, label_column="price")
    table = pd.read_csv(file)
    train, test = (table.set_axis(stems(table["path"])).loc[part.index] for part in (X, X_test))
    assert not test["house"].isin(train["house"]).any(), "A house is on both sides of the split."
    folds = list(GroupKFold(5, shuffle=True, random_state=seed).split(X, groups=train["house"]))
    y, y_test = (part["price"].to_numpy(float) for part in (train, test))
    peers = {
        "ridge": cpu_timed(ridge, X, y, X_test, folds),
        "ridge on the logarithm": cpu_timed(lambda: np.exp(ridge(X, np.log(y), X_test, folds))),
    }
    return number_figures(ours, seconds, peers, y, y_test)


def elpv(photos, seed):
    file = photos / "elpv/labels.csv"
    ours, seconds, X, X_test = divided(file, seed, label_column=2, label_type="number")
    table = pd.read_csv(file, sep=r"\s+", names=["path", "grade", "kind"])
    y, y_test = (table["grade"].set_axis(stems(table["path"]))[part.index].to_numpy() for part in (X, X_test))
    peers = {"ridge": cpu_timed(ridge, X, y, X_test, KFold(5, shuffle=True, random_state=seed))}
    return number_figures(ours, seconds, peers, y, y_test)


SETS = {"posters": posters, "houses": houses, "elpv": elpv}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5))
    options = parser.parse_args()
    warnings.filterwarnings("ignore", module="sklearn")  # That a rare tag has no image in some fold.
    for name in options.sets:
        rows = [{"seed": seed, **row} for seed in options.seeds for row in SETS[name](options.photos, seed)]
        table = pd.DataFrame(rows).set_index(["side", "seed"])
        gaps = table.sub(table.loc["riskzoo"], level="seed").drop("riskzoo", level="side").iloc[:, :2]
        parts = {
            "each seed": table,
            "means": table.groupby("side", sort=False).mean(),
            "each peer less riskzoo": gaps.groupby("side", sort=False).agg(["mean", "sem"]),
        }
        for title, part in parts.items():
            print(f"{name}, {title}:\n{part.round(4).to_string(na_rep='')}\n", flush=True)


if __name__ == "__main__":
    main()
