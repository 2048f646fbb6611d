"""Standard data sets by name, from local copies of the layouts that their downloaders leave."""

import pickle
import struct

import datasets
import huggingface_hub
import numpy as np
import pytest
import scipy.io
import torchvision

from riskzoo.evaluate import InputError
from riskzoo.evaluate.data.load import load_images
from support.published import pixels, png, seen, write

VALUES = np.random.default_rng(0).integers(0, 256, (2, 32, 32, 3), np.uint8)


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setenv("RISKZOO_OFFLINE", "1")


def test_fashion_mnist(cache):
    for split in ("train", "t10k"):
        files = {
            f"{split}-images-idx3-ubyte": struct.pack(">4I", 0x803, 2, 32, 32) + VALUES[..., 0].tobytes(),
            f"{split}-labels-idx1-ubyte": struct.pack(">2I", 0x801, 2) + bytes([1, 8]),
        }
        write(cache / "datasets/FashionMNIST/raw", files)
    rows = {"#0": "Trouser", "#1": "Bag"}
    assert seen("torchvision:fashionmnist") == {"train": rows, "test": rows}


def test_cifar10(cache, monkeypatch):
    # The copies here are not the real files, whose digests torchvision knows.
    monkeypatch.setattr(torchvision.datasets.cifar, "check_integrity", lambda *_: True)
    batch = pickle.dumps({"data": VALUES.transpose(0, 3, 1, 2).reshape(2, -1), "labels": [1, 0]})
    files = dict.fromkeys(["test_batch", *(f"data_batch_{number}" for number in range(1, 6))], batch)
    write(
        cache / "datasets/cifar-10-batches-py",
        files | {"batches.meta": pickle.dumps({"label_names": ["a", "b"]})},
    )
    splits = load_images("torchvision:CIFAR10")
    assert (len(splits["train"]), list(splits["test"].labels)) == (10, ["b", "a"])
    assert np.array_equal(pixels(splits["test"]), VALUES)


def test_a_set_whose_splits_have_names(cache, monkeypatch):
    monkeypatch.setattr(torchvision.datasets.svhn, "check_integrity", lambda *_: True)
    (cache / "datasets").mkdir()
    for split in ("train", "test"):
        scipy.io.savemat(
            cache / f"datasets/{split}_32x32.mat", {"X": VALUES.transpose(1, 2, 3, 0), "y": [[3], [10]]}
        )
    assert seen("torchvision:SVHN") == {split: {"#0": 3, "#1": 0} for split in ("train", "test")}


def test_a_repository_of_hugging_face(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    repository = write(tmp_path / "datasets--owner--pets", {"refs/main": "0" * 40})
    features = datasets.Features(img=datasets.Image(), label=datasets.ClassLabel(names=["cat", "dog"]))
    table = datasets.Dataset.from_dict(
        {"img": [{"bytes": png(0), "path": None}] * 2, "label": [1, 0]}, features
    )
    for size in ("small", "large"):
        table.to_parquet(repository / "snapshots" / ("0" * 40) / size / "train-00000-of-00001.parquet")
    assert list(seen("hf:owner/pets/small")["train"].values()) == ["dog", "cat"]
    with pytest.raises(InputError, match="several configurations"):
        seen("hf:owner/pets")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("torchvision:CIFAR1", "Closest: cifar10"),
        ("torchvision:CIFAR10", "Cannot get torchvision's CIFAR10"),
        ("hf:pets", "Write hf:OWNER/REPO"),
        ("hf:owner/absent", "Cannot get the data set 'owner/absent'"),
    ],
)
def test_a_set_that_cannot_be_had_says_why(name, message):
    with pytest.raises(InputError, match=message):
        load_images(name)
