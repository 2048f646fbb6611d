"""The search from images to a saved file, on real networks with seeded random weights."""

import json
import shutil
from contextlib import chdir

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from sklearn.datasets import load_digits

from riskzoo import evaluate
from riskzoo.evaluate import InputError
from riskzoo.evaluate.classifier import file as winner
from riskzoo.evaluate.selection.readouts.candidates import Readouts
from support.fitting import random_weights

VIT, RESNET = "timm/test_vit@32", "init_rn18@32"
KEY = "riskzoo.winner"


@pytest.fixture(scope="module", autouse=True)
def _offline():
    with random_weights():
        yield


@pytest.fixture(scope="module")
def digits(tmp_path_factory):
    root, data = tmp_path_factory.mktemp("digits"), load_digits()
    for label, name in enumerate(["zéro", "[one]", "two"]):
        for row, pixels in enumerate(data.images[data.target == label][:30]):
            folder = root / ("train" if row < 16 else "test") / name
            folder.mkdir(parents=True, exist_ok=True)
            Image.fromarray((pixels * 15).astype(np.uint8)).save(folder / f"{row}.png")
    return root


@pytest.fixture(scope="module")
def saved(digits, cli, tmp_path_factory):
    file = tmp_path_factory.mktemp("saved") / "best.safetensors"
    run = cli("search", VIT, "--data", digits, "--precision", "fp32", "--output", file, "--json")
    assert run.status == 0, run.err
    return file, json.loads(run.out)


def error_of(file, digits):
    module = evaluate.load_classifier(file).module()
    paths = sorted(digits.glob("test/*/*.png"))
    with torch.no_grad():
        codes = module(torch.stack([module.preprocess(Image.open(path)) for path in paths])).argmax(1)
    return 100 * np.mean(
        [module.classes[code] != path.parent.name for code, path in zip(codes, paths, strict=True)]
    )


def test_read_outs_are_ranked_by_evidence_beside_the_default(saved):
    _, result = saved
    ranking = result["ranking"]
    assert (result["by"], result["n_train"], result["n_test"], len(ranking)) == ("evidence", 48, 42, 36)
    assert result["choice"] == {edge: ranking[0][edge] for edge in result["choice"]}
    assert result["choice"]["head"] == "linear"
    [default] = [row for row in ranking if row["default"]]
    assert [default[key] for key in ("blocks", "pool", "transform", "head", "dim")] == [
        "6",
        "cls",
        "plain",
        "linear",
        64,
    ]


def test_the_loaded_winner_has_the_error_that_was_printed(saved, digits):
    file, result = saved
    assert error_of(file, digits) == pytest.approx(result["risk"])


def test_decompose_takes_the_winner_and_agrees_with_both_errors(saved, digits, cli):
    file, result = saved
    run = cli("decompose", file, VIT, "--data", digits, "--precision", "fp32", "--budgets", "3", "--json")
    assert run.status == 0, run.err
    found = {entry["encoder"]: entry for entry in json.loads(run.out)}
    assert found[str(file)]["risk"] == pytest.approx(result["risk"])
    assert found[VIT]["risk"] == pytest.approx(result["default_risk"])
    assert "chosen with 48 training labels" in " ".join(found[str(file)]["notes"])
    assert "not cached" not in run.err


@pytest.mark.parametrize("transform", ["unit", "pca"])
def test_a_nonlinear_winner_survives_saving(transform, digits, tmp_path, monkeypatch):
    def speeds(self, _):
        return [float((choice["transform"], choice["head"]) != (transform, "mlp")) for choice in self.choices]

    monkeypatch.setattr(Readouts, "speeds", speeds)
    search = evaluate.search_readout(f"{VIT[:-3]}:4xcls@32", digits, by="fairnas", precision="fp32")
    assert search.ranking.loc[search.ranking["default"], ["blocks", "pool"]].to_numpy().tolist() == [
        ["3-6", "cls"]
    ]
    search.save(file := tmp_path / "mlp.safetensors")
    assert error_of(file, digits) == pytest.approx(search.risk)
    classifier = evaluate.load_classifier(file)
    assert classifier.module().features(torch.zeros(2, 3, 32, 32)).shape == (2, 128)
    assert "layer fitted to 48 training labels" in classifier.facts.caveat


def test_test_labels_choose_nothing_and_shots_limit_the_labels(digits, tmp_path):
    shutil.copytree(digits / "test" / "two", tmp_path / "zéro")
    shutil.copytree(digits / "test" / "zéro", tmp_path / "two")
    options = {"shots": 3, "by": "fairnas", "linear": True}
    right, swapped = (evaluate.search_readout(RESNET, digits, test, **options) for test in (None, tmp_path))
    assert right.ranking.equals(swapped.ranking)
    assert (right.classifier.facts.n_train, len(right.ranking)) == (9, 3)
    assert right.risk < swapped.risk


def test_an_encoder_without_blocks_is_searched_over_transforms_and_heads(digits, cli, tmp_path):
    with chdir(tmp_path):
        run = cli("search", RESNET, "--data", digits, "--by", "fairnas", "--top", "6", "--seed", "1")
    assert run.status == 0, run.err
    assert "6 candidates and 48 labels, ranked by summed training loss" in run.out
    [default] = [line.split() for line in run.out.splitlines() if line.rstrip().endswith("default")]
    assert default[1:6] == ["last", "avgpool", "plain", "linear", "512"]
    assert f"riskzoo decompose winner.safetensors --data {digits} --seed 1" in run.out
    assert evaluate.load_classifier(tmp_path / "winner.safetensors").facts.seed == 1


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--shots", "17"], "too few for 17 shots"),
        (["--by", "luck"], "Use one of: auto, evidence, loss, fairnas, multipaths, randnas, darts"),
        (["--output", "winner.pt"], "End the name in .safetensors"),
        (["--output", "absent/winner.safetensors"], "no folder 'absent'"),
    ],
)
def test_a_mistake_is_one_message(args, message, digits, cli, tmp_path):
    with chdir(tmp_path):
        run = cli("search", VIT, "--data", digits, *args)
    assert (run.status, run.out) == (2, "")
    assert message in run.err
    assert not list(tmp_path.iterdir())


def test_a_module_is_refused(digits):
    with pytest.raises(InputError, match="declare a SearchSpace"):
        evaluate.search_readout(torch.nn.Flatten(), digits)


def test_only_an_earlier_winner_is_overwritten(saved, tmp_path):
    assert winner.check_destination(saved[0]) == saved[0]
    save_file({"weight": torch.ones(2)}, weights := tmp_path / "model.safetensors")
    with pytest.raises(InputError, match="exists and is no saved classifier"):
        evaluate.load_classifier(saved[0]).save(weights)
    assert list(load_file(weights)) == ["weight"]
    with pytest.raises(InputError, match="is no classifier that riskzoo saved"):
        evaluate.load_classifier(weights)


def edited(file, folder, fields, without=None):
    """The file in format 1, which has no checksum, with these changes."""
    with safe_open(file, "pt") as stored:
        facts = json.loads(stored.metadata()[KEY])
    del facts["checksum"], facts["head"], facts["target"], facts["label_type"], facts["n_added"]
    del facts["familiarity"]
    tensors = {name.replace("head.", "classifier."): tensor for name, tensor in load_file(file).items()}
    tensors = {name: tensor for name, tensor in tensors.items() if name != without}
    tensors = {name: each for name, each in tensors.items() if not name.startswith(("learnt", "familiar"))}
    save_file(tensors, folder / "edited.safetensors", {KEY: json.dumps(facts | {"format": 1} | fields)})
    return folder / "edited.safetensors"


@pytest.mark.parametrize(
    ("fields", "without", "message"),
    [
        ({"format": 4}, None, "format 4, from a newer riskzoo"),
        ({"image_size": "32"}, None, "image_size is '32'"),
        ({"positions": [0, 1, 2]}, None, "damaged"),
        ({"classes": ["one"]}, None, "one finite output for each class"),
        ({"choice": {"transform": "cube", "head": "linear"}}, None, "no transform 'cube'"),
        ({}, "classifier.bias", "head.bias"),
    ],
)
def test_a_file_that_does_not_hold_together_is_refused(fields, without, message, saved, tmp_path):
    with pytest.raises(InputError, match=message):
        evaluate.load_classifier(edited(saved[0], tmp_path, fields, without))


def test_a_cut_or_missing_file_is_refused(saved, tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        evaluate.load_classifier(cut := tmp_path / "cut.safetensors")
    cut.write_bytes(saved[0].read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        evaluate.load_classifier(cut)


def test_other_encoder_weights_give_a_warning(saved, tmp_path):
    with pytest.warns(UserWarning, match="not bit for bit"):
        evaluate.load_classifier(edited(saved[0], tmp_path, {"weights_digest": "0"})).module()


@pytest.mark.parametrize("old", [False, True], ids=["format 3", "format 1"])
def test_a_zeroed_tail_is_refused_and_the_file_may_be_replaced(old, saved, tmp_path):
    content = (edited(saved[0], tmp_path, {}) if old else saved[0]).read_bytes()
    (zeroed := tmp_path / "zeroed.safetensors").write_bytes(content[:-256] + bytes(256))
    with pytest.raises(InputError, match="damaged"):
        evaluate.load_classifier(zeroed)
    zeroed.write_bytes(content[:-100])
    assert winner.check_destination(zeroed) == zeroed


def test_a_changed_class_name_is_noticed(saved, tmp_path):
    (file := tmp_path / "renamed.safetensors").write_bytes(saved[0].read_bytes().replace(b"two", b"ten"))
    with pytest.raises(InputError, match="checksum"):
        evaluate.load_classifier(file)


def test_a_file_that_lacks_a_field_with_a_default_opens(saved, tmp_path):
    file = edited(saved[0], tmp_path, {})
    with safe_open(file, "pt") as stored:
        facts = json.loads(stored.metadata()[KEY])
    del facts["by"]
    save_file(
        {name: tensor.clone() for name, tensor in load_file(file).items()}, file, {KEY: json.dumps(facts)}
    )
    assert evaluate.load_classifier(file).facts.by is None


def test_shots_may_be_a_share_and_one_shot_is_refused_as_select_refuses_it(digits, cli, tmp_path):
    job = "search", RESNET, "--data", digits, "--output", tmp_path / "w.safetensors", "--json", "--shots"
    assert json.loads(cli(*job, "25%").out)["n_train"] == 12
    assert "With one image a class" in cli(*job, "1", "--overwrite").err
