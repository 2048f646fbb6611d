"""The photographs that the benchmarks share. docs/benchmarks/data.md says where they come from.

Each set is a subfolder of the folder that a benchmark is given.
"""

from pathlib import Path

import numpy as np

from riskzoo import evaluate
from riskzoo.evaluate.data.task import load_task

PHOTO_SETS = ("clothing", "signs", "pacs", "elpv")
CANDIDATES = (
    "dinov2_vits14@112",
    "dinov2_vits14:cls+avg@112",
    "dinov2_vits14:avg@112",
    "dinov2_vits14@56",
    "sup_rn18_a1@112",
    "sup_rn18_a1@64",
    "sup_rn50_a1@112",
    "init_rn18@64",
)


def load(folder, name, **options):
    """The Task of one set. PACS is read by its seven classes, with its domains as environments."""
    return load_task(Path(folder, name), env_folders=name == "pacs", **options)


def pooled_features(folder, name, encoder):
    """An encoder's features of all of a set's images, whatever their split, and their labels."""
    parts = evaluate.extract_features(encoder, Path(folder, name), env_folders=name == "pacs", progress=False)
    return tuple(
        np.concatenate([getattr(p, field) for p in parts.values()]) for field in ("values", "labels")
    )
