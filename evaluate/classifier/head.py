"""Training one candidate of the built-in space to the end."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from ..numerics.arrays import Array, Indices, row_chunks
from ..numerics.training import Batch, descend, seeded
from ..probe.tuning import tune_probe
from ..selection.readouts.layout import Transform
from ..selection.readouts.supernet import hidden_width

_EPOCHS, _FEWEST_STEPS, _BATCH = 20, 200, 128


class Head(nn.Module):
    """From the encoder's output to the features that `classifier`, the last linear layer, reads."""

    def __init__(self, transform: Transform, hidden: nn.Linear | None, classifier: nn.Linear) -> None:
        super().__init__()
        self.transform, self.hidden, self.classifier = transform, hidden, classifier

    def forward(self, output: Tensor) -> Tensor:
        features: Tensor = self.transform(output).flatten(1)
        return features if self.hidden is None else self.hidden(features).relu()

    @torch.no_grad()
    def predict(self, X: Array) -> Indices:
        """The class code of each row of the encoder's output."""
        codes = [self.classifier(self(torch.tensor(X[rows]))).argmax(1) for rows in row_chunks(X)]
        return torch.cat(codes).numpy()


def fit_head(
    transform: Transform, X: Array, y: Indices, classes: int, *, kind: str, seed: int, device: torch.device
) -> Head:
    """A head of this `kind` on the transformed encoder output `X`, on the CPU.

    The last layer is the tuned probe that `decompose` would fit on the head's features.
    """
    features, hidden = transform.features(X), None
    if kind == "mlp":
        hidden = _fit_hidden(features, y, classes, seed, device)
        with torch.no_grad():
            features = hidden(torch.from_numpy(features)).relu().numpy()
    probe = tune_probe(features, y, classes, seed=seed, device=str(device)).probe
    return Head(transform, hidden, linear(torch.as_tensor(probe.weight), torch.as_tensor(probe.bias))).eval()


def linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    """A layer with these values, in float32."""
    layer = nn.Linear(weight.shape[1], len(weight), device="meta")
    layer.load_state_dict({"weight": weight.float(), "bias": bias.float()}, assign=True)
    return layer


def shuffled_batches(X: Array, y: Indices, size: int, seed: int) -> Iterator[Batch]:
    """Batches without end, of at most `size` rows and nearly equal, in a new order for each epoch."""
    rng = np.random.default_rng(seed)
    while True:
        for rows in np.array_split(rng.permutation(len(y)), math.ceil(len(y) / size)):
            yield torch.from_numpy(np.asarray(X[rows])), torch.from_numpy(y[rows])


def _fit_hidden(features: Array, y: Indices, classes: int, seed: int, device: torch.device) -> nn.Linear:
    with seeded(seed):
        hidden = nn.Linear(features.shape[1], hidden_width(classes))
        network = nn.Sequential(hidden, nn.ReLU(), nn.Linear(hidden.out_features, classes)).to(device)
    steps = max(_FEWEST_STEPS, _EPOCHS * math.ceil(len(y) / _BATCH))
    optimizer = torch.optim.AdamW(network.parameters(), lr=1e-3, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    batches = itertools.islice(shuffled_batches(features, y, _BATCH, seed), steps)
    for _ in descend(network, batches, nn.functional.cross_entropy, optimizer):
        schedule.step()
    optimizer.zero_grad()
    return hidden.cpu()
