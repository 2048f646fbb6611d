"""Every command on images takes the same route, and so meets each fault in the same way."""

import json
import os
import subprocess
import sys
from contextlib import chdir
from dataclasses import dataclass, replace

import numpy as np
import pytest
from PIL import Image

from riskzoo import evaluate
from riskzoo.evaluate import InputError
from riskzoo.evaluate.features.network import Network
from support.images import digits, linear_encoder, write_folder

GOOD, BAD = "init_rn18@8", "init_rn18:bogus@8"


@dataclass(frozen=True)
class Command:
    name: str
    output: tuple[str, str] | None = None  # The option that names it, and a name that would do.
    takes_several: bool = True
    extra: str = ""

    def __call__(self, cli, *args, output=None):
        written = [self.output[0], output or self.output[1], "--overwrite"] if self.output else []
        return cli(self.name, *args, *written, *self.extra.split(), "--data", "sites", "--json")


COMMANDS = [
    Command("decompose", ("--plot", "plot.png"), extra="--budgets none"),
    Command("select"),
    Command("invariance"),
    Command("search", ("--output", "winner.safetensors"), takes_several=False),
    Command("regenerate", ("--root", "records"), extra="--dataset sites --budgets none --view-images 0"),
    Command("features", ("--output", "features.npz"), takes_several=False),
    Command("fit", ("--output", "model.safetensors"), takes_several=False, extra="--no-finetune"),
    Command("audit", ("--output", "review.csv"), takes_several=False),
]
every_command = pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)


@pytest.fixture(autouse=True)
def sites(tmp_path):
    for number, site in enumerate(("east", "north", "south")):
        write_folder(tmp_path / "sites" / site, digits(2, 8, skip=8 * number))
    with chdir(tmp_path):
        yield tmp_path / "sites"


@every_command
@pytest.mark.usefixtures("few_penalties")
@pytest.mark.parametrize(
    "fault", ["bad encoder", "unreadable image", "environment folders", "unwritable output"]
)
def test_every_command_meets_a_fault_alike(command, fault, cli, sites, monkeypatch):
    if fault == "bad encoder":
        done = command(cli, BAD, *[GOOD] * command.takes_several, "--env-folders")
        assert done.status == 2 and done.err.count("init_rn18 has no read-out 'bogus'") == 1
        if command.takes_several:
            [good] = [row for row in json.loads(done.out) if row["encoder"] == GOOD]
            assert {good.get(figure) for figure in ("risk", "score", "worst_error")} != {None}
            assert f"Error ({BAD}): " in done.err
    elif fault == "unreadable image":
        (sites / "north/one/bad.png").write_bytes(b"no picture")
        everything = ["--all-images"] * (command.name == "select")
        done = command(cli, GOOD, *["init_rn18@9"] * command.takes_several, "--env-folders", *everything)
        assert (done.status, done.out, done.err.count("north/one/bad.png")) == (2, "", 1)
        done = command(cli, GOOD, "--env-folders", "--skip-unreadable")
        assert done.status == 0 and "Skipped 1 unreadable" in done.err
    elif fault == "environment folders":
        done = command(cli, GOOD, "--env-folders")
        assert done.status == 0 and "2 classes: 'one', 'zero'" in done.err and "Warning" not in done.err
        if command.name != "invariance":  # For which the flag is implied.
            done = command(cli, GOOD)
            assert done.status == 2 and "pass --env-folders" in done.err and "--no-env-folders" in done.err
    else:
        monkeypatch.setattr(Network, "__init__", None)
        (sites.parent / "file").touch()
        for output in ["file/" + command.output[1], "x" * 300 + command.output[1]] if command.output else []:
            done = command(cli, GOOD, "--env-folders", output=output)
            assert (done.status, done.out, len(done.err.splitlines())) == (2, "", 1)
            assert done.err.startswith("Error: Cannot write")


@every_command
@pytest.mark.usefixtures("few_penalties")
def test_every_command_can_be_quiet_and_leave_no_cache(command, cli, cache):
    done = command(cli, GOOD, "--env-folders", "--quiet", "--no-cache")
    assert (done.status, done.err, list(cache.glob("features/[!.]*"))) == (0, "", [])
    assert cli(command.name, "--version").out == cli("--version").out != ""


@pytest.mark.parametrize(
    "closing", ["its reader has gone", pytest.param("it was never open", marks=pytest.mark.slow)]
)
def test_a_closed_standard_error_loses_nothing(closing, tmp_path):
    code = "from riskzoo.evaluate.cli.app import main; main()"
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [
            sys.executable,
            "-P",
            "-c",
            code,
            "features",
            GOOD,
            "--data",
            "sites",
            "--output",
            "f.npz",
            "--json",
        ],
        stdout=subprocess.PIPE,
        stderr=writer,
        preexec_fn=(lambda: os.close(2)) if "never" in closing else None,
    )
    assert (done.returncode, json.loads(done.stdout)[0]["rows"], (tmp_path / "f.npz").exists()) == (
        0,
        48,
        True,
    )


@pytest.fixture(scope="module")
def hard():
    """Digits under so much noise that the error changes with the split and with the penalty."""
    rng = np.random.default_rng(0)
    noisy = [(np.asarray(picture) + rng.normal(0, 120, (8, 8)), label) for picture, label in digits(5, 40)]
    return [(Image.fromarray(pixels.clip(0, 255).astype("u1")), label) for pixels, label in noisy]


def test_the_risk_is_that_of_the_classifier_on_the_test_images(hard, tmp_path):
    photos, risks = write_folder(tmp_path / "photos", hard), set()
    for seed in range(10):
        result = evaluate.decompose(GOOD, data=photos, seed=seed, budgets=(), progress=False)
        tested = [(Image.open(photos / path), path.partition("/")[0]) for path in result.predictions["path"]]
        result.classifier.save(tmp_path / "model.safetensors")
        for classifier in (result.classifier, evaluate.load_classifier("model.safetensors"))[
            : 1 + (seed < 2)
        ]:
            labels = classifier.predict([picture for picture, _ in tested], progress=False)["label"]
            assert 100 * np.mean(labels != [truth for _, truth in tested]) == pytest.approx(result.risk)
        risks.add(result.risk)
    assert len(risks) > 3


def test_search_and_decompose_tune_the_same_probe(hard):
    for seed in range(6):
        options = {"data": hard, "seed": seed, "progress": False}
        search = evaluate.search_readout(GOOD, **options)
        found = evaluate.decompose({"plain": GOOD, "winner": search.classifier}, budgets=(), **options)
        assert (search.default_risk, search.risk) == (found["plain"].risk, found["winner"].risk)
        assert search.classifier.head.probe.l2 == found["winner"].provenance.penalties["test"]


def test_decompose_takes_several_encoders_and_a_failure_costs_only_its_own(hard):
    with pytest.warns(evaluate.FailureWarning, match="bogus@8 is left out"):
        found = evaluate.decompose(["init_rn1?", BAD, linear_encoder()], hard, image_size=8, budgets=())
    assert list(found) == [GOOD, "Sequential"]
    alone = evaluate.decompose(GOOD, hard, budgets=())
    assert replace(found[GOOD], advice=alone.advice) == alone
    assert list(evaluate.decompose("init_rn1?@8", hard, budgets=())) == [GOOD]


@pytest.mark.parametrize(
    "function", ["decompose", "select", "invariance", "search_readout", "extract_features"]
)
def test_every_function_refuses_the_same_mistakes_before_any_work(function, monkeypatch):
    monkeypatch.setattr(Network, "__init__", None)
    mistakes = [{"precison": "fp32"}, {"batch_size": -1}, {"image_size": 0}, {"device": "abacus"}]
    for mistake in mistakes + [{"seed": -1}] * (function != "extract_features"):
        with pytest.raises(InputError, match=next(iter(mistake))):
            getattr(evaluate, function)(GOOD, data="sites", **mistake)
    with pytest.raises(InputError, match=r"No encoder was given|takes an encoder's name"):
        getattr(evaluate, function)({}, data="sites")


@pytest.mark.parametrize(
    "slip", ["dino_rn5 --data sites", "init_rn18 --data nowhere", "init_rn18 --data sites --precision fp8"]
)
def test_a_slip_is_refused_before_torch_is_imported(slip):
    code = "import sys; sys.modules['torch'] = None; from riskzoo.evaluate.cli.app import main; main()"
    done = subprocess.run([sys.executable, "-P", "-c", code, "decompose", *slip.split()], capture_output=True)
    assert (done.returncode, done.stderr[:7], done.stderr.count(b"\n")) == (2, b"Error: ", 1)
