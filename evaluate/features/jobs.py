"""Independent jobs, run here one after another or at once on a Ray cluster."""

import importlib.util
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout
from typing import Any, TypeVar

from ..errors import InputError

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

# Workers take these from the caller, so that all of them use one cache and may download the same models.
_SHARED_VARIABLES = (
    "RISKZOO_CACHE",
    "RISKZOO_OFFLINE",
    "HF_HOME",
    "HF_HUB_CACHE",
    "HF_HUB_OFFLINE",
    "HF_TOKEN",
)
_RETRIES = 3


def run_jobs(
    function: Callable[[_Job], _Result], jobs: Iterable[_Job], *, ray: str | None = None
) -> Iterator[tuple[_Job, _Result | Exception]]:
    """Each job with its result, or with the exception that it raised, as they finish.

    `ray` is the address of a cluster, `"local"` for a new one on this machine, or `"auto"` for the
    cluster that `ray start` left running here, else a new one. Ray gets `function` once for all jobs, so
    bind large shared arguments to it. A job whose worker dies is run again.
    """
    if ray is not None:
        yield from _run_on_ray(function, list(jobs), ray)
        return
    for job in jobs:
        yield job, attempt(function, job)


def count_workers(address: str) -> int:
    """How many jobs the cluster at this address runs at once."""
    nodes = [node for node in _connect(address).nodes() if node["Alive"]]
    asked = job_resources(nodes)
    kind, each = ("GPU", 1) if "num_gpus" in asked else ("CPU", asked["num_cpus"])
    return sum(int(node["Resources"].get(kind, 0)) // each for node in nodes)


def attempt(function: Callable[[_Job], _Result], job: _Job) -> _Result | Exception:
    """The result of the job, or the exception that it raised."""
    try:
        return function(job)
    except Exception as error:
        return error


def _attempt_remotely(function: Callable[[Any], Any], job: Any) -> tuple[Any, list[str]]:
    with warnings.catch_warnings(record=True) as caught:
        return attempt(function, job), [str(warning.message) for warning in caught]


def _run_on_ray(
    function: Callable[[_Job], _Result], jobs: list[_Job], address: str
) -> Iterator[tuple[_Job, _Result | Exception]]:
    if not jobs:
        return
    ray = _connect(address)
    variables = {name: os.environ[name] for name in _SHARED_VARIABLES if name in os.environ}
    # Only when `num_gpus` is given here, and not to `options`, does Ray retire a worker after a GPU job.
    # A worker that was kept would hold on to its first card.
    settings = {"max_retries": _RETRIES, "runtime_env": {"env_vars": variables}, **job_resources(ray.nodes())}
    task = ray.remote(**settings)(_attempt_remotely)
    shared = ray.put(function)
    running = {task.remote(shared, job): job for job in jobs}
    try:
        while running:
            # Ray announces a dead worker on standard output, which belongs to the results.
            with redirect_stdout(sys.stderr):
                [finished], _ = ray.wait(list(running))
            try:
                outcome, messages = ray.get(finished)
            except ray.exceptions.RayError as error:
                outcome, messages = error, []
            for message in messages:
                warnings.warn(message, stacklevel=2)
            yield running.pop(finished), outcome
    finally:
        for reference in running:
            ray.cancel(reference, force=True)


def _connect(address: str) -> Any:
    if importlib.util.find_spec("ray") is None:
        raise InputError("Running on Ray needs the extra of that name. In the checkout: pip install '.[ray]'")
    import ray

    if not ray.is_initialized():
        try:
            ray.init(None if address == "auto" else address, log_to_driver=False, logging_level="error")
        except (ConnectionError, ValueError) as error:
            raise InputError(
                f"Cannot reach Ray at {address!r}: {error} Pass the head node's HOST:PORT."
            ) from error
    return ray


def job_resources(nodes: Iterable[dict[str, Any]]) -> dict[str, int]:
    """What a job asks Ray for: one GPU with its share of the cores, or without GPUs the smallest node."""
    sizes = [
        (int(node["Resources"].get("CPU", 0)), int(node["Resources"].get("GPU", 0)))
        for node in nodes
        if node["Alive"]
    ]
    if shares := [cores // gpus for cores, gpus in sizes if gpus]:
        return {"num_gpus": 1, "num_cpus": min(shares)}
    return {"num_cpus": min((cores for cores, _ in sizes if cores), default=1)}
