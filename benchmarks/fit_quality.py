"""`riskzoo fit` with no names beside two plain baselines, on 800 labels of each photo set.

    python benchmarks/fit_quality.py PHOTOS --results fit.jsonl

Each set's row is added to the results as it ends, and a set that already has one is not run again. Run it on
an idle machine: `fit` and the fine-tuned baseline both work against the clock.
"""

import argparse
import csv
import json
import math
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import timm
import torch
from harness import COMMAND, python
from photo_sets import PHOTO_SETS, load
from PIL import Image
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torchvision import transforms

from riskzoo import evaluate
from riskzoo.evaluate.data.splits import stratified_order
from riskzoo.evaluate.numerics.devices import pick_precision

LABELS = TESTS = 800
BINS = 15
SIDE, MARGIN, BATCH, RATE = 160, 11, 32, 3e-3


def riskzoo(*arguments):
    return json.loads(python(COMMAND, *arguments, "--json"))


def draw(photos, name, count, seed):
    """So many of a set's training images, as pairs of a file and a label. Any start of them is stratified."""
    task = load(photos, name, testing="use all")
    images = task.train.take(stratified_order(task.labels.y, np.random.default_rng(seed))[::-1][:count])
    files = (Path(images.source.files[row]).resolve() for row in images.rows)
    return list(zip(files, images.labels.tolist(), strict=True))


def write_manifest(file, rows):
    with file.open("w", newline="") as stream:
        csv.writer(stream).writerows([("path", "label"), *rows])
    return file


def calibration_error(predictions):
    """The gap between confidence and accuracy, averaged over the images in bins of equal width."""
    confidence = predictions["confidence"].to_numpy()
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - ~predictions.wrong)).sum() / len(bins))


def sklearn_probe(train, test):
    """Logistic regression on DINOv2's standardised features, with its penalty cross-validated."""
    train, test = (evaluate.extract_features("dinov2_vits14", part)["train"] for part in (train, test))
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    search = GridSearchCV(model, {"logisticregression__C": np.logspace(-3, 2, 6)})
    search.fit(np.float32(train.values), train.labels)
    return 100 * (1 - search.score(np.float32(test.values), test.labels))


def timm_resnet(train, test, seconds, seed):
    """ResNet-18 trained for so many seconds by AdamW, with a warm-up, a cosine decay and random shifts."""
    torch.manual_seed(seed)
    classes = sorted({label for _, label in train})
    model = timm.create_model("resnet18.a1_in1k", pretrained=True, num_classes=len(classes))
    model.to(memory_format=torch.channels_last)
    side = SIDE + 2 * MARGIN
    resize = transforms.Compose(
        [transforms.Resize(side), transforms.CenterCrop(side), transforms.PILToTensor()]
    )
    normalise = transforms.Normalize(model.pretrained_cfg["mean"], model.pretrained_cfg["std"])
    half = pick_precision("auto", torch.device("cpu")) == "bf16"

    def tensors(rows):
        images = torch.stack([resize(Image.open(path).convert("RGB")) for path, _ in rows])
        return images, torch.tensor([classes.index(label) for _, label in rows])

    def logits(images, crop):
        batch = normalise(torch.stack([crop(image) for image in images]) / 255)
        with torch.autocast("cpu", torch.bfloat16, half):
            return model(batch.to(memory_format=torch.channels_last)).float()

    (images, y), (test_images, test_y) = tensors(train), tensors(test)
    optimizer = torch.optim.AdamW(model.parameters(), RATE, weight_decay=0.05, fused=True)
    start, batches = time.perf_counter(), []
    while (done := (time.perf_counter() - start) / seconds) < 1:
        batches = batches or list(torch.randperm(len(y)).split(BATCH))
        rows = batches.pop()
        optimizer.param_groups[0]["lr"] = RATE * min(1, 10 * done) * (1 + math.cos(math.pi * done)) / 2
        scores = logits(images[rows], transforms.RandomCrop(SIDE))
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(scores, y[rows], label_smoothing=0.1).backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        scores = torch.cat([logits(part, transforms.CenterCrop(SIDE)) for part in test_images.split(BATCH)])
    return 100 * (scores.argmax(1) != test_y).double().mean().item()


def measure(name, options, folder):
    os.environ["RISKZOO_CACHE"] = str(folder / "cache")  # No features are cached yet.
    rows = draw(options.photos, name, options.labels + options.tests, options.seed)
    train, test = rows[: options.labels], rows[options.labels :]
    files = [write_manifest(folder / f"{part}.csv", r) for part, r in (("train", train), ("test", test))]
    saved, start = folder / "model.safetensors", time.perf_counter()
    fitted = riskzoo(
        "fit",
        "--data",
        files[0],
        "--test",
        files[1],
        "--time",
        options.time,
        "--output",
        saved,
        "--overwrite",
    )
    seconds = time.perf_counter() - start
    predictions = evaluate.load_classifier(saved).predict(files[1], cache=True)
    return {
        "set": name,
        "fit": fitted["error"],
        "probe": sklearn_probe(*files),
        "resnet": timm_resnet(train, test, options.resnet_seconds or seconds, options.seed),
        "seconds": seconds,
        "calibration": calibration_error(predictions),
        "predict": predictions.error,
        "chosen": fitted["encoder"],
        "tried": fitted["tried"],
    }


def report(rows):
    print("| Set | `fit` | Probe | ResNet-18 | `predict` | Calibration error | Seconds | Chosen |")
    print("|---|--:|--:|--:|--:|--:|--:|---|")
    figures = ("fit", "probe", "resnet", "predict")
    for row in rows:
        errors = " | ".join(f"{row[name]:.1f}" for name in figures)
        print(
            f"| {row['set']} | {errors} | {row['calibration']:.3f} | {row['seconds']:.0f} | {row['chosen']} |"
        )
    print(f"| Mean | {' | '.join(f'{np.mean([row[name] for row in rows]):.1f}' for name in figures)} | | | |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--results", type=Path, default=Path("fit.jsonl"))
    parser.add_argument("--sets", nargs="+", default=PHOTO_SETS, choices=PHOTO_SETS)
    parser.add_argument("--time", default="10m")
    parser.add_argument("--resnet-seconds", type=float, help="by default, as long as fit took")
    parser.add_argument("--labels", type=int, default=LABELS)
    parser.add_argument("--tests", type=int, default=TESTS)
    parser.add_argument("--seed", type=int, default=2024)
    options = parser.parse_args()
    options.results.touch()
    rows = [json.loads(line) for line in options.results.read_text().splitlines()]
    for name in options.sets:
        if name not in [row["set"] for row in rows]:
            with tempfile.TemporaryDirectory() as folder:
                rows.append(measure(name, options, Path(folder)))
            with options.results.open("a") as stream:
                print(json.dumps(rows[-1]), file=stream)
    report(rows)


if __name__ == "__main__":
    main()
