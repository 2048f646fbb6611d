import importlib.util
import json
from pathlib import Path
from unittest import mock

import elpv_dataset
import numpy as np
import pytest
import sklearn.datasets

from riskzoo import evaluate


@pytest.mark.weights
def test_without_the_extra_the_demo_tells_digits_apart_with_every_encoder(cli, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name, *a: None if name == "elpv_dataset" else find(name, *a)
    )
    digits = sklearn.datasets.load_digits(n_class=4)
    digits.update(images=digits.images[:120], target=digits.target[:120])
    monkeypatch.setattr(sklearn.datasets, "load_digits", lambda: digits)
    done = cli("demo", "--json")
    results = json.loads(done.out)
    assert [result["encoder"] for result in results] == ["dinov2_vits14@56", "sup_rn18_a1@56", "init_rn18@56"]
    assert all(result["risk"] < 20 and result["n_train"] + result["n_test"] == 120 for result in results)
    assert "pip install elpv-dataset" in done.err and done.err.rstrip().endswith("demo.html")


def test_the_solar_cells_have_their_makers_grades(cli, monkeypatch):
    decompose = mock.Mock(side_effect=evaluate.InputError("The images are all that this test needs."))
    monkeypatch.setattr(evaluate, "decompose", decompose)
    assert "Buerhop-Lutz" in cli("demo").err
    _, cells = decompose.call_args.args
    chances = np.loadtxt(Path(elpv_dataset.__file__).with_name("data") / "labels.csv", usecols=1)[::2]
    grades = ["sound", "probably sound", "probably defective", "defective"]
    assert list(cells.labels) == [grades[at] for at in np.unique(chances, return_inverse=True)[1]]
    assert cells.source.read(0).size == (300, 300)
