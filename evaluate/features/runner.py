"""The runner: it takes each encoder through one piece of work, here or on Ray, and isolates failures."""

import math
import warnings
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import Any, Generic, TypeVar, Unpack

from ... import zoo
from ..data.images import ImageSet
from ..data.sources import UnreadableImageError
from ..data.task import Task
from ..errors import FailureWarning, InputError, reason
from ..numerics.arrays import Array
from .extract import ExtractionOptions, Extractor, Features
from .jobs import attempt, count_workers, run_jobs
from .memo import remembered
from .specs import Encoder, by_backbone
from .views import view_features

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class LoadedEncoder:
    """What a piece of work gets. Nothing is extracted until it asks.

    Encoders of one backbone have the same `extractor`, and whatever one asks for is `shared` with the rest.
    """

    encoder: Encoder
    extractor: Extractor
    shared: dict[Hashable, Any]

    def features(self, *sets: ImageSet) -> list[Features]:
        """The features of each set of images, all in one precision."""
        found: list[Features] = self._once(sets, partial(self.extractor.extract, *sets))
        if (adapter := self.encoder.adapter) is None:
            return found
        return [replace(features, values=adapter.adapt(features.values)) for features in found]

    def views(self, images: ImageSet, recipe: str, side: int, count: int, seed: int) -> Array:
        """The features (count, images, d) of random views, under one of the zoo's augmentations."""
        augment = zoo.augmentation(str(self.encoder.zoo_name), side, recipe)
        key = images.fingerprint, recipe, count, seed
        found: Array = self._once(key, partial(view_features, self.extractor, images, augment, count, seed))
        return found

    def _once(self, key: Hashable, compute: Callable[[], Sequence[Any]]) -> Any:
        if key not in self.shared:
            self.shared[key] = compute()
        return self.shared[key][self.extractor.encoders.index(self.encoder)]


@dataclass(eq=False)
class Outcomes(Generic[_Result]):
    """`results` and `failures` by name, and how many images went through a backbone."""

    results: dict[str, _Result] = field(default_factory=dict)
    failures: dict[str, Exception] = field(default_factory=dict)
    forward_passes: int = 0

    def successes(self) -> dict[str, _Result]:
        """The results, after a warning for each failure. If there is no result, the failure is raised."""
        if not self.results:
            first = next(iter(self.failures.values()))
            if len(set(map(reason, self.failures.values()))) == 1:
                raise first
            reasons = "".join(f"\n  {name}: {reason(error)}" for name, error in self.failures.items())
            raise InputError(f"None of the {len(self.failures)} encoders could be used.{reasons}") from first
        self.warn()
        return self.results

    def warn(self) -> None:
        """Give a `FailureWarning` for each failure."""
        for name, error in self.failures.items():
            warnings.warn(FailureWarning(name, error), stacklevel=4)


def for_each_encoder(
    encoders: Sequence[Encoder],
    task: _Task,
    work: Callable[[LoadedEncoder, _Task], _Result],
    *,
    sets: Sequence[ImageSet] = (),
    training: ImageSet | None = None,
    ray: str | None = None,
    on_result: Callable[[str, _Result], object] = lambda name, result: None,
    **options: Unpack[ExtractionOptions],
) -> Outcomes[_Result]:
    """Call `work(loaded, task)` for each encoder, loading each backbone once.

    One encoder's failure costs no other its result. An unreadable image ends the run, as it would fail them
    all. `on_result` is called in this process as each result arrives. Results keep the encoders' order.

    `sets` are the images whose features the work is sure to ask for. On a cluster with more workers than
    backbones, the workers first share them out. The `training` images calibrate int8.
    """
    check = partial(_check_readout, options.get("cache", True))
    found: dict[str, Any] = {encoder.name: attempt(check, encoder) for encoder in encoders}
    groups = by_backbone(encoder for encoder in encoders if found[encoder.name] is None)
    if ray is not None and isinstance(task, Task):
        _ = task.fingerprint  # Taken here, so that no worker has to read every image for it.
    outcomes = Outcomes[_Result]()
    if ray is not None and sets and groups and options.get("cache", True):
        outcomes.forward_passes = _share_out(groups, sets, training, ray, options)
    for group, done in run_jobs(partial(_run_backbone, task, work, training, options), groups, ray=ray):
        if isinstance(done, UnreadableImageError):
            raise done
        results, passes = ([done] * len(group), 0) if isinstance(done, Exception) else done
        outcomes.forward_passes += passes
        for encoder, result in zip(group, results, strict=True):
            found[encoder.name] = result
            if not isinstance(result, Exception):
                on_result(encoder.name, result)
    outcomes.failures = {name: error for name, error in found.items() if isinstance(error, Exception)}
    outcomes.results = {name: result for name, result in found.items() if name not in outcomes.failures}
    return outcomes


def _check_readout(remember: bool, encoder: Encoder) -> None:
    if encoder.readout:
        encoder.check_readout(
            remembered(["readouts", encoder.facts or encoder.zoo_name], encoder.readouts, wanted=remember)
        )


def _share_out(
    groups: Sequence[Sequence[Encoder]],
    sets: Sequence[ImageSet],
    training: ImageSet | None,
    ray: str,
    options: ExtractionOptions,
) -> int:
    """Fill the cache in shares, and count the forward passes. A failure shows when the work meets it too."""
    if (shares := math.ceil(count_workers(ray) / len(groups))) < 2:
        return 0
    for images in sets:
        _ = images.source.keys, images.source.fingerprint
    jobs = product(groups, range(shares))
    done = run_jobs(partial(_run_share, sets, training, shares, options), jobs, ray=ray)
    return sum(passes for _, passes in done if isinstance(passes, int))


def _run_share(
    sets: Sequence[ImageSet],
    training: ImageSet | None,
    shares: int,
    options: ExtractionOptions,
    job: tuple[Sequence[Encoder], int],
) -> int:
    extractor = Extractor(job[0], training, **options)
    if extractor.network.identity is not None:
        extractor.fill(sets, job[1], shares)
    return extractor.forward_passes


def _run_backbone(
    task: _Task,
    work: Callable[[LoadedEncoder, _Task], _Result],
    training: ImageSet | None,
    options: ExtractionOptions,
    group: Sequence[Encoder],
) -> tuple[list[_Result | Exception], int]:
    extractor, shared, results = Extractor(group, training, **options), dict[Hashable, Any](), []
    for encoder in group:
        results.append(attempt(lambda loaded: work(loaded, task), LoadedEncoder(encoder, extractor, shared)))
        if isinstance(results[-1], UnreadableImageError):
            raise results[-1]
    return results, extractor.forward_passes
