"""Readers hand on tags, numbers and the other columns, and leave their meaning to the Target."""

import json

import datasets
import numpy as np
import pandas as pd
import pytest
import torch
from torch.utils.data import Subset, TensorDataset

from riskzoo.evaluate import InputError
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.data.npz import read_npz
from support.published import png, write

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

NAMES = ["sausage", "red car", "é"]
TAGS = [["sausage", "red car"], ["é"], [], ["sausage"]]
RIGHT = ['["red car", "sausage"]', '["é"]', "[]", '["sausage"]']
HOT = [[int(name in tags) for name in NAMES] for tags in TAGS]
PATHS = [f"p{i}.png" for i in range(4)]
CELLS = [{"bytes": png(i), "path": None} for i in range(4)]


@pytest.fixture
def root(tmp_path):
    return write(tmp_path, {f"p{i}.png": png(i) for i in range(12)})


def csv(root, header, rows, name="a.csv"):
    pd.DataFrame(rows, columns=header).to_csv(root / name, index=False)
    return root / name


def labels(data, **options):
    return load_images(data, **options)["train"].labels.tolist()


def hugging_face(**columns):
    return datasets.Dataset.from_dict({"image": CELLS, **columns}).cast_column("image", datasets.Image())


def test_every_format_of_tags_gives_the_same_lists(root):
    records = [{"path": path, "labels": tags} for path, tags in zip(PATHS, TAGS, strict=True)]
    coco = {
        "images": [{"id": i, "file_name": path} for i, path in enumerate(PATHS)],
        "categories": [{"id": name, "name": name} for name in NAMES],
        "annotations": [{"image_id": i, "category_id": y} for i, tags in enumerate(TAGS) for y in tags * 2],
    }
    write(root, {"records.json": json.dumps(records), "coco.json": json.dumps(coco)})
    pd.DataFrame(records).to_parquet(root / "table.parquet")
    numbered = hugging_face(genres=[[NAMES.index(y) for y in tags] for tags in TAGS]).cast_column(
        "genres", datasets.Sequence(datasets.ClassLabel(names=NAMES))
    )
    numbered.to_parquet(root / "hub.parquet")
    vectors = TensorDataset(torch.rand(4, 3, 8, 8), torch.tensor(HOT).float())
    vectors.classes = NAMES
    rows = list(zip(PATHS, TAGS, HOT, strict=True))
    boxes = [(path, y, len(y), 2) for path, tags, _ in rows for y in tags or [""]]
    forms = [
        *(root / name for name in ("records.json", "coco.json", "table.parquet", "hub.parquet")),
        csv(root, ["path", *NAMES], [(path, *hot) for path, _, hot in rows], "flags.csv"),
        csv(root, ["path", "Genre", *NAMES], [(path, tags, *hot) for path, tags, hot in rows], "both.csv"),
        csv(root, ["path", "class", "xmin", "ymin"], boxes, "boxes.csv"),
        pd.DataFrame(records).assign(path=[root / path for path in PATHS]),
        [(root / path, tags) for path, tags, _ in rows],
        numbered,
        Subset(numbered, range(4)),
        vectors,
    ]
    for form in forms:
        assert labels(form) == RIGHT, form
    long = csv(root, ["path", "label"], [box[:2] for box in boxes])
    assert labels(long, label_type="tags") == RIGHT
    with pytest.raises(InputError, match="--label-type tags"):
        labels(long)


@pytest.mark.parametrize(
    "cells",
    [
        ["Gleason 3 4", "Gleason 4 3", "1,2", "2,1"],
        ["a;b", "b; a", "a; b", "['Drama', 'Music']"],
        ['["a"]', '["b"]', '["a"]', '["b"]'],
        ["1", "1.0", "2.5", "-3e2"],
        ["2", "2,000", "1 200", "1200"],
    ],
)
def test_cells_stay_as_typed(root, cells):
    assert labels(csv(root, ["path", "label"], zip(PATHS, cells, strict=True))) == cells


def test_lists_are_classes_only_if_every_split_has_one_for_each_image(root):
    def listed(*tags):
        return pd.DataFrame({"path": [root / path for path in PATHS[:2]], "labels": tags})

    single = listed(["a"], ["b"])
    assert labels({"train": single, "test": listed([], [])}) == ["a", "b"]
    assert labels({"train": single, "test": listed(["a"], ["a", "b"])}) == ['["a"]', '["b"]']
    assert labels(single, label_type="tags") == ['["a"]', '["b"]']
    assert labels(listed(["a"], [])) == ['["a"]', "[]"]


def test_a_rare_row_of_zeros_among_one_hot_rows_has_no_label(root):
    file = csv(root, ["path", "a", "b"], [(f"p{i}.png", i % 2, int(i % 2 == 0 < i)) for i in range(12)])
    with pytest.warns(UserWarning, match="Left out 1 images .*p0.png"):
        assert labels(file) == list("abababababa")
    assert labels(file, label_type="tags")[:2] == ["[]", '["a"]']


def test_a_blank_cell_among_tags_means_none(root):
    file = csv(root, ["path", "label"], zip(PATHS, ["a;b", "", "a", "b"], strict=True))
    assert labels(file, label_type="tags") == ["a;b", "[]", "a", "b"]


def test_dropping_a_tag_keeps_its_images(root):
    data = [(root / path, tags) for path, tags in zip(PATHS, TAGS, strict=True)]
    assert labels(data, drop_labels="Sausage") == ['["red car"]', '["é"]', "[]", "[]"]


@pytest.mark.parametrize("cells", [["a;b", "b;c", "a", "b"], ["['a', 'b']", "['b', 'c']", "['a']", "['b']"]])
def test_a_tag_is_dropped_from_lists_in_text(root, cells):
    frame = pd.DataFrame({"path": [str(root / path) for path in PATHS], "label": cells})
    assert labels(frame, drop_labels="b") == ['["a"]', '["c"]', '["a"]', "[]"]


def test_numbers_are_handed_on_and_a_missing_one_is_no_label(root):
    values = [0.5, None, -1.25, 3.0]
    frame = pd.DataFrame({"path": [str(root / path) for path in PATHS], "weight": values})
    frame.to_parquet(root / "a.parquet")
    tensors = TensorDataset(torch.rand(4, 3, 8, 8), torch.tensor(frame[["weight"]].to_numpy()))
    pairs = list(zip(frame["path"], values, strict=True))
    for form in (frame, root / "a.parquet", tensors, pairs, hugging_face(weight=values)):
        with pytest.warns(UserWarning, match="Left out 1 images that have no label"):
            assert list(map(float, labels(form))) == [0.5, -1.25, 3]
    np.savez(root / "a.npz", features=np.eye(4), labels=frame["weight"])
    with pytest.warns(UserWarning, match="Left out 1 rows"):
        (X, y), *_ = read_npz(root / "a.npz")
    assert (X.argmax(axis=1).tolist(), y.tolist()) == ([0, 2, 3], [0.5, -1.25, 3])


def test_a_vector_of_measurements_is_no_list_of_tags():
    with pytest.raises(InputError, match="list of measurements"):
        labels(TensorDataset(torch.rand(2, 3, 8, 8), torch.tensor([[0.5, 0.2], [0.1, 0.7]])))


def test_the_other_columns_stay_with_their_rows(root):
    other = {"house": ["7", "7", "8", "9"], "view": list("abab")}
    table = {"price": [10, 20, 30, 40], "split": ["train", "test"] * 2, **other}
    file = csv(root, None, {"path": PATHS, **table})
    for form in (file, hugging_face(**table, corners=[[1, 2]] * 4)):
        test = load_images(form, label_column="price", groups="house", split_column="split")["test"]
        assert (test.label_column, test.labels.tolist()) == ("price", ["20", "40"])
        assert {name: list(cells) for name, cells in test.columns.items()} == {
            "house": ["7", "9"],
            "view": ["b", "b"],
        }
    classes = hugging_face(label=[0, 1, 0, 1], **other)
    classes = classes.cast_column("label", datasets.ClassLabel(names=["10", "20"]))
    images = load_images(Subset(classes, [3, 0]))["train"]
    assert (images.label_column, list(images.columns["house"])) == (None, ["9", "7"])


def test_columns_that_could_each_be_the_label_are_named(root):
    file = csv(root, ["path", "view", "weight"], [(f"p{i}.png", "ab"[i % 2], i + 0.5) for i in range(12)])
    for form in (file, root):
        assert "'view', 'weight' could be the label" in str(load_images(form)["train"].no_labels_error())
    assert labels(file, label_type="number")[:2] == ["0.5", "1.5"]
