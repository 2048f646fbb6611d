"""Reading the tensors of a checkpoint, whatever its container, without running code from it."""

import pickle
import warnings
from collections.abc import Mapping
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from . import inert
from .errors import UnreadableError, ZooError

State = dict[str, Tensor]

MAX_ITEMS = 500_000
MAX_DEPTH = 32

# Where a module that was pickled whole keeps its tensors. Its `state_dict` does not name these levels.
_MODULE_PARTS = ("_modules", "_parameters", "_buffers")


def read(path: Path) -> State:
    """Every tensor in the file, on the CPU, with the keys of nested mappings joined by dots."""
    if not path.is_file():
        raise ZooError(f"There is no checkpoint file at {path}.")
    with path.open("rb") as file:
        head = file.read(9)
    try:
        return _flatten(_open(path, head))
    except MemoryError:
        raise
    except Exception as error:  # A damaged pickle can raise nearly anything.
        reason = "it is a web page" if head.lstrip().startswith(b"<") else str(error).partition("\n")[0]
    # Raised out here, once the traceback has let go of the tensors: Windows cannot delete a mapped file.
    raise UnreadableError(
        f"{path} is not a whole safetensors, PyTorch or pickle checkpoint ({reason or 'it ends early'})."
    )


def _open(path: Path, head: bytes) -> object:
    is_zip = head.startswith(b"PK\x03\x04")
    if not is_zip and head[8:] == b"{":
        return safetensors.torch.load_file(path)
    try:
        with warnings.catch_warnings(action="ignore"):  # They advise loading unsafely.
            return torch.load(path, map_location="cpu", weights_only=True, mmap=is_zip)
    except (pickle.UnpicklingError, RuntimeError):
        return inert.load_zip(path) if is_zip else inert.load_stream(path)


def _flatten(root: object) -> State:
    tensors: State = {}
    pending: list[tuple[str, object, tuple[int, ...]]] = [("", root, ())]
    for key, stored, parents in pending:
        value = inert.interpret(stored)
        if isinstance(value, Tensor):
            tensors[key.removesuffix(".")] = value
        elif isinstance(value, Mapping) and id(stored) not in parents and len(parents) < MAX_DEPTH:
            parents = (*parents, id(stored))
            pending += [
                (key if name in _MODULE_PARTS else f"{key}{name}.", item, parents)
                for name, item in value.items()
                if isinstance(name, str)
            ]
        if len(pending) > MAX_ITEMS:
            raise ValueError(f"it has more than {MAX_ITEMS:,} entries")
    if not tensors:
        raise ValueError("it holds no named tensor")
    return tensors
