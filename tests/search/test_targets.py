"""The search on each kind of label, where the labels are planted in one read-out of a random network."""

import re

import numpy as np
import pytest
from PIL import Image
from sklearn.preprocessing import scale

from riskzoo import evaluate
from riskzoo.evaluate.data.labels import Labels
from support.fitting import RESNET, VIT, random_weights

QUIET = {"precision": "fp32", "progress": False}
LABELS = {
    "classes": lambda signal: signal.argmax(axis=1).tolist(),
    "tags": lambda signal: [
        [tag for tag, value in zip("abc", row, strict=True) if value > 0] for row in signal
    ],
    "number": lambda signal: (1000 + 50 * signal[:, 0]).tolist(),
}


@pytest.fixture(scope="module")
def planted():
    """Pictures of noise, and three signals that are linear in the last block's patch mean."""
    rng = np.random.default_rng(0)
    pictures = [Image.fromarray(rng.integers(0, 256, (32, 32, 3), dtype="u1")) for _ in range(400)]
    with random_weights():
        pairs = [(picture, row % 2) for row, picture in enumerate(pictures)]
        X = evaluate.extract_features(f"{VIT}:avg@32", pairs, **QUIET)["train"].values
        yield pictures, scale(scale(X.astype(float)) @ rng.normal(size=(X.shape[1], 3)))


@pytest.mark.parametrize("label_type", LABELS)
def test_the_planted_read_out_wins_and_survives_saving(label_type, planted, tmp_path):
    pictures, signal = planted
    pairs = list(zip(pictures, LABELS[label_type](signal), strict=True))
    search = evaluate.search_readout(f"{VIT}@32", pairs[:300], pairs[300:], **QUIET)
    facts = search.classifier.facts
    assert (facts.label_type, facts.by, facts.choice["pool"]) == (label_type, "evidence", "avg")
    assert list(search.ranking.index) == list(range(1, 37))
    assert search.ranking["evidence"].is_monotonic_decreasing
    assert search.gain > 2 * search.gain_se > 0
    search.save(file := tmp_path / "winner.safetensors")
    assert evaluate.load_classifier(file).predict(pairs[300:], **QUIET).error == pytest.approx(
        search.risk, abs=0.01
    )


def tinted(label_type):
    """Noisy pictures whose colour gives their label."""
    rng = np.random.default_rng(0)
    signal = rng.normal(size=(150, 3))
    pixels = rng.normal(128 + 40 * signal[:, None, None], 10, (150, 16, 16, 3)).clip(0, 255).astype("u1")
    return list(zip(map(Image.fromarray, pixels), LABELS[label_type](signal), strict=True))


@pytest.mark.parametrize("label_type", ["tags", "number"])
def test_a_search_by_speed_takes_tags_and_numbers_and_ends_by_learning_from_every_image(label_type):
    with random_weights():
        search = evaluate.search_readout(
            f"{RESNET}@16", tinted(label_type), by="randnas", groups="none", **QUIET
        )
    facts, truth = search.classifier.facts, search.predictions["truth"].tolist()
    assert search.risk < 0.7 * Labels.of(truth, label_type=label_type).guessing_error()
    assert (facts.label_type, facts.n_train, facts.n_added) == (label_type, 150, len(truth))


def test_repeats_are_ranked_by_the_held_out_loss():
    with random_weights():
        search = evaluate.search_readout(f"{RESNET}@16", tinted("number") * 2, **QUIET)
    assert search.classifier.facts.by == "loss"
    assert search.ranking["loss"].is_monotonic_increasing


def test_a_winner_given_as_an_encoder_is_not_tested_on_the_images_that_chose_it():
    pairs, options = tinted("classes"), QUIET | {"groups": "none"}
    with random_weights():
        winner = evaluate.search_readout(f"{RESNET}@16", pairs[:100], pairs[140:], **options).classifier
        own = evaluate.decompose(winner, pairs, budgets=(), **options)
        given = evaluate.decompose(winner, pairs[:80], pairs[80:], budgets=(), **options)
    assert min(int(re.search(r"\d+", path)[0]) for path in own.predictions["path"]) >= 100
    assert given.n_test == 50
