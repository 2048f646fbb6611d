"""An encoder's supervised twin: the same architecture, trained from scratch on the labels."""

import copy
from dataclasses import replace

import numpy as np
import torch
from torch import nn
from torchvision.transforms import Compose

from ... import zoo
from ..data.decode import to_rgb
from ..data.images import ImageSet
from ..errors import InputError
from ..features.network import Network
from ..features.specs import Encoder
from ..numerics.arrays import Indices

EPOCHS = 30
_BATCH = 64
_RATE = 1e-3


def train_twin(
    encoder: Encoder, images: ImageSet, y: Indices, epochs: int, seed: int, device: torch.device
) -> Encoder:
    """Train with AdamW on a one-cycle schedule, without augmentation: only the training error matters.

    The caller's module and random state are left as they were.
    """
    if epochs < 1:
        raise InputError(f"twin_epochs is {epochs}. Train for at least one epoch.")
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        twin = _untrained(encoder)
        network = Network([twin])
        module, rng = network.module.to(device).eval(), np.random.default_rng(seed)

        def features(positions: Indices) -> torch.Tensor:
            batch = network.prepare(images.source, images.rows[positions].tolist())
            output: torch.Tensor = module(batch.to(device))
            return output.flatten(1)

        head = nn.Linear(features(np.arange(1)).shape[1], int(y.max()) + 1, device=device)
        batches = max(1, len(y) // _BATCH)
        optimiser = torch.optim.AdamW([*module.parameters(), *head.parameters()], _RATE)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=epochs * batches)
        module.train()
        for _ in range(epochs):
            for batch in np.array_split(rng.permutation(len(y)), batches):
                optimiser.zero_grad()
                labels = torch.from_numpy(y[batch]).to(device)
                nn.functional.cross_entropy(head(features(batch)), labels).backward()
                nn.utils.clip_grad_norm_(module.parameters(), 5.0)
                optimiser.step()
                schedule.step()
    module.eval().zero_grad()
    return twin


def _untrained(encoder: Encoder) -> Encoder:
    name = f"the supervised twin of {encoder.name}"
    if encoder.zoo_name is not None:
        module, preprocess = zoo.load(
            encoder.zoo_name, pretrained=False, readout=encoder.readout, image_size=encoder.image_size
        )
        return Encoder(name, module=module.requires_grad_(), preprocess=Compose([to_rgb, preprocess]))
    if not isinstance(encoder.module, nn.Module):
        raise InputError(
            f"{encoder.name} is no torch module, so it cannot be trained. Give approx another way."
        )
    own = copy.deepcopy(encoder.module).requires_grad_()
    for part in own.modules():
        if reset := getattr(part, "reset_parameters", None):
            reset()
    return replace(encoder, name=name, module=own)
