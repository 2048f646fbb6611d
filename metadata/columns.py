"""The layout of the study's tables, and the columns that are computed from others."""

import math
from typing import Any, get_args

from .choices import UNKNOWN, Augmentation, Design
from .measured import COMPONENTS, SPLITS, budget_column

_OFFICIAL = {
    "top1acc_in1k_official": "top1",
    "top1acc_in1k-1%_official": "top1_1pct",
    "top1acc_in1k-c5_official": "top1_5shot",
}
_FLAGS = {f"is_aug_{name.replace('autoaugment', 'autoaug')}": {name} for name in get_args(Augmentation)} | {
    "is_aug_anygeometric": {"crop", "flip", "rotate", "autoaugment"},
    "is_aug_anycolor": {"blur", "color", "gray", "photometric", "solarize", "autoaugment"},
}
_STEM_KERNEL = {"resnet": 7, "convnext": 4}  # the results table's stand-in for a patch size

# fmt: off
DESIGN_GROUPS = {
    "ssl": ("objective", "ssl_mode", "version", "n_negatives", "n_classes", "is_stopgrad", "is_ema", "other"),
    "model": (
        "pred_dim", "projection_hid_width", "projection_hid_depth", "architecture_exact", "architecture",
        "family", "patch_size", "projection1_arch", "projection2_arch", "projection_same", "n_parameters",
        "projection_nparameters",
    ),
    "representation": ("z_dim", "z_layer"),
    "optimization": ("epochs", "batch_size", "optimizer", "learning_rate", "weight_decay", "scheduler"),
    "data": ("pretraining_data", "finetuning_data", "img_size", "views", "is_aug_invariant", "augmentations"),
    "metrics": tuple(_OFFICIAL),
    "meta": ("where", "notes", "month", "year", "license", "is_official", "is_industry", "is_our_extract"),
    "compute": ("n_pus", "pu_type", "time_hours"),
}

RESULT_GROUPS = {
    "risk_decomposition": COMPONENTS,
    "metrics": (
        "train_test", budget_column(shots=30), budget_column(fraction=0.01), budget_column(shots=5),
        budget_column(shots=3),
    ),
    "hyperparameters": (
        *(name for group in ("ssl", "model", "data", "representation", "optimization")
          for name in DESIGN_GROUPS[group]),
        *_FLAGS, "n_augmentations", "nviews", "projection_nparameters_hidden",
    ),
    "metadata": (*DESIGN_GROUPS["meta"], *DESIGN_GROUPS["compute"], *_OFFICIAL, "date_published"),
    "statistics": (
        *(f"{split}_{name}" for split in SPLITS[:2]
          for name in ("rank", "rank_Z", "nc1", "intra_var", "inter_var", "uniformity", "alignment")),
        *(f"{split}_{name}" for split in SPLITS[2:]
          for name in ("nc1", "intra_var", "inter_var", "alignment")),
        *(f"{split}_{name}" for name in ("vars", "nc1norm") for split in SPLITS),
    ),
}

# A column that is not listed here holds floats.
TEXT = frozenset({
    "objective", "ssl_mode", "other", "architecture_exact", "architecture", "family", "projection1_arch",
    "projection2_arch", "pretraining_data", "finetuning_data", "views", "augmentations", "z_layer",
    "optimizer", "scheduler", "where", "notes", "license", "pu_type", "date_published",
    "dataset", "riskzoo_version", "settings", "data_fingerprint", "weights_digest", "readout", "precision",
    "estimator", "metric", "reading", "advice", "backend",
})
TRUTH = frozenset({
    "is_stopgrad", "is_ema", "projection_same", "is_aug_invariant", "is_official", "is_industry",
    "is_our_extract", "converged",
})
WHOLE = frozenset({
    "version", "patch_size", "n_parameters", "img_size", "z_dim", "epochs", "batch_size", "nviews", "month",
    "year", *_FLAGS, "image_size", "seed", "n_train", "n_test", "n_fit", "dataset_n_classes",
})
# fmt: on


def column_types() -> dict[str, type]:
    """The type of the values in each standard column of a results table: str, bool, int or float.

    Any cell may also be missing. A measured table has further columns of floats, such as its budgets.

    Returns:
        The types, by the name of the column.

    Examples:
        >>> metadata.column_types()["epochs"], metadata.column_types()["train_test"]
        (<class 'int'>, <class 'float'>)
    """
    types: dict[str, type] = {name: float for names in RESULT_GROUPS.values() for name in names}
    for kind, names in ((str, TEXT), (bool, TRUTH), (int, WHOLE)):
        types |= dict.fromkeys(sorted(names), kind)
    return types


def design_value(design: Design, column: str) -> Any:
    """The cell of a design table: a field under the study's name for it, with lists as lists."""
    value = getattr(design, _OFFICIAL.get(column, column))
    return list(value) if isinstance(value, tuple) else value


def design_columns(design: Design) -> dict[str, Any]:
    """An encoder's cells in the `hyperparameters` and `metadata` groups. What is unknown is None."""
    row = {name: design_value(design, name) for group in DESIGN_GROUPS.values() for name in group}
    row = {name: None if value == UNKNOWN else value for name, value in row.items()}
    row["nviews"] = design.nviews
    if design.patch_size is None:
        row["patch_size"] = _STEM_KERNEL.get(design.family)
    if (augmentations := row["augmentations"]) is not None:
        row["n_augmentations"] = len(augmentations)
        row |= {flag: int(not names.isdisjoint(augmentations)) for flag, names in _FLAGS.items()}
    if row["projection_nparameters"] is not None and row["projection_hid_width"] is not None:
        first_layer = design.z_dim * row["projection_hid_width"]
        row["projection_nparameters_hidden"] = row["projection_nparameters"] - first_layer
    if row["year"] and row["month"]:
        row["date_published"] = f"{row['year']}-{row['month']:02}-01"
    return row


def derived_statistics(row: dict[str, Any]) -> dict[str, float]:
    """`vars` and `nc1norm` of each split that has what they are computed from."""
    derived = {}
    for split in SPLITS:
        intra, inter, nc1 = (row.get(f"{split}_{name}") for name in ("intra_var", "inter_var", "nc1"))
        rank = row.get("train_rank" if split.startswith("train") else "test_rank")
        if intra is not None and inter:
            derived[f"{split}_vars"] = intra / inter
        if nc1 is not None and rank:
            derived[f"{split}_nc1norm"] = nc1 / math.sqrt(rank)
    return derived
