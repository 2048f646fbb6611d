import copy
import math
import random
from collections import Counter

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

from riskzoo.evaluate import InputError
from riskzoo.evaluate.selection import Edge, SearchSpace, darts_tse, rank_candidates, train_supernet
from riskzoo.evaluate.selection.training_speed.oneshot import METHODS, draw

CALLS = []


class Spy(nn.Module):
    """Notes each call in CALLS, which copies of it share."""

    def __init__(self, name):
        super().__init__()
        self.name = name

    def forward(self, x):
        CALLS.append((self.name, x.detach().clone()))
        return x


class Apply(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


@pytest.fixture(autouse=True)
def _fresh():
    CALLS.clear()
    torch.manual_seed(0)


def sgd(parameters):
    return torch.optim.SGD(parameters, lr=0.1)


def noise(count, rows=8):
    return [(torch.randn(rows, 4), torch.randint(3, (rows,))) for _ in range(count)]


def spied():
    edges = {e: Edge(i, i + 1, {op: Spy(e + op) for op in "123"}) for i, e in enumerate("ab")}
    return SearchSpace(edges | {"head": Edge(2, 3, {"linear": nn.Linear(4, 3)})})


def stateful():
    return SearchSpace(
        {
            "norm": Edge(0, 1, {"batch": nn.BatchNorm1d(4), "dropout": nn.Dropout(0.3)}),
            "head": Edge(1, 2, {"one": nn.Linear(4, 3), "two": nn.Linear(4, 3)}),
        }
    )


def unchanged(module, state):
    return all(torch.equal(value, state[key]) for key, value in module.state_dict().items())


def test_fairnas_runs_each_operation_once_per_edge_per_step():
    batches = noise(20)
    train_supernet(spied(), batches, method="fairnas")
    assert len(CALLS) == 20 * 6
    pairs = set()
    for step, (inputs, _) in enumerate(batches):
        names, seen = zip(*CALLS[6 * step : 6 * step + 6], strict=True)
        assert sorted(names) == ["a1", "a2", "a3", "b1", "b2", "b3"]
        assert all(torch.equal(each, inputs) for each in seen)
        pairs |= set(zip(names[::2], names[1::2], strict=True))
    assert len(pairs) == 9  # The edges' permutations are independent.


@given(st.lists(st.integers(1, 7), min_size=1, max_size=4), st.integers(0, 999))
def test_fairnas_is_as_even_as_uneven_edges_allow(sizes, seed):
    options = {str(edge): [str(k) for k in range(size)] for edge, size in enumerate(sizes)}
    choices = draw(options, "fairnas", random.Random(seed))
    assert len(choices) == max(sizes)
    for edge, names in options.items():
        uses = Counter(choice[edge] for choice in choices)
        assert sorted(uses) == names
        assert max(uses.values()) - min(uses.values()) <= 1


@pytest.mark.parametrize(("method", "paths"), [("randnas", 1), ("multipaths", 3), ("fairnas", 3)])
def test_every_method_draws_operations_equally_often(method, paths):
    rng = random.Random(0)
    choices = [c for _ in range(1000) for c in draw({"a": "xyz", "b": "uv"}, method, rng)]
    assert len(choices) == 1000 * paths
    for count in Counter((c["a"], c["b"]) for c in choices).values():
        assert count / len(choices) == pytest.approx(1 / 6, abs=0.04)


def test_a_step_follows_the_mean_gradient_of_its_candidates():
    layers = {name: nn.Linear(4, 3) for name in "ab"}
    [(x, y)] = batches = noise(1)
    trained = train_supernet(SearchSpace({"head": Edge(0, 1, layers)}), batches, optimizer=sgd)
    for name, layer in layers.items():
        [gradient] = torch.autograd.grad(nn.functional.cross_entropy(layer(x), y), layer.weight)
        weight = next(trained.build({"head": name}).parameters())
        torch.testing.assert_close(weight, layer.weight - 0.1 * gradient / 2)


def test_the_score_is_the_sum_of_losses_before_each_update():
    layer, batches = nn.Linear(4, 3), noise(3)
    [ranked] = rank_candidates(SearchSpace({"head": Edge(0, 1, {"a": layer})}), batches, steps=5)
    adam, total = torch.optim.Adam(layer.parameters(), lr=1e-3), 0.0
    for x, y in [*batches, *batches[:2]]:
        loss = nn.functional.cross_entropy(layer(x), y)
        total += loss.item()
        adam.zero_grad()
        loss.backward()
        adam.step()
    assert ranked.tse == pytest.approx(total, rel=1e-6)


def test_scoring_leaves_the_supernet_and_the_random_state_unchanged():
    batches = noise(6)
    supernet = train_supernet(stateful(), batches).eval()
    state, randomness = copy.deepcopy(supernet.state_dict()), torch.get_rng_state()
    rank_candidates(supernet, batches, steps=6)
    assert unchanged(supernet, state)
    assert all(p.grad is None for p in supernet.parameters())
    assert not any(module.training for module in supernet.modules())
    assert torch.equal(torch.get_rng_state(), randomness)


def test_a_score_does_not_depend_on_the_candidates_before_it():
    space, batches = stateful(), noise(6)
    together = rank_candidates(space, batches, steps=6)
    assert len(together) == 4
    for ranked in together:
        assert rank_candidates(space, batches, candidates=[ranked.choice], steps=6) == [ranked]


def test_every_candidate_sees_the_same_batches_of_a_shuffling_loader():
    loader = DataLoader(TensorDataset(*noise(1, rows=24)[0]), batch_size=8, shuffle=True)
    assert len(rank_candidates(spied(), loader, steps=5)) == 9
    seen = torch.stack([x for name, x in CALLS if name[0] == "a"]).reshape(9, 5, 8, 4)
    assert (seen == seen[0]).all()
    assert not torch.equal(seen[0, 0], seen[0, 1])


def test_a_diverged_candidate_ranks_last_and_one_without_weights_is_scored():
    broken = nn.Sequential(nn.Linear(4, 4), Apply(lambda x: x * math.nan))
    space = SearchSpace({"op": Edge(0, 1, {"nan": broken, "skip": nn.Identity()})})
    batches = noise(2)
    first, last = rank_candidates(space, batches, steps=2)
    assert (last.choice, last.tse) == ({"op": "nan"}, math.inf)
    assert first.tse == pytest.approx(sum(nn.functional.cross_entropy(x, y).item() for x, y in batches))
    with pytest.raises(InputError, match=r"'op': 'nan'.* is nan"):
        train_supernet(space, batches)
    with pytest.raises(InputError, match="diverged"):
        darts_tse(space, batches, rounds=1, steps=2)


def planted(seed):
    """Only the magnitudes of one group of columns tell the class. The seed moves both answers."""
    torch.manual_seed(seed)
    group = seed % 3
    x = torch.randn(30, 32, 12)
    y = x[..., 4 * group : 4 * group + 3].abs().argmax(2)
    shapes = [
        ("abs", lambda v: 2 * v.abs() - 1.6),
        ("relu", lambda v: 2 * v.relu() - 0.8),
        ("same", lambda v: v),
    ]
    random.Random(seed).shuffle(shapes)
    space = SearchSpace(
        {
            "columns": Edge(0, 1, {str(g): Apply(lambda v, g=g: v[:, 4 * g : 4 * g + 4]) for g in range(3)}),
            "shape": Edge(1, 2, {name: Apply(function) for name, function in shapes}),
            "head": Edge(2, 3, {"linear": nn.Linear(4, 3)}),
        }
    )
    return space, list(zip(x, y, strict=True)), {"columns": str(group), "shape": "abs"}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("method", METHODS)
def test_one_shot_search_finds_the_planted_operations(method, seed):
    space, batches, answer = planted(seed)
    supernet = train_supernet(space, batches, method=method, epochs=2, optimizer=sgd, seed=seed)
    assert rank_candidates(supernet, batches, steps=20, optimizer=sgd)[0].choice == answer


@pytest.mark.parametrize("seed", range(3))
def test_darts_finds_the_planted_operations(seed):
    space, batches, answer = planted(seed)
    assert darts_tse(space, batches, steps=30, optimizer=sgd).choice == answer


def test_darts_matches_the_algorithm_written_out():
    """With momentum, so that a failure to take back the optimiser's state would show."""
    layers = {name: nn.Linear(4, 3) for name in "ab"}
    batches = noise(6)
    found = darts_tse(
        SearchSpace({"head": Edge(0, 1, layers)}),
        batches,
        rounds=3,
        steps=2,
        rate=0.3,
        optimizer=lambda parameters: torch.optim.SGD(parameters, lr=0.5, momentum=0.9),
    )

    a = torch.zeros(2, requires_grad=True)
    adam = torch.optim.Adam([a], lr=0.3, betas=(0.5, 0.999), weight_decay=1e-3)

    def unroll(weights, velocity, window):
        total = torch.zeros(2)
        for x, y in window:
            weights = [w.detach().requires_grad_() for w in weights]
            mix = a.softmax(0)
            logits = mix[0] * (x @ weights[0].T + weights[1]) + mix[1] * (x @ weights[2].T + weights[3])
            direct, *rest = torch.autograd.grad(nn.functional.cross_entropy(logits, y), [a, *weights])
            velocity = [0.9 * v + g for v, g in zip(velocity, rest, strict=True)]
            weights = [w - 0.5 * v for w, v in zip(weights, velocity, strict=True)]
            total += direct
        return weights, velocity, total

    weights, velocity = [p for layer in layers.values() for p in layer.parameters()], [0.0] * 4
    for start in (0, 2, 4):
        a.grad = unroll(weights, velocity, batches[start : start + 2])[2]
        adam.step()
        weights, velocity, _ = unroll(weights, velocity, batches[start : start + 2])
    assert list(found.shares["head"].values()) == pytest.approx(a.softmax(0).tolist(), abs=1e-6)


def test_training_and_darts_are_seeded_and_leave_the_space_unchanged():
    space, batches = stateful(), noise(4)
    state = copy.deepcopy(space.state_dict())
    trained = train_supernet(space, batches, method="randnas", seed=1).state_dict()
    assert unchanged(train_supernet(space, batches, method="randnas", seed=1), trained)
    assert not unchanged(train_supernet(space, batches, method="randnas", seed=2), trained)
    with torch.no_grad():
        assert darts_tse(space, batches, rounds=2, steps=3) == darts_tse(space, batches, rounds=2, steps=3)
    assert unchanged(space, state)


def test_darts_has_nothing_to_choose_in_a_fixed_network():
    assert darts_tse(stateful().build({"norm": "batch", "head": "one"}), noise(1)).choice == {}


@pytest.mark.parametrize(
    ("search", "options", "message"),
    [
        (train_supernet, {"method": "fair"}, "Use one of: fairnas, multipaths, randnas"),
        (train_supernet, {"epochs": 0}, "epochs is 0"),
        (rank_candidates, {"steps": 0}, "steps is 0"),
        (rank_candidates, {"candidates": 0}, "0 candidates"),
        (darts_tse, {"rounds": 0}, "rounds is 0"),
        (darts_tse, {"rate": 0}, "rate is 0"),
    ],
)
def test_bad_settings_are_refused(search, options, message):
    with pytest.raises(InputError, match=message):
        search(stateful(), noise(1), **options)


@pytest.mark.parametrize("search", [train_supernet, rank_candidates, darts_tse])
def test_bad_batches_and_spaces_without_weights_are_refused(search):
    with pytest.raises(InputError, match="Nothing to train on"):
        search(stateful(), [])
    with pytest.raises(InputError, match="pair of tensors"):
        search(stateful(), [torch.zeros(2, 4)])
    with pytest.raises(InputError, match="nothing to train"):
        search(SearchSpace({"op": Edge(0, 1, {"a": nn.ReLU(), "b": nn.Tanh()})}), noise(1))
