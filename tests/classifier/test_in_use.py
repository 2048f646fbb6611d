"""A classifier at work: strangers, heat maps, slices, and one picture at a time."""

import base64
import io
import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image

from riskzoo import evaluate, zoo
from riskzoo.evaluate import InputError
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.features.specs import Encoder, resolve_encoder
from riskzoo.evaluate.judge.slices import worst_slice
from support.fitting import RESNET, VIT, random_weights
from support.images import blobs, digits, linear_encoder, write_folder

QUIET = {"budgets": (), "progress": False, "groups": "none"}
COLOURS = {"red": (255, 0, 0), "blue": (0, 0, 255)}


@pytest.fixture(autouse=True)
def downloads(monkeypatch):
    with random_weights() as asked:
        yield asked
        monkeypatch.undo()  # A test's own patch of zoo.load must go first, or it brings this one back.


def spotted(count, seed=0):
    """Grey noise, 96 x 64, with a red or a blue square. Each comes with its class and the square's corner."""
    rng = np.random.default_rng(seed)
    for at in range(count):
        pixels, (top, left) = rng.integers(118, 138, (64, 96, 3), np.uint8), rng.integers((4, 20), (44, 60))
        pixels[top : top + 16, left : left + 16] = COLOURS[name := list(COLOURS)[at % 2]]
        yield Image.fromarray(pixels), name, (top, left)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    root = tmp_path_factory.mktemp("spots")
    write_folder(root / "photos", [each[:2] for each in spotted(60)])
    with random_weights():
        made = evaluate.decompose(f"{RESNET}@64", root / "photos", **QUIET).classifier
    made.save(root / "model.safetensors")
    return root / "model.safetensors"


def test_strangers_are_marked_and_doubted_and_few_others_are():
    (X, y), (new, _) = blobs(1500, 40, gap=8), blobs(3000, 40, gap=8, seed=1)
    classifier = evaluate.decompose_features((X, y), budgets=()).classifier
    assert 0.005 < classifier.predict(new).unfamiliar.mean() < 0.03
    new[:, 30] += 30  # The classes' own features are as clear as before.
    strange = classifier.predict(new)
    assert strange.unfamiliar.all() and not strange.sure.any() and strange.confidence.max() <= 0.5


def test_a_rare_and_varied_class_is_not_taken_for_strangers():
    def draw(common, rare, seed):
        rng = np.random.default_rng(seed)
        X = np.r_[
            rng.normal(0, 1, (common, 40)) + 9 * np.eye(40)[0],
            rng.normal(0, 1.6, (rare, 40)) + 9 * np.eye(40)[1],
        ]
        return X, np.repeat(["common", "rare"], [common, rare])

    classifier = evaluate.decompose_features(draw(1500, 60, 0), budgets=()).classifier
    assert classifier.predict(draw(0, 1000, 1)[0]).unfamiliar.mean() < 0.08
    assert classifier.predict(draw(0, 100, 1)[0] + 40 * np.eye(40)[30]).unfamiliar.all()


def test_the_bound_is_set_on_other_groups_and_not_on_repeat_shots():
    subjects, y = blobs(300, 40, gap=8)
    X = np.repeat(subjects, 5, 0) + np.random.default_rng(1).normal(0, 0.01, (1500, 40))
    result = evaluate.decompose_features((X, np.repeat(y, 5)), groups=np.arange(1500) // 5, budgets=())
    assert result.classifier.predict(blobs(2000, 40, gap=8, seed=2)[0]).unfamiliar.mean() < 0.04


def test_an_unfamiliar_picture_gets_a_range_that_takes_in_every_training_label():
    X = np.random.default_rng(0).normal(size=(300, 20)) + np.eye(20)[1] * 20
    result = evaluate.decompose_features((X, X[:, 0]), budgets=())
    [row] = result.classifier.predict(-X[:1]).itertuples()
    assert row.unfamiliar and row.low <= result.target.lowest < result.target.highest <= row.high


def test_the_examples_stay_small_however_many_the_images():
    classifier = evaluate.decompose_features(blobs(1500, 1000, gap=8), budgets=()).classifier
    assert classifier.familiarity.examples.nbytes <= 1 << 19


def test_many_strangers_bring_a_warning_from_the_saved_file(saved):
    noise = np.random.default_rng(0).integers(0, 256, (8, 64, 96, 3), np.uint8)
    with pytest.warns(UserWarning, match="8 of 8 images are unfamiliar"):
        assert evaluate.load_classifier(saved).predict(noise).confidence.max() < 0.5


@pytest.mark.parametrize(
    ("encoder", "options"),
    [
        (f"{RESNET}@192", {}),
        (f"{RESNET}:tokens-mid@128", {"probe": "attention", "framing": "whole"}),
        (f"{VIT}@128", {"framing": "whole"}),
        (f"{VIT}@128", {"probe": "attention"}),
        ("pair", {}),
        (torch.nn.AdaptiveAvgPool2d(1), {}),
    ],
)
def test_the_heat_map_peaks_on_the_planted_square(encoder, options):
    if encoder == "pair":
        encoder = Encoder.joined(resolve_encoder(f"{VIT}:avg@128"), resolve_encoder(f"{RESNET}@192"))
    plain = np.random.default_rng(2).integers(118, 138, (20, 64, 96, 3), np.uint8)
    data = [(each[0], "spot") for each in spotted(20)] + [(Image.fromarray(each), "plain") for each in plain]
    classifier = evaluate.decompose(encoder, data, **QUIET, **options).classifier
    hits = 0
    for picture, _, corner in spotted(6, seed=1):
        heat = classifier.heatmap(picture)
        assert heat.shape == (64, 96) and heat.min() >= 0 and heat.max() == 1
        hits += np.abs(np.unravel_index(heat.argmax(), heat.shape) - np.add(corner, 8)).max() <= 12
    assert hits >= 5


def test_the_heat_map_follows_the_label_that_is_asked_about(saved):
    picture = Image.new("RGB", (96, 64), (128, 128, 128))
    picture.paste(COLOURS["red"], (20, 24, 36, 40))
    picture.paste(COLOURS["blue"], (60, 24, 76, 40))
    classifier = evaluate.load_classifier(saved)
    red, blue = (classifier.heatmap(picture, name).argmax() % 96 for name in COLOURS)
    assert red < 48 < blue
    with pytest.raises(InputError, match="does not know 'green'"):
        classifier.heatmap(picture, "green")


def test_the_command_draws_a_heat_map_of_each_image_into_a_new_folder(saved, tmp_path, cli):
    write_folder(tmp_path / "new", [each[:2] for each in spotted(3, seed=1)])
    line = "predict", saved, "--data", tmp_path / "new", "--heatmaps", tmp_path / "heat"
    assert cli(*line).status == 0
    assert [Image.open(file).size for file in (tmp_path / "heat").iterdir()] == [(96, 64)] * 3
    assert "no empty folder" in cli(*line).err


def test_one_picture_in_any_form_gets_one_answer_in_silence(saved, tmp_path, capfd, downloads):
    [(picture, name, _)] = spotted(1, seed=1)
    picture.save(file := tmp_path / "one.png")
    content, pixels, used = file.read_bytes(), np.array(picture), io.BytesIO(file.read_bytes())
    used.read()
    forms = [
        picture, file, str(file), content, bytearray(content), memoryview(content), used, [content], pixels,
        pixels[None], pixels / 255, torch.from_numpy(pixels).permute(2, 0, 1) / 255, [picture],
        np.dstack([pixels, np.full((64, 96), 255, np.uint8)]), SimpleNamespace(read=None, file=used),
        f"data:image/png;base64,{base64.b64encode(content).decode()}",
    ]  # fmt: skip
    classifier = evaluate.load_classifier(saved)
    found = pd.concat(map(classifier.predict, forms))
    assert list(found.label) == [name] * len(forms)
    np.testing.assert_allclose(found.strangeness, found.strangeness.iloc[0], rtol=0.05)
    assert len(classifier.predict(pixels[..., 0])) == 1
    assert len(downloads) == 1 and capfd.readouterr() == ("", "")
    with pytest.raises(InputError, match="not in a known image format"):
        classifier.predict(b"<html>")


def test_threads_get_their_own_answers_from_one_network(saved, downloads):
    pictures, classifier = [each[0] for each in spotted(12, seed=1)], evaluate.load_classifier(saved)

    def work(picture):
        return classifier.predict(picture).strangeness[0], classifier.heatmap(picture).argmax()

    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(work, pictures))
    np.testing.assert_allclose(together, [*map(work, pictures)], rtol=1e-4)
    assert len(downloads) == 2  # One network answers, and one is looked into.
    assert pickle.loads(pickle.dumps(classifier)).predict(pictures[0]).label[0] == "red"


@pytest.mark.parametrize(
    "folders", [["red", "."], ["train/red", "test/blue", "later"], ["red/old", "2024/may"]]
)
def test_every_image_of_a_folder_gets_a_label(folders, saved, tmp_path):
    for at, (picture, _, _) in enumerate(spotted(9, seed=1)):
        (folder := tmp_path / folders[at % len(folders)]).mkdir(parents=True, exist_ok=True)
        picture.save(folder / f"{at}.png")
    found = evaluate.load_classifier(saved).predict(tmp_path)
    assert sorted(path[-5] for path in found.path) == list("012345678")


def test_a_machine_without_the_weights_is_told_what_a_classifier_can_do(saved, monkeypatch):
    def offline(*_, **__):
        raise zoo.DownloadError("Pass weights=FILE.", "  the hub: no network")

    monkeypatch.setattr(zoo, "load", offline)
    with pytest.raises(zoo.ZooError, match=r"(?s)no network.*--with-weights"):
        evaluate.load_classifier(saved).predict(Image.new("RGB", (9, 9)))


def test_a_camera_that_spoils_its_pictures_is_named(tmp_path):
    rows = []
    for at, (picture, label) in enumerate(digits(2, 150)):
        is_spoilt = at % 5 == 0
        (digits(1, 1, at % 100)[0][0].rotate(90) if is_spoilt else picture).save(tmp_path / f"{at}.png")
        rows.append((f"{at}.png", label, "north" if is_spoilt else "ab"[at % 2], "xyz"[at % 3]))
    pd.DataFrame(rows, columns=["path", "label", "lens", "shift"]).to_csv(tmp_path / "l.csv", index=False)
    made = evaluate.decompose(linear_encoder(), digits(2, 20, 150), **QUIET).classifier
    found = made.predict(tmp_path / "l.csv", progress=False).worst_slice()
    assert (found.column, found.value, found.n_images) == ("lens", "north", 60)
    assert found.error > 30 > 10 > found.others
    verdict = evaluate.decompose(linear_encoder(), digits(2, 20, 150), tmp_path / "l.csv", **QUIET).verdict
    assert "The 60 images whose lens is 'north'" in " ".join(verdict.cautions)


def test_heat_maps_survive_inference_mode(saved):
    [(picture, _, _)] = spotted(1)
    made, wanted = evaluate.load_classifier(saved), evaluate.load_classifier(saved).heatmap(picture)
    with torch.inference_mode():
        made.predict(picture)
        inside = made.heatmap(picture)
    assert np.allclose(inside, wanted) and np.allclose(made.heatmap(picture), wanted) and wanted.max() == 1


def test_the_class_token_of_an_earlier_block_is_followed_back_too():
    model, _ = zoo.load(VIT, readout="blocks", image_size=32)
    traced = zoo.trace(model, torch.rand(1, 3, 32, 32, generator=torch.Generator().manual_seed(0)))
    assert traced.contributions(traced.features[:, :8].sum()).max() > 0


def test_threads_that_read_folders_leave_the_warnings_alone(saved):
    made, filters = evaluate.load_classifier(saved), list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: made.predict(saved.with_name("photos") / "red", progress=False), range(12)))
    assert warnings.filters == filters


def test_slices_of_chance_are_seldom_named_even_where_groups_err_together():
    rng, named = np.random.default_rng(0), 0
    labels = Labels.of(np.arange(300) % 2, groups=np.arange(300) // 6)
    for _ in range(40):
        errors, site = 100.0 * np.repeat(rng.random(50) < 0.2, 6), np.repeat(rng.integers(0, 5, 50), 6)
        named += worst_slice(errors, labels, {"site": site, "hour": rng.random(300)}, np.mean) is not None
    assert named <= 4


def test_limits_rule_out_candidates_and_name_the_cause(saved):
    photos, options = saved.parent / "photos", {"finetune": False, "progress": False}
    made = evaluate.fit([f"{RESNET}@64", "init_rn50@64"], photos, max_size="5MB", **options)
    assert made.size <= 5e6 and "over the limit" in made.tried.set_index("candidate").note["init_rn50@64"]
    with pytest.raises(InputError, match=r"(?s)No encoder keeps.*one picture would take"):
        evaluate.fit([f"{RESNET}@64", f"{VIT}@32"], photos, max_latency=1e-6, **options)
