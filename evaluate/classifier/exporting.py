"""A classifier as one ONNX file.

The graph has an input for each encoder, of 8-bit RGB pictures (batch, side, side, 3). Its first output is
`probabilities` (batch, classes or tags), or for a number `label_low_high` (batch, 3). The `label` and the
flags of `predict` follow. Each metadata entry is JSON: `format`; `classes`; the `target`; `inputs`, with the
resizing for each input; `reading`, the options that the training images were read with; the operating
`point`; and `facts`.
"""

import importlib.util
import json
import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import torch
from torch import Tensor, nn

from ... import zoo
from ..errors import InputError
from ..features.named import ZooNetwork
from ..features.specs import Encoder
from ..outputs import File, check_output, replacing
from ..targets.table import target_fields
from .facts import Parts
from .footprint import MOST_PARAMETERS
from .module import ClassifierModule, load_module

FORMAT = 2
_INPUT_NAMES = ("images", "images_2")


class _Normalise(nn.Module):
    mean: Tensor
    std: Tensor

    def __init__(self, network: ZooNetwork) -> None:
        super().__init__()
        own = network.encoder.preprocessing
        assert own is not None
        self.register_buffer("mean", 255 * torch.tensor(own.mean))
        self.register_buffer("std", 255 * torch.tensor(own.std))

    def forward(self, pictures: Tensor) -> Tensor:
        return ((pictures.float() - self.mean) / self.std).permute(0, 3, 1, 2)


class _FromPictures(nn.Module):
    def __init__(self, model: ClassifierModule) -> None:
        super().__init__()
        self.model, self.normalisations = model, nn.ModuleList(map(_Normalise, model.networks))

    def forward(self, pictures: Sequence[Tensor]) -> dict[str, Tensor]:
        steps = zip(self.normalisations, pictures, strict=True)
        return self.model.decide([normalise(batch) for normalise, batch in steps])


def export_onnx(path: File, encoder: Encoder, classifier: Parts, *, int8: bool) -> None:
    """Write the file, whole or not at all."""
    file, facts = check_output(path, ".onnx"), classifier.facts
    if not all(map(importlib.util.find_spec, ("onnx", "onnxscript", *["onnxruntime"] * int8))):
        raise InputError("Exporting needs the onnx extra. In the checkout: pip install '.[onnx]'")
    if not all(each.facts for each in encoder.members):
        raise InputError(
            f"Only zoo and timm encoders can be exported, and not {facts.encoder}. Use torch.onnx.export."
        )
    if facts.precision == "int8" and not int8:
        warnings.warn(
            "The classifier was fitted in int8 and is exported in float32, so a few labels may differ.",
            stacklevel=3,
        )
    if (size := sum(zoo.record(str(e.zoo_name)).n_parameters for e in encoder.members)) > MOST_PARAMETERS:
        raise InputError(
            f"{facts.encoder} has {size:,} parameters, and one ONNX file holds {MOST_PARAMETERS:,}. "
            "Fit a smaller encoder."
        )
    model = load_module(encoder, classifier)
    networks = model.networks
    names, batch = _INPUT_NAMES[: len(networks)], torch.export.Dim("batch")
    # Two pictures each, since a dimension of 1 would be taken for a constant.
    examples = [torch.zeros(2, each.side, each.side, 3, dtype=torch.uint8) for each in networks]
    whole = _FromPictures(model).eval()
    with torch.no_grad():
        outputs = [classifier.target.gives, *list(whole(examples))[1:]]
    with _quiet():
        program: Any = torch.onnx.export(
            whole, (examples,),
            input_names=names, output_names=outputs,
            dynamic_shapes=([{0: batch}] * len(names),), dynamo=True, verbose=False,
        )  # fmt: skip
    graph = program.model_proto
    of_the_head = [node.name for node in graph.graph.node if "model.encoders" not in str(node.metadata_props)]
    for node in graph.graph.node:
        del node.metadata_props[:]  # Stack traces, with the paths of this machine.
    if int8:
        from .quantising import quantised

        with _quiet():
            graph = quantised(graph, of_the_head)
    entries = {
        "format": FORMAT,
        "classes": facts.classes,
        "target": target_fields(classifier.target),
        "inputs": {name: _resizing(each) for name, each in zip(names, networks, strict=True)},
        "reading": facts.reading,
        "point": asdict(classifier.point),
        "facts": asdict(facts),
    }
    for name, value in entries.items():
        graph.metadata_props.add(key=name, value=json.dumps(value))
    with replacing(file) as draft:  # torch's own `save` would put large weights in a second file.
        draft.write_bytes(graph.SerializeToString())


def _resizing(network: ZooNetwork) -> dict[str, object]:
    own = network.encoder.preprocessing
    assert own is not None
    return {"resize": own.resize, "squash": own.squash, "interpolation": own.interpolation, "crop": own.crop}


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the exporter's remarks on its own workings, which nobody who calls it can act on."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
