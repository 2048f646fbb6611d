"""From a name to a model and its preprocessing. Model libraries are imported only when called for."""

from __future__ import annotations

import numbers
import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import ZooError
from .registry import record
from .schema import Preprocess
from .spec import Spec

if TYPE_CHECKING:
    from torchvision.transforms import Compose

    from .encoder import EncoderModule

MAX_IMAGE_SIZE = 4096
_FURTHER_READOUTS = ("blocks", "avg+max", "tokens", "tokens-mid")

File = str | os.PathLike[str]


def load(
    name: str,
    *,
    weights: File | Sequence[File] | None = None,
    pretrained: bool = True,
    readout: str | None = None,
    is_train_transform: bool = False,
    image_size: int | None = None,
    pixel_range: tuple[float, float] | None = None,
    prefix: str | None = None,
    framing: str = "crop",
    **keywords: Any,
) -> tuple[EncoderModule, Compose]:
    """Load an encoder, in eval mode on the CPU, with its preprocessing.

    Args:
        name: One of `names()`, in any case, `timm/<model>`, `hf/<owner>/<repo>` for a transformers model, or
            `open_clip/<model>/<tag>`.
        weights: A local checkpoint to use in place of the download: the publisher's file, a `state_dict`, or
            what training code saved. The `lossyless_*` entries are made of two files, and also take both in a
            list.
        pretrained: False gives seeded random weights and downloads nothing.
        readout: Which features the model returns, out of `model.readouts`. By default the entry's own.
        is_train_transform: Return one random view in the style of the encoder's pretraining, in place of the
            deterministic preprocessing.
        image_size: The side of the input in pixels, in place of the entry's own. Position embeddings are
            resampled to it, and the resize keeps its ratio to the crop.
        pixel_range: The values that become black and white in pictures of more than 8 bits, such as (0,
            4095). By default the depth that the file declares, or else 16 bits, or 0 to 1 for floats.
        prefix: What precedes the network's keys in `weights`, such as `"student.backbone"`. By default the
            network is found, and of several, the one that the method evaluates.
        framing: `crop` is the publisher's centre crop. `whole` squashes all of the picture into the square.
        keywords: Further arguments of the timm network, such as `drop_path_rate=0.1` for fine-tuning.

    Returns:
        `(model, preprocess)`. `preprocess` turns a PIL image into a tensor (3, side, side), and `model` a
        batch of those into features (batch, dim).

    Examples:
        >>> model, preprocess = zoo.load("init_rn18", image_size=32)
        >>> model(preprocess(Image.new("RGB", (64, 48)))[None]).shape
        torch.Size([1, 512])
    """
    if pixel_range is not None and not (len(pixel_range) == 2 and pixel_range[0] < pixel_range[1]):
        raise ZooError(f"pixel_range must be two rising numbers, such as (0, 4095), not {pixel_range!r}.")
    if prefix is not None and weights is None:
        raise ZooError("prefix= chooses a network within a checkpoint. Pass that file as weights=.")
    if framing not in ("crop", "whole"):
        raise ZooError(f"framing must be 'crop' or 'whole', not {framing!r}.")
    if Spec(name).is_foreign:
        if weights is not None or is_train_transform or not pretrained or framing != "crop" or keywords:
            raise ZooError(f"{name} takes only readout=, image_size= and pixel_range=.")
        from .foreign import load_foreign

        model, steps = load_foreign(name, None if image_size is None else _side(image_size), pixel_range)
        model.choose(readout or model.readout)
        return model, steps
    entry = record(name)
    side = _side(entry.preprocess.crop if image_size is None else image_size)
    if weights is not None and not pretrained:
        raise ZooError("weights= names a file but pretrained=False asks for random weights. Pass only one.")
    given = [weights] if isinstance(weights, str | os.PathLike) else weights or []
    files = [Path(file).expanduser() for file in given]
    if entry.warning and pretrained and not files:
        warnings.warn(f"{entry.name}: {entry.warning}", stacklevel=2)

    from .assemble import assemble
    from .transforms import pipeline

    own = entry.preprocess.at(side, whole=framing == "whole")
    preprocess = pipeline(own, entry.augmentation if is_train_transform else None, pixel_range)
    model = assemble(
        entry, readout or entry.readout, side, files, pretrained=pretrained, prefix=prefix, keywords=keywords
    )
    return model, preprocess


def readouts(name: str, *, everything: bool = False) -> tuple[str, ...]:
    """The read-outs that `load(name, readout=...)` accepts, found without loading any weights.

    Args:
        name: The encoder, as for `load`.
        everything: Also give those of the following that it accepts. `blocks` is the class token and patch
            mean of every block. `avg+max` adds each channel's maximum over the picture. `tokens` and
            `tokens-mid` are (batch, tokens, channels), from the last and from a middle block.

    Returns:
        Their names.

    Examples:
        >>> zoo.readouts("dino_rn50")
        ('avgpool',)
    """
    if Spec(name).is_foreign:
        from .foreign import READOUTS

        return READOUTS[f"{name.partition('/')[0].lower()}/"]
    from .networks import outline

    model = outline(record(name).architecture)
    return (*model.readouts, *filter(model.offers, _FURTHER_READOUTS if everything else ()))


def sizes(name: str, readout: str, image_size: int | None) -> tuple[tuple[int, ...], int]:
    """The shape of one image's features and the number of parameters, found without loading any weights.

    Args:
        name: The encoder: one of `names()`, or `timm/<model>`.
        readout: One of `readouts(name, everything=True)`.
        image_size: The side of the input in pixels; None for the encoder's own.

    Returns:
        The shape, which is `(dim,)` or for tokens `(tokens, channels)`, and the number.

    Examples:
        >>> zoo.sizes("dinov2_vits14", "tokens", 112)[0]
        (65, 384)
    """
    from . import networks

    entry = record(name)
    return networks.sizes(entry.architecture, readout, image_size or entry.preprocess.crop)


def augmentation(name: str, image_size: int | None = None, recipe: str | None = None) -> Compose:
    """A function that turns a PIL image into one random view, as a tensor that the encoder takes.

    Args:
        name: The encoder, whose normalisation the views get.
        image_size: The side of a view in pixels. By default the encoder's own.
        recipe: A name in `zoo/augmentations.yaml`. By default the one in the encoder's record.

    Returns:
        The function. It draws from torch's global generator, so `torch.manual_seed` repeats its views.

    Examples:
        >>> zoo.augmentation("dino_rn50", 96, "crop-flip")(Image.new("RGB", (200, 150))).shape
        torch.Size([3, 96, 96])
    """
    from .transforms import pipeline

    entry = record(name)
    side = _side(entry.preprocess.crop if image_size is None else image_size)
    return pipeline(entry.preprocess.at(side), recipe or entry.augmentation)


def preprocessing(steps: Preprocess) -> Compose:
    """The function that carries out a preprocessing, which need not be that of any record.

    Args:
        steps: How to resize, crop and normalise.

    Returns:
        A function from a PIL image to a tensor (3, side, side).

    Examples:
        >>> zoo.preprocessing(zoo.Preprocess(resize=40, crop=32))(Image.new("RGB", (64, 48))).shape
        torch.Size([3, 32, 32])
    """
    from .transforms import pipeline

    return pipeline(steps)


def _side(side: int) -> int:
    if isinstance(side, bool) or not isinstance(side, numbers.Integral) or not 0 < side <= MAX_IMAGE_SIZE:
        raise ZooError(f"image_size must be a whole number from 1 to {MAX_IMAGE_SIZE}, not {side!r}.")
    return int(side)
