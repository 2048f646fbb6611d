"""A search space: a graph whose edges each choose one of several torch modules."""

import copy
import itertools
import math
import random
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from torch import Tensor, nn

from ...errors import InputError, listing

Choice = Mapping[str, str]
"""A candidate: for each edge, the name of its operation."""


@dataclass(frozen=True)
class Edge:
    """Applies one of `operations`, modules by name, to the node `source` and adds the result to `target`.

    A node is any number or string. A single operation makes a fixed part of the network, such as a stem.
    """

    source: Hashable
    target: Hashable
    operations: Mapping[str, nn.Module]


class SearchSpace(nn.Module):
    """A graph of named edges, and the weights of all their operations: a supernet.

    The graph has one input node, one output node and no cycle. A node is the sum of the edges that enter
    it. Its value is a tensor, or a dict of tensors in which a missing key counts as zero, so that
    operations can select different parts of their input. Each edge gets its own copy of its modules.

    >>> space = SearchSpace({
    ...     "hidden": Edge(0, 1, {"linear": nn.Linear(8, 32)}),
    ...     "activation": Edge(1, 2, {"relu": nn.ReLU(), "tanh": nn.Tanh()}),
    ...     "output": Edge(2, 3, {"linear": nn.Linear(32, 10)}),
    ... })
    >>> model = space.build({"activation": "tanh"})

    Attributes:
        options: The names of each edge's operations.
    """

    def __init__(self, edges: Mapping[str, Edge]) -> None:
        super().__init__()
        _check(edges)
        self._wiring = _in_order(edges)
        self.options = {name: tuple(edge.operations) for name, edge in edges.items()}
        # Lists, since a ModuleDict refuses names such as "conv.3" and "train".
        self.edges = nn.ModuleList(
            nn.ModuleList(copy.deepcopy(list(edges[name].operations.values()))) for name in self._wiring
        )
        for module in self.modules():
            # Working in place would change a node for the other operations that read it.
            if getattr(module, "inplace", False):
                module.inplace = False  # type: ignore[assignment]

    @property
    def size(self) -> int:
        """The number of candidates."""
        return math.prod(map(len, self.options.values()))

    def forward(self, inputs: Any, choice: Mapping[str, str | Tensor] | None = None) -> Any:
        """The output of a candidate. In place of a name, a tensor of weights mixes an edge's operations."""
        nodes: dict[Hashable, Any] = {}
        for name, (source, target) in self._wiring.items():
            value, operations = nodes.setdefault(source, inputs), self._operations(name)
            chosen = (choice or {}).get(name)
            if isinstance(chosen, Tensor):
                terms = [_scale(op(value), weight) for op, weight in zip(operations, chosen, strict=True)]
            else:
                terms = [operations[self._position(name, chosen)](value)]
            for term in terms:
                nodes[target] = _add(nodes[target], term, name) if target in nodes else term
        return nodes[target]

    def candidates(self, most: int, *, seed: int = 0) -> list[dict[str, str]]:
        """Every candidate, or `most` different ones drawn uniformly. Fixed edges are left out of each."""
        if most < 1:
            raise InputError(f"Cannot search among {most} candidates. Ask for 1 or more.")
        free = {name: names for name, names in self.options.items() if len(names) > 1}
        if self.size <= most:
            return [dict(zip(free, picks, strict=True)) for picks in itertools.product(*free.values())]
        rng = random.Random(seed)
        drawn: dict[tuple[str, ...], None] = {}
        while len(drawn) < most:
            drawn[tuple(rng.choice(names) for names in free.values())] = None
        return [dict(zip(free, picks, strict=True)) for picks in drawn]

    def build(self, choice: Choice) -> "SearchSpace":
        """One candidate as a module of its own, `model(inputs)`, with a copy of its present weights."""
        if unknown := [name for name in choice if name not in self.options]:
            raise InputError(f"The space has no edge {listing(unknown)}. It has {listing(self.options, 20)}.")
        edges = {}
        for name, ends in self._wiring.items():
            position = self._position(name, choice.get(name))
            edges[name] = Edge(*ends, {self.options[name][position]: self._operations(name)[position]})
        return SearchSpace(edges)

    def _operations(self, edge: str) -> Any:
        return self.edges[list(self._wiring).index(edge)]

    def _position(self, edge: str, operation: str | None) -> int:
        names = self.options[edge]
        if operation is None and len(names) == 1:
            return 0
        if operation not in names:
            problem = "needs an operation" if operation is None else f"has no operation {operation!r}"
            raise InputError(f"Edge {edge!r} {problem}. Choose one of: {', '.join(names)}.")
        return names.index(operation)


def _check(edges: Mapping[str, Edge]) -> None:
    if not (isinstance(edges, Mapping) and edges and all(isinstance(e, Edge) for e in edges.values())):
        raise InputError("A search space is a dict of one or more edges: {'name': Edge(0, 1, {...})}.")
    for name, edge in edges.items():
        named = edge.operations.items() if isinstance(edge.operations, Mapping | nn.ModuleDict) else ()
        if not named or not all(isinstance(key, str) and isinstance(op, nn.Module) for key, op in named):
            raise InputError(
                f"Give edge {name!r} one or more torch modules by name, such as {{'skip': nn.Identity()}}."
            )


def _in_order(edges: Mapping[str, Edge]) -> dict[str, tuple[Hashable, Hashable]]:
    """Each edge's source and target, with every edge after all those that enter its source."""
    graph: TopologicalSorter[Hashable] = TopologicalSorter()
    for edge in edges.values():
        graph.add(edge.target, edge.source)
    try:
        nodes = list(graph.static_order())
    except CycleError as error:
        raise InputError(f"The nodes {listing(error.args[1])} form a cycle. Remove an edge of it.") from None
    for role, side in (("input", "target"), ("output", "source")):
        inner = {getattr(edge, side) for edge in edges.values()}
        if len(ends := [node for node in nodes if node not in inner]) > 1:
            raise InputError(f"The nodes {listing(ends)} are all {role}s. Join them, so that just one is.")
    names = sorted(edges, key=lambda name: nodes.index(edges[name].target))
    return {name: (edges[name].source, edges[name].target) for name in names}


def _scale(value: Any, weight: Tensor) -> Any:
    return {key: weight * part for key, part in value.items()} if isinstance(value, dict) else weight * value


def _add(total: Any, term: Any, edge: str) -> Any:
    if isinstance(total, dict):
        return total | term | {key: _add(total[key], term[key], edge) for key in total if key in term}
    if total.shape != term.shape:
        raise InputError(
            f"Edge {edge!r} adds shape {tuple(term.shape)} to a node of shape {tuple(total.shape)}. "
            "Make every operation that enters a node give the same shape."
        )
    return total + term
