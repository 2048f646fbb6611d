"""A classifier that a release saved opens whole, and gives the answers that it gave then."""

import json
import lzma
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.special import softmax

from riskzoo import evaluate
from support.published import prophoto
from support.release import digits, write_new_pictures

HERE = Path(__file__).parent
# These name a zoo encoder. The others hold their weights.
WITHOUT_WEIGHTS = ("probe", "deep")


def stored(pattern):
    """Run a test on each release's classifiers whose names match."""
    cases = [
        pytest.param(
            file,
            id=f"{file.parents[1].name}-{file.stem}",
            marks=[pytest.mark.weights] if file.stem in WITHOUT_WEIGHTS else [],
        )
        for file in sorted(HERE.glob(f"*/classifiers/{pattern}.json"))
    ]
    assert cases, f"No stored classifier matches {pattern}."
    return pytest.mark.parametrize("record", cases)


@pytest.fixture
def said(record):
    """What the release said on opening the classifier."""
    return json.loads(record.read_text())


@pytest.fixture
def file(record, tmp_path):
    unpacked = tmp_path / f"{record.stem}.safetensors"
    unpacked.write_bytes(lzma.decompress(record.with_suffix(".safetensors.xz").read_bytes()))
    return unpacked


@pytest.fixture
def pictures(record, tmp_path):
    return write_new_pictures(tmp_path / "new", record.stem)


def assert_same_answers(table, answers):
    for label, confidence in (("label", "confidence"), ("label_2", "confidence_2")):
        assert list(table[label]) == answers[label]
        assert list(table[confidence]) == pytest.approx(answers[confidence], abs=1e-3)


def assert_whole(classifier, said, pictures):
    # These releases read pictures as they are stored, without saying so.
    facts = said["facts"] | {"reading": said["facts"].get("reading", {}) | {"as_stored": True}}
    assert {name: getattr(classifier.facts, name) for name in facts} == facts
    assert list(classifier.classes) == said["facts"]["classes"]
    assert_same_answers(classifier.predict(pictures, top=2, precision="fp32", progress=False), said["fp32"])


@stored("probe")
def test_a_classifier_goes_on_ignoring_colour_profiles(file, said, pictures):
    for path in pictures.rglob("*.png"):
        Image.open(path).convert("RGB").save(path, icc_profile=prophoto())
    found = evaluate.load_classifier(file).predict(pictures, top=2, precision="fp32", progress=False)
    assert_same_answers(found, said["fp32"])


@stored("*")
def test_a_classifier_opens_whole_and_survives_another_save(file, said, pictures, tmp_path):
    classifier = evaluate.load_classifier(file)
    assert_whole(classifier, said, pictures)
    classifier.save(tmp_path / "again.safetensors")
    assert_whole(evaluate.load_classifier(tmp_path / "again.safetensors"), said, pictures)


@stored("finetuned")
def test_the_command_gives_the_same_answers(file, said, pictures, cli):
    rows = json.loads(cli("predict", file, "--data", pictures, "--top", 2, "--json").out)
    assert_same_answers({name: [row[name] for row in rows] for name in said["fp32"]}, said["fp32"])


@stored("int8")
def test_an_int8_classifier_runs_the_network_that_it_holds(file, said, pictures, tmp_path):
    pytest.importorskip("openvino"), pytest.importorskip("nncf")
    classifier = evaluate.load_classifier(file)
    table = classifier.predict(pictures, device="cpu", progress=False)
    # Processors round int8 arithmetic differently, so only the surer labels must agree with the stored ones.
    is_sure = np.array(said["int8"]["confidence"]) > 0.9
    assert is_sure.sum() >= 5
    assert table.label[is_sure].tolist() == np.array(said["int8"]["label"])[is_sure].tolist()
    assert np.abs(table.confidence - said["int8"]["confidence"]).mean() < 0.1
    assert np.abs(table.confidence - said["fp32"]["confidence"]).max() > 1e-3

    # A network that was quantised afresh would be calibrated on these few pictures, and give other numbers.
    classifier.save(tmp_path / "again.safetensors")
    few = sorted(pictures.iterdir())[-4:]
    again = evaluate.load_classifier(tmp_path / "again.safetensors").predict(
        few, device="cpu", progress=False
    )
    assert again.confidence.tolist() == pytest.approx(table.confidence[-4:].tolist(), abs=1e-5)


@stored("finetuned")
@pytest.mark.slow
def test_an_exported_classifier_gives_the_same_answers(file, said, pictures, tmp_path, monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    pytest.importorskip("onnxscript")
    onnxruntime = pytest.importorskip("onnxruntime")
    evaluate.load_classifier(file).export(tmp_path / "model.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    metadata = {key: json.loads(text) for key, text in session.get_modelmeta().custom_metadata_map.items()}
    images = [square_pixels(path, **metadata["inputs"]["images"]) for path in sorted(pictures.iterdir())]
    [probabilities] = session.run(["probabilities"], {"images": np.stack(images)})
    assert [metadata["classes"][best] for best in probabilities.argmax(axis=1)] == said["fp32"]["label"]
    assert probabilities.max(axis=1) == pytest.approx(said["fp32"]["confidence"], abs=1e-3)


def square_pixels(path, resize, squash, interpolation, crop):
    """The manual's preprocessing for an exported file, for a picture that is square already."""
    image = Image.open(path).convert("RGB").resize((resize, resize), Image.Resampling[interpolation.upper()])
    margin = round((resize - crop) / 2)
    return np.asarray(image)[margin : margin + crop, margin : margin + crop]


@pytest.mark.weights
def test_a_winner_of_format_1_gives_the_same_logits():
    logits = json.loads(lzma.decompress((HERE / "4a40b02/interface.json.xz").read_bytes()))["winner_logits"]
    classifier = evaluate.load_classifier(HERE / "4a40b02/winner.safetensors")
    pictures = [picture for picture, _ in digits(2, 3, skip=6)]
    table = classifier.predict(pictures, top=2, precision="fp32", progress=False)
    assert classifier.classes == ["one", "zero"] and classifier.facts.n_train == 12
    assert table.label.tolist() == [classifier.classes[best] for best in np.argmax(logits, axis=1)]
    # Logarithms keep the comparison as strict for a sure answer as it is for the logits themselves.
    expected = np.log(np.sort(softmax(logits, axis=1))[:, ::-1])
    assert np.log(table[["confidence", "confidence_2"]].to_numpy()) == pytest.approx(expected, abs=2e-3)
