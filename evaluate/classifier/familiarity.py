"""How unlike all training images a picture is."""

import math

import numpy as np
import torch
from torch import Tensor, nn

from ..data.labels import Labels
from ..data.splits import stratified_order
from ..numerics.arrays import Array

# This share of new images that are like the training images is marked all the same.
FALSE_ALARMS = 0.015
# A rare or varied class lies further apart than the rest. It gets a wider bound, to mark at most this share.
_FALSE_ALARMS_OF_ONE = 0.05
MOST_BYTES = 1 << 19
_FEWEST_EXAMPLES, _MOST_EXAMPLES, _MOST_JUDGED = 64, 1024, 4000
_NEIGHBOURS = 3
_TAIL = 0.2
_MANY, _MANY_SHARE = 5, 0.1


class Familiarity(nn.Module):
    """Measures the cosine distance from a picture's features to those of its nearest `examples`.

    The examples are training images, with a byte for each feature. Features beyond their width are ignored.

    Attributes:
        bound: The distance that held-out groups seldom pass. A picture beyond it is unfamiliar.
        allowances: For each example, the factor by which the bound is wider for a picture nearest to it.
        decay: The further distance over which such groups become e times rarer.
        after_body: Whether it reads what the last layer does, and not what the head's trained layers do.
    """

    examples: Tensor
    allowances: Tensor
    scales: Tensor

    def __init__(
        self,
        examples: Tensor,
        bound: float,
        decay: float,
        after_body: bool = False,
        allowances: Tensor | None = None,
    ) -> None:
        super().__init__()
        if not (examples.ndim == 2 and len(examples) and bound > 0 and decay > 0):
            raise ValueError(f"the bound for unfamiliar pictures is {bound}, of {len(examples)} examples")
        self.bound, self.decay, self.after_body = bound, decay, after_body
        self.register_buffer("examples", examples)
        self.register_buffer("allowances", torch.ones(len(examples)) if allowances is None else allowances)
        self.register_buffer("scales", 1 / examples.float().norm(dim=1).clamp(min=1), persistent=False)

    @property
    def settings(self) -> dict[str, float]:
        """The arguments that make it again, beside its tensors."""
        return {"bound": self.bound, "decay": self.decay, "after_body": self.after_body}

    def distances(self, features: Tensor) -> Tensor:
        """To each example, (rows, examples)."""
        directions = nn.functional.normalize(_within_one(features[:, : self.examples.shape[1]]), dim=1)
        return 1 - nn.functional.linear(directions, self.examples.float()) * self.scales

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """Each row's strangeness, which is 1 at the bound, and the share of its confidence that it keeps."""
        apart = self.distances(features)
        distance = _to_the_nearest(apart) / self.allowances[apart.argmin(dim=1)]
        beyond = 0.5 * torch.exp(-(distance - self.bound).clamp(0.0, 30 * self.decay) / self.decay)
        return distance / self.bound, torch.where(distance > self.bound, beyond, torch.ones_like(beyond))


def are_many(strangers: int, images: int) -> bool:
    """Whether so many unfamiliar pictures show that the images are not like the training images."""
    return strangers >= max(_MANY, _MANY_SHARE * images)


def judged_rows(labels: Labels, seed: int, most: int = _MOST_JUDGED) -> Array:
    """The training rows that `fit_familiarity` needs, with every class in every start of them."""
    return stratified_order(labels.strata, np.random.default_rng(seed))[::-1][:most]


def fit_familiarity(X: Array, labels: Labels, *, after_body: bool = False) -> Familiarity:
    """From rows in the order of `judged_rows`. Each is measured against the examples of other groups."""
    rows = _within_one(torch.tensor(np.asarray(X), dtype=torch.float64))
    count = min(max(MOST_BYTES // rows.shape[1], _FEWEST_EXAMPLES), _MOST_EXAMPLES, len(rows))
    examples = (127 * rows[:count]).round().char()
    units = torch.from_numpy(labels.units)
    if count - torch.bincount(units[:count]).max() < _NEIGHBOURS:  # One group has nearly all the examples.
        units = torch.arange(len(rows))
    apart = Familiarity(examples, 1, 1).distances(rows).masked_fill(units[:, None] == units[:count], 2.0)
    found, strata = _to_the_nearest(apart), torch.from_numpy(labels.strata)
    bound, allowances = max(_seldom_passed(found, FALSE_ALARMS), 1e-4), torch.ones(count)
    for stratum in strata[:count].unique():
        if len(units[strata == stratum].unique()) > _NEIGHBOURS:  # Or its neighbours are of other classes.
            own = _seldom_passed(found[strata == stratum], _FALSE_ALARMS_OF_ONE)
            allowances[strata[:count] == stratum] = max(own / bound, 1)
    tail = found.sort().values[int((1 - _TAIL) * (len(found) - 1)) :]
    return Familiarity(examples, bound, max(float((tail - tail[0]).mean()), 1e-5), after_body, allowances)


def _seldom_passed(distances: Tensor, share: float) -> float:
    """The distance that at most this share of new ones like these pass; of too few, the largest."""
    rank = min(math.ceil((1 - share) * (len(distances) + 1)), len(distances))
    return float(distances.kthvalue(rank).values)


def _within_one(rows: Tensor) -> Tensor:
    """Each row scaled to a largest value of 1, so that it fits float32 whatever its unit."""
    largest = rows.abs().amax(1, keepdim=True)
    return (rows / torch.where(largest > 0, largest, torch.ones_like(largest))).float()


def _to_the_nearest(distances: Tensor) -> Tensor:
    return distances.topk(min(_NEIGHBOURS, distances.shape[1]), dim=1, largest=False).values.mean(1)
