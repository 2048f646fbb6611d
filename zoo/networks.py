"""From an architecture's name to an untrained `EncoderModule`, and from one input size to another."""

import functools
import re
import warnings
from typing import Any

import timm
import torch
from timm.layers import AttentionPool2d
from timm.models import (
    Beit,
    ByobNet,
    ConvNeXt,
    EfficientNet,
    Eva,
    MobileNetV3,
    RegNet,
    ResNet,
    VisionTransformer,
)
from torch import nn

from .documents import table
from .encoder import Convolutional, EncoderModule
from .errors import ZooError, closest
from .resnet import resnet50
from .transformer import Clip, Lossyless, Transformer

SEED = 0
OLDEST_TIMM = "1.0.32"
POOLING = {"token": "cls", "avg": "avg", "map": "attnpool"}

# `timm.create_model` drops arguments that are None, so it cannot switch ConvNeXt's layer scale off.
_BUILDERS = {"resnet50": resnet50, "convnext": ConvNeXt}
# The kinds whose maps are known to come with the very features that `forward` gives.
_STAGED = (nn.Sequential, ResNet, ConvNeXt, MobileNetV3, EfficientNet, RegNet, ByobNet)


def definition(architecture: str) -> dict[str, Any]:
    """The entry of `architectures.yaml`. Any other name is one of timm's."""
    known = table("architectures")
    if architecture in known:
        return dict(known[architecture])
    if not timm.is_model(architecture):
        remedy = closest(architecture, [*known, *timm.list_models()])
        raise ZooError(f"{architecture!r} is neither in zoo/architectures.yaml nor a timm model.{remedy}")
    return {"timm": architecture, "antialias": True}


def build(architecture: str, *, device: str = "cpu", **keywords: Any) -> EncoderModule:
    """The architecture with seeded random weights. The caller's random state is left as it was."""
    facts = definition(architecture)
    _check_timm(facts.get("timm", ""))
    options = facts.get("options", {}) | keywords
    if "eps" in facts:
        options["norm_layer"] = functools.partial(nn.LayerNorm, eps=facts["eps"])
    with torch.random.fork_rng(devices=[]), torch.device(device):
        torch.default_generator.manual_seed(SEED)
        builder: Any = (
            functools.partial(timm.create_model, facts["timm"], num_classes=0)
            if "timm" in facts
            else _BUILDERS[facts["builder"]]
        )
        try:
            model = _wrap(builder(**options), facts)
        except TypeError as error:
            if not keywords:
                raise
            raise ZooError(
                f"Neither `load` nor the network {architecture} takes these keywords: {error}"
            ) from None
    if isinstance(model, Transformer):
        model.antialias = facts.get("antialias", False)
    return model.eval()


def _check_timm(model: str) -> None:
    """Torch Hub installs nothing, so it is only here that an old timm can be noticed."""
    found, oldest = ([*map(int, re.findall(r"\d+", text)[:3])] for text in (timm.__version__, OLDEST_TIMM))
    if found < oldest and model:
        remedy = f"Upgrade it: pip install 'timm>={OLDEST_TIMM}'"
        if model.startswith("beit"):
            raise ZooError(f"timm {timm.__version__} gives wrong features for this BEiT. {remedy}")
        warnings.warn(f"The zoo is not tested on timm {timm.__version__}. {remedy}", stacklevel=1)


def outline(architecture: str, **keywords: Any) -> EncoderModule:
    """The architecture with shapes but no values, which takes neither time nor memory to build."""
    try:
        return build(architecture, device="meta", **keywords)
    except RuntimeError:  # Some of timm's constructors compute with tensors.
        return build(architecture, **keywords)


def measure(architecture: str, readout: str, side: int) -> tuple[int, int]:
    """The number of features and of parameters, at this read-out and image size."""
    shape, parameters = sizes(architecture, readout, side)
    return shape[0], parameters


@functools.cache
def sizes(architecture: str, readout: str, side: int) -> tuple[tuple[int, ...], int]:
    """The shape of one image's features and the number of parameters."""
    model = outline(architecture)
    model.choose(readout)
    resize(model, architecture, side)
    with torch.no_grad():
        features = model(torch.zeros(1, 3, side, side, device=next(model.parameters()).device))
    return tuple(features.shape[1:]), sum(parameter.numel() for parameter in model.parameters())


def _wrap(network: Any, facts: dict[str, Any]) -> EncoderModule:
    if "projection" in facts:
        return (Lossyless if facts.get("quantized") else Clip)(network, facts["projection"])
    if type(network) in (VisionTransformer, Beit, Eva) and network.global_pool in POOLING:
        model = Transformer(network)
        model.choose(POOLING[network.global_pool])
        return model
    kind = Convolutional if type(network) in _STAGED else EncoderModule
    if isinstance(getattr(network, "head", None), AttentionPool2d):
        network.head.proj = nn.Identity()
        return kind(network, ["attnpool"])
    return kind(
        network, ["avgpool" if "builder" in facts or type(network) in (ResNet, ConvNeXt) else "pooled"]
    )


def resize(model: EncoderModule, architecture: str, side: int) -> None:
    """Make the model take images of `side` pixels, in place, or say why it cannot."""
    network, model.side = model.network, side
    if isinstance(model, Transformer):
        patch = network.patch_embed.patch_size[0]
        if side % patch:
            below = max(side // patch, 1) * patch
            raise ZooError(
                f"image_size={side} is not a multiple of the patch, {patch}. Use {below} or {below + patch}."
            )
        if (side, side) == tuple(network.patch_embed.img_size):
            return
    else:
        config = getattr(network, "pretrained_cfg", {})
        if not config.get("fixed_input_size") or side == config["input_size"][-1]:
            return
    if not hasattr(network, "set_input_size"):
        raise ZooError(f"{architecture} works only at the size it was trained at. Leave image_size out.")
    if isinstance(model, Transformer):
        model.resize(side)
    else:
        network.set_input_size(img_size=(side, side))
