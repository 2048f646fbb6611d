"""Every command and estimator on a stand-in for CUDA and for MPS, which refuses what those would."""

import json
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from riskzoo import evaluate
from riskzoo.evaluate import selection
from riskzoo.evaluate.numerics.devices import pick_device
from riskzoo.evaluate.numerics.training import seeded
from riskzoo.evaluate.selection.stages import finetuning
from support.fitting import RESNET, VIT, random_weights
from support.images import blobs, digits, linear_encoder, write_folder
from support.second_device import device as stand_in

NAME = f"{RESNET}@16"
COMMANDS = [
    f"decompose {NAME} --budgets 2 --draws 1 --approx train --twin-epochs 1",
    f"select {NAME} --by knn",
    f"select {NAME} --by speed --head finetune --shots 3",
    f"invariance {NAME}",
    f"search {VIT}@32 --output winner.safetensors",
    f"features {NAME} --output features.npz",
    f"regenerate {NAME} --dataset sites --root records --budgets none --view-images 4",
    f"audit {NAME}",
]


@pytest.fixture(params=["cuda", "mps"])
def kind(request, tmp_path, few_penalties):
    for number, site in enumerate(("east", "west")):
        write_folder(tmp_path / "sites" / site, digits(2, 8, skip=8 * number))
    with chdir(tmp_path), random_weights():
        yield request.param


def run_there(cli, kind, line):
    with stand_in(kind) as seen:
        done = cli(*line.split(), "--env-folders", "--json", "--no-cache")
    assert done.status == 0, done.err
    assert seen, "nothing ran on the device"
    return json.loads(done.out)


@pytest.mark.parametrize("line", COMMANDS, ids=lambda line: line.split()[0])
def test_a_command_runs_there_by_default(line, kind, cli):
    assert run_there(cli, kind, f"{line} --data sites")


def test_fit_fine_tunes_there_and_predict_and_suggest_follow(kind, cli, monkeypatch):
    monkeypatch.setattr(finetuning, "FEWEST_STEPS", 10)
    monkeypatch.setattr(finetuning, "EPOCHS", 1)
    # Too few images, or none wrong, would leave nothing to fine-tune for.
    mixed = [(picture, "ab"[row % 2]) for row, (picture, _) in enumerate(digits(2, 70))]
    write_folder(Path("mixed/east"), mixed[:70])
    write_folder(Path("mixed/west"), mixed[70:])
    fitted = run_there(cli, kind, f"fit {NAME} --data mixed --group none --output model.safetensors")
    assert [row for row in fitted["tried"] if "fine-tuned" in row["candidate"] and row["held_out_error"]]
    assert len(run_there(cli, kind, "predict model.safetensors --data sites")) == 32
    assert len(run_there(cli, kind, f"suggest {NAME} --pool sites --count 3")) == 3


@pytest.mark.parametrize("estimator", ["curve", "study"])
def test_a_decomposition_is_the_cpus(kind, estimator):
    data, options = (blobs(90), blobs(60, seed=1)), {"budgets": [3], "draws": 1, "estimator": estimator}
    here = evaluate.decompose_features(*data, device="cpu", **options)
    with stand_in(kind) as seen:
        there = evaluate.decompose_features(*data, **options)
    assert seen
    np.testing.assert_allclose(*([r.floor, r.risk, r.knn] for r in (here, there)), atol=2)


def test_searches_and_misa_run_there(kind):
    batches, rng = [(torch.randn(8, 4), torch.randint(3, (8,))) for _ in range(3)], np.random.default_rng(0)
    with stand_in(kind):
        ops = {"linear": nn.Linear(4, 3), "deep": nn.Sequential(nn.Linear(4, 4), nn.Linear(4, 3))}
        space = selection.SearchSpace({"head": selection.Edge(0, 1, ops)}).to(kind)
        assert selection.darts_tse(space, batches, rounds=1, steps=2).choice["head"] in ops
        supernet = selection.train_supernet(space, batches, epochs=1)
        assert len(selection.rank_candidates(supernet, batches, steps=2)) == 2
        losses = torch.tensor([2.0, 1.0], device=kind, requires_grad=True)
        assert selection.tse(losses) == selection.tse(list(losses)) == 3
        now, later = rng.normal(size=(2, 60, 4))
        model = evaluate.nonlinear_misa(now, later, later[:, 0], np.arange(60) % 2, steps=2, hidden=8)
        assert isinstance(model, evaluate.StateEncoder)


def test_a_function_around_a_model_on_the_cpu_runs_where_the_model_is(kind):
    module, options = linear_encoder(), {"cache": False, "precision": "fp32", "progress": False}
    here = evaluate.extract_features(module, digits(), **options)["train"].values
    with stand_in(kind):
        there = evaluate.extract_features(lambda images: module(images), digits(), **options)["train"].values
    np.testing.assert_allclose(there, here, atol=1e-6)


def test_a_card_that_torch_cannot_use_is_left_alone(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "get_rng_state", None)
    assert pick_device().type != "cuda"
    with seeded(0, torch.device("cpu")):
        assert evaluate.decompose_features(blobs(60, gap=9), budgets=(), device="cpu").risk == 0


def test_exact_precision_switches_the_users_tf32_off_and_on_again(request):
    matmul, seen = torch.backends.cuda.matmul, set()
    request.addfinalizer(partial(setattr, matmul, "fp32_precision", matmul.fp32_precision))
    matmul.fp32_precision = "tf32"

    def encoder(images):
        seen.add(matmul.fp32_precision)
        return images

    with stand_in("cuda"):
        evaluate.extract_features(encoder, digits(), precision="fp32", cache=False, progress=False)
    assert (seen, matmul.fp32_precision) == ({"ieee"}, "tf32")
