import io
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("riskzoo", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("riskzoo")


@pytest.fixture(scope="session", autouse=True)
def _session_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RISKZOO_CACHE", str(tmp_path_factory.mktemp("session-cache")))
        yield


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """An empty riskzoo cache for each test. Hugging Face's own cache stays shared."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("RISKZOO_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session", autouse=True)
def _publishers_crop():
    """Choosing the framing costs two more passes, which would double the time of most tests."""
    from riskzoo.evaluate import framing

    with pytest.MonkeyPatch.context() as patch:
        usual = framing.FEWEST_ROWS
        patch.setattr(framing, "FEWEST_ROWS", float("inf"))
        yield usual


@pytest.fixture
def chooses_framing(_publishers_crop, monkeypatch):
    """Let the labels choose the framing, as they do for a user."""
    monkeypatch.setattr("riskzoo.evaluate.framing.FEWEST_ROWS", _publishers_crop)


@pytest.fixture
def few_penalties(monkeypatch):
    """Tune probes on two penalties, for tests of what surrounds them. More would repeat the same steps."""
    monkeypatch.setattr("riskzoo.evaluate.probe.tuning.PENALTIES", np.array([1.0, 1e-2]))


@pytest.fixture(scope="session")
def cli():
    """Run the command in this process: `cli("list", "--json")` has `.status`, `.out` and `.err`."""
    from riskzoo.evaluate.cli.app import main

    def run(*args):
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        return SimpleNamespace(status=stop.value.code, out=out.getvalue(), err=err.getvalue())

    return run
