"""Features of images, computed once and then read from the cache."""

import json
import math
import time
import warnings
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TypedDict, Unpack

import numpy as np
import torch

from ..data.images import ImageSet
from ..data.sources import Source, digest
from ..errors import InputError
from ..numerics.arrays import Array, Indices
from ..numerics.devices import pick_device, pick_precision
from . import cache
from .backends import can_compile, compiled, compiling_pays, load_network
from .compiled import ConversionError
from .network import Network
from .own import OwnNetwork
from .prefetch import ahead
from .progress import progress_bar
from .specs import Encoder, is_tokens
from .store import Store

# Input values per batch. A CPU is fastest on a batch that stays in its caches: eight images at 224 pixels.
_BATCH_VALUES = {"cpu": 8 * 3 * 224**2, "mps": 64 * 3 * 224**2, "cuda": 256 * 3 * 224**2}
_MAX_BATCH = 512
# Before more tokens are extracted, those that were used longest ago are deleted down to this many bytes.
CACHED_TOKEN_BYTES = 4 << 30
_FP16 = np.finfo(np.float16)


class ExtractionOptions(TypedDict, total=False):
    """Keywords of every function that extracts features.

    device: `auto` (CUDA, else MPS, else the CPU) or a torch device.
    precision: `auto` (half precision where the hardware has it), `bf16`, `fp16` or, on a CPU, `int8`.
        `fp32` is exact: it also decodes large JPEG files in full, and keeps to torch.
    backend: `auto` (OpenVINO on a CPU once a job repays the conversion), `torch` or `openvino`.
    batch_size: images per forward pass; by default it follows the device and the image size.
    workers: threads that decode images; 0 decodes in the calling thread.
    cache: False neither reads nor writes the feature cache.
    progress: False prints neither the bar nor what was found in the data, on standard error.
    """

    device: str
    precision: str
    backend: str
    batch_size: int | None
    workers: int | None
    cache: bool
    progress: bool


@dataclass(frozen=True)
class Origin:
    """What made some features: the digest of the weights, the read-out, the image side and the precision.

    `backend` is `torch` or `openvino`. `draft` says whether large JPEG files were decoded at a smaller size.
    `framing` is `whole` or `crop`.
    """

    weights_digest: str | None = None
    readout: str | None = None
    image_size: int | None = None
    precision: str | None = None
    backend: str | None = None
    draft: bool | None = None
    framing: str | None = None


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
    def groups(self) -> Array | None:
        """Each row's group of related images, to pass on to `decompose_features`; None if there are none."""
        return self.images.groups

    @property
    def paths(self) -> list[str]:
        """Each row's file, or its place in the file or Dataset that holds it."""
        return self.images.ids


class _HalfRangeError(InputError):
    """Features do not fit half precision."""


@dataclass(frozen=True, eq=False)
class _Plan:
    """Where each read-out's features of the images are kept, and what makes them."""

    images: ImageSet
    shape: tuple[int, ...]
    stores: dict[str, Store]
    origins: dict[str, Origin]

    @property
    def missing(self) -> Indices:
        return np.unique(np.concatenate([store.missing for store in self.stores.values()]))


class Extractor:
    """Extracts the features of encoders that share a backbone, with one forward pass for all.

    Attributes:
        network: The backbone in torch.
        running: The backbone on the back end that the first job chose. Later jobs keep to it.
        forward_passes: How many images have gone through it.
    """

    def __init__(
        self,
        encoders: Sequence[Encoder],
        training: ImageSet | None = None,
        **options: Unpack[ExtractionOptions],
    ) -> None:
        """The `training` images calibrate int8. By default they are the first that are extracted."""
        self.encoders, self.options, self._training = list(encoders), options, training
        self.device = pick_device(options.get("device", "auto"))
        self.precision = pick_precision(options.get("precision", "auto"), self.device)
        self.running = self.network = load_network(encoders[0], remember=options.get("cache", True))
        is_exact, self._backend = options.get("precision") == "fp32", options.get("backend", "auto")
        self._draft = not is_exact and not isinstance(self.network, OwnNetwork)
        if self.precision == "int8":
            self._backend = "openvino"
        elif self._backend == "auto" and (
            is_exact or self.precision == "fp16" or not can_compile(self.device)
        ):
            self._backend = "torch"
        self._compiled: dict[tuple[object, ...], Network] = {}
        self.forward_passes = 0

    @property
    def readouts(self) -> list[str]:
        """Each encoder's read-out."""
        return [self.network.readout(encoder) for encoder in self.encoders]

    def extract(self, *sets: ImageSet) -> list[list[Features]]:
        """For each encoder, the features of each set of images, all in one precision."""
        plans = self.fill(sets)
        found = {
            readout: [
                Features(
                    p.stores[readout].read(),
                    p.images,
                    p.origins[readout],
                    p.stores[readout].images_per_second,
                )
                for p in plans
            ]
            for readout in self.readouts
        }
        return [found[readout] for readout in self.readouts]

    def extract_few(self, images: ImageSet) -> Array:
        """The first encoder's features. Once it has run, they cost no more than their forward pass."""
        if self.forward_passes:
            with suppress(_HalfRangeError), self.running.on(self.device, self.precision):
                batch = self.running.prepare(images.source, images.rows.tolist(), draft=self._draft)
                [features] = self.running.forward(batch, self.readouts[:1])
                self._check(features, images.source, images.rows)
                return features.astype(self._dtype(self.readouts[0]), copy=False)
        return self.extract(images)[0][0].values

    def fill(self, sets: Sequence[ImageSet], share: int = 0, shares: int = 1) -> list[_Plan]:
        """Extract what is missing of the images, or of one of so many equal `shares` of them."""
        try:
            with cache.locked(self._job(sets, share, shares)):
                plans = self._ready(sets)
                for plan in plans:
                    self._fill(plan, share, shares)
                return plans
        except _HalfRangeError:
            if self.options.get("precision", "auto") != "auto":
                raise
            self.precision = "fp32"
        except ConversionError as error:
            warnings.warn(
                f"{self.encoders[0].name} runs on torch and not OpenVINO, as {error}.", stacklevel=2
            )
            self._backend = "torch"
            self.precision = (
                pick_precision("auto", self.device) if self.precision == "int8" else self.precision
            )
        return self.fill(sets, share, shares)

    def batch_size(self, values: int) -> int:
        """The images per forward pass, for images of this many values."""
        size = max(1, min(_MAX_BATCH, _BATCH_VALUES[self.device.type] // values))
        # OpenVINO gives each thread images of its own, and all of them wait for the last.
        threads = torch.get_num_threads() if self.running.backend == "openvino" else 1
        return self.options.get("batch_size") or size * threads

    @cached_property
    def _is_cached(self) -> bool:
        if self.options.get("cache", True) and self.network.identity is None:
            warnings.warn(
                f"Features of {self.encoders[0].name} are not cached: it holds something that cannot be "
                "pickled, so a change in it could go unnoticed.",
                stacklevel=2,
            )
            return False
        return self.options.get("cache", True)

    def _job(self, sets: Sequence[ImageSet], share: int, shares: int) -> str | None:
        """A name under which processes that need the same features wait briefly for each other."""
        if not self._is_cached:
            return None
        return _key(self.network.identity, sets[0].source.fingerprint, share, shares)

    def _ready(self, sets: Sequence[ImageSet]) -> list[_Plan]:
        """Choose the back end, find what is cached, and load the network if anything is not."""
        self._training = sets[0] if self._training is None else self._training
        remembered, plans = self.network.identity, []
        if self._backend != "openvino":
            self.running, plans = self.network, self._plans(self.network, sets)
        if self._backend == "openvino" or (self._backend == "auto" and _count(plans)):
            other = compiled(
                self.network, self.readouts, self.precision, self._training, keep=self._is_cached
            )
            other = self._compiled.setdefault((self.precision, *self.readouts), other)
            theirs = self._plans(other, sets)
            if not plans or compiling_pays(self.network, _count(plans), _count(theirs)):
                self.running, plans = other, theirs
        self._backend = self.running.backend
        if _count(plans):
            self.running.load()
        return plans if self.network.identity == remembered else self._plans(self.running, sets)

    def _plans(self, network: Network, sets: Sequence[ImageSet]) -> list[_Plan]:
        plans = []
        for images in sets:
            shape = network.shape(images.source, int(images.rows[0]))
            made = shape[-1] if len(shape) == 3 else None, self.precision, network.backend, self._draft
            framing = self.encoders[0].framing
            origins = {readout: Origin(network.weights, readout, *made, framing) for readout in self.readouts}
            stores = {readout: self._store(network, images, shape, each) for readout, each in origins.items()}
            plans.append(_Plan(images, shape, stores, origins))
        return plans

    def _dtype(self, readout: str | None) -> str:
        """Tokens are so many that they are kept in half precision even where they are computed in full."""
        return "<f4" if self.precision == "fp32" and not is_tokens(readout) else "<f2"

    def _store(self, network: Network, images: ImageSet, shape: tuple[int, ...], origin: Origin) -> Store:
        first, source = self.encoders[0], images.source
        dtype = self._dtype(origin.readout)
        facts = {"encoder": first.zoo_name or first.name, "dtype": dtype, **vars(origin)}
        if not self._is_cached:
            return Store(None, images.rows, facts)
        # The user's preprocess gets a Dataset's items as they are, which need not be what a file gives.
        given = source.kind if isinstance(self.network, OwnNetwork) else None
        key = _key(network.identity, self.precision, self._draft, shape, given, origin.readout)
        store = Store(key, source.keys[images.rows], facts)
        if network is self.network and len(store.missing):
            whole = _key(network.identity, self.precision, source.fingerprint)
            store.adopt(digest(f"{whole}{origin.readout}".encode()).hex(), images.rows)
        return store

    def _fill(self, plan: _Plan, share: int, shares: int) -> None:
        network, images, size = self.running, plan.images, self.batch_size(math.prod(plan.shape))
        # Shares end where batches do, so that an image is in the same batch however many workers there are.
        wanted = plan.missing[plan.missing // size % shares == share]
        if not len(wanted):
            return
        lacking = {readout: store.missing for readout, store in plan.stores.items() if len(store.missing)}
        if self._is_cached and any(map(is_tokens, lacking)):
            in_use = [store.folder for store in plan.stores.values()]
            cache.prune(
                max_size=CACHED_TOKEN_BYTES, only=lambda entry: is_tokens(entry.readout), spare=in_use
            )
        batches, workers = np.split(wanted, range(size, len(wanted), size)), self.options.get("workers")
        inputs = ahead(
            lambda batch: self._prepare(images.source, images.rows[batch]),
            batches,
            min(torch.get_num_threads(), 16) if workers is None else workers,
        )
        shown = self.options.get("progress", True)
        with network.on(self.device, self.precision), progress_bar(shown) as bar, closing(inputs):
            task, start = bar.add_task(self.encoders[0].name, total=len(wanted)), time.perf_counter()
            for batch, (tensor, lasting) in zip(batches, inputs, strict=True):
                outputs = network.forward(tensor, list(lacking))
                for (readout, numbers), features in zip(lacking.items(), outputs, strict=True):
                    self._check(features, images.source, images.rows[batch])
                    new = numbers.take(np.searchsorted(numbers, batch), mode="clip") == batch
                    if new.any():
                        plan.stores[readout].write(batch[new], features[new], lasting=lasting)
                self.forward_passes += len(batch)
                bar.advance(task, len(batch))
            for readout in lacking:
                plan.stores[readout].record_time(len(wanted), time.perf_counter() - start)

    def _prepare(self, source: Source, rows: Indices) -> tuple[torch.Tensor, bool]:
        """A batch, and whether the cache may keep its features. It may not if an image has been edited."""
        stamps = source.stamps(rows)
        batch = self.running.prepare(source, rows.tolist(), draft=self._draft)
        return batch, self._is_cached and source.match_keys(rows, stamps)

    def _check(self, features: Array, source: Source, rows: Indices) -> None:
        name, largest = self.encoders[0].name, np.abs(features).max()
        if self.precision != "fp32" and not (largest == 0 or 16 * _FP16.tiny < largest < _FP16.max):
            raise _HalfRangeError(f"The features of {name} do not fit half precision. Use precision fp32.")
        if not np.isfinite(largest):
            image = source.ids[rows[np.isfinite(features).all(axis=1).argmin()]]
            raise InputError(f"{name} gives NaN or infinite features for {image!r}. Check its weights.")


def _key(*facts: object) -> str:
    return digest(json.dumps(facts).encode()).hex()


def _count(plans: Sequence[_Plan]) -> int:
    return sum(len(plan.missing) for plan in plans)
