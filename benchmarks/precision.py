"""How far the default and int8 move the test error from that of exact fp32, on the four photo sets.

python benchmarks/precision.py PHOTOS [ENCODER...]
"""

import sys

import numpy as np
from photo_sets import PHOTO_SETS, reading

from riskzoo import evaluate


def wrong(photos, name, encoder, precision):
    """100 for each test image that the probe gets wrong, and 0 for the others."""
    options = {"precision": precision, "progress": False, **reading(photos, name)}
    return 100.0 * evaluate.decompose(encoder, budgets=(), **options).predictions.wrong


def main(photos, *encoders):
    for encoder in encoders or ("sup_rn18_a1@112", "dinov2_vits14@112"):
        for name in PHOTO_SETS:
            exact = wrong(photos, name, encoder, "fp32")
            moves = {kind: wrong(photos, name, encoder, kind) - exact for kind in ("auto", "int8")}
            cells = (f"{k} {m.mean():+.1f} ± {m.std() / np.sqrt(len(m)):.1f}" for k, m in moves.items())
            print(encoder, name, f"fp32 {exact.mean():.1f}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
