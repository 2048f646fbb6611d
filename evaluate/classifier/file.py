"""A classifier as a file.

It is a safetensors file. Its tensors are `head.*`, the marks of its images in `learnt.*`, the examples of
familiar pictures in `familiar.*`, and where they apply `transform.*`, the weights of each encoder as
`encoder.0.*` and `encoder.1.*`, and each quantised network: `quantised.0.graph`, `.weights` and `.readouts`
as bytes, and `.expected`. Its metadata has one entry, `riskzoo.winner`: a JSON object with the `format`, the
fields of `ClassifierFacts`, the `head`'s kind and settings, the `target`, the settings of the `familiarity`,
the operating `point`, and a `checksum` of all the rest.
"""

import hashlib
import json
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

from ... import metadata, zoo
from ..errors import InputError
from ..features.fingerprint import tensors_digest
from ..features.specs import Converted, Encoder, Weights, resolve_encoder
from ..learners.head import Head
from ..learners.table import LEARNERS
from ..learners.transform import TRANSFORMS, Transform
from ..outputs import File, check_replaceable, replacing
from ..targets.table import stored_target, target_fields
from .facts import ClassifierFacts, Parts
from .familiarity import Familiarity
from .learnt import Learnt
from .operating import OperatingPoint

FORMAT = 3
SUFFIX = ".safetensors"
_KEY = "riskzoo.winner"
_QUANTISED = ("graph", "weights", "readouts")
_OLDER_TENSORS = {"classifier": "head", "hidden": "head.body.0"}


def check_destination(path: File) -> Path:
    """Where a classifier can be saved. It may replace an earlier one, even if damaged, and nothing else."""
    return check_replaceable(path, SUFFIX, _KEY, "classifier")


def write_classifier(
    path: File,
    classifier: Parts,
    weights: Sequence[Weights] = (),
    quantised: Sequence[Converted | None] = (),
) -> None:
    """Write the file, whole or not at all. It holds the `weights` of every encoder, or of none."""
    file = check_destination(path)
    head, tensors = classifier.head, classifier.head.weights()
    tensors |= {f"learnt.{name}": torch.tensor(marks) for name, marks in vars(classifier.learnt).items()}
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
            if network.expected is not None:
                tensors[f"quantised.{position}.expected"] = torch.tensor(network.expected)
    if (familiarity := classifier.familiarity) is not None:
        tensors |= {f"familiar.{name}": each for name, each in familiarity.state_dict().items()}
    fields = {
        "format": FORMAT,
        **asdict(classifier.facts),
        "head": {"kind": head.kind, "settings": dict(head.settings)},
        "target": target_fields(classifier.target),
        "familiarity": familiarity and familiarity.settings,
        "point": asdict(classifier.point),
    }
    text = json.dumps(fields | {"checksum": _checksum(fields, tensors)})
    with replacing(file) as draft:
        draft.write_bytes(save({name: tensor.contiguous() for name, tensor in tensors.items()}, {_KEY: text}))


def read_classifier(file: Path) -> tuple[Encoder, tuple[Any, ...]]:
    """The encoder and the other `Parts` of a file in any format so far, or an error if it is not whole."""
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
        if fields["format"] < 3:
            fields, tensors = _migrated(fields, tensors)
        facts, target = _facts(fields), stored_target(fields["target"])
        learnt = Learnt(**{name: marks.numpy() for name, marks in _under("learnt.", tensors).items()})
        settings, point = fields.get("familiarity"), OperatingPoint(**fields.get("point", {}))
        familiarity = Familiarity(**settings | _under("familiar.", tensors)) if settings else None
        head = _head(tensors, facts, **fields["head"])
        return _encoder(tensors, facts), (head, target, facts, learnt, familiarity, point)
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


def _migrated(fields: dict[str, Any], tensors: dict[str, Tensor]) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """Formats 1 and 2 in the present terms. They hold classes, and format 1 has no temperature."""
    kind, settings = "linear", dict(fields.get("probe", {}))
    if fields.get("finetuning"):
        kind, settings = "finetune", dict(fields["finetuning"])
    if "hidden.weight" in tensors:
        kind, (settings["units"], settings["inputs"]) = "mlp", tensors["hidden.weight"].shape
    target = {"kind": "classes", "names": fields["classes"], "temperature": fields.get("temperature", 1.0)}
    split = ((name.partition("."), tensor) for name, tensor in tensors.items())
    renamed = {f"{_OLDER_TENSORS.get(first, first)}.{rest}": tensor for (first, _, rest), tensor in split}
    for old, new in metadata.errata().renamed.items():  # The old name loaded the weights of the new one.
        parts = [part.replace(old, new) for part in fields.get("parts", [])]
        fields = fields | {"encoder": fields["encoder"].replace(old, new), "parts": parts}
    names = fields.get("parts") or [str(zoo.Spec(fields["encoder"], image_size=fields.get("image_size")))]
    added = {"head": {"kind": kind, "settings": settings}, "target": target}
    added["reading"] = fields.get("reading", {}) | {"as_stored": True}
    return fields | added | {"resizing": [*map(_former_resizing, names)]}, renamed


def _former_resizing(name: str) -> dict[str, Any]:
    """How the releases that wrote formats 1 and 2 differed from the zoo's present preprocessing."""
    spec = zoo.parse_spec(name)
    if spec.name.startswith("dinov2_") and spec.name != "dinov2_vits14":
        return dict.fromkeys(("resize", "crop"), spec.image_size or 518)
    return {"interpolation": "bicubic"} if spec.name.startswith("siglip2_") else {}


def _facts(fields: dict[str, Any]) -> ClassifierFacts:
    kinds = {name: kind for name, kind in ClassifierFacts.__annotations__.items() if name in fields}
    for name, kind in kinds.items():
        if not isinstance(fields[name], kind if type(kind) is UnionType else typing.get_origin(kind) or kind):
            raise ValueError(f"{name} is {fields[name]!r}")
    return ClassifierFacts(**{name: fields[name] for name in kinds})


def _encoder(tensors: dict[str, Tensor], facts: ClassifierFacts) -> Encoder:
    def with_weights(encoder: Encoder, position: int) -> Encoder:
        state = _under(f"encoder.{position}.", tensors)
        encoder = encoder.framed(facts.framing.split(" + ")[position]) if facts.framing else encoder
        if (own := encoder.preprocessing) and facts.resizing:
            stored: dict[str, Any] = {
                name: tuple(v) if isinstance(v, list) else v for name, v in facts.resizing[position].items()
            }
            if (trained := replace(own, **stored)) != own:
                encoder = replace(encoder, resizing=trained, image_size=trained.crop)
        if f"quantised.{position}.graph" in tensors:
            graph, values, readouts = (
                tensors[f"quantised.{position}.{name}"].numpy().tobytes() for name in _QUANTISED
            )
            expected = tensors.get(f"quantised.{position}.expected")
            names = tuple(readouts.decode().split())
            made = Converted(graph, values, names, None if expected is None else expected.numpy())
            encoder = replace(encoder, quantised=made)
        return replace(encoder, weights=Weights(state)) if state else encoder

    if facts.parts:
        return Encoder.joined(*(with_weights(resolve_encoder(s), i) for i, s in enumerate(facts.parts)))
    return with_weights(Encoder("", facts.encoder, facts.readout, facts.image_size), 0)


def _head(tensors: dict[str, Tensor], facts: ClassifierFacts, kind: str, settings: dict[str, Any]) -> Head:
    weight, bias = (tensors[f"head.{name}"].double().numpy() for name in ("weight", "bias"))
    if not (len(weight) == len(bias) == len(facts.classes) and np.isfinite(weight.sum() + bias.sum())):
        raise ValueError("the head does not give one finite output for each class")
    transform = None
    if chosen := facts.choice.get("transform"):
        if chosen not in TRANSFORMS:
            raise ValueError(f"there is no transform {chosen!r}")
        values = (tensors[f"transform.{name}"] for name in ("mean", "scale", *["basis"] * (chosen == "pca")))
        transform = Transform(chosen, facts.positions, *values)
        if len(transform.mean) != len(facts.positions):
            raise ValueError(f"the transform does not fit the positions {facts.positions}")
    # The settings cannot claim memory that the file's tensors do not fill.
    with torch.device("meta"):
        body = LEARNERS[kind].body(settings)
    if body is not None:
        body.eval().load_state_dict(_under("head.body.", tensors), assign=True)
    return Head(kind, weight, bias, settings, body, transform)


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): each for name, each in tensors.items() if name.startswith(prefix)}
