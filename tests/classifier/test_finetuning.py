import shutil
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.stats import entropy

from riskzoo import evaluate
from riskzoo.evaluate.data.task import load_task
from riskzoo.evaluate.features.fingerprint import tensors_digest, weights_digest
from riskzoo.evaluate.features.named import ZooNetwork
from riskzoo.evaluate.features.specs import resolve_encoder
from riskzoo.evaluate.learners.checkpoints import Checkpoints
from riskzoo.evaluate.learners.finetune import Finetune, OutOfTimeError
from riskzoo.evaluate.learners.pictures import Pictures
from support.fitting import RESNET, VIT, random_weights
from support.images import digits, training_set, write_folder


@pytest.fixture(scope="module")
def networks():
    with random_weights():
        yield {name: ZooNetwork(resolve_encoder(f"{name}@32")) for name in (VIT, RESNET)}


def start(network, pairs, steps=12, metric="error", **settings):
    """A learner, and the pictures, labels and rows to train it on."""
    task = load_task(pairs, testing="use all", metric=metric, groups="none")
    learner = Finetune(network=network, rate=1e-3, steps=steps, device="cpu", **settings)
    return learner, (Pictures(network, task.train), task.labels, task.labels.rows)


def outputs(network, trained, pairs):
    """What the trained weights and head make of the pictures, by way of an ordinary extraction."""
    encoder = replace(network.encoder, weights=trained.weights)
    return trained.head.outputs(evaluate.extract_features(encoder, pairs, precision="fp32")["train"].values)


@given(st.integers(5, 90), st.integers(5, 90))
def test_a_picture_is_what_the_preprocessing_gives_or_a_shift_of_it(networks, width, height):
    rng, network = np.random.default_rng(0), networks[RESNET]
    picture = Image.fromarray(rng.integers(256, size=(height, width, 3), dtype=np.uint8))
    pictures = Pictures(network, training_set([(picture, "a"), (picture.rotate(90), "b")]))
    plain = network.preprocess(picture)
    torch.testing.assert_close(pictures.batch(np.array([0]))[0], plain)
    for shifted in pictures.batch(np.zeros(4, int), rng):
        windows = (shifted[:, i : i + 28, j : j + 28] for i in range(5) for j in range(5))
        assert any(torch.allclose(window, plain[:, 2:30, 2:30], atol=1e-5) for window in windows)


def test_pictures_are_decoded_once(networks, tmp_path):
    pictures = Pictures(networks[RESNET], training_set(write_folder(tmp_path / "photos", digits(2, 3))))
    first = pictures.batch(np.arange(6))
    shutil.rmtree(tmp_path / "photos")
    assert torch.equal(pictures.batch(np.arange(6)), first)


@pytest.mark.parametrize("name", [VIT, RESNET])
def test_a_restored_run_ends_as_one_that_never_stopped(networks, name, tmp_path):
    network, pairs = networks[name], digits(3, 12)
    before, kept, asked = weights_digest(network.module), Checkpoints(tmp_path / "run", 36), count()
    whole, data = start(network, pairs)
    start(network, pairs, checkpoints=kept)[0].early_losses(*data, 5)
    second, _ = start(network, pairs, checkpoints=kept, is_late=lambda: next(asked) < 0)
    resumed, unbroken = second.train(*data), whole.train(*data)
    assert next(asked) == 6  # The time is asked for between the steps 6 to 12.
    losses = whole.early_losses(*data, 12)
    assert second.early_losses(*data, 12) == losses and losses[-1] < losses[0]
    np.testing.assert_array_equal(resumed.head.weight, unbroken.head.weight)
    assert tensors_digest(resumed.weights.state) == tensors_digest(unbroken.weights.state) != before
    assert weights_digest(network.module) == before


def test_a_run_that_is_late_gives_no_half_trained_network(networks):
    learner, data = start(networks[RESNET], digits(2, 8), is_late=lambda: True)
    with pytest.raises(OutOfTimeError):
        learner.train(*data)


@pytest.mark.parametrize("name", [VIT, RESNET])
def test_the_encoder_and_the_head_give_the_outputs_that_were_judged(networks, name):
    learner, (pictures, labels, rows) = start(networks[name], pairs := digits(3, 12))
    held_out = learner.judge(pictures, labels)
    trained = learner.train(pictures, labels, np.delete(rows, held_out.rows))
    found = outputs(networks[name], trained, pairs)
    np.testing.assert_allclose(found[held_out.rows], held_out.outputs, atol=1e-3)


# Label smoothing moves a tenth of the way to equal shares.
@pytest.mark.parametrize(("metric", "share"), [("error", 0.9 * 0.75 + 0.05), ("balanced", 0.5)])
def test_images_that_say_nothing_get_the_shares_that_the_metric_asks_for(networks, metric, share):
    pairs = [(Image.new("RGB", (8, 8), "grey"), label) for label in "aaab" * 4]
    learner, data = start(networks[VIT], pairs, steps=30, metric=metric)
    # The loss is this low only within about 0.03 of the right share.
    assert learner.early_losses(*data, 30)[-1] == pytest.approx(entropy([share, 1 - share]), abs=0.002)
