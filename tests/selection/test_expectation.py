"""What `select` says of test errors, against planted ones."""

import json
import shutil

import numpy as np
import pytest
import torch
from PIL import Image

from riskzoo import evaluate
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.learners.linear import Linear
from riskzoo.evaluate.selection.bootstrap import Score, shares_of_wins
from riskzoo.evaluate.selection.expectation import expect
from riskzoo.evaluate.selection.scores import Method, error_score
from support.images import blobs, write_folder

QUIET = {"precision": "fp32", "progress": False, "cache": False, "all_images": True}


def items(X, y):
    return list(zip(torch.tensor(X).float(), y.tolist(), strict=True))


def noise(n, seed=0):
    rng = np.random.default_rng(seed)
    small = (Image.fromarray(rng.integers(0, 256, (6, 6, 3), dtype="u1")) for _ in range(n))
    return [(picture.resize((48, 48)), "ab"[row % 2]) for row, picture in enumerate(small)]


def test_the_interval_holds_the_test_error():
    held, (X_test, y_test) = [], blobs(5000, 10, gap=1.5, seed=99)
    for seed in range(30):
        X, y = blobs(90, 10, gap=1.5, seed=seed)
        labels = Labels.of(y)
        found = expect(error_score(X, labels, Method()), labels, 0)
        error = 100 * np.mean(Linear().fit(X, labels).head.outputs(X_test).argmax(1) != y_test)
        held.append(found.low <= error <= found.high)
        assert found.high - found.low < 26
    assert np.mean(held) >= 0.9


def test_a_few_images_without_a_mistake_prove_little():
    labels, wrong = Labels.of(np.arange(12) % 2), 100.0 * (np.arange(12) == 0)
    perfect, other = (expect(Score(each.mean(), each), labels, 0) for each in (0 * wrong, wrong))
    assert (perfect.low, perfect.high > 20) == (0, True)
    assert 0.5 < shares_of_wins(-np.array([perfect.draws, other.draws]))[0] < 0.8


def test_p_best_follows_the_error_where_the_score_does_not():
    X, y = blobs(300, 30, gap=3)
    encoders = {"telling": lambda x: x[:, :3], "wide noise": lambda x: x[:, 3:]}
    table = evaluate.select(encoders, items(X, y), by="rankme", **QUIET)
    assert table[["p_first", "p_best"]].to_dict("list") == {"p_first": [1, 0], "p_best": [0, 1]}
    assert table.index[0] == "wide noise" and (table["images_per_second"] > 0).all()


def test_the_balanced_metric_sees_through_a_rare_class():
    X, y = np.random.default_rng(0).normal(size=(400, 4)), 1 * (np.arange(400) % 10 == 0)
    plain, balanced = (
        evaluate.select(torch.relu, items(X, y), metric=m, **QUIET) for m in ("error", "balanced")
    )
    assert (plain.attrs["baseline"], balanced.attrs["baseline"]) == pytest.approx((10, 50))
    assert plain["expected_error"].item() == pytest.approx(10, abs=1)
    assert balanced["expected_low"].item() < 50 < balanced["expected_high"].item()


@pytest.mark.parametrize("by", ["probe", "knn"])
def test_repeat_shots_in_one_group_neither_lower_the_error_nor_narrow_its_interval(by):
    rng, group = np.random.default_rng(0), np.arange(300) // 5
    data = items(rng.normal(size=(60, 80))[group] + 0.01 * rng.normal(size=(300, 80)), group % 2)
    assert evaluate.select(torch.tanh, data, by=by, **QUIET)["score"].item() < 2
    row = evaluate.select(torch.tanh, data, by=by, groups=group, **QUIET).iloc[0]
    assert row["score"] > 30 and row["expected_high"] - row["expected_low"] > 22


def test_on_noise_the_command_says_that_guessing_does_as_well(cli, tmp_path):
    job = "select", "init_rn18@8", "init_rn18@16", "--data", write_folder(tmp_path, noise(40))
    done = cli(*job)
    assert "always answers the commonest class. Its error is 50.0%" in done.out
    assert "No encoder is clearly better than guessing" in done.out and "Warning" not in done.err
    assert all(row["images_per_second"] > 0 for row in json.loads(cli(*job, "--json").out))  # From the cache.


def test_copies_are_grouped_and_those_of_a_test_image_leave_the_training_set(cli, tmp_path):
    write_folder(tmp_path / "train", noise(40))
    write_folder(tmp_path / "test", noise(10, seed=1))
    job = "init_rn18@8", "--data", tmp_path, "--json"
    shutil.copy(tmp_path / "train/a/000.png", tmp_path / "train/a/again.png")
    Image.open(tmp_path / "train/b/001.png").resize((40, 40)).save(
        tmp_path / "train/b/smaller.jpg", quality=90
    )
    assert "Kept 4 related images together in 2 groups" in cli("select", *job).err
    Image.open(tmp_path / "train/b/003.png").save(tmp_path / "test/b/leak.jpg", quality=90)
    [result] = json.loads(cli("decompose", *job, "--budgets", "none").out)
    assert (result["n_train"], result["n_test"]) == (41, 11)
