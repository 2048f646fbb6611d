"""The names of the extra `rl`. Without it they can still be imported, and say what to install when used."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NoReturn

from ..errors import InputError

__all__ = ["KeepVariables", "MisaSAC"]


def _refuse(*_: Any, **__: Any) -> NoReturn:
    raise InputError("This needs Stable-Baselines3 and Gymnasium. In the checkout: pip install '.[rl]'")


if TYPE_CHECKING or find_spec("stable_baselines3"):
    from .learner import MisaSAC
    from .wrapper import KeepVariables
else:
    KeepVariables, MisaSAC = (type(name, (), {"__init__": _refuse, "load": _refuse}) for name in __all__)
