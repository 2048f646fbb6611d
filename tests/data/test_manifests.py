import unicodedata

import pytest

from riskzoo.evaluate import InputError
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.data.task import load_task
from support.images import digits, training_set

pytestmark = pytest.mark.filterwarnings("ignore:.*is taken as a class")

ROWS = [
    ("img/a.png", "NA", "train"),
    ("img/b b.png", "None", "train"),
    ("img/é.png", "007", "train"),
    ("img/d.png", "7", "train"),
    ("img/e.png", "007", "test"),
]
CLEAN = "path,label,split\n" + "".join(",".join(row) + "\n" for row in ROWS)


@pytest.fixture
def save(tmp_path):
    (tmp_path / "img").mkdir()
    for (name, _, _), (picture, _) in zip(ROWS, digits(), strict=False):
        picture.save(tmp_path / name)

    def write(text, encoding="utf-8"):
        (tmp_path / "list.csv").write_bytes(text.encode(encoding))
        return tmp_path / "list.csv"

    return write


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("path,label,split", " File Name ,LABEL,Split"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        "Photos, sorted; 2024\n\n" + CLEAN,
        "Image\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("/", "\\"),
        CLEAN.replace("train", "Training").replace("test", "TEST"),
        "".join(",".join(f'"{cell}"' for cell in line.split(",")) + "\n" for line in CLEAN.splitlines()),
        unicodedata.normalize("NFD", CLEAN),
    ],
)
def test_manifests_as_people_save_them_give_the_clean_result(save, text):
    clean = load_task(save(CLEAN)).fingerprint
    splits = load_task(save(text))
    assert list(splits.train.labels) == ["NA", "None", "007", "7"]
    assert list(splits.labels.target.decode(splits.test_labels.y)) == ["007"]
    assert splits.fingerprint == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,z\n1,2\n", "no header row"),
        ("path,label\n", "no rows"),
        (CLEAN.replace("path,label,split", "path,class,category"), "each of 'class', 'category'"),
        (CLEAN.replace("a.png", "x.png"), "Line 2 .* 'img/x.png', which does not exist"),
        (CLEAN.replace("None", "dog, small"), "Line 3 .* more cells"),
        (CLEAN.replace("test", "later"), "Line 6 .* 'later'"),
        (CLEAN + "img/a.png,7,train\n", "Lines 2 and 7"),
    ],
)
def test_a_manifest_that_is_ambiguous_or_wrong_names_the_cause(save, text, message):
    with pytest.raises(InputError, match=message):
        load_images(save(text))


def test_labels_that_differ_in_case_are_one_class_with_a_word(save):
    images = load_images(save(CLEAN.replace("NA", "none")))["train"]
    assert list(images.labels) == ["None", "None", "007", "7"] and "none as None" in images.remarks[-1]


def test_a_column_gives_the_environments(save):
    images = training_set(save(CLEAN.replace("split", "Env")))
    assert list(images.take([0, 4]).environments) == ["train", "test"]
    with pytest.raises(InputError, match="column 'env'"):
        load_task(save(CLEAN)).with_environments()
