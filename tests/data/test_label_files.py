"""Label files as their publishers ship them give each image its right class and split."""

import json
from pathlib import Path

import pandas as pd
import pytest
import typer
from PIL import Image

from riskzoo.evaluate import InputError
from riskzoo.evaluate.cli import options
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.data.task import load_task
from support.published import pack, png, seen, write

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

LABELS = ["cat", "dog", "emu"] * 2
IMAGES = {f"images/p{i}.png": png(i) for i in range(6)}
RIGHT = dict(zip(IMAGES, LABELS, strict=True))


def table(header, row, labels=LABELS):
    return header + "\n" + "".join(row.format(i=i, y=y, n=i % 3) + "\n" for i, y in enumerate(labels))


def one_hot(header, row, separator=","):
    cells = [separator.join(str(int(y == name)) for name in LABELS[:3]) for y in LABELS]
    return table(header, row, cells)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.txt", table("", "images/p{i}.png {y}")),
        ("list.txt", table("# path label", "images/p{i}.png \t {y}")),
        ("list.csv", table("", "{y},p{i}.png")),
        ("list.tsv", table("", "p{i}\t{y}")),
        ("labels.csv", table("image_id,dx,age", "p{i},{y},4{i}")),
        ("labels.csv", table("Bild;Tier", "P{i}.PNG;{y}")),
        ("labels.csv", table(",id,filename,class_id,class_name", "{i},{i},images/p{i},{n},{y}")),
        ("labels.csv", one_hot("image,cat,dog,emu", "p{i},{y}")),
        ("labels.csv", table("path,label,note", 'images/p{i}.png,{y},"two, or three, or\nmore lines"')),
        ("labels.csv", table("filename,class,xmin,ymin", "p{i}.png,{y},1,2\np{i}.png,{y},3,4")),
        ("labels.csv", table("ImageId,PredictionString", "p{i},{y} 1 2 3 4 {y} 5 6 7 8")),
        ("metadata.jsonl", table("", '{{"file_name": "images/p{i}.png", "label": "{y}"}}')),
        ("labels.json", json.dumps(RIGHT)),
        ("labels.json", json.dumps([{"image": path, "labels": [y]} for path, y in RIGHT.items()])),
        (
            "annotations.json",
            json.dumps(
                {
                    "images": [{"id": i, "file_name": f"p{i}.png"} for i in range(6)],
                    "categories": [{"id": 7 + i, "name": y} for i, y in enumerate(LABELS[:3])],
                    "annotations": [{"image_id": i % 6, "category_id": 7 + i % 3} for i in range(9)],
                }
            ),
        ),
    ],
)
def test_a_label_file_is_read_by_itself_in_its_folder_and_in_an_archive(tmp_path, name, text):
    files = IMAGES | {name: text}
    root, archive = (
        write(tmp_path / "d", files),
        pack(tmp_path / "d.zip", {f"d/{k}": v for k, v in files.items()}),
    )
    for data in (root / name, root, archive, archive / name):
        assert seen(data) == {"train": RIGHT}


def test_a_dataframe_and_a_parquet_table_serve_as_label_files(tmp_path):
    frame = pd.DataFrame({"id": [f"p{i}" for i in range(6)], "target": LABELS})
    frame.to_parquet(write(tmp_path, IMAGES) / "labels.parquet")
    assert seen(frame, image_folder=tmp_path) == seen(tmp_path / "labels.parquet") == {"train": RIGHT}


def test_names_with_spaces_in_a_list_that_spaces_separate(tmp_path):
    files = {"my cat.png": png(0), "b.png": png(1), "c.png": png(2)}
    write(tmp_path, files | {"list.txt": "my cat.png cat\nb.png polar bear\nc.png emu\n"})
    assert seen(tmp_path / "list.txt") == {
        "train": {"my cat.png": "cat", "b.png": "polar bear", "c.png": "emu"}
    }


def test_a_file_without_a_header_says_which_of_its_columns_is_the_label(tmp_path):
    write(tmp_path, IMAGES | {"labels.csv": table("", "images/p{i}.png  {n}.0   {y}")})
    with pytest.warns(UserWarning, match="column 2 .* --label-column"):
        assert set(seen(tmp_path / "labels.csv")["train"].values()) == {"0.0", "1.0", "2.0"}
    assert seen(tmp_path / "labels.csv", label_column=3) == {"train": RIGHT}


def test_kaggle(tmp_path):
    files = {f"{split}_images/{i}.png": png(i) for split in ("train", "test") for i in range(6)}
    tables = {
        "train.csv": table("id,label", "{i},{n}"),
        "test.csv": table("id", "{i}"),
        "sample_submission.csv": table("id,label", "{i},0"),
    }
    train = {f"train_images/{i}.png": str(i % 3) for i in range(6)}
    test = dict.fromkeys(f"test_images/{i}.png" for i in range(6))
    assert seen(write(tmp_path, files | tables)) == {"train": train, "test": test}
    assert seen(tmp_path / "train.csv") == {"train": train}
    with pytest.raises(InputError, match=r"could be any of .*--image-folder"):
        seen((tmp_path / "train.csv").rename(tmp_path / "list.csv"))
    assert list(seen(tmp_path / "list.csv", image_folder="train_images")["train"]) == [
        f"{i}.png" for i in range(6)
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("_classes.csv", one_hot("filename, cat, dog, emu", "p{i}.png, {y}", ", ")),
        ("metadata.csv", table("file_name,label", "p{i}.png,{y}")),
    ],
)
def test_a_label_file_in_each_split(tmp_path, name, text):
    for split in ("train", "valid"):
        write(tmp_path / split, {f"p{i}.png": png(i) for i in range(6)} | {name: text})
    assert seen(tmp_path) == {
        split: {f"{folder}/p{i}.png": y for i, y in enumerate(LABELS)}
        for split, folder in (("train", "train"), ("val", "valid"))
    }


def test_tiny_imagenet(tmp_path):
    train = {f"train/{y}/images/{y}_{i}.png": y for i, y in enumerate(LABELS)}
    others = [f"{split}/images/{split}_{i}.png" for split in ("val", "test") for i in range(6)]
    files = {path: png(seed) for seed, path in enumerate([*train, *others])} | {
        "train/cat/cat_boxes.txt": "cat_0.png\t0\t1\t2\t3\ncat_3.png\t1\t1\t2\t3\n",
        "val/val_annotations.txt": table("", "val_{i}.png\t{y}\t{i}\t1\t2\t3"),
        "wnids.txt": "cat\ndog\nemu\n",
    }
    with pytest.warns(UserWarning, match="column 2"):
        found = seen(write(tmp_path, files))
    assert found == {
        "train": train,
        "val": dict(zip(others, LABELS, strict=False)),
        "test": dict.fromkeys(others[6:]),
    }


@pytest.fixture
def folders(tmp_path):
    return write(tmp_path, {f"part{i % 2}/p{i}.png": png(i) for i in range(6)})


def listed(header, row):
    return (
        header
        + "\n"
        + "".join(f"part{i % 2}/p{i}.png,{row.format(y=y, n=i % 2)}\n" for i, y in enumerate(LABELS))
    )


def classes(data, **options):
    return set(seen(data, **options)["train"].values())


def test_a_folder_is_no_class_when_the_metadata_say_otherwise(folders):
    write(folders, {"metadata.csv": listed("file_name,label", "{y}")})
    assert classes(folders) == set(LABELS)
    assert "--label-column folder" in load_images(folders)["train"].remarks[0]
    assert classes(folders, label_column="folder") == {"part0", "part1"}


def test_a_file_that_agrees_with_the_folders_changes_no_fingerprint(folders):
    before = load_images(folders)["train"].fingerprint
    write(folders, {"metadata.csv": listed("file_name,label", "{n}"), "prices.csv": "a,b\n1,2\n"})
    assert load_images(folders)["train"].fingerprint == before


def test_any_other_file_that_disagrees_is_mentioned(folders):
    write(folders, {"guesses.csv": listed("path,label", "{y}")})
    with pytest.warns(UserWarning, match="'guesses.csv' gives other labels"):
        assert classes(folders) == {"part0", "part1"}
    assert classes(folders, label_column="label") == set(LABELS)
    with pytest.raises(InputError, match="no label file with the column 'kind'"):
        classes(folders, label_column="kind")


def test_a_faulty_or_partial_file_does_not_overrule_class_folders(folders):
    write(folders, {"labels.csv": listed("path,label", "{y}") + '\n"part0/p0.png,x\n'})
    with pytest.warns(UserWarning, match=r"Did not use 'labels.csv'.*opens a quote"):
        assert classes(folders) == {"part0", "part1"}
    write(folders, {"labels.csv": "path,label\npart0/p0.png,cat\npart0/p2.png,dog\n"})
    with pytest.warns(UserWarning, match="'labels.csv' gives other labels"):
        assert classes(folders) == {"part0", "part1"}


def test_a_one_hot_class_may_have_the_name_of_a_column(tmp_path):
    write(tmp_path, IMAGES | {"a.csv": one_hot("image,target,set,group", "p{i},{y}")})
    assert classes(tmp_path / "a.csv") == {"target", "set", "group"}


def test_images_that_no_file_lists_are_counted(tmp_path):
    write(tmp_path, IMAGES | {"labels.csv": table("id,label", "p{i},{y}", LABELS[:4])})
    with pytest.warns(UserWarning, match="Left out 2 files .*no label file lists them"):
        assert len(seen(tmp_path)["train"]) == 4


def test_two_files_for_the_same_images_are_refused(tmp_path):
    write(tmp_path, IMAGES | dict.fromkeys(["labels.csv", "labels_v2.csv"], table("id,label", "p{i},{y}")))
    with pytest.raises(InputError, match="Pass the one to use"):
        seen(tmp_path)


def test_options_name_the_columns_and_the_run_says_which_it_used(tmp_path):
    rows = "".join(
        f"C:\\old\\p{i}.png,{y},x{i % 2},{i > 3}\n"
        for i, y in enumerate([*LABELS[:3], "Not sure", "dog", "emu"])
    )
    write(tmp_path, IMAGES | {"meta/a.csv": "where,animal,other,is_valid\n" + rows})
    options = {"image_folder": tmp_path / "images", "path_column": "where", "label_column": "Animal"}
    assert list(load_images(tmp_path / "meta/a.csv", split_column="none", **options)) == ["train"]
    task = load_task(tmp_path / "meta/a.csv", drop_labels="not sure", **options)
    assert (task.train.ids, list(task.test.labels)) == (["p0.png", "p1.png", "p2.png"], ["dog", "emu"])
    assert "path from column 'where', label from column 'animal', split from column 'is_valid'" in str(task)
    assert "Left out 1 images labelled 'not sure'" in str(task)


def test_a_column_of_groups_is_used_as_asked(tmp_path):
    write(tmp_path, IMAGES | {"a.csv": table("id,label,patient_id,group", "p{i},{y},{n},{i}")})
    assert list(load_images(tmp_path)["train"].groups) == list("012345")
    assert list(load_images(tmp_path, groups="patient_id")["train"].groups) == list("012012")
    assert load_images(tmp_path, groups="none")["train"].groups is None


def test_a_column_of_any_name_that_holds_splits_is_the_split_and_folds_are_none(tmp_path):
    rows = table("id,label,kfold,phase", "p{i},{n},{i},{y}", ["Train"] * 4 + ["test"] * 2)
    write(tmp_path, IMAGES | {"a.csv": rows, "b.txt": table("id,label,split", "p{i},{y},{i}")})
    splits = load_images(tmp_path / "a.csv")
    assert (len(splits["train"]), splits["test"].ids) == (4, ["images/p4.png", "images/p5.png"])
    assert "--split-column none" in splits["train"].remarks[0]
    assert seen(tmp_path / "b.txt") == {"train": RIGHT}


def test_split_folders_split_a_file_unless_its_name_is_a_split(tmp_path):
    text = "path,label\ntrain/a.png,x\ntest/b.png,y\n"
    write(tmp_path, {"train/a.png": png(0), "test/b.png": png(1), "all.csv": text, "train.csv": text})
    assert seen(tmp_path / "all.csv") == {"train": {"train/a.png": "x"}, "test": {"test/b.png": "y"}}
    assert list(seen(tmp_path / "all.csv", split_column="none")) == list(seen(tmp_path / "train.csv"))
    assert list(seen(tmp_path / "train.csv")) == ["train"]


def test_a_file_beside_class_folders_gives_its_columns_and_its_split(folders):
    rows = [f"part{i % 2}/p{i}.png,w{i // 2},{'test' if i > 3 else 'train'}" for i in range(6)]
    write(folders, {"who.csv": "\n".join(["path,patient,split", *rows])})
    test = load_images(folders)["test"]
    assert (test.labels.tolist(), test.columns["patient"].tolist()) == (["part0", "part1"], ["w2", "w2"])


@pytest.mark.parametrize(
    ("cells", "right", "warning"),
    [
        ("a|#N/A|b||#REF!|a", "a|b|a", "Left out 3 images that have no label"),
        ("0|NA|1|?|0|1", "0|1|0|1", "Left out 2 images that have no label"),
        ("a|NaN|b|a|b|a", "a|NaN|b|a|b|a", "--drop-label"),
    ],
)
def test_missing_labels_are_named(tmp_path, cells, right, warning):
    write(tmp_path, IMAGES | {"a.csv": table("id,label", 'p{i},"{y}"', cells.split("|"))})
    with pytest.warns(UserWarning, match=warning):
        assert list(seen(tmp_path / "a.csv")["train"].values()) == right.split("|")


def test_a_class_number_has_one_spelling(tmp_path):
    write(tmp_path, IMAGES | {"a.csv": table("id,label", "p{i},{y}", ["1", "1.0", "2", "2.00", "007", "7"])})
    assert list(seen(tmp_path / "a.csv")["train"].values()) == ["1", "1", "2", "2", "007", "7"]


def test_a_label_that_riskzoo_escaped_comes_back_as_it_was(tmp_path):
    write(tmp_path, IMAGES | {"a.csv": table("id,label", "p{i},{y}", ["'-1", "'=red", "'tis"])})
    assert classes(tmp_path / "a.csv") == {"-1", "=red", "'tis"}


def test_names_of_several_words_are_no_tags(tmp_path):
    names = ["hot dog", "dog", "tench, Tinca tinca", "path", "image", "None"]
    write(tmp_path, IMAGES | {"a.csv": table(",path,label", '{i},images/p{i}.png,"{y}"', names)})
    assert list(seen(tmp_path / "a.csv")["train"].values()) == names


@pytest.mark.parametrize("notes", [['"a', *"bcdef"], ["a", '"b', "c", '5"', "e", "f"], [*"abcde", '"f']])
def test_a_stray_quote_is_named(tmp_path, notes):
    write(tmp_path, IMAGES | {"a.csv": table("id,label,note", "p{i},{n},{y}", notes)})
    line = next(at for at, note in enumerate(notes, 2) if note.startswith('"'))
    with pytest.raises(InputError, match=f"Line {line} .* opens a quote"):
        seen(tmp_path / "a.csv")


@pytest.mark.parametrize("note", ['"one, two\nthree, four"', '"one, two, three\n\nfour\nfive, six"'])
def test_a_cell_of_several_lines_with_commas_is_no_stray_quote(tmp_path, note):
    write(tmp_path, IMAGES | {"a.csv": table("id,label,n,note", f"p{{i}},{{y}},{{n}},{note}")})
    assert seen(tmp_path / "a.csv") == {"train": RIGHT}


def test_a_missing_first_image_does_not_pass_for_a_header(tmp_path):
    write(tmp_path, IMAGES | {"a.csv": "gone,cat" + table("", "p{i},{y}")})
    with pytest.raises(InputError, match=r"Line 1 .*'gone', which does not exist"):
        seen(tmp_path / "a.csv")


def test_a_missing_image_is_not_replaced_by_one_of_its_name_elsewhere(tmp_path):
    write(tmp_path, {"a.png": png(0), "thumbs/b.png": png(1), "a.csv": "path,label\na.png,x\nb.png,y\n"})
    with pytest.raises(InputError, match=r"'b.png', which does not exist"):
        seen(tmp_path / "a.csv")


def test_separate_test_images_need_no_groups(tmp_path):
    tables = {"a.csv": table("id,label,who", "p{i},{y},{i}", LABELS[:3]), "b.csv": "id,label\np4,dog\n"}
    task = load_task(write(tmp_path, IMAGES | tables) / "a.csv", tmp_path / "b.csv", groups="who")
    assert (list(task.train.groups), task.test.groups) == (["0", "1", "2"], None)
    with pytest.raises(InputError, match=r"no column called 'who'.*--group"):
        load_task(tmp_path / "b.csv", groups="who")


def test_images_without_labels_come_in_many_forms(tmp_path):
    names = ["a cat.png", "sub/b, c.png", "train/d.png"]
    write(tmp_path, {name: png(0) for name in names} | {"list.txt": "\n".join(names)})
    assert seen(tmp_path / "list.txt") == seen(tmp_path, every_image=True) == {"train": dict.fromkeys(names)}
    file = tmp_path / names[0]
    for data, name in ((file, names[0]), ([file], str(file)), (Image.open(file), "#0")):
        assert seen(data) == {"train": {name: None}}


def test_the_flags_for_a_later_command_give_the_same_options():
    given = {"groups": "who", "drop_labels": ["Not sure", "x"], "pixel_range": "-1,5", "env_folders": True}
    given |= {"label_column": "2", "skip_unreadable": True, "channels": "3,2,1", "image_folder": Path("a b")}
    app, received = typer.Typer(), {}
    app.command()(options.on_images(lambda **shared: received.update(shared)))
    app(options.reading_flags(given | {"batch_size": 3}), standalone_mode=False)
    assert received == given
    app(options.reading_flags({"env_folders": False}), standalone_mode=False)
    assert received["env_folders"] is False
