"""One rule for the outputs of every command, and no work lost to a full disk or a signal."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from riskzoo import evaluate
from riskzoo.evaluate import outputs
from support.disk import full_disk
from support.images import digits, write_folder

NAME = "init_rn18@8"
FIT = f"fit {NAME} --no-finetune --data photos"
DECOMPOSE = f"decompose {NAME} --budgets none --data photos"
pytestmark = pytest.mark.usefixtures("few_penalties")


@pytest.fixture(autouse=True)
def _photos(tmp_path):
    with chdir(tmp_path):
        write_folder(tmp_path / "photos", digits(2, 8))
        labels = {str(file): file.parent.name for file in Path("photos").glob("*/*.png")}
        Path("labels.json").write_text(json.dumps(labels))
        yield


@pytest.fixture
def run(cli):
    return lambda line: cli(*line.split())


def files():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        f"{FIT} --output old.safetensors",
        f"{FIT} --report old.html",
        f"{DECOMPOSE} --plot old.png",
        f"{DECOMPOSE} --confusion old.png",
        f"search {NAME} --data photos --output old.safetensors",
        f"features {NAME} --data photos --output old.npz",
        f"audit {NAME} --data photos --sheet old.png",
        f"suggest {NAME} --pool photos --output old.csv",
        "predict model.safetensors --data photos --scores old.json",
        "export model.safetensors --output old.onnx",
        "results --output old.csv",
        "analyze years --plot old.png",
        "report --output old.html",
    ],
)
def test_a_file_that_exists_is_refused_before_any_work(run, line):
    (old := Path(line.split()[-1])).write_text("mine")
    done = run(line)
    assert (done.status, done.out, old.read_text()) == (2, "", "mine")
    assert re.fullmatch(f"Error: Cannot write '{old}': it exists.* --overwrite .*\n", done.err)


def test_overwrite_replaces_an_earlier_output(run):
    Path("best.csv").write_text("mine")
    assert run("results dino_rn50 --columns family --output best.csv --overwrite").status == 0
    assert Path("best.csv").read_text().startswith("encoder,family\ndino_rn50,")


@pytest.mark.parametrize(
    "line",
    [
        "predict model.safetensors --data labels.json --scores labels.json",
        "predict model.safetensors --data link.json --output photos/../labels.json",
        "fit model.safetensors --data photos",
        f"search {NAME}=model.safetensors --data photos --output model.safetensors",
        f"{DECOMPOSE} --sheet photos/zero/000.png",
        f"audit {NAME} --data labels.json --sheet photos/zero/000.png",
        f"audit {NAME} --data photos --output photos/labels.csv",
        "results --input labels.json --output labels.json",
    ],
)
def test_no_output_replaces_an_input(run, line):
    Path("model.safetensors").write_text("mine")
    Path("photos/labels.csv").write_text("path,label\n")
    Path("link.json").symlink_to("labels.json")
    before, done = files(), run(f"{line} --overwrite")
    assert (done.status, done.out, files()) == (2, "", before)
    assert "this command reads" in done.err


def test_two_outputs_never_share_a_path(run):
    done = run(f"{DECOMPOSE} --plot a.png --sheet photos/../a.png --overwrite")
    assert done.status == 2 and "two outputs" in done.err


def test_a_full_disk_costs_neither_the_result_nor_the_other_outputs(run):
    Path("model.safetensors").write_text("earlier")
    with full_disk(1 << 20):
        done = run(f"{FIT} --with-weights --sheet sheet.png --overwrite")
    assert done.status == 2 and "Result: " in done.out and "Saved" not in done.out
    assert re.match(
        "Error: Cannot write 'model.safetensors': File too large.* again", done.err.splitlines()[-1]
    )
    assert sorted(file.name for file in Path().glob("*.*")) == [
        "labels.json",
        "model.safetensors",
        "sheet.png",
    ]
    assert Path("model.safetensors").read_text() == "earlier"


def test_a_classifier_that_cannot_be_written_is_saved_elsewhere(run, monkeypatch):
    def search_and_lose_the_folder(*arguments, **options):
        Path("out").rmdir()
        return search(*arguments, **options)

    Path("out").mkdir()
    search = evaluate.search_readout
    monkeypatch.setattr(sys.modules[search.__module__], "search_readout", search_and_lose_the_folder)
    done = run(f"search {NAME} --data photos --output out/winner.safetensors --json")
    spare = json.loads(done.out)["file"]
    assert done.status == 2 and f"It is saved as {spare!r} instead" in done.err
    assert list(evaluate.load_classifier(spare).classes) == ["one", "zero"]


def test_checkpoints_outlive_an_output_that_failed():
    cleaned = []
    with pytest.raises(OSError, match=r"'big\.npz'"), full_disk(8), outputs.claiming([], [], overwrite=False):
        outputs.once_delivered(lambda: cleaned.append("failed"))
        outputs.deliver(Path("big.npz"), lambda draft: draft.write_bytes(bytes(9)))
    with outputs.claiming([], [], overwrite=False):
        outputs.once_delivered(lambda: cleaned.append(Path("big.npz").stat().st_size))
        outputs.deliver(Path("big.npz"), lambda draft: draft.write_bytes(bytes(9)))
    assert cleaned == [9]


@pytest.mark.skipif(os.name != "posix", reason="Windows ends a process without a signal")
def test_sigterm_leaves_no_draft():
    code = (
        "import csv, signal; from riskzoo.evaluate.cli.app import main; "
        "csv.writer = lambda *_, **__: signal.raise_signal(signal.SIGTERM); main()"
    )
    before = files()
    done = subprocess.run([sys.executable, "-P", "-c", code, "results", "--output", "best.csv"])
    assert (done.returncode, files()) == (-signal.SIGTERM, before)


def test_a_file_that_appears_during_the_run_is_kept_and_so_is_the_output(tmp_path):
    file = tmp_path / "model.safetensors"
    with (
        pytest.raises(OSError, match="it has appeared") as caught,
        outputs.claiming([file], [], overwrite=False),
    ):
        file.write_text("theirs")
        spare = outputs.deliver(file, lambda draft: draft.write_text("ours"))
    assert (file.read_text(), spare.read_text()) == ("theirs", "ours") and str(spare) in str(caught.value)
