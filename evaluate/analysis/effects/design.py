"""What each design choice does to each error, by the study's three methods."""

import dataclasses
import functools
from collections.abc import Callable, Sequence

import pandas as pd

from ...errors import InputError, check_choice
from ..table.flat import Results, as_table, self_supervised
from ..table.units import require_classes
from .boosted import Explainer
from .choices import JOINT, OUTCOMES, Choice, find_choices
from .regressions import Effect, controlled, jointly, linear

METHODS = ("controlled", "linear", "shap")


def design_effects(
    results: Results = None, choice: str | None = None, *, methods: Sequence[str] = METHODS, seed: int = 0
) -> pd.DataFrame:
    """The effect of design choices on the components, the risk and the 3-shot error.

    Supervised and untrained encoders are left out. The data are observational and some rows share their
    weights, so the intervals are optimistic: trust a sign on which the methods agree.

    Args:
        results: A table of results, its file, or what `decompose` returned. By default the study's, on
            ImageNet.
        choice: A name such as "epochs", "vit" or "readout"; a category such as "objective" for each of its
            values, or "objective=dino" for one. By default, every named choice.
        methods: Any of "controlled" (groups that differ in that choice alone), "linear" (least squares with
            confounders) and "shap" (boosted trees, which shrink sizes: read only the sign).
        seed: Seed of the trees.

    Returns:
        By (choice, outcome, method): `effect`, the change of error in points for doubling a number or for
        having a property, so that negative is better; `low` and `high`, its 95% interval; `p_value`;
        `n_encoders`; `meaning`; `against`, where a value is compared with only some of the rest; and
        `unidentified`, the reason where the effect is NaN.

    Examples:
        >>> effects = analysis.design_effects(choice="vit", methods=["linear"])
        >>> round(effects.loc["vit", "probe_gen", "linear"].effect)
        -6
    """
    require_classes(table := as_table(results), "The study's analysis")
    table = self_supervised(table)
    estimators: dict[str, Callable[[Choice, str], Effect]] = {
        "controlled": functools.partial(controlled, table),
        "linear": functools.partial(linear, table),
        "shap": Explainer(table, seed).effect,
    }
    methods = [methods] if isinstance(methods, str) else methods
    if not methods:
        raise InputError(f"No method was given. Use any of: {', '.join(METHODS)}.")
    for method in methods:
        check_choice("method", method, METHODS)
    rows = {
        (each.name, outcome, method): dataclasses.asdict(estimators[method](each, column))
        | {"meaning": each.meaning}
        for each in find_choices(choice, table)
        for outcome, column in OUTCOMES.items()
        for method in methods
    }
    # Levels in this order, not the alphabet's, let `.loc[choice, outcome]` work without a warning.
    codes, levels = zip(*(pd.Index(keys).factorize() for keys in zip(*rows, strict=True)), strict=True)
    index = pd.MultiIndex(levels, codes, names=["choice", "outcome", "method"])
    return pd.DataFrame(rows.values(), index)


def joint_test(results: Results = None, category: str = "objective") -> pd.DataFrame:
    """One F-test for each outcome of whether a category matters at all, beside the study's confounders.

    For the objective these include the family of methods, so it tests the study's claim that the exact
    objective does not matter. Rows that share their weights count as independent, so p-values are too low.

    Args:
        results: As for `design_effects`.
        category: "objective", "ssl_mode", "architecture", "family", "pretraining_data" or "optimizer".

    Returns:
        By outcome: `f`, its degrees of `freedom`, the `p_value`, the percent of the variance that only the
        category has `explained`, and `n_encoders`.

    Examples:
        >>> analysis.joint_test(category="objective").loc["risk", "p_value"]
    """
    check_choice("category", category, JOINT)
    require_classes(table := as_table(results), "The study's analysis")
    rows = {
        name: jointly(self_supervised(table), category, JOINT[category], column)
        for name, column in OUTCOMES.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("outcome")
