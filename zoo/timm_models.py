"""Records for `timm/<model>` names, made from timm's own configuration."""

import functools
import math
from collections.abc import Mapping
from typing import Any

import timm

from .errors import ZooError, closest
from .networks import outline
from .schema import TIMM, Preprocess, Record, Source

_SPDX = {
    spdx.lower(): spdx
    for spdx in ("Apache-2.0", "BSD-3-Clause", "CC-BY-4.0", "CC-BY-NC-4.0", "CC-BY-NC-SA-4.0", "MIT")
}


@functools.cache
def timm_record(name: str) -> Record:
    """The record of a pretrained timm model, named in lower case with or without its tag."""
    tagged = {full.lower(): full for full in timm.list_pretrained()}
    config = timm.get_pretrained_cfg(tagged.get(name, name)) if name in tagged or "." not in name else None
    if config is None:
        remedy = closest(name, tagged) or " See timm.list_pretrained()."
        raise ZooError(f"timm has no pretrained model named {name!r}.{remedy}")
    preprocess = timm_preprocess(vars(config), name)
    architecture = f"{config.architecture}.{config.tag}" if config.tag else config.architecture
    model = outline(architecture)
    network = model.network
    return Record(
        spelling=TIMM + name,
        family="timm",
        architecture=architecture,
        readout=model.readout,
        dim=getattr(network, "head_hidden_size", network.num_features),
        n_parameters=sum(parameter.numel() for parameter in model.parameters()),
        license=_SPDX.get(config.license.lower(), f"LicenseRef-{config.license}") if config.license else None,
        homepage="https://github.com/huggingface/pytorch-image-models",
        weights=_sources(config),
        prefixes=("model.", "state_dict.", "encoder.module."),
        preprocess=preprocess,
        unavailable=None if config.hf_hub_id or config.url else "timm has no weights for it.",
    )


def timm_preprocess(config: Mapping[str, Any], name: str) -> Preprocess:
    """The preprocessing that timm's configuration of a pretrained model describes."""
    channels, height, width = config["input_size"]
    if channels != 3 or height != width or config.get("crop_mode") == "border":
        raise ZooError(
            f"timm/{name} does not take square RGB crops. Pass it as (module, preprocess) instead."
        )
    return Preprocess(
        resize=math.floor(height / config["crop_pct"]),
        crop=height,
        interpolation=config["interpolation"],
        mean=tuple(config["mean"]),
        std=tuple(config["std"]),
        squash=config.get("crop_mode") == "squash",
    )


def _sources(config: Any) -> tuple[Source, ...]:
    if not config.hf_hub_id:
        return (Source(url=config.url),) if config.url else ()
    file = config.hf_hub_filename or "pytorch_model.bin"
    safe = file.replace("pytorch_model.bin", "model.safetensors")
    return tuple(Source(repo=config.hf_hub_id, file=each) for each in dict.fromkeys([safe, file]))
