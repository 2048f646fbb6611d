"""The OpenVINO back end gives torch's features, or gives way to torch, and reports nothing to anyone."""

import json
import subprocess
import sys

import numpy as np
import pytest
import torch

from riskzoo import evaluate, zoo
from riskzoo.evaluate.features import backends, compiled, extract
from riskzoo.evaluate.features import cache as feature_cache
from riskzoo.evaluate.features.specs import resolve_encoder
from support.fitting import RESNET, VIT, random_weights
from support.images import digits, write_splits

pytestmark = pytest.mark.skipif(not backends.can_compile(torch.device("cpu"), "int8"), reason="no OpenVINO")
PAIRS, NAME = digits(3, 7), f"{RESNET}@32"


@pytest.fixture(autouse=True)
def _offline(monkeypatch):
    with random_weights():
        yield
        monkeypatch.undo()  # A test's own patch of zoo.load must go first, or it brings this one back.


def features(name=NAME, pairs=PAIRS, **options):
    return evaluate.extract_features(name, pairs, device="cpu", progress=False, **options)["train"]


@pytest.mark.parametrize("name", [NAME, f"{VIT}:cls+avg@32"])
def test_features_are_torchs_and_the_two_are_cached_apart(name, monkeypatch):
    ours, theirs = (features(name, precision="fp32", backend=each) for each in ("openvino", "torch"))
    np.testing.assert_allclose(ours.values, theirs.values, atol=1e-4)
    assert (ours.origin.backend, theirs.origin.backend) == ("openvino", "torch")
    assert sorted(entry.rows for entry in feature_cache.entries()) == [0, len(PAIRS), len(PAIRS)]
    monkeypatch.setattr("openvino.convert_model", None)
    assert (
        features(name, digits(2, 2, skip=50), precision="fp32", backend="openvino").origin.backend
        == "openvino"
    )


class Negated(torch.nn.Sequential):
    def forward(self, images):
        return tuple(-each for each in self[0](images))


def test_a_damaged_converted_network_is_made_again(cache):
    features(precision="fp32", backend="openvino")
    [file] = cache.glob("features/openvino-*/network")
    whole = file.read_bytes()
    file.write_bytes(whole[:-1000] + bytes(1000))
    features(pairs=digits(2, 2, skip=50), precision="fp32", backend="openvino")
    assert file.read_bytes()[-1000:] == whole[-1000:] != bytes(1000)


def test_a_network_that_comes_out_otherwise_runs_on_torch_with_a_word(monkeypatch):
    trace = torch.jit.trace
    monkeypatch.setattr(torch.jit, "trace", lambda module, *a, **k: trace(Negated(module), *a, **k))
    with pytest.warns(UserWarning, match="runs on torch and not OpenVINO, as its features then differ"):
        found = features(backend="openvino")
    assert found.origin.backend == "torch"
    np.testing.assert_array_equal(found.values, features(backend="torch", cache=False).values)


def test_only_a_job_that_repays_the_conversion_is_compiled(monkeypatch):
    monkeypatch.setattr(backends.platform, "machine", lambda: "x86_64")
    network = backends.load_network(resolve_encoder("init_rn18"))
    assert [backends.compiling_pays(network, n, n) for n in (10, 100_000)] == [False, True]
    assert not backends.compiling_pays(network, 10, 100_000)  # Torch's features are nearly all cached.
    monkeypatch.setattr(extract, "compiling_pays", lambda *_: True)
    assert [features(precision=each).origin.backend for each in ("auto", "fp32")] == ["openvino", "torch"]


def test_int8_is_calibrated_on_training_images_and_travels_with_the_classifier(tmp_path, monkeypatch):
    photos, seen, prepare = write_splits(tmp_path / "photos"), [], compiled.CompiledNetwork.prepare

    def watched(network, source, rows, **options):
        if "draft" not in options:  # Only the extraction asks for drafts.
            seen.extend(source.ids[row] for row in rows)
        return prepare(network, source, rows, **options)

    monkeypatch.setattr(compiled.CompiledNetwork, "prepare", watched)
    result = evaluate.decompose(NAME, photos, precision="int8", device="cpu", budgets=())
    assert (result.provenance.precision, result.provenance.backend) == ("int8", "openvino")
    assert {path.partition("/")[0] for path in seen} == {"train"}
    result.classifier.save(tmp_path / "model.safetensors")
    feature_cache.clear()
    monkeypatch.setattr("nncf.quantize", None)
    again = evaluate.load_classifier(tmp_path / "model.safetensors").predict(photos / "test", device="cpu")
    np.testing.assert_allclose(again["confidence"], result.predictions["confidence"], atol=1e-6)

    run = compiled.CompiledNetwork._run  # A processor that overflows gives other features.
    monkeypatch.setattr(
        compiled.CompiledNetwork, "_run", lambda *given: [each[:, ::-1].copy() for each in run(*given)]
    )
    with pytest.warns(UserWarning, match="other features here"):
        evaluate.load_classifier(tmp_path / "model.safetensors").predict(photos / "test", device="cpu")


WATCH = """
import json, sys
events = []
watched = ("socket.connect", "socket.getaddrinfo", "urllib.Request", "os.fork")
def refuse(event, arguments):
    if event in watched:
        events.append(event)
        raise OSError("refused by the test")
sys.addaudithook(refuse)
from PIL import Image
from riskzoo import evaluate
pictures = [Image.effect_noise((8, 8), 50) for _ in range(4)]
found = evaluate.extract_features("init_rn18@32", pictures, precision="int8", device="cpu")["train"]
print(json.dumps([found.origin.precision, events, "openvino_telemetry" in sys.modules]))
"""


@pytest.mark.slow
def test_nothing_is_reported(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("CI", raising=False)  # Under which the telemetry would keep quiet by itself.
    done = subprocess.run([sys.executable, "-P", "-c", WATCH], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == ["int8", [], False]
    assert not (tmp_path / "intel").exists()


def test_the_telemetry_package_is_never_imported():
    features(backend="openvino")
    assert "openvino" in sys.modules and "openvino_telemetry" not in sys.modules


def test_a_run_that_finds_everything_cached_builds_no_network(tmp_path, monkeypatch):
    photos = write_splits(tmp_path)
    first = evaluate.decompose(f"{VIT}:avg@32", photos, budgets=())
    monkeypatch.setattr(zoo, "load", None)
    monkeypatch.setattr(zoo, "readouts", None)
    assert evaluate.decompose(f"{VIT}:avg@32", photos, budgets=()) == first
