"""Standard data sets by name, through their libraries' downloaders: `torchvision:NAME`, `hf:OWNER/REPO`."""

import inspect
import os
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from ... import zoo
from ..errors import InputError, closest

NAMED = re.compile(r"(?P<library>torchvision|hf):(?P<name>.+)", re.I)

# For each split, the values of `split=` that torchvision's data sets use for it, the fullest first.
_SPLIT_VALUES = {"train": ("trainval", "train"), "test": ("test",), "val": ("val", "valid")}
# The sets whose arguments follow no rule. EMNIST has several sets of classes, and Places365 two sizes.
_ARGUMENTS: dict[str, dict[str, dict[str, object]]] = {
    "EMNIST": {split: {"split": "balanced", "train": split == "train"} for split in ("train", "test")},
    "Places365": {
        "train": {"split": "train-standard", "small": True},
        "val": {"split": "val", "small": True},
    },
    "INaturalist": {"train": {"version": "2021_train_mini"}, "val": {"version": "2021_valid"}},
    "LFWPeople": {"train": {"split": "10fold"}},
}
_NO_LONGER_SERVED = ("StanfordCars", "LFWPeople")  # torchvision reads their files, but cannot fetch them.
_WITHOUT_CLASSES = (
    "Kinetics", "Kitti", "LFWPairs", "MovingMNIST", "PhotoTour", "SBDataset", "SBU", "VOCDetection",
    "VOCSegmentation", "WIDERFace",
)  # fmt: skip


def fetch_named(library: str, name: str) -> Any:
    """Download the data unless they are cached. Returns a folder, or a torch Dataset for each split."""
    return _hugging_face(name) if library.lower() == "hf" else _torchvision(name)


def is_offline() -> bool:
    """Whether `RISKZOO_OFFLINE` or `HF_HUB_OFFLINE` forbids the network."""
    switches = (os.environ.get(name, "") for name in ("RISKZOO_OFFLINE", "HF_HUB_OFFLINE"))
    return any(switch.lower() in ("1", "true", "yes", "on") for switch in switches)


def _hugging_face(name: str) -> Path:
    """The repository's files, or those of one folder in it. No script in the repository is run."""
    from huggingface_hub import snapshot_download

    if len(parts := name.strip("/").split("/")) < 2 or ".." in parts:
        raise InputError(f"Cannot read the name 'hf:{name}'. Write hf:OWNER/REPO, or hf:OWNER/REPO/FOLDER.")
    repository, folder = "/".join(parts[:2]), "/".join(parts[2:])
    try:
        snapshot = snapshot_download(
            repository,
            repo_type="dataset",
            allow_patterns=[folder, f"{folder}/*"] if folder else None,
            local_files_only=is_offline(),
        )
    except Exception as error:  # Its errors come from several HTTP libraries, and share no base.
        raise InputError(
            f"Cannot get the data set {repository!r} from Hugging Face: {_first_line(error)} Check its name "
            "and your connection. A gated one needs `hf auth login`."
        ) from error
    return Path(snapshot, folder)


def _torchvision(name: str) -> dict[str, Any]:
    from torchvision import datasets

    kinds: dict[str, Any] = {
        each.lower(): kind
        for each in datasets.__all__
        if inspect.isclass(kind := getattr(datasets, each))
        and "download" in inspect.signature(kind).parameters
    } | {"qmnist": datasets.QMNIST}  # It passes `download` on without naming it.
    if name.lower() not in kinds:
        raise InputError(f"torchvision cannot download a data set named {name!r}.{closest(name, kinds)}")
    kind, root = kinds[name.lower()], zoo.cache_dir() / "datasets"
    if kind.__name__ in _WITHOUT_CLASSES:
        raise InputError(
            f"torchvision's {kind.__name__} does not give pictures with a class each. Make a Dataset of "
            "(picture, label) pairs from it in Python, and pass that."
        )
    parameters = inspect.signature(kind).parameters
    download = not is_offline() and kind.__name__ not in _NO_LONGER_SERVED

    def load(**split: object) -> Any:
        try:
            with redirect_stdout(sys.stderr):  # Standard output may be promised to JSON.
                return kind(str(root), download=download, **split)
        except (OSError, RuntimeError, TypeError, ImportError) as error:
            raise InputError(
                f"Cannot get torchvision's {kind.__name__}: {_first_line(error)} Put its files in "
                f"{str(root)!r}, or make the Dataset in Python and pass that."
            ) from error

    if kind.__name__ in _ARGUMENTS:
        return {split: load(**own) for split, own in _ARGUMENTS[kind.__name__].items()}
    if "train" in parameters:
        return {"train": load(train=True), "test": load(train=False)}
    if "split" not in parameters:
        return {"train": load()}
    splits: dict[str, Any] = {}
    for split, values in _SPLIT_VALUES.items():
        for value in values if len(splits) < 2 else ():
            try:
                splits[split] = load(split=value)
                break
            except ValueError as error:  # torchvision refuses an unknown split before it reads anything.
                if "for argument split" not in str(error):
                    raise
    return splits


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") + "."
