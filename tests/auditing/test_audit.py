import csv
import json
import shutil
from contextlib import chdir

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from riskzoo import evaluate
from riskzoo.evaluate.data.load import load_images
from support.scenes import recompressed, scene

TINTS = {"=red": (255, 0, 0), "blue": (0, 0, 255)}
PLANTED = {
    "test/blue/leak.jpg": ("copy across splits", "train/blue/01.png"),
    "train/blue/again.png": ("copy", "train/blue/00.png"),
    "train/blue/stray.png": ("wrong label", None),
    "train/blue/twin.png": ("copy with another label", "train/=red/02.png"),
}


def tinted(seed, tint):
    return Image.blend(scene(seed), Image.new("RGB", (96, 72), tint), 0.5)


def colours(batch):
    return batch.mean(dim=(2, 3))


ENCODER = colours, lambda picture: np.asarray(picture.resize((4, 4)), "f4").transpose(2, 0, 1)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    root, seeds = tmp_path_factory.mktemp("audit") / "photos", iter(range(1000))
    for split, count in (("train", 30), ("test", 3)):
        for label, tint in TINTS.items():
            (root / split / label).mkdir(parents=True)
            for number in range(count):
                tinted(next(seeds), tint).save(root / split / label / f"{number:02}.png")
    recompressed(Image.open(root / "train/blue/01.png"), 0.6).save(root / "test/blue/leak.jpg")
    shutil.copy(root / "train/blue/00.png", root / "train/blue/again.png")
    shutil.copy(root / "train/=red/02.png", root / "train/blue/twin.png")
    tinted(next(seeds), TINTS["=red"]).save(root / "train/blue/stray.png")
    tinted(next(seeds), (0, 255, 255)).save(root / "train/blue/unusual.png")
    return root


def test_each_planted_problem_is_found_and_nothing_else(photos):
    table = evaluate.audit(ENCODER, photos, cache=False)
    assert table["path"].tolist() == [
        i for split in ("train", "test") for i in load_images(photos)[split].ids
    ]
    found = table[table["problem"].notna() & (table["problem"] != "outlier")].replace({np.nan: None})
    assert {row.path: (row.problem, row.copy_of) for row in found.itertuples()} == PLANTED
    assert table["path"][table["distance"].idxmax()] == "train/blue/unusual.png"
    assert set(table["suggested"][table["suspect"]]) == {"=red"}
    assert table["score"].notna().tolist() == (table["split"] == "train").tolist()


def test_separate_test_images_are_searched_for_copies(photos):
    table = evaluate.audit(ENCODER, photos / "train", photos / "test", cache=False)
    assert table["path"][table["problem"] == "copy across splits"].tolist() == ["blue/leak.jpg"]
    with pytest.raises(evaluate.InputError, match="test split already"):
        evaluate.audit(ENCODER, photos, photos / "test")


def test_validation_images_are_judged_where_they_would_be_trained_on(photos):
    val = [(tinted(500 + n, TINTS["=red"]), label) for n, label in enumerate(["=red", "=red", "blue"])]
    table = evaluate.audit(ENCODER, {"train": photos / "train", "val": val, "test": photos / "test"})
    assert table["suspect"][table["split"] == "val"].tolist() == [False, False, True]
    assert table["score"].notna().tolist() == (table["split"] != "test").tolist()


def test_many_copies_do_not_vouch_for_a_wrong_label():
    pairs = [
        (tinted(2 * n + at, tint), name) for n in range(30) for at, (name, tint) in enumerate(TINTS.items())
    ]
    table = evaluate.audit(ENCODER, pairs + [(tinted(99, TINTS["=red"]), "blue")] * 40, cache=False)
    assert table["suspect"].tolist() == [False] * 60 + [True] * 40


def test_the_command_writes_a_manifest_and_a_sheet_and_changes_nothing(photos, cli, tmp_path):
    def state():
        return {file: file.read_bytes() for file in photos.rglob("*.*")}

    before, command = state(), ("audit", "init_rn18@8", "--data", photos)
    with chdir(tmp_path):
        done = cli(*command, "--output", "review.csv", "--sheet", "review.png")
        assert done.status == 0 and "Copy across splits: 1" in done.out and state() == before
        with open("review.csv") as stream:  # noqa: PTH123
            rows = list(csv.DictReader(stream))
        assert (tmp_path / rows[0]["path"]).samefile(photos / "train/blue/twin.png")
        assert (tmp_path / rows[0]["copy_of"]).samefile(photos / "train/=red/02.png")
        assert not [cell for row in rows for cell in row.values() if cell.startswith("=")]
        assert {name: len(each) for name, each in load_images("review.csv").items()} == {
            "train": 64,
            "test": 7,
        }
        assert Image.open("review.png").height > 600
        second = cli(*command, "--output", "review.csv")
        assert second.status == 2 and "may hold your work" in second.err
    listed = json.loads(cli(*command, "--json").out)
    assert len(listed) == len(rows) == len(before) and listed[-1]["score"] is None


def test_the_manifest_gives_back_the_labels(photos, cli, tmp_path):
    cli("audit", "init_rn18@8", "--data", photos, "--output", tmp_path / "review.csv")
    assert sorted(load_images(tmp_path / "review.csv")["train"].labels) == sorted(
        load_images(photos)["train"].labels
    )


def test_a_copy_points_to_its_original_where_test_images_have_the_same_names(photos, cli, tmp_path):
    data = "--data", photos / "train", "--test", photos / "test"
    cli("audit", "init_rn18@8", *data, "--output", tmp_path / "review.csv")
    table = pd.read_csv(tmp_path / "review.csv")
    [leak] = table[table["problem"] == "copy across splits"].itertuples()
    assert (tmp_path / leak.copy_of).samefile(photos / "train/blue/01.png")
    assert leak.related_to == leak.copy_of


@pytest.fixture
def patients(tmp_path):
    """Photos of 40 patients, and eight different ones of a last patient whose label is wrong."""
    tints = [*TINTS.values()] * 20 + [(255, 40, 0)] * 8
    for number, tint in enumerate(tints):
        Image.blend(scene(number), Image.new("RGB", (96, 72), tint), 0.8).save(tmp_path / f"{number}.png")
    columns = {"label": [*TINTS] * 20 + ["blue"] * 8, "who": np.arange(48).clip(max=40)}
    table = pd.DataFrame({"path": [f"{number}.png" for number in range(48)], **columns})
    table.to_csv(tmp_path / "labels.csv", index=False)
    return tmp_path / "labels.csv"


def test_the_photos_of_one_patient_do_not_vouch_for_a_wrong_label(patients):
    together, apart = (evaluate.audit(ENCODER, patients, groups=each) for each in ("who", "none"))
    assert together["suspect"].tolist() == [False] * 40 + [True] * 8 and not apart["suspect"].any()
    assert together["related_to"].dropna().to_dict() == dict.fromkeys(range(41, 48), "40.png")
    assert apart["related_to"].isna().all()


def test_the_sheet_shows_each_group_in_a_row(cli, tmp_path):
    """No two photos are alike, so only the folders of the patients relate them. Each has a mark of colour."""
    marks = {}
    for number in range(24):
        folder = tmp_path / "photos" / ("ill", "well")[number // 12] / f"patient{number // 2}"
        folder.mkdir(parents=True, exist_ok=True)
        picture, marks[number] = scene(number), (255, 10 * number, 0)
        picture.paste(marks[number], (40, 30, 52, 42))
        picture.save(folder / f"{'ab'[number % 2]}.png")
    done = cli("audit", "init_rn18@8", "--data", tmp_path / "photos", "--sheet", tmp_path / "sheet.png")
    assert "Kept 24 related images together in 12 groups" in done.err
    pixels = np.asarray(Image.open(tmp_path / "sheet.png"))
    bottoms = [np.flatnonzero((pixels == mark).all(axis=2).sum(axis=1) > 8).max() for mark in marks.values()]
    assert np.abs(np.subtract(bottoms[::2], bottoms[1::2])).max() <= 2
    assert np.diff(sorted(bottoms[::2])).min() > 100
