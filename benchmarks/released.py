"""Release 0.1.0, checked out beside this one, as the peer of the benchmarks that compare the two."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

COMMIT = "4a40b02"
ROOT = Path(__file__).resolve().parents[1]
COMMAND = "from riskzoo.evaluate.cli.app import main; main()"


@cache
def _folder():
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    archive = subprocess.check_output(["git", "archive", "--prefix=riskzoo/", COMMIT], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder], check=True)
    return folder


def python(code, *arguments, released=False, check=True, **variables):
    """What this code prints in a new process, with this checkout's riskzoo or with the `released` one."""
    if released:
        variables["PYTHONPATH"] = _folder()
    return subprocess.run(
        [sys.executable, "-P", "-c", code, *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in variables.items()},
        stdout=subprocess.PIPE,
        check=check,
        text=True,
    ).stdout
