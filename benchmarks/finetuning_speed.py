"""How well TSE and the early validation error, after a tenth of fine-tuning, rank the final errors.

python benchmarks/finetuning_speed.py PHOTOS
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from photo_sets import load
from scipy.stats import spearmanr

from riskzoo.evaluate.data.splits import stratified_order
from riskzoo.evaluate.features.named import ZooNetwork
from riskzoo.evaluate.features.specs import resolve_encoder
from riskzoo.evaluate.learners.finetune import Finetune
from riskzoo.evaluate.learners.pictures import Pictures
from riskzoo.evaluate.numerics.devices import pick_precision
from riskzoo.evaluate.selection import tse

SETS = ("signs", "clothing")
RATES = {"sup_rn18_a1@64": (3e-4, 1e-3, 3e-3, 1e-2), "dinov2_vits14@56": (1e-5, 3e-5, 1e-4)}
TRAIN, VALIDATION, TEST = np.split(np.arange(1200), [480, 600])
STEPS = 200


def runs(task):
    """For each encoder and rate: the TSE, the early validation error and the final test error."""
    half = pick_precision("auto", torch.device("cpu")) == "bf16"

    @torch.no_grad()
    def error(model, pictures, rows):
        outputs = torch.cat([model.eval()(pictures.batch(part)) for part in np.array_split(rows, 20)])
        return 100 * np.mean(outputs.argmax(1).numpy() != task.labels.y[rows])

    for name, rates in RATES.items():
        network = ZooNetwork(resolve_encoder(name))
        pictures = Pictures(network, task.train)
        for rate in rates:
            learner = Finetune(network=network, rate=rate, steps=STEPS, half=half, device="cpu")
            run = learner._start(pictures, task.labels, TRAIN)
            list(run.advance(STEPS // 10))
            early = tse([run.losses]), error(run.model, pictures, VALIDATION)
            run.run()
            row = *early, error(run.model, pictures, TEST)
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
