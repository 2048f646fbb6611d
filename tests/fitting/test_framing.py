"""The labels decide whether encoders see the whole picture, and the classifier keeps to that."""

import json

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from riskzoo import evaluate, zoo
from riskzoo.evaluate import InputError
from support.fitting import RESNET, random_weights
from support.images import linear_encoder, write_folder
from support.marks import marked

pytestmark = pytest.mark.usefixtures("chooses_framing")
ENCODER, EDGES, CENTRE = f"{RESNET}:avgpool@32", [1, 79], [40]


@pytest.fixture(autouse=True)
def _offline():
    with random_weights():
        yield


@pytest.fixture(scope="module")
def edges(tmp_path_factory):
    root = tmp_path_factory.mktemp("edges")
    for seed, split in enumerate(("train", "test")):
        write_folder(root / split, marked(60, EDGES, seed))
    return root


def test_a_mark_at_the_edge_is_seen_and_the_file_goes_on_seeing_it(edges, tmp_path, cli):
    file = tmp_path / "model.safetensors"
    done = cli("fit", ENCODER, "--data", edges, "--no-finetune", "--output", file, "--json")
    printed = json.loads(done.out)
    assert printed["error"] < 10 and "whole picture" in done.err and "--framing crop" in done.err
    assert printed["facts"]["framing"] == printed["decomposition"]["provenance"]["framing"] == "whole"
    assert evaluate.load_classifier(file).predict(edges / "test").error == printed["error"]
    assert evaluate.decompose(file, edges, budgets=()).risk == printed["error"]
    with pytest.raises(InputError, match="keeps the framing"):
        evaluate.load_classifier(file).predict(edges / "test", framing="crop")


def test_the_crop_stays_where_the_edges_only_distract():
    train, test = (marked(80, CENTRE, seed, size=8, distractors=[1, 10, 77, 86]) for seed in range(2))
    result = evaluate.decompose(ENCODER, train, test, budgets=())
    assert result.provenance.framing == "crop"
    assert result.risk < evaluate.decompose(ENCODER, train, test, budgets=(), framing="whole").risk


@pytest.mark.parametrize("options", [{"framing": "crop"}, {"estimator": "study"}])
def test_the_user_and_the_study_keep_the_crop(edges, options):
    result = evaluate.decompose(ENCODER, edges, budgets=(), **options)
    assert result.provenance.framing == "crop" and result.risk > 30


def test_test_labels_do_not_choose_the_framing(edges):
    result = evaluate.decompose(
        ENCODER, edges / "train", marked(60, CENTRE, 3, distractors=EDGES), budgets=()
    )
    assert result.provenance.framing == "whole"


def test_select_hands_over_the_line_that_loads_what_it_scored(edges):
    [row] = evaluate.select(ENCODER, edges).itertuples()
    _, preprocess = eval(row.loader, {"zoo": zoo})
    [(picture, _)] = marked(1, [1])
    assert row.framing == "whole" and row.expected_error < 15
    assert preprocess(picture)[0, :, :4].max() > preprocess(picture)[0, :, 8:].max() + 0.5


def test_search_audit_and_suggest_choose_too(edges, cli, tmp_path):
    assert evaluate.search_readout(ENCODER, edges).classifier.facts.framing == "whole"
    assert "whole picture" in cli("audit", ENCODER, "--data", edges).err
    line = [
        "--data",
        edges / "train",
        "--pool",
        edges / "test",
        "--output",
        tmp_path / "next.csv",
        "--count",
        5,
    ]
    assert "whole picture" in cli("suggest", ENCODER, *line).err


def test_features_keep_the_crop_unless_asked_and_the_cache_tells_the_two_apart(edges):
    crop, whole = (
        evaluate.extract_features(ENCODER, edges, **how)["test"] for how in ({}, {"framing": "whole"})
    )
    assert (crop.origin.framing, whole.origin.framing) == ("crop", "whole")
    model, preprocess = zoo.load(RESNET, image_size=32, framing="whole")
    with torch.no_grad():
        expected = model(preprocess(Image.open(edges / "test/blue/001.png"))[None])
    np.testing.assert_allclose(whole.values[0], expected[0], atol=1e-3)
    assert not np.allclose(crop.values[0], expected[0], atol=1e-3)


def test_an_own_module_cannot_be_reframed(edges):
    with pytest.raises(InputError, match="its own preprocessing"):
        evaluate.decompose(linear_encoder(), edges, framing="whole")
    with pytest.raises(InputError, match="framing"):
        evaluate.decompose(ENCODER, edges, framing="padded")


def test_the_contact_sheet_fades_what_the_crop_cut(edges):
    predictions = evaluate.decompose(ENCODER, edges, budgets=(), framing="crop").predictions
    tile = np.asarray(predictions.contact_sheet(1).convert("L"))[80:160, 12:172]
    assert tile[:, 60:100].mean() < 140 < 190 < tile[:, 30:38].mean()


@pytest.fixture(scope="module")
def preprocess():
    return zoo.load("init_rn18")[1]


@given(st.integers(40, 200), st.integers(40, 200))
def test_the_share_that_is_kept_is_what_the_preprocessing_shows(preprocess, width, height):
    across = np.broadcast_to(np.linspace(0, 255, width).astype("u1"), (height, width))
    own = zoo.record("init_rn18").preprocess
    seen = preprocess(Image.fromarray(across))[0] * own.std[0] + own.mean[0]
    assert float(seen.max() - seen.min()) == pytest.approx(own.kept(width, height)[0], abs=0.04)
