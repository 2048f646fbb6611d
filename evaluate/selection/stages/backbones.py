"""The networks that `fit` starts from, and what each costs on this machine."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch.utils.flop_counter import FlopCounterMode

from .... import metadata, zoo
from ...data.images import ImageSet
from ...errors import InputError
from ...features.extract import ExtractionOptions, Extractor
from ...features.network import Network
from ...features.specs import Encoder, without_grid
from ...features.tokens import with_tokens
from .clock import Clock

# The shares of a backbone's own size at which it may be run. Smaller pictures lose too much.
SIZES = (1, 0.75, 0.5)
_READOUTS = ("avg", "cls+avg", "4xcls", "avg+max")
_TOKENS = ("tokens", "tokens-mid")
_TIMED_IMAGES, _TIMED_GPU_BATCH = 4, 32
# Networks without patches take any size, and waste least at a multiple of this.
_STRIDE = 16


def is_commercial(encoder: Encoder) -> bool:
    """Whether the licence is known to allow commercial use. The user's own weights are theirs to judge."""
    licences = (each.license for each in encoder.members if each.zoo_name and not each.checkpoint)
    return all(metadata.allows_commercial_use(licence or "") for licence in licences)


@dataclass(frozen=True, eq=False)
class Backbone:
    """Encoders that share a network, and the cost of one image.

    Attributes:
        side: The image size at which the costs hold; None if it is not for `fit` to change.
        stride: What other sizes must be a multiple of.
        decoding: Seconds to decode and resize it, on one thread.
        forward: Seconds to pass it through the network.
        operations: Floating-point operations in that pass.
        pixels: The shorter side of a usual picture.
        suffix: What its encoders' names end in.
        largest: The size above which it would break a limit on the latency.
    """

    encoders: Sequence[Encoder]
    side: int | None
    stride: int
    decoding: float
    forward: float
    operations: float
    pixels: int
    suffix: str = ""
    largest: int | None = None

    def scaled(self, share: float) -> int | None:
        """The size that is nearest to this share of its own, from below."""
        if self.side is None:
            return None
        side = self.side if share == 1 else self.stride * max(1, math.floor(self.side * share / self.stride))
        return min(side, self.largest or side)

    def area(self, side: int | None) -> float:
        """The pixels at this size, as a share of those at its own."""
        return (side / self.side) ** 2 if side and self.side else 1.0

    def seconds(self, side: int | None) -> float:
        """The time to extract the features of one image at this size."""
        return self.decoding / torch.get_num_threads() + self.forward * self.area(side)

    def at(self, side: int | None) -> list[Encoder]:
        """Its encoders at this size, with the same names if that is their own."""
        return [each if side == self.side else self._variant(each, image_size=side) for each in self.encoders]

    def framed(self, framing: str, suffix: str = "") -> "Backbone":
        """The same with this framing, and with the `suffix` on its encoders' names."""
        changed = [replace(each.framed(framing), name=each.name + suffix) for each in self.encoders]
        return replace(self, encoders=changed, suffix=suffix)

    def readouts(self, side: int | None, images: int) -> list[Encoder]:
        """Its encoders at this size, with further read-outs of one for which the user chose none.

        Tokens are as many as so many `images` leave room for.
        """
        encoders = {str(each.spec) if each.is_open else each.name: each for each in self.at(side)}
        for encoder in [each for each in encoders.values() if each.is_open and each.readout is None]:
            offered = set(encoder.readouts()) - {zoo.record(str(encoder.zoo_name)).readout}
            others = [self._variant(encoder, readout=each) for each in _READOUTS if each in offered]
            with suppress(InputError, zoo.ZooError):  # The tokens do not fit, or the size does not.
                for each in (each for each in _TOKENS if each in offered):
                    others.append(self._variant(encoder, readout=with_tokens(encoder, images, each).readout))
            encoders = {str(each.spec): each for each in others} | encoders
        return sorted(encoders.values(), key=lambda each: each.readout or "")

    def _variant(
        self, encoder: Encoder, image_size: int | None = None, readout: str | None = None
    ) -> Encoder:
        changed = encoder.variant(image_size, readout)
        return replace(changed, name=changed.name + self.suffix)


def reading(encoder: Encoder) -> tuple[object, ...]:
    """Equal for a backbone's encoders that differ at most in their size and framing."""
    return (encoder.zoo_name, without_grid(encoder.readout or "")) if encoder.is_open else (encoder.name,)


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
        # Without gradients, the counter fails on a module that is handed a view of a parameter.
        with FlopCounterMode(display=False) as counter, torch.enable_grad():
            network.forward(batch[:1], readouts)
        forward = min(_timed(network, batch, readouts) for _ in range(2))
    side, stride, pixels = None, _STRIDE, 0
    if all(each.is_open for each in encoders) and first.image_size is None:
        side, patches = batch.shape[-1], getattr(network.module.network, "patch_embed", None)
        stride = max(getattr(patches, "patch_size", [_STRIDE])[0], 8)
        pixels = int(np.median([min(network.picture(images.source, row).size) for row in rows.tolist()]))
    return Backbone(encoders, side, stride, decoding, forward, counter.get_total_flops(), pixels)


def _timed(network: Network, batch: torch.Tensor, readouts: Sequence[str]) -> float:
    start = time.monotonic()
    network.forward(batch, readouts)
    return (time.monotonic() - start) / len(batch)
