"""How well does each score predict the tuned probe's test error, at what cost, and what does halving save?

    OMP_NUM_THREADS=1 python benchmarks/selection_quality.py FASHION_MNIST_FOLDER [--saved FOLDER]

Each candidate's figures are saved as they are measured, so a run that was stopped resumes.
"""

import argparse
import json
import time
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from PIL import Image
from scipy.stats import kendalltau, spearmanr
from sklearn.datasets import load_digits

from riskzoo.evaluate import selection
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.data.splits import draw_balanced, train_test_rows
from riskzoo.evaluate.data.task import load_task
from riskzoo.evaluate.features.extract import Extractor
from riskzoo.evaluate.features.specs import resolve_encoders
from riskzoo.evaluate.numerics.scaling import Scaling
from riskzoo.evaluate.probe.tuning import tune_probe
from riskzoo.evaluate.selection import bootstrap as ranking
from riskzoo.evaluate.selection import halving, scores
from riskzoo.evaluate.speed import heads

READOUTS = ("cls", "avg", "cls+avg", "4xcls")
CANDIDATES = [
    *(f"{name}@{size}" for name in ("sup_rn18_a1", "init_rn18") for size in (56, 32)),
    *(f"{name}@56" for name in ("sup_rn50_a1", "init_rn50")),
    *(f"sup_vitb16_hf:{readout}@32" for readout in READOUTS),
    *(f"dinov2_vits14:{readout}@56" for readout in READOUTS),
    *(f"dinov2_vits14:{readout}@28" for readout in READOUTS[:2]),
]
ENCODERS = {encoder.name: encoder for encoder in resolve_encoders(CANDIDATES)}
DRAWS = {"5 shots": (5, 5), "30 shots": (30, 3), "all labels": (None, 1)}
HALVING_SEEDS = 3


def data_sets(fashion_mnist, rows):
    fashion, digits = load_images(fashion_mnist), load_digits()
    pictures = [Image.fromarray(np.uint8((image * 255 / 16).round())) for image in digits.images]
    return {
        "digits": load_task(list(zip(pictures, digits.target.tolist(), strict=True))),
        "Fashion-MNIST": load_task(fashion["train"].take(np.arange(rows)), fashion["test"]),
    }


def timed(function, *arguments, **keywords):
    start = time.process_time()
    return function(*arguments, **keywords), time.process_time() - start


def early_validation_error(X, y, seed):
    """The linear head that training speed uses, trained as long on four fifths, and tested on the rest."""
    fit, held = train_test_rows(y, seed)
    scaling, random = Scaling.standard(X[fit]), np.random.default_rng(seed)
    Z = torch.from_numpy(X.copy()).float().sub_(torch.tensor(scaling.mean)).mul_(torch.tensor(scaling.scale))
    labels, head = torch.from_numpy(y), heads.classifier(X.shape[1], y[fit])
    optimizer = torch.optim.SGD(head.parameters(), heads.SGD_RATE / X.shape[1])
    for _ in range(heads.EPOCHS):
        for rows in np.array_split(random.permutation(fit), len(fit) // heads.batch_size(len(fit))):
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(head(Z[rows]), labels[rows]).backward()
            optimizer.step()
    return float((head(Z[held]).argmax(1) != labels[held]).float().mean())


def measure(X, y, X_test, y_test, seed):
    """The truth, and each score as (value, seconds). Every value is turned so that lower is better."""
    tuned, probe_seconds = timed(tune_probe, X, Labels.of(y), seed=seed, device="cpu")
    found = {}
    for name, function in {
        "evidence": lambda: -scores.evidence_score(X, Labels.of(y), scores.Method(seed=seed)).value,
        "LogME, as published": lambda: -selection.maximise_evidence(X, y).logme,
        "RankMe": lambda: -scores.rankme_score(X, Labels.of(y), scores.Method(seed=seed)).value,
        "TSE-E, MLP head": lambda: selection.tse(heads.head_losses(X, y, hidden=True, seed=seed), last=1),
        "early validation": lambda: early_validation_error(X, y, seed),
    }.items():
        found[name] = timed(function)
    losses, seconds = timed(heads.head_losses, X, y, seed=seed)
    for name in heads.ESTIMATORS:
        found[name.upper().replace("_", "-")] = scores.summed_loss(losses, name).value, seconds
    found["cross-validation"] = tuned.held_out_error, probe_seconds
    return {"error": tuned.probe.error(X_test, y_test), "seconds": probe_seconds, "scores": found}


@cache
def extract(data, backbone):
    """The training and test features of the candidates that share a backbone."""
    group = [encoder for encoder in ENCODERS.values() if encoder.backbone == backbone]
    extracted = Extractor(group).extract(data.train, data.test)
    return {
        e.name: [np.array(part.values) for part in parts] for e, parts in zip(group, extracted, strict=True)
    }


def features_of(data, name):
    return extract(data, ENCODERS[name].backbone)[name]


def measure_draws(data, name, shots, draws):
    X, X_test = features_of(data, name)
    for seed in range(draws):
        rows = draw_balanced(data.labels.y, 10 * shots if shots else len(X), np.random.default_rng(seed))
        yield {"draw": seed, **measure(X[rows], data.labels.y[rows], X_test, data.y_test, seed)}


def judge(draw):
    """One score's figures over the candidates of one draw. Tied scores are settled by their mean error."""
    value, error = draw["value"], draw["error"]
    expected = error.groupby(value).transform("mean")[value.sort_values().index]
    return pd.Series(
        {
            "Spearman": spearmanr(value, error).statistic,
            "Kendall": kendalltau(value, error).statistic,
            "Regret": expected.iloc[0] - error.min(),
            "Top 3": expected.iloc[:3].mean(),
            "Best 3": error.nsmallest(3).mean(),
            "Seconds": draw["cost"].sum(),
            "Cost": draw["cost"].sum() / draw["seconds"].sum(),
        }
    )


def print_quality(runs):
    long = pd.DataFrame(
        run | {"score": score, "value": value, "cost": cost}
        for run in runs
        for score, (value, cost) in run["scores"].items()
    )
    draws = long.groupby(["data", "budget", "score", "draw"], sort=False).apply(judge)
    table = draws.groupby(["data", "budget", "score"], sort=False).mean()
    print(table.round(2).to_string(), end="\n\n")
    means = table.groupby("score", sort=False).mean()[["Spearman", "Kendall", "Regret", "Cost"]]
    print(means.round(2).to_string(), end="\n\n")


def halve(features, y, seed):
    """The winner of a race by evidence, and its share of the forward passes of an exhaustive search."""
    order, seen = halving.growing_order(y, None, seed), {}

    def score(names, size):
        rows = np.sort(order[:size])
        seen.update({ENCODERS[name].backbone: size for name in names})
        return {name: resampled(features[name][rows], y[rows], seed) for name in names}

    rounds = halving.schedule(len(CANDIDATES), len(y), halving.fewest_rows(y, None))
    winner = next(iter(halving.race(CANDIDATES, rounds, score, higher_is_better=True)))
    return winner, sum(seen.values()) / (len(seen) * len(y))


def resampled(X, y, seed):
    return ranking.resample(scores.evidence_score(X, Labels.of(y), scores.Method(seed=seed)), y, seed)


def compare_halving(data):
    features, y = {name: features_of(data, name)[0] for name in CANDIDATES}, data.labels.y
    everyone = {name: resampled(X, y, 0) for name, X in features.items()}
    places = ranking.standings(everyone, higher_is_better=True)
    races = [halve(features, y, seed) for seed in range(HALVING_SEEDS)]
    return {
        "exhaustive winner": next(iter(places)),
        "exhaustive rank of each race's winner": [places[winner].rank for winner, _ in races],
        "share of the forward passes": [round(share, 2) for _, share in races],
    }


def saved(path, function, *arguments):
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(function(*arguments), default=list))
    return json.loads(path.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fashion_mnist", type=Path, help="folder of the four IDX files")
    parser.add_argument("--rows", type=int, default=10_000, help="training images of Fashion-MNIST to use")
    parser.add_argument("--saved", type=Path, default=Path("build/selection_quality"))
    arguments = parser.parse_args()
    heads.head_losses(np.eye(2), np.arange(2))  # An optimiser's first use imports for seconds.
    sets, runs = data_sets(arguments.fashion_mnist, arguments.rows), []
    folders = {title: arguments.saved / f"{title}-{len(data.train)}" for title, data in sets.items()}
    for title, data in sets.items():
        print(f"Halving on {title}:", saved(folders[title] / "halving.json", compare_halving, data))
    for (budget, draws), (title, data), name in product(DRAWS.items(), sets.items(), CANDIDATES):
        path = folders[title] / budget / f"{name.replace(':', '-')}.json"
        measured = saved(path, measure_draws, data, name, *draws)
        runs += [{"data": title, "budget": budget, **run} for run in measured]
    print_quality(runs)


if __name__ == "__main__":
    main()
