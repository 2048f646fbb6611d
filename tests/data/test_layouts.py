"""Folders and files as drives, publishers and labelling tools leave them."""

import io
import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

from riskzoo.evaluate import InputError
from riskzoo.evaluate.data.load import load_images, remarks_of
from support.published import pack, png, seen, write

NAMES = ("cat", "dog", "emu")
ROWS = [(at, NAMES[at % 3]) for at in range(9)]
TRUTH = {f"{at}": name for at, name in ROWS}


def saved(values, form):
    Image.fromarray(values.astype(np.uint8)).save(file := io.BytesIO(), form)
    return file.getvalue()


def photo(seed, form="JPEG"):
    return saved(np.random.default_rng(seed).integers(0, 256, (24, 24, 3)), form)


def mask(seed):
    return saved(255 * np.tri(24, k=seed), "PNG")


def by_number(data, **options):
    """Each image's label, by the digit that its name ends in."""
    rows = [row for split in seen(data, **options).values() for row in split.items()]
    assert len(rows) <= len(ROWS)
    return {path.rpartition(".")[0][-1]: label for path, label in rows}


def said(data, **options):
    return " ".join(remarks_of(*load_images(data, **options).values()))


@pytest.mark.parametrize(
    "place",
    ["{y}/{i}.png", "{y}/{i}_mask.png", "{y}/{i}_mask_1.png", "masks/{i}.png", "{y}/ground_truth/{i}.png"],
)
def test_masks_are_left_out_and_named(tmp_path, place):
    write(tmp_path, {f"{y}/{i}.jpg": photo(i) for i, y in ROWS})
    write(tmp_path, {place.format(i=i, y=y): mask(i) for i, y in ROWS})
    assert seen(tmp_path) == {"train": {f"{y}/{i}.jpg": y for i, y in ROWS}}
    assert "Left out 9 images that are the masks" in said(tmp_path)
    assert len(load_images(tmp_path, every_image=True)["train"]) == 9
    assert set(seen(tmp_path, include="*.PNG")["train"]) == {place.format(i=i, y=y) for i, y in ROWS}


def test_photos_of_face_masks_are_photos(tmp_path):
    files = {f"{y}/{i}.png": photo(i, "PNG") for y in ("with_mask", "bare") for i in range(4)}
    assert set(seen(write(tmp_path, files))["train"]) == set(files)


@pytest.mark.parametrize("listed", [False, True])
def test_patterns_choose_by_name_folder_or_path(tmp_path, listed):
    write(tmp_path, {f"{y}/{i}.png": png(i) for i, y in ROWS})
    if listed:
        write(tmp_path, {"labels.csv": "path,label\n" + "".join(f"{y}/{i}.png,{y}\n" for i, y in ROWS)})
    for data in [tmp_path, *[tmp_path / "labels.csv"] * listed]:
        assert set(by_number(data, exclude=["EMU", "dog/1.*"])) == set("03467")
        assert set(by_number(data, include=["cat/", "[12].png"], exclude="0.png")) == set("1236")
        with pytest.raises(InputError, match="leave no image"):
            load_images(data, include="*.jpg")
        with pytest.warns(UserWarning, match="No image matches 'emus'"):
            assert by_number(data, exclude="emus") == TRUTH


@pytest.mark.parametrize(
    "layout",
    [
        "{s}_set/{s}_set/{y}",
        "pets/pets/{s}/{y}",
        "{s}/images/{y}",
        "seg_{s}/seg_{s}/{y}",
        "all/{y}/{s}",
        "{s}/{y}/Imgs",
    ],
)
def test_folders_that_wrap_the_data_or_belong_to_a_drive_are_no_classes(tmp_path, layout):
    files = {f"{layout.format(s=s, y=y)}/{i}.png": (s, y) for s in ("train", "test") for i, y in ROWS}
    strays = (
        "$RECYCLE.BIN/S-1/x.png",
        "System Volume Information/x.png",
        "lost+found/x.png",
        "#recycle/a/x.png",
    )
    found = seen(write(tmp_path, dict.fromkeys([*files, *strays], png(0))))
    assert {path: (split, y) for split, rows in found.items() for path, y in rows.items()} == files


def test_the_one_class_of_a_test_split_is_no_wrapper(tmp_path):
    paths = [*(f"train/{y}/day{i}/0.png" for i, y in ROWS), "test/cat/a/0.png", "test/cat/b/0.png"]
    assert set(seen(write(tmp_path, dict.fromkeys(paths, png(0))))["test"].values()) == {"cat"}


def test_nested_classes_can_be_taken_at_either_level(tmp_path):
    leaves = {
        "fruit/apple/red": "fruit/apple/red",
        "fruit/kiwi/Imgs": "kiwi",
        "veg/pepper/red": "veg/pepper/red",
        "veg/leek": "leek",
    }
    write(tmp_path, {f"{leaf}/0.png": png(0) for leaf in leaves})
    assert set(seen(tmp_path)["train"].values()) == {"fruit", "veg"}
    assert "--label-column folder" in said(tmp_path)
    assert seen(tmp_path, label_column="folder")["train"] == {
        f"{leaf}/0.png": y for leaf, y in leaves.items()
    }


NAME_FILES = {
    "classes.txt": "cat\r\ndog\r\nemu\r\n",
    "obj.names": "cat\ndog\nemu\nfox",
    "label_map.txt": "2 emu\n0 cat\n1 dog\n",
    "classes.csv": "Name;ID;Kind;Kind ID\ncat;0;furry;0\ndog;1;furry;0\nemu;2;bird;1\n",
    "categories.json": json.dumps(NAMES),
    "id2label.json": json.dumps(dict(enumerate(NAMES))),
    "class_to_idx.json": json.dumps({name: at for at, name in enumerate(NAMES)}),
}


@pytest.mark.parametrize("name", NAME_FILES)
def test_numbered_classes_get_their_names(tmp_path, name):
    listed = {f"images/{i}.png": png(i) for i, _ in ROWS} | {name: NAME_FILES[name]}
    listed["train.txt"] = "".join(f"images/{i}.png {i % 3}\n" for i, _ in ROWS)
    folders = {f"{i % 3:02}/{i}.png": png(i) for i, _ in ROWS} | {name: NAME_FILES[name]}
    root = write(tmp_path / "a", listed)
    for data in (root, root / "train.txt", write(tmp_path / "b", folders), pack(tmp_path / "c.zip", listed)):
        assert by_number(data) == TRUTH
    assert set(by_number(root, as_stored=True).values()) == set("012")
    assert set(by_number(root, drop_labels=[0, "dog"]).values()) == {"emu"}


def test_a_plain_list_of_names_counts_as_the_labels_show_or_not_at_all(tmp_path):
    write(tmp_path, {f"{i % 3 + 1}/{i}.png": png(i) for i, _ in ROWS} | {"classes.txt": "cat\ndog\nemu\n"})
    assert by_number(tmp_path) == TRUTH
    assert set(by_number(write(tmp_path, {"classes.txt": "ant\ncat\ndog\nemu\n"})).values()) == set("123")


def test_ids_match_without_their_zeros_unless_that_is_ambiguous(tmp_path):
    table = {"a.csv": "id,label\n" + "".join(f"{i},{y}\n" for i, y in ROWS)}
    write(tmp_path, {f"cells/{i:04}.bmp": photo(i, "BMP") for i, _ in ROWS} | table)
    assert by_number(tmp_path / "a.csv") == by_number(tmp_path) == TRUTH
    with pytest.raises(InputError, match="could be any of"):
        load_images(write(tmp_path, {"cells/07.bmp": photo(0, "BMP")}) / "a.csv")


def test_a_few_missing_images_are_named_and_many_need_leave(tmp_path):
    write(tmp_path, {f"{i}.png": png(0) for i in range(99)})
    for rows, options in ((100, {}), (150, {"skip_unreadable": True})):
        write(tmp_path, {"a.csv": "path,label\n" + "".join(f"{i}.png,c{i}\n" for i in reversed(range(rows)))})
        with pytest.warns(UserWarning, match=f"Left out {rows - 99} rows.*'{rows - 1}.png'"):
            assert seen(tmp_path / "a.csv", **options)["train"] == {f"{i}.png": f"c{i}" for i in range(99)}
    with pytest.raises(InputError, match="--skip-unreadable leaves out the 51"):
        load_images(tmp_path / "a.csv")


def task(at, *choices, **annotation):
    annotations = [
        {"result": [{"from_name": "kind", "value": {"choices": [each]}}], **annotation} for each in choices
    ]
    return {"data": {"image": f"/data/upload/3/0a1b2c3d-my_shot_{at}.png"}, "annotations": annotations}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"my shot 0.png": "cat", "my shot 1.png": "dog", "my shot 0.png": "dog"}'),
        ("a.csv", "path,label\nmy shot 0.png,cat\n./my shot 0.png,dog\n"),
        ("a.json", json.dumps([task(0, "cat", "dog"), task(1, "dog")])),
    ],
)
def test_two_labels_for_one_image_are_never_settled_in_silence(tmp_path, name, text):
    with pytest.raises(InputError, match="'cat' and 'dog'"):
        load_images(write(tmp_path, {"my shot 0.png": png(0), "my shot 1.png": png(1), name: text}) / name)


def test_label_studio_counts_each_finished_task_once(tmp_path):
    tasks = [task(0, "cat", "cat"), task(1, "dog"), task(2), task(3, "emu", was_cancelled=True)]
    write(tmp_path, {f"my shot {at}.png": png(at) for at in range(4)} | {"project-3.json": json.dumps(tasks)})
    with pytest.warns(UserWarning, match="Left out 2 images that have no label"):
        assert seen(tmp_path) == {"train": {"my shot 0.png": "cat", "my shot 1.png": "dog"}}


def test_boxes_are_tags(tmp_path):
    boxes = [["cat", "dog", "cat"], [], ["dog"]]
    images = {f"images/{at}.png": png(at) for at in range(3)}
    cvat = "".join(
        f'<image name="{at}.png">' + "".join(f'<box label="{y}"/>' for y in each) + "</image>"
        for at, each in enumerate(boxes)
    )
    voc = {
        f"Annotations/{at}.xml": "<annotation>"
        + "".join(f"<object><name>{y}</name><part><name>head</name></part></object>" for y in each)
        + "</annotation>"
        for at, each in enumerate(boxes)
    }
    fiftyone = {
        "classes": None,
        "labels": {at: [{"label": y} for y in each] for at, each in enumerate(boxes)},
    }
    exports = [
        {"annotations.xml": f"<annotations>{cvat}</annotations>"},
        voc,
        {"labels.json": json.dumps(fiftyone)},
    ]
    for at, export in enumerate(exports):
        found = by_number(write(tmp_path / str(at), images | export))
        assert found == {"0": '["cat", "dog"]', "1": "[]", "2": '["dog"]'}


@pytest.mark.parametrize("name", ["{}-00000-of-00001.parquet", "{}/0000.parquet"])
def test_further_splits_on_the_hub_are_left_out_and_named(tmp_path, name):
    for rows, split in enumerate(("train", "test", "extra", "test_hard"), 2):
        (file := tmp_path / name.format(split)).parent.mkdir(exist_ok=True)
        pq.write_table(pa.table({"image": [png(at) for at in range(rows)], "label": ["a"] * rows}), file)
    with pytest.warns(UserWarning, match="Left out 'extra', 'test_hard'"):
        assert {split: len(rows) for split, rows in seen(tmp_path).items()} == {"train": 2, "test": 3}


@pytest.mark.parametrize(("image", "label"), [("p{}.rgb.png", "p{}.cls"), ("v1.{}.png", "v1.{}.cls")])
def test_the_keys_of_a_shard_may_hold_dots(tmp_path, image, label):
    files = {image.format(i): png(i) for i, _ in ROWS} | {label.format(i): y for i, y in ROWS}
    assert seen(pack(tmp_path / "0.tar", files))["train"] == {image.format(i): y for i, y in ROWS}


def test_the_audit_of_an_archive_is_a_label_file(tmp_path, cli, monkeypatch):
    files = {f"set/{y}/{i}-{k}.png": photo(9 * k + i, "PNG") for i, y in ROWS for k in range(3)}
    pack(tmp_path / "downloads/photos.zip", files)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    cli("audit", "init_rn18@32", "--data", "../downloads/photos.zip", "--output", "audit.csv")
    images = load_images("audit.csv", split_column="none")["train"]
    found = {images.source.content(row): label for row, label in zip(images.rows, images.labels, strict=True)}
    assert found == {content: path.split("/")[1] for path, content in files.items()}
