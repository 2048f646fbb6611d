"""IDX folders, torch Datasets, Hugging Face data sets, Parquet files and `.npz` files."""

import gzip
import pickle
import struct

import datasets
import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader, Subset, TensorDataset
from torchvision.datasets import ImageFolder

from riskzoo.evaluate import InputError
from riskzoo.evaluate.data import npz
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.data.task import load_task
from support.images import NAMES, contents, digits, expected, training_set, write_folder

PAIRS, OTHERS = digits(3, 4), digits(2, 2, skip=4)


def write_idx(folder, split, pairs, pack=False):
    pixels = np.stack([np.asarray(picture) for picture, _ in pairs])
    files = {
        f"{split}-images-idx3-ubyte": struct.pack(">4I", 0x803, *pixels.shape) + pixels.tobytes(),
        f"{split}-labels-idx1-ubyte": struct.pack(">2I", 0x801, len(pairs))
        + bytes(NAMES.index(y) for _, y in pairs),
    }
    for name, content in files.items():
        (folder / (name + ".gz" * pack)).write_bytes(gzip.compress(content) if pack else content)


def hugging_face(pairs, names=NAMES):
    columns = {"img": [picture for picture, _ in pairs], "label": [names.index(name) for _, name in pairs]}
    features = datasets.Features({"img": datasets.Image(), "label": datasets.ClassLabel(names=list(names))})
    return datasets.Dataset.from_dict(columns, features)


def test_idx_folders_packed_or_not(tmp_path):
    write_idx(tmp_path, "train", PAIRS, pack=True)
    write_idx(tmp_path, "t10k", OTHERS)
    splits = load_task(tmp_path)
    for images, pairs in ((splits.train, PAIRS), (splits.test, OTHERS)):
        assert contents(images) == expected((picture, NAMES.index(name)) for picture, name in pairs)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (struct.pack(">4I", 0x803, 9, 8, 8), "Fetch it again"),
        (struct.pack(">4I", 0x803, 10**9, 99, 99), "limit"),
        (b"<html>" * 9, "header"),
    ],
)
def test_damaged_idx_files(tmp_path, content, message):
    write_idx(tmp_path, "train", PAIRS)
    (tmp_path / "train-images-idx3-ubyte").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_images(tmp_path)


def test_hugging_face_splits_match_by_class_name():
    splits = load_task(
        datasets.DatasetDict(train=hugging_face(PAIRS), validation=hugging_face(OTHERS, NAMES[::-1]))
    )
    assert (contents(splits.train), contents(splits.test)) == (expected(PAIRS), expected(OTHERS))


def test_a_column_splits_a_hugging_face_set_that_has_no_other_splits():
    data = hugging_face(PAIRS).add_column("phase", ["train", "train", "test"] * 4)
    assert contents(load_images(datasets.DatasetDict(train=data))["test"]) == expected(PAIRS[2::3])
    assert len(load_images(data, split_column="none", groups="none")["train"]) == 12
    assert len(load_images(datasets.DatasetDict(train=data, test=data))["train"]) == 12


def test_parquet_shards(tmp_path):
    for name, pairs in (("train-0-of-2", PAIRS[:5]), ("train-1-of-2", PAIRS[5:]), ("test-0-of-1", OTHERS)):
        hugging_face(pairs).to_parquet(tmp_path / f"{name}.parquet", batch_size=2)
    splits = load_task(tmp_path)
    assert (contents(splits.train), contents(splits.test)) == (expected(PAIRS), expected(OTHERS))
    assert contents(training_set(tmp_path / "test-0-of-1.parquet")) == expected(OTHERS)
    (tmp_path / "test-0-of-1.parquet").write_text("version https://git-lfs")
    with pytest.raises(InputError, match="Cannot read the Parquet file"):
        load_images(tmp_path)


def test_torch_datasets_are_labelled_by_class_name(tmp_path):
    folder = ImageFolder(write_folder(tmp_path, PAIRS))
    dicts = [{"image": picture, "label": label} for picture, label in PAIRS]
    for data in (folder, Subset(folder, range(12)), PAIRS, dicts):
        assert contents(training_set(data)) == expected(PAIRS)


def test_tensor_labels_become_numbers():
    data = TensorDataset(torch.rand(4, 3, 8, 8), torch.tensor([5, 9, 5, 9]))
    assert training_set(data).labels.tolist() == [5, 9, 5, 9]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (DataLoader(PAIRS), "loader.dataset"),
        (3, "Pass a path"),
        ([], "no images"),
        ({"a": PAIRS}, "None of the splits"),
        ([{"z": 1}], "keys"),
    ],
)
def test_other_objects_say_what_to_pass(data, message):
    with pytest.raises(InputError, match=message):
        load_images(data)


def test_npz_names_ignore_case_and_val_stands_in_for_test(tmp_path):
    np.savez(
        tmp_path / "f.npz", Train_Features=[[1.0]], TRAIN_LABELS=["a"], val_features=[[2.0]], val_labels=["b"]
    )
    assert [part.item() for pair in npz.read_npz(tmp_path / "f.npz")[:2] for part in pair] == [
        1.0,
        "a",
        2.0,
        "b",
    ]


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"X": [1]}, "Expected train_features"),
        ({"features": [[1]], "labels": [1], "test_features": [[1]]}, "both or neither"),
        ({"features": [[1]], "labels": np.array([{}], object)}, r"astype\(str\)"),
        ({"format_version": 2}, "newer riskzoo"),
    ],
)
def test_npz_mistakes(tmp_path, arrays, message):
    np.savez(tmp_path / "f.npz", **arrays)
    with pytest.raises(InputError, match=message):
        npz.read_npz(tmp_path / "f.npz")


def test_positions_are_not_mistaken_for_names_that_are_numbers(tmp_path):
    folder = ImageFolder(write_folder(tmp_path, [(picture, str(i)) for i, (picture, _) in enumerate(PAIRS)]))
    with pytest.raises(InputError, match="the other numbers them"):
        load_task(folder, list(folder))


def test_parquet_images_can_be_sent_to_a_worker(tmp_path):
    hugging_face(PAIRS).to_parquet(tmp_path / "train.parquet")
    assert contents(pickle.loads(pickle.dumps(training_set(tmp_path)))) == expected(PAIRS)


def test_an_export_with_unlabelled_test_images_is_split_anew(tmp_path):
    npz.write_npz(
        tmp_path / "f.npz", {"train_features": [[1.0]], "train_labels": [1], "test_features": [[2.0]]}
    )
    with pytest.warns(UserWarning, match="no labels"):
        assert npz.read_npz(tmp_path / "f.npz")[1] is None
