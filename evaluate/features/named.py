"""Networks that `zoo.load` builds, alone or side by side."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch.nn.utils import fuse_conv_bn_eval

from ... import zoo
from ..data.files import stamp
from ..data.sources import Source, read_image
from ..errors import InputError
from ..numerics.devices import computing_in
from . import memo
from .fingerprint import weights_digest
from .network import Network
from .specs import Encoder

# A draft keeps at least this many pixels, and a seventh more than the crop, as the usual resize does.
_LEAST_DRAFT = 256


@dataclass(frozen=True)
class _Facts:
    """All that is needed of a network whose features are cached."""

    identity: str
    weights: str
    readout: str
    side: int
    n_parameters: int


class ZooNetwork(Network):
    """A network given by name. It is riskzoo's own copy, so it may be rearranged for speed.

    With `remember`, a network that was built before is built again only when it has to run.
    """

    def __init__(self, encoder: Encoder, *, remember: bool = False) -> None:
        super().__init__(encoder)
        self._stays = False
        self._home: torch.device | None = None
        self._remember = remember and not (encoder.weights or encoder.spec.is_foreign)
        if known := self._remember and memo.recall(self._recipe()):
            self._facts = _Facts(**known)
        else:
            self.load()

    @property
    def module(self) -> Any:
        return self._built[0]

    @property
    def preprocess(self) -> Callable[[Any], Any]:  # type: ignore[override]
        return self._built[1]

    @property
    def identity(self) -> str:
        return self._facts.identity

    @property
    def weights(self) -> str:
        return self._facts.weights

    @property
    def side(self) -> int:
        return self._facts.side

    @property
    def n_parameters(self) -> int:
        return self._facts.n_parameters

    def load(self) -> None:
        _ = self._built

    def readout(self, encoder: Encoder) -> str:
        return encoder.readout or (encoder.record.readout if encoder.record else self._facts.readout)

    def shape(self, source: Source, row: int) -> tuple[int, ...]:
        return 3, self.side, self.side

    def picture(self, source: Source, row: int, *, draft: bool = False) -> Any:
        return read_image(
            source, row, rgb=True, least=max(_LEAST_DRAFT, self.side * 8 // 7) if draft else None
        )

    @contextmanager
    def on(self, device: torch.device, precision: str) -> Iterator[None]:
        if self._home != device:
            self._fold_batch_norms()
            self.module.to(memory_format=torch.channels_last)
        if not self._stays:
            with super().on(device, precision):
                yield
            return
        if self._home != device:
            self.module.to(device)
            self._home = self._device = device
        with torch.no_grad(), computing_in(precision, device):
            yield

    def stay(self) -> None:
        self._stays = True

    def outputs(self, batch: torch.Tensor, readouts: Sequence[str]) -> Mapping[str, object]:
        return dict(self.module.read(batch, readouts))

    @cached_property
    def _built(self) -> tuple[Any, Callable[[Any], Any]]:
        encoder, name = self.encoder, str(self.encoder.zoo_name)
        source: dict[str, Any] = {"weights": encoder.checkpoint, "prefix": encoder.prefix}
        if encoder.weights:
            source = {"pretrained": False}
        framing = encoder.spec.framing or "crop"
        module, preprocess = zoo.load(name, image_size=encoder.image_size, framing=framing, **source)
        preprocess = zoo.preprocessing(encoder.resizing) if encoder.resizing else preprocess
        if encoder.weights:
            try:
                module.load_state_dict(encoder.weights.state)
            except RuntimeError as error:
                raise InputError(
                    f"The weights in {encoder.name} do not fit {name} as this version of timm builds it. "
                    "Install the version that saved them, or make the classifier again."
                ) from error
        weights, architecture = (
            weights_digest(module),
            encoder.record.architecture if encoder.record else name,
        )
        self._facts = _Facts(
            f"{weights} {architecture} {module.network} {preprocess}",
            weights,
            module.readout,
            encoder.side or preprocess(Image.new("RGB", (64, 64))).shape[-1],
            sum(parameter.numel() for parameter in module.parameters()),
        )
        if self._remember:
            memo.keep(self._recipe(), asdict(self._facts))
        return module, preprocess

    def _recipe(self) -> list[object]:
        """All that decides what `zoo.load` builds."""
        encoder, entry = self.encoder, zoo.record(str(self.encoder.zoo_name))
        sources = {*map(str, entry.weights + (zoo.record(entry.base).weights if entry.base else ()))}
        files = sorted(kept.sha256 for kept in zoo.cached_weights() if kept.source in sources)
        checkpoint = encoder.checkpoint and Path(encoder.checkpoint).expanduser().resolve()
        return [
            entry,
            replace(encoder.spec, readout=None),
            files,
            encoder.resizing,
            checkpoint and (checkpoint, stamp(checkpoint)),
        ]

    def _fold_batch_norms(self) -> None:
        """Merge a ResNet's normalisations into its convolutions, which saves a trip through memory each."""
        # Only in these networks is it known that a normalisation declared after a convolution follows it.
        is_resnet = type(self.module.network).__module__ == "timm.models.resnet"
        if not (is_resnet or self.encoder.zoo_name in zoo.names()):
            return
        self.module.eval()
        for parent in list(self.module.modules()):
            for (first, conv), (second, norm) in pairwise(list(parent.named_children())):
                if isinstance(conv, torch.nn.Conv2d) and type(norm) is torch.nn.BatchNorm2d:
                    parent.add_module(first, fuse_conv_bn_eval(conv, norm))
                    parent.add_module(second, torch.nn.Identity().eval())


class JoinedNetwork(Network):
    """Networks side by side. They preprocess differently, so an input is all of theirs in one row."""

    def __init__(self, encoder: Encoder, parts: Sequence[Network]) -> None:
        super().__init__(encoder)
        self.parts, self.module, self.preprocess = parts, None, self._inputs
        self.backend, self._sides = parts[0].backend, [int(each.side or 0) for each in encoder.parts]

    @property
    def weights(self) -> str:
        return hashlib.sha256(" ".join(str(part.weights) for part in self.parts).encode()).hexdigest()

    @property
    def identity(self) -> str:
        return " + ".join(f"{part.identity} {part.readout(part.encoder)}" for part in self.parts)

    def load(self) -> None:
        for part in self.parts:
            part.load()

    def stay(self) -> None:
        for part in self.parts:
            part.stay()

    def readout(self, encoder: Encoder) -> str:
        return " + ".join(part.readout(part.encoder) for part in self.parts)

    def shape(self, source: Source, row: int) -> tuple[int, ...]:
        return (sum(3 * side**2 for side in self._sides),)

    def picture(self, source: Source, row: int, *, draft: bool = False) -> Any:
        return self.parts[int(np.argmax(self._sides))].picture(source, row, draft=draft)

    @contextmanager
    def on(self, device: torch.device, precision: str) -> Iterator[None]:
        with ExitStack() as stack:
            for part in self.parts:
                stack.enter_context(part.on(device, precision))
            self._device = device
            yield

    def outputs(self, batch: torch.Tensor, readouts: Sequence[str]) -> Mapping[str, object]:
        inputs = batch.split([3 * side**2 for side in self._sides], dim=1)
        features = [
            part.forward(rows.unflatten(1, (3, side, side)), [part.readout(part.encoder)])[0]
            for part, side, rows in zip(self.parts, self._sides, inputs, strict=True)
        ]
        return dict.fromkeys(readouts, torch.from_numpy(np.hstack(features)))

    def _inputs(self, picture: Image.Image) -> torch.Tensor:
        return torch.cat([part.transform(picture).flatten() for part in self.parts])
