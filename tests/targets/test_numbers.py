import json

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from sklearn.linear_model import RidgeCV

from riskzoo import evaluate
from riskzoo.evaluate import InputError
from riskzoo.evaluate.data.labels import Labels

POOL = torch.nn.AdaptiveAvgPool2d(2)


def planted(n, seed):
    """Features, and a number that follows them but for noise whose mean size is 0.8."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 40))
    return X, X @ np.linspace(0, 0.6, 40) + rng.normal(size=n)


def decomposed(change=lambda y: y):
    (X, y), (X_test, truth) = planted(400, 0), planted(3000, 1)
    return evaluate.decompose_features((X, change(y)), (X_test, change(truth)), budgets=())


def test_the_error_is_that_of_ridge_in_the_labels_own_unit():
    result, (X, y), (X_test, truth) = decomposed(), planted(400, 0), planted(3000, 1)
    ridge = RidgeCV(np.logspace(-3, 4, 30)).fit(X, y)
    assert result.risk == pytest.approx(np.abs(result.predictions["label"] - truth).mean())
    assert result.risk == pytest.approx(np.abs(ridge.predict(X_test) - truth).mean(), rel=0.01)
    assert result.baseline == pytest.approx(np.abs(np.median(y) - truth).mean())
    assert result.floor == pytest.approx(np.sqrt(2 / np.pi), rel=0.1)
    assert (result.knn, result.classes, result.macro_f1) == (None, {}, None) and "%" not in str(result.advice)


def test_labels_that_pile_up_at_their_ends_are_predicted_better_than_by_ridge():
    result, (X, y), (X_test, truth) = decomposed(lambda y: y.clip(0, 2)), planted(400, 0), planted(3000, 1)
    ridge = RidgeCV(np.logspace(-3, 4, 30)).fit(X, y.clip(0, 2))
    ours, theirs = result.predictions["label"], ridge.predict(X_test).clip(0, 2)
    assert result.risk < 0.9 * np.abs(theirs - truth.clip(0, 2)).mean()
    assert np.std(ours - truth.clip(0, 2)) < np.std(theirs - truth.clip(0, 2))
    assert 85 < result.figures["coverage"] < 97


def test_another_unit_scales_every_error():
    plain, scaled = decomposed(), decomposed(lambda y: 1000 * y - 7)
    for name in ("risk", "floor", "probe_gen", "baseline"):
        assert getattr(scaled, name) == pytest.approx(1000 * getattr(plain, name), rel=1e-3)


@pytest.mark.parametrize("change", [lambda y: y, lambda y: 1e5 * np.exp(y / 3)], ids=["even", "skewed"])
def test_the_range_holds_nine_times_in_ten_for_low_and_for_high_numbers(change):
    table = decomposed(change).predictions
    holds = table["truth"].between(table["low"], table["high"])
    assert table.figures["coverage"] == pytest.approx(100 * holds.mean())
    assert holds.groupby(table["label"] > table["label"].median()).mean().between(0.86, 0.95).all()


def test_repeat_shots_do_not_narrow_the_range():
    rng, house = np.random.default_rng(0), np.arange(1200) // 4
    X = rng.normal(size=(300, 400))[house] + 0.05 * rng.normal(size=(1200, 400))
    result = evaluate.decompose_features((X, rng.normal(size=300)[house]), groups=house, budgets=())
    assert result.figures["coverage"] > 80 and not result.beats_guessing


@pytest.mark.parametrize(
    ("column", "cells", "kind"),
    [
        ("price", np.arange(60) * 1500 + 90_000, "number"),
        ("price", [f"${1500 * n + 90_000:,}" for n in range(60)], "number"),
        ("weight", [f"{n},5" for n in range(60)], "number"),
        ("weight", [f"1.{200 + n},5" for n in range(60)], "number"),
        ("weight", [f"{n + 20} kg" for n in range(60)], "number"),
        ("zoom", [f"{n % 4 + 1}0x" for n in range(60)], "classes"),
        ("age", np.arange(60) % 20 + 18, "number"),
        ("tilt", np.arange(600) % 60 - 30, "number"),
        ("target", np.linspace(0, 1, 60), "number"),
        ("label", np.arange(162) % 81, "classes"),
        ("class_id", np.arange(60) % 30 * 1013, "classes"),
        ("grade", np.arange(60) % 4 / 3, "classes"),
        ("label", [f"{n % 30:03}" for n in range(60)], "classes"),
        (None, np.arange(60) % 30 * 100, "classes"),
    ],
)
def test_the_data_decide_between_numbers_and_classes(column, cells, kind):
    assert Labels.of(np.asarray(cells).astype(str), column=column).target.kind == kind


def test_whole_numbers_that_could_be_either_are_asked_about():
    cells = (np.arange(200) % 20 * 7 + 100).astype(str)
    with pytest.raises(InputError, match="--label-type classes or --label-type number"):
        Labels.of(cells, column="value")
    assert Labels.of(cells, column="value", label_type="number").y[1] == 107


@given(
    st.lists(st.integers(-(10**8), 10**8), min_size=2, max_size=20, unique=True),
    st.sampled_from(["{:.2f}", "{:,.2f}", "{:.9e}", "{:,.2f} €", "{:.2f}kg", "{:.2f} °C"]),
    st.sampled_from([".,", ",.", ". ", ",\N{NO-BREAK SPACE}", ".'"]),
)
def test_numbers_are_read_as_people_write_them(cents, style, marks):
    values = np.array(cents) / 100
    cells = [style.format(value).translate(str.maketrans(".,", marks)) for value in values]
    assert Labels.of(cells, label_type="number").y == pytest.approx(values)


def test_thousands_are_told_from_fractions_and_units_are_not_mixed():
    for cells in (["850", "1.224"], ["850", "1,224"], ["$850", "$1,224"]):
        assert Labels.of(cells, label_type="number").y.tolist() == [850, 1224]
    assert Labels.of(["0.850", "1.224"], label_type="number").y.tolist() == [0.85, 1.224]
    with pytest.raises(InputError, match="no numbers: '300 g'"):
        Labels.of(["1 kg", "2 kg", "300 g"], label_type="number")


def test_numbers_go_from_fit_to_predict_and_the_module(tmp_path, cli):
    rng, file = np.random.default_rng(0), tmp_path / "model.safetensors"
    values = rng.uniform(10, 70, 120).round(1)
    for number, value in enumerate([*values, 40]):
        Image.fromarray((3 * value + rng.integers(0, 9, (16, 16, 3))).astype("u1")).save(
            tmp_path / f"{number}.png"
        )
    (tmp_path / "l.csv").write_text("path,mass\n" + "".join(f"{n}.png,{v}\n" for n, v in enumerate(values)))
    plot = tmp_path / "plot.svg"
    done = cli(
        "fit", "init_rn18@16", "--no-finetune", "--data", tmp_path / "l.csv", "--output", file,
        "--confusion", plot, "--precision", "fp32",
    )  # fmt: skip
    assert "a numeric label, 'mass'" in done.out and "predicted mass" in plot.read_text()
    [row] = json.loads(cli("predict", file, "--data", tmp_path / "120.png", "--json").out)
    assert row["low"] < row["label"] < row["high"] and row["label"] == pytest.approx(40, abs=4)
    module = evaluate.load_classifier(file).module()
    with torch.no_grad():
        found = module(module.preprocess(Image.open(tmp_path / "120.png"))[None])[0]
    assert found.tolist() == pytest.approx([row["label"], row["low"], row["high"]], rel=1e-3)
