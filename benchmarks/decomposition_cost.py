"""The time of `decompose_features` beside that of release 0.1.0, which had only the study's estimator.

python benchmarks/decomposition_cost.py
"""

from harness import FASHION_MNIST, report
from released import python

TIMED = """
import sys, time
import numpy as np
from riskzoo import evaluate

splits, rows = evaluate.extract_features("sup_rn18_a1@32", sys.argv[1]), int(sys.argv[2])
train, test = (
    (np.float32(splits[name].values[:size]), splits[name].labels[:size])
    for name, size in (("train", rows), ("test", rows // 5))
)
seconds = []
for _ in range(3):
    start = time.perf_counter()
    evaluate.decompose_features(train, test)
    seconds.append(time.perf_counter() - start)
print(min(seconds))
"""

for rows in (3_000, 60_000):
    ours, theirs = (float(python(TIMED, FASHION_MNIST, rows, released=old)) for old in (False, True))
    report(f"{rows:,} rows", ours, "release 0.1.0", theirs)
