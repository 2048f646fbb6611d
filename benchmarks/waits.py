"""What a user waits for on the clothing photos, beside release 0.1.0, from the start of the process.

    python benchmarks/waits.py PHOTOS [rerun] [select]

`rerun` repeats a `decompose` whose features are cached, and then adds ten images. `select` ranks twelve
candidates at 224 pixels with an empty cache, and tests its winner beside that of a run without halving.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from harness import report, timed
from PIL import Image, ImageOps
from released import COMMAND, python

# The size of the images does not matter to a run that finds their features cached.
CACHED = ("dinov2_vits14@56", "sup_rn18_a1@32", "init_rn18@32")
READOUTS = ("cls", "avg", "cls+avg", "4xcls")
CANDIDATES = (
    *("sup_rn18_a1", "init_rn18", "sup_rn50_a1", "init_rn50"),
    *(f"{name}:{readout}" for name in ("dinov2_vits14", "init_vits16") for readout in READOUTS),
)


def riskzoo(cache, *arguments, released=False):
    """What the command prints as JSON, and its seconds."""
    text, seconds = timed(python, COMMAND, *arguments, "--json", released=released, RISKZOO_CACHE=cache)
    return json.loads(text), seconds


def rerun(clothing, scratch):
    photos = shutil.copytree(clothing, scratch / "clothing")
    arguments, seconds = ("decompose", *CACHED, "--data", photos), {}
    for released in (False, True):
        runs = [riskzoo(scratch / str(released), *arguments, released=released)[1] for _ in range(4)]
        seconds[released] = min(runs[1:])
    report("A cached decompose", seconds[False], "release 0.1.0", seconds[True])
    for file in sorted(photos.glob("train/*/*"))[:10]:
        ImageOps.mirror(Image.open(file)).save(file.with_stem(f"{file.stem}-mirrored"))
    ranked, _ = riskzoo(scratch / "False", "select", CACHED[1], "--data", photos)
    print(f"With ten images added, {ranked[0]['forward_passes']} go through the encoder.")


def select(clothing, scratch):
    (ours, seconds), (theirs, their_seconds) = (
        riskzoo(scratch / str(released), "select", *CANDIDATES, "--data", clothing, released=released)
        for released in (False, True)
    )
    report(f"select among {len(CANDIDATES)}", seconds, "release 0.1.0", their_seconds)
    cache = scratch / "False"
    exhaustive, _ = riskzoo(cache, "select", *CANDIDATES, "--data", clothing, "--no-halving")
    for way, ranked in {"riskzoo": ours, "release 0.1.0": theirs, "--no-halving": exhaustive}.items():
        winner = ranked[0]["encoder"]
        print(f"{way} picks {winner}:", flush=True)
        print(python(COMMAND, "decompose", winner, "--data", clothing, RISKZOO_CACHE=cache))


if __name__ == "__main__":
    for job in (rerun, select):
        if job.__name__ in (sys.argv[2:] or [job.__name__]):
            with tempfile.TemporaryDirectory() as folder:
                job(Path(sys.argv[1], "clothing"), Path(folder))
