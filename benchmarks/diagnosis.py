"""Are the floor and the forecast true at the sizes that users bring?

    OMP_NUM_THREADS=1 python benchmarks/diagnosis.py PHOTOS [--keep FILE] [--sets ...] [--encoders ...]

A draw decomposes some of a set's labels. Its truths come from further labels, on the same test images.
"""

import argparse
import shelve
import sys
import tempfile
import warnings
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from harness import FASHION_MNIST, gaussians, probe_error
from photo_sets import PHOTO_SETS, pooled_features

from riskzoo import evaluate

SMALL = ("sup_rn18_a1@32", "init_rn18@32", "dinov2_vits14@28", "dinov2_vits14:avg@28")
PHOTO_ENCODERS = ("dinov2_vits14@112", "sup_rn18_a1@112", "sup_rn18_a1@64", "init_rn18@64")
# Classes, dimensions, and the distance of each class from the origin. At 0 the features are pure noise.
GAUSSIANS = {
    "Gaussian": ((2, 128, 1.2), (10, 384, 2.5), (10, 64, 1.5), (30, 256, 3.2)),
    "noise": ((10, 384, 0.0), (2, 64, 0.0)),
}
ENCODERS = {
    "CIFAR-10": (*SMALL[:3], "sup_rn18_a1@64", "dinov2_vits14@56", "dinov2_vits14:avg@56"),
    "Fashion-MNIST": SMALL,
    **dict.fromkeys(PHOTO_SETS, PHOTO_ENCODERS),
    **GAUSSIANS,
}
SIZES, PHOTO_SIZES, FACTORS = (100, 300, 1000, 3000), (100, 140, 300, 600), (2, 10)
SEEDS, PHOTO_TESTS, MOST_LABELS = (11, 12, 13), 500, 10_000


def load(photos, name, encoder):
    """The rows to draw from, the test rows if the set fixes them, and the true floor if it can be known."""
    if name in GAUSSIANS:
        X, y, wrong = gaussians(*encoder, 60_000, np.random.default_rng(1))
        return (X[2000:], y[2000:]), (X[:2000], y[:2000]), 100 * wrong.mean()
    if name in PHOTO_SETS:
        return pooled_features(photos, name, encoder), None, np.nan
    folder = photos / "cifar10" if name == "CIFAR-10" else FASHION_MNIST
    splits = evaluate.extract_features(encoder, folder, progress=False)
    train, test = ((splits[part].values, splits[part].labels) for part in ("train", "test"))
    # With this many labels, the training and the test error have closed in on the floor from both sides.
    whole = evaluate.decompose_features(train, test, estimator="study", budgets=())
    return train, test, (whole.floor + whole.risk) / 2


def draws(photos, name, encoder):
    (X, y), fixed, truth = load(photos, name, encoder)
    for seed, size in product(SEEDS, PHOTO_SIZES if name in PHOTO_SETS else SIZES):
        rng = np.random.default_rng([seed, size])
        order = rng.permutation(len(y))
        if fixed is None:
            tested, order = np.split(order, [PHOTO_TESTS])
            test = X[tested], y[tested]
        else:
            tested = rng.permutation(len(fixed[1]))[:2000]
            test = fixed[0][tested], fixed[1][tested]
        train = X[order[:size]], y[order[:size]]
        if set(test[1]) - set(train[1]):
            continue
        options = {"budgets": (), "seed": seed, "name": str(encoder)}
        result = evaluate.decompose_features(train, test, **options)
        later = {}
        for factor in FACTORS if name not in GAUSSIANS else ():
            if factor * size <= min(len(order), MOST_LABELS):
                rows = np.sort(order[: factor * size])
                later[factor] = probe_error(X[rows], y[rows], *test, seed)
        row = {"set": name, "encoder": str(encoder), "labels": size, "seed": seed, "truth": truth}
        if name not in PHOTO_SETS and size >= 300 and seed == SEEDS[0]:
            row["study"] = evaluate.decompose_features(train, test, estimator="study", **options).floor
        yield row | {"result": replace(result, classifier=None), "later": later}


def floors(table):
    table = table[table["truth"].notna() & (table["labels"] >= 300)]
    low, high = np.transpose([result.intervals["floor"] for result in table["result"]])
    miss = table["result"].map(lambda result: result.floor) - table["truth"]
    figures = table.assign(
        miss=miss.abs(), bias=miss, holds=table["truth"].between(low, high), width=high - low,
        study=(table["study"] - table["truth"]).abs(),
    )  # fmt: skip
    how = {"miss": ["mean", "max"], **dict.fromkeys(["bias", "holds", "width", "study"], "mean")}
    return [figures.groupby(keys, sort=False).agg(how) for keys in (["set", "labels"], ["labels"])]


def on_noise(table):
    noise = table.loc[table["set"] == "noise", "result"].map(lambda result: result.advice.action)
    return noise.value_counts().rename("advice on noise")


def forecasts(table):
    cases = pd.DataFrame(
        {
            "set": draw.set,
            "labels": draw.labels,
            "factor": each.factor,
            "holds": each.low <= draw.later[each.factor] <= each.high,
            "miss": abs(each.error - draw.later[each.factor]),
            "miss of no change": abs(draw.result.risk - draw.later[each.factor]),
            "width": each.high - each.low,
        }
        for draw in table.itertuples()
        for each in evaluate.analysis.forecast(draw.result, list(draw.later))
    ).assign(all="all", cases=1)
    how = dict.fromkeys(["holds", "miss", "miss of no change", "width"], "mean") | {"cases": "sum"}
    return [cases.groupby(key, sort=False).agg(how) for key in ("set", "labels", "factor", "all")]


def shifts(photos):
    """The advice when PACS's sketches are the test set, and when the test set is like the training set."""
    found = []
    for encoder, seed in product(PHOTO_ENCODERS, SEEDS):
        images = evaluate.extract_features(encoder, photos / "pacs", env_folders=True, progress=False)[
            "train"
        ]
        sketches = np.char.startswith(images.paths, "sketch")
        for planted, tested in ((True, sketches), (False, np.random.default_rng(seed).permutation(sketches))):
            train, test = ((images.values[rows], images.labels[rows]) for rows in (~tested, tested))
            action = evaluate.decompose_features(train, test, budgets=(), seed=seed).advice.action
            found.append({"planted": planted, "named": action == "shift"})
    return pd.DataFrame(found).groupby("planted")["named"].agg(["sum", "size"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--keep", help="a file that keeps the draws for the next run")
    parser.add_argument("--sets", nargs="+", default=list(ENCODERS), choices=ENCODERS)
    parser.add_argument("--encoders", nargs="+", help="keep only these of each real set's encoders")
    options, rows = parser.parse_args(), []
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch, shelve.open(options.keep or f"{scratch}/draws") as kept:
        for name in options.sets:
            for encoder in ENCODERS[name]:
                if options.encoders and name not in GAUSSIANS and encoder not in options.encoders:
                    continue
                if (key := f"{name} {encoder}") not in kept:
                    kept[key] = list(draws(options.photos, name, encoder))
                    print(key, file=sys.stderr, flush=True)
                rows += kept[key]
    table = pd.DataFrame(rows)
    for part in (*floors(table), on_noise(table), *forecasts(table), shifts(options.photos)):
        print(part.round(2).to_string(), end="\n\n")
    unshifted = table["result"].map(lambda result: result.advice.action == "shift")
    print(f"A shift was named in {unshifted.sum()} of {len(table)} draws that have none.")


if __name__ == "__main__":
    main()
