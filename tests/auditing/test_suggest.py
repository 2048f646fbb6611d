import json
import os
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import rbf_kernel

from riskzoo import evaluate
from riskzoo.evaluate.auditing import informative, suggest
from riskzoo.evaluate.auditing.points import unit
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.data.task import load_task
from support.images import blobs, digits, linear_encoder, write_folder

NONE = np.zeros(0, int)
NOISE = 0.03  # The variance of a label about the Gaussian process.


@given(st.integers(0, 1000), st.integers(0, 4))
def test_each_pick_removes_the_most_variance(seed, n_known):
    X = unit(np.random.default_rng(seed).normal(size=(20 + n_known, 5)))
    K, chosen = rbf_kernel(X.astype(float), gamma=0.5), list(range(20, len(X)))

    def variance(rows):
        inverse = np.linalg.inv(K[np.ix_(rows, rows)] + NOISE * np.eye(len(rows)))
        return np.trace(K[:20, :20] - K[:20, rows] @ inverse @ K[rows, :20])

    for pick in informative.most_informative(X[:20], 6, X[20:], np.zeros(n_known, int)):
        best = min(variance([*chosen, row]) for row in range(20) if row not in chosen)
        chosen.append(pick)
        assert variance(chosen) == pytest.approx(best, rel=1e-3)


def test_the_first_picks_cover_every_cluster_however_small():
    X, y = blobs(600, 12, classes=6, gap=15)
    rows = np.flatnonzero((y < 2) | (np.arange(600) < 60))
    picks = suggest.choose_rows(X[rows], 6, X[:0], NONE, np.random.default_rng(0))
    assert sorted(y[rows][picks]) == list(range(6))


def test_later_picks_lie_nearer_the_boundary():
    X, rng = np.random.default_rng(0).normal(size=(560, 6)), np.random.default_rng(0)
    blind, told = (suggest.choose_rows(X[60:], 30, X[:60], y, rng) for y in (np.zeros(60), X[:60, 0] > 0))
    assert np.abs(X[60:][told, 0]).mean() < 0.8 * np.abs(X[60:][blind, 0]).mean()


def test_features_that_are_all_equal_still_give_different_rows():
    assert sorted(
        suggest.choose_rows(np.ones((9, 3)), 9, np.ones((0, 3)), NONE, np.random.default_rng(0))
    ) == [*range(9)]


@pytest.fixture
def pool(tmp_path):
    (tmp_path / "pool/more").mkdir(parents=True)
    for number, (picture, label) in enumerate(digits(3, 6)):
        picture.save(tmp_path / "pool" / ("more" if number % 2 else "") / f"={label}_{number}.png")
    with chdir(tmp_path):
        yield Path("pool")


def test_rounds_of_filled_in_manifests_use_up_the_pool(pool, cli):
    command = "suggest", "init_rn18@8", "--pool", pool
    assert cli(*command, "--count", 10, "--output", "pool/round.csv").status == 0
    first = pd.read_csv("pool/round.csv")
    assert list(first) == ["path", "label", "chosen_by"] and first["label"].isna().all()
    assert not first["path"].str.startswith("=").any()
    first.assign(label=first["path"].str.extract("=([a-z]+)")).to_csv("pool/round.csv", index=False)
    assert set(load_images("pool/round.csv")["train"].labels) == {"zero", "one", "two"}
    second = json.loads(cli(*command, "--count", 8, "--data", "pool/round.csv", "--json").out)
    names = [Path(path).name for path in (*first["path"], *(row["path"] for row in second))]
    assert sorted(names) == sorted(file.name for file in pool.rglob("*.png"))
    refused = cli(*command, "--count", 9, "--data", "pool/round.csv")
    assert refused.status == 2 and "only 8 different images" in refused.err
    assert "it exists" in cli(*command, "--count", 1, "--output", "pool/round.csv").err


def test_the_index_finds_the_pictures_and_their_labels_are_not_looked_at(monkeypatch):
    monkeypatch.setattr(suggest, "MAX_POOL", 20)
    pairs, encoder = digits(), linear_encoder()
    chosen = evaluate.suggest(encoder, pairs, 5, pairs[:8])
    assert chosen.index.min() >= 8 and chosen["path"].tolist() == [f"#{row}" for row in chosen.index]
    assert chosen.equals(evaluate.suggest(encoder, [picture for picture, _ in pairs], 5, pairs[:8]))


def test_the_images_that_it_chose_are_never_the_test_set(tmp_path):
    photos, rounds = write_folder(tmp_path / "photos", digits(2, 40)), []
    for file in (tmp_path / "first.csv", tmp_path / "second.csv"):
        table = evaluate.suggest(linear_encoder(), photos, 20, rounds or None)
        table.assign(label=[Path(path).parent.name for path in table["path"]]).to_csv(file, index=False)
        rounds.append(file)
    table = pd.concat(map(pd.read_csv, rounds))
    by_chance = {Path(path).name for path in table["path"][table["chosen_by"] == "chance"]}
    assert (len(by_chance), table["path"].nunique()) == (8, 40)
    for seed in range(5):
        task = load_task(rounds, seed=seed)
        assert len(task.train) + len(task.test) == 40 and len(task.test) >= 4
        assert {Path(path).name for path in task.test.ids} <= by_chance
    table[table["chosen_by"] == "suggest"].to_csv(tmp_path / "chosen.csv", index=False)
    with pytest.raises(evaluate.InputError, match="no fair test"):
        load_task(tmp_path / "chosen.csv")


def test_the_ids_of_the_pool_stay_with_their_images(pool):
    files = sorted(map(str, pool.rglob("*.png")))
    patients = {file: f"p{number // 2}" for number, file in enumerate(files)}
    pd.DataFrame({"path": files, "label": "", "patient": patients.values()}).to_csv("pool.csv", index=False)
    table = evaluate.suggest(linear_encoder(), "pool.csv", 5)
    assert list(table) == ["path", "label", "patient", "chosen_by"]
    assert table["patient"].tolist() == [patients[os.path.relpath(path)] for path in table["path"]]


@pytest.mark.parametrize("count", [0, 2.5, 2001])
def test_a_bad_count_is_refused_before_any_work(count):
    with pytest.raises(evaluate.InputError, match="count is"):
        evaluate.suggest("init_rn18", "no such folder", count)
