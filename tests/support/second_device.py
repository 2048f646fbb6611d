"""A second device for machines with none. Values stay on the CPU, and a mark says where they "are".

Mixed devices, `.numpy()` and float64 on MPS raise. It says nothing about kernels, memory or speed.
"""

import re
from contextlib import ExitStack, contextmanager, nullcontext
from unittest.mock import patch

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

aten, T = torch.ops.aten, torch.Tensor
INDEXING = {aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_}


def marked(t):
    with torch._C.DisableTorchFunction():
        return isinstance(t, T) and getattr(t.untyped_storage(), "there", False)


def mark(t, kind, there=True):
    with torch._C.DisableTorchFunction():
        if there and kind == "mps" and t.dtype == torch.float64:
            raise TypeError("Cannot convert a MPS Tensor to float64 dtype")
        t.untyped_storage().there = there
    return t


class Operators(TorchDispatchMode):
    """Refuses mixed devices and hands the mark on, also in backward passes."""

    def __init__(self, kind):
        super().__init__()
        self.kind, self.seen = kind, set()

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        tensors = [t for t in tree_leaves((args, kwargs)) if isinstance(t, T)]
        there = any(map(marked, tensors))
        if op.overloadpacket is aten.copy_:
            return op(*args, **(kwargs or {}))
        if there:
            self.seen.add(op)
            checked = [args[0], *args[2:3]] if op.overloadpacket in INDEXING else tensors
            if any(t.ndim and not marked(t) for t in checked):
                raise RuntimeError(f"Expected all tensors to be on the same device in {op}")
        out = op(*args, **(kwargs or {}))
        for t in tree_leaves(out):
            if there and isinstance(t, T):
                mark(t, self.kind)
        return out


class Functions(TorchFunctionMode):
    """Answers where a tensor is, and moves it."""

    def __init__(self, kind):
        super().__init__()
        self.kind = kind

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs, kind, name = dict(kwargs or {}), self.kind, getattr(function, "__name__", "")
        there = bool(args) and marked(args[0])
        if name == "__get__" and there:
            facts = {"device": torch.device(kind, 0), "is_cpu": False, f"is_{kind}": True}
            if (fact := getattr(function.__self__, "__name__", "")) in facts:
                return facts[fact]
        if name in ("numpy", "__array__") and there:
            raise TypeError(f"can't convert {kind}:0 device type tensor to numpy")
        if function in (T.to, T.cpu):
            copy = kwargs.pop("copy", False)
            device, dtype, _, layout = torch._C._nn._parse_to(
                *(args[1:] if function is T.to else ["cpu"]), **kwargs
            )
            goes = (
                marked(args[1])
                if args[1:] and isinstance(args[1], T)
                else there
                if device is None
                else device.type == kind
            )
            if goes == there or (device is not None and device.type == "meta"):
                return args[0].to(dtype=dtype, copy=copy, memory_format=layout or torch.preserve_format)
            with torch._C._DisableTorchDispatch():
                moved = args[0].to(dtype=dtype, copy=True, memory_format=layout or torch.preserve_format)
            return mark(moved, kind, goes)
        if (
            name != "_parse_to"
            and kwargs.get("device") is not None
            and torch.device(kwargs["device"]).type == kind
        ):
            return mark(function(*args, **kwargs | {"device": "cpu"}), kind)
        out = function(*args, **kwargs)
        return mark(out, kind) if there and name in ("__deepcopy__", "new_tensor") else out


@contextmanager
def device(kind, free=8 << 30):
    autocast = torch.autocast
    with ExitStack() as stack:
        enter = stack.enter_context
        if kind == "cuda":
            enter(patch("torch.cuda.is_available", lambda: True))
            enter(patch("torch.cuda.device_count", lambda: 1))
            enter(patch("torch.cuda.is_bf16_supported", lambda **_: True))
            enter(patch("torch.cuda.is_current_stream_capturing", lambda: False))
            for name in filter(
                re.compile("_.*graph_capture_health_check").match, vars(torch.optim.Optimizer)
            ):
                enter(patch.object(torch.optim.Optimizer, name, lambda _: None))
            enter(patch("torch.cuda.device", lambda _: nullcontext()))
            enter(patch("torch.cuda.mem_get_info", lambda _: (free, free)))
        else:
            enter(patch("torch.backends.mps.is_available", lambda: True))
        enter(patch(f"torch.{kind}.get_rng_state", lambda _: torch.zeros(1)))
        enter(patch(f"torch.{kind}.set_rng_state", lambda *_: None))
        enter(patch(f"torch.{kind}.manual_seed", lambda _: None))
        enter(patch("torch.autocast", lambda _, *a, **k: autocast("cpu", *a, **k)))
        enter(Functions(kind))
        yield enter(Operators(kind)).seen
