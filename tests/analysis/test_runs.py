"""A user's own decompositions, from the probe to the page."""

import json

import numpy as np
import pytest
from sklearn.datasets import load_digits

from riskzoo.evaluate import InputError, analysis, decompose_features
from riskzoo.evaluate.analysis.table.flat import as_table
from support import ROOT

BUDGETS = (3, 5, "20%")


@pytest.fixture(scope="module")
def digits():
    X, y = load_digits(return_X_y=True)
    return X[:600, 16:48], y[:600]


@pytest.fixture(scope="module")
def run(digits):
    return decompose_features(digits, budgets=BUDGETS, draws=2, name="My <Net>")


def test_a_decomposition_as_a_row(run):
    row = as_table(run).loc["My <Net>"]
    assert np.isnan(row.approx)
    assert (row.usability, row.train_test, row.n_fit) == (run.usability, run.risk, run.n_fit)
    assert (row.train_test_low, row.train_test_high) == run.intervals["risk"]
    assert row["train-balsbst-ntrain0.2_test"] == run.few_shot[2].error
    assert row["train-nperclass-3_test_spread"] == run.few_shot[0].spread


def test_two_of_one_name_need_names(run):
    with pytest.raises(InputError, match=r"Pass them as \{name: decomposition\}"):
        analysis.plot_components([run, run])
    labels = analysis.plot_components({"b": run, "A": run}).axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == ["b", "A"]


def test_from_decompose_to_the_report(cli, digits, tmp_path):
    X, y = digits
    data = {
        "train_features": X[:400],
        "train_labels": y[:400],
        "test_features": X[400:],
        "test_labels": y[400:],
    }
    np.savez(tmp_path / "mine.npz", **data)
    printed = cli(
        "decompose", "--features", tmp_path / "mine.npz", "--budgets", "3,5", "--draws", 2, "--json"
    ).out
    (saved := tmp_path / "run.json").write_text(printed, encoding="utf-16")  # as PowerShell's > saves it
    (found,) = json.loads(printed)
    assert [vars(each) for each in analysis.forecast(saved)] == found["forecast"]
    assert cli("report", "--input", saved, "--output", tmp_path / "run.html").status == 0
    html = (tmp_path / "run.html").read_text(encoding="utf-8")
    assert found["verdict"]["why"] in html and found["verdict"]["step"] in html
    assert found["provenance"]["data_fingerprint"] in html
    assert all(note in html for note in found["notes"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 4}, "Upgrade riskzoo"),
        ({"provenance": None}, "incomplete"),
        ({"provenance": {}}, "provenance.riskzoo_version: missing field"),
        ({"baseline": "high"}, "incomplete"),
        ({"baseline": 120}, "from 0 to 100"),
        ({"label_type": "boxes"}, "label type"),
        ({"risk": "high"}, "risk.value: expected a number"),
    ],
)
def test_a_damaged_run_is_refused(run, tmp_path, change, message):
    (tmp_path / "run.json").write_text(json.dumps(run.to_dict() | change))
    with pytest.raises(ValueError, match=message):
        as_table(tmp_path / "run.json")


def test_a_file_that_lacks_later_fields_still_opens(tmp_path):
    [run] = json.loads(next((ROOT / "tests").rglob("decompose.json")).read_text())
    del run["few_shot"], run["notes"], run["intervals"], run["provenance"]["order"]
    (tmp_path / "run.json").write_text(json.dumps(run))
    row = as_table(tmp_path / "run.json").iloc[0]
    assert (row["train_test"], row["label_type"], row["unit"]) == (run["risk"], "classes", "%")


def test_an_old_run_reads_as_the_studys_and_mixing_it_with_a_new_one_warns(run, tmp_path):
    [old] = json.loads(next((ROOT / "tests").rglob("decompose.json")).read_text())
    (tmp_path / "both.json").write_text(json.dumps([old, run.to_dict()]))
    with pytest.warns(UserWarning, match="mix the estimators"):
        table = as_table(tmp_path / "both.json")
    assert table["estimator"].tolist() == ["study", "curve"]


def test_a_forecast_survives_a_spreadsheet_and_names_what_it_lacks(cli, run, tmp_path):
    (tmp_path / "run.json").write_text(json.dumps(run.to_dict()))
    cli("results", "--input", tmp_path / "run.json", "--output", tmp_path / "run.csv")
    [step] = analysis.forecast(tmp_path / "run.csv", [10])
    assert (step.error, step.low, step.high) == pytest.approx((run.curve.error(10), *run.curve.range(10)))
    with pytest.raises(InputError, match="needs 'floor_low'"):
        analysis.forecast(as_table(run).drop(columns="floor_low"))
    with pytest.raises(InputError, match="no interval around"):
        analysis.forecast(as_table(run).assign(train_test_high=run.risk))
