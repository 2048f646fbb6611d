"""Linear MISA: the state variables that the reward depends on, now or later (Zhang et al., 2020)."""

import warnings
from dataclasses import dataclass, field
from typing import Any, Literal

from ..data.environments import encode_environments
from ..errors import InputError, listing
from .icp import MAX_VARIABLES, CausalPrediction, Variables, check_settings, find_parents
from .variables import check_actions, check_column, read_columns

Target = int | Literal["reward"]


@dataclass(frozen=True, eq=False)
class Abstraction:
    """What `linear_misa` found. Variables are column indices of the state.

    Attributes:
        variables: The reward's causal ancestors.
        graph: For `"reward"` and for the next value of each ancestor, its parents in the current state;
            None where the model was rejected.
        tests: The whole result of `icp` for each of these.
    """

    variables: Variables
    graph: dict[Target, Variables | None]
    tests: dict[Target, CausalPrediction] = field(repr=False)

    @property
    def rejected(self) -> list[Target]:
        """The targets that no set predicts invariantly. Their ancestors may be missing from `variables`."""
        return [target for target, parents in self.graph.items() if parents is None]


def linear_misa(
    state: Any,
    next_state: Any,
    reward: Any,
    env: Any,
    *,
    action: Any = None,
    alpha: float = 0.05,
    max_variables: int = MAX_VARIABLES,
) -> Abstraction:
    """Find the reward's causal ancestors in transitions from several environments.

    Runs `icp` on the reward, then on the next value of each parent found, and so on, each time at the level
    `alpha / variables`. The assumptions and limits are those of `icp`.

    Args:
        state: (transitions, variables).
        next_state: The same shape, one step later.
        reward: (transitions,).
        env: (transitions,), each transition's environment.
        action: (transitions,) integers for discrete choices, or floats of shape (transitions,) or
            (transitions, k). Actions are in every regression, so their effect must add to the state's.
        alpha: The accepted chance of naming a variable that is no ancestor.
        max_variables: As in `icp`.

    Returns:
        The `variables` that the reward depends on, and the `graph` of their parents.

    Examples:
        >>> state, env = np.random.default_rng(0).normal(size=(600, 2)), np.arange(600) % 2
        >>> state[env == 1] += 3
        >>> noise = np.random.default_rng(1).normal(size=(600, 3))
        >>> later, reward = state + noise[:, :2], state[:, 0] + noise[:, 2]
        >>> evaluate.linear_misa(state, later, reward, env).variables
        (0,)
    """
    check_settings(alpha, max_variables)
    now = read_columns(state, "state")
    rows = len(now.values)
    then = read_columns(next_state, "next_state", rows)
    if len(then) != len(now):
        raise InputError(f"state has {len(now)} variables and next_state {len(then)}. Pass the same in both.")
    gain = read_columns(check_column(reward, "reward", rows), "reward")
    codes = encode_environments(env, rows)[1]
    if action is not None:
        actions, choices = check_actions(action, rows)
        moves = read_columns(actions if choices is None else actions == choices, "action")
        now, then, gain = now.given(moves), then.given(moves), gain.given(moves)

    tests: dict[Target, CausalPrediction] = {}
    stack: list[Target] = ["reward"]
    while stack:
        if (target := stack.pop()) not in tests:
            response = gain if target == "reward" else then.take([target])
            tests[target] = find_parents(now, response, codes, alpha / len(now), max_variables)
            stack.extend(tests[target].parents or ())

    variables = tuple(sorted(target for target in tests if target != "reward"))
    found = Abstraction(variables, {target: test.parents for target, test in tests.items()}, tests)
    for caveat in dict.fromkeys(caveat for test in tests.values() for caveat in test.caveats):
        warnings.warn(caveat, stacklevel=2)
    if found.rejected:
        names = ("reward" if target == "reward" else f"next {now.names[target]}" for target in found.rejected)
        warnings.warn(
            f"No set of state variables predicts {listing(names)} invariantly, so ancestors may be missing. "
            "Look for a nonlinear effect, a missing action, or an environment that changes the mechanism.",
            stacklevel=2,
        )
    return found
