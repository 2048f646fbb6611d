"""Pretrained vision encoders, by name.

    model, preprocess = zoo.load("dino_rn50")

Importing this package, listing names and reading records import no model library.
"""

from .cache import cache_dir
from .errors import ZooError
from .loader import augmentation, load, readouts
from .registry import names, record
from .schema import Record
from .spec import Spec, parse_spec

__all__ = [
    "Record",
    "Spec",
    "ZooError",
    "augmentation",
    "cache_dir",
    "load",
    "names",
    "parse_spec",
    "readouts",
    "record",
]
