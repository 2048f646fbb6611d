"""The next step that a decomposition suggests."""

from dataclasses import dataclass
from typing import Literal

Action = Literal["labels", "encoder", "finetune", "shift", "none", "unclear"]


@dataclass(frozen=True)
class Advice:
    """What to do next about one encoder. `str(advice)` is its `text`.

    Attributes:
        action: `"labels"` to label more images; `"encoder"` to take another encoder; `"finetune"` where none
            of those compared is good enough when frozen; `"shift"` where the test images differ from the
            training images; `"none"` where little is left to gain; `"unclear"` where the data cannot tell.
        text: The reasons, with this run's figures.

    >>> advice = decompose_features((X, y)).advice
    >>> advice.action, str(advice)
    """

    action: Action
    text: str

    def __str__(self) -> str:
        return self.text
