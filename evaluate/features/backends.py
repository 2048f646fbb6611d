"""From an encoder to its network, and which back end pays for a job."""

import importlib.util
import platform
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from ..data.images import ImageSet
from ..errors import InputError
from .compiled import CALIBRATION_IMAGES, CompiledNetwork
from .named import JoinedNetwork, ZooNetwork
from .network import Network
from .own import OwnNetwork
from .specs import Encoder

# Round figures, and not the clock, so that one job always gets one back end. A pass costs about so many
# operations per parameter and pixel, of which a thread does so many a second.
_OPERATIONS, _THREAD_SPEED, _MOST_THREADS = 0.008, 1e11, 16
_SPEED_UP = 1.35
_CONVERSION_SECONDS, _CONVERSION_SECONDS_PER_PARAMETER = 3.0, 5e-8


def load_network(encoder: Encoder, *, remember: bool = False) -> Network:
    """The encoder's backbone in torch. With `remember`, one that is known is built only if it has to run."""
    if encoder.parts:
        return JoinedNetwork(encoder, [ZooNetwork(part, remember=remember) for part in encoder.parts])
    return OwnNetwork(encoder) if encoder.zoo_name is None else ZooNetwork(encoder, remember=remember)


def can_compile(device: torch.device, precision: str = "auto") -> bool:
    """Whether OpenVINO can run here in this precision."""
    needed = ("openvino", "nncf") if precision == "int8" else ("openvino",)
    return device.type == "cpu" and all(map(importlib.util.find_spec, needed))


def check_backend(backend: str, precision: str, device: torch.device) -> None:
    """Refuse a back end or a precision that cannot be had on this device."""
    if precision == "int8" and backend == "torch":
        raise InputError("int8 runs only on the back end openvino. Leave the back end out.")
    if (backend == "openvino" or precision == "int8") and not can_compile(device, precision):
        if device.type != "cpu":
            raise InputError("OpenVINO and int8 run only on the CPU. Pass --device cpu (device='cpu').")
        raise InputError("OpenVINO and int8 need the extra `fast`. In the checkout: pip install '.[fast]'")


def compiled(
    network: Network, readouts: Sequence[str], precision: str, training: ImageSet, *, keep: bool
) -> Network:
    """The same network on OpenVINO. The `training` images calibrate and check it."""
    # Chosen by their content, so that a few new images seldom change the choice.
    order = (
        np.argsort(training.source.keys[training.rows]) if precision == "int8" else np.arange(len(training))
    )
    sample = training.take(order[:CALIBRATION_IMAGES])
    if isinstance(network, JoinedNetwork):
        parts = [
            CompiledNetwork(each, [each.readout(each.encoder)], precision, sample, keep=keep)
            for each in network.parts
        ]
        return JoinedNetwork(network.encoder, parts)
    return CompiledNetwork(network, readouts, precision, sample, keep=keep)


def compiling_pays(network: Network, for_torch: int, for_openvino: int) -> bool:
    """Whether OpenVINO would be done sooner, where each back end still lacks so many images."""
    parts = network.parts if isinstance(network, JoinedNetwork) else [network]
    named = [part for part in parts if isinstance(part, ZooNetwork)]
    if not named or platform.machine().lower() not in ("x86_64", "amd64"):  # It was measured only there.
        return False
    speed = _THREAD_SPEED * min(torch.get_num_threads(), _MOST_THREADS)
    seconds = sum(_OPERATIONS * part.n_parameters * part.side**2 for part in named) / speed
    conversion = sum(_CONVERSION_SECONDS + _CONVERSION_SECONDS_PER_PARAMETER * p.n_parameters for p in named)
    return conversion * bool(for_openvino) + seconds * for_openvino / _SPEED_UP < seconds * for_torch


def with_quantised(encoder: Encoder, network: Network) -> Encoder:
    """The encoder with the int8 network that it ran as, for a classifier to keep."""
    if isinstance(network, JoinedNetwork):
        return replace(encoder, parts=tuple(map(with_quantised, encoder.parts, network.parts)))
    assert isinstance(network, CompiledNetwork)
    if not encoder.zoo_name:  # Its input need not be a picture, and it is never saved.
        return replace(encoder, quantised=network.converted)
    return replace(encoder, quantised=replace(network.converted, expected=network.of_patterns()))
