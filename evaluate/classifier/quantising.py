"""An exported classifier in int8, and what that costs."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Otherwise ONNX Runtime reports its use to Microsoft.

import onnxruntime
from onnxruntime.quantization import quantize_dynamic
from torchvision.transforms import Compose

from ... import zoo
from ..data.images import ImageSet
from ..data.sources import read_image
from ..features.specs import Encoder
from ..numerics.arrays import Array

_FEWEST_WEIGHTS, _BATCH = 4096, 8


def quantised(model: Any, spared: Sequence[str]) -> Any:
    """The ONNX model with a byte for each large weight, except in the `spared` nodes.

    Products of matrices are also computed in integers. Their weights keep to 7 bits, with which no sum can
    overflow on a processor without the VNNI instructions. Convolutions are computed in floating point, since
    small networks lose much accuracy otherwise.
    """
    del model.graph.value_info[:]  # The quantiser transposes some weights, and would trip over their shapes.
    with tempfile.TemporaryDirectory() as folder:
        quantize_dynamic(
            model, file := Path(folder, "model.onnx"), op_types_to_quantize=["MatMul"],
            per_channel=True, reduce_range=True, nodes_to_exclude=list(spared),
        )  # fmt: skip
        model = onnx.load(file)
    graph, kernels = model.graph, {node.input[1] for node in model.graph.node if node.op_type == "Conv"}
    for tensor in [each for each in graph.initializer if each.name in kernels]:
        name, values = tensor.name, numpy_helper.to_array(tensor)
        if values.size >= _FEWEST_WEIGHTS:
            steps = np.abs(values).max(axis=(1, 2, 3), keepdims=True).clip(1e-30) / 127
            tensor.CopyFrom(
                numpy_helper.from_array((values / steps).round().astype(np.int8), f"{name}.bytes")
            )
            graph.initializer.append(numpy_helper.from_array(steps.astype(np.float32), f"{name}.steps"))
            graph.node.insert(0, helper.make_node("Mul", [f"{name}.whole", f"{name}.steps"], [name]))
            cast = helper.make_node("Cast", [f"{name}.bytes"], [f"{name}.whole"], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, cast)
    return model


def labels_from(file: Path, encoder: Encoder, images: ImageSet) -> Array:
    """The `label` that an exported file gives each image."""
    session = onnxruntime.InferenceSession(file)
    steps = [zoo.preprocessing(own) for each in encoder.members if (own := each.preprocessing)]
    crops = {
        place.name: Compose(own.transforms[:-2])
        for place, own in zip(session.get_inputs(), steps, strict=True)
    }
    found = []
    for rows in np.split(images.rows, range(_BATCH, len(images), _BATCH)):
        pictures = [read_image(images.source, row, rgb=True) for row in rows.tolist()]
        found += session.run(
            ["label"], {name: np.stack([*map(crop, pictures)]) for name, crop in crops.items()}
        )
    return np.concatenate(found)
