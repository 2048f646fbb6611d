"""Wide pictures of noise, in which a small coloured mark decides the label."""

import numpy as np
from PIL import Image

COLOURS = {"red": (230, 30, 30), "blue": (30, 30, 230)}


def marked(count, lefts, seed=0, size=16, distractors=()):
    """Pairs of a picture 96 pixels wide and a colour. Marks at the `distractors` have random colours."""
    rng, pairs = np.random.default_rng(seed), []
    for label in np.resize(list(COLOURS), count).tolist():
        pixels = rng.integers(90, 140, (54, 96, 3))
        spots = [(rng.choice(lefts), label), *((left, rng.choice(list(COLOURS))) for left in distractors)]
        for left, colour in spots:
            top = rng.integers(4, 50 - size)
            pixels[top : top + size, left : left + size] = COLOURS[colour]
        pairs.append((Image.fromarray(pixels.astype("u1")), label))
    return pairs
