"""`decompose`, from image files to every error, beside a plain DataLoader loop and then scikit-learn.

    python benchmarks/end_to_end.py [sixth] [all]

ResNet-18 at 56 pixels on Fashion-MNIST as JPEG files, with an empty cache: on a sixth of it, and on all.
The peer does not look for related images, so riskzoo does not either.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import sklearn_protocol
from harness import FASHION_MNIST, best_threads, plain_loop, report, timed
from sklearn.preprocessing import StandardScaler
from torchvision.datasets import ImageFolder

from riskzoo import evaluate, zoo
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.risk.settings import BUDGETS

NAME, SIDE = "sup_rn18_a1", 56
SIZES = {"sixth": {"train": 10_000, "test": 2_000}, "all": {"train": 60_000, "test": 10_000}}


def write_images(folder, sizes):
    for split, images in load_images(FASHION_MNIST).items():
        for row in range(sizes[split]):
            (parent := folder / split / str(images.labels[row])).mkdir(parents=True, exist_ok=True)
            images.source.read(row).save(parent / f"{row:05}.jpg", quality=95)


def ours(folder):
    result = evaluate.decompose(
        NAME, folder, image_size=SIDE, estimator="study", groups="none", device="cpu", progress=False
    )
    few_shot = [point.error for point in result.few_shot]
    return result.usability, result.usability + result.probe_gen, result.risk, *few_shot


def their_features(folder):
    model, preprocess = zoo.load(NAME, image_size=SIDE)
    train, test = (ImageFolder(folder / split, preprocess) for split in ("train", "test"))
    X, X_test = (plain_loop(model, dataset, batch=128) for dataset in (train, test))
    scaler = StandardScaler().fit(X)
    return scaler.transform(X), np.array(train.targets), scaler.transform(X_test), np.array(test.targets)


def their_errors(*data):
    return *sklearn_protocol.risks(*data), *(sklearn_protocol.few_shot(*data, budget) for budget in BUDGETS)


def main(sizes):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RISKZOO_CACHE"] = scratch
        write_images(photos := Path(scratch) / "photos", sizes)
        zoo.load(NAME)
        errors, seconds = timed(ours, photos)
        data, extracting = timed(their_features, photos)
    with best_threads(sklearn_protocol.few_shot, *data, BUDGETS[0], 1):
        peer_errors, probing = timed(their_errors, *data)
    job = f"decompose on {sizes['train']:,} images"
    remark = f"Errors {np.round(errors, 2)} against {np.round(peer_errors, 2)}."
    report(job, seconds, f"plain loop ({extracting:.0f} s) and scikit-learn", extracting + probing, remark)


if __name__ == "__main__":
    for name in sys.argv[1:] or SIZES:
        main(SIZES[name])
