"""An encoder's supervised twin: the same architecture, trained from scratch on the labels."""

import copy
from dataclasses import replace

import numpy as np
import torch
from torch import nn

from ... import zoo
from ..data.decode import to_rgb
from ..data.task import Task
from ..errors import InputError
from ..features.own import OwnNetwork
from ..features.specs import Encoder
from ..learners.supervised import supervised
from ..numerics.arrays import Indices
from ..numerics.training import Recipe, seeded

_BATCH = 64
_RATE = 1.2e-3


def train_twin(encoder: Encoder, task: Task, epochs: int, device: torch.device) -> Encoder:
    """Train without augmentation: only the training error matters.

    The caller's module and random state are left as they were.
    """
    labels, images = task.labels, task.train
    with seeded(task.seed, device):
        twin = _untrained(encoder)
        network = OwnNetwork(twin)
        body = nn.Sequential(network.module, nn.Flatten()).to(device).eval()

        def batch(rows: Indices, _: object = None) -> torch.Tensor:
            return network.prepare(images.source, images.rows[rows].tolist())

        width = body(batch(np.arange(1)).to(device)).shape[1]
        model = nn.Sequential(body, nn.Linear(width, len(labels.target.names), device=device))
    recipe = Recipe(_RATE, epochs * max(1, len(labels) // _BATCH), task.seed, _BATCH, decay=0.01, clip=5.0)
    supervised(model, batch, labels, labels.rows, recipe).run()
    return twin


def _untrained(encoder: Encoder) -> Encoder:
    name = f"the supervised twin of {encoder.name}"
    if encoder.zoo_name is not None:
        module, preprocess = zoo.load(
            encoder.zoo_name, pretrained=False, readout=encoder.readout, image_size=encoder.image_size
        )
        return Encoder(
            name, module=module.requires_grad_(), preprocess=lambda image: preprocess(to_rgb(image))
        )
    if not isinstance(encoder.module, nn.Module):
        raise InputError(
            f"{encoder.name} is no torch module, so it cannot be trained. Give approx another way."
        )
    own = copy.deepcopy(encoder.module).requires_grad_()
    for part in own.modules():
        if reset := getattr(part, "reset_parameters", None):
            reset()
    return replace(encoder, name=name, module=own)
