"""A loaded encoder: pictures in, feature arrays out."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch.nn.modules.module import register_module_forward_pre_hook

from ..data.sources import Source
from ..errors import InputError
from ..numerics.arrays import Array
from ..numerics.devices import computing_in, is_out_of_memory
from .specs import Encoder

MAX_DIM = 1 << 18


class Network(ABC):
    """A backbone on a back end. Extraction needs its `identity`, `prepare` and `forward`."""

    backend = "torch"
    module: Any
    preprocess: Callable[[Any], Any]

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._format = torch.channels_last
        self._most = 1 << 30

    @property
    @abstractmethod
    def identity(self) -> str | None:
        """Changes with anything but the read-out that could change the features; None if unknown."""

    @property
    @abstractmethod
    def weights(self) -> str | None:
        """The digest of the weights; None for a plain function."""

    @abstractmethod
    def readout(self, encoder: Encoder) -> str:
        """The name of the output that this encoder takes from the backbone."""

    @abstractmethod
    def picture(self, source: Source, row: int, *, draft: bool = False) -> Any:
        """One image as `preprocess` takes it. With `draft`, a large JPEG may be decoded at a smaller size."""

    @abstractmethod
    def outputs(self, batch: torch.Tensor, readouts: Sequence[str]) -> Mapping[str, object]:
        """What the module returns for each read-out."""

    @property
    def n_parameters(self) -> int | None:
        """None where there is no module to count them in."""
        return None if self._owner is None else sum(each.numel() for each in self._owner.parameters())

    def load(self) -> None:  # noqa: B027 - most networks are loaded from the start
        """Build the module, if that was put off."""

    def stay(self) -> None:  # noqa: B027 - the user's module is always left as it was
        """From now on, leave the module on its device between two uses."""

    def shape(self, source: Source, row: int) -> tuple[int, ...]:
        """The shape of this image once it is preprocessed."""
        return tuple(self.prepare(source, [row]).shape[1:])

    def prepare(self, source: Source, rows: Sequence[int], *, draft: bool = False) -> torch.Tensor:
        """Decode and preprocess these images into one batch."""
        inputs = [self.transform(self.picture(source, row, draft=draft)) for row in rows]
        for row, tensor in zip(rows, inputs, strict=True):
            if tensor.shape != inputs[0].shape:
                raise InputError(
                    f"Preprocessing gave {source.ids[rows[0]]!r} the shape {tuple(inputs[0].shape)} and "
                    f"{source.ids[row]!r} {tuple(tensor.shape)}. Resize and crop to one size in preprocess."
                )
        return torch.stack(inputs)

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
            # One autocast around all batches, and no inference mode, so that weights are cast only once.
            stack.enter_context(torch.no_grad())
            stack.enter_context(computing_in(precision, device))
            self._device = device
            yield

    def forward(self, batch: torch.Tensor, readouts: Sequence[str]) -> list[Array]:
        """Each read-out's float32 features, (images, dimensions). Halves the batch when memory runs out."""
        while True:
            try:
                parts = [self._forward(part, readouts) for part in batch.split(self._most)]
                return [torch.cat(pieces).numpy() for pieces in zip(*parts, strict=True)]
            except (RuntimeError, MemoryError) as error:
                if not is_out_of_memory(error):
                    if not self._adapt(error):
                        raise
                elif (size := min(self._most, len(batch))) > 1:
                    self._most = size // 2
                else:
                    raise InputError(
                        f"{self.encoder.name} runs out of memory on one image. Use a smaller image size, "
                        "or another device."
                    ) from error

    @property
    def _owner(self) -> torch.nn.Module | None:
        """The module itself, or the one behind a method such as `model.encode_image`."""
        owner = getattr(self.module, "__self__", self.module)
        return owner if isinstance(owner, torch.nn.Module) else None

    def _adapt(self, error: Exception) -> bool:
        """Change what may have caused this error, and say whether there was anything to change."""
        # A module that calls `view` on its feature maps cannot take channels-last input.
        before, self._format = self._format, torch.contiguous_format
        return before != self._format

    def _forward(self, batch: torch.Tensor, readouts: Sequence[str]) -> list[torch.Tensor]:
        batch = batch.to(
            self._device, memory_format=self._format if batch.ndim == 4 else torch.preserve_format
        )
        outputs = self.outputs(batch, readouts)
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
