"""How to decompose."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..choices import ESTIMATORS, ORDERS
from ..classifier.operating import OperatingPoint
from ..data.labels import Labels
from ..data.splits import Budget
from ..data.task import is_imagenet
from ..errors import InputError, check_choice, check_whole

BUDGETS = (30, "1%", 5, 3)
DRAWS = 5
MAX_DRAWS = 1000
TWIN_EPOCHS = 30


@dataclass(frozen=True)
class Settings:
    """`decompose_features` and `decompose` explain each field. Mistakes are found before any work.

    `tried_heads` says that other heads on the encoder have lost already, so the advice need not name them.
    `point` is the operating point that the user asked for.
    """

    budgets: Sequence[int | str] = BUDGETS
    draws: int = DRAWS
    order: str = "standard"
    pretrained_on_train: bool = False
    approx: Any = None
    twin_epochs: int = TWIN_EPOCHS
    estimator: str = "auto"
    tried_heads: bool = False
    point: OperatingPoint = OperatingPoint()  # noqa: RUF009 - it is frozen

    def __post_init__(self) -> None:
        check_choice("order", self.order, ORDERS)
        check_choice("estimator", self.estimator, ESTIMATORS)
        if self.order == "alternative" and self.estimator == "curve":
            raise InputError("The alternative order needs training errors. Use the estimator 'study'.")
        check_whole(1, draws=self.draws, twin_epochs=self.twin_epochs)
        if self.draws > MAX_DRAWS:
            raise InputError(f"draws is {self.draws!r}. Pass a whole number from 1 to {MAX_DRAWS}.")
        self.parsed_budgets()

    def estimator_for(self, labels: Labels) -> str:
        """`curve` or `study`. `auto` is the first, except on ImageNet and in the alternative order."""
        if self.estimator != "auto":
            return self.estimator
        return "study" if is_imagenet(labels) or self.order == "alternative" else "curve"

    def parsed_budgets(self) -> list[Budget]:
        """Each budget once."""
        given: Any = self.budgets if np.ndim(self.budgets) else [self.budgets]
        return list(dict.fromkeys(map(Budget.parse, given)))
