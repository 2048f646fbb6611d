"""What a user waits for on the clothing photos, from the start of the process.

    python benchmarks/waits.py PHOTOS [rerun] [select] [--data LABEL_FILE]

`rerun` repeats a `decompose` whose features are cached, and then adds ten images. `select` ranks twelve
candidates at 224 pixels with an empty cache, and sets its time and its winner beside those of a run
without halving. `--data` takes the place of the photos in `select`.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from harness import COMMAND, python, timed
from PIL import Image, ImageOps

# The size of the images does not matter to a run that finds their features cached.
CACHED = ("dinov2_vits14@56", "sup_rn18_a1@32", "init_rn18@32")
READOUTS = ("cls", "avg", "cls+avg", "4xcls")
CANDIDATES = (
    *("sup_rn18_a1", "init_rn18", "sup_rn50_a1", "init_rn50"),
    *(f"{name}:{readout}" for name in ("dinov2_vits14", "init_vits16") for readout in READOUTS),
)


def riskzoo(cache, *arguments):
    """What the command prints as JSON, and its seconds."""
    text, seconds = timed(python, COMMAND, *arguments, "--json", RISKZOO_CACHE=cache)
    return json.loads(text), seconds


def rerun(clothing, scratch):
    photos = shutil.copytree(clothing, scratch / "clothing")
    runs = [riskzoo(scratch / "cache", "decompose", *CACHED, "--data", photos)[1] for _ in range(4)]
    print(f"A cached decompose: {min(runs[1:]):.0f} s", flush=True)
    for file in sorted(photos.glob("train/*/*"))[:10]:
        ImageOps.mirror(Image.open(file)).save(file.with_stem(f"{file.stem}-mirrored"))
    ranked, _ = riskzoo(scratch / "cache", "select", CACHED[1], "--data", photos)
    print(f"With ten images added, {ranked[0]['forward_passes']} go through the encoder.")


def select(data, scratch):
    runs = {
        way: riskzoo(scratch / way, "select", *CANDIDATES, "--data", data, "--all-images", f"--{way}")
        for way in ("halving", "no-halving")
    }
    errors = {row["encoder"]: row["expected_error"] for row in runs["no-halving"][0]}
    for way, (ranked, seconds) in runs.items():
        winner = ranked[0]["encoder"]
        print(f"select with {way}: {seconds:.0f} s. {winner} wins, with an error of {errors[winner]:.1f}.")
    print(f"The lowest held-out error of the {len(errors)} is {min(errors.values()):.1f}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("jobs", nargs="*", default=["rerun", "select"])
    parser.add_argument("--data", type=Path)
    options = parser.parse_args()
    clothing = options.photos / "clothing"
    for job, data in ((rerun, clothing), (select, options.data or clothing)):
        if job.__name__ in options.jobs:
            with tempfile.TemporaryDirectory() as folder:
                job(data, Path(folder))
