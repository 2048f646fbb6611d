"""How close is the forecast of the study's estimator to the error that is then measured with more labels?

python benchmarks/forecast.py --data FASHION_MNIST_FOLDER [ENCODER ...] [--keep FOLDER]

Each encoder is decomposed on a tenth and on a hundredth of the training set, with the default budgets. Its
forecast is set against a probe tuned on 2 and 10 times those labels, on the same test set.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import probe_error

from riskzoo import evaluate
from riskzoo.evaluate.data.splits import stratified_order
from riskzoo.evaluate.numerics.arrays import encode_labels, match_labels

ENCODERS = [
    "dinov2_vits14:cls@56",
    "dinov2_vits14:avg@56",
    "dinov2_vits14:cls+avg@56",
    "sup_rn18_a1@56",
    "init_rn18@56",
    "sup_rn50_a1@56",
    "sup_vitb16_hf:cls@32",
    "sup_vitb16_hf:avg@32",
]
SUBSETS = [(10, 0), (100, 0), (100, 1), (100, 2)]  # one in this many labels, and the seed that picks them


def measure(encoder, data, subsets):
    """Save each subset's decomposition, and under `later` the error with each multiple of its labels."""
    features = evaluate.extract_features(encoder, data)
    train, test = features["train"], features["test"]
    classes, y = encode_labels(train.labels, "labels", len(train.values))
    y_test = match_labels(classes, test.labels, "labels", len(test.values))
    for path, (share, seed) in subsets.items():
        order, size = stratified_order(y, np.random.default_rng(seed)), len(y) // share
        rows = np.sort(order[:size])
        run = evaluate.decompose_features(
            (train.values[rows], y[rows]), (test.values, y_test), estimator="study", seed=seed, name=encoder
        )
        later = {}
        for factor in (2, 10):
            rows = np.sort(order[: factor * size])
            later[factor] = probe_error(train.values[rows], y[rows], test.values, y_test, seed)
        path.write_text(json.dumps(run.to_dict() | {"later": later}))


def power_law(run, n_labels):
    """error = C / n^alpha, by least squares in logs on the same points."""
    points = [(shot["n_labels"], shot["error"]) for shot in run["few_shot"]] + [(run["n_train"], run["risk"])]
    return float(np.exp(np.polyval(np.polyfit(*np.log(points).T, 1), np.log(n_labels))))


def compare(path):
    run = json.loads(path.read_text())
    for each in evaluate.analysis.forecast(path):
        yield vars(each) | {
            "encoder": run["encoder"],
            "labels": run["n_train"],
            "before": run["risk"],
            "measured": run["later"][str(each.factor)],
            "power_law": power_law(run, each.n_labels),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoders", nargs="*", default=ENCODERS)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the measurements for the next run")
    arguments = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for encoder in arguments.encoders:
            folder = Path(arguments.keep or scratch, encoder.replace(":", "_").replace("/", "_"))
            folder.mkdir(parents=True, exist_ok=True)
            subsets = {folder / f"{share}-{seed}.json": (share, seed) for share, seed in SUBSETS}
            if missing := {path: subset for path, subset in subsets.items() if not path.exists()}:
                measure(encoder, arguments.data, missing)
            rows += [row for path in subsets for row in compare(path)]
    table = pd.DataFrame(rows).rename(columns={"error": "forecast"})
    whole = table[table["n_labels"] == table["n_labels"].max()].set_index("encoder")
    print(whole[["before", "measured", "forecast", "low", "high", "power_law"]].round(1).to_string(), "\n")
    misses = table[["forecast", "power_law", "before"]].sub(table["measured"], axis="index")
    summary = (
        misses.abs()
        .add_suffix(" miss")
        .assign(
            bias=misses["forecast"],
            width=table["high"] - table["low"],
            held=table["measured"].between(table["low"], table["high"]),
            cases=1,
        )
    )
    how = dict.fromkeys(summary, "mean") | {"held": "sum", "cases": "sum"}
    print(summary.groupby([table["labels"], table["factor"]]).agg(how).round(2).to_string())


if __name__ == "__main__":
    main()
