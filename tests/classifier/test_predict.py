import io
import json
import shutil
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from riskzoo import evaluate
from support.images import blobs, digits, write_folder


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    """A classifier that gets a good many of its test images wrong, saved beside them."""
    root, rng = tmp_path_factory.mktemp("predict"), np.random.default_rng(0)
    noisy = [(np.asarray(picture) + rng.normal(0, 90, (8, 8)), label) for picture, label in digits(3, 20)]
    pairs = [(Image.fromarray(x.clip(0, 255).astype("u1")), y.replace("one", "=one")) for x, y in noisy]
    write_folder(root / "photos/train", pairs[::2])
    write_folder(root / "photos/test", pairs[1::2])
    found = evaluate.decompose("init_rn18@8", root / "photos", budgets=(), precision="fp32", cache=False)
    found.classifier.save(root / "model.safetensors")
    assert found.risk > 0
    with chdir(root):
        yield found


def test_the_command_gives_the_error_that_was_measured(result, cli, tmp_path):
    files = {"--scores": "s.json", "--confusion": "c.svg", "--sheet": "s.png", "--output": "p.json"}
    flags = [f"{flag}={tmp_path / name}" for flag, name in files.items()]
    done = cli("predict", "model.safetensors", "--data", "photos", *flags)
    assert done.status == 0 and f"Error on 30 test images: {result.risk:.2f}%" in done.out
    assert result.predictions.mistakes()["confident_errors"][0]["path"] in done.out
    scores = {each["split"]: each for each in json.loads((tmp_path / "s.json").read_text())}
    assert scores["test"]["error"] == result.risk and list(scores) == ["test"]
    assert scores["test"]["mistakes"]["confusions"] == result.predictions.mistakes()["confusions"]
    assert len(json.loads((tmp_path / "p.json").read_text())) == 60
    assert all((tmp_path / name).stat().st_size for name in files.values())


def test_table_csv_and_json_hold_the_same_rows(result, cli):
    command = "predict", "model.safetensors", "--data", "photos/test", "--top", 9
    listed, table = pd.DataFrame(json.loads(cli(*command, "--json").out)), cli(*command).out.splitlines()
    sheet = pd.read_csv(io.StringIO(cli(*command, "--csv").out))
    assert listed["label"].tolist() == result.predictions["label"].tolist()
    assert listed["label"].tolist() == [line.split()[1] for line in table[1:31]]
    assert sheet["label"].tolist() == listed["label"].replace("=one", "'=one").tolist()
    confidences = listed[["confidence", "confidence_2", "confidence_3"]].to_numpy()
    np.testing.assert_allclose(confidences.sum(axis=1), 1)
    np.testing.assert_allclose(confidences[:, 0], result.predictions["confidence"], atol=1e-4)
    assert (np.diff(confidences) <= 0).all() and "label_4" not in listed


def test_every_form_of_input_gives_the_same_labels(result, tmp_path):
    files = [Path("photos", path).absolute() for path in result.predictions["path"][:3]]
    (tmp_path / "list.txt").write_text("".join(f"{file}\n" for file in files))
    pictures = [Image.open(file) for file in files]
    for images, n in ((files, 3), (tmp_path / "list.txt", 3), (pictures, 3), (files[0], 1), (pictures[0], 1)):
        found = result.classifier.predict(images)
        np.testing.assert_allclose(found["confidence"], result.predictions["confidence"][:n], atol=1e-4)


def test_folders_that_are_no_classes_lose_no_image(result, tmp_path):
    shutil.copytree("photos/test/two", tmp_path / "monday")
    shutil.copy(next(Path("photos/test/zero").iterdir()), tmp_path)
    with pytest.warns(UserWarning, match="taken to have no labels.*'monday'") as caught:
        found = result.classifier.predict(tmp_path)
    assert (len(found), "truth" in found, len(caught)) == (11, False, 1)


def test_a_class_that_the_classifier_lacks_is_labelled_but_not_scored(result, tmp_path):
    shutil.copytree("photos/test", tmp_path / "new")
    shutil.copytree("photos/train/two", tmp_path / "new/other")
    with pytest.warns(UserWarning, match="does not know 'other'"):
        found = result.classifier.predict(tmp_path / "new")
    assert (len(found), found.error) == (40, result.risk)


def test_the_training_images_do_not_mix_into_the_error(result):
    found = result.classifier.predict("photos")
    assert found["seen"].tolist() == (found["split"] == "train").tolist()
    assert found.error == found[found["split"] == "test"].error == result.risk


def test_labels_come_a_part_at_a_time_and_a_failure_leaves_no_file(result, cli, tmp_path):
    new = write_folder(tmp_path / "new", digits(3, 90))
    (new / "zero/zz.png").write_bytes(b"no picture")
    flags = "--data", new, "--device", "cpu", "--csv", "--output", tmp_path / "p.csv"
    done = cli("predict", "model.safetensors", *flags)
    assert (done.status, len(done.out.splitlines())) == (2, 1 + 256)
    assert "zz.png" in done.err and [file.name for file in tmp_path.iterdir()] == ["new"]
    whole = cli("predict", "model.safetensors", *flags, "--skip-unreadable").out
    assert whole == (tmp_path / "p.csv").read_text() and len(whole.splitlines()) == 1 + 270
    table = pd.read_csv(io.StringIO(whole))[250:]
    alone = result.classifier.predict([new / path for path in table["path"]])
    np.testing.assert_allclose(table["confidence"], alone["confidence"], atol=1e-4)
    assert table["truth"].tolist() == [path.partition("/")[0] for path in table["path"]]


@pytest.mark.parametrize("flags", ["--csv --json", "--image-size 9", "--sheet s.png", "--output p.txt"])
def test_what_cannot_be_done_is_refused_with_no_output(result, cli, flags):
    done = cli("predict", "model.safetensors", "--data", "photos/test/two", *flags.split())
    assert (done.status, done.out) == (2, "") and "Error: " in done.err


def test_a_classifier_of_features_ranks_the_classes():
    classifier = evaluate.decompose_features(blobs(60, gap=6), blobs(9, gap=6), budgets=()).classifier
    found = classifier.predict(np.array([[6.0, 0, 3, 0, 0, 0]]), top=3)
    assert found[["label", "label_2", "label_3"]].iloc[0].tolist() == [0, 2, 1]
    with pytest.raises(evaluate.InputError, match="top is 0"):
        classifier.predict(np.zeros((1, 6)), top=0)
