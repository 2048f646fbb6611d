"""Finding the encoder among the networks that a checkpoint holds."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from .checkpoint import State
from .convert import translate
from .encoder import EncoderModule
from .errors import ZooError

# The copy that each method evaluates, by a word in its prefix. The first word that is found decides.
_EVALUATED = {
    "online": "BYOL evaluates its online network",
    "teacher": "DINO and its successors evaluate their teacher",
    "encoder_q|base_encoder": "MoCo evaluates its query encoder",
    "target_encoder": "MSN and I-JEPA evaluate their target encoder",
}
_PREDICTOR = re.compile(r"predict(or|ion_head)", re.IGNORECASE)
_AVERAGE = re.compile(r"momentum|(?<![a-z])ema(?![a-z])|encoder_k|target", re.IGNORECASE)
# Tensors that change the features, although no layer of a network without them would miss them.
_OPTIONAL_PARTS = (
    "cls_token", "dist_token", "pos_embed", "reg_token", "register_tokens", "storage_tokens", "norm_pre",
)  # fmt: skip
_HEADS = ("head", "fc", "classifier")
# Constants that a network computes for itself, and that other code saves.
_CONSTANTS = re.compile(
    r"num_batches_tracked|position_index|_mask$|rope|freqs|k_bias|coords_table|filt$|periods"
)
_BLOCK = re.compile(r"(layer\d|blocks|stages\.\d(\.blocks)?)\.\d+")


@dataclass(frozen=True, eq=False)
class _Copy:
    """The tensors under a prefix: the model's `state`, and the keys that are `left_over` in its layers."""

    prefix: str
    state: State
    left_over: Sequence[str]
    is_whole: bool

    @classmethod
    def under(cls, prefix: str, tensors: State, model: EncoderModule) -> "_Copy":
        wanted = {key.removeprefix("network."): key for key in model.state_dict()}
        found = translate(tensors, prefix, model.network)
        parts = {key.partition(".")[0] for key in wanted}.union(_OPTIONAL_PARTS).difference(_HEADS)
        left_over = sorted(
            key
            for key in found.keys() - wanted
            if key.partition(".")[0] in parts and not _CONSTANTS.search(key)
        )
        state = {wanted[key]: value for key, value in found.items() if key in wanted}
        is_whole = all(key in state and state[key].shape == p.shape for key, p in model.named_parameters())
        return cls(prefix, state, left_over, is_whole)

    def equals(self, other: "_Copy") -> bool:
        return all(torch.equal(self.state[key], other.state[key]) for key in self.state.keys() & other.state)


def published_state(tensors: State, model: EncoderModule, prefixes: Sequence[str]) -> State:
    """The model's tensors in a publisher's file, from the recorded prefix that supplies the most."""
    copy = _best(tensors, model, (*prefixes, ""))
    _check_depth(copy, model)
    _check_left_over(copy, "The download")
    return copy.state


def own_state(
    tensors: State, model: EncoderModule, prefixes: Sequence[str], prefix: str | None, file: Path
) -> State:
    """The model's tensors in a user's file: under `prefix`, under a recorded one, or wherever they are."""
    if prefix is not None:
        chosen = _Copy.under(prefix.removesuffix(".") + "." if prefix else "", tensors, model)
        if not chosen.state:
            found = ", ".join(map(repr, find_prefixes(tensors, model))) or "none"
            raise ZooError(f"{file} has no such network under {prefix!r}. The prefixes that fit: {found}.")
    else:
        chosen, reason = _best(tensors, model, (*prefixes, "")), "that is where its publisher keeps it"
        copies = _copies(tensors, model)
        if not chosen.is_whole and copies:
            chosen, reason = _evaluated(copies, tensors, file)
        elif not chosen.state:  # No network fits, and the nearest makes for the clearest complaint.
            chosen = _best(tensors, model, ["", *_candidates(tensors, model)])
        if others := [copy.prefix for copy in copies if not copy.equals(chosen)]:
            warnings.warn(
                f"{file} holds {len(others) + 1} copies of the network. The one under {chosen.prefix!r} is "
                f"used, since {reason}. To use another, pass its prefix: {', '.join(map(repr, others))}.",
                stacklevel=5,
            )
    _check_depth(chosen, model)
    _check_left_over(chosen, file)
    return chosen.state


def _check_left_over(copy: _Copy, file: object) -> None:
    if copy.is_whole and copy.left_over:
        raise ZooError(
            f"{file} is of another architecture: it also has {', '.join(copy.left_over[:3])}, without "
            "which the features would be wrong. Name the encoder or architecture that it was trained as."
        )


def find_prefixes(tensors: State, model: EncoderModule) -> list[str]:
    """The shortest prefix of each distinct copy of the network in a checkpoint of unknown layout."""
    return [copy.prefix for copy in _copies(tensors, model)]


def _best(tensors: State, model: EncoderModule, prefixes: Sequence[str]) -> _Copy:
    return max((_Copy.under(prefix, tensors, model) for prefix in prefixes), key=lambda copy: len(copy.state))


def _candidates(tensors: State, model: EncoderModule) -> list[str]:
    counts = Counter(key[: dot.end()] for key in tensors for dot in re.finditer(r"^|\.", key))
    fewest = len([*model.parameters()]) / 2
    return sorted((prefix for prefix in counts if counts[prefix] >= fewest), key=len)


def _copies(tensors: State, model: EncoderModule) -> list[_Copy]:
    """The distinct whole copies. One with tensors left over counts only if there is no other."""
    copies: list[_Copy] = []
    for copy in (_Copy.under(prefix, tensors, model) for prefix in _candidates(tensors, model)):
        if copy.is_whole and not any(map(copy.equals, copies)):
            copies.append(copy)
    return [copy for copy in copies if not copy.left_over] or copies


def _evaluated(copies: Sequence[_Copy], tensors: State, file: Path) -> tuple[_Copy, str]:
    others = [copy for copy in copies if not re.search("teacher", copy.prefix, re.IGNORECASE)]
    if len(others) == 1 < len(copies) and any(map(_PREDICTOR.search, tensors)):
        return others[0], "a method with a predictor, such as BYOL, evaluates the network that it trains"
    for words, reason in _EVALUATED.items():
        if len(named := [copy for copy in copies if re.search(words, copy.prefix, re.IGNORECASE)]) == 1:
            return named[0], reason
    if (
        len(copies) == 2
        and len(others := [each for each in copies if "student" not in each.prefix.lower()]) == 1
    ):
        return others[0], _EVALUATED["teacher"]
    if len(trained := [copy for copy in copies if not _AVERAGE.search(copy.prefix)] or copies) == 1:
        return trained[0], "the others are moving averages of it"
    raise ZooError(
        f"{file} holds {len(copies)} different copies of the network, under "
        f"{', '.join(repr(copy.prefix) for copy in copies)}. Choose one with prefix=, or on the command line "
        "as NAME=FILE,prefix=PREFIX."
    )


def _check_depth(copy: _Copy, model: EncoderModule) -> None:
    """A ResNet-101 holds every tensor of a ResNet-50, so only what is left over tells them apart."""
    ours, extra = (
        {match[0] for key in keys if (match := _BLOCK.match(key))}
        for keys in (model.network.state_dict(), copy.left_over)
    )
    if ours and (deeper := extra - ours):
        raise ZooError(
            f"The checkpoint is of a deeper network: it also has {min(deeper)}. "
            "Name the encoder or architecture that it was trained as."
        )
