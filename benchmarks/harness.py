"""What the benchmarks share: clocks, processes, a plain extraction loop, a report line, a probe and data."""

import os
import subprocess
import sys
import time
import warnings

import numpy as np
import torch
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits
from torch.utils.data import DataLoader

from riskzoo import evaluate
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.learners.linear import Linear

# Where Debian's dataset-fashion-mnist puts it.
FASHION_MNIST = os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist")
COMMAND = "from riskzoo.evaluate.cli.app import main; main()"


def timed(function, *arguments, **options):
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def cpu_timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def python(code, *arguments, **variables):
    """What this code prints in a new process, which has these further environment variables."""
    return subprocess.check_output(
        [sys.executable, "-P", "-c", code, *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in variables.items()},
        text=True,
    )


def in_processes(function, jobs):
    """Yields the function's result for each tuple of arguments, from one single-threaded process a core."""
    with parallel_config("loky", inner_max_num_threads=1):
        yield from Parallel(-1, return_as="generator")(delayed(function)(*job) for job in jobs)


def plain_loop(model, dataset, batch=32):
    with torch.inference_mode():
        return torch.cat([model(images) for images, _ in DataLoader(dataset, batch, num_workers=2)]).numpy()


def best_threads(trial, *arguments):
    """A context with the BLAS threads, one or all, on which `trial` runs sooner.

    NumPy and SciPy each bring a pool of threads, and the two can slow scikit-learn several times over.
    """

    def seconds(threads):
        with threadpool_limits(threads, "blas"), warnings.catch_warnings(action="ignore"):
            return min(timed(trial, *arguments)[1] for _ in range(2))

    return threadpool_limits(min({1, torch.get_num_threads()}, key=seconds), "blas")


def report(job, ours, peer, theirs, remark=""):
    threads = torch.get_num_threads()
    print(
        f"{job}: {ours:.2f} s; {peer}: {theirs:.2f} s; {theirs / ours:.1f}x on {threads} threads. {remark}",
        flush=True,
    )


def probe_error(X, y, X_test, y_test, seed):
    """The test error of the probe that `decompose` tunes, in percent. It need not have seen every class."""
    labels = Labels.of(y, label_type="classes")
    answers = Linear(seed=seed).fit(X, labels).head.outputs(X_test).argmax(axis=1)
    return 100 * float(np.mean(np.array(labels.target.names)[answers] != y_test))


def gaussians(classes, dimensions, distance, rows, rng, *, equal=False):
    """Features with a falling spectrum, their labels, and which rows the Bayes classifier gets wrong.

    The labels are drawn at random, unless the classes are to be `equal` in size.
    """
    X = rng.standard_normal((rows, dimensions), np.float32)
    y = np.arange(rows) % classes if equal else rng.integers(classes, size=rows)
    X[np.arange(rows), y] += distance
    fixed = np.random.default_rng(0)
    turns = [np.linalg.qr(fixed.standard_normal((dimensions, dimensions)))[0] for _ in range(2)]
    mixing = turns[0] * np.arange(1, dimensions + 1) ** -0.5 @ turns[1]
    return X @ mixing.astype(np.float32), y, X[:, :classes].argmax(axis=1) != y


def fashion_features():
    """ResNet-18's features of Fashion-MNIST at 56 pixels: `(X, y), (X_test, y_test)`."""
    # OpenVINO would load a version of TBB, a threading library, that is too old for scikit-learn-intelex.
    splits = evaluate.extract_features("sup_rn18_a1@56", FASHION_MNIST, backend="torch")
    return [
        (np.array(splits[name].values, np.float32), splits[name].labels.astype(int))
        for name in ("train", "test")
    ]
