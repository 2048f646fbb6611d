"""Plant faults in the numerical code, one at a time and in a copy, and expect a failing test for each.

make test-faults
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]

# The file under evaluate/, the right text, the wrong text, and the tests that should notice.
FAULTS = [
    ("probe/solver.py", "(axes.variances), (0, 1))", "(axes.variances), (0, 1), value=1)", "probe"),
    ("probe/solver.py", "TOLERANCE = 5e-4", "TOLERANCE = 5e-2", "probe"),
    ("probe/tuning.py", "l2 * kept.shape[2] / n", "l2", "probe/test_tuning.py"),
    ("probe/axes.py", "(X, y), counted)", "(X, y))", "probe/test_tuning.py"),
    ("probe/tuning.py", "tune(rows.take(kept), rng)", "tune(rows, rng)", "risk/test_decomposition.py"),
    ("risk/components.py", "k**2 / 4", "k**2 / 2", "risk/test_components.py"),
    ("risk/statistics.py", "within /= n * (k - 1)", "within /= n * k", "risk/test_statistics.py"),
    ("evidence/exact.py", "** 2 / penalty).sum()", "** 2).sum()", "selection/test_evidence.py"),
    ("evidence/kernels.py", "weight_var * var / 2", "weight_var * var", "selection/test_evidence.py"),
    ("speed/runs.py", "newest_first @ gamma", "newest_first[::-1] @ gamma", "selection/test_speed.py"),
    (
        "causal/residuals.py",
        "2 * (len(own.count) - 1)",
        "2 * len(own.count)",
        "invariance/test_icp.py",
    ),
]


def is_caught(file, right, wrong, tests):
    with tempfile.TemporaryDirectory() as scratch:
        for folder in ("zoo", "metadata", "evaluate"):
            shutil.copytree(ROOT / folder, Path(scratch, "riskzoo", folder))
        # A regular package is found before the installed namespace.
        Path(scratch, "riskzoo/__init__.py").touch()
        source = (target := Path(scratch, "riskzoo/evaluate", file)).read_text()
        if source.count(right) != 1:
            sys.exit(f"{file} must hold {right!r} exactly once.")
        target.write_text(source.replace(right, wrong))
        command = [sys.executable, "-P", "-m", "pytest", "-xq", "--tb=no", f"tests/{tests}"]
        done = subprocess.run(
            command, cwd=ROOT, env=os.environ | {"PYTHONPATH": scratch}, capture_output=True, text=True
        )
    failed = [line.split()[1] for line in done.stdout.splitlines() if line.startswith("FAILED")]
    print(f"{file}: {wrong!r}: {failed[0] if failed else 'NOT CAUGHT'}", flush=True)
    return bool(failed)


if __name__ == "__main__":
    missed = [fault for fault in FAULTS if not is_caught(*fault)]
    sys.exit(bool(missed))
