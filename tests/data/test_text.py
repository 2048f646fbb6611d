"""Names in any script and encoding, on their way in and out."""

import io
import os
import subprocess
import sys
import warnings
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskzoo import evaluate
from riskzoo.evaluate import InputError
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.tables import save_table
from support.images import digits, linear_encoder, write_folder
from support.published import png, seen, write

IMAGES = {f"{at}.png": png(at) for at in range(6)}
WORDS = {
    "cp1252": ("café", "Größe"),
    "cp1250": ("żółty", "kočka"),
    "cp1251": ("кошка", "собака"),
    "cp932": ("ソファ", "良品"),
    "gbk": ("合格", "不合格"),
    "utf-16": ("猫", "é"),
    "utf-8-sig": ("猫", "é"),
}


def truth(words):
    return {name: words[at % 2] for at, name in enumerate(IMAGES)}


@pytest.mark.parametrize("encoding", WORDS)
def test_a_label_file_is_read_in_its_encoding_and_a_code_page_is_named(tmp_path, encoding):
    rows = [("path", "label"), *truth(WORDS[encoding]).items()]
    write(tmp_path, IMAGES | {"a.txt": "".join("\t".join(row) + "\r\n" for row in rows).encode(encoding)})
    with warnings.catch_warnings(record=True, action="always") as said:
        assert seen(tmp_path / "a.txt")["train"] == truth(WORDS[encoding])
    assert any("code page" in str(each.message) for each in said) != encoding.startswith("utf")


def test_a_workbook_gives_its_one_sheet_of_images(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["name", "remark"])
    book.active.append(["Ann", "labelled in May"])
    for row in [
        ["Our photos"],
        [],
        [None, "File", "Grade"],
        *([None, name, at % 2 + 1.0] for at, name in enumerate(IMAGES)),
    ]:
        (book["photos"] if "photos" in book else book.create_sheet("photos")).append(row)
    book.save(write(tmp_path, IMAGES) / "labels.xlsx")
    assert seen(tmp_path / "labels.xlsx")["train"] == seen(tmp_path)["train"] == truth("12")
    book.copy_worksheet(book["photos"])
    book.save(tmp_path / "labels.xlsx")
    with pytest.raises(InputError, match="sheets 'photos', 'photos Copy'"):
        load_images(tmp_path / "labels.xlsx")


@pytest.mark.filterwarnings("ignore:Read .* in the code page")
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp932", ("ソファ", "ソース")),
        ("cp866", WORDS["cp1251"]),
        ("cp850", WORDS["cp1252"]),
        ("utf-8", ("猫", "é")),
    ],
)
def test_a_zip_keeps_the_names_of_its_maker(tmp_path, encoding, words):
    class Unmarked(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits & ~0x800

    files = {f"{word}/{name}": word for name, word in truth(words).items()}
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for path in files:
            archive.writestr(Unmarked(path), png(0))
    assert seen(tmp_path / "a.zip")["train"] == files


@given(st.text('ab=\x1b\x07\x7f\r,"猫', min_size=1, max_size=6))
def test_a_saved_table_holds_no_control_character_and_reads_back(tmp_path_factory, name):
    root, labels = write(tmp_path_factory.mktemp("csv"), IMAGES), truth([f"x{name}x", "plain"])
    save_table(pd.DataFrame(labels.items(), columns=["path", "label"]), root / "a.csv")
    assert (root / "a.csv").read_bytes().decode().replace("\n", "").isprintable()
    assert seen(root / "a.csv")["train"] == labels


def test_names_reach_a_pipe_whole_and_command_no_terminal(tmp_path):
    names = {"zero": "猫", "one": "\x1b[2Jdog"}
    write_folder(tmp_path / "photos", [(picture, names[label]) for picture, label in digits(2, 12)])
    script = (
        "from contextlib import suppress\nfrom riskzoo.evaluate.cli.app import main\n"
        "for line in 'fit init_rn18@32 --no-finetune', 'predict model.safetensors --csv':\n"
        "    with suppress(SystemExit): main([*line.split(), '--data', 'photos'])"
    )
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True)
    assert done.stdout.decode().count("猫/") >= 12 <= done.stdout.decode().count("␛[2Jdog/")
    assert b"\x1b" not in done.stdout + done.stderr


def test_pictures_tell_names_apart_in_any_script():
    def drawn(names):
        pairs = [(picture, names[at % 2]) for at, (picture, _) in enumerate(digits(2, 12))]
        made = evaluate.fit(linear_encoder(), pairs[:12], pairs[12:], finetune=False, progress=False)
        made.predictions.plot_confusion().savefig(file := io.BytesIO(), format="raw")
        return np.frombuffer(file.getvalue(), np.uint8), np.asarray(made.predictions.contact_sheet())

    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        assert not any(map(np.array_equal, drawn("狗猫"), drawn("牛马")))


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
def test_a_name_that_is_not_utf8_goes_through_an_audit_and_back(tmp_path, cli):
    photos = write_folder(tmp_path / "photos", digits(2, 10))
    write(photos, {os.fsdecode(b"one/caf\xe9.png"): png(0)})
    assert cli("audit", "init_rn18@16", "--data", photos, "--output", tmp_path / "a.csv").status == 0
    images = load_images(tmp_path / "a.csv")["train"]
    assert images.source.content(images.rows[images.ids.index("photos/one/caf%E9.png")]) == png(0)
