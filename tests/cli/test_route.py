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
    data_flag: str = "--data"

    def __call__(self, cli, *args, output=None, data="sites"):
        written = [self.output[0], output or self.output[1], "--overwrite"] if self.output else []
        if self.name == "predict":
            args = [classifier_on(each) if each.startswith("init_") else each for each in args]
        return cli(self.name, *args, *written, *self.extra.split(), self.data_flag, data, "--json")

    def __str__(self):
        return self.name + " alone" * (self.name == "fit" and not self.takes_several)


def classifier_on(encoder):
    """The file of a classifier that has learnt from other images, and that names this encoder."""
    made = evaluate.fit(GOOD, digits(2, 5, skip=100), finetune=False, progress=False, cache=False)
    readout = "bogus" if encoder == BAD else made.facts.readout
    replace(made, facts=replace(made.facts, readout=readout)).save("given.safetensors")
    return "given.safetensors"


COMMANDS = [
    Command("decompose", ("--plot", "plot.png"), extra="--budgets none"),
    Command("select"),
    Command("invariance"),
    Command("search", ("--output", "winner.safetensors"), takes_several=False),
    Command("regenerate", ("--root", "records"), extra="--dataset sites --budgets none --view-images 0"),
    Command("features", ("--output", "features.npz"), takes_several=False),
    Command("fit", ("--output", "model.safetensors"), takes_several=False, extra="--no-finetune"),
    Command("fit", ("--output", "model.safetensors"), extra="init_rn18@10 --no-finetune"),
    Command("audit", ("--output", "review.csv"), takes_several=False),
    Command("suggest", ("--output", "next.csv"), takes_several=False, extra="--count 5", data_flag="--pool"),
    Command("predict", ("--output", "labels.csv"), takes_several=False),
]
every_command = pytest.mark.parametrize("command", COMMANDS, ids=str)


@pytest.fixture(autouse=True)
def sites(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "riskzoo.evaluate.learners.attention._MOST_STEPS", 3
    )  # No test here needs a good head.
    for number, site in enumerate(("east", "north", "south")):
        write_folder(tmp_path / "sites" / site, digits(2, 8, skip=8 * number))
    with chdir(tmp_path):
        yield tmp_path / "sites"


@every_command
@pytest.mark.usefixtures("few_penalties")
@pytest.mark.parametrize(
    "fault", ["bad encoder", "unreadable image", "environment folders", "unwritable output"]
)
def test_every_command_meets_a_fault_alike(command, fault, cli, sites, cache):
    if fault == "bad encoder":
        done = command(cli, BAD, *[GOOD] * command.takes_several, "--env-folders")
        assert done.status == 2 and done.err.count("init_rn18 has no read-out 'bogus'") == 1
        if command.takes_several and command.name == "fit":
            assert f"Error ({BAD}): " in done.err and evaluate.load_classifier("model.safetensors").classes
        elif command.takes_several:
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
        assert done.status == 0 and "Warning" not in done.err
        if command.name == "predict":
            assert {row["truth"] for row in json.loads(done.out)} == {"one", "zero"}
        elif command.name != "suggest":  # Its pool has no labels.
            assert "2 classes: 'one', 'zero'" in done.err
        if command.name not in ("invariance", "predict", "suggest"):  # These need no choice of classes.
            done = command(cli, GOOD)
            assert done.status == 2 and "pass --env-folders" in done.err and "--no-env-folders" in done.err
    else:
        (sites.parent / "file").touch()
        for output in ["file/" + command.output[1], "x" * 300 + command.output[1]] if command.output else []:
            done = command(cli, GOOD, "--env-folders", output=output)
            assert (done.status, done.out, len(done.err.splitlines())) == (2, "", 1)
            assert done.err.startswith("Error: Cannot write")
        assert not list(cache.glob("features/[!.]*"))


@pytest.fixture
def patients(tmp_path):
    """Four photos of each of 48 patients at three sites. They look alike, and the labels mean nothing."""
    rng, lines = np.random.default_rng(0), ["path,label,env,whose"]
    (tmp_path / "photos").mkdir()
    for patient in range(48):
        skin = rng.integers(40, 215, (8, 8, 3))
        for name in (f"photos/{rng.integers(1 << 60):x}.png" for _ in range(4)):
            Image.fromarray((skin + rng.integers(-25, 25, skin.shape)).astype("u1")).save(tmp_path / name)
            lines.append(f"{name},{('one', 'zero')[patient % 2]},site{patient % 3},P{patient}")
    (tmp_path / "patients.csv").write_text("\n".join(lines))
    return "patients.csv"


def error_of(command, cli, data, *options):
    """The error that a command reports, or that its output leads to."""
    by = ["--by", "probe"] * (command.name == "select")
    done = command(cli, GOOD, *by, *options, data=data)
    assert done.status == 0, done.err
    if command.name == "features":
        done = cli("decompose", "--features", "features.npz", "--budgets", "none", "--json")
    found = json.loads(done.out)
    if command.name == "audit":
        return 100 * np.mean([row["suggested"] != row["label"] or row["score"] > 0.4 for row in found])
    found = found[0] if isinstance(found, list) else found
    return next(found[key] for key in ("risk", "error", "score", "in_distribution_error") if key in found)


@pytest.mark.parametrize(
    "command", [each for each in COMMANDS if each.name not in ("predict", "suggest")], ids=str
)
def test_every_command_keeps_related_images_together_unasked(command, cli, patients):
    assert error_of(command, cli, patients, "--group", "none") < 20
    assert error_of(command, cli, patients) > 30


@every_command
@pytest.mark.usefixtures("few_penalties")
def test_every_command_can_be_quiet_and_leave_no_cache(command, cli, cache):
    done = command(cli, GOOD, "--env-folders", "--quiet", "--no-cache")
    # Beside its JSON, predict has only standard error for its scores.
    chatter = done.err.partition("Wrote the labels")[0]
    assert (done.status, chatter, list(cache.glob("features/[!.]*"))) == (0, "", [])
    assert cli(command.name, "--version").out == cli("--version").out != ""


@pytest.mark.parametrize(
    "closing", ["its reader has gone", pytest.param("it was never open", marks=pytest.mark.slow)]
)
def test_a_closed_standard_error_loses_nothing(closing, tmp_path):
    code = "from riskzoo.evaluate.cli.app import main; main()"
    reader, writer = os.pipe()
    os.close(reader)
    line = f"features {GOOD} --data sites --env-folders --output f.npz --json"
    done = subprocess.run(
        [sys.executable, "-P", "-c", code, *line.split()],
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
    risks = set()
    for seed in range(6):
        order = np.random.default_rng(seed).permutation(len(hard))
        train, test = ([hard[row] for row in rows] for rows in (order[50:], order[:50]))
        result = evaluate.decompose(GOOD, train, test, seed=seed, budgets=(), progress=False)
        result.classifier.save(tmp_path / "model.safetensors")
        for classifier in (result.classifier, evaluate.load_classifier("model.safetensors")):
            labels = classifier.predict([picture for picture, _ in test], progress=False)["label"]
            assert 100 * np.mean(labels != [truth for _, truth in test]) == pytest.approx(result.risk)
        risks.add(result.risk)
    assert len(risks) > 3


def test_search_and_decompose_tune_the_same_probe(hard):
    for seed in range(6):
        options = {"data": hard, "seed": seed, "progress": False}
        search = evaluate.search_readout(GOOD, **options)
        found = evaluate.decompose({"plain": GOOD, "winner": search.classifier}, budgets=(), **options)
        assert (search.default_risk, search.risk) == (found["plain"].risk, found["winner"].risk)
        assert search.classifier.head.settings["l2"] == found["winner"].provenance.penalties["test"]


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
