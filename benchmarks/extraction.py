"""Features of 500 x 375 JPEG files at 224 pixels, beside a plain fp32 DataLoader loop.

    python benchmarks/extraction.py

The files are crops of scikit-learn's two sample photographs. Loading the model is timed on neither side;
riskzoo's time includes hashing the files and the weights, and writing its cache.
"""

import os
import tempfile
from pathlib import Path

import numpy as np
import torch
from harness import report, timed
from PIL import Image
from sklearn.datasets import load_sample_images
from torch.utils.data import DataLoader
from torchvision.datasets import ImageFolder

from riskzoo import zoo
from riskzoo.evaluate.data.task import load_task
from riskzoo.evaluate.features.extract import Extractor
from riskzoo.evaluate.features.specs import resolve_encoder

IMAGES = 160


def plain_loop(model, dataset, batch=32):
    with torch.inference_mode():
        return torch.cat([model(images) for images, _ in DataLoader(dataset, batch, num_workers=2)]).numpy()


def write_photographs(folder):
    rng, photographs = np.random.default_rng(0), load_sample_images().images
    for number in range(IMAGES):
        (folder / str(number % 2)).mkdir(parents=True, exist_ok=True)
        top, left = rng.integers([52, 140])
        crop = photographs[number % 2][top : top + 375, left : left + 500]
        Image.fromarray(crop).save(folder / f"{number % 2}/{number:04}.jpg", quality=90)


def main(folder):
    write_photographs(folder)
    for name in ("sup_rn50_a1", "dinov2_vits14"):
        model, preprocess = zoo.load(name)
        exact, theirs = timed(plain_loop, model, ImageFolder(folder, preprocess))
        for precision in ("auto", "fp32"):
            extractor = Extractor([resolve_encoder(name)], precision=precision, device="cpu", progress=False)
            [[features]], ours = timed(extractor.extract, load_task(folder, testing="use all").train)
            cosine = torch.cosine_similarity(torch.tensor(features.values).float(), torch.tensor(exact)).min()
            report(
                f"{name} in {extractor.precision}", ours, "plain loop", theirs, f"Least cosine {cosine:.4f}."
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RISKZOO_CACHE"] = scratch
        main(Path(scratch) / "photos")
