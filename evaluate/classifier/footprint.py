"""What a classifier takes: the bytes of its exported file, and the time for one picture."""

import math
import statistics
import time

import torch

from ... import zoo
from ..data.images import ImageSet
from ..features.backends import load_network
from ..features.specs import Encoder
from ..learners.attention import QUERIES
from .familiarity import MOST_BYTES

# An ONNX file is one Protocol Buffers message, which ends at 2 GiB.
MOST_PARAMETERS = 500_000_000
_GRAPH_BYTES = 400_000
_WARMING, _TIMED, _ENOUGH_SECONDS = 2, 7, 0.5


def exported_bytes(encoder: Encoder, outputs: int) -> int | None:
    """At most the size of the ONNX file of a classifier with so many outputs; None if it can have none."""
    if sum(each.facts.n_parameters for each in encoder.members if each.facts) > MOST_PARAMETERS:
        return None
    numbers = 0
    for each in encoder.members:
        if (facts := each.facts) is None:
            return None
        shape, parameters = zoo.sizes(facts.name, each.readout or facts.readout, each.side)
        numbers += parameters + (outputs + 2) * (QUERIES * shape[-1] if each.gives_tokens else shape[0])
    return math.ceil(4 * numbers + MOST_BYTES + _GRAPH_BYTES * len(encoder.members))


def seconds_for_one(encoder: Encoder, images: ImageSet) -> float:
    """The time in which this machine's processor takes one resized picture through the loaded encoder."""
    network, times = load_network(encoder), list[float]()
    batch, readouts = network.prepare(images.source, images.rows[:1].tolist()), [network.readout(encoder)]
    with network.on(torch.device("cpu"), "fp32"):
        while len(times) < _WARMING + _TIMED and sum(times[_WARMING:]) < _ENOUGH_SECONDS:
            start = time.perf_counter()
            network.forward(batch, readouts)
            times.append(time.perf_counter() - start)
    return statistics.median(times[_WARMING:])
