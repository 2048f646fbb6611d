"""The time of `decompose_features` beside that of release 0.1.0, which had only the study's estimator.

python benchmarks/decomposition_cost.py
"""

import tempfile
from pathlib import Path

import numpy as np
from harness import FASHION_MNIST, report
from released import python

from riskzoo import evaluate

TIMED = """
import sys, time
import numpy as np
from riskzoo import evaluate

splits, rows = np.load(sys.argv[1]), int(sys.argv[2])
train, test = (
    (np.float32(splits[name][:size]), splits[f"{name}_labels"][:size])
    for name, size in (("train", rows), ("test", rows // 5))
)
seconds = []
for _ in range(2):
    start = time.perf_counter()
    evaluate.decompose_features(train, test)
    seconds.append(time.perf_counter() - start)
print(min(seconds))
"""

with tempfile.TemporaryDirectory() as scratch:
    splits, file = evaluate.extract_features("sup_rn18_a1@32", FASHION_MNIST), Path(scratch, "features.npz")
    labels = {f"{name}_labels": split.labels.astype(int) for name, split in splits.items()}
    np.savez(file, **{name: split.values for name, split in splits.items()}, **labels)
    for rows in (3_000, 60_000):
        ours, theirs = (float(python(TIMED, file, rows, released=old)) for old in (False, True))
        report(f"{rows:,} rows", ours, "release 0.1.0", theirs)
