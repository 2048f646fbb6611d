import runpy
import subprocess
import sys
from contextlib import chdir
from functools import partial

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env
from stable_baselines3.common.callbacks import CheckpointCallback
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from riskzoo.evaluate import InputError, KeepVariables, MisaSAC, StateEncoder, linear_misa
from support import ROOT

QUICK = {"learning_starts": 30, "batch_size": 24, "buffer_size": 900, "device": "cpu", "seed": 0}
QUICK["policy_kwargs"] = {"net_arch": [32]}


class Aim(gymnasium.Env):
    """The reward is highest for an action equal to the first variable, which the second tracks."""

    action_space = spaces.Box(-1, 1, (1,))

    def __init__(self, gain, space=None):
        self.gain, self.observation_space = gain, space or spaces.Box(-9, 9, (2,))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.target, self.steps = self.np_random.uniform(-0.8, 0.8), 0
        return self.observe(), {}

    def step(self, action):
        self.steps += 1
        return self.observe(), -abs(float(action[0]) - self.target), self.steps == 4, False, {}

    def observe(self):
        if self.observation_space.shape != (2,):
            return self.observation_space.sample()
        return np.float32([self.target, self.gain * self.target])


def vector(*gains, space=None):
    return DummyVecEnv([partial(Aim, gain, space) for gain in gains])


def test_it_learns_a_policy_that_holds_where_the_gauge_is_reversed():
    settings = QUICK | {"learning_rate": 0.01, "gamma": 0.1, "ent_coef": 0.02, "batch_size": 64}
    model = MisaSAC("MlpPolicy", vector(0.5, 1, 3), misa={"hidden": 32, "learning_rate": 0.01}, **settings)
    model.learn(1200)
    (unseen := vector(-3)).seed(0)
    # Always answering 0 loses 1.6 in an episode.
    assert evaluate_policy(model, unseen, 30, warn=False)[0] > -0.6


@pytest.mark.parametrize(
    "space", [None, spaces.Box(0, 255, (12, 10, 3), np.uint8)], ids=["vectors", "images"]
)
def test_callbacks_logging_saving_and_further_learning(space, tmp_path):
    model = MisaSAC("CnnPolicy" if space else "MlpPolicy", vector(1, 2, space=space), **QUICK)
    model.learn(60, callback=CheckpointCallback(30, tmp_path), log_interval=None)
    assert {"misa/reward", "misa/adversary", "train/critic_loss"} <= set(model.logger.name_to_value)
    assert [file.name for file in tmp_path.iterdir()] == ["rl_model_60_steps.zip"]
    model.save(tmp_path / "model")
    seen = Aim(1, space).reset(seed=0)[0]
    for env in (None, vector(1, space=space), vector(1, 2, space=space)):
        loaded = MisaSAC.load(tmp_path / "model", env, device="cpu")
        assert loaded.predict(seen, deterministic=True)[0] == model.predict(seen, deterministic=True)[0]
    torch.testing.assert_close(loaded.objective.state_dict(), model.objective.state_dict())
    loaded.learn(40)
    before, after = (each.state_encoder for each in (model, loaded))
    assert torch.equal(before.standardise.mean, after.standardise.mean)
    assert not torch.equal(before.dynamics[0].weight, after.dynamics[0].weight)
    after.save(tmp_path / "encoder.safetensors")
    torch.testing.assert_close(
        StateEncoder.load(tmp_path / "encoder.safetensors").state_dict(), after.state_dict()
    )
    with pytest.raises(InputError, match="learnt in 2 environments, and now has 3"):
        MisaSAC.load(tmp_path / "model", vector(1, 2, 3, space=space)).learn(60)


def test_sac_never_moves_the_encoder_and_batches_keep_environments_and_ends(monkeypatch):
    model, batches = MisaSAC("MlpPolicy", vector(1, 2), **QUICK), []
    monkeypatch.setattr(model.objective, "step", lambda batch: batches.append(batch) or {})
    before = [each.clone() for each in model.state_encoder.parameters()]
    model.learn(80)
    assert all(map(torch.equal, before, model.state_encoder.parameters()))
    for batch in batches:
        gains = batch.observation[:, 1] / batch.observation[:, 0]
        assert gains.round().tolist() == [1] * (len(gains) // 2) + [2] * (len(gains) // 2)
    assert torch.cat([batch.done for batch in batches]).mean() == pytest.approx(1 / 4, abs=0.08)


def test_the_state_that_sac_sees_is_spread_out_and_moves_little():
    model = MisaSAC("MlpPolicy", vector(1, 2), **QUICK | {"learning_starts": 100}).learn(104)
    seen = torch.linspace(-0.8, 0.8, 20)[:, None].repeat(1, 2)
    before = model.state_encoder(seen)
    after = model.learn(100, reset_num_timesteps=False).state_encoder(seen)
    assert before.var(dim=0).mean() > 0.5 > 20 * (after - before).square().mean()


def test_a_normalising_wrapper_also_holds_for_the_encoder():
    env = VecNormalize(vector(100, 200, space=spaces.Box(-999, 999, (2,))))
    model = MisaSAC("MlpPolicy", env, **QUICK).learn(40)
    assert model.state_encoder.standardise.scale.max() < 2


@pytest.mark.parametrize(
    ("gains", "space", "options", "message"),
    [
        ([1], None, {}, "two or more environments"),
        ([1, 2], spaces.Box(0, 1, (12, 12, 3)), {}, "channels first"),
        ([1, 2], spaces.Discrete(3), {}, "Box of vectors"),
        ([1, 2], None, {"misa": {"latnet": 8}}, "latent"),
        ([1, 2], None, {"misa": {"reward_weight": -1}}, "0 or more"),
        ([1, 2], None, {"optimize_memory_usage": True}, "every next observation"),
        ([1, 2], None, {"policy_kwargs": {"share_features_extractor": False}}, "its own encoder"),
    ],
)
def test_what_cannot_work_is_refused_at_once(gains, space, options, message):
    with pytest.raises(InputError, match=message):
        MisaSAC("MlpPolicy", vector(*gains, space=space), **QUICK | options)


def test_the_wrapper_keeps_what_linear_misa_found():
    rng, env = np.random.default_rng(0), np.arange(600) % 2
    state = rng.normal(size=(600, 3)) + 3 * env[:, None] * [0, 0, 1]
    found = linear_misa(state, state + rng.normal(size=(600, 3)), state[:, 2] + rng.normal(size=600), env)
    plain, wrapped = gymnasium.make("Pendulum-v1"), KeepVariables(gymnasium.make("Pendulum-v1"), found)
    assert wrapped.reset(seed=0)[0].tolist() == plain.reset(seed=0)[0][2:].tolist()
    assert wrapped.observation_space == spaces.Box(-8, 8, (1,))
    with pytest.warns(UserWarning):  # Of the wrapper itself, and of the pendulum's range of actions.
        check_env(wrapped, skip_render_check=True)


@pytest.mark.parametrize(("variables", "message"), [([], "no variable"), ([2], "0 to 1"), ([True], "0 to 1")])
def test_the_wrapper_refuses_what_is_no_position(variables, message):
    with pytest.raises(InputError, match=message):
        KeepVariables(Aim(1), variables)


def test_without_the_extra_the_names_import_and_say_what_to_install():
    code = """
import sys, pytest
sys.modules["stable_baselines3"] = None
from riskzoo.evaluate import InputError, KeepVariables, MisaSAC
for use in (MisaSAC, MisaSAC.load, KeepVariables):
    print(pytest.raises(InputError, use, "anything").value)
"""
    assert (
        subprocess.check_output([sys.executable, "-P", "-c", code], text=True).count("pip install '.[rl]'")
        == 3
    )


@pytest.mark.slow
def test_the_example_swings_the_pendulum_up_at_an_unseen_gain(tmp_path):
    with chdir(tmp_path):
        assert runpy.run_path(str(ROOT / "examples/misa_pendulum.py"))["mean"] > -500
