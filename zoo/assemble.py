"""Putting a record's network and its checkpoint together."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from . import checkpoint, download, locate, networks
from .checkpoint import State
from .encoder import EncoderModule
from .errors import DownloadError, ZooError
from .registry import record
from .schema import Record
from .transformer import Transformer


def assemble(
    entry: Record,
    readout: str,
    side: int,
    files: Sequence[Path],
    *,
    pretrained: bool,
    prefix: str | None,
    keywords: dict[str, Any],
) -> EncoderModule:
    """The model of `entry`, filled from `files`, else from its download, else at random."""
    # A wrong read-out or size is refused on the outline, before anything is downloaded.
    resized = networks.outline(entry.architecture, **keywords)
    resized.choose(readout)
    networks.resize(resized, entry.architecture, side)
    if side != entry.preprocess.crop and not isinstance(resized, Transformer):
        _try_size(resized, entry, side)

    if files or (pretrained and (entry.weights or entry.unavailable)):
        model, given = (
            networks.outline(entry.architecture, **keywords),
            {file: checkpoint.read(file) for file in files},
        )
        if trained_at := _side_of(model, given):
            networks.resize(model, entry.architecture, trained_at)
        state = _gather(entry, model, given, prefix)
        if dict(model.named_buffers()).keys() - model.state_dict().keys():
            model = networks.build(entry.architecture, **keywords)  # Only it can fill these buffers.
        if _shape(state, "network.pos_embed") == _shape(resized.state_dict(), "network.pos_embed") != ():
            trained_at = side
        if trained_at:
            networks.resize(model, entry.architecture, trained_at)
        _fill(model, state, f"{', '.join(map(str, files)) or 'The download'} does not fit {entry.name}")
        if isinstance(model, Transformer):
            model.trained_positions = None  # Any that it kept are of the random weights.
    else:
        model = networks.build(entry.architecture, **keywords)
    model.choose(readout)
    networks.resize(model, entry.architecture, side)
    return model.eval()


def _side_of(model: EncoderModule, given: dict[Path, State]) -> int | None:
    """The image size that a transformer's checkpoint was saved at, going by its position embeddings."""
    network = model.network
    if not (isinstance(model, Transformer) and hasattr(network, "set_input_size")):
        return None
    # The class and register tokens are too few to change the root.
    grids = {
        math.isqrt(tensor.shape[1])
        for tensors in given.values()
        for key, tensor in tensors.items()
        if key.rpartition(".")[2] == "pos_embed" and tensor.shape[::2] == (1, network.embed_dim)
    }
    return grids.pop() * network.patch_embed.patch_size[0] if len(grids) == 1 else None


def _gather(entry: Record, model: EncoderModule, given: dict[Path, State], prefix: str | None) -> State:
    prefixes = entry.prefixes + (record(entry.base).prefixes if entry.base else ())
    state: State = {} if given else locate.published_state(checkpoint.read(_fetch(entry)), model, prefixes)
    for file, tensors in given.items():
        state |= locate.own_state(tensors, model, prefixes, prefix, file)
    if entry.base and not any(key.startswith("network.") for key in state):
        state |= locate.published_state(checkpoint.read(_fetch(record(entry.base))), model, prefixes)
    return state


def _fetch(entry: Record) -> Path:
    try:
        return download.fetch(entry.weights, validate=checkpoint.read)
    except ZooError as error:
        raise DownloadError(
            f"Cannot get the weights of {entry.name}. {entry.unavailable or ''}".rstrip()
            + f"\n{error}\nIf you have the file, pass it as weights=FILE to `zoo.load` or `torch.hub.load`.",
            str(error),
        ) from None


def _shape(state: State, key: str) -> tuple[int, ...]:
    return tuple(state[key].shape) if key in state else ()


def _fill(model: EncoderModule, state: State, complaint: str) -> None:
    """Replace every tensor of the model, or name those that cannot be."""
    filled, missing, misshapen = {}, [], []
    for key, blank in model.state_dict().items():
        short = key.removeprefix("network.")
        if key.endswith("num_batches_tracked"):
            filled[key] = torch.zeros_like(blank, device="cpu")
        elif key not in state:
            missing.append(short)
        elif state[key].shape != blank.shape:
            misshapen.append(f"{short} is {_shape(state, key)}, not {tuple(blank.shape)}")
        else:
            # A copy, because the file's tensors are mapped from a file that may change or go.
            filled[key] = (
                state[key].detach().to(blank.dtype, copy=True, memory_format=torch.contiguous_format)
            )
    faults = [
        f"{len(keys)} {fault} ({'; '.join(keys[:8])}{'; ...' * (len(keys) > 8)})"
        for fault, keys in (("missing", missing), ("of another shape", misshapen))
        if keys
    ]
    if faults:
        raise ZooError(
            f"{complaint}. Of its tensors: {', '.join(faults)}. Check that the checkpoint is of this "
            "architecture."
        )
    model.load_state_dict(filled, assign=True)


def _try_size(model: EncoderModule, entry: Record, side: int) -> None:
    try:
        with torch.no_grad():
            model(torch.zeros(1, 3, side, side, device=next(model.parameters()).device))
    except (RuntimeError, AssertionError) as error:
        raise ZooError(
            f"{entry.name} cannot take images of {side} pixels ({error}). "
            f"Its own size is {entry.preprocess.crop}."
        ) from None
