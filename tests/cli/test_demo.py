import importlib.util
import json
from collections import Counter
from pathlib import Path

import elpv_dataset
import pytest

from riskzoo.evaluate.cli.commands import demo


@pytest.mark.weights
def test_without_the_extra_the_demo_tells_digits_apart_with_every_encoder(cli, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name, *a: None if name == "elpv_dataset" else find(name, *a)
    )
    monkeypatch.setattr(demo, "_DIGIT_SIZE", 28)
    digits = demo._digits()
    monkeypatch.setattr(demo, "_digits", lambda: digits[:300])
    done = cli("demo", "--json")
    results = json.loads(done.out)
    assert [result["encoder"] for result in results] == ["dinov2_vits14@28", "sup_rn18_a1@28", "init_rn18@28"]
    assert all(result["risk"] < 20 and result["n_train"] + result["n_test"] == 300 for result in results)
    assert len(digits) == 1797
    assert "pip install elpv-dataset" in done.err


def test_the_solar_cells_have_their_makers_grades():
    cells = demo._solar_cells(Path(elpv_dataset.__file__).with_name("data"))
    assert Counter(cells.labels) == {
        "sound": 1508,
        "probably sound": 295,
        "probably defective": 106,
        "defective": 715,
    }
    assert cells.source.read(0).size == (300, 300)
