"""Whether the forecast holds for an attention head, whose floor is read from its errors with fewer labels.

    OMP_NUM_THREADS=1 python benchmarks/learnt_forecast.py PHOTOS

A draw decomposes some labels. The truth is the test error of the same kind of head with more of them.
"""

import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from fit_quality import calibration_error

from riskzoo import evaluate
from riskzoo.evaluate.features.featurised import Featurised
from riskzoo.evaluate.learners.table import probe_for
from riskzoo.evaluate.route import open_route

ENCODER, TESTS, SEEDS = "sup_mobilenetv3l:tokens-mid@112", 500, range(3)
# The images, and each number of labels with the factors that they allow.
SETS = {
    "cifar10": ("cifar10/test/*/*", {200: (2, 10), 400: (2, 10), 800: (2,)}),
    "signs": ("signs/*/*", {150: (2, 10), 350: (2, 4), 750: (2,)}),
}
OPTIONS = {"probe": "attention", "framing": "crop", "groups": "none", "progress": False}


def head_error(encoder, train, test, seed, **options):
    """The test error of an attention head."""
    route = open_route(encoder, train, test, **OPTIONS | options)
    [features] = route.run(Featurised.extract).successes().values()
    head = (
        probe_for(features.encoder, seed, "cpu")
        .train(features.train, features.labels, features.labels.rows)
        .head
    )
    return features.test_labels.mean(features.test_labels.errors(head.outputs(features.test).argmax(axis=1)))


def cases(photos):
    for (name, (pattern, sizes)), seed in product(SETS.items(), SEEDS):
        files = np.random.default_rng(seed).permutation(sorted(photos.glob(pattern)))
        pairs = [(file, file.parent.name) for file in files]
        test, pool, errors = pairs[:TESTS], pairs[TESTS:], {}
        for size, factors in sizes.items():
            result = evaluate.decompose(ENCODER, pool[:size], test, budgets=(), seed=seed, **OPTIONS)
            # The calibration error of 500 images is mostly noise, so all the unused images measure it.
            unused = result.classifier.predict(pool[size:] + test, cache=True, backend="auto", progress=False)
            for each in evaluate.analysis.forecast(result, factors):
                if (more := int(each.factor * size)) not in errors:
                    errors[more] = head_error(ENCODER, pool[:more], test, seed)
                yield {
                    "set": name,
                    "holds": each.low <= errors[more] <= each.high,
                    "miss": abs(each.error - errors[more]),
                    "miss of no change": abs(result.risk - errors[more]),
                    "width": each.high - each.low,
                    "calibration": calibration_error(unused),
                }


if __name__ == "__main__":
    table = pd.DataFrame(cases(Path(sys.argv[1]))).groupby("set")
    print(table.mean().assign(cases=table.size()).round(3).to_string())
