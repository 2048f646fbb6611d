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
    ("probe/solver.py", "like(variances), (0, 1))", "like(variances), (0, 1), value=1)", "probe"),
    ("probe/solver.py", "TOLERANCE = 5e-4", "TOLERANCE = 5e-2", "probe"),
    ("probe/tuning.py", "penalty * held_out.n_fit / rows.shape[1]", "penalty", "probe/test_tuning.py"),
    (
        "probe/axes.py",
        "[self.rotated], theta, curvature, self.weights,",
        "[self.rotated], theta, curvature,",
        "probe/test_tuning.py",
    ),
    ("probe/ridge.py", "total - self._moments(fold) if len(fold) else total", "total", "probe/test_ridge.py"),
    ("judge/held_out.py", "np.delete(labels.rows, held)", "labels.rows", "probe/test_judge.py"),
    ("judge/held_out.py", "labels.take(kept).weights * len(labels)", "len(labels)", "probe/test_judge.py"),
    ("judge/rates.py", "k**2 / 4", "k**2 / 2", "risk/test_components.py"),
    (
        "data/labels.py",
        "fold_numbers(strata, units,",
        "fold_numbers(strata, self.rows,",
        "probe/test_judge.py",
    ),
    ("data/task.py", "may_go & ~np.isin(self.train.marks, learnt)", "may_go", "search/test_targets.py"),
    ("data/task.py", "if not is_seen.any():", "if True:", "search/test_targets.py"),
    (
        "targets/tags.py",
        "np.maximum(f1.max(axis=0) / 2,",
        "np.maximum(0.5,",
        "probe/test_judge.py",
    ),
    (
        "targets/number.py",
        "math.ceil(COVERAGE * (len(y) + 1))",
        "math.ceil(0.8 * (len(y) + 1))",
        "probe/test_judge.py",
    ),
    ("selection/scores.py", "_TRUSTED_SHARE = 0.9", "_TRUSTED_SHARE = 0.0", "selection/test_targets.py"),
    ("risk/statistics.py", "within /= n * (k - 1)", "within /= n * k", "risk/test_statistics.py"),
    ("selection/evidence/exact.py", "** 2 / penalty).sum()", "** 2).sum()", "selection/test_evidence.py"),
    (
        "selection/evidence/kernels.py",
        "weight_var * var / 2",
        "weight_var * var",
        "selection/test_evidence.py",
    ),
    (
        "selection/training_speed/runs.py",
        "newest_first @ gamma",
        "newest_first[::-1] @ gamma",
        "selection/test_speed.py",
    ),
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
