"""The attention probe finds what pooling drowns, for every kind of label and in every command."""

import json

import numpy as np
import pytest
import torch

from riskzoo import evaluate, zoo
from riskzoo.evaluate import InputError
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.features import cache, extract, tokens
from riskzoo.evaluate.learners.attention import Attention
from riskzoo.evaluate.learners.linear import Linear
from riskzoo.evaluate.risk.learnt import floor_by_fewer_labels
from support.fitting import RESNET, VIT, random_weights
from support.images import digits, linear_encoder, write_splits

TOKENS, WIDTH = 30, 12
LEARNER = Attention(tokens=TOKENS, width=WIDTH)


@pytest.fixture(autouse=True)
def _offline():
    with random_weights():
        yield


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    return write_splits(tmp_path_factory.mktemp("photos"), classes=3, train=20, test=10)


def needles(signal, seed=0):
    """Tokens of noise. One of each row, at random, is flagged in its first channel and holds the signal."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(len(signal), TOKENS, WIDTH))
    rows, places = np.arange(len(X)), rng.integers(TOKENS, size=len(X))
    X[rows, places, 0] += 6
    X[rows, places, 1 : 1 + signal.shape[1]] += signal
    return X.astype(np.float16)


def planted(kind, rows=600):
    rng = np.random.default_rng(1)
    if kind == "number":
        y = rng.normal(size=rows)
        return needles(4 * y[:, None]), Labels.of(y, label_type=kind)
    has = rng.random((rows, 2)) < 0.5
    y = (
        has @ [1, 2]
        if kind == "classes"
        else [[t for t, given in zip("ab", row, strict=True) if given] for row in has]
    )
    return needles(4.0 * has), Labels.of(y, label_type=kind)


@pytest.mark.parametrize("kind", ["classes", "tags", "number"])
def test_it_finds_the_one_token_that_the_mean_drowns(kind):
    X, labels = planted(kind)
    pooled = Linear().judge(np.float32(X).mean(axis=1), labels).error
    assert LEARNER.judge(X.reshape(len(X), -1), labels).error < pooled / 2


def test_heads_trained_side_by_side_learn_nothing_of_their_held_out_labels():
    X, y = needles(np.zeros((200, 1))).reshape(200, -1), np.arange(200) % 2
    labels = Labels.of(y)
    folds = labels.folds(0)
    kept = [np.delete(labels.rows, held) for held in folds]
    flipped = Labels.of(np.where(np.isin(labels.rows, folds[0]), 1 - y, y))
    first, second = (
        LEARNER.judge_on(X, each, kept, folds).outputs[: len(folds[0])] for each in (labels, flipped)
    )
    np.testing.assert_allclose(first, second, atol=1e-4)


def test_its_floor_holds_the_share_of_labels_that_were_flipped():
    X, labels = planted("classes", 1000)
    rng = np.random.default_rng(2)
    noisy = Labels.of(np.where(rng.random(1000) < 0.2, (labels.y + rng.integers(1, 4, 1000)) % 4, labels.y))
    X = X.reshape(len(X), -1)
    low, high = floor_by_fewer_labels(LEARNER, X, LEARNER.judge(X, noisy), 0).interval
    assert 10 < low < 24 < high < 35  # A fifth is flipped, and the signal's own noise costs 4% more.


@pytest.mark.parametrize("name", [f"{VIT}@64", f"{RESNET}:tokens-mid@32"])
def test_decompose_saves_the_attention_probe_that_it_measured(name, photos, tmp_path):
    result = evaluate.decompose(name, photos, probe="attention", budgets=[3], draws=2)
    assert (result.encoder, result.provenance.probe) == (name, "attention") and result.risk < 25
    assert result.floor + result.probe_gen + result.enc_gen == pytest.approx(result.risk)
    assert result.few_shot[0].error < result.baseline
    result.classifier.save(file := tmp_path / "model.safetensors")
    classifier = evaluate.load_classifier(file)
    found = classifier.predict(photos / "test")
    np.testing.assert_allclose(found["confidence"], result.predictions["confidence"], atol=1e-3)
    module = classifier.module()
    with torch.no_grad():
        probabilities = module(module.preprocess(digits(1, 1, 20)[0][0])[None])
    assert probabilities.max() == pytest.approx(
        found["confidence"][found["path"].str.endswith("000.png")].item(), abs=0.02
    )


def test_it_learns_from_the_images_set_aside_and_is_never_tested_on_them_again(photos, tmp_path):
    classifier = evaluate.fit(f"{VIT}:tokens@32", photos / "train", finetune=False)
    assert (classifier.head.kind, classifier.facts.n_train, classifier.facts.n_added) == ("attention", 60, 12)
    classifier.save(file := tmp_path / "model.safetensors")
    with pytest.raises(InputError, match="trained on every image"):
        evaluate.decompose(file, photos / "train")
    assert evaluate.decompose(file, photos, budgets=()).risk < 30


def test_the_studys_estimator_takes_it_in_either_order(photos):
    result = evaluate.decompose(
        f"{VIT}@32", photos, probe="attention", order="alternative", approx=f"{RESNET}", budgets=()
    )
    assert result.estimator == "study" and result.floor < 15
    assert result.approx + result.usability + result.probe_gen + result.enc_gen == pytest.approx(result.risk)


def test_select_ranks_by_it(photos, cli):
    done = cli("select", f"{VIT}@32", f"{RESNET}@32", "--data", photos, "--probe", "attention", "--json")
    rows = json.loads(done.out)
    assert {(row["by"], row["probe"], row["readout"]) for row in rows} == {("probe", "attention", "tokens")}
    assert rows[0]["score"] <= rows[1]["score"] < rows[0]["baseline"]


def test_many_images_get_fewer_tokens_and_old_tokens_leave_the_cache(photos, monkeypatch):
    monkeypatch.setattr(tokens, "MOST_BYTES", most := 90 * 10 * 64 * 2)
    monkeypatch.setattr(extract, "CACHED_TOKEN_BYTES", 0)
    evaluate.extract_features(f"{VIT}@64", photos)
    for side in (64, 96):
        assert (
            evaluate.decompose(f"{VIT}@{side}", photos, probe="attention", budgets=()).provenance.readout
            == "tokens-3"
        )
    pooled, kept = sorted((each for each in cache.entries() if each.rows), key=lambda each: each.readout)
    assert pooled.readout == "cls" and kept.rows * kept.dim * 2 == most
    monkeypatch.setattr(tokens, "MOST_BYTES", most // 3)
    with pytest.raises(InputError, match="do not fit"):
        evaluate.decompose(f"{VIT}@64", photos, probe="attention")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda data: evaluate.decompose(f"{VIT}:tokens", data), "only an attention probe"),
        (lambda data: evaluate.extract_features(f"{VIT}:tokens", data), "only an attention probe"),
        (lambda data: evaluate.decompose(f"{VIT}:cls", data, probe="attention"), "Leave out the read-out"),
        (lambda data: evaluate.decompose(linear_encoder(), data, probe="attention"), "gives no tokens"),
        (lambda data: evaluate.select(VIT, data, probe="attention", by="evidence"), "no attention probe"),
        (lambda data: evaluate.decompose(VIT, data, probe="mlp"), "linear"),
    ],
)
def test_what_has_no_tokens_or_cannot_read_them_is_refused(photos, call, message):
    with pytest.raises(InputError, match=message):
        call(photos)


@pytest.mark.parametrize(
    "name",
    [
        VIT,
        RESNET,
        "timm/test_efficientnet",
        "timm/test_convnext",
        "timm/test_byobnet",
        "timm/regnetx_002",
        "sup_mobilenetv3l",
        "simclr_rn50",
    ],
)
@torch.no_grad()
def test_asking_for_tokens_leaves_the_pooled_features_as_they_are(name):
    model, images = zoo.load(name, image_size=64)[0], torch.randn(2, 3, 64, 64)
    found = model.read(images, [model.readout, "tokens", "tokens-mid", "tokens-1", "avg+max"])
    torch.testing.assert_close(found[model.readout], model(images))
    patches = found["tokens"][:, 1:]
    torch.testing.assert_close(found["tokens-1"][:, 1], patches.mean(1))
    torch.testing.assert_close(found["avg+max"][:, -patches.shape[2] :], patches.amax(1))
    assert found["tokens-mid"].shape[1] >= found["tokens"].shape[1]
