"""Several folders or label files are one data set, and sets of images can be joined."""

import pickle

import numpy as np
import pytest
import typer

from riskzoo.evaluate import InputError
from riskzoo.evaluate.cli import options
from riskzoo.evaluate.data.images import ImageSet
from riskzoo.evaluate.data.load import load_images
from support.published import pixels, png, seen, write

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def root(tmp_path):
    names = ["may/train/a/0.png", "may/train/b/0.png", "may/test/a/1.png", "june/a/0.png", "june/c/0.png"]
    tables = {
        "1.csv": "path,label,group,age\njune/a/0.png,x,ann,7\njune/c/0.png,y,bo,9\n",
        "2.csv": "path,label,group\nmay/test/a/1.png,z,ann\njune/c/0.png,y,bo\n",
    }
    return write(tmp_path, {name: png(seed) for seed, name in enumerate(names)} | tables)


def test_splits_of_one_name_are_joined_and_ids_stay_distinct(root):
    assert seen([root / "may", root / "june"]) == {
        "train": {"train/a/0.png": "a", "train/b/0.png": "b", "a/0.png": "a", "c/0.png": "c"},
        "test": {"test/a/1.png": "a"},
    }
    folders = [root / "may/train", root / "june"]
    assert list(seen(folders)["train"]) == ["train/a/0.png", "train/b/0.png", "june/a/0.png", "june/c/0.png"]
    assert list(seen(folders, every_image=True)["train"].values()) == [None] * 4


def test_label_files_share_their_groups_and_list_an_image_once(root):
    images = load_images([root / "1.csv", root / "2.csv"])["train"]
    assert (images.labels.tolist(), images.groups.tolist()) == (list("xyz"), ["ann", "bo", "ann"])
    assert images.columns["age"].tolist() == ["7", "9", ""]
    with pytest.raises(InputError, match="the labels 'x' and 'a'"):
        load_images([root / "1.csv", root / "june"])


def test_joined_images_keep_their_pixels_and_the_keys_of_their_features(root):
    table, folder = (load_images(root / name)["train"] for name in ("1.csv", "may/train"))
    parts = [
        folder.take(np.array([1])),
        table,
        load_images(root / "june")["train"],
        folder.take(np.array([0])),
    ]
    joined = pickle.loads(pickle.dumps(ImageSet.joined(*parts)))
    assert np.array_equal(pixels(joined), [picture for part in parts for picture in pixels(part)])
    keys = [key for part in parts for key in part.source.keys[part.rows]]
    assert (joined.source.keys[joined.rows].tolist(), joined.source.kind) == (keys, folder.source.kind)
    assert joined.labels.tolist() == list("bxyaca")
    assert len(set(joined.ids)) == len(set(joined.groups)) == 6


def test_a_repeated_flag_reaches_the_command_as_a_list(root):
    app, received = typer.Typer(), []

    @app.command()
    @options.on_images
    def command(data: options.Data, test: options.Test = None, **shared):
        received.append((data, test))

    for paths in (root / "may", [root / "may", root / "june"]):
        app(options.path_flags("--data", paths), standalone_mode=False)
        assert received.pop() == (paths, None)
