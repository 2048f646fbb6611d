"""Does the search rank the built-in candidates as training each of them to the end does?

python benchmarks/search_quality.py DATA [--shots K ...] [--state FILE.json]

The truth covers the default and a seeded draw of other candidates, 36 in all; DARTS-TSE chooses among all.
Without --shots, 6,000 training rows are searched, and other training rows give the validation accuracy
that training speed is compared with. Costs are CPU seconds. With --state, a stopped run resumes.
"""

import argparse
import json
import time
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from scipy.stats import spearmanr

from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.data.splits import draw_balanced, stratified_order
from riskzoo.evaluate.data.task import load_task
from riskzoo.evaluate.features.extract import Extractor
from riskzoo.evaluate.features.specs import resolve_encoder
from riskzoo.evaluate.learners.table import LEARNERS
from riskzoo.evaluate.selection.readouts.candidates import Readouts
from riskzoo.evaluate.selection.readouts.layout import Layout
from riskzoo.evaluate.selection.scores import Method, evidence_score
from riskzoo.evaluate.selection.training_speed.oneshot import METHODS

ROWS, VALIDATION_ROWS, CANDIDATES = 6_000, 3_000, 36

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data")
parser.add_argument("--encoder", default="dinov2_vits14:blocks@56")
parser.add_argument("--shots", type=int, nargs="*", default=[])
parser.add_argument("--seeds", type=int, nargs="*", default=[0, 1, 2])
parser.add_argument("--state", type=Path)
args = parser.parse_args()

state = json.loads(args.state.read_text()) if args.state and args.state.exists() else {}
splits = load_task(args.data, groups="none")
extractor = Extractor([resolve_encoder(args.encoder)], device="cpu")
network = extractor.network.module.network
layout = Layout.of_blocks(len(network.blocks), network.embed_dim)
DEFAULT = {"blocks": str(len(network.blocks)), "pool": "cls", "transform": "plain", "head": "linear"}
order = stratified_order(splits.labels.y, np.random.default_rng(0))


def measured(key, work):
    """What `work` returns and its cost, computed once."""
    if key not in state:
        start = time.process_time()
        state[key] = work(), time.process_time() - start
        if args.state:
            args.state.write_text(json.dumps(state))
    return state[key]


def training_rows(rows):
    return extractor.extract(splits.train.take(rows))[0][0].values, splits.labels.y[rows]


@cache
def held_out(name):
    if name == "validation":
        return training_rows(np.sort(order[ROWS : ROWS + VALIDATION_ROWS]))
    return extractor.extract(splits.test)[0][0].values, splits.test_labels.y


def accuracy(head, name):
    X, y = held_out(name)
    return 100 * float(np.mean(head.outputs(X).argmax(axis=1) == y))


def problem_on(X, y, seed):
    problem = Readouts(X, Labels.of(y), layout, seed=seed, device=extractor.device)
    others = [choice for choice in problem.choices if choice != DEFAULT]
    drawn = [
        DEFAULT,
        *(others[i] for i in np.random.default_rng(0).permutation(len(others))[: CANDIDATES - 1]),
    ]
    problem.choices = [choice for choice in problem.choices if choice in drawn]
    return problem


def trained_head(problem, choice):
    transform, learner = problem.transform(choice), LEARNERS[choice["head"]](seed=problem.seed, device="cpu")
    trained = learner.train(transform.features(problem.X), problem.labels, problem.labels.rows)
    return replace(trained.head, transform=transform)


def evidences(problem):
    """Each candidate's evidence, which does not see the head."""

    @cache
    def score(blocks, pool, transform):
        X = problem.transform({"blocks": blocks, "pool": pool, "transform": transform}).features(problem.X)
        return evidence_score(X, problem.labels, Method()).value

    return [score(each["blocks"], each["pool"], each["transform"]) for each in problem.choices]


def truth(label, problem, names, choices=None):
    """A row for each candidate, trained to the end: its accuracy on each of `names`, and the cost."""

    def train(choice):
        start = time.process_time()
        head = trained_head(problem, choice)
        cost = time.process_time() - start
        return {"cost": cost, "dim": head.transform.dim} | {name: accuracy(head, name) for name in names}

    choices = choices or problem.choices
    return pd.DataFrame(c | measured(f"{label} {c}", lambda c=c: train(c))[0] for c in choices)


def inherited_accuracies(problem, supernet):
    X, y = map(torch.tensor, held_out("validation"))
    with torch.no_grad():
        return [
            torch.cat([supernet(part, choice).argmax(1) for part in X.split(250)]).eq(y).float().mean().item()
            for choice in problem.choices
        ]


def judged(merits, table):
    """How well scores, the higher the better, rank the candidates. A tie goes to the linear head."""
    best = table.iloc[np.argsort(-np.asarray(merits), kind="stable")]
    return {
        "spearman": spearmanr(merits, table["test"]).statistic,
        "top 10": best["test"][:10].mean(),
        "winner": best["test"].iloc[0],
        "with dim": spearmanr(merits, table["dim"]).statistic,
    }


def baselines(problem, table):
    test = table["test"]
    return {
        "truth": judged(test, table),
        "default read-out": {"winner": test[problem.choices.index(DEFAULT)]},
        "one random candidate": {"winner": test.mean()},
    }


def many_labels():
    X, y = training_rows(np.sort(order[:ROWS]))
    problem = first = problem_on(X, y, 0)
    table = truth("truth", problem, ["test", "validation"])
    print(table.sort_values("test", ascending=False).round(2).to_string(index=False), end="\n\n")
    scores, cost = measured("evidence", partial(evidences, problem))
    results = baselines(problem, table) | {"evidence": judged(scores, table) | {"cost": cost}}
    results["train all, validate"] = judged(table["validation"], table) | {"cost": table["cost"].sum()}
    yield from ({"method": name, **row} for name, row in results.items())

    for seed in args.seeds:
        problem = problem_on(X, y, seed)
        for method in METHODS:

            def one_shot(problem=problem, method=method):
                times = [time.process_time()]
                supernet = problem.supernet(method)
                times.append(time.process_time())
                speeds = problem.speeds(supernet)
                times.append(time.process_time())
                accuracies = inherited_accuracies(problem, supernet)
                return speeds, accuracies, np.diff([*times, time.process_time()]).tolist()

            speeds, accuracies, costs = measured(f"{method} {seed}", one_shot)[0]
            for name, merits, cost in (("TSE", -np.array(speeds), 1), ("validation", accuracies, 2)):
                yield {"method": f"{method}, {name}", **judged(merits, table), "cost": costs[0] + costs[cost]}

        choice, cost = measured(f"darts {seed}", lambda problem=problem: problem.mixture().choice)
        print(f"DARTS-TSE, seed {seed}: {choice}")
        chosen = truth("truth", first, ["test", "validation"], [choice])
        yield {"method": "DARTS-TSE", "winner": chosen["test"][0], "cost": cost}

        # Random search trains candidates to the end until it has spent as much, then validates them.
        rng, picks, spent = np.random.default_rng(seed), [], []
        for _ in range(1000):
            drawn = table.iloc[rng.permutation(len(table))]
            drawn = drawn[drawn["cost"].cumsum() - drawn["cost"] < cost]
            picks.append(drawn["test"][drawn["validation"].idxmax()])
            spent.append(drawn["cost"].sum())
        yield {"method": "random search", "winner": np.mean(picks), "cost": np.mean(spent)}


def few_labels(shots):
    for seed in args.seeds:
        size, label = shots * len(splits.labels.target.names), f"{shots} shots, seed {seed}"
        rows = draw_balanced(splits.labels.y, size, np.random.default_rng(seed))
        problem = problem_on(*training_rows(rows), seed)
        table = truth(label, problem, ["test"])
        results = baselines(problem, table)
        speeds, cost = measured(f"{label} tse", lambda p=problem: p.speeds(p.supernet("fairnas")))
        results["fairnas, TSE"] = judged(-np.array(speeds), table) | {"cost": cost}
        scores, cost = measured(f"{label} evidence", partial(evidences, problem))
        results["evidence"] = judged(scores, table) | {"cost": cost}
        yield from ({"method": name, **row} for name, row in results.items())


def report(title, rows):
    groups = pd.DataFrame(rows).groupby("method", sort=False)
    means, spreads = groups.mean(), groups.std()
    cells = means.map("{:.2f}".format) + spreads.map(" ± {:.2f}".format).mask(spreads.isna(), "")
    print(f"\n{title}: mean ± standard deviation over the seeds\n{cells.mask(means.isna(), '').to_string()}")


for shots in args.shots:
    report(f"{shots} labels per class", few_labels(shots))
if not args.shots:
    report(f"{ROWS:,} rows", many_labels())
print(f"\nCPU time of all measurements in the state: {sum(cost for _, cost in state.values()):.0f} s")
