"""SAC with and without MISA, judged by its return in environments that it never met.

    python benchmarks/misa_learner.py [--seeds 0 1 2 3 4]

A cart earns its position at every step, and its episode ends if it rolls over a ledge at 1. So it must hurry
to the ledge and brake there. The observation has the position, the velocity, and two noisy gauges of each,
whose gains differ by environment. A seed draws three environments to train in and ten to test in.
"""

import argparse
from functools import partial

import gymnasium
import numpy as np
import pandas as pd
from harness import in_processes
from stable_baselines3 import SAC
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv

from riskzoo import evaluate

HORIZON, UNSEEN, EPISODES, STEPS = 50, 10, 5, 9_000
START_SPREADS = (0.3, 0.1, 0.6)
SURVEYED_EPISODES, SURVEYED_STEPS = 150, 20
SETTINGS = {
    "learning_rate": 2e-3, "learning_starts": 600, "batch_size": 96, "buffer_size": STEPS, "gamma": 0.95,
    "tau": 0.02, "ent_coef": "auto_0.1", "policy_kwargs": {"net_arch": [64, 64]}, "device": "cpu",
}  # fmt: skip


class Ledge(gymnasium.Env):
    """The reward and the dynamics are linear, as `linear_misa` assumes."""

    observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (6,))
    action_space = gymnasium.spaces.Box(-1, 1, (1,))

    def __init__(self, gains, spread):
        self.gains, self.spread = gains, spread

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state, self.steps = self.np_random.uniform(-self.spread, self.spread, 2) * [1, 2], 0
        return self.observe(), {}

    def step(self, action):
        (position, velocity), noise = self.state, self.np_random.normal(0, [0.005, 0.05, 0.05])
        self.state = (
            np.array([max(-1, position + 0.1 * velocity), 0.8 * velocity + 0.5 * action[0]]) + noise[:2]
        )
        self.steps += 1
        return self.observe(), position + noise[2], bool(self.state[0] > 1), self.steps == HORIZON, {}

    def observe(self):
        gauges = self.gains * np.tile(self.state, 2) + self.np_random.normal(0, 0.05, 4)
        return np.float32([*self.state, *gauges])


def environments(seed):
    """The arguments of the training environments, and of the unseen ones."""
    rng = np.random.default_rng(seed)
    seen = [(rng.uniform(0.5, 1.5, 4), spread) for spread in START_SPREADS]
    return seen, [(rng.uniform(-1.5, 1.5, 4), START_SPREADS[0]) for _ in range(UNSEEN)]


def vectorised(arguments, variables, seed):
    def make(each):
        return evaluate.KeepVariables(Ledge(*each), variables)

    env = DummyVecEnv([partial(make, each) for each in arguments])
    env.seed(seed)
    return env


def found_by_linear_misa(seen, seed):
    """From as many steps as a learner gets. They are random pushes forward, so that states are far from 0."""
    rng, rows = np.random.default_rng([seed, 1]), []
    for code, arguments in enumerate(seen):
        env = Ledge(*arguments)
        env.reset(seed=int(rng.integers(2**31)))
        for _ in range(SURVEYED_EPISODES):
            now, _ = env.reset()
            for action in rng.uniform(0, 1, (SURVEYED_STEPS, 1)):
                then, reward, ended, *_ = env.step(action)
                rows.append((now, then, reward, code, action))
                now = then
                if ended:
                    break
    *arrays, action = map(np.array, zip(*rows, strict=True))
    return evaluate.linear_misa(*arrays, action=action).variables


METHODS = {
    "SAC on one": SAC,
    "SAC on all": SAC,
    "MisaSAC": evaluate.MisaSAC,
    "MisaSAC, no sparsity": partial(evaluate.MisaSAC, misa={"sparsity_weight": 0}),
    "MisaSAC, sparsity alone": partial(evaluate.MisaSAC, misa={"nuisance": 0, "adversary_weight": 0}),
    "linear wrapper": SAC,
    "SAC on the true state": SAC,
}


def run(seed, method):
    (seen, unseen), variables = environments(seed), range(6)
    if method == "SAC on one":
        seen = seen[:1] * len(seen)
    elif method == "linear wrapper":
        variables = found_by_linear_misa(seen, seed) or variables
    elif method == "SAC on the true state":
        variables = (0, 1)
    model = METHODS[method]("MlpPolicy", vectorised(seen, variables, seed), seed=seed, **SETTINGS).learn(
        STEPS
    )
    returns = {
        name: evaluate_policy(
            model, vectorised(group, variables, 1000 + seed), EPISODES * UNSEEN, warn=False
        )[0]
        for name, group in (("unseen", unseen), ("seen", seen))
    }
    print(
        seed, method, tuple(variables), *(f"{value:.1f}" for value in returns.values()), sep="\t", flush=True
    )
    return {"method": method, **returns}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5))
    results = in_processes(run, [(seed, method) for seed in parser.parse_args().seeds for method in METHODS])
    table = pd.DataFrame(results).groupby("method", sort=False).agg(["mean", "sem"])
    unseen = table["unseen", "mean"] - table["unseen", "mean"]["SAC on all"]
    table["unseen", "gap closed"] = unseen / unseen["SAC on the true state"]
    print(table.round(2).to_string())
