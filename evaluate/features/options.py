"""The keywords that every function on images takes, checked before any work."""

from typing import Any, cast

from ..choices import BACKENDS
from ..data.options import DataOptions
from ..errors import KeywordError, check_choice, check_whole, listing
from ..numerics.devices import pick_device, pick_precision
from .backends import check_backend
from .extract import ExtractionOptions


class Options(DataOptions, ExtractionOptions, total=False):
    """The keywords of `DataOptions` and of `ExtractionOptions`."""


def split_options(options: Options) -> tuple[DataOptions, ExtractionOptions]:
    """The options of reading and those of extraction."""
    given: dict[str, Any] = dict(options)
    if unknown := sorted(given.keys() - Options.__annotations__.keys()):
        known = ", ".join(Options.__annotations__)
        raise KeywordError(f"Unexpected keyword arguments: {listing(unknown)}. The shared ones are: {known}.")
    check_whole(0, **{name: given.get(name) or 0 for name in ("batch_size", "workers")})
    device, backend = pick_device(given.get("device", "auto")), given.get("backend", "auto")
    check_choice("backend", backend, BACKENDS)
    check_backend(backend, pick_precision(given.get("precision", "auto"), device), device)
    reading = {name: given.pop(name) for name in DataOptions.__annotations__ if name in given}
    return cast(DataOptions, reading), cast(ExtractionOptions, given)
