import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from safetensors.torch import load, save

from riskzoo import evaluate
from riskzoo.evaluate.classifier import pictures as held
from riskzoo.evaluate.classifier.finetuning import FineTuning, Recipe
from riskzoo.evaluate.classifier.pictures import Pictures
from riskzoo.evaluate.data.task import load_task
from riskzoo.evaluate.features.fingerprint import weights_digest
from riskzoo.evaluate.features.named import ZooNetwork
from riskzoo.evaluate.features.specs import resolve_encoder
from support.fitting import RESNET, VIT, random_weights
from support.images import digits, training_set

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def networks():
    with random_weights():
        yield {name: ZooNetwork(resolve_encoder(f"{name}@32")) for name in (VIT, RESNET)}


def start(network, pairs, steps=12, metric="error"):
    task = load_task(pairs, testing="use all", metric=metric)
    rows, pictures = np.arange(len(task.train)), Pictures(network, task.train)
    return FineTuning(network, pictures, task.labels, rows, Recipe(1e-3, steps, 0), device=CPU, half=False)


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


@pytest.mark.parametrize(("room", "decoded"), [(1 << 20, 6), (2 * 3 * 36**2, 10)])
def test_pictures_are_decoded_once_where_they_fit(networks, monkeypatch, room, decoded):
    network, seen = networks[RESNET], []
    picture = network.picture
    monkeypatch.setattr(held, "_RESIDENT_BYTES", room)
    monkeypatch.setattr(
        network, "picture", lambda *where, **how: seen.append(where) or picture(*where, **how)
    )
    pictures = Pictures(network, training_set(digits(2, 3)))
    assert torch.equal(pictures.batch(np.arange(6)), pictures.batch(np.arange(6)))
    assert len(seen) == decoded


@pytest.mark.parametrize("name", [VIT, RESNET])
def test_a_restored_run_ends_as_one_that_never_stopped(networks, name):
    before = weights_digest(networks[name].module)
    whole, first, second = (start(networks[name], digits(3, 12)) for _ in range(3))
    list(whole.advance(12)), list(first.advance(5))
    second.restore(load(save({key: each.contiguous() for key, each in first.state().items()})))
    assert list(second.advance(12)) == list(range(6, 13))
    assert second.losses == whole.losses and whole.losses[-1] < whole.losses[0]
    np.testing.assert_array_equal(second.logits(np.arange(36)), whole.logits(np.arange(36)))
    assert weights_digest(networks[name].module) == before


@pytest.mark.parametrize("name", [VIT, RESNET])
def test_the_encoder_and_the_probe_give_the_logits_of_the_run(networks, name):
    run = start(networks[name], pairs := digits(3, 12))
    list(run.advance(12))
    encoder, probe = run.result()
    features = evaluate.extract_features(encoder, pairs, precision="fp32")["train"].values
    np.testing.assert_allclose(probe.logits(features), run.logits(np.arange(36)), atol=1e-3)


# Label smoothing moves a tenth of the way to equal shares.
@pytest.mark.parametrize(("metric", "share"), [("error", 0.9 * 0.75 + 0.05), ("balanced", 0.5)])
def test_images_that_say_nothing_get_the_shares_that_the_metric_asks_for(networks, metric, share):
    blank = Image.new("RGB", (8, 8), "grey")
    run = start(networks[VIT], [(blank, label) for label in "aaab" * 4], steps=30, metric=metric)
    list(run.advance(30))
    bias = run.state()["model.head.1.bias"]
    assert float(bias.softmax(0)[0]) == pytest.approx(share, abs=0.03)
