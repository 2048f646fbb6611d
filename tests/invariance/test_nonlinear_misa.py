import copy
import runpy

import numpy as np
import pytest
import torch
from sklearn.linear_model import LinearRegression, LogisticRegression

from riskzoo.evaluate import InputError, StateEncoder, nonlinear_misa
from riskzoo.evaluate.causal.networks import PerEnvironment
from riskzoo.evaluate.causal.transitions import Transitions, mean_and_spread
from support import ROOT

SMALL = {"latent": 6, "nuisance": 6, "hidden": 32, "batch_size": 64, "learning_rate": 0.01, "device": "cpu"}


def world(rows=900, seed=0):
    """Features that mix a shared state with a nuisance, which differs by environment."""
    rng, env = np.random.default_rng(seed), np.arange(rows) % 3
    mixing = np.random.default_rng(99).normal(size=(4, 10))
    state, action = rng.normal(size=(rows, 2)), rng.integers(-1, 2, rows)
    centre = np.array([[3, 0], [-3, 0], [0, 4]])[env]
    nuisance, following = rng.normal(size=(rows, 2)), state[:, ::-1] + action[:, None]
    arrays = {
        "observation": np.hstack([state, centre + nuisance]) @ mixing + 50,
        "next_observation": np.hstack([following, centre + (env[:, None] - 1) * nuisance]) @ mixing + 50,
        "reward": 100 + 10 * following[:, 0],
        "env": env,
        "action": action,
    }
    return arrays, state


@pytest.fixture(scope="module")
def trained():
    return nonlinear_misa(**world()[0], **SMALL, steps=700)


def encode(model, arrays):
    with torch.no_grad():
        return model(torch.tensor(arrays["observation"])).numpy()


def test_keeps_the_shared_state_and_drops_the_environment(trained):
    arrays, state = world(seed=1)
    plain = nonlinear_misa(**world()[0], **SMALL | {"nuisance": 0}, adversary_weight=0, steps=300)
    ours, theirs = encode(trained, arrays), encode(plain, arrays)
    # The first state variable reaches the reward only after two steps, so it needs the consistency term.
    assert all(LinearRegression().fit(ours, truth).score(ours, truth) > 0.8 for truth in state.T)
    guessed = [LogisticRegression().fit(z, arrays["env"]).score(z, arrays["env"]) for z in (ours, theirs)]
    assert guessed[0] < 0.5
    assert guessed[1] > 0.9


def test_predicts_the_reward_in_its_own_unit(trained):
    arrays, _ = world(seed=1)
    guess = trained.predict_reward(torch.tensor(arrays["observation"]), torch.tensor(arrays["action"]))
    assert np.square(guess.detach().numpy() - arrays["reward"]).mean() < 0.03 * arrays["reward"].var()
    with pytest.raises(InputError, match="trained with actions"):
        trained.predict_reward(torch.tensor(arrays["observation"]))


def test_records_its_losses(trained):
    assert {name: len(values) for name, values in trained.losses.items()} == dict.fromkeys(
        ["dynamics", "reward", "consistency", "entropy", "adversary"], 700
    )
    # Only a nuisance part with dynamics of its own in each environment can get this low.
    assert np.mean(trained.losses["dynamics"][-50:]) < 0.03
    assert np.mean(trained.losses["entropy"][-50:]) == pytest.approx(np.log(3), abs=0.05)


def test_is_an_ordinary_module(trained, tmp_path):
    x = torch.tensor(world()[0]["observation"][:4]).float()
    other = nonlinear_misa(**world(seed=5)[0], **SMALL, steps=1)
    torch.save(trained.state_dict(), tmp_path / "encoder.pt")
    other.load_state_dict(torch.load(tmp_path / "encoder.pt", weights_only=True))
    assert torch.equal(other(x), trained(x))
    assert not trained.training
    policy = torch.nn.Sequential(copy.deepcopy(trained), torch.nn.Linear(6, 1))
    policy(x).sum().backward()
    assert next(policy.parameters()).grad.any()


def test_is_saved_and_loaded_without_its_data(trained, tmp_path):
    trained.save(file := tmp_path / "encoder.safetensors")
    loaded, arrays = StateEncoder.load(file), world(seed=1)[0]
    given = torch.tensor(arrays["observation"]), torch.tensor(arrays["action"])
    assert torch.equal(loaded.predict_reward(*given), trained.predict_reward(*given))
    assert (loaded.losses, loaded.training) == (trained.losses, False)
    whole = file.read_bytes()
    for content in (whole[:-40] + bytes(40), whole[:-40], b"notes"):
        file.write_bytes(content)
        with pytest.raises(InputError, match="Cannot read"):
            StateEncoder.load(file)
    with pytest.raises(InputError, match="exists and is no saved state encoder"):
        trained.save(file)


def test_what_follows_the_end_of_an_episode_is_not_learnt():
    arrays, done = world()[0], np.arange(900) % 5 == 0
    reset = arrays | {"next_observation": np.where(done[:, None], 7, arrays["next_observation"])}
    a, b, c = (
        encode(nonlinear_misa(**given, **SMALL, steps=5, done=ends), arrays)
        for given, ends in ((arrays, done), (reset, done), (reset, None))
    )
    assert np.array_equal(a, b)
    assert not np.allclose(b, c)


def test_the_seed_decides_and_the_callers_state_is_kept():
    arrays, before = world()[0], torch.get_rng_state()
    with torch.no_grad():
        a, b, c = (encode(nonlinear_misa(**arrays, **SMALL, steps=3, seed=s), arrays) for s in (0, 0, 1))
    assert np.array_equal(a, b)
    assert not np.allclose(a, c)
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.parametrize("shape", [(3, 16, 16), (1, 9, 22), (9, 7, 5), (3, 2, 2)])
@pytest.mark.parametrize("action", [None, np.linspace(0, 1, 40).reshape(20, 2)])
def test_images_of_any_shape_as_bytes_or_floats(shape, action):
    images = np.random.default_rng(0).integers(256, size=(2, 20, *shape), dtype=np.uint8)
    states = []
    for pair in (images, images / 255):
        model = nonlinear_misa(*pair, np.arange(20), np.arange(20) % 2, action=action, **SMALL, steps=1)
        states.append(encode(model, {"observation": pair[0]}))
    assert states[0].shape == (20, 6)
    np.testing.assert_allclose(*states, atol=0.02)


def test_a_huge_offset_changes_nothing():
    arrays = world()[0]
    moved = arrays | {name: arrays[name] + 1e9 for name in ("observation", "next_observation", "reward")}
    states = [encode(nonlinear_misa(**given, **SMALL, steps=3), given) for given in (arrays, moved)]
    np.testing.assert_allclose(*states, atol=1e-2)


def test_standardises_by_channel_and_leaves_constants_alone():
    images = np.random.default_rng(0).normal(5, 2, (30, 2, 4, 4))
    images[:, 1] = 0.1
    mean, spread = mean_and_spread(images)
    np.testing.assert_allclose(mean.ravel(), [images[:, 0].mean(), 0.1])
    np.testing.assert_allclose(spread.ravel(), [images[:, 0].std(), 0])


@pytest.mark.parametrize("size", [2, 12])
def test_batches_balance_unequal_environments(size):
    env = np.repeat([0, 1, 2], [5, 50, 500])
    data = Transitions.of(env[:, None], env[:, None], env, env, None, alone=False)
    groups, observation, *_ = data.draw(size, np.random.default_rng(0), torch.device("cpu"))
    assert len(set(groups.tolist())) == min(size, 3)
    assert observation[:, 0].tolist() == groups.repeat_interleave(size // len(groups)).tolist()


def test_each_environment_has_dynamics_of_its_own():
    network = PerEnvironment(3, 4, 8, 2)
    network(torch.randn(2, 5, 4), torch.tensor([2, 0])).sum().backward()
    assert all(p.grad.flatten(1).any(dim=1).tolist() == [True, False, True] for p in network.parameters())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"env": np.zeros(900)}, "one environment"),
        ({"env": [0] * 898 + [1] * 2}, "Too few rows to test in environment '1'"),
        ({"observation": np.ones((900, 16, 16, 3))}, "channels first"),
        ({"observation": np.ones((900, 9))}, "the same in both"),
        ({"next_observation": np.full((900, 10), np.nan)}, "next_observation holds nan at row 0"),
        ({"reward": np.ones(900)}, "reward is constant"),
        ({"done": np.arange(900)}, "True or False"),
        ({"steps": 0}, "must both be positive"),
        ({"latent": 1}, "3 dimensions or more"),
        ({"adversary_weight": -1}, "0 or more"),
        ({"learning_rate": 1e30}, "diverged"),
    ],
)
def test_bad_input_names_its_cause(change, message):
    with pytest.raises(InputError, match=message):
        nonlinear_misa(**world()[0] | SMALL | {"steps": 5} | change)


@pytest.mark.slow
def test_a_policy_cloned_on_it_controls_an_unseen_background(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    task = runpy.run_path(str(ROOT / "benchmarks/misa_control.py"))
    figures = task["run"](0, "MISA")
    still = task["mean_return"](lambda _, position: 0 * position, task["backgrounds_of"](0)[1], 0)
    assert figures["reward error, seen"] < 2
    assert figures["return, unseen"] > still / 2
