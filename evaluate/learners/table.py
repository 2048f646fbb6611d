"""The kinds of learner, by the name under which their heads are stored."""

from .base import Learner
from .finetune import Finetune
from .linear import Linear
from .mlp import Mlp

LEARNERS: dict[str, type[Learner]] = {each.kind: each for each in (Linear, Mlp, Finetune)}
