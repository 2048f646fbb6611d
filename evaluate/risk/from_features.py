"""`decompose_features`: the risk decomposition of features given as arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import InputError
from ..features.featurised import Featurised
from ..numerics.arrays import check_features
from .decomposition import decompose_rows
from .reference import Reference, measured_reference, stated_reference
from .result import Decomposition
from .settings import BUDGETS, DRAWS, Settings


def decompose_features(
    data: tuple[Any, Any],
    test: tuple[Any, Any] | None = None,
    *,
    groups: Any = None,
    label_type: str | None = None,
    estimator: str = "auto",
    metric: str = "error",
    approx: Any = None,
    budgets: Sequence[int | str] = BUDGETS,
    draws: int = DRAWS,
    order: str = "standard",
    pretrained_on_train: bool = False,
    seed: int = 0,
    device: str = "auto",
    name: str = "features",
) -> Decomposition:
    """Split the test error of a linear probe on these features into its four components.

    Args:
        data: Features, (rows, d), and a label for each row: a class, a number, a list of tags, or a row of 0
            and 1. With `test`, a memory map is never copied.
        test: The same for the test set; by default a stratified fifth of `data`.
        groups: The group of each row of `data`, such as its patient. No split or fold divides a group.
        label_type: `"classes"`, `"tags"` or `"number"`. By default the labels decide.
        estimator: How the error is split; the risk is the same. `"curve"` estimates the floor, which is the
            error with unlimited labels, from cross-validation. `"study"` takes the training error for it,
            which needs many rows per dimension. `"auto"` is `"study"` only on ImageNet and in the alternative
            order.
        metric: `"balanced"` makes every class count equally, in the probe and in every error.
        approx: The supervised reference: its floor in percent; its features of the training rows; or `"self"`
            if these features were themselves trained on the labels. By default there is none, and `usability`
            includes `approx`.
        budgets: Labels per class (5) or shares of the training rows ("1%") at which to measure the error.
        draws: How many times each budget's labels are drawn.
        order: `"alternative"` takes the encoder's generalisation before the probe's. It fits one more probe,
            on training and test rows together, which only moves error between those two components.
        pretrained_on_train: Whether the encoder was pretrained on these training images. If not, `enc_gen`
            only compares the test images with them.
        seed: Of every split and draw.
        device: `auto` or a torch device.
        name: Labels the result.

    Returns:
        The components, their intervals and the advice, with a classifier that takes such features.

    Examples:
        >>> result = evaluate.decompose_features((X, y))
        >>> result.risk, result.floor, str(result.advice)
    """
    settings = Settings(budgets, draws, order, pretrained_on_train, estimator=estimator)
    features, kept = Featurised.given(data, test, seed, groups, metric, label_type)
    reference: Reference | None
    if np.ndim(approx) == 2:
        if len(supervised := check_features(approx, "approx")) != (rows := len(data[0])):
            raise InputError(
                f"approx has {len(supervised):,} rows, not one for each of the {rows:,} in data."
            )
        reference = measured_reference(
            supervised[kept], features.labels, "supervised features", settings, seed, device
        )
    else:
        reference = stated_reference(approx, features.labels)
    return decompose_rows(name, features, reference, settings, device)
