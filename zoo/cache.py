"""Where riskzoo keeps what it downloads and computes."""

import os
from pathlib import Path


def cache_dir() -> Path:
    """The folder in which riskzoo keeps weights and features.

    Returns:
        `$RISKZOO_CACHE`, else `$XDG_CACHE_HOME/riskzoo`, else `~/.cache/riskzoo`.

    Examples:
        >>> zoo.cache_dir()
    """
    if chosen := os.environ.get("RISKZOO_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "riskzoo"
