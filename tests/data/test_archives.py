"""Archives are read where they are, and one that is unsound is refused before anything is unpacked."""

import gzip
import io
import pickle
import tarfile
import zipfile

import pytest

from riskzoo.evaluate import InputError
from riskzoo.evaluate.data import archives
from riskzoo.evaluate.data.load import load_images
from support.published import pack, pixels, png, seen, write

FILES = {f"{label}/{i}.png": png(i) for i, label in enumerate(["cat", "cat", "émeu"])}
KINDS = ["a.zip", "a.tar", "a.tar.gz", "a.tar.bz2", "a.tar.xz"]


@pytest.mark.parametrize("name", KINDS)
def test_an_archive_has_its_folders_fingerprint_and_can_be_sent_to_a_worker(tmp_path, name):
    litter = {"__MACOSX/set/cat/._0.png": b"x", "README.txt": b"x"}
    archive = pack(tmp_path / name, {f"./set/{path}": content for path, content in FILES.items()} | litter)
    images = pickle.loads(pickle.dumps(load_images(archive)["train"]))
    assert images.fingerprint == load_images(write(tmp_path / "folder", FILES))["train"].fingerprint
    assert len(pixels(images)) == 3
    assert list(seen(archive / "set/cat")["train"]) == ["0.png", "1.png"]


def refused(tmp_path, cache, archive, message):
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(InputError, match=message):
        load_images(archive)
    assert sorted(tmp_path.rglob("*")) == before and not any(cache.iterdir())


@pytest.mark.parametrize("name", KINDS[:3])
@pytest.mark.parametrize("path", ["../x.png", "cat/../../x.png", "/x.png", "C:\\x.png", "..\\x.png"])
def test_a_path_outside_the_archive_is_refused(tmp_path, cache, name, path):
    refused(tmp_path, cache, pack(tmp_path / "in" / name, FILES | {path: png(9)}), "lies outside it")


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE])
def test_a_link_is_followed_only_inside_the_archive(tmp_path, cache, kind):
    def with_link(target):
        with tarfile.open(pack(tmp_path / f"{len(target)}.tar", FILES), "a") as archive:
            link = tarfile.TarInfo("cat/link.png")
            link.type, link.linkname = kind, target
            archive.addfile(link)
        return tmp_path / f"{len(target)}.tar"

    assert "cat/link.png" in seen(with_link("0.png" if kind == tarfile.SYMTYPE else "cat/0.png"))["train"]
    refused(tmp_path, cache, with_link("../../outside.png"), "lies outside it")


def test_a_label_file_in_an_archive_cannot_name_a_file_on_disk(tmp_path):
    write(tmp_path, {"outside.png": png(0)})
    archive = pack(tmp_path / "a.zip", FILES | {"labels.csv": f"path,label\n{tmp_path}/outside.png,cat\n"})
    with pytest.raises(InputError, match="does not exist"):
        load_images(archive / "labels.csv")


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz"])
@pytest.mark.parametrize("count", [1, 20])
def test_an_archive_that_unpacks_past_the_limit_is_refused(tmp_path, cache, monkeypatch, name, count):
    monkeypatch.setattr(archives, "ANY_RATIO_BYTES", 1 << 20)
    zeros = {f"{number}.png": bytes((4 << 20) // count) for number in range(count)}
    refused(tmp_path, cache, pack(tmp_path / name, zeros), "unpacks to more than")


@pytest.mark.parametrize("kind", [tarfile.REGTYPE, tarfile.XHDTYPE, tarfile.GNUTYPE_LONGNAME])
def test_a_tar_is_refused_from_the_size_in_a_header(tmp_path, cache, kind):
    header = tarfile.TarInfo("a.png")
    header.type, header.size = kind, 7 << 30
    write(tmp_path, {"a.tar.gz": gzip.compress(header.tobuf(tarfile.USTAR_FORMAT) + bytes(1024))})
    refused(tmp_path, cache, tmp_path / "a.tar.gz", "unpacks to more than|Cannot read the archive")


@pytest.mark.parametrize("name", KINDS[:3])
def test_an_archive_that_is_cut_short_is_refused(tmp_path, cache, name):
    content = pack(tmp_path / name, FILES).read_bytes()
    write(tmp_path, {name: content[: 2048 if name == "a.tar" else len(content) // 2]})
    refused(tmp_path, cache, tmp_path / name, "Cannot read the archive")


def test_a_damaged_file_in_a_zip_can_be_skipped(tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for path, content in FILES.items():
            archive.writestr(path, content)
    write(tmp_path, {"a.zip": packed.getvalue().replace(png(1), png(1)[:-1] + b"?")})
    with pytest.warns(UserWarning, match="Skipped 1 .*cat/1.png"):
        assert len(seen(tmp_path / "a.zip", skip_unreadable=True)["train"]) == 2


def test_webdataset_shards_that_each_count_from_zero(tmp_path):
    for number, name in enumerate(["pets-train-000", "pets-train-001", "pets-test-000"]):
        pack(tmp_path / f"{name}.tar", {"0.png": png(number), "0.cls": f"{number % 2}\n"})
    assert {split: list(rows.values()) for split, rows in seen(tmp_path).items()} == {
        "train": ["0", "1"],
        "test": ["0"],
    }
    for pattern in ("pets-train-{000..001}.tar", "*train*.tar"):
        assert seen(tmp_path / pattern) == {"train": seen(tmp_path)["train"]}
    with pytest.raises(InputError, match=r"pets-train-002.tar' does not exist"):
        seen(tmp_path / "pets-train-{000..999999999}.tar")


def test_an_archive_for_each_class_or_beside_a_label_file(tmp_path):
    for number, label in enumerate(["n01", "n02"]):
        pack(tmp_path / f"classes/{label}.tar", {f"{label}_1.png": png(number)})
    assert seen(tmp_path / "classes") == {"train": {"n01/n01_1.png": "n01", "n02/n02_1.png": "n02"}}
    pack(tmp_path / "kaggle/train.zip", {"train/a.png": png(0), "train/b.png": png(1)})
    write(tmp_path / "kaggle", {"labels.csv": "id,breed\na,pug\nb,chow\n"})
    for data in (tmp_path / "kaggle", tmp_path / "kaggle/labels.csv"):
        assert seen(data) == {"train": {"a.png": "pug", "b.png": "chow"}}
