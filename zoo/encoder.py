"""The module that `load` returns: a network, and the ways to read features out of it."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from .errors import ZooError
from .tokens import from_maps, needs_maps

# The layers of our own ResNets that come right after each stage.
_STAGE_ENDS = ("maxpool", "layer2", "layer3", "layer4", "pool")


class EncoderModule(nn.Module):
    """Maps normalised images (batch, 3, side, side) to features (batch, dim).

    Attributes:
        network: The headless timm or torchvision network.
        readout: Which features `forward` returns.
        readouts: The read-outs that this model offers.
        side: The side of the images that its preprocessing gives.
    """

    side = 224

    def __init__(self, network: nn.Module, readouts: Sequence[str]) -> None:
        super().__init__()
        self.network: Any = network
        self.readouts = tuple(readouts)
        self.readout = self.readouts[0]
        self._dims: dict[str, int] = {}

    @property
    def dim(self) -> int:
        """The number of features that `forward` gives for an image, or for each of its tokens."""
        if self.readout not in self._dims:
            weight, training = next(self.parameters()), [each for each in self.modules() if each.training]
            with torch.no_grad():
                self._dims[self.readout] = self.eval()(weight.new_zeros(1, 3, self.side, self.side)).shape[-1]
            for each in training:
                each.training = True
        return self._dims[self.readout]

    def feature_maps(self, images: Tensor, blocks: Sequence[int] = (-1,)) -> list[Tensor]:
        """A map (batch, channels, rows, columns) from each of these blocks, counted from 0 or from the end.

        A transformer's maps are its patch tokens after the final norm. The blocks of any other network are
        its stages, each of which ends at another resolution.
        """
        depth = self._depth()
        if not blocks or not all(isinstance(at, int) and -depth <= at < depth for at in blocks):
            raise ZooError(f"blocks is {blocks!r}. Pass a list of numbers from {-depth} to {depth - 1}.")
        wanted = sorted({at % depth for at in blocks})
        found = dict(zip(wanted, self._maps(images, wanted), strict=True))
        return [found[at % depth] for at in blocks]

    def _depth(self) -> int:
        if not hasattr(self.network, "forward_intermediates"):
            raise ZooError("This network gives no feature maps. Its own library may: see `model.network`.")
        return len(self.network.feature_info)

    def _maps(self, images: Tensor, blocks: list[int]) -> list[Tensor]:
        config = getattr(self.network, "pretrained_cfg", {})
        is_fixed = config.get("fixed_input_size") and not hasattr(self.network, "set_input_size")
        if is_fixed and images.shape[-2:] != (size := tuple(config["input_size"][-2:])):
            raise ZooError(f"This network takes only images of {size[0]} x {size[1]} pixels. Resize them.")
        return list(self.network.forward_intermediates(images, indices=blocks, intermediates_only=True))

    def forward(self, images: Tensor) -> Tensor:
        return self.read(images, [self.readout])[self.readout]

    def read(self, images: Tensor, readouts: Sequence[str]) -> dict[str, Tensor]:
        """Several read-outs from one pass through the network, each with a row for every image."""
        self._check(readouts)
        return dict.fromkeys(readouts, self.network(images))

    def choose(self, readout: str) -> None:
        """Make `forward` return this read-out."""
        self._check([readout])
        self.readout = readout

    def extra_repr(self) -> str:
        return f"readout={self.readout!r}"

    def offers(self, readout: str) -> bool:
        """Whether it has this read-out. A few that make no plain vector are not among `readouts`."""
        return readout in self.readouts

    def _check(self, readouts: Sequence[str]) -> None:
        for readout in readouts:
            if not self.offers(readout):
                raise ZooError(
                    f"This encoder has no read-out {readout!r}. Use one of: {', '.join(self.readouts)}."
                )


class Convolutional(EncoderModule):
    """A network of stages that each give a map. The middle tokens are those of the last stage but one."""

    def read(self, images: Tensor, readouts: Sequence[str]) -> dict[str, Tensor]:
        if not any(map(needs_maps, readouts)):
            return super().read(images, readouts)
        self._check(readouts)
        stages = self.stages(images)
        return {each: self.from_stages(each, *stages) for each in readouts}

    @staticmethod
    def from_stages(readout: str, pooled: Tensor, last: Tensor, middle: Tensor) -> Tensor:
        """A read-out of what `stages` gave."""
        return from_maps(readout, None, last, middle) if needs_maps(readout) else pooled

    def offers(self, readout: str) -> bool:
        return readout in self.readouts or needs_maps(readout)

    def stages(self, images: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The pooled features, the last map, and the map before it."""
        if not isinstance(self.network, nn.Sequential):
            last, (middle, _) = self.network.forward_intermediates(images, 2)
            return self.network.forward_head(last), last, middle
        *_, middle, last = self._maps(images, [3, 4])
        return last.mean((2, 3)), last, middle

    def _depth(self) -> int:
        return len(_STAGE_ENDS) if isinstance(self.network, nn.Sequential) else super()._depth()

    def _maps(self, images: Tensor, blocks: list[int]) -> list[Tensor]:
        if not isinstance(self.network, nn.Sequential):
            return super()._maps(images, blocks)
        before = {}
        for name, layer in self.network.named_children():
            before[name], images = images, layer(images)
        return [before[_STAGE_ENDS[at]] for at in blocks]
