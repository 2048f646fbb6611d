"""Swing a pendulum up with MisaSAC, beside gauges that read differently in each environment.

Needs the extra `rl`, and takes about two minutes.
"""

from functools import partial

import gymnasium
import numpy as np
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

from riskzoo import evaluate


def pendulum(gain):
    """The observation gains a copy of itself, multiplied by the gain."""
    space = gymnasium.spaces.Box(-np.inf, np.inf, (6,))
    env = gymnasium.make("Pendulum-v1")
    return gymnasium.wrappers.TransformObservation(env, lambda seen: np.hstack([seen, gain * seen]), space)


def environments(*gains):
    return VecMonitor(DummyVecEnv([partial(pendulum, gain) for gain in gains]))


settings = {"learning_rate": 2e-3, "gamma": 0.98, "tau": 0.02, "policy_kwargs": {"net_arch": [64, 64]}}
model = evaluate.MisaSAC("MlpPolicy", environments(0.5, 1.0, 2.0), learning_starts=1200, seed=0, **settings)
model.learn(12_000)
model.state_encoder.save("encoder.safetensors")

for gain in (1.0, -2.0):
    mean, _ = evaluate_policy(model, environments(gain))
    print(f"Return with a gain of {gain}: {mean:.0f}. Random actions get about -1200.")
