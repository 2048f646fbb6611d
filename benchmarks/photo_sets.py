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


def reading(folder, name):
    """The `data` and options of one set. PACS has seven classes, and elpv its four grades as classes."""
    if name == "elpv":
        return {"data": Path(folder, name, "labels.csv"), "label_column": 2, "label_type": "classes"}
    return {"data": Path(folder, name), "env_folders": name == "pacs"}


def load(folder, name, **options):
    """The Task of one set."""
    return load_task(**reading(folder, name), **options)


def labelled_files(folder, name):
    """Each of a set's files with its class, whatever its split."""
    parts = load(folder, name, testing="as given", groups="none").splits.values()
    return [
        (Path(each.source.files[row]).resolve(), f"class {label}")
        for each in parts
        for row, label in zip(each.rows, each.labels, strict=True)
    ]


def pooled_features(folder, name, encoder):
    """An encoder's features of all of a set's images, whatever their split, and their class codes."""
    parts = evaluate.extract_features(encoder, **reading(folder, name), progress=False).values()
    X, labels = (np.concatenate([getattr(part, field) for part in parts]) for field in ("values", "labels"))
    return X, np.unique(labels, return_inverse=True)[1]
