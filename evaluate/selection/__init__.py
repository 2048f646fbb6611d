"""Choosing an encoder from the training labels alone, and the scores behind that as functions on arrays.

The public names are listed in `__init__.pyi`, and each is imported on first use. Most live in `evidence`
and `speed`, beside this package, where `lazy_loader` cannot reach them.
"""

import ast
import importlib
from pathlib import Path

_HOMES = {
    alias.name: "." * node.level + str(node.module)
    for node in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(node, ast.ImportFrom)
    for alias in node.names
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
