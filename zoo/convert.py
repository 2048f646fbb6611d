"""From the keys of a publisher's checkpoint to the keys of our model."""

import io
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from typing import Any

import torch
from timm.models import ConvNeXt, byobnet, convnext
from torch import nn

from .checkpoint import State

Renames = Sequence[tuple[str, str]]

# Wrappers that `DataParallel`, `torch.compile` and our own `EncoderModule` put before every key.
_WRAPPERS = re.compile(r"^(module\.|_orig_mod\.|network\.)+")
# Those that wrap single blocks. DINOv2 trains its blocks in numbered chunks.
_INNER_WRAPPERS: Renames = (
    (r"\b(_orig_mod|_fsdp_wrapped_module|_checkpoint_wrapped_module)\.", ""),
    (r"^blocks\.\d+\.(\d+\.(norm\d|attn|ls\d|mlp)\.)", r"blocks.\1"),
)

_TRANSFORMERS: Renames = (
    (r"^(vit|dinov2)\.", ""),
    (r"^embeddings\.cls_token", "cls_token"),
    (r"^embeddings\.position_embeddings", "pos_embed"),
    (r"^embeddings\.patch_embeddings\.projection", "patch_embed.proj"),
    (r"^embeddings\.register_tokens", "register_tokens"),
    (r"^embeddings\.distillation_token", "dist_token"),
    (r"^(encoder\.)?layers?\.", "blocks."),
    *((rf"attention\.{part[0]}_proj", f"attn.{part}") for part in ("query", "key", "value")),
    (r"attention\.o_proj", "attn.proj"),
    (r"^layernorm\.", "norm."),
    (r"attention\.attention\.", "attn."),
    (r"attention\.output\.dense", "attn.proj"),
    (r"intermediate\.dense", "mlp.fc1"),
    (r"output\.dense", "mlp.fc2"),
    (r"layernorm_before", "norm1"),
    (r"layernorm_after", "norm2"),
    (r"layer_scale(\d)\.lambda1", r"ls\1.gamma"),
)
_SIGLIP: Renames = (
    (r"^embeddings\.patch_embedding", "patch_embed.proj"),
    (r"^embeddings\.position_embedding\.weight", "pos_embed"),
    (r"^encoder\.layers", "blocks"),
    (r"^post_layernorm", "norm"),
    (r"layer_norm", "norm"),
    *((rf"self_attn\.{part[0]}_proj", f"attn.{part}") for part in ("query", "key", "value")),
    (r"self_attn\.out_proj", "attn.proj"),
    (r"^head\.probe", "attn_pool.latent"),
    (r"^head\.attention\.out_proj", "attn_pool.proj"),
    (r"^head\.layernorm", "attn_pool.norm"),
    (r"^head\.mlp", "attn_pool.mlp"),
)
_CLIP: Renames = (
    (r"^class_embedding", "cls_token"),
    (r"^positional_embedding", "pos_embed"),
    (r"^conv1", "patch_embed.proj"),
    (r"^proj$", "projection"),
    (r"^transformer\.resblocks", "blocks"),
    (r"^ln_post", "norm"),
    (r"^ln_pre", "norm_pre"),
    (r"\.ln_", ".norm"),
    (r"in_proj_", "qkv."),
    (r"out_proj", "proj"),
    (r"c_fc", "fc1"),
    (r"c_proj", "fc2"),
)
_HAIKU: Renames = (
    (r"^.*?/~/", ""),
    (r"/~/", "."),
    (r"^initial_conv(_1)?", "conv1"),
    (r"^initial_batchnorm", "bn1"),
    *((rf"^block_group_{stage}\.block_", f"layer{stage + 1}.") for stage in range(4)),
    *((rf"\.conv_{i}", f".conv{i + 1}") for i in range(3)),
    *((rf"\.batchnorm_{i}", f".bn{i + 1}") for i in range(3)),
    (r"shortcut_conv", "downsample.0"),
    (r"shortcut_batchnorm", "downsample.1"),
    (r"\.(w|scale)$", ".weight"),
    (r"\.offset$", ".bias"),
    (r"\.(mean|var)_ema\.average$", r".running_\1"),
)
# A ResNet whose head was cut off as `nn.Sequential(*list(resnet.children())[:-1])`.
_NUMBERED: Renames = (
    (r"^0\.", "conv1."),
    (r"^1\.", "bn1."),
    *((rf"^{stage + 3}\.", f"layer{stage}.") for stage in range(1, 5)),
)


def translate(tensors: State, prefix: str, network: nn.Module) -> State:
    """The tensors under this prefix, with the keys that `network` has for them."""
    state = {_WRAPPERS.sub("", key): value for key, value in _under(tensors, prefix).items()}
    return _translate(_rename(state, _INNER_WRAPPERS), network)


def _by_timm(translator: Callable[[State, Any], State], state: State, network: nn.Module) -> State:
    """timm's translation, and under their own keys the tensors that it dropped, unless they are all zeros."""
    with redirect_stdout(io.StringIO()):  # Some translators print what they drop.
        found = dict(translator(dict(state), network))
    kept = {each.data_ptr() for each in found.values()}
    return {key: each for key, each in state.items() if each.data_ptr() not in kept and each.any()} | found


def _under(state: State, prefix: str) -> State:
    return {key.removeprefix(prefix): value for key, value in state.items() if key.startswith(prefix)}


def _rename(state: State, renames: Renames) -> State:
    renamed = {}
    for key, value in state.items():
        for pattern, replacement in renames:
            key = re.sub(pattern, replacement, key)
        renamed[key] = value
    return renamed


def _translate(state: State, network: nn.Module) -> State:
    """Recognise the library that wrote the keys by one that only it uses."""
    if any(key.endswith("embeddings.cls_token") for key in state):
        return _with_qkv(_rename(state, _TRANSFORMERS))
    if "vision_model.head.probe" in state or "head.probe" in state:
        return _from_siglip(_under(state, "vision_model.") or state)
    if any(key.startswith("online_params.") for key in state):
        return _from_haiku(state)
    if "visual.class_embedding" in state:
        return _from_clip(state)
    if "visual.attnpool.positional_embedding" in state and isinstance(network, byobnet.ByobNet):
        return _by_timm(byobnet.checkpoint_filter_fn, state, network)
    if "downsample_layers.0.0.weight" in state and isinstance(network, ConvNeXt):
        state = _by_timm(convnext.checkpoint_filter_fn, state, network)
        if isinstance(network.norm_pre, nn.Identity):
            return state
        return state | {f"norm_pre.{key}": value for key, value in _under(state, "head.norm.").items()}
    if "4.0.conv1.weight" in state:
        return _rename(state, _NUMBERED)
    if (quantiles := state.get("entropy_bottleneck.quantiles")) is not None:
        return state | {"median": quantiles[:, 0, 1]}
    return _through_timm(_rename(state, [(r"^avgpool\.0\.", "resizer.")]), network)


def _with_qkv(state: State) -> State:
    for key in [key for key in state if ".attn.query." in key]:
        parts = [key.replace("query", part) for part in ("query", "key", "value")]
        if all(part in state for part in parts):
            state[key.replace("query", "qkv")] = torch.cat([state.pop(part) for part in parts])
    return state


def _from_siglip(state: State) -> State:
    state = _with_qkv(_rename(state, _SIGLIP))
    for kind in ("weight", "bias"):
        if (packed := state.pop(f"head.attention.in_proj_{kind}", None)) is not None:
            state[f"attn_pool.q.{kind}"], state[f"attn_pool.kv.{kind}"] = packed.tensor_split(
                [len(packed) // 3]
            )
    return state | {key: state[key][None] for key in {"pos_embed"} & state.keys()}


def _from_clip(state: State) -> State:
    # The text tower's keys would collide with the image tower's once the prefix is gone.
    state = _rename(_under(state, "visual."), _CLIP)
    for key in {"cls_token", "pos_embed"} & state.keys():
        state[key] = state[key].reshape(1, -1, state[key].shape[-1])
    return state


def _from_haiku(state: State) -> State:
    online = _rename(_under(state, "online_params.") | _under(state, "online_state."), _HAIKU)
    # Kernels are (height, width, in, out), and a batch norm's vectors (1, 1, 1, channels).
    return {
        key: value.permute(3, 2, 0, 1)
        if re.search(r"(conv\d|downsample\.0)\.weight", key)
        else value.flatten()
        for key, value in online.items()
        if value.ndim == 4 and "_ema." not in key  # A moving average also keeps its running sum.
    }


def _through_timm(state: State, network: nn.Module) -> State:
    """Let timm translate a file that is not in its own keys, as it would for its own download."""
    own = network.state_dict()
    translate = getattr(sys.modules[type(network).__module__], "checkpoint_filter_fn", None)
    if translate is None or not state or own.keys() <= state.keys():
        return state
    # timm would resample a patch embedding of the wrong size, and so hide that the file is the wrong one.
    patches = "patch_embed.proj.weight"
    if patches in state and patches in own and state[patches].numel() != own[patches].numel():
        return state
    try:
        return _by_timm(translate, state, network)
    except (KeyError, RuntimeError, AttributeError, AssertionError):  # Not this network's file at all.
        return state
