"""Features of images, computed once and then read from the cache."""

import json
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import TypedDict, TypeVar, Unpack

import numpy as np
import torch

from ..data.images import ImageSet, Source, digest
from ..errors import InputError
from ..numerics.arrays import Array, Indices
from ..numerics.devices import pick_device, pick_precision
from . import cache
from .network import load_network
from .progress import progress_bar
from .specs import Encoder

_T = TypeVar("_T")

# Input values per batch. A CPU is fastest on a batch that stays in its caches: eight images at 224 pixels.
_BATCH_VALUES = {"cpu": 8 * 3 * 224**2, "mps": 64 * 3 * 224**2, "cuda": 256 * 3 * 224**2}
_MAX_BATCH = 512
_FP16 = np.finfo(np.float16)


class ExtractionOptions(TypedDict, total=False):
    """Keywords of every function that extracts features.

    device: `auto` (CUDA, else MPS, else the CPU) or a torch device.
    precision: `auto` (half precision where the hardware has it), `fp32` for exact, `bf16` or `fp16`.
    batch_size: images per forward pass; by default it follows the device and the image size.
    workers: threads that decode images; 0 decodes in the calling thread.
    cache: False neither reads nor writes the feature cache.
    progress: False prints neither the bar nor what was found in the data, on standard error.
    """

    device: str
    precision: str
    batch_size: int | None
    workers: int | None
    cache: bool
    progress: bool


@dataclass(frozen=True)
class Origin:
    """What made some features: the digest of the weights, the read-out, the image side and the precision."""

    weights_digest: str | None = None
    readout: str | None = None
    image_size: int | None = None
    precision: str | None = None


@dataclass(frozen=True, eq=False)
class Features:
    """`values` has a row for each of `images`, and is memory-mapped where it can be.

    `images_per_second` is how fast they were extracted, decoding included, before they were cached.
    """

    values: Array
    images: ImageSet
    origin: Origin
    images_per_second: float | None = None

    @property
    def labels(self) -> Array | None:
        """Each row's label; None for unlabelled images."""
        return self.images.labels

    @property
    def paths(self) -> list[str]:
        """Each row's file, or its place in the file or Dataset that holds it."""
        return self.images.ids


class _HalfRangeError(InputError):
    """Features do not fit half precision."""


class Extractor:
    """Extracts the features of encoders that share a backbone, with one forward pass for all.

    `forward_passes` counts the images that have gone through the backbone.
    """

    def __init__(self, encoders: Sequence[Encoder], **options: Unpack[ExtractionOptions]) -> None:
        self.encoders, self.options = list(encoders), options
        self.device = pick_device(options.get("device", "auto"))
        self.precision = pick_precision(options.get("precision", "auto"), self.device)
        self.network = load_network(encoders[0])
        self.forward_passes = 0

    @property
    def readouts(self) -> list[str]:
        """Each encoder's read-out."""
        return [self.network.readout(encoder) for encoder in self.encoders]

    def extract(self, *sets: ImageSet) -> list[list[Features]]:
        """For each encoder, the features of each set of images, all in one precision."""
        try:
            by_set = [self._extract(images) for images in sets]
        except _HalfRangeError:
            if self.options.get("precision", "auto") != "auto":
                raise
            self.precision = "fp32"
            return self.extract(*sets)
        return [[features[readout] for features in by_set] for readout in self.readouts]

    def batch_size(self, values: int) -> int:
        """The images per forward pass, for images of this many values."""
        return self.options.get("batch_size") or max(
            1, min(_MAX_BATCH, _BATCH_VALUES[self.device.type] // values)
        )

    def _extract(self, images: ImageSet) -> dict[str, Features]:
        network, source = self.network, images.source
        shape = network.prepare(source, images.rows[:1].tolist()).shape[1:]
        side = shape[-1] if len(shape) == 3 else None
        shared = self._shared_key(source)
        origins = {r: Origin(network.weights, r, side, self.precision) for r in self.readouts}
        with cache.locked(shared):
            stores = {readout: self._store(shared, source, origin) for readout, origin in origins.items()}
            wanted = np.unique(images.rows)
            missing = {readout: store.missing(wanted) for readout, store in stores.items()}
            if unfilled := {readout: stores[readout] for readout, rows in missing.items() if len(rows)}:
                self._fill(unfilled, missing, source, shape.numel())
        return {
            r: Features(store.read(images.rows), images, origins[r], store.images_per_second)
            for r, store in stores.items()
        }

    def _shared_key(self, source: Source) -> str | None:
        if not self.options.get("cache", True):
            return None
        if self.network.identity is None:
            warnings.warn(
                f"Features of {self.encoders[0].name} are not cached: it holds something that cannot be "
                "pickled, so a change in it could go unnoticed.",
                stacklevel=2,
            )
            return None
        return digest(json.dumps([self.network.identity, self.precision, source.fingerprint]).encode()).hex()

    def _store(self, shared: str | None, source: Source, origin: Origin) -> cache.Store:
        first = self.encoders[0]
        facts = {
            "encoder": first.zoo_name or first.name,
            "dtype": "<f4" if self.precision == "fp32" else "<f2",
            "data_fingerprint": shared and source.fingerprint,
            **vars(origin),
        }
        return cache.Store(shared and digest(f"{shared}{origin.readout}".encode()).hex(), source.ids, facts)

    def _fill(
        self, stores: dict[str, cache.Store], missing: dict[str, Indices], source: Source, values: int
    ) -> None:
        rows = np.unique(np.concatenate(list(missing.values())))
        size = self.batch_size(values)
        batches = np.split(rows, range(size, len(rows), size))
        workers = self.options.get("workers")
        inputs = _ahead(
            lambda batch: self.network.prepare(source, batch.tolist()),
            batches,
            min(torch.get_num_threads(), 16) if workers is None else workers,
        )
        shown = self.options.get("progress", True)
        with self.network.on(self.device, self.precision), progress_bar(shown) as bar, closing(inputs):
            task = bar.add_task(self.encoders[0].name, total=len(rows))
            start = time.perf_counter()
            for batch, tensor in zip(batches, inputs, strict=True):
                for readout, features in zip(stores, self.network.forward(tensor, list(stores)), strict=True):
                    self._check(features, source, batch)
                    stores[readout].write(batch, features)
                self.forward_passes += len(batch)
                bar.advance(task, len(batch))
            for store in stores.values():
                store.record_time(len(rows), time.perf_counter() - start)

    def _check(self, features: Array, source: Source, rows: Indices) -> None:
        name, largest = self.encoders[0].name, np.abs(features).max()
        if self.precision != "fp32" and not (largest == 0 or 16 * _FP16.tiny < largest < _FP16.max):
            raise _HalfRangeError(f"The features of {name} do not fit half precision. Use precision fp32.")
        if not np.isfinite(largest):
            image = source.ids[rows[np.isfinite(features).all(axis=1).argmin()]]
            raise InputError(f"{name} gives NaN or infinite features for {image!r}. Check its weights.")


def _ahead(
    work: Callable[[Indices], _T], batches: Sequence[Indices], workers: int
) -> Generator[_T, None, None]:
    """`map(work, batches)`, a few batches ahead on threads.

    Pillow and torch release the interpreter lock, and unlike processes, threads work with lambdas and
    in scripts that have no `__main__` guard.
    """
    if workers == 0:
        yield from map(work, batches)
        return
    threads = torch.get_num_threads()
    # Otherwise each worker would start a whole team of threads of its own.
    pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,))
    pending: deque[Future[_T]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(work, batch))
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)
