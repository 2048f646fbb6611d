"""Small sets of real images, and encoders cheap enough for any test."""

import numpy as np
import torch
from PIL import Image
from sklearn.datasets import load_digits

from riskzoo.evaluate.data.task import load_task

NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def digits(classes=3, per_class=10, skip=0):
    """`(picture, class name)` pairs of scikit-learn's handwritten digits."""
    data = load_digits()
    return [
        (Image.fromarray((pixels * 15).astype(np.uint8)), NAMES[digit])
        for digit in range(classes)
        for pixels in data.images[data.target == digit][skip : skip + per_class]
    ]


def write_folder(root, pairs):
    for number, (picture, label) in enumerate(pairs):
        (root / label).mkdir(parents=True, exist_ok=True)
        picture.save(root / label / f"{number:03}.png")
    return root


def write_splits(root, classes=3, train=12, test=4):
    write_folder(root / "train", digits(classes, train))
    write_folder(root / "test", digits(classes, test, skip=train))
    return root


def training_set(data, **options):
    return load_task(data, testing="use all", **options).train


def contents(images):
    """What an ImageSet holds, whatever its files are called and however they are ordered."""
    pictures = (images.source.read(row).convert("RGB").tobytes() for row in images.rows.tolist())
    return sorted(zip(map(str, images.labels), pictures, strict=True))


def expected(pairs):
    return sorted((str(label), picture.convert("RGB").tobytes()) for picture, label in pairs)


def linear_encoder(seed=0, dim=16):
    """A bare module for 8 x 8 pictures."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        return torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(192, dim))


def blobs(n, d=6, classes=3, gap=2.0, seed=0):
    """Gaussian classes whose means do not depend on the seed."""
    y = np.arange(n) % classes
    return gap * np.eye(classes, d)[y] + np.random.default_rng(seed).normal(size=(n, d)), y
