"""Every kind of classifier gives the same labels in memory, from its file, and through ONNX."""

import json
import re
from contextlib import chdir
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from riskzoo import evaluate
from riskzoo.evaluate import InputError
from riskzoo.evaluate.features.named import ZooNetwork
from riskzoo.evaluate.features.specs import Encoder, Weights, resolve_encoder
from support import ROOT
from support.fitting import RESNET, VIT, random_weights
from support.images import digits, linear_encoder, write_folder

EXACT = {"precision": "fp32", "budgets": ()}


@pytest.fixture(autouse=True)
def downloads():
    with random_weights() as asked:
        yield asked


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    root = tmp_path_factory.mktemp("photos")
    for split, skip in (("train", 0), ("test", 12)):
        pairs = enumerate(digits(3, 12, skip))
        write_folder(root / split, [(p.resize((30 + i, 50 - i)), label) for i, (p, label) in pairs])
    return root


def encoder_of(kind):
    vit, resnet = resolve_encoder(f"{VIT}:cls+avg@32"), resolve_encoder(f"{RESNET}@24")
    if kind == "changed":
        state = ZooNetwork(resnet).module.state_dict()
        return replace(resnet, weights=Weights(state | {"network.bn1.bias": state["network.bn1.bias"] + 0.1}))
    if kind == "attention":
        return resolve_encoder(f"{VIT}:tokens-2@48")
    return vit if kind == "frozen" else Encoder.joined(vit, resnet)


def test_a_joined_pair_gives_the_features_of_its_parts(photos):
    pair = encoder_of("joined")
    joined, *parts = (
        evaluate.extract_features(each, photos, precision="fp32")["test"].values
        for each in (pair, *pair.parts)
    )
    np.testing.assert_allclose(joined, np.hstack(parts), atol=1e-5)


@pytest.mark.parametrize("with_weights", [False, True])
@pytest.mark.parametrize("kind", ["frozen", "joined", "changed"])
def test_the_file_gives_the_measured_predictions(kind, with_weights, photos, tmp_path, downloads, recwarn):
    result = evaluate.decompose(encoder_of(kind), photos, **EXACT)
    result.classifier.save(file := tmp_path / "model.safetensors", with_weights=with_weights)
    downloads.clear()
    found = evaluate.load_classifier(file).predict(photos / "test")
    assert list(found["label"]) == list(result.predictions["label"])
    np.testing.assert_allclose(found["confidence"], result.predictions["confidence"], atol=1e-4)
    assert (not downloads) == (with_weights or kind == "changed")
    assert not [warning for warning in recwarn if "bit for bit" in str(warning.message)]
    again = evaluate.decompose(file, photos, **EXACT)
    assert (again.risk, again.classifier.facts.parts) == (result.risk, result.classifier.facts.parts)


def test_a_changed_weight_is_refused(photos, tmp_path):
    evaluate.decompose(encoder_of("changed"), photos, **EXACT).classifier.save(
        file := tmp_path / "m.safetensors"
    )
    with safe_open(file, "pt") as stored:
        tensors, metadata = load_file(file), stored.metadata()
    tensors["encoder.0.network.bn1.bias"] = tensors["encoder.0.network.bn1.bias"] + 1
    save_file(tensors, other := tmp_path / "other.safetensors", metadata)
    with pytest.raises(InputError, match="checksum"):
        evaluate.load_classifier(other)


@pytest.mark.parametrize("kind", ["changed", "joined"])
def test_the_module_takes_its_weights_from_the_file(kind, photos, tmp_path):
    result = evaluate.decompose(encoder_of(kind), photos, **EXACT)
    result.classifier.save(file := tmp_path / "model.safetensors")
    module = evaluate.load_classifier(file).module()
    inputs = module.preprocess(digits(1, 1, 12)[0][0].resize((30, 50)))
    [probabilities] = module([each[None] for each in inputs] if kind == "joined" else inputs[None])
    row = result.predictions[result.predictions["path"].str.endswith("000.png")]
    assert probabilities.max().item() == pytest.approx(row["confidence"].item(), abs=1e-3)
    assert module.classes[probabilities.argmax()] == row["label"].item()


def labelled(photos, target):
    """The training images, with labels of this kind."""
    files = sorted(photos.glob("train/*/*.png"))
    tags = [[file.parent.name, *["odd"] * (at % 2)] for at, file in enumerate(files)]
    labels = {"classes": [each[0] for each in tags], "tags": tags, "number": np.linspace(0.5, 9, len(files))}
    return list(zip(files, labels[target], strict=True))


def classifier_of(kind, target, photos):
    data, test, how = labelled(photos, target), labelled(photos, target)[:3], {"groups": "none"}
    if kind == "searched":
        return evaluate.search_readout(f"{VIT}@32", data, test, precision="fp32", **how).classifier
    how |= {"framing": "whole"} if kind == "attention" else {}
    how |= {} if target == "number" else {"min_recall": 0.6, "recall_of": "one"}
    how |= {"min_precision": 0.6} if target == "classes" else {}
    return evaluate.fit(encoder_of(kind), data, test, finetune=False, precision="fp32", **how)


QUICK = [("joined", "tags"), ("attention", "classes")]
EVERY = product(("frozen", "joined", "attention", "changed", "searched"), ("classes", "tags", "number"))


@pytest.mark.parametrize(
    ("kind", "target"),
    [pytest.param(*each, marks=[] if each in QUICK else pytest.mark.slow) for each in EVERY],
)
def test_the_manuals_snippet_says_what_predict_says(kind, target, photos, tmp_path, cli, monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    pytest.importorskip("onnxscript"), pytest.importorskip("onnxruntime")
    monkeypatch.setattr(
        "torch.onnx._internal.exporter._onnx_program._LARGE_MODEL_THRESHOLD", 1, raising=False
    )
    (made := classifier_of(kind, target, photos)).save(tmp_path / "model.safetensors")
    [snippet] = re.findall(r"```python\n(import io.*?)```", (ROOT / "docs/export.md").read_text(), re.DOTALL)
    with chdir(tmp_path):
        done = cli("export", "model.safetensors")
        exec(snippet, space := {})
    assert (done.status, done.err) == (0, "")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["model.onnx", "model.safetensors"]
    assert str(ROOT).encode() not in (content := (tmp_path / "model.onnx").read_bytes())
    assert len(content) <= getattr(made, "size", len(content))
    Image.new("RGB", (40, 40), "lime").save(stranger := tmp_path / "stranger.png")
    paths = [*sorted(photos.glob("test/*/*.png")), stranger]
    expected, said = (
        evaluate.load_classifier(tmp_path / "model.safetensors").predict(paths),
        space["predict"](paths),
    )
    assert expected["unfamiliar"].iloc[-1] and expected["sure"].any()
    for flag in expected.columns.intersection(["unfamiliar", "sure", "alert"]):
        assert list(said[flag]) == list(expected[flag])
    np.testing.assert_allclose(said["strangeness"], expected["strangeness"], atol=0.02, rtol=0.02)
    if target == "number":
        np.testing.assert_allclose(said["label_low_high"], expected[["label", "low", "high"]], atol=0.02)
    else:
        assert said["label"] == list(expected["label"])
        ours = (
            said["probabilities"].max(axis=1, keepdims=True) if target == "classes" else said["probabilities"]
        )
        np.testing.assert_allclose(ours, expected.filter(like="confidence"), atol=5e-3)
    assert space["metadata"]["reading"] == json.loads(json.dumps(made.facts.reading))


def test_int8_is_smaller_and_its_cost_is_measured(photos, tmp_path, cli):
    pytest.importorskip("onnxscript"), pytest.importorskip("onnxruntime")
    made = evaluate.fit(encoder_of("frozen"), photos, finetune=False, precision="fp32")
    made.save(file := tmp_path / "model.safetensors")
    assert "Pass new images as --data" in cli("export", file, "--int8").err
    done = cli("export", file, "--int8", "--data", photos / "test")
    assert f"against {made.error:.2f}%" in done.out and re.search(r"It gives [0-3] of 36 images", done.out)
    weights = made.encoder.facts.n_parameters
    assert file.with_suffix(".onnx").stat().st_size < 2.2 * weights


def test_what_cannot_be_exported_is_refused_before_any_work(photos, tmp_path, monkeypatch):
    own = evaluate.decompose(linear_encoder(), digits(2, 10), budgets=()).classifier
    with pytest.raises(InputError, match="given by name"):
        own.export(tmp_path / "model.onnx")
    named = evaluate.decompose(encoder_of("frozen"), photos, **EXACT).classifier
    monkeypatch.setattr(torch.onnx, "export", None)
    with pytest.raises(InputError, match=r"End the name in \.onnx"):
        named.export(tmp_path / "model.pt")
    with pytest.raises(InputError, match="one ONNX file holds"):
        replace(named, encoder=resolve_encoder("dinov2_vitg14")).export(tmp_path / "model.onnx")
