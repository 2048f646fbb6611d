"""The keywords that every function on images takes, checked before any work."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any, TypedDict, TypeVar, cast

from ..choices import BACKENDS, FRAMINGS
from ..data.options import DataOptions
from ..errors import KeywordError, check_choice, check_whole, listing
from ..numerics.devices import pick_device, pick_precision
from .backends import check_backend
from .extract import ExtractionOptions

_Function = TypeVar("_Function", bound=Callable[..., Any])
_DEFAULTS = {
    "device": "auto",
    "precision": "auto",
    "backend": "auto",
    "framing": "auto",
    "cache": True,
    "progress": True,
}


class FramingOptions(TypedDict, total=False):
    """The keyword that says how much of a picture the encoders see.

    framing: `whole` squashes all of a picture into an encoder's square, and `crop` is its publisher's centre
        crop. `auto` chooses between them on the training images, where the work has labels.
    """

    framing: str


class Options(DataOptions, FramingOptions, ExtractionOptions, total=False):
    """The keywords of `DataOptions`, `FramingOptions` and `ExtractionOptions`."""


def shows_options(function: _Function) -> _Function:
    """Let `help` list the keywords that a function takes as `**options`, each with its meaning."""
    signature = inspect.signature(function)
    *own, _ = signature.parameters.values()
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=_DEFAULTS.get(name), annotation=kind)
        for name, kind in Options.__annotations__.items()
    ]
    meanings = "\n".join(
        str(inspect.getdoc(kind)).partition("\n\n")[2]
        for kind in (DataOptions, FramingOptions, ExtractionOptions)
    )
    function.__signature__ = signature.replace(parameters=[*own, *added])  # type: ignore[attr-defined]
    function.__doc__ = str(inspect.getdoc(function)).replace(
        "    options: See `Options`.", textwrap.indent(meanings, "    ")
    )
    return function


def split_options(options: Options) -> tuple[DataOptions, ExtractionOptions]:
    """The options of reading and those of extraction. The framing is checked, and belongs to neither."""
    given: dict[str, Any] = dict(options)
    if unknown := sorted(given.keys() - Options.__annotations__.keys()):
        known = ", ".join(Options.__annotations__)
        raise KeywordError(f"Unexpected keyword arguments: {listing(unknown)}. The shared ones are: {known}.")
    check_choice("framing", given.pop("framing", "auto"), FRAMINGS)
    check_whole(0, **{name: given.get(name) or 0 for name in ("batch_size", "workers")})
    device, backend = pick_device(given.get("device", "auto")), given.get("backend", "auto")
    check_choice("backend", backend, BACKENDS)
    check_backend(backend, pick_precision(given.get("precision", "auto"), device), device)
    reading = {name: given.pop(name) for name in DataOptions.__annotations__ if name in given}
    return cast(DataOptions, reading), cast(ExtractionOptions, given)
