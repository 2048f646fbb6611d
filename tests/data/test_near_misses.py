"""Ordinary files that lie close to a known layout, and would be misread without a word."""

import io
import json

import numpy as np
import openpyxl
import pytest
import tifffile
from PIL import Image

from riskzoo.evaluate.data.load import load_images
from support.published import png, seen, write

NAMES = ("cat", "dog", "emu")
ROWS = [(at, NAMES[at % 3]) for at in range(9)]
LOOSE, TRUTH = {f"p{i}.png": png(i) for i, _ in ROWS}, {f"p{i}.png": y for i, y in ROWS}
IN_CLASSES = {f"{y}/p{i}.png": y for i, y in ROWS}


def pictures(paths):
    return {path: png(at) for at, path in enumerate(paths)}


def voc(*labels, head=""):
    objects = "".join(f"<object><name>{label}</name></object>" for label in labels)
    return f"{head}<annotation>{objects}</annotation>"


def task(name, choices, **data):
    result = [{"from_name": "choice", "value": {"choices": choices}}]
    return {
        "data": {"image": f"/data/upload/3/0a1b2c3d-{name}", **data},
        "annotations": [] if choices is None else [{"result": result}],
    }


def test_a_deleted_image_is_not_replaced_by_its_namesake_among_the_test_images(tmp_path):
    kept = {f"train/{i}.png": NAMES[i % 3] for i in range(60) if i != 7}
    rows = "".join(f"{i},{NAMES[i % 3]}\n" for i in range(60))
    write(
        tmp_path, pictures([*kept, *(f"test/{i}.png" for i in range(9))]) | {"train.csv": "id,label\n" + rows}
    )
    with pytest.warns(UserWarning, match="do not exist: '7'"):
        assert seen(tmp_path / "train.csv") == {"train": kept}


@pytest.mark.parametrize(
    ("file", "text", "names"),
    [
        ("classes.csv", "class_name\ncat\ndog\nemu\n", NAMES),
        ("classes.txt", "# The animals\ncat\ndog\nemu\n", NAMES),
        ("label_map.txt", "dog 1\nemu 2\ncat 0\n", NAMES),
        ("classes.txt", "emu: 2\ncat: 0\ndog: 1\n", NAMES),
        ("classes.txt", "Grade 2\nGrade 1\nGrade 0\n", ("Grade 2", "Grade 1", "Grade 0")),
        ("classes.csv", "Tier\ncat\ndog\nemu\n", "012"),
    ],
)
def test_a_file_of_class_names_never_shifts_them(tmp_path, file, text, names):
    truth = {f"{i % 3}/{i}.png": names[i % 3] for i, _ in ROWS}
    write(
        tmp_path, pictures(f"{split}/{path}" for split in ("train", "test") for path in truth) | {file: text}
    )
    assert seen(tmp_path)["test"] == {f"test/{path}": name for path, name in truth.items()}
    assert seen(tmp_path / "test") == {"train": truth}


def test_boxes_overrule_batches_but_not_classes(tmp_path):
    write(
        tmp_path / "a",
        pictures(IN_CLASSES) | {f"{y}/p{i}.xml": voc("ear", "eye"[: 2 + i % 2]) for i, y in ROWS},
    )
    with pytest.warns(UserWarning, match="pass --label-column label"):
        assert seen(tmp_path / "a") == {"train": IN_CLASSES}
    assert '["ear", "eye"]' in seen(tmp_path / "a", label_column="label")["train"].values()
    truth = {f"batch{i % 2}/p{i}.png": y for i, y in ROWS}
    write(tmp_path / "b", pictures(truth) | {path[:-3] + "xml": voc(y) for path, y in truth.items()})
    assert seen(tmp_path / "b") == {"train": truth}


def test_voc_files_find_their_own_images_in_any_encoding_and_case(tmp_path):
    head, truth, files = '<?xml version="1.0" encoding="GB2312"?>', {"train": {}, "test": {}}, {}
    for shift, split in enumerate(truth):
        for i in range(6):
            truth[split][f"{split}/images/{i}.png"] = label = ("猫", "dog")[(i + shift) % 2]
            files[f"{split}/xml/{i}.xml"] = voc(label if i else label.upper(), head=head).encode("gbk")
    write(tmp_path, pictures([*truth["train"], *truth["test"]]) | files)
    assert seen(tmp_path) == truth


def test_a_broken_box_file_does_not_stop_class_folders(tmp_path):
    with pytest.warns(UserWarning, match="not valid XML"):
        assert seen(write(tmp_path, pictures(IN_CLASSES) | {"cat/p0.xml": ""})) == {"train": IN_CLASSES}


def test_voc_lists_of_zeros_give_no_labels(tmp_path):
    lists = {
        f"ImageSets/Main/{name}_train.txt": "".join(f"p{i} {1 if y == name else -1:2}\n" for i, y in ROWS)
        for name in NAMES
    } | {f"ImageSets/Main/{name}_test.txt": "q  0\n" for name in NAMES}
    write(tmp_path, pictures(f"JPEGImages/{path}" for path in [*TRUTH, "q.png"]) | lists)
    with pytest.warns(UserWarning, match="no label file lists them"):
        assert seen(tmp_path) == {"train": {f"JPEGImages/{path}": y for path, y in TRUTH.items()}}


def test_an_unfinished_task_is_no_example_of_having_no_tag(tmp_path):
    tasks = [task(f"p{i}.png", [["cat", "dog"], [], None][i % 3]) for i, _ in ROWS]
    with pytest.warns(UserWarning, match="3 images that have no label"):
        found = seen(write(tmp_path, LOOSE | {"project.json": json.dumps(tasks)}))
    assert found == {"train": {f"p{i}.png": ('["cat", "dog"]', "[]")[i % 3] for i, _ in ROWS if i % 3 < 2}}


def test_an_upload_leads_back_to_its_original(tmp_path):
    truth = {f"shot ({i}).png": y for i, y in ROWS}
    tasks = [task(f"shot_{i}.png", [y]) for i, y in ROWS]
    write(tmp_path, pictures(truth) | {"project.json": json.dumps(tasks)})
    assert seen(tmp_path / "project.json") == {"train": truth}


@pytest.mark.parametrize("tool", ["Label Studio", "FiftyOne", "CVAT"])
def test_an_export_keeps_the_users_split_and_patients(tmp_path, tool):
    own = [{"patient": f"P{i // 2}", "split": "test" if i > 5 else "train"} for i, _ in ROWS]
    samples = [
        {"filepath": f"p{i}.png", "ground_truth": {"_cls": "Classification", "label": y}} | own[i]
        for i, y in ROWS
    ]
    images = "".join(
        f'<image name="p{i}.png" subset="{"Test" if i > 5 else "default"}"><tag label="{y}">'
        f'<attribute name="patient">P{i // 2}</attribute></tag></image>'
        for i, y in ROWS
    )
    name, text = {
        "Label Studio": ("project.json", json.dumps([task(f"p{i}.png", [y], **own[i]) for i, y in ROWS])),
        "FiftyOne": ("samples.json", json.dumps({"samples": samples})),
        "CVAT": ("annotations.xml", f"<annotations>{images}</annotations>"),
    }[tool]
    splits = load_images(write(tmp_path, LOOSE | {name: text}) / name, groups="patient")
    assert splits["train"].labels.tolist() == [*NAMES, *NAMES]
    assert splits["test"].groups.tolist() == ["P3", "P3", "P4"]


@pytest.mark.parametrize(
    ("photo", "mask"),
    [
        ("{y}/c{i}.tif", "{y}/c{i}_mask.png"),
        ("{y}/img_{i}.tif", "{y}/mask_{i}.png"),
        ("{y}/{i}.rgb.tif", "{y}/{i}.seg.png"),
        ("lung_segmentation/{y}/images/{i}.tif", "lung_segmentation/{y}/masks/{i}.png"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*more than 8 bits")
def test_the_masks_of_twelve_bit_photos_are_left_out(tmp_path, photo, mask):
    for i, y in ROWS:
        tifffile.imwrite(deep := io.BytesIO(), np.random.default_rng(i).integers(600, 1200, (24, 24), "u2"))
        Image.fromarray(255 * np.tri(24, k=i, dtype="u1")).save(flat := io.BytesIO(), "PNG")
        write(tmp_path, {photo.format(i=i, y=y): deep.getvalue(), mask.format(i=i, y=y): flat.getvalue()})
    assert seen(tmp_path) == {"train": {photo.format(i=i, y=y): y for i, y in ROWS}}


def test_a_folder_that_repeats_the_classes_is_no_class(tmp_path):
    write(tmp_path, pictures([*IN_CLASSES, *(f"pets/{path}" for path in IN_CLASSES)]))
    with pytest.warns(UserWarning, match="'pets' repeats the folders"):
        assert seen(tmp_path) == {"train": IN_CLASSES}


def test_short_names_and_folders_are_one_class_in_any_case(tmp_path):
    typed = {f"{y}/{i}.png": y.upper() for i, y in enumerate(["OK", "ok", "OK", "NG", "Ng", "NG"])}
    assert seen(write(tmp_path, pictures(typed))) == {"train": typed}


def test_a_further_split_of_label_files_does_not_join_training(tmp_path):
    rows = "file_name,label\n" + "".join(f"{path},{y}\n" for path, y in TRUTH.items())
    for split in ("train", "test", "extra"):
        write(tmp_path / split, LOOSE | {"metadata.csv": rows})
    with pytest.warns(UserWarning, match="Left out 'extra'"):
        assert list(map(len, seen(tmp_path).values())) == [9, 9]


@pytest.mark.parametrize("form", ["xlsx", "\t", ";"])
def test_commas_inside_cells_do_not_become_the_separator(tmp_path, form):
    rows = [
        ["Defect", "Photo", "note"],
        *([f"{y}, small", path, "as p1.png, dim, far"] for path, y in TRUTH.items()),
    ]
    file = write(tmp_path, LOOSE) / ("labels.xlsx" if form == "xlsx" else "labels.csv")
    if form == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(file)
    else:
        file.write_text("\n".join(map(form.join, rows)))
    assert seen(file) == {"train": {path: f"{y}, small" for path, y in TRUTH.items()}}


def test_a_volume_names_its_planes_and_a_deep_palette_is_read(tmp_path):
    volume = np.arange(4, dtype="u1").repeat(256).reshape(4, 16, 16) * 60
    options = {"volumetric": True, "tile": (16, 16), "photometric": "minisblack", "metadata": None}
    tifffile.imwrite(tmp_path / "volume.tif", volume, **options)
    with pytest.warns(UserWarning, match="4 bands or pages"):
        assert load_images(tmp_path / "volume.tif")["train"].source.picture(0).getpixel((0, 0)) == (
            0,
            60,
            120,
        )
    colours = np.zeros((3, 65536), "u2")
    colours[1, 300] = 65535
    tifffile.imwrite(tmp_path / "palette.tif", np.full((16, 16), 300, "u2"), colormap=colours)
    assert load_images(tmp_path / "palette.tif")["train"].source.picture(0).getpixel((0, 0)) == (0, 255, 0)
