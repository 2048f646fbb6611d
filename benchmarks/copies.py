"""How many planted copies are found, and how many of a set's own images are taken for copies.

python benchmarks/copies.py PHOTOS
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import FASHION_MNIST
from photo_sets import PHOTO_SETS
from PIL import Image

from riskzoo.evaluate.data.copies import find_copies
from riskzoo.evaluate.data.load import load_images

PLANTED = 400
FILTERS = (
    Image.Resampling.BILINEAR,
    Image.Resampling.BICUBIC,
    Image.Resampling.LANCZOS,
    Image.Resampling.BOX,
)


def plant(picture, file, rng):
    """Resize by a factor from 1/3 to 1.5, to at least 24 pixels, and save at a JPEG quality from 30 to 95."""
    scale = rng.uniform(max(1 / 3, 24 / min(picture.size)), 1.5)
    resized = picture.resize(
        [round(side * scale) for side in picture.size], FILTERS[rng.integers(len(FILTERS))]
    )
    resized.save(file, quality=int(rng.integers(30, 96)))


def main(folder):
    rng = np.random.default_rng(1)
    for name in (*PHOTO_SETS, "cifar10", "fashion"):
        splits = load_images(
            FASHION_MNIST if name == "fashion" else Path(folder, name), env_folders=name == "pacs"
        )
        sets = [splits["test"]] if name == "fashion" else list(splits.values())
        places = [(images.source, row) for images in sets for row in images.rows.tolist()]
        originals = rng.choice(len(places), PLANTED, replace=False)
        with tempfile.TemporaryDirectory() as copies:
            for number, (source, row) in enumerate(places[at] for at in originals):
                plant(source.picture(row), Path(copies, f"{number:03}.jpg"), rng)
            start = time.process_time()
            first = find_copies(*sets, load_images(copies)["train"]).first
            seconds = time.process_time() - start
        recall = np.mean(first[len(places) :] == first[originals])
        own = np.flatnonzero(first[: len(places)] != np.arange(len(places)))
        print(
            f"{name}: {len(places):,} images, recall {recall:.3f}, {len(own)} of its own, {seconds:.1f} CPU s"
        )
        for pair in zip(own[:60], first[own], strict=False):
            print("   ", *(places[at][0].ids[places[at][1]] for at in pair), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
