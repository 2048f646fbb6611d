"""The built-in space: which blocks to read, how to pool them, how to transform them, and which head."""

from collections.abc import Mapping, Sequence

from torch import Tensor, nn

from ...learners.mlp import hidden_width
from ...learners.transform import Transform
from ..training_speed.space import Edge, SearchSpace
from .layout import Layout, Part

HEADS = ("linear", "mlp")

# What flows along the edges: a (rows, dimensions) tensor for each block, token and transform.
Key = tuple[str, str, str]
Parts = dict[Key, Tensor]


def readout_space(
    layout: Layout, transforms: Mapping[str, Transform], classes: int, heads: Sequence[str] = HEADS
) -> SearchSpace:
    """The space on the encoder's output, given `transforms` of all of `layout.parts()`.

    Candidates of different dimension share weights because a head has a matrix for each part. A read-out
    takes the mean over its parts, so that the same matrix suits it alone and among others.
    """
    parts = layout.parts()
    widths = {(*part, kind): transform.width for kind, transform in transforms.items() for part in parts}
    hidden = hidden_width(classes)
    modules = {
        "linear": _PartLinear(widths, classes, zero=True),
        "mlp": nn.Sequential(_PartLinear(widths, hidden), nn.ReLU(), nn.Linear(hidden, classes)),
    }
    return SearchSpace(
        {
            "transform": Edge(0, 1, {kind: _Split(each, parts) for kind, each in transforms.items()}),
            "blocks": Edge(1, 2, {name: _Keep(0, blocks) for name, blocks in layout.blocks.items()}),
            "pool": Edge(2, 3, {name: _Keep(1, tokens) for name, tokens in layout.pools.items()}),
            "head": Edge(3, 4, {name: modules[name] for name in heads}),
        }
    )


class _Split(nn.Module):
    def __init__(self, transform: Transform, parts: Sequence[Part]) -> None:
        super().__init__()
        self.transform = transform
        self.keys = [(*part, transform.kind) for part in parts]

    def forward(self, output: Tensor) -> Parts:
        return dict(zip(self.keys, self.transform(output).unbind(1), strict=True))


class _Keep(nn.Module):
    def __init__(self, field: int, kept: Sequence[str]) -> None:
        super().__init__()
        self.field, self.kept = field, kept

    def forward(self, parts: Parts) -> Parts:
        return {key: part / len(self.kept) for key, part in parts.items() if key[self.field] in self.kept}


class _PartLinear(nn.Module):
    def __init__(self, widths: Mapping[Key, int], outputs: int, *, zero: bool = False) -> None:
        super().__init__()
        self.places = {key: place for place, key in enumerate(widths)}
        layers = [nn.Linear(width, outputs) for width in widths.values()]
        self.weights = nn.ParameterList(
            nn.init.zeros_(each.weight) if zero else each.weight for each in layers
        )
        self.bias = nn.Parameter(nn.init.zeros_(layers[0].bias))

    def forward(self, parts: Parts) -> Tensor:
        total: Tensor = self.bias
        for key, part in parts.items():
            total = total.addmm(part, self.weights[self.places[key]].T)
        return total
