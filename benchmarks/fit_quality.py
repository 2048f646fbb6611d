"""`riskzoo fit` with no names, on about 800 labels of each photo set.

    python benchmarks/fit_quality.py PHOTOS WORK [--time 10m 3m 1m] [--sets ...] [--peer FOLDER]

WORK keeps the label files, the classifiers and a result for each run, and a run that has one is not repeated.
With `--peer`, the runs are of the riskzoo that FOLDER holds as `riskzoo/`. Every run starts with an empty
cache. `fit` works against the clock, so give it cores of its own.
"""

import argparse
import json
import os
import tempfile
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from harness import COMMAND, python, timed
from photo_sets import PHOTO_SETS, load

from riskzoo import evaluate
from riskzoo.evaluate.data.task import load_task

SETS = ("groceries", "tiles", "signs", "clothing", "pacs", "elpv")
LABELS, TESTS, SEED, BINS = 800, 500, 2024, 15


def shuffled(paths, labels):
    return pd.DataFrame({"path": list(paths), "label": list(labels)}).sample(frac=1, random_state=SEED)


def groceries(photos):
    """Ten training photos of each product, and the published test photos."""
    found = (sorted(photos.glob(f"groceries/{split}/**/*.jpg")) for split in ("train", "test"))
    train, test = (shuffled(files, [file.parent.name for file in files]) for files in found)
    return train.groupby("label").head(10), test


def tiles(photos):
    """Two fifths of the tiles of each class are for testing, with all of their photos."""
    table = pd.read_csv(photos / "tile_ids.csv")
    table["path"] = [photos / path for path in table["path"]]
    each = table.drop_duplicates("tile").sample(frac=1, random_state=SEED)
    classes = each.groupby("label")
    is_tested = table["tile"].isin(
        each["tile"][classes.cumcount() + 0.5 < 0.4 * classes["tile"].transform("size")]
    )
    return table.loc[~is_tested, ["path", "label"]], table.loc[is_tested, ["path", "label"]]


def drawn(photos, name):
    """Training and test images at random from all of a set's."""
    task = load(photos, name, testing="as given", groups="none")
    parts = task.splits.values()
    files = [Path(each.source.files[row]).resolve() for each in parts for row in each.rows]
    table = shuffled(files, [f"class {label}" for each in parts for label in each.labels])
    return table[TESTS:], table[:TESTS]


def label_files(photos, work, name):
    """The training and the test file. No training image repeats a test image, so no run gains by one."""
    files = [work / f"{name}-{split}.csv" for split in ("train", "test")]
    if not files[0].exists():
        train, test = (
            drawn(photos, name)
            if name in PHOTO_SETS
            else {"groceries": groceries, "tiles": tiles}[name](photos)
        )
        test.to_csv(files[1], index=False)
        most = LABELS if name in PHOTO_SETS else len(train)
        while True:
            train[:most].to_csv(files[0], index=False)
            is_kept = train[:most]["path"].astype(str).isin(load_task(*files).train.ids)
            if is_kept.all():
                break
            train = train.drop(is_kept.index[~is_kept])
    return files


def calibration_error(predictions):
    """The gap between confidence and accuracy, averaged over the images in bins of equal width."""
    confidence = predictions["confidence"].to_numpy()
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - ~predictions.wrong)).sum() / len(bins))


def run(files, result, time, peer):
    metric, saved = (
        "balanced" if result.name.startswith("tiles") else "error",
        result.with_suffix(".safetensors"),
    )
    line = ["--data", files[0], "--test", files[1], "--time", time, "--metric", metric, "--output", saved]
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, RISKZOO_CACHE=cache):
        text, seconds = timed(python, COMMAND, "fit", *line, "--json", **{"PYTHONPATH": peer} if peer else {})
        found = json.loads(text) | {"waited": seconds}
        if not peer:
            predictions = evaluate.load_classifier(saved).predict(files[1], cache=True, progress=False)
            found |= {
                "from the file": predictions.score(metric),
                "calibration": calibration_error(predictions),
            }
    result.write_text(json.dumps(found))


def results(work):
    rows, shown = [], ("error", "from the file", "calibration", "waited", "encoder")
    for file in sorted(work.glob("*.json")):
        (name, who, time), found = file.stem.split("-"), json.loads(file.read_text())
        rows.append({"set": name, "who": who, "time": time} | {key: found.get(key) for key in shown})
    return pd.DataFrame(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--sets", nargs="+", default=SETS, choices=SETS)
    parser.add_argument("--time", nargs="*", default=["10m"])
    parser.add_argument("--peer", type=Path)
    options = parser.parse_args()
    options.work.mkdir(exist_ok=True)
    files = {name: label_files(options.photos.resolve(), options.work, name) for name in options.sets}
    for time, name in product(options.time, options.sets):
        result = options.work / f"{name}-{'peer' if options.peer else 'riskzoo'}-{time}.json"
        if not result.exists():
            run(files[name], result, time, options.peer)
    print(results(options.work).round(3).to_string())


if __name__ == "__main__":
    main()
