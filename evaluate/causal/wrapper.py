"""Linear MISA for any learner: an environment that shows only the variables found."""

from collections.abc import Iterable
from typing import Any

import gymnasium
import numpy as np

from ..errors import InputError
from ..numerics.arrays import Array
from .linear_misa import Abstraction


class KeepVariables(gymnasium.ObservationWrapper[Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """A Gymnasium wrapper that keeps some variables of each observation.

    Args:
        env: An environment whose observations are vectors.
        variables: What `linear_misa` returned, or the positions to keep.
    """

    def __init__(self, env: gymnasium.Env[Any, Any], variables: Abstraction | Iterable[int]) -> None:
        space = env.observation_space
        if not isinstance(space, gymnasium.spaces.Box) or len(space.shape) != 1:
            raise InputError(f"The observations are {space}, not vectors. Wrap in FlattenObservation first.")
        kept = np.array(list(variables.variables if isinstance(variables, Abstraction) else variables))
        if not kept.size:
            raise InputError(
                "There is no variable to keep. linear_misa finds none unless the environments visit "
                "different states and the reward is linear in them. MisaSAC needs neither."
            )
        if kept.dtype.kind not in "iu" or not np.isin(kept, range(space.shape[0])).all():
            raise InputError(f"Cannot keep {kept.tolist()}. Give positions from 0 to {space.shape[0] - 1}.")
        self.variables: list[int] = kept.tolist()
        gymnasium.utils.RecordConstructorArgs.__init__(self, variables=self.variables)
        gymnasium.ObservationWrapper.__init__(self, env)
        self.observation_space = gymnasium.spaces.Box(
            space.low[kept], space.high[kept], dtype=space.low.dtype.type
        )

    def observation(self, observation: Array) -> Array:
        """The variables that are kept."""
        return observation[self.variables]
