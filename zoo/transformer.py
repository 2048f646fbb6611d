"""Vision transformers: their read-outs, and images of any size."""

import copy
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from timm.layers import resample_abs_pos_embed
from torch import Tensor, nn

from .encoder import EncoderModule
from .errors import ZooError
from .tokens import from_maps, needs_maps


class Transformer(EncoderModule):
    """A vision transformer, read out from each block's class token c and patch mean a.

    Both are taken after the network's final norm, and a leaves out register tokens. Beside `readouts`,
    a network with a class token offers `blocks`: c then a of every block, earliest first. The middle tokens
    are those at three quarters of the depth. It takes images of any multiple of its patch size.

    Attributes:
        antialias: Whether its position embeddings are antialiased when they are resampled.
    """

    antialias = False
    trained_positions: Tensor | None

    def __init__(self, network: Any, extra: Sequence[str] = ()) -> None:
        readouts = (
            ["avg"] if network.cls_token is None else ["cls", "avg", "cls+avg", "cls+avg-concat", "4xcls"]
        )
        if getattr(network, "attn_pool", None) is not None:
            readouts.append("attnpool")
        super().__init__(network, [*readouts, *extra])
        self.register_buffer("trained_positions", None, persistent=False)
        self._trained_grid = tuple(network.patch_embed.grid_size)

    def resize(self, side: int) -> None:
        """Make this the size that needs no resampling, and that its `state_dict` has."""
        network, grid = self.network, self.grid(torch.empty(side, side, device="meta"))
        if network.pos_embed is None:
            network.set_input_size(img_size=(side, side))
            return
        positions = self._positions(grid).detach()
        if self.trained_positions is None and not positions.is_meta:
            self.trained_positions, self._trained_grid = (
                network.pos_embed.detach(),
                network.patch_embed.grid_size,
            )
        network.set_input_size(img_size=(side, side))
        network.pos_embed = nn.Parameter(positions.contiguous())

    def _positions(self, grid: tuple[int, int]) -> Tensor:
        """The position embeddings for this grid, resampled from those that it was trained with."""
        network = self.network
        prefix = 0 if getattr(network, "no_embed_class", False) else network.num_prefix_tokens
        # timm always antialiases, which is not how most of these networks saw other sizes in training.
        resample: Callable[..., Tensor] = partial(
            resample_abs_pos_embed, num_prefix_tokens=prefix, antialias=self.antialias
        )
        own, trained = network.patch_embed.grid_size, self.trained_positions
        if trained is None:
            return resample(network.pos_embed, list(grid), own)
        learnt_since = network.pos_embed - resample(trained, list(own), self._trained_grid)
        return resample(trained, list(grid), self._trained_grid) + resample(learnt_since, list(grid), own)

    def _taking(self, images: Tensor) -> Any:
        """The network, or for images of another size a twin that shares its weights."""
        network, grid = self.network, self.grid(images)
        if grid == tuple(network.patch_embed.grid_size):
            return network
        twin = copy.deepcopy(network, {id(each): each for each in network.parameters()})
        twin.set_input_size(img_size=tuple(images.shape[-2:]))
        if network.pos_embed is not None:
            del twin.pos_embed
            twin.pos_embed = self._positions(grid)
        return twin.to(images.device)

    def _depth(self) -> int:
        return len(self.network.blocks)

    def _maps(self, images: Tensor, blocks: list[int]) -> list[Tensor]:
        options = {"norm": True, "output_fmt": "NLC", "intermediates_only": True}
        found = self._taking(images).forward_intermediates(images, blocks, **options)
        return [self._as_map(patches, images) for patches in found]

    def _as_map(self, patches: Tensor, images: Tensor) -> Tensor:
        maps: Tensor = self.network.fc_norm(patches).transpose(1, 2).unflatten(2, self.grid(images))
        return maps

    def read(self, images: Tensor, readouts: Sequence[str]) -> dict[str, Tensor]:
        self._check(readouts)
        network, depth = self._taking(images), self._depth()
        middle = -1 - depth // 4
        if {"blocks", "4xcls"} & set(readouts) or any(map(needs_maps, readouts)):
            n_blocks = depth if "blocks" in readouts else min(depth, max(4, -middle))
            tokens, blocks = network.forward_intermediates(
                images, n_blocks, return_prefix_tokens=True, norm=True, output_fmt="NLC"
            )
        else:
            tokens, n_prefix = network.forward_features(images), network.num_prefix_tokens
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
            maps = [self._as_map(blocks[at][0], images) for at in (-1, middle)]
            found |= {each: from_maps(each, summary, *maps) for each in spatial}
        return found

    def grid(self, images: Tensor) -> tuple[int, int]:
        """The rows and columns of patches."""
        patch, (height, width) = self.network.patch_embed.patch_size[0], map(int, images.shape[-2:])
        if height % patch or width % patch or not height * width:
            raise ZooError(
                f"The images have {height} x {width} pixels. Make each side a multiple of {patch}."
            )
        return height // patch, width // patch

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
