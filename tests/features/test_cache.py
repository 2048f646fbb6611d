"""The cache never yields stale or wrong features, whatever happens to it."""

import errno
import hashlib
import json
import multiprocessing
import os
import shutil
import signal
import time
import types
import zlib
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
import torch
from filelock import FileLock

from riskzoo.evaluate.features import cache as feature_cache
from riskzoo.evaluate.features.extract import Extractor
from riskzoo.evaluate.features.network import Network
from riskzoo.evaluate.features.specs import resolve_encoder
from support.disk import full_disk
from support.images import digits, linear_encoder, training_set, write_folder

N = 18


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "images", digits(3, 6))


def run(folder, encoder=None, **options):
    """The features, and how many images went through the encoder for them."""
    options = {"precision": "fp32", "batch_size": 4, "workers": 0, "progress": False} | options
    extractor = Extractor([resolve_encoder(encoder or linear_encoder())], **options)
    [[features]] = extractor.extract(training_set(folder))
    return features.values, extractor.forward_passes


def assert_right(folder, passes, encoder=None):
    values, counted = run(folder, encoder)
    np.testing.assert_allclose(values, run(folder, encoder, cache=False)[0], atol=1e-6)
    assert counted == passes


def stop_at(monkeypatch, target, name, call, action):
    original, calls = getattr(target, name), iter(range(1, 1000))
    monkeypatch.setattr(target, name, lambda *args: action() if next(calls) >= call else original(*args))


def test_a_second_run_extracts_nothing_and_maps_the_file(folder):
    assert_right(folder, N)
    assert_right(folder.rename(folder.with_name("moved")), 0)
    assert isinstance(run(folder.with_name("moved"))[0], np.memmap)


def test_format_2_reads_as_documented(folder, cache):
    values, _ = run(folder)
    [entry] = feature_cache.entries()
    manifest = json.loads((entry.path / "manifest.json").read_text())
    assert (manifest["format"], entry.rows, manifest["dim"], manifest["dtype"]) == (2, N, 16, "<f4")
    np.testing.assert_array_equal(np.fromfile(entry.path / "features.bin", "<f4").reshape(N, 16), values)
    index = np.fromfile(entry.path / "images.bin", [("key", "V16"), ("checksum", "<u4")])
    assert bytes(index["key"][0]) == hashlib.sha256((folder / "one/006.png").read_bytes()).digest()[:16]
    assert index["checksum"].tolist() == [
        zlib.crc32(entry.path.name.encode() + bytes(key) + row.tobytes())
        for key, row in zip(index["key"], values, strict=True)
    ]


def overwrite(folder):
    """Another picture under the same name, with the old time stamp."""
    file = folder / "one/006.png"
    stamp = file.stat()
    digits(1, 1, skip=50)[0][0].save(file)
    os.utime(file, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))


@pytest.mark.parametrize(
    ("change", "rows"),
    [
        (overwrite, 1),
        (lambda folder: shutil.copy(folder / "two/012.png", folder / "one/000.png"), 0),
        (lambda folder: write_folder(folder, [(new, "two") for new, _ in digits(1, 3, skip=60)]), 3),
        (lambda folder: (folder / "two/012.png").rename(folder / "one/000.png"), 0),
        (lambda folder: (folder / "one/006.png").unlink(), 0),
    ],
)
def test_only_new_or_changed_images_are_extracted(folder, change, rows):
    run(folder)
    change(folder)
    assert_right(folder, rows)
    assert [entry.rows for entry in feature_cache.entries()] == [N + rows]


def test_changed_weights_code_or_precision_get_fresh_features(folder):
    module = linear_encoder()
    run(folder, module)
    with torch.no_grad():
        module[1].weight[0, 0] += 1
    assert_right(folder, N, module)
    for encoder in (lambda x: x + 1, lambda x: x + 2, *((lambda x, k=k: x * k) for k in (2, 3))):
        assert_right(folder, N, encoder)
    assert run(folder, module, precision="bf16")[1] == N


def test_an_interrupt_loses_only_the_last_batch(folder, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        # A shell starts background jobs with SIGINT ignored, so this calls Python's handler itself.
        stop_at(patch, Network, "forward", 3, lambda: signal.default_int_handler(signal.SIGINT, None))
        run(folder, workers=2)
    assert_right(folder, N - 8)


def in_children(count, work):
    context = multiprocessing.get_context("fork")
    children = [context.Process(target=lambda i=i: (torch.set_num_threads(1), work(i))) for i in range(count)]
    for child in children:
        child.start()
    for child in children:
        child.join(60)
    return [child.exitcode for child in children]


def test_a_kill_loses_only_the_last_batch(folder, monkeypatch):
    def work(_):
        stop_at(monkeypatch, Network, "forward", 4, lambda: os.kill(os.getpid(), signal.SIGKILL))
        run(folder, device="cpu")

    assert in_children(1, work) == [-signal.SIGKILL]
    assert_right(folder, N - 12)


def test_processes_on_one_cache_share_the_work(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(feature_cache, "PATIENCE", 50)

    def work(number):
        values, passes = run(folder, device="cpu")
        np.savez(tmp_path / f"{number}.npz", values=values, passes=passes)

    assert in_children(3, work) == [0, 0, 0]
    results = [np.load(tmp_path / f"{number}.npz") for number in range(3)]
    assert sum(result["passes"] for result in results) == N
    for result in results:
        np.testing.assert_allclose(result["values"], run(folder, cache=False)[0], atol=1e-6)


def test_a_process_that_is_stuck_with_every_lock_holds_up_no_other(folder, monkeypatch):
    locks, acquire = set(), FileLock.acquire
    with monkeypatch.context() as patch:
        patch.setattr(FileLock, "acquire", lambda lock, **k: locks.add(lock.lock_file) or acquire(lock, **k))
        run(folder)
    feature_cache.clear()
    monkeypatch.setattr(feature_cache, "PATIENCE", 0.05)
    with ExitStack() as stack:
        for lock in locks:
            stack.enter_context(FileLock(lock))
        assert_right(folder, N)
        assert feature_cache.entries() == []
    assert_right(folder, N)
    assert_right(folder, 0)


@pytest.mark.parametrize("form", [Path, lambda at: [(f, f.parent.name) for f in sorted(at.glob("*/*"))]])
@pytest.mark.parametrize("is_edited", [True, False])
def test_a_photo_that_is_edited_during_a_run_is_not_cached(folder, form, is_edited):
    images, file = training_set(form(folder)), folder / "one/006.png"
    content, _ = file.read_bytes(), images.fingerprint
    overwrite(folder) if is_edited else file.write_bytes(content)
    options = {"precision": "fp32", "batch_size": 4, "progress": False}
    Extractor([resolve_encoder(linear_encoder())], **options).extract(images)
    file.write_bytes(content)
    assert_right(form(folder), 4 * is_edited)


@pytest.mark.parametrize("split", ["train", "val"])
@pytest.mark.parametrize("is_edited", [True, False])
def test_nor_is_it_where_the_validation_images_join_the_training_images(tmp_path, split, is_edited):
    data = {
        name: write_folder(tmp_path / name, digits(2, 6, skip=6 * number))
        for number, name in enumerate(("train", "val", "test"))
    }
    images, file = training_set(data), data[split] / "one/006.png"
    content, _ = file.read_bytes(), images.fingerprint
    overwrite(data[split]) if is_edited else file.write_bytes(content)
    options = {"precision": "fp32", "batch_size": 4, "progress": False}
    Extractor([resolve_encoder(linear_encoder())], **options).extract(images)
    file.write_bytes(content)
    assert len(images) == 24
    assert_right(data, 4 * is_edited)
    assert_right(data[split], 0)


def test_a_full_disk_loses_nothing(folder):
    # Eight rows fit, and the manifest.
    with full_disk(8 * 16 * 4), pytest.warns(UserWarning, match="File too large"):
        assert_right(folder, N)
    assert_right(folder, N - 8)


def test_a_read_only_cache_is_read_and_left_alone(folder, monkeypatch):
    run(folder)
    original = os.open

    def refuse(path, *args, **kwargs):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "mkdir", refuse)
    monkeypatch.setattr(
        os, "open", lambda path, *a, **k: (refuse if ".locks" in str(path) else original)(path, *a, **k)
    )
    assert_right(folder, 0)
    with pytest.warns(UserWarning, match="Read-only"):
        assert_right(folder, N, linear_encoder(1))


@pytest.mark.parametrize("name", ["features.bin", "images.bin", "manifest.json"])
@pytest.mark.parametrize(
    "damage", [lambda b: b[:-7], lambda b: b"", lambda b: bytes(len(b)), lambda b: b[:10] + b"((" + b[12:]]
)
def test_a_damaged_entry_is_made_again(folder, cache, name, damage):
    run(folder)
    [file] = cache.rglob(name)
    file.write_bytes(damage(file.read_bytes()))
    np.testing.assert_allclose(run(folder)[0], run(folder, cache=False)[0], atol=1e-6)
    assert_right(folder, 0)


@pytest.mark.parametrize("damage", [lambda b: b[:-1], lambda b: b"", lambda b: b.replace(b"two", b"2wo")])
def test_a_checked_file_is_read_whole_or_not_at_all(cache, damage):
    feature_cache.write_checked(file := cache / "new/file", b"one ", b"two")
    with full_disk(40), pytest.raises(OSError, match="File too large"):
        feature_cache.write_checked(file, bytes(100))
    assert (feature_cache.read_checked(file), list(file.parent.iterdir())) == (b"one two", [file])
    file.write_bytes(damage(file.read_bytes()))
    assert feature_cache.read_checked(file) is None


def test_one_flipped_bit_costs_one_row(folder, cache):
    run(folder)
    [file] = cache.rglob("features.bin")
    content = bytearray(file.read_bytes())
    content[-200] ^= 1
    file.write_bytes(content)
    assert_right(folder, 1)


def test_an_entry_of_a_newer_format_is_left_alone(folder, cache):
    run(folder)
    [file] = cache.rglob("manifest.json")
    file.write_text('{"format": 3}')
    with pytest.warns(UserWarning, match="newer riskzoo"):
        assert_right(folder, N)
    assert file.read_text() == '{"format": 3}'


def test_an_edit_of_the_users_helper_module_gets_fresh_features(folder):
    helper = types.ModuleType("helper")
    for factor in (2, 3):
        exec(f"import torch\nFACTOR = {factor}\ndef pool(x): return torch.flatten(x, 1)", vars(helper))
        assert_right(folder, N, lambda x: helper.pool(x) * helper.FACTOR)
    assert_right(folder, 0, lambda x: helper.pool(x) * helper.FACTOR)


def test_shares_fill_the_cache_between_them(folder):
    images, passes = training_set(folder), []
    for share in (2, 0, 1):
        extractor = Extractor(
            [resolve_encoder(linear_encoder())], precision="fp32", batch_size=4, progress=False
        )
        extractor.fill([images], share, 3)
        passes.append(extractor.forward_passes)
    assert passes == [4, 8, 6]
    assert_right(folder, 0)


def test_pruning_takes_the_old_and_then_the_least_recently_used(folder, cli):
    for seed, days in enumerate((40, 20, 10, 0)):
        known = {entry.path for entry in feature_cache.entries()}
        run(folder, linear_encoder(seed))
        [new] = {entry.path for entry in feature_cache.entries()} - known
        os.utime(new, (time.time() - 86_400 * days,) * 2)
    assert "Deleted 1 " in cli("cache", "--older-than", 30).err
    assert_right(folder, 0, linear_encoder(1))
    size = max(entry.size for entry in feature_cache.entries())
    assert "Deleted 1 " in cli("cache", "--max-size", 2.5 * size / 1e9).err
    assert [run(folder, linear_encoder(seed))[1] for seed in range(4)] == [N, 0, N, 0]
