import json
import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from sklearn.metrics import confusion_matrix

from riskzoo.evaluate import InputError, Predictions
from riskzoo.evaluate.data.load import load_images
from support.images import write_folder
from support.predictions import predicted

CLASSES = np.array(["ant", r"$\bee$", "cat", "dog"])


def drawn(seed, n, classes=CLASSES):
    rng = np.random.default_rng(seed)
    logits, truth = rng.normal(size=(n, len(classes))), rng.integers(len(classes), size=n)
    return predicted(logits, classes, truth), logits, truth


@given(st.integers(0, 1000), st.integers(1, 60))
def test_the_mistakes_are_those_that_a_count_by_hand_finds(seed, n):
    table, logits, truth = drawn(seed, n)
    label, sure = logits.argmax(1), np.exp(logits).max(1) / np.exp(logits).sum(1)
    found, wrong = json.loads(json.dumps(table.mistakes(3))), np.flatnonzero(label != truth)
    assert [e["path"] for e in found["confident_errors"]] == sorted(wrong, key=lambda i: -sure[i])[:3]
    pairs = Counter(zip(CLASSES[truth[wrong]], CLASSES[label[wrong]], strict=True))
    assert [pairs[c["truth"], c["label"]] for c in found["confusions"]] == [
        k for _, k in pairs.most_common(3)
    ]
    recalls = sorted(100 * np.mean(label[truth == c] == c) for c in set(truth[wrong]))
    assert [c["recall"] for c in found["weakest_classes"]] == pytest.approx(recalls[:3])


def test_images_without_a_label_count_in_no_figure():
    whole, logits, truth = drawn(0, 50)
    partly = predicted(logits, CLASSES, np.where(np.arange(50) < 30, truth, -1))
    for figure in (
        lambda p: p.error,
        lambda p: p.score("balanced"),
        lambda p: p.by_class,
        Predictions.mistakes,
    ):
        assert figure(partly) == figure(whole[:30])
    with pytest.raises(InputError, match="no labels"):
        partly[30:].mistakes()


def test_the_confusion_matrix_is_scikit_learns_and_names_stay_text(tmp_path):
    table, logits, truth = drawn(0, 40)
    (figure := table.plot_confusion()).savefig(tmp_path / "matrix.png")
    cells = np.zeros((4, 4), int)
    for text in figure.axes[0].texts:
        cells[text.get_position()[::-1]] = int(text.get_text())
    np.testing.assert_array_equal(cells, confusion_matrix(truth, logits.argmax(1)))


def test_of_many_classes_the_confused_ones_are_drawn():
    truth = np.arange(200)
    logits = np.eye(200)[np.where(truth == 150, 199, truth)]
    [axes] = predicted(logits, truth, truth).plot_confusion().axes
    assert {"150", "199"} < {tick.get_text() for tick in axes.get_yticklabels()}
    assert "30 most confused of 200" in axes.get_title()


@pytest.mark.parametrize("on_disk", [True, False])
def test_the_sheet_shows_the_errors_in_order_of_confidence(on_disk, tmp_path):
    colours = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]
    pairs = [(Image.new("RGB", (40, 1 + 20 * at), colour), "ant") for at, colour in enumerate(colours)]
    images = load_images(write_folder(tmp_path, pairs) if on_disk else pairs)["train"]
    logits = np.array([[0, 1.0], [1, 0], [0, 5]])
    table = predicted(logits, CLASSES[:2], np.zeros(3, int), images.ids).showing(None, test=images)
    pixels = np.asarray(table.iloc[::-1].contact_sheet())
    red, green, blue = (np.argwhere((pixels == colour).all(axis=2))[:, 1] for colour in colours)
    assert len(green) == 0 and blue.max() < red.min()
    thawed = pickle.loads(pickle.dumps(table))
    if on_disk:
        assert thawed.contact_sheet() == table.contact_sheet()
    else:
        with pytest.raises(InputError, match="do not know their images"):
            thawed.contact_sheet()
