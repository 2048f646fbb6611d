"""Whether the advice names the step that gains most, when every step is tried.

    OMP_NUM_THREADS=1 python benchmarks/advice.py PHOTOS [--keep FILE]

A draw decomposes a few labels with each encoder. Each is set beside each other one, which gives it three
steps: ten times the labels, an attention head on the same labels, or the other encoder.
"""

import argparse
import shelve
import tempfile
import warnings
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pandas as pd
from learnt_forecast import head_error
from photo_sets import PHOTO_SETS, labelled_files

from riskzoo import evaluate
from riskzoo.evaluate.risk.advice import compared
from riskzoo.evaluate.route import open_route

ENCODERS = ("dinov2_vits14@112", "sup_rn18_a1@112", "sup_rn18_a1@64", "init_rn18@64")
SIZES, SEEDS, TESTS, CLEAR = (100, 140), (11, 12, 13), 500, 3
OPTIONS = {"framing": "crop", "groups": "none", "progress": False, "backend": "openvino"}


def draws(pairs):
    for seed, size in product(SEEDS, SIZES):
        drawn = [pairs[at] for at in np.random.default_rng([seed, size]).permutation(len(pairs))]
        yield seed, size, drawn[TESTS:], drawn[:TESTS]


def tried(pairs):
    """The test error after each step that keeps the encoder."""
    both = [form for each in ENCODERS for form in (each, each.replace("@", ":tokens@"))]
    open_route(both, pairs, testing="as given", probe="any", **OPTIONS).run(_nothing).successes()
    return {
        (encoder, seed, size): {
            "labels": decomposed(encoder, pool[: 10 * size], test, seed).risk,
            "head": head_error(encoder, pool[:size], test, seed, **OPTIONS),
        }
        for encoder in ENCODERS
        for seed, size, pool, test in draws(pairs)
    }


def _nothing(loaded, task):
    """One pass of each network gives both kinds of features, and the cache keeps them."""


def decomposed(encoder, train, test, seed):
    return evaluate.decompose(encoder, train, test, budgets=(), seed=seed, **OPTIONS)


def cases(pairs, errors):
    """A case counts if its best step is clearly ahead of the next. Staying as it is counts as a step too."""
    for seed, size, pool, test in draws(pairs):
        results = {encoder: decomposed(encoder, pool[:size], test, seed) for encoder in ENCODERS}
        for own, other in permutations(ENCODERS, 2):
            after = errors[own, seed, size] | {"encoder": results[other].risk, "none": results[own].risk}
            best, second = sorted(after, key=after.get)[:2]
            if after[second] - after[best] > CLEAR:
                said = compared({"own": results[own], "other": results[other]})["own"].advice.action
                yield {"best": best, "said": said, "lost": after.get(said, after["none"]) - after[best]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--keep", help="a file that keeps the errors of the steps for the next run")
    options, rows = parser.parse_args(), []
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch, shelve.open(options.keep or f"{scratch}/steps") as kept:
        for name in PHOTO_SETS:
            pairs = labelled_files(options.photos, name)
            pairs = [pairs[at] for at in np.random.default_rng(0).permutation(len(pairs))]
            pairs = pairs[: TESTS + 10 * max(SIZES)]
            if name not in kept:
                kept[name] = tried(pairs)
                kept.sync()
            rows += [{"set": name} | each for each in cases(pairs, kept[name])]
    table = pd.DataFrame(rows).eval("advice = said == best").eval("always_labels = best == 'labels'")
    table["cases"], table["always_encoder"] = 1, table["best"] == "encoder"
    how = dict.fromkeys(["advice", "always_labels", "always_encoder", "lost"], "mean") | {"cases": "sum"}
    print(table.groupby("set", sort=False).agg(how).round(2).to_string(), end="\n\n")
    print(pd.crosstab([table["set"], table["best"]], table["said"]).to_string())


if __name__ == "__main__":
    main()
