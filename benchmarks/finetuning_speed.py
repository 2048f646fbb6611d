"""How well TSE and the early validation error, after a tenth of fine-tuning, rank the final errors.

python benchmarks/finetuning_speed.py PHOTOS
"""

import argparse
from collections import deque
from pathlib import Path

import numpy as np
import torch
from photo_sets import load
from scipy.stats import spearmanr

from riskzoo.evaluate.classifier.finetuning import FineTuning, Recipe
from riskzoo.evaluate.classifier.pictures import Pictures
from riskzoo.evaluate.data.splits import stratified_order
from riskzoo.evaluate.features.named import ZooNetwork
from riskzoo.evaluate.features.specs import resolve_encoder
from riskzoo.evaluate.numerics.devices import pick_precision
from riskzoo.evaluate.selection import tse

SETS = ("signs", "clothing")
RATES = {"sup_rn18_a1@64": (3e-4, 1e-3, 3e-3, 1e-2), "dinov2_vits14@56": (1e-5, 3e-5, 1e-4)}
TRAIN, VALIDATION, TEST = np.split(np.arange(1200), [480, 600])
STEPS = 200


def runs(task):
    """For each encoder and rate: the TSE, the early validation error and the final test error."""
    device = torch.device("cpu")
    half = pick_precision("auto", device) == "bf16"

    def error(run, rows):
        return 100 * np.mean(run.logits(rows).argmax(1) != task.labels.y[rows])

    for name, rates in RATES.items():
        network = ZooNetwork(resolve_encoder(name))
        pictures = Pictures(network, task.train)
        for rate in rates:
            recipe = Recipe(rate, STEPS, seed=0)
            run = FineTuning(network, pictures, task.labels, TRAIN, recipe, device=device, half=half)
            deque(run.advance(STEPS // 10), 0)
            early = tse([run.losses]), error(run, VALIDATION)
            deque(run.advance(STEPS), 0)
            row = *early, error(run, TEST)
            print(
                f"  {name}, rate {rate:g}: TSE {row[0]:.3f}, early {row[1]:.1f}, final {row[2]:.1f}",
                flush=True,
            )
            yield row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    photos = parser.parse_args().photos
    for name in SETS:
        print(name)
        task = load(photos, name, testing="use all")
        order = stratified_order(task.labels.y, np.random.default_rng(15))[::-1]
        *scores, final = np.array(list(runs(task.take(order[: TEST[-1] + 1])))).T
        for title, score in zip(("TSE", "early validation error"), scores, strict=True):
            regret = final[score.argmin()] - final.min()
            print(f"  {title}: Spearman {spearmanr(score, final)[0]:.2f}, regret {regret:.1f}")


if __name__ == "__main__":
    main()
