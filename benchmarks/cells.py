"""How well training speed ranks convolutional cells with the five operations of NAS-Bench-201.

    python benchmarks/cells.py PHOTOS [--seeds 0 1 2]

A cell has four nodes and an operation on each of its six edges. One cell lies between a stem and a linear
classifier, on CIFAR-10 at 16 pixels. The truth is each cell's test accuracy after full training, which
`cells.json` keeps. A cell that is missing there is trained and added.
"""

import argparse
import itertools
import json
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from harness import in_processes
from scipy.stats import spearmanr
from torch import nn

from riskzoo.evaluate import selection
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.numerics.training import descend, seeded
from riskzoo.evaluate.selection.training_speed.oneshot import METHODS

TRUTH = Path(__file__).with_suffix(".json")
CELLS, SIDE, CHANNELS, BATCH = 40, 16, 32, 64
TRAIN, VALIDATION, TEST = 5_120, 2_000, 5_000
EPOCHS, EARLY, SUPERNET_EPOCHS = 30, 3, 10
EDGES = {f"{source}-{target}": (source, target) for source, target in itertools.combinations(range(4), 2)}


class Zero(nn.Module):
    def forward(self, x):
        return 0 * x


def conv(size):
    layer = nn.Conv2d(CHANNELS, CHANNELS, size, padding=size // 2, bias=False)
    return nn.Sequential(nn.ReLU(), layer, nn.BatchNorm2d(CHANNELS))


def operations():
    pool = nn.AvgPool2d(3, 1, 1, count_include_pad=False)
    return {"none": Zero(), "skip": nn.Identity(), "conv1": conv(1), "conv3": conv(3), "pool": pool}


def make_space(seed):
    with seeded(seed):
        stem = nn.Sequential(nn.Conv2d(3, CHANNELS, 3, 2, 1, bias=False), nn.BatchNorm2d(CHANNELS))
        head = nn.Sequential(
            nn.BatchNorm2d(CHANNELS),
            nn.ReLU(),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            nn.Linear(CHANNELS, 10),
        )
        edges = {name: selection.Edge(*ends, operations()) for name, ends in EDGES.items()}
    edges["stem"], edges["head"] = (
        selection.Edge("image", 0, {"stem": stem}),
        selection.Edge(3, 4, {"head": head}),
    )
    return selection.SearchSpace(edges).to(memory_format=torch.channels_last)


def name_of(choice):
    return " ".join(choice[edge] for edge in EDGES)


def choice_of(name):
    return dict(zip(EDGES, name.split(), strict=True))


def load(photos):
    """The images and labels for training, validation and testing."""
    splits, rng = load_images(Path(photos, "cifar10")), np.random.default_rng(0)

    def draw(images, count):
        images = images.take(rng.permutation(len(images))[:count])
        pixels = np.stack([images.source.read(row).resize((SIDE, SIDE)) for row in images.rows])
        y = np.unique(images.labels, return_inverse=True)[1]
        return torch.tensor(pixels).permute(0, 3, 1, 2) / 64 - 2, torch.tensor(y)

    x, y = draw(splits["train"], TRAIN + VALIDATION)
    return (x[:TRAIN], y[:TRAIN]), (x[TRAIN:], y[TRAIN:]), draw(splits["test"], TEST)


def epoch(train, number):
    """Shuffled batches in which half of the images are mirrored. Every cell gets the same ones."""
    x, y = train
    for rows in torch.randperm(TRAIN, generator=torch.Generator().manual_seed(number)).split(BATCH):
        images = torch.cat([x[rows[::2]], x[rows[1::2]].flip(3)])
        yield images.contiguous(memory_format=torch.channels_last), torch.cat([y[rows[::2]], y[rows[1::2]]])


def sgd(parameters, rate=0.1):
    return torch.optim.SGD(parameters, rate, momentum=0.9, nesterov=True, weight_decay=5e-4)


@torch.no_grad()
def accuracy(model, split):
    x, y = split
    return round(
        100 * (torch.cat([model(part) for part in x.split(250)]).argmax(1) == y).double().mean().item(), 2
    )


def train_fully(name, data):
    """NAS-Bench-201's optimiser and cosine schedule, with what is known after a tenth of the epochs."""
    (train, validation, test), model = data, make_space(0).build(choice_of(name))
    optimizer, losses = sgd(model.parameters()), []
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, EPOCHS)
    for number in range(EPOCHS):
        steps = descend(model, epoch(train, number), nn.functional.cross_entropy, optimizer)
        losses.append(round(torch.stack(list(steps)).mean().item(), 4))
        schedule.step()
        if number + 1 == EARLY:
            early = accuracy(model.eval(), validation)
    return {
        "accuracy": accuracy(model.eval(), test),
        "early_losses": losses[:EARLY],
        "early_accuracy": early,
        "parameters": sum(parameter.numel() for parameter in model.parameters()),
    }


def truth_of(names, data):
    known = json.loads(TRUTH.read_text()) if TRUTH.exists() else {}
    missing = [name for name in dict.fromkeys(names) if name not in known]
    for cell, found in zip(
        missing, in_processes(train_fully, [(name, data) for name in missing]), strict=True
    ):
        known[cell] = found
        lines = (f"{json.dumps(name)}: {json.dumps(figures)}" for name, figures in known.items())
        TRUTH.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return pd.DataFrame([known[name] for name in names], names)


def search(method, seed, names, data):
    """A supernet's scores of the cells, where higher is better, or the cell that DARTS-TSE chooses."""
    batches = list(epoch(data[0], seed))
    if method == "darts":
        return name_of(selection.darts_tse(make_space(seed), batches, optimizer=sgd, seed=seed).choice)
    supernet = selection.train_supernet(
        make_space(seed), batches, method=method, epochs=SUPERNET_EPOCHS, optimizer=sgd, seed=seed
    )
    choices = [choice_of(name) for name in names]
    ranked = selection.rank_candidates(
        supernet, batches, candidates=choices, optimizer=lambda p: sgd(p, 1e-3)
    )
    speed = {name_of(each.choice): -each.tse for each in ranked}
    return {
        "TSE": [speed[name] for name in names],
        # In training mode, since the supernet's normalisation statistics fit no single cell.
        "validation accuracy": [accuracy(supernet.build(choice).train(), data[1]) for choice in choices],
    }


def main(photos, seeds):
    data, names = load(photos), [name_of(choice) for choice in make_space(0).candidates(CELLS)]
    cells = truth_of(names, data)
    speeds = {"TSE": {}, "TSE-E": {"last": 1}, "TSE-EMA": {"gamma": 0.9}}
    scores = [
        (way, [-selection.tse(each, **how) for each in cells.early_losses]) for way, how in speeds.items()
    ]
    scores += [("early validation accuracy", cells.early_accuracy), ("parameters", cells.parameters)]
    jobs, chosen = list(itertools.product((*METHODS, "darts"), seeds)), []
    for (method, _), found in zip(
        jobs, in_processes(search, [(*job, names, data) for job in jobs]), strict=True
    ):
        if method == "darts":
            chosen.append(found)
        else:
            scores += [(f"{method}, {way}", values) for way, values in found.items()]
    truth = cells.accuracy.to_numpy()
    rows = [
        (way, spearmanr(values, truth)[0], truth[np.argsort(-np.array(values), kind="stable")[:10]].mean())
        for way, values in [("the truth", truth), *scores]
    ]
    table = pd.DataFrame(rows, columns=["ranked by", "Spearman", "top 10"]).groupby("ranked by", sort=False)
    print(table.agg(["mean", "std"]).round(2).to_string())
    print(cells.accuracy.describe().round(1).to_string())
    for name, value in truth_of(chosen, data).accuracy.items():
        print(f"DARTS-TSE chose {name}: {value:.1f}%, which {(truth > value).sum()} of {CELLS} cells beat.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(3))
    main(**vars(parser.parse_args()))
