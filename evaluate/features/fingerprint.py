"""Digests of weights, and of a user's own module and preprocessing, for the cache's keys."""

import dis
import hashlib
import io
import pickle
import re
import sys
import sysconfig
import types
from collections.abc import Iterator, Mapping
from typing import Any

import torch

_STANDARD = tuple(sysconfig.get_paths()[kind] for kind in ("stdlib", "purelib", "platlib"))
# These are libraries wherever they lie, as under `pip --user`, a cluster's modules or a source checkout.
_LIBRARIES = frozenset({"torch", "torchvision", "timm", "transformers", "open_clip", "numpy", "PIL"})
_INSTALLED = re.compile(r"[\\/](site|dist)-packages[\\/]")


def weights_digest(module: torch.nn.Module) -> str:
    """SHA-256 of the module's parameters and buffers, with their names, shapes and types."""
    return tensors_digest(module.state_dict())


def tensors_digest(state: Mapping[str, object]) -> str:
    """SHA-256 of the tensors among these values."""
    total = hashlib.sha256()
    for name, tensor in sorted(state.items()):
        if isinstance(tensor, torch.Tensor):
            total.update(f"{name}{_tensor_digest(tensor)}".encode())
    return total.hexdigest()


def behaviour_digest(thing: object) -> str | None:
    """SHA-256 of an object's whole state and of the user's code in it; None where that cannot be told.

    Weights alone are not enough: two lambdas, or one class before and after an edit, have the same
    weights and the same `repr`. Installed libraries' code counts by name and version.
    """
    try:
        return _digest(thing, {})
    except (pickle.PicklingError, TypeError, ValueError, AttributeError, RuntimeError):
        return None


def _digest(thing: object, seen: dict[int, Any]) -> str:
    stream = io.BytesIO()
    _Describer(stream, seen).dump(thing)
    return hashlib.sha256(stream.getbuffer()).hexdigest()


class _Describer(pickle.Pickler):
    """Pickle walks the object; this describes the parts that it would store by name or by address."""

    def __init__(self, stream: io.BytesIO, seen: dict[int, Any]) -> None:
        super().__init__(stream, protocol=5)
        self.seen = seen

    def persistent_id(self, thing: Any) -> str | None:
        if isinstance(thing, str):
            return None
        if isinstance(thing, torch.Tensor):
            return _tensor_digest(thing)
        if isinstance(thing, set | frozenset):
            return repr(sorted(_digest(member, self.seen) for member in thing))
        if isinstance(thing, types.CodeType):
            return _digest((thing.co_code, thing.co_consts, thing.co_names), self.seen)
        if isinstance(thing, type | types.FunctionType | types.ModuleType):
            if id(thing) not in self.seen:
                # The name stands in while the code refers to itself.
                self.seen[id(thing)] = getattr(thing, "__qualname__", thing.__name__)
                self.seen[id(thing)] += _digest(list(_definition(thing)), self.seen)
            return str(self.seen[id(thing)])
        return None


def _definition(thing: type | types.FunctionType | types.ModuleType) -> Iterator[object]:
    home = thing.__name__ if isinstance(thing, types.ModuleType) else thing.__module__
    package = sys.modules.get(top := home.partition(".")[0])
    files = (getattr(module, "__file__", None) or "" for module in (sys.modules.get(home), package))
    is_installed = any(file.startswith(_STANDARD) or _INSTALLED.search(file) for file in files)
    library = top in sys.stdlib_module_names or top in _LIBRARIES or is_installed
    if library:
        yield home, str(getattr(package, "__version__", ""))
    if isinstance(thing, types.ModuleType):
        yield from (item for item in vars(thing).items() if not (library or item[0].startswith("__")))
        return
    if isinstance(thing, type):
        if not library:
            yield thing.__bases__
            for name, member in vars(thing).items():
                member = getattr(member, "fget", None) or getattr(member, "__func__", member)
                if isinstance(member, types.FunctionType) or not name.startswith(("__", "_abc_")):
                    yield name, None if isinstance(member, types.MemberDescriptorType) else member
        return
    yield [cell.cell_contents for cell in thing.__closure__ or ()]
    if not library:
        yield thing.__code__, thing.__defaults__, thing.__kwdefaults__
        yield [thing.__globals__.get(name) for name in _names(thing.__code__)]


def _names(code: types.CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names(constant)


def _tensor_digest(tensor: torch.Tensor) -> str:
    plain = tensor.detach().dequantize() if tensor.is_quantized else tensor.detach().to_dense()
    # An empty tensor from NumPy has a stride of 0, with which it cannot be viewed as bytes.
    flat = plain.cpu().contiguous().reshape(-1) if plain.numel() else torch.empty(0)
    content = flat.view(torch.uint8).numpy()
    return f"{tensor.dtype}{tuple(tensor.shape)}{hashlib.sha256(content.data).hexdigest()}"
