"""A classifier learns from every label, remembers those images, and is never scored on them."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler
from torchvision.datasets import ImageFolder

from riskzoo import evaluate
from support.images import digits, linear_encoder, write_folder

NAME, OPTIONS = "init_rn18@8", {"budgets": (), "precision": "fp32"}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A folder with a classifier and the 30 photos that it was made from, which have no split."""
    root = tmp_path_factory.mktemp("learnt")
    result = evaluate.decompose(NAME, write_folder(root / "photos", digits(3, 10)), **OPTIONS)
    result.classifier.save(root / "model.safetensors")
    assert (result.n_train, result.n_test) == (24, 6) and not result.predictions["seen"].any()
    return root


@pytest.fixture
def mixed(made, tmp_path):
    """Those photos under other names, and twelve new ones of which three have a wrong label."""
    new = digits(3, 4, skip=40)
    write_folder(tmp_path / "mixed", [(picture, "one") for picture, _ in new[:3]] + new[3:])
    for number, file in enumerate(sorted(made.glob("photos/*/*"), reverse=True)):
        shutil.copy(file, tmp_path / "mixed" / file.parent.name / f"old {number}.png")
    return tmp_path / "mixed"


def test_the_file_remembers_the_images_whatever_their_names(made, mixed, tmp_path):
    evaluate.load_classifier(made / "model.safetensors").save(tmp_path / "again.safetensors")
    classifier = evaluate.load_classifier(tmp_path / "again.safetensors")
    found = classifier.predict(mixed)
    assert (classifier.facts.n_train, classifier.facts.n_added, len(found)) == (30, 6, 42)
    assert found["seen"].tolist() == ["old" in path for path in found["path"]]


def test_a_file_is_known_in_every_form_and_under_any_rendering(made, mixed):
    classifier, files = evaluate.load_classifier(made / "model.safetensors"), sorted(mixed.glob("*/*"))
    archive = shutil.make_archive(mixed, "zip", mixed)
    for data in (files, [file.read_bytes() for file in files], ImageFolder(mixed, lambda x: x), archive):
        assert classifier.predict(data)["seen"].sum() == 30
    assert classifier.predict(mixed, channels=[1])["seen"].sum() == 30


def test_only_new_images_are_scored(made, mixed, cli, tmp_path):
    found = evaluate.load_classifier(made / "model.safetensors").predict(mixed)
    new = found[~found["path"].str.contains("old")]
    error = 100 * np.mean(new["label"] != new["truth"])
    assert found.error == pytest.approx(error) and error > 0
    assert sum(each.n_images for each in found.by_class.values()) == 12

    outputs = "--scores", tmp_path / "scores.json", "--json"
    done = cli("predict", made / "model.safetensors", "--data", mixed, *outputs)
    assert [row["seen"] for row in json.loads(done.out)] == found["seen"].tolist()
    assert "learnt from 30 of these images" in done.err
    [scores] = json.loads((tmp_path / "scores.json").read_text())
    assert (scores["n_images"], scores["error"]) == (12, pytest.approx(error))


def test_its_own_images_get_labels_but_no_error(made, cli):
    found = evaluate.load_classifier(made / "model.safetensors").predict(made / "photos")
    with pytest.raises(evaluate.InputError, match="learnt from all of these"):
        _ = found.error
    done = cli("predict", made / "model.safetensors", "--data", made / "photos")
    assert done.status == 0 and done.out.count(".png") == 30 and "Error" not in done.out


def test_test_images_that_the_user_gave_are_not_learnt_from():
    train, test = digits(3, 8), digits(3, 3, skip=8)
    classifier = evaluate.decompose(linear_encoder(), train, test, **OPTIONS).classifier
    assert (classifier.facts.n_train, classifier.facts.n_added) == (24, 0)
    assert classifier.predict(train + test)["seen"].tolist() == [True] * 24 + [False] * 9


def completed(pairs, **options):
    """The result, and the features of all rows as the training rows standardise them."""
    encoder = linear_encoder(dim=5)
    result = evaluate.decompose(encoder, pairs, **OPTIONS, **options)
    X = evaluate.extract_features(encoder, pairs, precision="fp32")["train"].values.astype(float)
    tested = [int(path.removeprefix("#")) for path in result.predictions["path"]]
    return result, X, StandardScaler().fit(np.delete(X, tested, axis=0)).transform(X), tested


@pytest.mark.parametrize("metric", ["error", "balanced"])
def test_the_completed_classifier_is_the_probe_of_all_rows(metric):
    pairs = digits(4, 25)[15:]
    result, X, standard, tested = completed(pairs, metric=metric)
    head, y = result.classifier.head, np.array([label for _, label in pairs])
    weights = "balanced" if metric == "balanced" else None
    peer = LogisticRegression(C=1 / (head.settings["l2"] * result.n_train), class_weight=weights, tol=1e-8)
    ours = softmax(head.outputs(X), axis=1)
    np.testing.assert_allclose(ours, peer.fit(standard, y).predict_proba(standard), atol=0.01)

    # What was tested is the probe of the other rows, which differs by much more.
    before = peer.fit(np.delete(standard, tested, axis=0), np.delete(y, tested))
    assert result.predictions["label"].tolist() == before.predict(standard[tested]).tolist()
    assert np.abs(ours - before.predict_proba(standard)).max() > 0.05


def test_the_completed_classifier_of_a_number_is_the_ridge_of_all_rows():
    pairs = [(picture, float(np.mean(picture))) for picture, _ in digits(4, 20)]
    result, _, standard, tested = completed(pairs, label_type="number")
    peer = Ridge(alpha=result.classifier.head.settings["l2"] * result.n_train)
    y = np.array([number for _, number in pairs])
    trained = np.delete(y, tested)  # No answer leaves the range of these.
    expected = peer.fit(standard, y).predict(standard).clip(trained.min(), trained.max())
    np.testing.assert_allclose(result.classifier.predict(pairs)["label"], expected, rtol=1e-5)


def test_a_classifier_that_remembers_nothing_warns_of_mixed_splits(made):
    classifier = evaluate.load_classifier(made / "model.safetensors")
    forgetful = replace(classifier, learnt=type(classifier.learnt)())
    with pytest.warns(UserWarning, match="Pass one split"):
        found = forgetful.predict({"train": made / "photos", "test": digits(3, 2, skip=40)})
    assert found["split"].tolist() == ["train"] * 30 + ["test"] * 6 and not found["seen"].any()
