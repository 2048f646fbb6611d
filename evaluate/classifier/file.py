"""A classifier as a file.

It is a safetensors file, whose tensors are named `transform.*`, `hidden.*` and `classifier.*` (the probe).
Its metadata has one entry, `riskzoo.winner`: a JSON object with `format` and the fields of `ClassifierFacts`.
Format 2 adds the probe's record, the `temperature` and a `checksum` of all the rest. It may lack the
transform, and may hold the weights of each encoder as `encoder.0.*`, `encoder.1.*`. A classifier that was
fitted in int8 holds each quantised network as bytes: `quantised.0.graph`, `.weights` and `.readouts`.
"""

import hashlib
import json
import math
import typing
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from types import UnionType
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from ..errors import InputError
from ..features.fingerprint import tensors_digest
from ..features.specs import Converted, Encoder, Weights, resolve_encoder
from ..outputs import File, check_replaceable, replacing
from ..probe.fitting import Probe
from .facts import ClassifierFacts
from .head import Head, linear
from .transform import TRANSFORMS, Transform

FORMAT = 2
SUFFIX = ".safetensors"
_KEY = "riskzoo.winner"
_QUANTISED = ("graph", "weights", "readouts")
_UNRECORDED_PROBE = {"l2": float("nan"), "converged": True, "iterations": 0}


def check_destination(path: File) -> Path:
    """Where a classifier can be saved. It may replace an earlier one, even if damaged, and nothing else."""
    return check_replaceable(path, SUFFIX, _KEY, "classifier")


def write_classifier(
    path: File,
    head: Head,
    facts: ClassifierFacts,
    weights: Sequence[Weights] = (),
    quantised: Sequence[Converted | None] = (),
) -> None:
    """Write the file, whole or not at all. It holds the `weights` of every encoder, or of none."""
    file = check_destination(path)
    tensors = {f"classifier.{name}": torch.tensor(getattr(head.probe, name)) for name in ("weight", "bias")}
    for name, layer in (("transform", head.transform), ("hidden", head.hidden)):
        tensors |= {} if layer is None else layer.state_dict(prefix=f"{name}.")
    for position, each in enumerate(weights):
        tensors |= {f"encoder.{position}.{name}": tensor for name, tensor in each.state.items()}
    for position, network in enumerate(quantised):
        if network:
            parts = zip(
                _QUANTISED, (network.graph, network.weights, " ".join(network.readouts).encode()), strict=True
            )
            tensors |= {
                f"quantised.{position}.{name}": torch.tensor(np.frombuffer(data, np.uint8))
                for name, data in parts
            }
    probe = {name: getattr(head.probe, name) for name in _UNRECORDED_PROBE}
    fields = {"format": FORMAT, **asdict(facts), "probe": probe, "temperature": head.temperature}
    text = json.dumps(fields | {"checksum": _checksum(fields, tensors)})
    with replacing(file) as draft:
        draft.write_bytes(save({name: tensor.contiguous() for name, tensor in tensors.items()}, {_KEY: text}))


def read_classifier(file: Path) -> tuple[Encoder, Head, ClassifierFacts]:
    """The content of a file in any format so far, or an error if it is not whole."""
    if not file.is_file():
        raise InputError(f"There is no file {str(file)!r}. Pass a classifier that riskzoo saved.")
    try:
        with safe_open(file, "pt") as stored:
            if _KEY not in (stored.metadata() or {}):
                raise InputError(
                    f"{str(file)!r} is no classifier that riskzoo saved. If it holds an encoder's weights, "
                    "pass it as NAME=FILE, where NAME is its architecture."
                )
            fields = dict(json.loads(stored.metadata()[_KEY]))
            tensors = {name: stored.get_tensor(name).clone() for name in stored.offset_keys()}
        if fields["format"] > FORMAT:
            raise InputError(f"{str(file)!r} has format {fields['format']}, from a newer riskzoo. Upgrade.")
        _check_whole(fields, tensors)
        facts = _facts(fields)
        head = _head(tensors, facts, fields.get("probe", _UNRECORDED_PROBE), fields.get("temperature", 1.0))
        return replace(_encoder(tensors, facts), name=str(file)), head, facts
    except InputError:
        raise
    except (SafetensorError, LookupError, TypeError, ValueError, RuntimeError) as error:
        raise damaged(file, error) from error


def damaged(file: Path, cause: Exception) -> InputError:
    """The error for a file whose content does not hold together."""
    return InputError(f"{str(file)!r} is damaged ({cause}). Copy it again, or make the classifier again.")


def _checksum(fields: dict[str, Any], tensors: dict[str, Tensor]) -> str:
    return hashlib.sha256((json.dumps(fields, sort_keys=True) + tensors_digest(tensors)).encode()).hexdigest()


def _check_whole(fields: dict[str, Any], tensors: dict[str, Tensor]) -> None:
    if fields["format"] > 1 or "checksum" in fields:
        if fields.pop("checksum") != _checksum(fields, tensors):
            raise ValueError("its checksum does not match")
    # Format 1 has no checksum, but it ends in these scales, which are 0 only for a constant feature.
    elif not tensors["transform.scale"].flatten()[-32:].any():
        raise ValueError("it ends in zeros")


def _facts(fields: dict[str, Any]) -> ClassifierFacts:
    kinds = {name: kind for name, kind in ClassifierFacts.__annotations__.items() if name in fields}
    for name, kind in kinds.items():
        if not isinstance(fields[name], kind if type(kind) is UnionType else typing.get_origin(kind) or kind):
            raise ValueError(f"{name} is {fields[name]!r}")
    return ClassifierFacts(**{name: fields[name] for name in kinds})


def _encoder(tensors: dict[str, Tensor], facts: ClassifierFacts) -> Encoder:
    def with_weights(encoder: Encoder, position: int) -> Encoder:
        prefix = f"encoder.{position}."
        state = {name.removeprefix(prefix): each for name, each in tensors.items() if name.startswith(prefix)}
        if f"quantised.{position}.graph" in tensors:
            graph, values, readouts = (
                tensors[f"quantised.{position}.{name}"].numpy().tobytes() for name in _QUANTISED
            )
            encoder = replace(encoder, quantised=Converted(graph, values, tuple(readouts.decode().split())))
        return replace(encoder, weights=Weights(state)) if state else encoder

    if facts.parts:
        return Encoder.joined(*(with_weights(resolve_encoder(s), i) for i, s in enumerate(facts.parts)))
    return with_weights(Encoder("", facts.encoder, facts.readout, facts.image_size), 0)


def _head(
    tensors: dict[str, Tensor], facts: ClassifierFacts, probe: dict[str, Any], temperature: float
) -> Head:
    def layer(prefix: str, *names: str) -> list[Tensor]:
        return [tensors[f"{prefix}.{name}"] for name in names]

    weight, bias = (tensor.double().numpy() for tensor in layer("classifier", "weight", "bias"))
    if not (len(weight) == len(bias) == len(facts.classes) and np.isfinite(weight.sum() + bias.sum())):
        raise ValueError("the head does not give one finite logit for each class")
    if not 0 < temperature < math.inf:
        raise ValueError(f"the temperature is {temperature}")
    transform = None
    if kind := facts.choice.get("transform"):
        if kind not in TRANSFORMS:
            raise ValueError(f"there is no transform {kind!r}")
        values = layer("transform", "mean", "scale", *["basis"] * (kind == "pca"))
        transform = Transform(kind, facts.positions, *values)
    hidden = linear(*layer("hidden", "weight", "bias")) if facts.choice.get("head") == "mlp" else None
    return Head(Probe(weight, bias, np.array(facts.classes), **probe), transform, hidden, temperature)
