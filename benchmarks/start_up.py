"""How long the commands that need no model take to answer: the median of seven runs.

python benchmarks/start_up.py
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

RESULTS = f"""
import time, pandas, torch
start = time.perf_counter()
torch.hub.load({str(Path(__file__).resolve().parents[1])!r}, "results_df", source="local")
print(time.perf_counter() - start)
"""


def seconds(command, status):
    start = time.perf_counter()
    assert subprocess.run(command, check=False, capture_output=True).returncode == status
    return time.perf_counter() - start


def show(job, *command, status=0):
    print(f"{job}: {statistics.median(seconds(command, status) for _ in range(7)):.2f} s")


if __name__ == "__main__":
    riskzoo = Path(sys.executable).with_name("riskzoo")
    show("riskzoo --help", riskzoo, "--help")
    show("riskzoo list", riskzoo, "list")
    show("refusing a misspelt name", riskzoo, "decompose", "dino_rn5", "--data", ".", status=2)
    show("importing torch", sys.executable, "-c", "import torch")
    runs = (subprocess.check_output([sys.executable, "-P", "-c", RESULTS]) for _ in range(7))
    print(f"results_df through the hub: {statistics.median(map(float, runs)):.2f} s")
