"""The networks that `fit` starts from, and what each costs on this machine."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch.utils.flop_counter import FlopCounterMode

from .... import metadata, zoo
from ...data.images import ImageSet
from ...features.extract import ExtractionOptions, Extractor
from ...features.network import Network
from ...features.specs import Encoder
from .clock import Clock

_MOST_CPU_PARAMETERS = 50_000_000
_LONG_SECONDS = 1800
_READOUTS = ("avg", "cls+avg", "4xcls")
_TIMED_IMAGES, _TIMED_GPU_BATCH = 4, 32
# Networks without patches take any size, and waste least at a multiple of this.
_STRIDE = 16


def short_list(device: torch.device, seconds: float) -> list[str]:
    """The encoders that were proved on their real weights. A CPU gets large ones only for a long run."""
    large = device.type != "cpu" or seconds >= _LONG_SECONDS
    records = (record for record in map(zoo.record, zoo.names()) if record.proof == "real")
    return [record.name for record in records if large or record.n_parameters <= _MOST_CPU_PARAMETERS]


def is_commercial(encoder: Encoder) -> bool:
    """Whether the licence is known to allow commercial use. The user's own weights are theirs to judge."""
    licences = (each.license for each in encoder.members if each.zoo_name and not each.checkpoint)
    return all(metadata.allows_commercial_use(licence or "") for licence in licences)


def is_open(encoder: Encoder) -> bool:
    """Whether `fit` may resize, join or fine-tune it: it is a zoo or timm network with no layers added."""
    return encoder.facts is not None and encoder.adapter is None


@dataclass(frozen=True, eq=False)
class Backbone:
    """Encoders that share a network, and the cost of one image.

    Attributes:
        side: The image size at which the costs hold; None if it is not for `fit` to change.
        stride: What other sizes must be a multiple of.
        decoding: Seconds to decode and resize it, on one thread.
        forward: Seconds to pass it through the network.
        operations: Floating-point operations in that pass.
    """

    encoders: Sequence[Encoder]
    side: int | None
    stride: int
    decoding: float
    forward: float
    operations: float

    def scaled(self, share: float) -> int | None:
        """The size that is nearest to this share of its own, from below."""
        if self.side is None or share >= 1:
            return self.side
        return min(self.side, self.stride * max(2, math.floor(self.side * share / self.stride)))

    def area(self, side: int | None) -> float:
        """The pixels at this size, as a share of those at its own."""
        return (side / self.side) ** 2 if side and self.side else 1.0

    def seconds(self, side: int | None) -> float:
        """The time to extract the features of one image at this size."""
        return self.decoding / torch.get_num_threads() + self.forward * self.area(side)

    def at(self, side: int | None) -> list[Encoder]:
        """Its encoders at this size, with the same names if that is their own."""
        return [each if side == self.side else each.variant(image_size=side) for each in self.encoders]

    def readouts(self, side: int | None) -> list[Encoder]:
        """The same, with further read-outs of an encoder for which the user chose none."""
        encoders = {str(each.spec) if is_open(each) else each.name: each for each in self.at(side)}
        for encoder in [each for each in encoders.values() if is_open(each) and each.readout is None]:
            for readout in set(encoder.readouts()) - {zoo.record(str(encoder.zoo_name)).readout}:
                if readout in _READOUTS:
                    other = encoder.variant(readout=readout)
                    encoders.setdefault(other.name, other)
        return sorted(encoders.values(), key=lambda each: each.readout or "")


def survey(
    encoders: Sequence[Encoder], images: ImageSet, clock: Clock, options: ExtractionOptions
) -> Backbone:
    """Load a network, which may download it while the clock stands still, and time it on a few images."""
    first = encoders[0]
    with clock.paused():
        extractor = Extractor(encoders, **options)
        extractor.network.load()
    network, rows = extractor.network, images.rows[np.linspace(0, len(images) - 1, _TIMED_IMAGES, dtype=int)]
    start = time.monotonic()
    batch = network.prepare(images.source, rows.tolist(), draft=options.get("precision") != "fp32")
    decoding, readouts = (
        (time.monotonic() - start) / len(rows),
        [network.readout(replace(first, readout=None))],
    )
    if extractor.device.type != "cpu":
        batch = batch[torch.arange(_TIMED_GPU_BATCH) % len(batch)]
    with network.on(extractor.device, extractor.precision):
        with FlopCounterMode(display=False) as counter:
            network.forward(batch[:1], readouts)
        forward = min(_timed(network, batch, readouts) for _ in range(2))
    side, stride = None, _STRIDE
    if all(map(is_open, encoders)) and first.image_size is None:
        side, patches = batch.shape[-1], getattr(network.module.network, "patch_embed", None)
        stride = max(getattr(patches, "patch_size", [_STRIDE])[0], 8)
    return Backbone(encoders, side, stride, decoding, forward, counter.get_total_flops())


def _timed(network: Network, batch: torch.Tensor, readouts: Sequence[str]) -> float:
    start = time.monotonic()
    network.forward(batch, readouts)
    return (time.monotonic() - start) / len(batch)
