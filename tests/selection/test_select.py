import json
import pickle

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image
from sklearn.datasets import load_digits
from torch.nn.modules.module import register_module_forward_hook
from torchvision.transforms.functional import to_tensor

from riskzoo import evaluate, zoo
from riskzoo.evaluate import InputError
from riskzoo.evaluate.features import runner
from riskzoo.evaluate.selection.bootstrap import Score
from riskzoo.evaluate.selection.scores import SCORES, Scorer
from support.fitting import RESNET, random_weights
from support.images import digits

QUIET = {"precision": "fp32", "progress": False, "all_images": True}


class Blur(torch.nn.Module):
    """Keeps the 12 columns that show the class, under `noise` times the 12 that do not."""

    def __init__(self, noise):
        super().__init__()
        self.noise = torch.nn.Parameter(torch.tensor(float(noise)))

    def forward(self, batch):
        return batch[:, :12] + self.noise * batch[:, 12:]


def vectors(n, seed=0):
    rng, y = np.random.default_rng(seed), np.arange(n) % 3
    X = rng.normal(size=(n, 24)) + np.c_[np.tile(np.eye(3), 4), np.zeros((3, 12))][y] * 1.5
    return list(zip(torch.tensor(X).float(), y.tolist(), strict=True))


def broken(batch):
    raise KeyError("no such layer")


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    root, digits = tmp_path_factory.mktemp("photos"), load_digits(n_class=3)
    for row in range(60):
        (folder := root / str(digits.target[row])).mkdir(exist_ok=True)
        Image.fromarray(np.uint8(digits.images[row] * 15)).save(folder / f"{row}.png")
    return root


@pytest.mark.parametrize(
    "method",
    [
        {},
        {"by": "probe"},
        {"by": "loss"},
        {"by": "knn"},
        {"by": "speed"},
        {"by": "speed", "head": "mlp", "estimator": "tse_ema"},
        {"by": "speed", "head": "finetune", "estimator": "tse_e"},
    ],
    ids=str,
)
def test_every_score_finds_the_planted_order_and_calls_twins_tied(method):
    encoders = {"worst": Blur(8), "best": Blur(0), "middle": Blur(1.7), "twin": Blur(0)}
    table = evaluate.select(encoders, vectors(240), **method, **QUIET)
    assert list(table["rank"].items()) == [("best", 1), ("twin", 1), ("middle", 3), ("worst", 4)]
    assert table["p_first"].tolist() == [0.5, 0.5, 0, 0]
    if method.get("head") == "finetune":  # The error of a frozen probe would say nothing of it.
        assert table["p_best"].isna().all()
    else:
        assert table["p_best"].tolist() == pytest.approx([0.5, 0.5, 0, 0], abs=0.005)
    assert table.attrs["higher_is_better"] == (table["score"].iloc[0] > table["score"].iloc[-1])
    assert table.loc["best", ["n_rows", "dim", "n_parameters"]].tolist() == [240, 12, 1]


def test_rankme_prefers_features_that_have_not_collapsed_even_at_one_shot():
    encoders = {"line": lambda batch: batch[:, :1].repeat(1, 5), "whole": Blur(0)}
    table = evaluate.select(encoders, vectors(30), by="rankme", shots=1, cache=False, **QUIET)
    assert list(table.index) == ["whole", "line"]
    assert table.loc["line", "score"] == pytest.approx(1, abs=1e-3)


@pytest.mark.slow
def test_halving_finds_the_exhaustive_winner_in_a_third_of_the_forward_passes():
    encoders, data = {f"{noise:.1f}": Blur(noise) for noise in np.linspace(3, 0, 16)}, vectors(4000)
    batches = []
    with register_module_forward_hook(lambda module, inputs, output: batches.append(len(output))):
        halved = evaluate.select(encoders, data, **QUIET)
    assert halved.attrs["forward_passes"] == sum(batches) == halved["n_rows"].sum() <= 16 * 4000 / 3

    whole = evaluate.select(encoders, data, halving=False, **QUIET)
    assert whole.attrs["forward_passes"] == 16 * 4000 - halved.attrs["forward_passes"]
    assert whole.index[0] == halved.index[0] == "0.0"
    assert whole["score"].iloc[0] == halved["score"].iloc[0]


def test_shots_follow_the_seed_and_the_test_split_is_never_read():
    def run(test, seed):
        data = {"train": vectors(90), "test": test}
        table = evaluate.select([Blur(0), Blur(1)], data, shots=4, seed=seed, cache=False, **QUIET)
        return table.drop(columns="images_per_second")

    first = run(vectors(30, 1), 0)
    assert (first.attrs["n_train"], first.attrs["forward_passes"]) == (12, 24)
    pd.testing.assert_frame_equal(first, run(vectors(60, 2), 0))
    assert first["score"].iloc[0] != run(vectors(30, 1), 1)["score"].iloc[0]


def test_a_failing_encoder_is_reported_and_the_rest_go_on():
    encoders = {"broken": broken, "nan": Blur(np.nan), "good": Blur(0)}
    with pytest.warns(UserWarning, match="is left out") as caught:
        table = evaluate.select(encoders, vectors(30), **QUIET)
    assert len(caught) == 2 and list(table.index) == ["good", "broken", "nan"]
    assert table["rank"].isna().tolist() == table["score"].isna().tolist() == [False, True, True]
    assert table.loc["broken", "failure"] == "KeyError: 'no such layer'"

    del encoders["good"]
    with pytest.raises(InputError, match=r"None of the 2 encoders(.|\n)*broken: KeyError(.|\n)*nan: .*NaN"):
        evaluate.select(encoders, vectors(30), **QUIET)


def test_a_diverged_fine_tuning_ranks_last():
    encoders = {"nan": Blur(np.nan), "poor": Blur(9)}
    table = evaluate.select(encoders, vectors(600), by="speed", head="finetune", all_images=True)
    assert list(table["rank"].items()) == [("poor", 1), ("nan", 2)]
    assert table.loc["nan", ["score", "converged", "n_rows"]].tolist() == [np.inf, False, 512]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "vibes"}, "Unknown score 'vibes'"),
        ({"by": "speed", "head": "deep"}, "Unknown head"),
        ({"by": "speed", "estimator": "ema"}, "Unknown estimator"),
        ({"head": "mlp"}, "training speed only"),
        ({"estimator": "tse_e"}, "training speed only"),
        ({"by": "speed", "head": "finetune", "devise": "cpu"}, "Unexpected keyword arguments: .devise"),
        ({"seed": -1}, "seed is -1"),
        ({"by": "speed", "head": "finetune"}, "no weights to fine-tune"),
        ({"by": "invariance"}, "environment"),
        ({"environments": [0, 1] * 15}, "invariance only"),
        ({"shots": 1}, "one image a class"),
        ({"shots": 11}, "at most 10 shots"),
        ({"shots": 0}, "no label budget"),
        ({"precision": "fp8"}, "^Unknown precision"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        evaluate.select([torch.relu, torch.tanh], vectors(30), **options)


def test_an_unreadable_image_stops_the_run_or_is_skipped(photos, tmp_path, cli):
    (copy := tmp_path / "copy").mkdir()
    for folder in photos.iterdir():
        (copy / folder.name).symlink_to(folder)
    (copy / "3").mkdir()
    Image.new("L", (8, 8)).save(copy / "3/good.png")
    (copy / "3/bad.png").write_bytes(b"not a picture")
    result = cli("select", "init_rn18@8", "init_rn18@16", "--data", copy, "--all-images")
    assert (result.status, result.out, result.err.count("bad.png")) == (2, "", 1)
    result = cli("select", "init_rn18@8", "--data", copy, "--skip-unreadable", "--all-images", "--json")
    assert json.loads(result.out)[0]["n_rows"] == 61


@pytest.mark.slow
def test_jobs_and_their_results_can_be_sent_to_another_machine(photos, monkeypatch):
    sizes = []

    def through_pickle(function, jobs, *, ray):
        assert ray == "auto"
        for job in jobs:
            remote, sent = pickle.loads(pickle.dumps((function, job)))
            sizes.append(len(result := pickle.dumps(remote(sent))))
            yield job, pickle.loads(result)

    expected = evaluate.select("init_rn18@16", photos, **QUIET)
    monkeypatch.setattr(runner, "run_jobs", through_pickle)
    pd.testing.assert_frame_equal(evaluate.select("init_rn18@16", photos, ray="auto", **QUIET), expected)
    assert sizes[0] < 40_000  # Two sets of 2,000 resamples, whatever the number of images.


def test_invariance_prefers_the_encoder_that_ignores_a_cue_which_flips():
    rng, y, env = np.random.default_rng(0), np.arange(200) % 2, np.arange(200) // 100
    X = np.c_[y + rng.normal(0, 0.3, 200), (y ^ env) + rng.normal(0, 0.05, 200)]
    data = list(zip(torch.tensor(X).float(), y.tolist(), strict=True))
    encoders = {"both": lambda batch: batch, "stable": lambda batch: batch[:, :1]}
    table = evaluate.select(encoders, data, by="invariance", environments=env, cache=False, **QUIET)
    assert list(table["rank"].items()) == [("stable", 1), ("both", 2)]
    assert table.loc["stable", "score"] < 12 and table.loc["both", "score"] > 50


def test_the_command_ranks_read_outs_from_one_forward_pass(photos, cli):
    names = [f"init_vits16:{readout}" for readout in ("cls", "cls+avg")]
    rows = json.loads(cli("select", *names, "--data", photos, "--image-size", 16, "--shots", 5, "--json").out)
    assert {row["readout"]: row["dim"] for row in rows} == {"cls": 384, "cls+avg": 768}
    assert (rows[0]["license"], rows[0]["higher_is_better"]) == ("Apache-2.0", True)
    assert rows[0]["n_rows"] == rows[0]["forward_passes"] == 15


def test_the_command_survives_a_wrong_read_out_and_prints_a_loader_that_works(photos, cli):
    result = cli("select", "init_rn18:nope@16", "init_rn18:avgpool@16", "--data", photos, "--shots", 5)
    assert result.status == 2 and "Higher is better" in result.out and "11.2M" in result.out
    assert "Could not be scored: init_rn18:nope" in result.out and "no read-out 'nope'" in result.err
    loaded = {}
    exec(result.out.splitlines()[-1], loaded)
    image = loaded["preprocess"](Image.new("RGB", (8, 8)))
    assert image.shape == (3, 16, 16) and loaded["model"](image[None]).shape == (1, 512)


def test_the_command_calls_a_tie_a_tie(photos, cli):
    names = "init_rn18", "init_rn18:avgpool"
    result = cli("select", *names, "--data", photos, "--image-size", 16, "--by", "speed", "--shots", 5)
    assert result.out.count("1=") == 2 and "The first 2 tie" in result.out and "Lower is better" in result.out


@pytest.mark.slow
def test_fine_tuning_a_zoo_encoder_uses_its_read_out(photos):
    table = evaluate.select(
        "init_vits16:cls+avg@16", photos, by="speed", head="finetune", estimator="tse_e", shots=2
    )
    assert table.iloc[0][["dim", "image_size"]].tolist() == [2 * zoo.record("init_vits16").dim, 16]
    assert table["score"].iloc[0] < np.log(3)


def test_the_images_that_decompose_tests_on_are_left_out_unless_asked_for(photos):
    seen = set()

    def spy(batch):
        seen.update(row.numpy().tobytes() for row in batch)
        return batch.flatten(1)

    table = evaluate.select(spy, data=photos, seed=3, cache=False, workers=0)
    ranked_on, tested = seen.copy(), evaluate.decompose(spy, photos, seed=3, budgets=(), cache=False)
    assert (table.attrs["n_train"], len(ranked_on), len(seen - ranked_on)) == (48, 48, tested.n_test)
    test_pixels = [to_tensor(Image.open(photos / path).convert("RGB")) for path in tested.predictions["path"]]
    assert ranked_on.isdisjoint(pixels.numpy().tobytes() for pixels in test_pixels)
    assert evaluate.select(spy, photos, all_images=True, cache=False).attrs["n_train"] == 60


def test_a_budget_that_needs_every_image_gets_them_with_a_warning():
    with pytest.warns(UserWarning, match="too few to keep any back"):
        assert evaluate.select(Blur(0), vectors(30), shots=10).attrs["n_train"] == 30


def test_a_new_score_is_one_function_and_one_row(photos, cli, monkeypatch):
    def spread(X, labels, method):
        lengths = np.linalg.norm(X - X.mean(axis=0), axis=1)
        return Score(float(lengths.mean()), influence=lengths)

    monkeypatch.setitem(SCORES, "spread", Scorer(spread, "distance from the mean", higher_is_better=True))
    table = evaluate.select({"small": Blur(0), "large": Blur(5)}, vectors(60), by="spread")
    assert list(table["rank"].items()) == [("large", 1), ("small", 2)]
    assert (
        "distance from the mean. Higher"
        in cli("select", "init_rn18@8", "--data", photos, "--by", "spread").out
    )


def test_early_rounds_show_half_size_images_and_the_winner_ends_at_full_size(monkeypatch):
    sure = Scorer(lambda X, labels, method: Score(float(X.std()), np.zeros(len(X))), "a score without ties")
    monkeypatch.setitem(SCORES, "sure", sure)
    sides = range(192, 204, 2)
    with random_weights():
        table = evaluate.select([f"{RESNET}@{side}" for side in sides], digits(3, 140), by="sure", **QUIET)
    shown = table["image_size"] / [int(name.partition("@")[2]) for name in table.index]
    assert (shown.iloc[0], shown.iloc[-1]) == (1, 0.5)
    assert shown.is_monotonic_decreasing and table["loader"].iloc[-1].endswith(f"={table.index[-1][-3:]})")
