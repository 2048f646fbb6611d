"""Nonlinear MISA beside plain training, on a control task seen against backgrounds that it never met.

    python benchmarks/misa_control.py [--ablations] [--seeds 0 1 2 3 4]

A white dot on a 16 x 16 image moves by its action, and is paid for ending near the centre. Each environment
has a background of its own: drifting stripes with their own two colours, direction and speed. A seed draws
three backgrounds to train on and ten to test on. Every method gets the same number of random transitions.
`--ablations` changes one thing at a time, on other seeds.
"""

import argparse
import itertools
from dataclasses import dataclass, replace
from unittest import mock

import numpy as np
import pandas as pd
import torch
from harness import in_processes
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPRegressor

from riskzoo import evaluate
from riskzoo.evaluate.causal.objective import MisaObjective

SIDE, SPEED, HORIZON = 16, 0.2, 12
SEEN, UNSEEN, TRANSITIONS, EPISODES = 3, 10, 6_000, 50
TRAINING = {"latent": 16, "hidden": 64, "steps": 1_500, "batch_size": 48}
PLAIN = {"nuisance": 0, "adversary_weight": 0}
METHODS = {
    "MISA": (SEEN, {}),
    "MISA, no consistency": (SEEN, {"consistency_weight": 0}),
    "plain, one environment": (1, PLAIN),
    "plain, all environments": (SEEN, PLAIN),
    "reward alone, all environments": (SEEN, PLAIN | {"reward_weight": 1e4}),
}
ABLATIONS = {
    "MISA": (SEEN, {}),
    "plain, all environments": (SEEN, PLAIN),
    "no adversary": (SEEN, {"adversary_weight": 0}),
    "adversary at 1": (SEEN, {"adversary_weight": 1}),
    "adversary rising to 1": (SEEN, {"rises": True}),
    "no nuisance": (SEEN, {"nuisance": 0}),
    "nuisance of 64": (SEEN, {"nuisance": 64}),
    "MISA, 10 environments": (10, {}),
    "plain, 10 environments": (10, PLAIN),
    "MISA, 24 environments": (24, {}),
    "plain, 24 environments": (24, PLAIN),
}
GRID = np.stack(np.meshgrid(*[np.linspace(-1.2, 1.2, SIDE)] * 2), axis=-1)


@dataclass(frozen=True)
class Background:
    colours: np.ndarray
    wave: np.ndarray
    drift: float

    @classmethod
    def draw(cls, rng):
        return cls(rng.uniform(0, 0.7, (2, 3, 1, 1)), rng.normal(0, 3, 2), rng.uniform(-1, 1))

    def render(self, position, phase):
        stripes = 0.5 + 0.5 * np.sin(GRID @ self.wave + phase[:, None, None, None])
        behind = stripes * self.colours[0] + (1 - stripes) * self.colours[1]
        dot = np.exp(-np.square(GRID - position[:, None, None]).sum(axis=-1) / (2 * 0.2**2))[:, None]
        return (dot + (1 - dot) * behind).astype(np.float32)


def move(position, action):
    """The next position, and the reward."""
    position = np.clip(position + SPEED * np.clip(action, -1, 1), -1, 1)
    return position, -np.linalg.norm(position, axis=1)


def expert(position):
    return np.clip(-position / SPEED, -1, 1)


def collect(backgrounds, count, rng):
    """Random actions from random positions, shared equally among the backgrounds."""
    position, action = rng.uniform(-1, 1, (2, count, 2))
    following, reward = move(position, action)
    phase, env = rng.uniform(0, 2 * np.pi, count), np.arange(count) % len(backgrounds)
    image, next_image = np.empty((2, count, 3, SIDE, SIDE), np.float32)
    for code, background in enumerate(backgrounds):
        rows = env == code
        image[rows] = background.render(position[rows], phase[rows])
        next_image[rows] = background.render(following[rows], phase[rows] + background.drift)
    return {
        "image": image,
        "next_image": next_image,
        "action": action,
        "reward": reward,
        "env": env,
        "position": position,
        "following": following,
    }


def mean_return(policy, backgrounds, seed):
    """`policy` takes images and the true positions, at which only the expert looks."""
    rng, total = np.random.default_rng(seed), 0.0
    for background in backgrounds:
        position, phase = rng.uniform(-1, 1, (EPISODES, 2)), rng.uniform(0, 2 * np.pi, EPISODES)
        for step in range(HORIZON):
            image = background.render(position, phase + step * background.drift)
            position, reward = move(position, policy(image, position))
            total += reward.mean()
    return total / len(backgrounds)


@torch.no_grad()
def judge(model, train, backgrounds, seed):
    """Errors as a percentage of the variance, and the return of a policy cloned from the expert.

    Latent spaces differ between methods, so the dynamics are judged by the true next position, through a
    linear read-out of the predicted latent state that is fitted on the training transitions.
    """

    def encode(image):
        return model(torch.from_numpy(image))

    def advance(data):
        return model.advance(encode(data["image"]), torch.from_numpy(data["action"])).numpy()

    def unexplained(predicted, truth):
        return 100 * np.square(predicted - truth).mean() / truth.var(axis=0).mean()

    read_out = Ridge().fit(advance(train), train["following"])
    clone = MLPRegressor(hidden_layer_sizes=(32,), learning_rate_init=0.01, tol=1e-3, random_state=seed)
    clone.fit(encode(train["image"]).numpy(), expert(train["position"]))
    figures = {}
    for name, group in backgrounds.items():
        test = collect(group, 2_000, np.random.default_rng([seed, 2]))
        reward = model.predict_reward(torch.from_numpy(test["image"]), torch.from_numpy(test["action"]))
        figures[f"reward error, {name}"] = unexplained(reward.numpy(), test["reward"])
        figures[f"dynamics error, {name}"] = unexplained(read_out.predict(advance(test)), test["following"])
        figures[f"return, {name}"] = mean_return(lambda x, _: clone.predict(encode(x).numpy()), group, seed)
    return figures


def backgrounds_of(seed, environments=SEEN):
    """Those to train on, and the unseen ones, which are the same for any number of the former."""
    rng = np.random.default_rng(seed)
    drawn = [Background.draw(rng) for _ in range(UNSEEN + max(SEEN, environments))]
    return (drawn[:SEEN] + drawn[SEEN + UNSEEN :])[:environments], drawn[SEEN : SEEN + UNSEEN]


def learn(train, seed, rises=False, **settings):
    """With `rises`, the adversary's weight goes from 0 to 1 in the course of training."""
    arrays = (train[name] for name in ("image", "next_image", "reward", "env"))
    weights, step = iter(np.linspace(0, 1, TRAINING["steps"])), MisaObjective.step

    def rising_step(objective, batch):
        objective.settings = replace(objective.settings, adversary_weight=next(weights))
        return step(objective, batch)

    with mock.patch.object(MisaObjective, "step", rising_step if rises else step):
        return evaluate.nonlinear_misa(*arrays, action=train["action"], seed=seed, **TRAINING | settings)


def run(seed, method):
    environments, settings = (METHODS | ABLATIONS)[method]
    seen, unseen = backgrounds_of(seed, environments)
    train = collect(seen, TRANSITIONS, np.random.default_rng([seed, 1]))
    figures = judge(learn(train, seed, **settings), train, {"unseen": unseen, "seen": seen}, seed)
    print(seed, method, *(f"{value:.3f}" for value in figures.values()), sep="\t", flush=True)
    return {"method": method, "seed": seed, **figures}


def main(ablations, seeds):
    seeds = seeds or (range(100, 103) if ablations else range(5))
    jobs = itertools.product(seeds, ABLATIONS if ablations else METHODS)
    results = pd.DataFrame(in_processes(run, jobs)).set_index(["method", "seed"])
    paired = results.sub(results.loc["plain, all environments"], level="seed")
    for title, table in (
        ("Figures", results),
        ("Less those of plain training on three environments", paired),
    ):
        print(
            title, table.groupby("method", sort=False).agg(["mean", "sem"]).T.round(2).to_string(), sep="\n"
        )
    for name, policy in (("The expert", lambda _, at: expert(at)), ("Standing still", lambda _, at: 0 * at)):
        returns = [mean_return(policy, backgrounds_of(seed)[1], seed) for seed in seeds]
        print(f"{name} gets a return of {np.mean(returns):.2f}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--ablations", action="store_true")
    parser.add_argument("--seeds", type=int, nargs="+")
    main(**vars(parser.parse_args()))
