"""The design choices whose effect can be asked for, and the outcomes that they act on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....metadata import COMPONENTS, budget_column
from ...errors import InputError, closest, listing
from ..table.budgets import FULL

OUTCOMES = {name: name for name in COMPONENTS} | {"risk": FULL, "3-shot": budget_column(shots=3)}


@dataclass(frozen=True)
class Choice:
    """A number that is doubled, or a property that an encoder has or lacks."""

    name: str
    meaning: str
    column: str
    having: tuple[str, ...] = ()  # the column's values that have the property; none for a number
    against: tuple[str, ...] = ()  # the values that it is compared with; none for all the others
    tied: tuple[str, ...] = ()  # columns that cannot help changing with it in a controlled group
    replaces: tuple[str, ...] = ()  # confounders that are part of it in the linear model

    @property
    def is_one_of_many(self) -> bool:
        """Whether it is one value of a category, against all the others."""
        return "=" in self.name

    def values(self, table: pd.DataFrame) -> pd.Series:
        """Per encoder the number's log2, or 1 and 0 for a property; NaN for one that takes no part."""
        column = self.levels(table)
        if not self.having:
            return np.log2(column.where(column > 0).astype(float))
        takes_part = column.isin([*self.having, *self.against]) if self.against else column.notna()
        return column.isin(self.having).astype(float).where(takes_part)

    def measured(self, table: pd.DataFrame, outcome: str) -> pd.Series:
        """The `values` of the encoders that take part and have a figure for `outcome`."""
        return self.values(table).where(table[outcome].notna()).dropna()

    def levels(self, table: pd.DataFrame) -> pd.Series:
        """Per encoder, the value of the column behind the choice."""
        if self.column == "projection2_arch":
            return projection_head(table)
        if self.column == "patch_size":  # A convolutional network has its first kernel's size there.
            return table["patch_size"].where(table["family"] == "vit")
        return table[self.column]


def projection_head(table: pd.DataFrame) -> pd.Series:
    """The second branch's head, else the first's, else "none" where the method is known to have none."""
    head = table["projection2_arch"].astype(object).fillna(table["projection1_arch"])
    return head.mask(head.isna() & (table["ssl_mode"] == "generative"), "none")


def _readout(name: str) -> Choice:
    meaning = f"read-out {name} against cls"
    return Choice(name, meaning, "z_layer", (name,), ("cls",), tied=("z_dim",), replaces=("z_dim",))


_HEADS = ("projection1_arch", "projection_same")
CHOICES = {
    choice.name: choice
    for choice in (
        Choice("z_dim", "twice the dimension", "z_dim", tied=("z_layer",)),
        Choice("n_parameters", "twice the parameters", "n_parameters", tied=("architecture", "z_dim")),
        Choice("epochs", "twice the epochs", "epochs"),
        Choice("batch_size", "twice the batch size", "batch_size"),
        Choice("nviews", "twice the views", "nviews"),
        Choice("n_augmentations", "twice the augmentations", "n_augmentations"),
        Choice("patch_size", "twice a ViT's patch size", "patch_size"),
        Choice("vit", "a ViT against a ResNet", "family", ("vit",), ("resnet",)),
        Choice("mlp_projection", "an MLP projection head", "projection2_arch", ("mlp",), tied=_HEADS),
        Choice(
            "generative",
            "a generative objective, with no projection head",
            "ssl_mode",
            ("generative",),
            tied=("objective",),
            replaces=("projection2_arch",),
        ),
        Choice("adam", "Adam or AdamW against SGD or LARS", "optimizer", ("adam", "adamw")),
        *map(_readout, ("4xcls", "cls+avg", "proj")),
    )
}

# Columns in which each value can be compared with all the others, with its choice's `tied` and `replaces`.
_CATEGORIES = {
    "objective": (("version",), ("ssl_mode",)),
    "ssl_mode": (("objective", "version"), ()),
    "architecture": (("z_dim",), ("n_parameters", "family", "z_dim", "patch_size")),
    "family": ((), ()),
    "pretraining_data": ((), ()),
    "optimizer": ((), ()),
}
NAMES = (*CHOICES, "readout", *_CATEGORIES)
# The confounders that a category's joint test leaves out. That of the objective keeps the family of methods.
JOINT = {name: replaces for name, (_, replaces) in _CATEGORIES.items()} | {"objective": ()}


def find_choices(name: str | None, table: pd.DataFrame) -> list[Choice]:
    """The choices that `name` stands for: one of `CHOICES`, `readout`, a category, or `category=value`."""
    if name is None:
        return list(CHOICES.values())
    column, _, value = (part.strip() for part in name.lower().partition("="))
    if column in CHOICES and not value:
        return [CHOICES[column]]
    if column in ("readout", "z_layer") and not value:
        return [choice for choice in CHOICES.values() if choice.column == "z_layer"]
    if column not in _CATEGORIES:
        raise InputError(f"No design choice named {name!r}.{closest(column, NAMES)} Use: {', '.join(NAMES)}.")
    levels = sorted(table[column].dropna().unique())
    found = [
        Choice(f"{column}={level}", f"{level} against the rest", column, (level,), (), *_CATEGORIES[column])
        for level in levels
        if value in ("", level.lower())
    ]
    if not found:
        raise InputError(f"No encoder has {name!r}. Values of {column}: {listing(levels, 30) or 'none'}.")
    return found
