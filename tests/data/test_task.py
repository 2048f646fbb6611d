"""Which images train and which test, when the user passes no option."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch

from riskzoo import evaluate
from riskzoo.evaluate import InputError
from support.scenes import recompressed, scene

POOL = torch.nn.AdaptiveAvgPool2d(2)


def write(root, numbers):
    for number in numbers:
        (folder := root / "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
        scene(number, (48, 36)).save(folder / f"{number}.png")
    return root


def run(data, *test, **options):
    return evaluate.decompose(POOL, data, *test, budgets=(), progress=False, **options)


def held_numbers(data, **options):
    return {int(path.split("/")[-1].split(".")[0]) for path in run(data, **options).predictions["path"]}


def test_the_test_images_depend_on_the_seed_and_on_no_name_or_other_image(tmp_path):
    first = held_numbers(photos := write(tmp_path / "photos", range(100)))
    assert len(first) == 20 and len(first & held_numbers(photos, seed=1)) < 10
    (photos / "a").rename(photos / "a renamed")
    assert held_numbers(photos) == first
    for gone in (min(first), min(set(range(100)) - first)):
        next(photos.glob(f"*/{gone}.png")).unlink()
    assert len(first - held_numbers(photos)) <= 2


def test_validation_images_train_unless_they_are_the_test(tmp_path):
    for split, numbers in {"train": range(20), "val": range(20, 32), "test": range(32, 40)}.items():
        write(tmp_path / split, numbers)
    result = run(tmp_path)
    assert (result.n_train, result.n_test, result.classifier.facts.n_train) == (32, 8, 32)
    assert "12 validation images join the training images" in result.remarks[0]
    shutil.rmtree(tmp_path / "test")
    assert (run(tmp_path).n_train, run(tmp_path).n_test) == (20, 12)


def test_what_repeats_a_given_test_image_is_left_out_of_training(tmp_path):
    train, test = write(tmp_path / "train", range(40)), write(tmp_path / "test", range(37, 50))
    recompressed(scene(40, (48, 36))).save(train / "a/again.jpg")
    result = run(train, test)
    assert (result.n_train, result.n_test) == (37, 13)
    assert any("Left out of training 4 images" in remark for remark in result.remarks)
    assert run(train, test, groups="none").n_train == 41
    assert evaluate.select(POOL, tmp_path, progress=False)["n_rows"].item() == 37
    with pytest.raises(InputError, match="cannot show the error on new ones"):
        run(test, test)


@pytest.mark.parametrize("options", [{}, {"groups": "whose"}])
def test_a_subject_of_the_test_images_is_left_out_of_training(tmp_path, options):
    write(tmp_path, range(120))
    rows = [f"{'ab'[n % 2]}/{n}.png,{'ab'[n % 2]},P{n // 8}-{n % 2}," for n in range(120)]
    splits = ["test" if n < 20 else "train" for n in range(120)]
    (tmp_path / "l.csv").write_text("\n".join(["path,label,whose,split", *map(str.__add__, rows, splits)]))
    assert run(tmp_path / "l.csv", **options).n_train == 96


def test_exported_features_keep_their_groups_and_their_validation_rows(tmp_path, cli):
    X, y, groups = np.random.default_rng(0).normal(size=(60, 3)), np.arange(60) % 2, np.arange(60) // 4
    parts = {"train": slice(30), "val": slice(30, 42), "test": slice(42, 60)}
    arrays = {"features": X, "labels": y, "groups": groups}
    np.savez(tmp_path / "f.npz", **{f"{s}_{n}": a[at] for s, at in parts.items() for n, a in arrays.items()})
    done = cli("decompose", "--features", tmp_path / "f.npz", "--budgets", "none", "--json")
    assert (
        '"n_train": 40' in done.out and "Left out 2 rows that are of a group that has test rows" in done.err
    )


@pytest.mark.parametrize(
    ("typed", "classes"),
    [
        (
            ["Cat", "cat ", "cat", "CAT", "sea  lion", "Sea_Lion.", "sea lion", "sea lion"],
            ["cat", "sea lion"],
        ),
        (["Aa", "aa", "AA", "a"], ["AA", "Aa", "a", "aa"]),
    ],
)
def test_a_class_that_is_typed_in_several_ways_is_one(tmp_path, typed, classes):
    write(tmp_path, range(48))
    for name, numbers, cells in (("l.csv", range(32), typed), ("new.csv", range(32, 48), typed[::-3])):
        rows = [f"{'ab'[n % 2]}/{n}.png,{cells[n % len(cells)]}" for n in numbers]
        (tmp_path / name).write_text("\n".join(["path,label", *rows]))
    classifier = run(tmp_path / "l.csv").classifier
    assert classifier.classes == classes
    assert classifier.predict(tmp_path / "new.csv", progress=False)["truth"].notna().all()


def shots(root, subjects, label, each=4):
    (root / label).mkdir(parents=True, exist_ok=True)
    for subject in subjects:
        for shot in range(each):
            picture = recompressed(scene(subject, (48, 36)), quality=95 - shot)
            picture.save(root / label / f"{hash((subject, shot)) % 10**12}.png")
    return root


def test_the_few_subjects_of_a_rare_class_stay_whole(tmp_path):
    photos = shots(shots(tmp_path, range(30), "fine"), [100], "flawed", each=8)
    result = run(photos)
    assert "flawed" not in set(result.predictions["truth"])
    assert any("The test error says nothing of 'flawed'" in remark for remark in result.remarks)
    flawed = run(shots(photos, [101], "flawed", each=8)).predictions.query("truth == 'flawed'")
    assert (len(flawed), flawed["group"].nunique()) == (8, 1)


def test_a_class_with_one_subject_in_training_is_still_learnt():
    rng, groups = np.random.default_rng(0), np.r_[np.arange(200), [200] * 8, [201] * 8]
    X, y = rng.normal(size=(216, 5)) + 3 * (groups[:, None] >= 200), groups >= 200
    assert evaluate.decompose_features((X, y), groups=groups, budgets=()).classes[True].recall == 100


def test_a_few_subjects_leave_a_wide_interval_even_without_a_mistake():
    rng, groups = np.random.default_rng(0), np.arange(1000) // 100
    X, y = rng.normal(size=(1000, 2)) + 20 * (groups[:, None] % 2), groups % 2
    result = evaluate.decompose_features((X, y), groups=groups, budgets=())
    assert result.risk == 0 and result.intervals["risk"][1] > 50


@pytest.mark.parametrize("options", [{}, {"groups": "folder"}])
def test_a_subjects_folder_is_known_across_the_split(tmp_path, options):
    for number in range(120):
        split, subject = "test" if number % 3 == 0 and number < 24 else "train", number // 3
        (folder := tmp_path / split / "ab"[subject % 2] / f"patient{subject}").mkdir(
            parents=True, exist_ok=True
        )
        scene(number, (48, 36)).save(folder / f"{number}.png")
    assert run(tmp_path, **options).n_train == 96


def test_a_trained_encoder_is_judged_on_none_of_its_images_or_their_repeats(tmp_path):
    old, new = write(tmp_path / "old", range(40)), write(tmp_path / "new", range(40, 60))
    made = evaluate.fit("init_rn18@16", old, finetune=False, progress=False)
    made = replace(made, facts=replace(made.facts, finetuning={"rate": 1e-3, "steps": 1}))
    assert evaluate.select(made, [old, new], all_images=True, progress=False)["n_rows"].item() == 20
    with pytest.raises(InputError, match="would win any race"):
        evaluate.fit([made, POOL], [old, new], progress=False)
    for number in range(10):
        recompressed(scene(number, (48, 36))).save(new / "ab"[number % 2] / f"again{number}.jpg")
    result = evaluate.decompose(made, old, new, budgets=(), progress=False)
    assert (result.n_train, result.n_test) == (40, 20)


def test_the_images_that_suggest_draws_by_chance_can_all_be_tested_on(tmp_path):
    chosen = evaluate.suggest(POOL, shots(tmp_path / "pool", range(40), "any"), 40, progress=False)
    chosen.assign(label=["a", "b"] * 20).to_csv(tmp_path / "chosen.csv", index=False)
    assert run(tmp_path / "chosen.csv").n_test >= 7
