"""Features as one `.npz` file, which `decompose --features` and NumPy read."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..data.labels import Labels
from ..data.npz import write_npz
from ..errors import InputError
from .extract import Features, Origin


def save_features(path: Path, encoder: str, splits: Mapping[str, Features], label_type: str | None) -> None:
    """Write each split's features, paths, labels and groups, with the `label_type` and a JSON `origin`."""
    arrays: dict[str, Any] = {}
    for split, features in splits.items():
        arrays |= {f"{split}_features": features.values, f"{split}_paths": features.paths}
        if features.labels is not None:
            arrays[f"{split}_labels"] = features.labels
        if features.groups is not None:
            arrays[f"{split}_groups"] = np.array(features.groups.tolist())
        arrays["origin"] = json.dumps({"encoder": encoder, **vars(features.origin)})
    if (train := next(iter(splits.values())).images).labels is not None:
        with suppress(InputError):  # Whoever needs the labels says what is wrong with them.
            labels = Labels.of(train.labels, label_type=label_type, column=train.label_column)
            arrays["label_type"] = labels.target.kind
    write_npz(path, arrays)


def read_origin(path: Path) -> Origin:
    """What made the features in a file of `save_features`; nothing is known of any other file's."""
    with np.load(path) as file, suppress(KeyError, ValueError, TypeError):
        stated = json.loads(file["origin"].item())
        return Origin(**{name: stated[name] for name in vars(Origin()) if name in stated})
    return Origin()
