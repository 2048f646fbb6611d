"""A loaded encoder: pictures in, feature arrays out."""

import hashlib
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import timm
import torch
from PIL import Image
from torch.nn.modules.module import register_module_forward_pre_hook
from torch.nn.utils import fuse_conv_bn_eval
from torchvision.transforms import functional

from ... import zoo
from ..data.decode import to_rgb
from ..data.images import Source, read_image
from ..errors import InputError
from ..numerics.arrays import Array
from ..numerics.devices import DTYPES
from .fingerprint import behaviour_digest, weights_digest
from .specs import Encoder

MAX_DIM = 1 << 18
OWN_OUTPUT = "output"


class Network(ABC):
    """A loaded backbone. Extraction needs its `identity`, `prepare` and `forward`."""

    def __init__(self, encoder: Encoder, module: Any, preprocess: Callable[[Any], Any]) -> None:
        self.encoder, self.module, self.preprocess = encoder, module, preprocess
        # The module behind a method such as `model.encode_image`.
        owner = getattr(module, "__self__", module)
        self._owner = owner if isinstance(owner, torch.nn.Module) else None
        self._format = torch.channels_last
        self._most = 1 << 30

    @property
    @abstractmethod
    def identity(self) -> str | None:
        """Changes with anything but the read-out that could change the features; None if unknown."""

    @abstractmethod
    def readout(self, encoder: Encoder) -> str:
        """The name of the output that this encoder takes from the backbone."""

    @abstractmethod
    def _outputs(self, batch: torch.Tensor, readouts: Sequence[str]) -> Mapping[str, object]: ...

    @cached_property
    def weights(self) -> str | None:
        """The digest of the weights; None for a plain function."""
        return None if self._owner is None else weights_digest(self._owner)

    def prepare(self, source: Source, rows: Sequence[int]) -> torch.Tensor:
        """Decode and preprocess these images into one batch."""
        inputs = [self.transform(self.picture(source, row)) for row in rows]
        for row, tensor in zip(rows, inputs, strict=True):
            if tensor.shape != inputs[0].shape:
                raise InputError(
                    f"Preprocessing gave {source.ids[rows[0]]!r} the shape {tuple(inputs[0].shape)} and "
                    f"{source.ids[row]!r} {tuple(tensor.shape)}. Resize and crop to one size in preprocess."
                )
        return torch.stack(inputs)

    def picture(self, source: Source, row: int) -> Any:
        """One image as `preprocess` takes it."""
        return read_image(source, row)

    def transform(self, picture: Any) -> torch.Tensor:
        """One preprocessed image."""
        try:
            return torch.as_tensor(self.preprocess(picture))
        except (TypeError, RuntimeError) as error:
            raise InputError(
                f"The preprocess of {self.encoder.name} does not turn a {type(picture).__name__} into a "
                f"tensor: {error}"
            ) from error

    @contextmanager
    def on(self, device: torch.device, precision: str) -> Iterator[None]:
        """Ready the module for `forward`, and leave it afterwards as it was."""
        with ExitStack() as stack:
            stack.enter_context(self._evaluating())
            if (owner := self._owner) is not None:
                tensors = [*owner.parameters(), *owner.buffers()]
                stack.callback(owner.to, tensors[0].device if tensors else "cpu")
                owner.to(device)
            if device.type == "cuda" and precision == "fp32":
                stack.enter_context(torch.backends.cudnn.flags(enabled=True, allow_tf32=False))
            # One autocast around all batches, and no inference mode, so that weights are cast only once.
            stack.enter_context(torch.no_grad())
            stack.enter_context(torch.autocast(device.type, DTYPES[precision], precision != "fp32"))
            self._device = device
            yield

    def forward(self, batch: torch.Tensor, readouts: Sequence[str]) -> list[Array]:
        """Each read-out's float32 features, (images, dimensions). Halves the batch when memory runs out."""
        while True:
            try:
                parts = [self._forward(part, readouts) for part in batch.split(self._most)]
                return [torch.cat(pieces).numpy() for pieces in zip(*parts, strict=True)]
            except torch.OutOfMemoryError as error:
                if (size := min(self._most, len(batch))) == 1:
                    raise InputError(
                        f"{self.encoder.name} runs out of memory on one image. Use a smaller image size, "
                        "or the CPU."
                    ) from error
                self._most = size // 2
            except RuntimeError:
                # A module that calls `view` on its feature maps cannot take channels-last input.
                if self._format == torch.contiguous_format:
                    raise
                self._format = torch.contiguous_format

    def _forward(self, batch: torch.Tensor, readouts: Sequence[str]) -> list[torch.Tensor]:
        batch = batch.to(
            self._device, memory_format=self._format if batch.ndim == 4 else torch.preserve_format
        )
        outputs = self._outputs(batch, readouts)
        return [self._as_rows(outputs[readout], len(batch)) for readout in readouts]

    def _as_rows(self, output: object, images: int) -> torch.Tensor:
        if not isinstance(output, torch.Tensor) or output.shape[:1] != (images,):
            got = (
                f"shape {tuple(output.shape)}" if isinstance(output, torch.Tensor) else type(output).__name__
            )
            raise InputError(
                f"{self.encoder.name} returned {got} for {images} images. Return one tensor, a row per image."
            )
        if (dim := output[0].numel()) > MAX_DIM:
            raise InputError(
                f"{self.encoder.name} gives {dim:,} features, over the limit of {MAX_DIM:,}. Pool them."
            )
        return output.reshape(images, -1).detach().float().cpu()

    @contextmanager
    def _evaluating(self) -> Iterator[None]:
        """Eval mode for the module, and for any that a function turns out to call on this thread."""
        thread, training = threading.get_ident(), list[torch.nn.Module]()

        def evaluate(module: torch.nn.Module, _: object = None) -> None:
            if threading.get_ident() == thread and (found := [m for m in module.modules() if m.training]):
                training.extend(found)
                module.eval()

        with ExitStack() as stack:
            if self._owner is not None:
                evaluate(self._owner)
            else:
                stack.enter_context(register_module_forward_pre_hook(evaluate))
            try:
                yield
            finally:
                for part in training:
                    part.training = True


class OwnNetwork(Network):
    """The user's module or function. It gets a Dataset's items untouched, and is never changed."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(encoder, encoder.module, encoder.preprocess or _as_tensor)

    @cached_property
    def identity(self) -> str | None:
        with self._evaluating():
            return behaviour_digest((self.module, self.preprocess))

    def readout(self, encoder: Encoder) -> str:
        return OWN_OUTPUT

    def picture(self, source: Source, row: int) -> Any:
        item = read_image(source, row)
        # A preprocess of the user's may open paths itself. A bare module cannot.
        is_unopened = self.encoder.preprocess is None and isinstance(item, str | os.PathLike)
        return read_image(source, row, rgb=True) if is_unopened else item

    def _outputs(self, batch: torch.Tensor, readouts: Sequence[str]) -> Mapping[str, object]:
        return {OWN_OUTPUT: self.module(batch)}


class ZooNetwork(Network):
    """A network of the zoo or of timm. It is riskzoo's own copy, so it may be rearranged for speed."""

    def __init__(self, encoder: Encoder) -> None:
        name, held = str(encoder.zoo_name), encoder.weights
        blank: dict[str, Any] = {} if held is None else {"pretrained": False}
        super().__init__(encoder, *zoo.load(name, image_size=encoder.image_size, **blank))
        if held is not None:
            try:
                self.module.load_state_dict(held.state)
            except RuntimeError as error:
                raise InputError(
                    f"The weights in {encoder.name} do not fit {name} as this version of timm builds it. "
                    "Install the version that saved them, or make the classifier again."
                ) from error
        self._own_readout = self.module.readout
        self.side = encoder.image_size or zoo.record(name).preprocess.crop

    @cached_property
    def identity(self) -> str:
        architecture = self.encoder.record.architecture if self.encoder.record else self.encoder.zoo_name
        return f"{self.weights} {architecture} {self.module.network} {self.preprocess}"

    def readout(self, encoder: Encoder) -> str:
        return encoder.readout or (encoder.record.readout if encoder.record else self._own_readout)

    def picture(self, source: Source, row: int) -> Any:
        return read_image(source, row, rgb=True)

    @contextmanager
    def on(self, device: torch.device, precision: str) -> Iterator[None]:
        self._fold_batch_norms()
        self.module.to(memory_format=torch.channels_last)
        with super().on(device, precision):
            yield

    def _outputs(self, batch: torch.Tensor, readouts: Sequence[str]) -> Mapping[str, object]:
        return dict(self.module.read(batch, readouts))

    def _fold_batch_norms(self) -> None:
        """Merge a ResNet's normalisations into its convolutions, which saves a trip through memory each."""
        # Only in these networks is it known that a normalisation declared after a convolution follows it.
        if not (self.encoder.record or isinstance(self.module.network, timm.models.ResNet)):
            return
        _ = self.identity  # Taken first, so that it describes the network as it was published.
        self.module.eval()
        for parent in list(self.module.modules()):
            for (first, conv), (second, norm) in pairwise(list(parent.named_children())):
                if isinstance(conv, torch.nn.Conv2d) and type(norm) is torch.nn.BatchNorm2d:
                    parent.add_module(first, fuse_conv_bn_eval(conv, norm))
                    parent.add_module(second, torch.nn.Identity().eval())


class JoinedNetwork(Network):
    """Zoo networks side by side. They preprocess differently, so an input is all of theirs in one row."""

    def __init__(self, encoder: Encoder) -> None:
        self.parts = [ZooNetwork(part) for part in encoder.parts]
        super().__init__(encoder, None, self._inputs)

    @cached_property
    def weights(self) -> str:
        return hashlib.sha256(" ".join(str(part.weights) for part in self.parts).encode()).hexdigest()

    @cached_property
    def identity(self) -> str:
        return " + ".join(f"{part.identity} {part.readout(part.encoder)}" for part in self.parts)

    def readout(self, encoder: Encoder) -> str:
        return " + ".join(part.readout(part.encoder) for part in self.parts)

    def picture(self, source: Source, row: int) -> Any:
        return self.parts[0].picture(source, row)

    @contextmanager
    def on(self, device: torch.device, precision: str) -> Iterator[None]:
        with ExitStack() as stack:
            for part in self.parts:
                stack.enter_context(part.on(device, precision))
            self._device = device
            yield

    def _inputs(self, picture: Image.Image) -> torch.Tensor:
        return torch.cat([part.transform(picture).flatten() for part in self.parts])

    def _outputs(self, batch: torch.Tensor, readouts: Sequence[str]) -> Mapping[str, object]:
        inputs = batch.split([3 * part.side**2 for part in self.parts], dim=1)
        features = [
            part.forward(rows.unflatten(1, (3, part.side, part.side)), [part.readout(part.encoder)])[0]
            for part, rows in zip(self.parts, inputs, strict=True)
        ]
        return dict.fromkeys(readouts, torch.from_numpy(np.hstack(features)))


def load_network(encoder: Encoder) -> Network:
    """The encoder's backbone, with its weights."""
    if encoder.parts:
        return JoinedNetwork(encoder)
    return OwnNetwork(encoder) if encoder.zoo_name is None else ZooNetwork(encoder)


def _as_tensor(item: Any) -> Any:
    return functional.to_tensor(to_rgb(item)) if isinstance(item, Image.Image) else item
