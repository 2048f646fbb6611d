"""Features as one `.npz` file, which `decompose --features` and NumPy read."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..data.npz import write_npz
from .extract import Features, Origin


def save_features(path: Path, encoder: str, splits: Mapping[str, Features]) -> None:
    """Write each split's `<split>_features`, `_paths` and any `_labels` and `_groups`; and a JSON `origin`."""
    arrays: dict[str, Any] = {}
    for split, features in splits.items():
        arrays |= {f"{split}_features": features.values, f"{split}_paths": features.paths}
        if features.labels is not None:
            arrays[f"{split}_labels"] = features.labels
        if features.groups is not None:
            arrays[f"{split}_groups"] = np.array(features.groups.tolist())
        arrays["origin"] = json.dumps({"encoder": encoder, **vars(features.origin)})
    write_npz(path, arrays)


def read_origin(path: Path) -> Origin:
    """What made the features in a file of `save_features`; nothing is known of any other file's."""
    with np.load(path) as file, suppress(KeyError, ValueError, TypeError):
        stated = json.loads(file["origin"].item())
        return Origin(**{name: stated[name] for name in vars(Origin()) if name in stated})
    return Origin()
