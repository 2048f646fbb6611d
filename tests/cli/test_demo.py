import json

import pytest


@pytest.mark.weights
def test_the_demo_tells_digits_apart_with_every_encoder(cli, monkeypatch):
    monkeypatch.setattr("riskzoo.evaluate.cli.commands.demo._DEMO_IMAGE_SIZE", 28)
    results = json.loads(cli("demo", "--json").out)
    assert [result["encoder"] for result in results] == ["dinov2_vits14@28", "sup_rn18_a1@28", "init_rn18@28"]
    assert all(result["risk"] < 20 and result["n_train"] + result["n_test"] == 1797 for result in results)
