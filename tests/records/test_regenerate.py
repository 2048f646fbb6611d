import json
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from riskzoo import metadata, zoo
from riskzoo.evaluate import decompose, extract_features, logme, representation_statistics
from riskzoo.evaluate.features import cache as feature_cache
from riskzoo.evaluate.records import regeneration
from support import ROOT
from support.images import digits, write_folder, write_splits


@pytest.fixture
def photos(tmp_path, few_penalties):
    return write_splits(tmp_path / "photos")


@pytest.fixture
def regenerate(cli, photos, tmp_path):
    def run(*args, root="results", dataset="digits", by=cli):
        options = ["--image-size", 16, "--budgets", 3, "--draws", 2, "--view-images", 4, "--device", "cpu"]
        return by(
            "regenerate", *options, "--data", photos, "--dataset", dataset, "--root", tmp_path / root, *args
        )

    return run


def statuses(done):
    return [row["status"] for row in json.loads(done.out)]


def records(root):
    return {file.name: file.read_bytes() for file in root.rglob("*.yaml")}


def test_a_record_holds_what_the_public_functions_give(regenerate, photos, tmp_path):
    assert regenerate("init_rn18").status == 0
    saved = metadata.read_result("init_rn18@16", "digits", root=tmp_path / "results")
    result = decompose("init_rn18", photos, image_size=16, budgets=[3], draws=2, device="cpu")
    features = extract_features("init_rn18@16", photos, device="cpu")
    train, test = ((part.values, part.labels) for part in (features["train"], features["test"]))
    assert (saved.risk.value, saved.risk.high) == pytest.approx(
        (result.risk, result.intervals["risk"][1]), rel=1e-5
    )
    assert saved.few_shot["train-nperclass-3_test"].error == pytest.approx(result.few_shot[0].error, rel=1e-5)
    assert saved.statistics["test_nc1"] == pytest.approx(representation_statistics(*test).nc1, rel=1e-5)
    assert saved.selection["logme"] == pytest.approx(logme(*train), rel=1e-5)
    row = metadata.results_df(dataset="digits", root=tmp_path / "results").loc["init_rn18@16", "statistics"]
    for column in metadata.results_df()["statistics"]:
        assert np.isnan(row[column]) == ("realaug" in column)


def test_two_runs_give_the_same_bytes_and_only_stale_records_are_measured(
    regenerate, photos, tmp_path, cache
):
    assert statuses(regenerate("init_rn18", "--json")) == ["written"]
    shutil.rmtree(cache)
    regenerate("init_rn18", root="again")
    assert records(tmp_path / "again") == records(tmp_path / "results")
    assert statuses(regenerate("init_rn18", "--json")) == ["up to date"]
    assert "made with the seed 0" in regenerate("init_rn18", "--seed", 1, "--force").err
    (photos / "test/one/004.png").unlink()
    refused = regenerate("init_rn18")
    assert refused.status == 2 and "made with other data" in refused.err and "--overwrite" in refused.err
    assert records(tmp_path / "again") == records(tmp_path / "results")
    assert statuses(regenerate("init_rn18", "--json", "--seed", 1, "--overwrite")) == ["written"]


def test_changed_weights_make_a_record_stale(regenerate, monkeypatch):
    regenerate("init_rn18")
    model, preprocess = zoo.load("init_rn18", image_size=16)
    model.network.conv1.weight.data.neg_()
    monkeypatch.setattr(zoo, "load", lambda *_, **__: (model, preprocess))
    feature_cache.clear()  # It remembers the digest of what an unchanged record loads.
    assert statuses(regenerate("init_rn18", "--json")) == ["written"]


def test_check_reports_drift_and_writes_nothing(regenerate, tmp_path):
    assert regenerate("init_rn18", "--check").status == 1
    regenerate("init_rn18")
    assert regenerate("init_rn18", "--check").status == 0
    saved = metadata.read_result("init_rn18@16", "digits", root=tmp_path / "results")
    saved.statistics["train_rankme"] *= 1.1
    metadata.write_result(saved, root=tmp_path / "results")
    before, done = records(tmp_path / "results"), regenerate("init_rn18", "--check", "--json")
    assert (done.status, [pair["figure"] for pair in json.loads(done.out)[0]["drift"]]) == (
        1,
        ["train_rankme"],
    )
    assert records(tmp_path / "results") == before


def test_a_kill_while_writing_leaves_whole_records_and_the_next_run_resumes(regenerate, tmp_path):
    names = "init_rn18@16", "init_rn18@20"
    code = (
        "import os, signal; from riskzoo.evaluate.cli.app import main; "
        "calls = iter([os.fsync, lambda _: os.kill(os.getpid(), signal.SIGKILL)]); "
        "os.fsync = lambda file: next(calls)(file); main()"
    )
    killed = regenerate(
        *names, by=lambda *args: subprocess.run([sys.executable, "-P", "-c", code, *map(str, args)])
    )
    assert killed.returncode == -signal.SIGKILL
    assert [result.encoder for result in metadata.read_results("digits", root=tmp_path / "results")] == [
        names[0]
    ]
    assert statuses(regenerate(*names, "--json")) == ["up to date", "written"]


def test_on_imagenet_figures_stand_beside_the_published_ones_which_stay(regenerate, tmp_path, monkeypatch):
    published, load = metadata.results_df(), zoo.load
    monkeypatch.setattr(zoo, "load", lambda *_, **__: load("init_rn18", image_size=16))
    [row] = json.loads(regenerate("dino_rn50", "--json", dataset="ImageNet").out)
    pairs = {pair["figure"]: pair for pair in row["published"]}
    assert pairs["train_test"]["expected"] == pytest.approx(
        published.loc["dino_rn50", ("metrics", "train_test")]
    )
    assert pairs["trainrealaug_intra_var"]["measured"] != pairs["trainaug_intra_var"]["measured"]
    assert pairs["train_test"]["measured"] == row["risk"]
    assert "tuned on test labels" in regenerate("dino_rn50", dataset="imagenet").out
    assert metadata.results_df().equals(published)
    assert regenerate("dino_rn50", root=ROOT / "metadata/published", dataset="imagenet").status == 2


def test_a_crash_in_one_encoder_stops_no_other(regenerate, monkeypatch):
    original = regeneration.statistics
    monkeypatch.setattr(
        regeneration,
        "statistics",
        lambda one, *rest: 1 / ("rn50" not in one.encoder.name) and original(one, *rest),
    )
    done = regenerate("init_rn50", "init_rn18", "--json")
    assert (done.status, statuses(done)) == (1, ["failed", "written"])
    assert "ZeroDivisionError" in done.err


def test_environments_add_the_invariance_scores(regenerate, photos, tmp_path):
    shutil.rmtree(photos)
    for number, site in enumerate(("north", "south")):
        write_folder(photos / site, digits(2, 10, skip=10 * number))
    regenerate("init_rn18", "--env-folders")
    assert (
        0
        <= metadata.read_result("init_rn18@16", "digits", root=tmp_path / "results").selection[
            "invariance_worst_error"
        ]
        < 50
    )


def test_results_on_different_data_under_one_name_are_flagged(regenerate, photos):
    assert "cannot be compared" not in regenerate("init_rn18@16").err
    (photos / "test/one/004.png").unlink()
    assert "cannot be compared" in regenerate("init_rn18@20").err


def test_each_image_size_has_a_record_and_a_loader_of_its_own(regenerate, cli, tmp_path):
    regenerate("init_rn18")
    regenerate("init_rn18", "--image-size", 20)
    rows = json.loads(cli("recommend", "--dataset", "digits", "--root", tmp_path / "results", "--json").out)
    assert {row["encoder"]: row["loader"] for row in rows} == {
        f"init_rn18@{size}": f'zoo.load("init_rn18", image_size={size})' for size in (16, 20)
    }


def test_a_record_whose_name_lacks_its_size_is_found_and_never_lost(regenerate, cli, photos, tmp_path):
    regenerate("init_rn18", root="sized")
    [record] = metadata.read_results("digits", root=tmp_path / "sized")
    metadata.write_result(replace(record, encoder="init_rn18"), root=(root := tmp_path / "results"))
    assert statuses(regenerate("init_rn18", "--json")) == ["up to date"]
    assert "image_size=16" in cli("recommend", "--dataset", "digits", "--root", root).out
    own_size = "--budgets", "none", "--view-images", 0
    cli("regenerate", "init_rn18", "--data", photos, "--dataset", "digits", "--root", root, *own_size)
    assert metadata.read_result("init_rn18@16", "digits", root=root) == record
    assert metadata.read_result("init_rn18", "digits", root=root).provenance.image_size == 224


def test_records_keep_their_estimator_until_another_is_named(regenerate, tmp_path):
    def estimator():
        return metadata.read_result("init_rn18@16", "digits", root=tmp_path / "results").provenance.estimator

    regenerate("init_rn18", "--estimator", "study")
    again = regenerate("init_rn18", "--json")
    assert (statuses(again), estimator()) == (["up to date"], "study")
    assert "Keeping the estimator 'study'" in again.err
    assert statuses(regenerate("init_rn18", "--estimator", "curve", "--json")) == ["written"]
    assert estimator() == "curve"
    assert statuses(regenerate("init_rn18", "--metric", "balanced", "--json", "--overwrite")) == ["written"]
