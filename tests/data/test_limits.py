"""Input past each limit is refused, in a process with little memory and time to spare."""

import json
import subprocess
import sys

import pytest
import tifffile

from support.published import pack, png, write

CAPPED = """
import json, resource, sys, warnings
import psutil
from riskzoo.evaluate import InputError
from riskzoo.evaluate.data.sources import read_image
from riskzoo.evaluate.data.load import load_images

warnings.simplefilter("ignore")
load_images(sys.argv[1])
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + (1 << 30), -1))
resource.setrlimit(resource.RLIMIT_CPU, (int(sum(psutil.Process().cpu_times()[:2])) + 20, -1))
for path in sys.argv[2:]:
    try:
        images = load_images(path)["train"]
        print(json.dumps(f"read {len([read_image(images.source, row) for row in images.rows])}"))
    except InputError as error:
        print(json.dumps(str(error)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on memory.")
def test_each_limit_under_a_cap(tmp_path):
    deep, rows = "d/" * 70 + "x.png", "path,label,group\n" + "x.png,a,g\n" * 5000
    laughs = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(10))
    files = {
        "x.png": png(0),
        "y.png": png(1),
        "label.csv": rows + "y.png," + "y" * 1_000_000 + ",g",
        "group.csv": rows + "y.png,a," + "y" * 1_000_000,
        "nested.json": '[{"path": "x.png", "label": ' + "[" * 600 + "]" * 600 + "}]",
        "deeper.json": "[" * 1_000_000,
        "laughs.xml": f'<!DOCTYPE a [<!ENTITY e0 "ha">{laughs}]><annotations>&e10;</annotations>',
        f"folders/{deep}": png(0),
        "stray/a/0.png": png(0),
        "stray/b/0.png": png(1),
        "stray/stats.json": json.dumps({f"run{at}": {f"step{at}": 1} for at in range(50_000)}),
    }
    pack(write(tmp_path, files) / "folders.zip", {deep: png(0)})
    for name in ("film.jpg", "huge.csv"):
        with (tmp_path / name).open("wb") as stream:
            stream.truncate(3 << 30)
    tifffile.imwrite(tmp_path / "deep.tif", shape=(14_000, 14_000), dtype="u2")
    expected = {
        "label.csv": "limit for a label is 2,000",
        "group.csv": "limit for a label is 2,000",
        "nested.json": "limit of 64",
        "deeper.json": "limit of 64",
        "laughs.xml": "not valid XML",
        "folders": "limit of 64",
        "folders.zip": "limit of 64",
        "stray": "read 2",
        "film.jpg": "2 GiB, the limit",
        "huge.csv": "limit of 1 GiB",
        "deep.tif": "limit of 179 million",
    }
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, "stray", *expected], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for text, line in zip(expected.values(), done.stdout.splitlines(), strict=True):
        assert text in line
