"""The user's own module as a Network, and the features among whatever it returns."""

import os
import pickle
import random
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn.modules.module import register_module_forward_pre_hook

from ..data.decode import to_rgb
from ..data.sources import Source, read_image
from ..errors import InputError, listing
from ..numerics.arrays import Array
from .fingerprint import behaviour_digest, weights_digest
from .network import Network
from .specs import Encoder

OWN_OUTPUT = "output"
# What transformers, DINOv2, solo-learn and others call the features, with the likeliest first.
_FEATURE_KEYS = (
    "image_embeds", "pooler_output", "x_norm_clstoken", "image_features", "features", "feats", "embeddings",
    "embedding", "last_hidden_state",
)  # fmt: skip
_HALVES = (torch.float16, torch.bfloat16)


class OwnNetwork(Network):
    """The user's module or function. It gets a Dataset's items untouched, and is never changed."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(encoder)
        module = encoder.module
        if (
            getattr(module, "main_input_name", "pixel_values") != "pixel_values"
        ):  # A model of text and images.
            module = getattr(module, "get_image_features", module)
        self.module, self._given = module, encoder.preprocess or _as_tensor
        self.preprocess = self._preprocess
        self._called: torch.Tensor | None = None
        self._said: set[str] = set()
        self._is_watched = True

    @cached_property
    def identity(self) -> str | None:
        with self._evaluating():
            return behaviour_digest((self.module, self._given))

    @cached_property
    def weights(self) -> str | None:
        return None if self._owner is None else weights_digest(self._owner)

    def readout(self, encoder: Encoder) -> str:
        return OWN_OUTPUT

    def picture(self, source: Source, row: int, *, draft: bool = False) -> Any:
        item = read_image(source, row)
        # A preprocess of the user's may open paths itself. A bare module cannot.
        is_unopened = self.encoder.preprocess is None and isinstance(item, str | os.PathLike)
        return read_image(source, row, rgb=True) if is_unopened else item

    @contextmanager
    def on(self, device: torch.device, precision: str) -> Iterator[None]:
        def note_weights(module: torch.nn.Module, _: object) -> None:
            if self._called is None:
                self._called = next(module.parameters(), None)

        if self._owner is not None:
            note_weights(self._owner, None)
        with super().on(device, precision), register_module_forward_pre_hook(note_weights):
            yield

    def forward(self, batch: Tensor, readouts: Sequence[str]) -> list[Array]:
        if not self._is_watched:
            return super().forward(batch, readouts)
        self._is_watched, before = False, _random_state(self._device)
        [features] = super().forward(batch, readouts)
        # Only a module that drew random numbers pays for a second pass.
        if _random_state(self._device) != before:
            [again] = super().forward(batch, readouts)
            if (gap := np.linalg.norm(features - again) / (np.linalg.norm(features) or 1)) > 0.02:
                self._say(
                    f"is random even in eval mode: two passes over the same images are {gap:.0%} apart. "
                    "Switch off its masking or dropout, as with mask_ratio=0."
                )
        return [features]

    def outputs(self, batch: Tensor, readouts: Sequence[str]) -> Mapping[str, object]:
        if (weights := self._called) is not None and weights.dtype in _HALVES:
            with torch.autocast(batch.device.type, enabled=False):
                output = self.module(batch.to(weights.dtype))
        else:
            output = self.module(batch)
        return {OWN_OUTPUT: self._features(output, batch)}

    def _adapt(self, error: Exception) -> bool:
        """A function hides its model, whose device and precision are known only once it has been called."""
        if self._owner is None and self._called is not None and self._device != self._called.device:
            self._device = self._called.device
            return True
        return super()._adapt(error)

    def _preprocess(self, picture: Any) -> Any:
        """A transformers processor returns a mapping, which holds a batch of one."""
        processor = getattr(self._given, "image_processor", self._given)
        if isinstance(picture, Image.Image) and np.size(getattr(processor, "image_mean", 0)) == 3:
            picture = to_rgb(picture)  # Not every processor for colour pictures converts a grey one.
        made = processor(picture)
        return made["pixel_values"][0] if isinstance(made, Mapping) and "pixel_values" in made else made

    def _features(self, output: Any, batch: Tensor) -> Any:
        key: object = None
        if isinstance(output, Mapping | tuple | list):
            key, output = self._choose(output, len(batch))
        if not isinstance(output, Tensor):
            return output
        if output.ndim == 3 and min(output.shape[1:]) > 1 and output.shape[1:] != batch.shape[-2:]:
            self._say("returns tokens, and their mean is used. For the class token, return tokens[:, 0].")
            return output.float().mean(1)
        return output.float().mean((2, 3)) if key == "last_hidden_state" and output.ndim == 4 else output

    def _choose(self, output: Any, images: int) -> tuple[object, Tensor]:
        named = output._asdict() if hasattr(output, "_asdict") else output
        items = named.items() if isinstance(named, Mapping) else enumerate(named)
        found: dict[Any, Tensor] = {
            k: v for k, v in items if isinstance(v, Tensor) and v.ndim > 1 and len(v) == images
        }
        if isinstance(named, Mapping) and len(found) > 1:
            keys = [key for key in _FEATURE_KEYS if key in found]
        else:
            keys = sorted(found, key=lambda key: found[key].ndim > 2)
        if not keys:
            held = f" with {listing(named)}" if isinstance(named, Mapping) else ""
            raise InputError(
                f"{self.encoder.name} returned a {type(output).__name__}{held}, and it is unclear which part "
                "holds the features. Wrap it in a function that returns one tensor, a row per image."
            )
        if len(found) > 1 and keys[0] not in _FEATURE_KEYS[:-1]:
            self._say(
                f"returns several tensors, and [{keys[0]!r}] is used. For another, wrap it in a function."
            )
        return keys[0], found[keys[0]]

    def _say(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            warnings.warn(f"{self.encoder.name} {text}", stacklevel=2)


def _random_state(device: torch.device) -> bytes:
    states = [torch.get_rng_state()]
    states += [] if device.type == "cpu" else [torch.get_device_module(device).get_rng_state(device)]
    shared = random.getstate(), np.random.get_state()  # noqa: NPY002 - the user's module may draw from it
    return pickle.dumps([shared, [state.tolist() for state in states]])


def _as_tensor(item: Any) -> Any:
    from torchvision.transforms import functional

    return functional.to_tensor(to_rgb(item)) if isinstance(item, Image.Image) else item
