"""The peak memory and CPU time of `riskzoo audit` and `riskzoo predict` on 100,000 image files (Linux).

python benchmarks/audit_memory.py
"""

import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from harness import COMMAND, FASHION_MNIST

from riskzoo import evaluate
from riskzoo.evaluate.data.load import load_images

IMAGES, ENCODER = 100_000, "sup_rn18_a1@32"


def measure(line):
    command = [sys.executable, "-c", COMMAND, *line.split(), "--quiet"]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    print(
        f"{line}: {usage.ru_maxrss * 1024 / 1e9:.2f} GB, {usage.ru_utime + usage.ru_stime:.0f} CPU s",
        flush=True,
    )


def main():
    train = load_images(FASHION_MNIST)["train"]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["RISKZOO_CACHE"] = str(Path(folder, "cache"))
        for number in range(IMAGES):
            turns, row = divmod(number, len(train))
            for name in ("all", "some")[: 1 + (number < 1_000)]:
                (parent := Path(name, str(train.labels[row]))).mkdir(parents=True, exist_ok=True)
                train.source.picture(row).rotate(90 * turns).save(parent / f"{number}.jpg", quality=90)
        evaluate.decompose(ENCODER, "some", budgets=(), progress=False).classifier.save("model.safetensors")
        measure(f"audit {ENCODER} --data all --output audit.csv --sheet audit.png")
        for name in ("some", "all"):
            measure(f"predict model.safetensors --data {name} --csv")


if __name__ == "__main__":
    main()
