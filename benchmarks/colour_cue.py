"""Does selection by invariance avoid an encoder that uses a colour cue? On tinted Fashion-MNIST.

    python benchmarks/colour_cue.py FASHION_MNIST_FOLDER

Each class has a hue. An image is tinted with its class's hue with a probability that depends on its
environment, and otherwise with a random one. One pretrained network is offered twice: as it is, and behind a
conversion to grey that removes the tint exactly. In the test environment the cue is reversed: every image has
the hue opposite its class's.
"""

import argparse
import colorsys
import time

import numpy as np
import pandas as pd
from harness import probe_error
from PIL import Image

from riskzoo import evaluate, zoo
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.data.task import load_task

ENCODER, SIZE, ROWS = "sup_rn18_a1", 32, 1_000
# The probability of the class's hue in each training environment.
SETTINGS = {"wide": (0.95, 0.8, 0.2), "narrow": (0.95, 0.9, 0.8)}
HUES = np.array([colorsys.hsv_to_rgb(hue / 10, 1, 1) for hue in range(10)])


def tinted(images, rows, hues):
    """A list of (picture, label). The brightest channel of each picture is the grey original."""
    grey = (np.asarray(images.source.read(row))[..., :1] for row in rows)
    pictures = (Image.fromarray((g * HUES[h]).astype(np.uint8)) for g, h in zip(grey, hues, strict=True))
    return list(zip(pictures, images.labels[rows], strict=True))


def candidates():
    model, preprocess = zoo.load(ENCODER, image_size=SIZE)

    def blind(picture):
        return preprocess(Image.fromarray(np.asarray(picture).max(axis=2)).convert("RGB"))

    return {"colour": (model, preprocess), "grey": (model, blind)}


def compare(splits, encoders, ties, seed):
    """The table of `invariance`, with each encoder's error on the reversed cue, and what `select` picks."""
    rng, env = np.random.default_rng(seed), np.repeat(ties, ROWS)
    rows = rng.permutation(len(splits["train"]))[: len(env)]
    hues = np.where(rng.random(len(env)) < env, splits["train"].labels[rows], rng.integers(10, size=len(env)))
    train = load_task(
        tinted(splits["train"], rows, hues), testing="use all", environments=env.astype(str)
    ).train
    rows = rng.permutation(len(splits["test"]))[:ROWS]
    test = tinted(splits["test"], rows, (splits["test"].labels[rows] + 5) % 10)

    table = evaluate.invariance(encoders, train, seed=seed, progress=False)
    for name, encoder in encoders.items():
        seen, unseen = (
            evaluate.extract_features(encoder, part, progress=False)["train"] for part in (train, test)
        )
        table.loc[name, "reversed"] = probe_error(
            seen.values, seen.labels, unseen.values, unseen.labels, seed
        )
    picks = {
        by: evaluate.select(encoders, train, by=by, seed=seed, progress=False).index[0]
        for by in ("invariance", "probe")
    }
    return table, picks


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    splits, encoders = load_images(arguments.data), candidates()
    for setting, ties in SETTINGS.items():
        table, picks = compare(splits, encoders, ties, arguments.seed)
        held_out = pd.DataFrame(table["errors"].to_dict()).T
        columns = ["worst_error", "worst_error_se", "in_distribution_error", "gap", "p_value", "reversed"]
        print(f"\n{setting}: select picks {picks}")
        print(held_out.join(table[columns]).to_string(float_format="{:.3g}".format))
    print(f"{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
