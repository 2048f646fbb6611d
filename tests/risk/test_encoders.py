"""Decompositions from images: planted faults, and the sources of `approx`."""

import runpy

import numpy as np
import pytest
import torch

from riskzoo import metadata, zoo
from riskzoo.evaluate import InputError, decompose
from riskzoo.evaluate.data import task
from riskzoo.evaluate.risk.result import COMPONENTS
from support import ROOT
from support.images import blobs, digits, linear_encoder

QUICK = {"budgets": (), "progress": False, "precision": "fp32"}
PAIRS = digits(3, 12)


def items(n, seed):
    """Each "image" is three telling values, then 600 of noise."""
    X, y = blobs(n, 603, gap=3, seed=seed)
    return list(zip(torch.tensor(X, dtype=torch.float32), y, strict=True))


TRAIN, TEST = items(900, 0), items(300, 1)
KNOWN = torch.stack([x[3] for x, _ in TRAIN])


def sound(x):
    return x[:, :3]


def memorising(x):
    return torch.where(torch.isin(x[:, 3], KNOWN)[:, None], x[:, :3], x[:, 4:7])


@pytest.mark.parametrize(
    ("faulty", "component"),
    [(lambda x: x[:, 3:6], "usability"), (lambda x: x, "probe_gen"), (memorising, "enc_gen")],
)
def test_a_planted_fault_lands_in_its_component(faulty, component):
    good, bad = (decompose(encoder, TRAIN, TEST, approx=0, **QUICK) for encoder in (sound, faulty))
    rises = {name: getattr(bad, name) - getattr(good, name) for name in COMPONENTS}
    assert max(rises, key=rises.get) == component
    assert bad.intervals[component][0] > good.intervals[component][1]
    assert f"is called {component}." in bad.diagnosis


def test_a_supervised_encoder_gives_approx():
    result = decompose(lambda x: x[:, :1], TRAIN, TEST, approx=sound, **QUICK)
    assert result.approx == pytest.approx(decompose(sound, TRAIN, TEST, **QUICK).usability, abs=0.25)
    assert result.provenance.approx_source == "sound"
    assert "holds only if sound" in result.notes[0]


def test_the_twin_learns_what_the_encoder_discards_and_leaves_it_alone():
    torch.manual_seed(0)
    module = torch.nn.Linear(603, 3)
    weight, state = module.weight.clone(), torch.get_rng_state()
    result = decompose(module, TRAIN, TEST, approx="train", **QUICK)
    assert result.approx < 5 < 30 < result.usability
    assert module.weight.equal(weight)
    assert torch.get_rng_state().equal(state)
    assert any("trained for 30 epochs" in note for note in result.notes)


def test_a_zoo_encoder_has_a_twin_and_a_provenance():
    result = decompose("init_rn18", PAIRS, image_size=16, approx="train", twin_epochs=1, **QUICK)
    assert result.provenance.approx_source == "the supervised twin of init_rn18@16"
    assert (result.provenance.image_size, result.provenance.precision, result.z_dim) == (16, "fp32", 512)
    assert len(result.provenance.weights_digest) == 64


def test_on_imagenet_approx_is_the_studys_and_enc_gen_needs_no_note(monkeypatch):
    monkeypatch.setattr(task, "IMAGENET_SHAPE", (36, 3))
    load = zoo.load
    monkeypatch.setattr("riskzoo.zoo.load", lambda name, **_: load("init_rn18", image_size=16))
    result = decompose("dino_rn50", PAIRS, test := digits(3, 3, skip=12), **QUICK)
    assert result.approx == metadata.published_approx("dino_rn50") == pytest.approx(0.845, abs=1e-3)
    assert not any("enc_gen is only" in note for note in result.notes)
    assert decompose(linear_encoder(), PAIRS, test, **QUICK).approx is None


@pytest.mark.parametrize(
    ("approx", "message"),
    [("imagenet", "study has no approx"), ("train", "no torch module"), (np.nan, "from 0 to 100")],
)
def test_a_reference_that_cannot_be_had_is_refused(approx, message):
    with pytest.raises(InputError, match=message):
        decompose(sound, TRAIN, TEST, approx=approx, **QUICK)


def test_copies_of_test_images_are_left_out_of_training_and_the_result_says_so():
    result = decompose(linear_encoder(), PAIRS + PAIRS[:3], PAIRS[:5], **QUICK)
    assert (result.n_train, result.n_test) == (len(PAIRS) - 5, 5)
    assert "Left out of training 8 images" in " ".join(result.remarks)


@pytest.mark.slow
def test_the_example_reports_all_four_components():
    result = runpy.run_path(str(ROOT / "examples/pretrain_and_decompose.py"))["main"](epochs=8)
    assert sum(getattr(result, name) for name in COMPONENTS) == pytest.approx(result.risk)
    assert result.approx < result.usability < result.risk + 3 < 50
