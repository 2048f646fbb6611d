"""Pretrained vision encoders, by name.

    model, preprocess = zoo.load("dino_rn50")

docs/api.md lists the public names. The others in `__all__` are for the rest of riskzoo.
Importing this package, listing names and reading records import no model library.
"""

import importlib
from typing import TYPE_CHECKING

from .cache import cache_dir
from .errors import DownloadError, ZooError
from .loader import augmentation, load, preprocessing, readouts, sizes
from .registry import names, record
from .schema import Preprocess, Record
from .spec import Spec, parse_spec

# These need other libraries, so they are imported on first use.
_DEFERRED = {
    "checks": ("check",),
    "contribute": ("new_record",),
    "pinning": ("pin",),
    "store": ("add_weights", "cached_weights", "clear_weights"),
    "tracing": ("can_trace", "trace"),
}

if TYPE_CHECKING:
    from .checks import check
    from .contribute import new_record
    from .pinning import pin
    from .store import add_weights, cached_weights, clear_weights
    from .tracing import can_trace, trace
else:

    def __getattr__(name: str) -> object:
        for module, offered in _DEFERRED.items():
            if name in offered:
                return getattr(importlib.import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "DownloadError",
    "Preprocess",
    "Record",
    "Spec",
    "ZooError",
    "add_weights",
    "augmentation",
    "cache_dir",
    "cached_weights",
    "can_trace",
    "check",
    "clear_weights",
    "load",
    "names",
    "new_record",
    "parse_spec",
    "pin",
    "preprocessing",
    "readouts",
    "record",
    "sizes",
    "trace",
]
