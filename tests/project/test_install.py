"""riskzoo works when it is installed, away from the checkout. Its dependencies come from this environment."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from support import ROOT


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.weights
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_outside_the_checkout(source, tmp_path):
    run("git", "clone", ROOT, "clone", cwd=tmp_path)
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", "clone", cwd=tmp_path)
        [target] = (tmp_path / "dist").glob("*.whl")
    else:
        target = f"git+{(tmp_path / 'clone').as_uri()}"
    venv.create(tmp_path / "env")
    python = tmp_path / "env/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", target, cwd=tmp_path)
    shutil.rmtree(tmp_path / "clone")
    # A folder named in a .pth file is searched, but its own .pth files, and so the checkout, are not.
    [packages] = (tmp_path / "env").glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib") + os.linesep)

    location = run(python, "-c", "from riskzoo import zoo; print(zoo.__file__)", cwd=tmp_path)
    assert Path(location.strip()).is_relative_to(packages)
    command = python.with_name("riskzoo")
    assert [
        result["risk"] < 10 for result in json.loads(run(command, "demo", "--digits", "--json", cwd=tmp_path))
    ] == [True] * 3
    assert len(json.loads(run(command, "results", "--dataset", "clothing", "--json", cwd=tmp_path))) >= 6
    run(command, "report", "--output", "page.html", cwd=tmp_path)
