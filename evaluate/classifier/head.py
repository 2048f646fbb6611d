"""What follows the encoder in a classifier: a transform, a hidden layer, and the linear probe."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn

from ..data.labels import Labels
from ..features.featurised import Featurised
from ..numerics.arrays import Array, Indices, row_chunks
from ..numerics.training import Batch, descend, seeded
from ..probe.fitting import Probe
from ..probe.tuning import Tuned, tune_probe
from .calibration import fit_temperature, held_out_logits, held_out_splits, probe_temperature
from .predictions import Predictions
from .transform import Transform

_EPOCHS, _FEWEST_STEPS, _BATCH = 20, 200, 128


@dataclass(frozen=True, eq=False)
class Head:
    """A `probe`, which reads the encoder's output after any `transform` and `hidden` layer.

    Its logits are divided by the `temperature`, which calibrates the confidences.
    """

    probe: Probe
    transform: Transform | None = None
    hidden: nn.Linear | None = None
    temperature: float = 1.0

    @classmethod
    def calibrated(cls, tuned: Tuned, X: Array, labels: Labels, seed: int) -> "Head":
        """The head of a probe that was tuned on these rows."""
        return cls(tuned.probe, temperature=probe_temperature(tuned, X, labels, seed))

    def features(self, X: Array) -> Array:
        """What the probe reads, for rows of the encoder's output."""
        return _through(self.hidden, X if self.transform is None else self.transform.features(X))

    def logits(self, X: Array) -> Array:
        """(rows, classes) scores, whose softmax is the confidence in each class."""
        return self.probe.logits(self.features(X)) / self.temperature

    def predict(
        self, X: Array, paths: Sequence[object] | None = None, truth: Indices | None = None
    ) -> Predictions:
        """The predictions for rows of the encoder's output, whose true class codes may be given."""
        logits = (self.logits(X[rows]) for rows in row_chunks(X))
        return Predictions.of(logits, self.probe.classes, paths or range(len(X)), truth)

    def test(self, features: Featurised) -> Predictions:
        """The predictions for the test rows."""
        predictions = self.predict(features.test, features.test_paths, features.y_test)
        return predictions if features.test_images is None else predictions.showing(test=features.test_images)


def fit_head(
    transform: Transform, X: Array, labels: Labels, *, kind: str, n_test: int, seed: int, device: torch.device
) -> Head:
    """A `linear` or `mlp` head on the transformed encoder output `X`. `tune_probe` explains `n_test`."""
    features = transform.features(X)
    hidden = _fit_hidden(features, labels.y, len(labels.classes), seed, device) if kind == "mlp" else None
    inputs = _through(hidden, features)
    tuned = tune_probe(inputs, labels, n_test=n_test, seed=seed, device=str(device))
    if hidden is None:
        return replace(Head.calibrated(tuned, inputs, labels, seed), transform=transform)
    return Head(tuned.probe, transform, hidden, _hidden_temperature(features, labels, tuned, seed, device))


def hidden_width(classes: int) -> int:
    """The units of the nonlinear head's one hidden layer."""
    return min(max(128, classes), 1024)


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


@torch.no_grad()
def _through(hidden: nn.Linear | None, X: Array) -> Array:
    return X if hidden is None else hidden(torch.from_numpy(X)).relu().numpy()


def _hidden_temperature(X: Array, labels: Labels, tuned: Tuned, seed: int, device: torch.device) -> float:
    """The hidden layer has seen every label, so a whole second head is trained without some of them."""
    if (split := next(held_out_splits(labels, seed), None)) is None:
        return 1.0
    kept, held = split
    inputs = _through(_fit_hidden(X[kept], labels.y[kept], len(labels.classes), seed, device), X)
    return fit_temperature(held_out_logits(inputs, labels, tuned.probe.l2, split, device), labels.take(held))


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
