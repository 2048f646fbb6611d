"""The libraries that only the analysis of design choices needs."""

import importlib
from typing import Any

from ...errors import InputError


def load(module: str) -> Any:
    """Import a module of the `analysis` extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"This analysis needs {module.partition('.')[0]}. Run: pip install 'riskzoo[analysis]'"
        ) from error
