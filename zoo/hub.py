"""The entries that `hubconf.py` shows to Torch Hub, made from the records."""

import inspect
from collections.abc import Callable
from typing import Any

from .loader import load
from .registry import index
from .schema import Record

_SIGNATURE = inspect.signature(load)
_SIGNATURE = _SIGNATURE.replace(parameters=list(_SIGNATURE.parameters.values())[1:])
_USAGE = "".join((inspect.getdoc(load) or "").partition("    weights:")[1:])


def entries() -> dict[str, Callable[..., Any]]:
    """One loader per encoder, under its lower-case name and under its own spelling."""
    loaders = {}
    for entry in index().values():
        loaders[entry.name] = loaders[entry.spelling] = _loader(entry)
    return loaders


def _loader(entry: Record) -> Callable[..., Any]:
    def loader(**options: Any) -> Any:
        return load(entry.name, **options)

    facts = "\n".join(f"{label}: {text}".replace("\n", "\n    ") for label, text in entry.describe().items())
    loader.__name__ = loader.__qualname__ = entry.spelling
    loader.__doc__ = f"Load the encoder {entry.spelling} and its preprocessing.\n\n{facts}\n\nArgs:\n{_USAGE}"
    loader.__signature__ = _SIGNATURE  # type: ignore[attr-defined]
    return loader
