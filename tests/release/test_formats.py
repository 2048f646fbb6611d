"""What a release stored still opens, whole."""

import json
import shutil
import tarfile
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml

from riskzoo import evaluate, metadata, zoo
from riskzoo.zoo import documents, registry
from support.release import ENCODER, tiny

HERE = Path(__file__).parent
COMPONENTS = ("approx", "usability", "probe_gen", "enc_gen", "risk")


def releases_with(name):
    """Run a test on each release that wrote this file."""
    folders = [file.parent for file in sorted(HERE.glob(f"*/{name}"))]
    assert folders, f"No release has a file {name}."
    return pytest.mark.parametrize("release", folders, ids=lambda folder: folder.name)


def stored_run(release):
    return json.loads((release / "decompose.json").read_text())[0]


@pytest.mark.weights
@pytest.mark.skipif(
    torch.__version__ < "2.14", reason="A key holds torch's description of the network, here that of 2.14."
)
def test_the_feature_cache_is_found_under_the_same_keys(release, photos, cache, monkeypatch):
    shutil.copytree(release / "cache", cache / "features")
    monkeypatch.setattr(torch.nn.Conv2d, "forward", _shapes_only(torch.nn.Conv2d.forward))
    found = evaluate.extract_features(ENCODER, photos, precision="fp32")
    with np.load(release / "features.npz") as exported:
        for split in ("train", "test"):
            assert np.array_equal(found[split].values, exported[f"{split}_features"])


def _shapes_only(forward):
    def checked(layer, x):
        assert x.is_meta, "An image was extracted again."
        return forward(layer, x)

    return checked


def test_exported_features_keep_their_provenance(release, cli):
    [now] = json.loads(cli("decompose", "--features", release / "features.npz", "--json").out)
    then = stored_run(release)
    assert now["risk"] == then["risk"]
    for fact in ("weights_digest", "readout", "image_size", "precision"):
        assert now["provenance"][fact] == then["provenance"][fact] is not None


@pytest.mark.weights
def test_a_new_run_has_the_old_keys_figures_and_fingerprint(release, photos, cli):
    job = "decompose", ENCODER, "--data", photos, "--precision", "fp32", "--budgets", "5,3", "--json"
    then = stored_run(release)
    [now] = json.loads(cli(*job, "--estimator", then.get("estimator", "study")).out)
    assert then.keys() <= now.keys() and then["provenance"].keys() <= now["provenance"].keys()
    assert now["provenance"]["data_fingerprint"] == then["provenance"]["data_fingerprint"]
    assert now["risk"] == pytest.approx(then["risk"])
    assert [shot["error"] for shot in now["few_shot"]] == [shot["error"] for shot in then["few_shot"]]
    # The study fixes its estimator. The split that `curve` makes of the same risk is free to improve.
    if now["estimator"] == "study":
        assert [now[name] for name in COMPONENTS] == pytest.approx([then[name] for name in COMPONENTS])


@pytest.mark.weights
@releases_with("fit.json")
def test_a_new_fit_prints_the_old_keys_and_figures(release, photos, cli, tmp_path):
    job = "fit", ENCODER, "--data", photos, "--precision", "fp32", "--no-finetune", "--metric", "balanced"
    now = json.loads(cli(*job, "--output", tmp_path / "model.safetensors", "--json").out)
    then = json.loads((release / "fit.json").read_text())
    assert then.keys() <= now.keys() and then["tried"][0].keys() <= now["tried"][0].keys()
    for part in ("facts", "decomposition", "mistakes"):
        assert then[part].keys() <= now[part].keys()
    for name in ("error", "metric", "baseline", "n_train", "n_test"):
        assert now[name] == pytest.approx(then[name])
    assert now["facts"]["fitted_on"] == then["facts"]["fitted_on"]


@releases_with("audit.csv")
def test_the_table_of_an_audit_is_still_a_label_file(release, photos, tmp_path):
    table = shutil.copy(release / "audit.csv", tmp_path)
    listed, sorted_ = (evaluate.extract_features(torch.nn.Flatten(), data) for data in (table, photos))
    for split in ("train", "test"):
        assert _rows(listed[split]) == _rows(sorted_[split])


def _rows(features):
    return sorted(zip(features.labels.tolist(), features.values.tolist(), strict=True))


@releases_with("converted.json")
def test_a_converted_network_is_used_again(release, photos, cache, tmp_path):
    pytest.importorskip("openvino")
    versions = json.loads((release / "converted.json").read_text())
    if any(version(name) != then for name, then in versions.items()):
        pytest.skip(f"A converted network is kept only for the libraries that made it: {versions}.")
    with tarfile.open(release / "converted.tar.xz") as archive:
        archive.extractall(cache / "features", filter="data")
    [network] = cache.glob("features/openvino-*/network.bin")
    written, encoder = network.stat().st_mtime, tiny("test_resnet", tmp_path)
    converted, exact = (
        evaluate.extract_features(encoder, photos, backend=backend, precision="fp32", device="cpu")["train"]
        for backend in ("openvino", "torch")
    )
    assert converted.values == pytest.approx(exact.values, abs=1e-3)
    assert list(cache.glob("features/openvino-*")) == [network.parent]
    assert network.stat().st_mtime == written


def test_a_saved_decomposition_opens_in_every_command_that_reads_one(release, cli, tmp_path):
    saved, then = release / "decompose.json", stored_run(release)
    [row] = json.loads(cli("results", "--input", saved, "--json").out)
    assert [row[name] for name in (*COMPONENTS[:4], "train_test")] == [then[name] for name in COMPONENTS]
    assert row["train-nperclass-3_test"] == then["few_shot"][1]["error"]
    assert row["weights_digest"] == then["provenance"]["weights_digest"]
    assert cli("recommend", "--input", saved).status == 0
    assert cli("report", "--input", saved, "--output", tmp_path / "page.html").status == 0


def test_a_result_record_opens_whole(release):
    [file] = (release / "pairs").iterdir()
    written, result = yaml.safe_load(file.read_text()), metadata.read_result(ENCODER, "pairs", root=release)
    assert vars(result.risk) == written["risk"] and result.statistics == written["statistics"]
    assert written["provenance"].items() <= vars(result.provenance).items()
    assert metadata.results_df(False, dataset="pairs", root=release).index.tolist() == [ENCODER]


@pytest.mark.weights
def test_a_result_record_is_of_the_same_experiment_and_has_not_drifted(release, photos, cli, tmp_path):
    shutil.copytree(release / "pairs", tmp_path / "results/pairs")
    job = "regenerate", ENCODER, "--data", photos, "--precision", "fp32", "--budgets", "5,3", "--json"
    job += "--dataset", "pairs", "--root", tmp_path / "results", "--view-images", 4
    made = metadata.read_result(ENCODER, "pairs", root=release).provenance
    [checked], [again] = (json.loads(cli(*job, *flags).out) for flags in (["--check"], []))
    # A new version measures again, but needs no --overwrite for that.
    is_current = made.riskzoo_version == version("riskzoo")
    assert again["status"] == ("up to date" if is_current else "written")
    assert [pair["figure"] for pair in checked["drift"]] == ([] if is_current else ["settings"])


def test_encoder_records_open(release, monkeypatch, tmp_path, request):
    (tmp_path / "records").mkdir()
    shutil.copy(release / "encoder.yaml", tmp_path / "records")
    monkeypatch.setattr(documents, "FOLDER", tmp_path)
    registry.index.cache_clear()
    request.addfinalizer(registry.index.cache_clear)
    entries = [zoo.record(name) for name in zoo.names()]
    designs = metadata.designs(release / "designs")
    assert entries and all(isinstance(entry, zoo.Record) for entry in entries)
    assert {entry.name: entry.dim for entry in entries} == {name: d.z_dim for name, d in designs.items()}
