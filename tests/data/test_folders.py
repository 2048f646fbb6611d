import shutil
import unicodedata

import numpy as np
import pytest

from riskzoo.evaluate import InputError
from riskzoo.evaluate.data import images as images_module
from riskzoo.evaluate.data import sources
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.data.task import load_task
from support.images import contents, digits, expected, training_set, write_folder, write_splits
from support.published import png, write

TRAIN, TEST = expected(digits(3, 12)), expected(digits(3, 4, skip=12))


@pytest.fixture
def root(tmp_path):
    return write_splits(tmp_path / "photos")


def litter(root):
    for name in (".DS_Store", "train/Thumbs.db", "train/one/._001.png", "train/one/notes.txt", "README.md"):
        (root / name).write_bytes(b"\0\5junk")
    for name in ("__MACOSX/train/one", "train/.ipynb_checkpoints", "train/one/.ipynb_checkpoints"):
        shutil.copytree(root / "test/two", root / name)


def nest(root):
    (root / "train/one").rename(root / "deep")
    (root / "train/one/2021 trip").mkdir(parents=True)
    (root / "deep").rename(root / "train/one/2021 trip/día 1")


def link(root):
    (root / "train/one").rename(root.parent / "elsewhere")
    (root / "train/one").symlink_to(root.parent / "elsewhere")
    (root / "train/two/loop").symlink_to(root / "train")


def shout(root):
    for file in list(root.rglob("*.png")):
        file.rename(file.with_name(f"IMG {file.stem}.PNG"))


def splits_inside_classes(root):
    for folder in list(root.glob("*/*")):
        (root / folder.name).mkdir(exist_ok=True)
        folder.rename(root / folder.name / folder.parent.name)


def rename(train, test):
    return lambda root: ((root / "train").rename(root / train), (root / "test").rename(root / test))


@pytest.mark.parametrize(
    "spoil",
    [
        litter,
        nest,
        link,
        shout,
        rename("Train", "valid"),
        rename("training", "Validation"),
        rename("TRAIN", "val"),
        rename("train", "eval"),
        rename("training_set", "test_set"),
        rename("digits-train", "digits-test"),
        splits_inside_classes,
        lambda root: (root / "train/empty").mkdir(),
    ],
)
def test_folders_as_people_have_them_hold_the_same_images(root, spoil):
    spoil(root)
    splits = load_task(root)
    assert (contents(splits.train), contents(splits.test)) == (TRAIN, TEST)
    assert list(splits.labels.target.names) == ["one", "two", "zero"]


def test_classes_match_by_name_in_either_unicode_form(root):
    for split, form in (("train", "NFC"), ("test", "NFD")):
        (root / split / "one").rename(root / split / unicodedata.normalize(form, "crème brûlée"))
    splits = load_task(root)
    assert list(splits.labels.target.decode(splits.test_labels.y)).count("crème brûlée") == 4


def test_a_class_absent_from_the_test_set_shifts_no_label(root):
    shutil.rmtree(root / "test/one")
    splits = load_task(root)
    assert list(splits.labels.target.decode(splits.test_labels.y)) == ["two"] * 4 + ["zero"] * 4


def test_a_test_class_unseen_in_training_is_named(root):
    (root / "test/one").rename(root / "test/otter")
    with pytest.raises(InputError, match="lacks: 'otter'"):
        load_task(root)


def test_a_class_called_train_is_no_split(tmp_path):
    write_folder(tmp_path, [(picture, {"zero": "train"}.get(name, name)) for picture, name in digits()])
    assert set(training_set(tmp_path).labels) == {"train", "one", "two"}


def test_a_folder_without_splits_is_split_by_class_and_seed(root):
    first, again, other = (load_task(root / "train", seed=seed) for seed in (0, 0, 1))
    assert first.test.ids == again.test.ids != other.test.ids
    assert sorted(contents(first.train) + contents(first.test)) == TRAIN
    assert len(first.test) in (7, 8)  # A fifth of 36.
    assert set(np.bincount(first.test_labels.y, minlength=3)) <= {2, 3}


def test_a_separate_test_folder_serves(root):
    assert contents(load_task(root / "train", root / "test").test) == TEST


def test_unlabelled_test_images_give_way_to_a_split(root):
    for file in list(root.glob("test/*/*")):
        file.rename(root / "test" / file.name)
    task = load_task(root)
    assert contents(task.test) == contents(load_task(root / "train").test)
    assert "The 12 images of the split 'test' have no labels" in str(task)


def test_training_images_that_copy_a_test_image_are_left_out(root):
    for name in ("012.png", "013.png"):
        shutil.copy(root / "train/one" / name, root / "test/one" / f"copy {name}")
    task = load_task(root)
    assert set(load_task(root, groups="none").train.ids) - set(task.train.ids) == {
        "train/one/012.png",
        "train/one/013.png",
    }
    assert len(task.test) == 14 and "Left out of training 2 images" in str(task)


def test_skipping_unreadable_images_keeps_rows_labels_and_paths_aligned(root):
    (root / "train/one/000.jpg").write_bytes(b"<html>")
    (root / "train/two/000.png").write_bytes((root / "train/two/024.png").read_bytes()[:60])
    with pytest.warns(UserWarning, match="2 unreadable.*one/000.jpg.*two/000.png"):
        train = load_task(root, skip_unreadable=True).train
    assert contents(train) == TRAIN
    assert [name.split("/")[1] for name in train.ids] == list(train.labels)


@pytest.mark.parametrize(
    ("stray", "warning"),
    [("train/loose.png", "no class folder"), ("train/one/a.DNG", "convert"), ("cover.png", "not inside")],
)
def test_images_that_are_left_out_are_named(root, stray, warning):
    shutil.copy(root / "train/one/012.png", root / stray)
    with pytest.warns(UserWarning, match=warning):
        assert contents(training_set(root)) == TRAIN


def test_a_level_of_folders_names_the_environment(tmp_path):
    write_folder(tmp_path / "north", digits(2, 3))
    write_folder(tmp_path / "south", digits(2, 2, skip=3))
    images = training_set(tmp_path, env_folders=True)
    assert list(images.environments) == ["north"] * 6 + ["south"] * 4
    assert set(images.labels) == {"zero", "one"}
    with pytest.raises(InputError, match="ENVIRONMENT/CLASS"):
        training_set(tmp_path / "north", env_folders=True)


def test_very_many_files_are_fingerprinted_without_being_read(root, monkeypatch):
    monkeypatch.setattr(images_module, "MAX_HASHED_FILES", 5)
    monkeypatch.setattr(sources, "MAX_HASHED_FILES", 5)
    monkeypatch.setattr(sources.Files, "_digest", None)
    before = load_task(root, groups="none").fingerprint
    assert load_task(root, groups="none").fingerprint == before
    shutil.copy(root / "train/one/012.png", root / "train/one/013.png")
    assert load_task(root, groups="none").fingerprint != before


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nowhere", "does not exist"),
        ("empty", "No images"),
        ("a.zip", "Fetch it again"),
        ("a.npz", "--features"),
    ],
)
def test_paths_that_hold_no_images_say_what_to_pass(tmp_path, name, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.zip").touch()
    (tmp_path / "a.npz").touch()
    with pytest.raises(InputError, match=message):
        load_images(tmp_path / name)


def test_images_without_classes_cannot_be_decomposed(root):
    assert load_images(root / "train/one")["train"].labels is None
    with pytest.raises(InputError, match="have no labels"):
        load_task(root / "train/one")


def test_splits_without_one_for_training_do_not_pass_for_classes(root):
    rename("val", "test")(root)
    with pytest.raises(InputError, match="look like splits"):
        load_task(root)


def test_split_folders_can_be_ignored(root):
    [images] = load_images(root, split_column="none").values()
    assert contents(images) == sorted(TRAIN + TEST)


def tree(root, tops, subfolders):
    return write(root, {f"{top}/{inner}/0.png": png(0) for top in tops for inner in subfolders})


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("tops", "subfolders", "undo"),
    [
        (["cat", "dog"], ["Imgs"], None),
        (["cat", "dog"], ["clip1", "clip2"], "--env-folders"),
        (["Site A", "Site B"], ["cat", "dog"], "--no-env-folders"),
    ],
)
def test_names_settle_which_folders_are_the_classes(tmp_path, tops, subfolders, undo):
    images = load_images(tree(tmp_path, tops, subfolders))["train"]
    assert set(images.labels) == {"cat", "dog"}
    assert undo in images.remarks[0] if undo else not images.remarks


@pytest.mark.parametrize("subfolders", [["cat", "dog"], ["0", "1"]])
def test_where_names_do_not_settle_it_each_reading_has_an_option(tmp_path, subfolders):
    with pytest.raises(InputError, match=r"--env-folders.*--no-env-folders"):
        load_images(tree(tmp_path, ["photo", "sketch"], subfolders))
    assert set(load_images(tmp_path, env_folders=True)["train"].labels) == set(subfolders)
    assert set(load_images(tmp_path, env_folders=False)["train"].labels) == {"photo", "sketch"}


def test_each_folder_can_be_a_group(tmp_path):
    tree(tmp_path, "ab", ["clip1", "clip2"])
    groups = load_images(tmp_path, groups="folder")["train"].groups
    assert groups.tolist() == ["a/clip1", "a/clip2", "b/clip1", "b/clip2"]
    assert load_images(tmp_path, groups="none")["train"].groups is None


def test_a_mapping_takes_the_split_that_it_names(root):
    splits = load_task({"train": root, "test": root})
    assert (contents(splits.train), contents(splits.test)) == (TRAIN, TEST)
    with pytest.raises(InputError, match="given as 'val'"):
        load_task({"train": root, "val": root})


def test_a_dangling_link_can_be_skipped(root):
    (root / "train/one/gone.png").symlink_to(root / "nowhere")
    with pytest.warns(UserWarning, match="gone.png"):
        assert contents(load_task(root, skip_unreadable=True).train) == TRAIN
