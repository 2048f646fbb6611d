"""One data set gives the same Task and the same pixels in every form that riskzoo reads."""

import io
import json
import tempfile
from pathlib import Path

import datasets
import imagecodecs
import numpy as np
import pandas as pd
import pytest
import tifffile
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from torch.utils.data import ConcatDataset, Subset
from torchvision import transforms
from torchvision.datasets import ImageFolder

from riskzoo import evaluate
from riskzoo.evaluate import InputError
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.data.task import load_task
from support.published import pack, pixels, png, seen, write

SPLITS = ("train", "test")


def rotated(rgb):
    (exif := Image.Exif())[274] = 6
    Image.fromarray(np.rot90(rgb)).save(file := io.BytesIO(), "PNG", exif=exif)
    return file.getvalue()


def twelve_bits(rgb):
    return np.rint(rgb * (4095 / 255)).astype(np.uint16)


def twelve_bit_tiff(rgb):
    tifffile.imwrite(file := io.BytesIO(), twelve_bits(rgb), photometric="rgb")
    return file.getvalue()


# For each kind of picture: its file's ending, and the file that stands for an 8-bit RGB array.
KINDS = {
    "plain": (".png", imagecodecs.png_encode),
    "rotated": (".png", rotated),
    "12-bit png": (".png", lambda rgb: imagecodecs.png_encode(twelve_bits(rgb))),
    "12-bit tiff": (".tif", twelve_bit_tiff),
}


class Reversed(ImageFolder):
    """Numbers its classes from the last to the first."""

    def find_classes(self, directory):
        names, _ = super().find_classes(directory)
        return names, {name: number for number, name in enumerate(reversed(names))}


def exports(rows, classes):
    """The files of each labelling tool's export, as its documentation describes them."""

    def images(folder):
        return {f"{folder.format(split)}/{name}": content for split, _, name, content in rows}

    def by_split(name, text):
        return {name.format(split): text([(y, n) for s, y, n, _ in rows if s == split]) for split in SPLITS}

    def tasks(part):
        return json.dumps([
            {"data": {"img": f"/data/upload/1/00ff00ff-{name}"},
             "annotations": [{"result": [{"from_name": "c", "value": {"choices": [y]}}]}]}
            for y, name in part
        ])  # fmt: skip

    def short(part):
        addresses = [(y, f"/data/local-files/?d=mine/{name}") for y, name in part]
        return pd.DataFrame(addresses, columns=["choice", "image"]).assign(annotator=1, annotation_id=1, id=1)

    def fiftyone(part):
        return json.dumps({"classes": classes, "labels": {Path(n).stem: classes.index(y) for y, n in part}})

    tags = "".join(
        f'<image name="{n}" subset="{s.title()}"><tag label="{y}"/></image>' for s, y, n, _ in rows
    )
    samples = [
        {"filepath": f"data/{n}", "tags": [s], "ground_truth": {"_cls": "Classification", "label": y}}
        for s, y, n, _ in rows
    ]
    voc = {
        f"ImageSets/Main/{name}_{split}.txt": "".join(
            f"{Path(n).stem} {1 if y == name else -1:2}\n" for s, y, n, _ in rows if s == split
        )
        for name in classes
        for split in SPLITS
    }
    numbered = {f"{s}/{classes.index(y)}/{n}": content for s, y, n, content in rows}
    return {
        "Label Studio": images("media") | by_split("{}.json", tasks),
        "Label Studio CSV": images("media")
        | by_split("{}.csv", lambda part: short(part).rename(columns=str.title).to_csv(index=False)),
        "JSON-MIN": images("media") | by_split("{}.json", lambda part: short(part).to_json(orient="records")),
        "CVAT": images("images") | {"annotations.xml": f"<annotations>{tags}</annotations>"},
        "FiftyOne classes": images("{}/data") | by_split("{}/labels.json", fiftyone),
        "FiftyOne": images("data") | {"samples.json": json.dumps({"samples": samples})},
        "VOC": images("JPEGImages") | voc,
    } | (
        {} if all(map(str.isdigit, classes)) else {"names": numbered | {"classes.json": json.dumps(classes)}}
    )


def forms(root, rows):
    """`rows` has each picture's split, class, file name and content."""
    classes = sorted({label for _, label, _, _ in rows}, reverse=True)
    nested = {f"{split}/{label}/{name}": content for split, label, name, content in rows}
    flat = {f"all/{name}": content for _, _, name, content in rows}
    frame = pd.DataFrame(
        [(f"all/{name}", y, split) for split, y, name, _ in rows], columns=["path", "label", "split"]
    )
    folder, tables = write(root / "folders", nested), write(root / "tables", flat)
    yield "folders", folder
    for name in ("a.zip", "a.tar", "a.tar.gz"):
        yield name, pack(root / name, {f"set/{path}": content for path, content in nested.items()})
    one_hot = pd.concat([frame[["path", "split"]], pd.get_dummies(frame["label"], dtype=int)], axis=1)
    texts = {
        "plain.csv": frame.to_csv(index=False),
        "typed.csv": frame.assign(split=frame["split"].str.title() + ".").to_csv(index=False),
        "ids.tsv": frame.assign(path=[Path(path).stem for path in frame["path"]]).to_csv(sep="\t"),
        "one_hot.csv": one_hot.to_csv(index=False, sep=";"),
        "lines.jsonl": frame.to_json(orient="records", lines=True),
    }
    for name, text in texts.items():
        yield name, write(tables, {name: text}) / name
    frame.to_excel(tables / "book.xlsx", index=False, startrow=2)
    yield "workbook", tables / "book.xlsx"
    yield "Unicode Text", write(tables, {"u.txt": frame.to_csv(sep="\t").encode("utf-16")}) / "u.txt"
    yield "Windows CSV", write(tables, {"w.csv": frame.to_csv(sep=";").encode("cp1252")}) / "w.csv"
    yield (
        "wrapped",
        write(root / "wrapped", {f"set/{p.split('/')[0]}/{p}": file for p, file in nested.items()}),
    )
    for name, files in exports(rows, classes).items():
        yield name, write(root / name, files)
    yield "metadata", pack(root / "metadata.zip", flat | {"metadata.csv": texts["plain.csv"]})
    yield "frame", frame.assign(path=[tables / path for path in frame["path"]])
    parts = {split: [row[1:] for row in rows if row[0] == split] for split in SPLITS}
    features = datasets.Features(image=datasets.Image(), label=datasets.ClassLabel(names=classes))

    def hugging_face(cell):
        return datasets.DatasetDict(
            {
                split: datasets.Dataset.from_dict(
                    {
                        "image": [cell(split, *row) for row in part],
                        "label": [classes.index(row[0]) for row in part],
                    },
                    features,
                )
                for split, part in parts.items()
            }
        )

    held = hugging_face(lambda split, label, name, content: {"bytes": content, "path": None})
    for split, part in parts.items():
        write(tables, {f"{split}.txt": "".join(f"all/{name} {label}\n" for label, name, _ in part)})
        held[split].to_parquet(root / f"parquet/{split}-00000.parquet")
        for number, shard in enumerate((part[:1], part[1:])):
            files = {name: content for _, name, content in shard}
            files |= {Path(name).stem + ".json": json.dumps({"label": label}) for label, name, _ in shard}
            pack(root / f"shards/{split}-{number:06}.tar", files)
    yield "lists", {split: tables / f"{split}.txt" for split in SPLITS}
    yield "parquet", root / "parquet"
    yield "shards", root / "shards"
    yield "hugging face", held
    held.save_to_disk(root / "saved")
    yield "saved", root / "saved"
    inside = "zip://set/{}/{}/{}::" + str(root / "a.zip")
    yield "hugging face in a zip", hugging_face(lambda *row: {"bytes": None, "path": inside.format(*row)})

    wrappers = {
        "ImageFolder": lambda split: ImageFolder(folder / split),
        "with a transform": lambda split: ImageFolder(folder / split, transforms.ToTensor()),
        "class_to_idx": lambda split: Reversed(folder / split),
        "Subset": lambda split: Subset(Reversed(folder / split), np.arange(len(parts[split]))[::-1]),
        "concatenation": lambda split: ConcatDataset(
            [Subset(ImageFolder(folder / split), [0]), Subset(Reversed(folder / split), []),
             Subset(ImageFolder(folder / split), range(1, len(parts[split])))]
        ),
        "Subset of hugging face": lambda split: Subset(held[split], range(len(parts[split]))),
        "paths": lambda split: [(tables / "all" / name, label) for label, name, _ in parts[split]],
        "opened": lambda split: [(Image.open(tables / "all" / name), y) for y, name, _ in parts[split]],
        "dicts": lambda split: [{"img": content, "target": label} for label, _, content in parts[split]],
    }  # fmt: skip
    for name, wrap in wrappers.items():
        yield name, {split: wrap(split) for split in SPLITS}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=3)
@given(
    classes=st.lists(
        st.sampled_from(["cat", "é", "2", "10", "path", "None", "train"]), min_size=2, max_size=4, unique=True
    ),
    seed=st.integers(0, 1000),
)
def test_every_form_gives_the_same_task_and_pixels(kind, classes, seed):
    rng, (ending, encode) = np.random.default_rng(seed), KINDS[kind]
    truth = [
        (split, label, rng.integers(0, 256, (*rng.integers(5, 9, 2), 3), np.uint8))
        for split in SPLITS
        for label in classes
        for _ in range(rng.integers(1, 4))
    ]
    rows = [(split, label, f"p{at}{ending}", encode(rgb)) for at, (split, label, rgb) in enumerate(truth)]
    right = sorted((split, label, rgb.shape, rgb.tobytes()) for split, label, rgb in truth)
    with tempfile.TemporaryDirectory() as root:
        for form, data in forms(Path(root), rows):
            task = load_task(data)
            found = [
                (split, task.labels.target.names[code], rgb.shape, rgb.tobytes())
                for split, images, y in (
                    ("train", task.train, task.labels.y),
                    ("test", task.test, task.test_labels.y),
                )
                for code, rgb in zip(y, pixels(images), strict=True)
            ]
            assert (list(task.labels.target.names), sorted(found)) == (sorted(classes), right), form


@pytest.mark.filterwarnings("ignore")
def test_a_module_gets_pictures_upright_and_arrays_as_they_are(tmp_path):
    rgb = np.random.default_rng(0).integers(0, 256, (5, 7, 3), np.uint8)
    file = write(tmp_path, {"a.png": rotated(rgb)}) / "a.png"

    def features(encoder, data):
        return evaluate.extract_features(encoder, data, precision="fp32", progress=False)["train"].values[0]

    for data in ([file], [Image.open(file)]):
        assert np.allclose(255 * features(torch.nn.Flatten(), data), rgb.transpose(2, 0, 1).ravel())
    own = torch.nn.Flatten(), lambda array: array.astype(np.float32)
    assert np.array_equal(features(own, [twelve_bits(rgb)]), twelve_bits(rgb).ravel())
    assert np.array_equal(pixels(load_images([twelve_bits(rgb)])["train"])[0], rgb)


def shard(path, labels):
    features = datasets.Features(image=datasets.Image(), label=datasets.ClassLabel(names=["a", "b"]))
    cells = [{"bytes": png(at), "path": None} for at in range(len(labels))]
    datasets.Dataset.from_dict({"image": cells, "label": labels}, features).to_parquet(path)


def test_an_empty_shard_and_unlabelled_rows_do_not_unlabel_a_split(tmp_path):
    for number, labels in enumerate([[0, None, 1], [], [-1], [1, -1]]):
        shard(tmp_path / f"train-{number}.parquet", labels)
    shard(tmp_path / "test-0.parquet", [-1, -1])
    with pytest.warns(UserWarning, match="Left out 3 images that have no label"):
        found = seen(tmp_path)
    assert {split: list(rows.values()) for split, rows in found.items()} == {
        "train": list("abb"),
        "test": [None] * 2,
    }


@pytest.mark.parametrize("name", ["{}/train-0.parquet", "{}/train/0000.parquet", "{}-train.parquet"])
def test_parquet_configurations_are_not_merged(tmp_path, name):
    for size in ("small", "large"):
        shard(tmp_path / name.format(size), [0, 1])
    with pytest.raises(InputError, match=r"several configurations \('large', 'small'\)"):
        load_images(tmp_path)
