import json

import numpy as np
import onnxruntime
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score, precision_score, recall_score

from riskzoo import evaluate
from riskzoo.evaluate import InputError
from riskzoo.evaluate.data.labels import Labels

COLOURS = np.array(["blue", "green", "red"])
POOL = torch.nn.AdaptiveAvgPool2d(2)


def planted(n, seed):
    """Features, and four tags from common to rare that follow them with noise."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 12))
    return X, rng.random((n, 4)) < expit(2.5 * X[:, :4] + [1, -1, -3, -5])


@pytest.fixture(scope="module")
def result():
    return evaluate.decompose_features(planted(1000, 0), planted(4000, 1))


def test_the_figures_are_those_of_scikit_learn(result):
    truth, table = planted(4000, 1)[1], result.predictions
    answers = np.array([[tag in tags for tag in range(4)] for tags in table["label"]])
    assert 100 - result.risk == pytest.approx(100 * f1_score(truth, answers, average="macro"))
    assert result.baseline == pytest.approx(100 - 100 * f1_score(truth, truth | True, average="macro"))
    precision = average_precision_score(truth, table.filter(like="confidence:"))
    assert result.figures["mean_average_precision"] == pytest.approx(100 * precision)
    for name, score in (("recall", recall_score), ("precision", precision_score)):
        found = [getattr(each, name) for each in result.classes.values()]
        assert found == pytest.approx(100 * score(truth, answers, average=None))
    assert result.usability + result.probe_gen + result.enc_gen == pytest.approx(result.risk)
    assert result.knn is None


def test_thresholds_come_near_the_best_that_the_test_labels_would_allow(result):
    (X, y), (X_test, truth), best = planted(1000, 0), planted(4000, 1), []
    for tag in range(4):
        chance = LogisticRegression().fit(X, y[:, tag]).predict_proba(X_test)[:, 1]
        best.append([f1_score(truth[:, tag], chance > cut) for cut in np.arange(1, 10) / 10])
    assert 100 - result.risk > 100 * np.max(best, axis=1).mean() - 1.5
    assert list(result.target.thresholds) == sorted(result.target.thresholds, reverse=True)


def test_confidences_are_calibrated(result):
    confidence, truth = result.predictions.filter(like="confidence:").to_numpy(), planted(4000, 1)[1]
    for low in (0, 0.25, 0.5, 0.75):
        inside = (low <= confidence) & (confidence < low + 0.25)
        assert truth[inside].mean() == pytest.approx(confidence[inside].mean(), abs=0.04)


def test_the_test_labels_choose_nothing(result):
    X, y = planted(4000, 1)
    assert evaluate.decompose_features(planted(1000, 0), (X, ~y), budgets=()).target == result.target


@given(st.integers(0, 999), st.integers(2, 30), st.integers(2, 5))
def test_the_rows_errors_average_to_macro_f1(seed, rows, tags):
    truth, answers = np.random.default_rng(seed).random((2, rows, tags)) < 0.4
    truth[0] = True
    errors = Labels.of(truth, label_type="tags").errors(answers)
    assert errors.mean() == pytest.approx(100 - 100 * f1_score(truth, answers, average="macro"))


def picture(row, rng):
    return Image.fromarray((rng.integers(0, 90, (16, 16, 3)) + 120 * np.array(row[::-1])).astype("u1"))


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """Pictures of colours, and the tags of each. None is both red and blue."""
    root, rng = tmp_path_factory.mktemp("colours"), np.random.default_rng(0)
    rows = np.tile([(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0), (0, 1, 1)], (16, 1))
    for number, row in enumerate(rows):
        picture(row, rng).save(root / f"{number}.png")
    return root, rows


def label_file(photos, cell):
    root, rows = photos
    table = pd.DataFrame({"path": [f"{number}.png" for number in range(len(rows))]})
    columns = {"tags": [cell(COLOURS[row > 0].tolist()) for row in rows]} if cell else {}
    table.assign(**columns or dict(zip(COLOURS, rows.T, strict=True))).to_csv(root / "tags.csv", index=False)
    return root / "tags.csv"


@pytest.mark.parametrize(
    "cell",
    [
        None,
        ";".join,
        "|".join,
        ", ".join,
        repr,
        json.dumps,
        lambda tags: ";".join([tags[0].title(), *tags[1:]]),
    ],
)
def test_a_new_combination_of_known_tags_gets_both_however_they_were_written(photos, cell):
    classifier = evaluate.fit(POOL, label_file(photos, cell), finetune=False, progress=False)
    [tags] = classifier.predict(picture((1, 0, 1), np.random.default_rng(1)), progress=False)["label"]
    assert (sorted(tag.lower() for tag in tags), classifier.error) == (["blue", "red"], 0)


def test_tags_go_from_fit_to_predict_and_onnx(photos, tmp_path, cli):
    file, new = tmp_path / "model.safetensors", tmp_path / "new.png"
    picture((1, 1, 0), np.random.default_rng(1)).save(new)
    done = cli("fit", "init_rn18@16", "--no-finetune", "--data", label_file(photos, None), "--output", file)
    assert "with 3 tags" in done.out and "Macro-F1 is" in done.out
    [row] = json.loads(cli("predict", file, "--data", new, "--json", "--precision", "fp32").out)
    assert row["label"] == ["blue", "green"] and cli("export", file).status == 0
    session = onnxruntime.InferenceSession(file.with_suffix(".onnx"))
    pixels = np.asarray(Image.open(new))[None]
    module = evaluate.load_classifier(file).module()
    with torch.no_grad():
        expected = module(module.preprocess(Image.fromarray(pixels[0]))[None])[0]
    assert expected.tolist() == pytest.approx([row[f"confidence:{name}"] for name in COLOURS], abs=1e-3)
    stored = json.loads(session.get_modelmeta().custom_metadata_map["target"])
    assert stored["thresholds"] == list(evaluate.load_classifier(file).target.thresholds)


@pytest.mark.parametrize(
    "names", [("Gleason 3 4", "Gleason 4 3", "Gleason 3 3"), ("red, large", "red, small", "blue, large")]
)
def test_classes_with_several_words_stay_classes(photos, names):
    cycle = iter(names * 30)
    found = evaluate.fit(POOL, label_file(photos, lambda _: next(cycle)), finetune=False, progress=False)
    assert (found.target.kind, found.classes) == ("classes", sorted(names))


def test_what_needs_one_class_an_image_says_so(photos):
    with pytest.raises(InputError, match="needs one class for each image"):
        evaluate.select(POOL, label_file(photos, None), by="knn", progress=False)
    found = evaluate.audit(POOL, label_file(photos, None), progress=False)
    assert len(found) == 80 and found["score"].isna().all()
    with pytest.raises(InputError, match="is for classes"):
        evaluate.decompose(POOL, label_file(photos, None), metric="balanced", progress=False)


def test_columns_of_0_and_1_may_be_written_as_floats_and_a_slip_is_named(photos):
    table = pd.read_csv(file := label_file(photos, None)).set_index("path")
    table.astype(float).to_csv(file, float_format="%.18e")
    assert evaluate.fit(POOL, file, finetune=False, progress=False).classes == COLOURS.tolist()
    table.astype(str).assign(red=["x", *table["red"][1:]]).to_csv(file)
    with pytest.raises(InputError, match=r"Line 2 .* has 'x' for the tag 'red'"):
        evaluate.fit(POOL, file, finetune=False, progress=False)


def test_a_rare_tag_that_cannot_be_learnt_is_not_given_to_everything():
    (X, y), (X_test, truth) = planted(1000, 0), planted(2000, 1)
    y[:, 3], truth[:, 3] = np.arange(1000) < 10, np.arange(2000) < 20
    answers = evaluate.decompose_features((X, y), (X_test, truth), budgets=()).predictions["label"]
    assert np.mean([3 in tags for tags in answers]) < 0.1


def test_a_tag_that_no_training_image_has_is_never_given():
    (X, y), test = planted(200, 0), planted(200, 1)
    answers = evaluate.decompose_features((X, y & [True, True, True, False]), test).predictions["label"]
    assert not any(3 in tags for tags in answers)


def test_an_empty_cell_among_tags_is_asked_about(photos):
    file = label_file(photos, lambda tags: ";".join(tags) if tags != ["red"] else "")
    with pytest.raises(InputError, match=r"16 images have an empty cell.*--label-type tags"):
        evaluate.decompose(POOL, file, progress=False)
    assert evaluate.decompose(POOL, file, label_type="tags", progress=False).classifier.facts.n_train == 80


def test_exported_features_are_still_tagged(photos, tmp_path, cli):
    data, file = label_file(photos, ";".join), tmp_path / "features.npz"
    cli("features", "init_rn18@16", "--data", data, "--output", file)
    assert '"label_type": "tags"' in cli("decompose", "--features", file, "--json").out
    [found] = evaluate.extract_features(POOL, data, progress=False).values()
    assert list(evaluate.decompose_features((found.values, found.labels)).classes) == COLOURS.tolist()
