"""What a release stored still opens, whole."""

import json
import shutil

import numpy as np
import pytest
import torch
import yaml

from riskzoo import evaluate, metadata, zoo
from riskzoo.zoo import documents, registry
from support.images import digits
from support.release import ENCODER

COMPONENTS = ("approx", "usability", "probe_gen", "enc_gen", "risk")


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
    [now], then = json.loads(cli(*job, "--estimator", "study").out), stored_run(release)
    assert then.keys() <= now.keys() and then["provenance"].keys() <= now["provenance"].keys()
    assert now["provenance"]["data_fingerprint"] == then["provenance"]["data_fingerprint"]
    assert [now[name] for name in COMPONENTS] == pytest.approx([then[name] for name in COMPONENTS])
    assert [shot["error"] for shot in now["few_shot"]] == [shot["error"] for shot in then["few_shot"]]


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
def test_a_winner_gives_the_same_logits(release, promised):
    module, preprocess = evaluate.load_winner(release / "winner.safetensors")
    with torch.no_grad():
        logits = module.classify(torch.stack([preprocess(picture) for picture, _ in digits(2, 3, skip=6)]))
    assert logits.numpy() == pytest.approx(np.array(promised["winner_logits"]), abs=1e-3)
    assert module.classes == ["one", "zero"] and module.facts.n_train == 12


def test_encoder_records_open(release, monkeypatch):
    monkeypatch.setattr(documents, "FOLDER", release)
    entries = list(registry._read_records(release / "encoder.yaml"))
    designs = metadata.designs(release / "designs")
    assert entries and all(isinstance(entry, zoo.Record) for entry in entries)
    assert {entry.name: entry.dim for entry in entries} == {name: d.z_dim for name, d in designs.items()}
