"""The compiled CPU back end: a network converted for OpenVINO, and perhaps quantised to int8 by NNCF."""

import importlib
import io
import json
import logging
import sys
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from torch import Tensor

from ..data.images import ImageSet
from ..data.sources import Source, digest
from ..errors import USER_ERRORS, reason
from ..numerics.arrays import Array
from ..numerics.devices import pick_precision
from . import cache
from .network import Network
from .specs import Converted, Encoder

# Part of a converted network's key. It changes only when the networks that are cached may no longer be used.
CONVERSION = 1
CALIBRATION_IMAGES, CHECKED_IMAGES = 32, 4
_HINTS = {"fp32": "f32", "bf16": "bf16", "fp16": "f16"}
# The least mean cosine between the converted network's features and torch's exact ones.
_AGREEMENT, _INT8_AGREEMENT = 0.995, 0.9
# One request holds this many input values: one image at 224 pixels, or several smaller ones.
_REQUEST_VALUES, _MOST_PER_REQUEST = 3 * 224**2, 16
_CPU = torch.device("cpu")
_END_OF_GRAPH = b"\0"  # The graph is XML, which cannot hold this byte.


class ConversionError(Exception):
    """A network cannot be converted, or then gives other features."""


class CompiledNetwork(Network):
    """Some `readouts` of a torch network, run by OpenVINO. It is converted when it first has to run.

    The `sample` of training images calibrates int8, and its first few check the converted network. With
    `keep`, the converted network is cached.
    """

    backend = "openvino"

    def __init__(
        self, network: Network, readouts: Sequence[str], precision: str, sample: ImageSet, *, keep: bool
    ) -> None:
        super().__init__(network.encoder)
        self.original, self._precision, self._keep = network, precision, keep
        self._sample, self._stored = sample, network.encoder.quantised if precision == "int8" else None
        self._readouts = self._stored.readouts if self._stored else tuple(sorted(set(readouts)))
        self._shape = network.shape(sample.source, int(sample.rows[0]))
        self._size = min(_MOST_PER_REQUEST, max(1, _REQUEST_VALUES // int(np.prod(self._shape))))

    @property
    def identity(self) -> str | None:
        if self.original.identity is None:
            return None
        return f"{self.original.identity} openvino {self._quantisation}"

    @property
    def weights(self) -> str | None:
        return self.original.weights

    def load(self) -> None:
        """Convert, compile and check the network, or raise `ConversionError`."""
        self.original.load()
        try:
            _ = self._queue
        except (ConversionError, *USER_ERRORS):
            raise
        except Exception as error:  # The tracer and the converter raise errors of many classes.
            raise ConversionError(
                f"it cannot be converted ({reason(error).strip().splitlines()[0]})"
            ) from error

    def readout(self, encoder: Encoder) -> str:
        return self.original.readout(encoder)

    def shape(self, source: Source, row: int) -> tuple[int, ...]:
        return self.original.shape(source, row)

    def picture(self, source: Source, row: int, *, draft: bool = False) -> Any:
        return self.original.picture(source, row, draft=draft)

    def transform(self, picture: Any) -> Tensor:
        return self.original.transform(picture)

    @contextmanager
    def on(self, device: torch.device, precision: str) -> Iterator[None]:
        self._device, self._format = device, torch.contiguous_format
        yield

    def outputs(self, batch: Tensor, readouts: Sequence[str]) -> Mapping[str, object]:
        return dict(zip(self._readouts, map(torch.from_numpy, self._run(self._queue, batch)), strict=True))

    @cached_property
    def converted(self) -> Converted:
        """The network from the classifier that holds it, else from the cache, else converted now."""
        if self._stored:
            return self._stored
        if self.identity is None or not self._keep:
            return self._convert()
        facts = [CONVERSION, self.identity, self._readouts, self._shape, version("openvino")]
        folder = cache.root() / f"openvino-{digest(json.dumps(facts).encode()).hex()}"
        with cache.locked(folder.name):
            if (kept := cache.read_checked(file := folder / "network")) is not None:
                graph, _, weights = kept.partition(_END_OF_GRAPH)
                return Converted(graph, weights, self._readouts)
            if earlier := _read_format_1(folder, self._readouts):
                return earlier
            made = self._convert()
            with suppress(OSError):  # The store of the features says when the cache cannot be written.
                cache.label(folder, self.encoder.zoo_name or self.encoder.name, "converted network")
                cache.write_checked(file, made.graph, _END_OF_GRAPH, made.weights)
        return made

    @cached_property
    def _quantisation(self) -> str:
        if self._precision != "int8":
            return ""
        if self._stored:
            return _checksum(self._stored)
        images = self._sample.source.keys[self._sample.rows].tobytes()
        return f"{digest(images).hex()} {self._readouts} {version('nncf')}"

    @cached_property
    def _queue(self) -> Any:
        with _unreported():
            ov = importlib.import_module("openvino")
        floats = pick_precision("auto", _CPU) if self._precision == "int8" else self._precision
        settings = {
            "PERFORMANCE_HINT": "THROUGHPUT",
            "INFERENCE_PRECISION_HINT": _HINTS[floats],
            "INFERENCE_NUM_THREADS": torch.get_num_threads(),
            "NUM_STREAMS": torch.get_num_threads(),
            "ENABLE_CPU_PINNING": False,  # The threads that decode images share these cores.
        }
        core = ov.Core()
        model = core.read_model(self.converted.graph, self.converted.weights)
        queue = ov.AsyncInferQueue(core.compile_model(model, "CPU", settings))
        self._check(queue)
        return queue

    def _run(self, queue: Any, batch: Tensor) -> list[Array]:
        requests = self._requests(batch)
        found: list[Any] = [None] * len(requests)

        def collect(request: Any, position: int) -> None:
            found[position] = [np.array(tensor.data) for tensor in request.output_tensors]

        queue.set_callback(collect)
        for position, values in enumerate(requests):
            queue.start_async({0: values}, position, share_inputs=True)
        queue.wait_all()
        return [np.concatenate(parts)[: len(batch)] for parts in zip(*found, strict=True)]

    def _requests(self, batch: Tensor) -> list[Array]:
        """The batch in parts of the one size that the network takes. Its first images fill up the last."""
        values = batch.float().numpy()
        if spare := -len(values) % self._size:
            values = np.concatenate([values, values[np.arange(spare) % len(values)]])
        return np.split(np.ascontiguousarray(values), len(values) // self._size)

    def _inputs(self, count: int) -> Tensor:
        return self.prepare(self._sample.source, self._sample.rows[:count].tolist())

    def of_patterns(self, queue: Any = None) -> Array:
        """What it makes of bright and dark blocks, which drive its integers to their ends."""
        blocks = torch.randn(2, 3, 16, 16, generator=torch.Generator().manual_seed(0)).sign() * 2
        return self._run(queue or self._queue, torch.nn.functional.interpolate(blocks, self._shape[1:]))[0]

    def _check(self, queue: Any) -> None:
        # Without the VNNI instructions, sums of 8-bit products can overflow where they did not in its test.
        if self._stored and self._stored.expected is not None:
            if not (cosine := _agreement(self.of_patterns(queue), self._stored.expected)) >= _AGREEMENT:
                raise ConversionError(f"its int8 network gives other features here (cosine {cosine:.3f})")
            return
        batch = self._inputs(CHECKED_IMAGES)
        with self.original.on(_CPU, "fp32"):
            exact = self.original.forward(batch, self._readouts)
        for ours, theirs in zip(self._run(queue, batch), exact, strict=True):
            cosine = _agreement(ours, theirs)
            if not cosine >= (_INT8_AGREEMENT if self._precision == "int8" else _AGREEMENT):
                raise ConversionError(f"its features then differ from torch's (cosine {cosine:.3f})")

    def _convert(self) -> Converted:
        quiet = redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore")
        with _unreported(), quiet[0], quiet[1], tempfile.TemporaryDirectory() as scratch:
            ov, example = importlib.import_module("openvino"), self._requests(self._inputs(1))[0]
            with self.original.on(_CPU, "fp32"):
                traced = _Readouts(self.original, self._readouts).eval()
                traced = torch.jit.trace(traced, torch.from_numpy(example), check_trace=False)
                model = ov.convert_model(
                    traced, example_input=torch.from_numpy(example), input=[example.shape]
                )
            if self._precision == "int8":
                model = _quantise(model, self._requests(self._inputs(CALIBRATION_IMAGES)))
            ov.save_model(model, graph := Path(scratch, "network.xml"), compress_to_fp16=False)
            return Converted(graph.read_bytes(), graph.with_suffix(".bin").read_bytes(), self._readouts)


class _Readouts(torch.nn.Module):
    def __init__(self, network: Network, readouts: Sequence[str]) -> None:
        super().__init__()
        self.owner = getattr(
            network.module, "__self__", network.module
        )  # So that the tracer finds its weights.
        self.outputs, self.readouts = network.outputs, readouts

    def forward(self, images: Tensor) -> tuple[Tensor, ...]:
        found: Mapping[str, Any] = self.outputs(images, self.readouts)
        return tuple(found[readout].flatten(1) for readout in self.readouts)


def _agreement(ours: Array, theirs: Array) -> float:
    return float(torch.cosine_similarity(torch.from_numpy(ours), torch.from_numpy(theirs)).mean())


def _checksum(converted: Converted) -> str:
    return digest(digest(converted.graph) + digest(converted.weights)).hex()


def _read_format_1(folder: Path, readouts: tuple[str, ...]) -> Converted | None:
    """A network that lies in two files, with their checksum in the manifest; None unless it is whole."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        graph, weights = ((folder / f"network.{ending}").read_bytes() for ending in ("xml", "bin"))
        if cache.manifest(folder)["checksum"] == _checksum(found := Converted(graph, weights, readouts)):
            cache.mark_used(folder)
            return found
    return None


def _quantise(model: Any, requests: Sequence[Array]) -> Any:
    nncf = importlib.import_module("nncf")
    nncf.set_log_level(logging.ERROR)
    attends = any(
        each.get_type_name() in ("ScaledDotProductAttention", "Softmax") for each in model.get_ops()
    )
    kind = nncf.ModelType.TRANSFORMER if attends else None
    return nncf.quantize(model, nncf.Dataset(requests), subset_size=len(requests), model_type=kind)


@contextmanager
def _unreported() -> Iterator[None]:
    """OpenVINO and NNCF report their import and each conversion to Google Analytics, unless stopped.

    Both fall back on a stub where their telemetry package cannot be imported. If the user's own code has
    imported it already, it is muted instead.
    """
    name = "openvino_telemetry"
    with ExitStack() as stack:
        if (telemetry := sys.modules.get(name)) is None:
            sys.modules[name] = None  # type: ignore[assignment]
            stack.callback(sys.modules.pop, name)
        else:
            sender = importlib.import_module(f"{telemetry.__name__}.utils.sender").TelemetrySender
            stack.enter_context(patch.object(sender, "send", lambda *_: None))
        yield
