"""What the benchmarks share: a clock, processes, a plain extraction loop, a report line and real features."""

import os
import time
import warnings

import numpy as np
import torch
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits
from torch.utils.data import DataLoader

from riskzoo import evaluate

# Where Debian's dataset-fashion-mnist puts it.
FASHION_MNIST = os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist")


def timed(function, *arguments, **options):
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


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


def fashion_features():
    """ResNet-18's features of Fashion-MNIST at 56 pixels: `(X, y), (X_test, y_test)`."""
    # OpenVINO would load a version of TBB, a threading library, that is too old for scikit-learn-intelex.
    splits = evaluate.extract_features("sup_rn18_a1@56", FASHION_MNIST, backend="torch")
    return [
        (np.array(splits[name].values, np.float32), splits[name].labels.astype(int))
        for name in ("train", "test")
    ]
