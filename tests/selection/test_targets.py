"""`select` on each kind of label, with planted encoders and planted repeats."""

import numpy as np
import pytest
import torch

from riskzoo import evaluate

QUIET = {"precision": "fp32", "progress": False, "cache": False, "all_images": True}
LABELS = {
    "classes": lambda signal: signal.argmax(axis=1).tolist(),
    "tags": lambda signal: [
        [tag for tag, value in zip("abc", row, strict=True) if value > 0] for row in signal
    ],
    "number": lambda signal: (1000 + 50 * signal[:, 0]).tolist(),
}


def items(X, labels):
    return list(zip(torch.tensor(X).float(), labels, strict=True))


@pytest.mark.parametrize("by", ["auto", "probe", "loss", "speed"])
@pytest.mark.parametrize("label_type", ["tags", "number"])
def test_every_score_finds_the_planted_order(label_type, by):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 6))
    data = items(X, LABELS[label_type](X[:, :3] + 0.3 * rng.normal(size=(300, 3))))
    encoders = {
        "blind": lambda x: x[:, 3:],
        "best": lambda x: x[:, :3],
        "blurred": lambda x: x[:, :3] + x[:, 3:],
    }
    table = evaluate.select(encoders, data, by=by, **QUIET)
    assert list(table["rank"].items()) == [("best", 1), ("blurred", 2), ("blind", 3)]
    assert (table.attrs["label_type"], table.attrs["by"]) == (label_type, by.replace("auto", "evidence"))
    assert table.loc["best", "p_best"] > 0.99
    assert table.loc["blind", "expected_error"] == pytest.approx(table.attrs["baseline"], rel=0.05)
    # What the noise in the labels leaves: its mean size, or the share of signs that it flips.
    least = 50 * 0.3 * np.sqrt(2 / np.pi) if label_type == "number" else 100 * np.arctan(0.3) / np.pi
    assert table.loc["best", "expected_low"] < least < table.loc["best", "expected_high"]


def test_a_score_for_classes_alone_refuses_a_number():
    X = np.random.default_rng(0).normal(size=(40, 3))
    with pytest.raises(evaluate.InputError, match="'knn' needs one class for each image"):
        evaluate.select(torch.relu, items(X, LABELS["number"](X)), by="knn", **QUIET)


ENCODERS = {"patient": lambda x: x[:, 3:], "disease": lambda x: x[:, :3]}


@pytest.mark.parametrize("label_type", LABELS)
def test_an_encoder_that_knows_only_the_group_does_not_win(label_type, capsys):
    rng, groups = np.random.default_rng(0), np.arange(320) // 4
    signal = rng.normal(size=(80, 3))[groups]
    X = (
        np.c_[signal, rng.normal(size=(80, 100))[groups]]
        + rng.normal(size=(320, 103)) * np.r_[[0.5] * 3, [0.05] * 100]
    )
    data = items(X, LABELS[label_type](signal))
    assert evaluate.select(ENCODERS, data, groups="none", **QUIET).index[0] == "patient"

    table = evaluate.select(ENCODERS, data, groups=groups, **QUIET | {"progress": True})
    assert (table.attrs["by"], list(table["rank"].items())) == ("probe", [("disease", 1), ("patient", 2)])
    assert table.loc["patient", "expected_high"] > table.attrs["baseline"]
    assert "would mislead the evidence" in " ".join(capsys.readouterr().err.split())
    assert evaluate.select(ENCODERS, data, groups=groups, by="evidence", **QUIET).index[0] == "disease"


def test_repeats_whose_numbers_differ_a_little_mislead_no_score():
    rng, groups = np.random.default_rng(0), np.arange(400) // 2
    signal = rng.normal(size=(200, 3))[groups] + 0.3 * (-1) ** np.arange(400)[:, None]
    X = np.c_[signal + 1.5 * rng.normal(size=(400, 3)), rng.normal(size=(200, 400))[groups]]
    for by in ("auto", "evidence"):
        table = evaluate.select(ENCODERS, items(X, LABELS["number"](signal)), groups=groups, by=by, **QUIET)
        assert table.index[0] == "disease"
