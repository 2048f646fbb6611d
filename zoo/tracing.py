"""Following a gradient back from a model's features to the parts of the picture."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.transforms.functional import gaussian_blur

from .encoder import Convolutional, EncoderModule
from .errors import ZooError
from .transformer import Transformer

# Widths of blurs: of the places, in places; of what counts as detail and of its pixels, as shares of a side.
_PLACE_BLUR, _DETAIL, _PIXEL_BLUR = 0.7, 1 / 32, 1 / 224
_GROUND = 0.1  # What a pixel without any detail keeps of its place's contribution.


@dataclass(frozen=True, eq=False)
class Trace:
    """The `features` of some images, and a function from any sum that is made of them to its `contributions`.

    Those are (images, height, width), and never negative. Each place of the last feature maps gets the
    gradient times its difference from the picture's mean. Within a place, the pixels whose detail the sum
    depends on get most of that.
    """

    features: Tensor
    contributions: Callable[[Tensor], Tensor]


def can_trace(model: object) -> bool:
    """Whether `trace` can look into this model.

    Args:
        model: What `load` returned.

    Returns:
        True for the transformers and convolutional networks that have feature maps.

    Examples:
        >>> zoo.can_trace(zoo.load("init_rn18")[0])
        True
    """
    return isinstance(model, Convolutional | Transformer)


def trace(model: EncoderModule, images: Tensor) -> Trace:
    """Run a model so that its features can be followed back to the picture. No other thread may run it.

    Args:
        model: One for which `can_trace` is True.
        images: A preprocessed batch.

    Returns:
        The features, and the function that follows them back.

    Examples:
        >>> traced = zoo.trace(zoo.load("init_rn18")[0], torch.rand(1, 3, 64, 64))
        >>> traced.contributions(traced.features.sum()).shape
        torch.Size([1, 64, 64])
    """
    images = images.detach().requires_grad_()  # The weights may be frozen.
    if isinstance(model, Transformer):
        return _of_transformer(model, images)
    if not isinstance(model, Convolutional):
        raise ZooError("This network has no feature maps to follow a gradient to.")
    pooled, last, middle = model.stages(images)
    features = model.from_stages(model.readout, pooled, last, middle)

    def contributions(total: Tensor) -> Tensor:
        wanted = images, last, middle
        of_pixels, of_last, of_middle = torch.autograd.grad(
            total, wanted, allow_unused=True, retain_graph=True
        )
        maps, gradient = (middle, of_middle) if of_last is None else (last, of_last)
        return _refined((gradient * (maps - maps.mean((2, 3), keepdim=True))).sum(1), images, of_pixels)

    return Trace(features, contributions)


def _of_transformer(model: Transformer, images: Tensor) -> Trace:
    """A read-out takes patches from the final norm, or through the class token's look at a block."""
    network, entering, normed = model.network, list[Tensor](), list[Tensor]()
    with ExitStack() as stack:
        for layer, kept in (*((block.norm1, entering) for block in network.blocks), (network.norm, normed)):
            stack.enter_context(layer.register_forward_hook(lambda _, __, out, kept=kept: kept.append(out)))
        features = model(images)
    grid = model.grid(images)

    def contributions(total: Tensor) -> Tensor:
        of_pixels, *gradients = torch.autograd.grad(
            total, [images, *entering, *normed], allow_unused=True, retain_graph=True
        )
        found = torch.zeros(len(images), grid[0] * grid[1])
        pairs = [*zip([*entering, *normed], gradients, strict=True)]
        # Of the blocks, only the last that the sum depends on counts.
        used = [pair for pair in pairs[: len(entering)] if pair[1] is not None and pair[1].any()]
        for tokens, gradient in [*used[-1:], *pairs[len(entering) :]]:
            if gradient is not None:
                patches, gradient = (each[:, -found.shape[1] :] for each in (tokens, gradient))
                found = found + (gradient * (patches - patches.mean(1, keepdim=True))).sum(2)
        return _refined(found.unflatten(1, grid), images, of_pixels)

    return Trace(features, contributions)


@torch.no_grad()
def _refined(places: Tensor, images: Tensor, gradient: Tensor) -> Tensor:
    side = max(images.shape[-2:])
    smooth = _blurred(places[:, None], _PLACE_BLUR)
    # Where every place speaks against the sum, the map shows those that do so least.
    smooth = torch.where(smooth.amax((2, 3), keepdim=True) > 0, smooth, smooth - smooth.mean((2, 3), True))
    coarse = functional.interpolate(smooth.relu(), images.shape[-2:], mode="bilinear")
    detail = images - _blurred(images, side * _DETAIL)
    fine = _blurred((gradient * detail).sum(1, keepdim=True).abs(), side * _PIXEL_BLUR)
    return (coarse * (fine / fine.amax((2, 3), keepdim=True).clamp(min=1e-30) + _GROUND))[:, 0]


def _blurred(maps: Tensor, sigma: float) -> Tensor:
    size = [2 * min(math.ceil(3 * sigma), side - 1) + 1 for side in (maps.shape[-1], maps.shape[-2])]
    blurred: Tensor = gaussian_blur(maps, size, [sigma, sigma])
    return blurred
