"""The module that `load` returns: a network, and the ways to read features out of it."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from .errors import ZooError
from .tokens import from_maps, needs_maps


class EncoderModule(nn.Module):
    """Maps normalised images (batch, 3, side, side) to features (batch, dim).

    Attributes:
        network: The headless timm or torchvision network.
        readout: Which features `forward` returns.
        readouts: The read-outs that this model offers.
    """

    def __init__(self, network: nn.Module, readouts: Sequence[str]) -> None:
        super().__init__()
        self.network: Any = network
        self.readouts = tuple(readouts)
        self.readout = self.readouts[0]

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
        before = {}
        for name, layer in self.network.named_children():
            before[name], images = images, layer(images)
        return images, before["pool"], before["layer4"]


class Transformer(EncoderModule):
    """A vision transformer, read out from each block's class token c and patch mean a.

    Both are taken after the network's final norm, and a leaves out register tokens. Beside `readouts`,
    a network with a class token offers `blocks`: c then a of every block, earliest first. The middle tokens
    are those at three quarters of the depth.
    """

    def __init__(self, network: Any, extra: Sequence[str] = ()) -> None:
        readouts = (
            ["avg"] if network.cls_token is None else ["cls", "avg", "cls+avg", "cls+avg-concat", "4xcls"]
        )
        if getattr(network, "attn_pool", None) is not None:
            readouts.append("attnpool")
        super().__init__(network, [*readouts, *extra])

    def read(self, images: Tensor, readouts: Sequence[str]) -> dict[str, Tensor]:
        self._check(readouts)
        depth = len(self.network.blocks)
        middle = -1 - depth // 4
        if {"blocks", "4xcls"} & set(readouts) or any(map(needs_maps, readouts)):
            n_blocks = depth if "blocks" in readouts else min(depth, max(4, -middle))
            tokens, blocks = self.network.forward_intermediates(
                images, n_blocks, return_prefix_tokens=True, norm=True, output_fmt="NLC"
            )
        else:
            tokens, n_prefix = self.network.forward_features(images), self.network.num_prefix_tokens
            blocks = [(tokens[:, n_prefix:], tokens[:, :n_prefix])]
        # Without a class token, timm gives the patches alone.
        blocks = [each if isinstance(each, tuple) else (each, None) for each in blocks]
        # Networks that pool by the mean have their final norm after it; in the others `fc_norm` does nothing.
        norm = self.network.fc_norm
        c = [norm(prefix[:, 0]) for _, prefix in blocks] if "cls" in self.readouts else []
        a = [norm(patches.mean(1)) for patches, _ in blocks]
        # A slice of the tokens would keep all of them in memory for as long as the caller keeps it.
        found = {
            each: self._features(each, c, a, tokens).clone() for each in readouts if not needs_maps(each)
        }
        if spatial := [each for each in readouts if needs_maps(each)]:
            summary = self._features(
                "attnpool" if "attnpool" in self.readouts else self.readouts[0], c, a, tokens
            )
            grid = self.grid(images)
            maps = [norm(blocks[at][0]).transpose(1, 2).unflatten(2, grid) for at in (-1, middle)]
            found |= {each: from_maps(each, summary, *maps) for each in spatial}
        return found

    def grid(self, images: Tensor) -> tuple[int, int]:
        """The rows and columns of patches."""
        high, wide = self.network.patch_embed.patch_size
        return int(images.shape[-2]) // high, int(images.shape[-1]) // wide

    def offers(self, readout: str) -> bool:
        return (
            readout in self.readouts
            or needs_maps(readout)
            or (readout == "blocks" and "cls" in self.readouts)
        )

    def _features(self, readout: str, c: list[Tensor], a: list[Tensor], tokens: Tensor) -> Tensor:
        match readout:
            case "cls":
                return c[-1]
            case "avg":
                return a[-1]
            case "cls+avg":
                return torch.stack([c[-1], a[-1]], dim=2).flatten(1)
            case "cls+avg-concat":
                return torch.cat([c[-1], a[-1]], dim=1)
            case "4xcls":
                return torch.cat(c[-4:], dim=1)
            case "blocks":
                return torch.cat([part for pair in zip(c, a, strict=True) for part in pair], dim=1)
        pooled: Tensor = self.network.forward_head(tokens, pre_logits=True)
        return pooled


class Clip(Transformer):
    """CLIP's image tower, which can also project the class token into the space shared with text."""

    projection: Tensor

    def __init__(self, network: Any, dim: int, extra: Sequence[str] = ()) -> None:
        super().__init__(network, ["proj", "proj+cls", *extra])
        self.register_buffer("projection", torch.randn(network.embed_dim, dim) * network.embed_dim**-0.5)

    def choose(self, readout: str) -> None:
        super().choose(readout)
        # Always in the state dict, but a parameter only once it is in use: an optimiser, or a count of
        # parameters, then sees just what the features depend on.
        if readout.startswith("proj") and not isinstance(self.projection, nn.Parameter):
            self.projection = nn.Parameter(self.projection)

    def _features(self, readout: str, c: list[Tensor], a: list[Tensor], tokens: Tensor) -> Tensor:
        if not readout.startswith("proj"):
            return super()._features(readout, c, a, tokens)
        projected = c[-1] @ self.projection
        return torch.cat([c[-1], projected], dim=1) if readout == "proj+cls" else projected


class Lossyless(Clip):
    """CLIP's projection, rounded to the learned grid of a compressor (Dubois et al., 2021)."""

    def __init__(self, network: Any, dim: int) -> None:
        super().__init__(network, dim, ["proj-quantized"])
        self.scaling = nn.Parameter(torch.zeros(dim))
        self.biasing = nn.Parameter(torch.zeros(dim))
        self.median = nn.Parameter(torch.zeros(dim))

    def _features(self, readout: str, c: list[Tensor], a: list[Tensor], tokens: Tensor) -> Tensor:
        features = super()._features(readout, c, a, tokens)
        if readout != "proj-quantized":
            return features
        scale = self.scaling.exp()
        return (
            ((features + self.biasing) * scale - self.median).round() + self.median
        ) / scale - self.biasing
