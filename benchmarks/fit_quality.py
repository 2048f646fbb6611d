"""`riskzoo fit` with no names, on about 800 labels of each photo set.

    python benchmarks/fit_quality.py PHOTOS WORK [--time 10m 3m 1m] [--sets ...] [--peer FOLDER]
        [--hindsight] [--framing] [--plot FILE]

WORK keeps the label files, the classifiers and a result for each run, and a run that has one is not repeated.
With `--peer`, the runs are of the riskzoo that FOLDER holds as `riskzoo/`. Every run starts with an empty
cache. `fit` works against the clock, so give it cores of its own.

`--hindsight` then tests every frozen candidate that a run judged on all its labels, and `--framing` tests a
linear probe under each framing.
"""

import argparse
import json
import os
import tempfile
from dataclasses import replace
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from harness import COMMAND, python, timed
from matplotlib.figure import Figure
from photo_sets import PHOTO_SETS, labelled_files

from riskzoo import evaluate
from riskzoo.evaluate.choices import FRAMINGS
from riskzoo.evaluate.data.task import load_task
from riskzoo.evaluate.features.featurised import Featurised
from riskzoo.evaluate.features.specs import resolve_encoder
from riskzoo.evaluate.learners.table import probe_for
from riskzoo.evaluate.route import open_route
from riskzoo.evaluate.selection.stages.clock import parse_time

SETS = ("groceries", "tiles", "signs", "clothing", "pacs", "elpv")
FRAMED = "sup_mobilenetv3l"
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
    table = shuffled(*zip(*labelled_files(photos, name), strict=True))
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


def calibration_error(predictions, metric="error"):
    """The gap between confidence and accuracy in bins of equal width, with the metric's weights."""
    confidence, weights = predictions["confidence"].to_numpy(), predictions.tested(metric).weights
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, weights * (confidence - ~predictions.wrong))).sum() / len(bins))


def hindsight(files, found, metric):
    """The lowest test error of the winner and of the frozen candidates that were judged on all labels."""
    route = open_route("init_rn18", *files, metric=metric, chooses_framing=False, progress=False)
    usual = found["facts"]["framing"].split(" + ")[0]
    if found["encoder"].endswith(usual):  # The winner's framing is not the one that the race began with.
        usual = {"whole": "crop", "crop": "whole"}[usual]
    encoders = []
    for row in found["tried"]:
        if row["stage"] in ("frozen", "framing", "larger") and row["loss"] is not None:
            name, _, framing = row["candidate"].partition(", ")
            encoders.append(replace(resolve_encoder(name).framed(framing or usual), name=row["candidate"]))
    errors = [found["error"]]
    for each in replace(route, encoders=encoders).run(Featurised.extract).successes().values():
        head = probe_for(each.encoder, 0, "auto").train(each.train, each.labels, each.labels.rows).head
        errors.append(each.test_labels.mean(each.test_labels.errors(head.outputs(each.test).argmax(axis=1))))
    return min(errors)


def framings(files, name):
    options = {"metric": metric_of(name), "budgets": (), "progress": False}
    found = {each: evaluate.decompose(FRAMED, *files, framing=each, **options) for each in FRAMINGS}
    print(
        name,
        {each: round(result.risk, 1) for each, result in found.items()},
        found["auto"].provenance.framing,
        flush=True,
    )


def metric_of(name):
    return "balanced" if name == "tiles" else "error"


def run(files, result, time, options):
    metric, saved, peer = (
        metric_of(result.name.split("-")[0]),
        result.with_suffix(".safetensors"),
        options.peer,
    )
    line = ["--data", files[0], "--test", files[1], "--time", time, "--metric", metric, "--output", saved]
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, RISKZOO_CACHE=cache):
        text, seconds = timed(python, COMMAND, "fit", *line, "--json", **{"PYTHONPATH": peer} if peer else {})
        found = json.loads(text) | {"waited": seconds}
        if not peer:
            predictions = evaluate.load_classifier(saved).predict(files[1], cache=True, progress=False)
            found |= {
                "from the file": predictions.score(metric),
                "calibration": calibration_error(predictions, metric),
            }
    result.write_text(json.dumps(found))


def results(work):
    rows, shown = [], ("error", "from the file", "best tried", "calibration", "waited", "encoder")
    for file in sorted(work.glob("*.json")):
        (name, who, time), found = file.stem.split("-"), json.loads(file.read_text())
        rows.append({"set": name, "who": who, "time": time} | {key: found.get(key) for key in shown})
    return pd.DataFrame(rows)


def plot(table, file):
    """Each set's error against the time that was allowed. A cross marks the peer."""
    figure = Figure((9, 5), layout="constrained")
    table = table.assign(minutes=table["time"].map(parse_time) / 60).sort_values("minutes")
    for axes, name in zip(figure.subplots(2, 3, sharex=True).flat, SETS, strict=True):
        for who, style in {"riskzoo": "o-", "peer": "x"}.items():
            rows = table[(table["set"] == name) & (table["who"] == who)]
            axes.plot(rows["minutes"], rows["error"], style)
        axes.set(
            title=name,
            ylim=(0, 1.15 * table.loc[table["set"] == name, "error"].max()),
            xticks=table["minutes"].unique(),
        )
    figure.supxlabel("Minutes allowed")
    figure.supylabel("Test error in percent")
    figure.savefig(file, dpi=80)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--sets", nargs="+", default=SETS, choices=SETS)
    parser.add_argument("--time", nargs="*", default=["10m"])
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--hindsight", action="store_true")
    parser.add_argument("--framing", action="store_true")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    options.work.mkdir(exist_ok=True)
    files = {name: label_files(options.photos.resolve(), options.work, name) for name in options.sets}
    for time, name in product(options.time, options.sets):
        result = options.work / f"{name}-{'peer' if options.peer else 'riskzoo'}-{time}.json"
        if not result.exists():
            run(files[name], result, time, options)
        if options.hindsight and "best tried" not in (found := json.loads(result.read_text())):
            result.write_text(
                json.dumps(found | {"best tried": hindsight(files[name], found, metric_of(name))})
            )
    for name in options.sets if options.framing else ():
        framings(files[name], name)
    if options.plot:
        plot(results(options.work), options.plot)
    print(results(options.work).round(3).to_string())


if __name__ == "__main__":
    main()
