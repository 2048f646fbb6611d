"""Time and memory on large inputs: synthetic memory-mapped float16 features, and a million files.

    python benchmarks/scale.py [imagenet] [tenth] [growth] [files] [cache]

Memory is the process's peak, less the mapped files that the page cache holds for it. Each job has a process
of its own. `imagenet` writes a temporary file of 5 GB.
"""

import multiprocessing
import os
import sys
import tempfile
import threading
import time
import warnings
from pathlib import Path

import numpy as np
import psutil

from riskzoo import evaluate
from riskzoo.evaluate.data.task import load_task
from riskzoo.evaluate.features.store import Store

IMAGENET = 1_281_167, 2048, 1000


def synthetic(path, n, d, classes):
    """Overlapping Gaussian classes with columns of unequal scale; the means depend on the shape alone."""
    means = np.random.default_rng(0).standard_normal((classes, d), np.float32) * 4 / d**0.5
    rng, scales = np.random.default_rng(n), np.linspace(0.1, 2, d, dtype=np.float32)
    y, X = rng.permutation(n) % classes, np.lib.format.open_memmap(path, "w+", np.float16, (n, d))
    for start in range(0, n, 4096):
        labels = y[start : start + 4096]
        X[start : start + 4096] = (means[labels] + rng.standard_normal((len(labels), d), np.float32)) * scales
    return np.load(path, mmap_mode="r"), y


def measure(title, function, *arguments, **options):
    peak, done, process = 0, threading.Event(), psutil.Process()

    def watch():
        nonlocal peak
        while not done.wait(0.02):
            memory = process.memory_info()
            peak = max(peak, memory.rss - memory.shared)

    threading.Thread(target=watch, daemon=True).start()
    start = time.process_time()
    result = function(*arguments, **options)
    done.set()
    print(f"{title}: {time.process_time() - start:.0f} s of CPU, {peak / 1e9:.2f} GB", flush=True)
    return result


def imagenet(folder):
    X, y = synthetic(folder / "X.npy", *IMAGENET)
    with warnings.catch_warnings(action="ignore"):
        [probe] = measure(
            f"3 iterations on {X.shape}", evaluate.fit_probes, X, y, max_iterations=3, device="cpu"
        )
    print(f"Their error on the first 10,000 rows: {probe.error(X[:10_000], y[:10_000]):.1f}%")


def tenth(folder):
    X, y = synthetic(folder / "X.npy", IMAGENET[0] // 10, *IMAGENET[1:])
    measure(f"Statistics of {X.shape}", evaluate.representation_statistics, X, y)
    measure(f"Evidence of {X.shape}", evaluate.logme, X, y)


def growth(folder, n):
    train, test = synthetic(folder / "X.npy", n, 128, 20), synthetic(folder / "test.npy", n // 10, 128, 20)
    measure(f"Decomposition of {train[0].shape}", evaluate.decompose_features, train, test, device="cpu")


def files(folder):
    """The files are empty, so reading any as an image would fail."""
    for label in range(1000):
        (parent := folder / f"n{label:08}").mkdir()
        for number in range(1000):
            (parent / f"{number}.JPEG").touch()
    measure(
        "Indexing and fingerprinting 1,000,000 files",
        lambda: load_task(folder, testing="as given").fingerprint,
    )


def cache(folder):
    os.environ["RISKZOO_CACHE"] = str(folder)
    images, facts = np.frombuffer(np.random.default_rng(0).bytes(16_000_000), "S16"), {"dtype": "<f2"}
    store = Store("entry", images, facts)
    for numbers in np.split(np.arange(len(images)), 100):
        store.write(numbers, np.ones((len(numbers), 384)))
    del store
    measure("Opening a cache of 1,000,000 images", lambda: Store("entry", images, facts).read())


JOBS = {
    "imagenet": [(imagenet,)],
    "tenth": [(tenth,)],
    "growth": [(growth, 30_000), (growth, 300_000)],
    "files": [(files,)],
    "cache": [(cache,)],
}

if __name__ == "__main__":
    for job, *arguments in (job for name in sys.argv[1:] or JOBS for job in JOBS[name]):
        with tempfile.TemporaryDirectory() as scratch:
            child = multiprocessing.get_context("spawn").Process(target=job, args=(Path(scratch), *arguments))
            child.start()
            child.join()
