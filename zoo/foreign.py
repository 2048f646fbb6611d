"""Encoders that transformers or open_clip build: `hf/OWNER/REPO` and `open_clip/MODEL/TAG`."""

import importlib
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest.mock import patch

import huggingface_hub.constants
import torch
from PIL import Image
from torch import Tensor
from torchvision.transforms import Compose

from .download import is_offline
from .encoder import EncoderModule
from .errors import ZooError, closest
from .rgb import RGB
from .spec import HF, OPEN_CLIP

READOUTS = {HF: ("pooled", "cls", "avg"), OPEN_CLIP: ("proj",)}

Transform = Callable[[Image.Image], Tensor]


def load_foreign(
    name: str, side: int | None, pixel_range: tuple[float, float] | None
) -> tuple[EncoderModule, Compose]:
    """The pretrained model in eval mode, and its publisher's preprocessing, at this size or at its own."""
    kind, _, address = name.partition("/")
    model, transform = (_from_transformers if f"{kind.lower()}/" == HF else _from_open_clip)(address, side)
    model.side = transform(Image.new("RGB", (64, 64))).shape[-1]
    if side not in (None, model.side):
        raise ZooError(f"{name} takes only {model.side} pixels. Leave the size out, or use its timm/ name.")
    return model.eval(), Compose([RGB(pixel_range), transform])


class TransformersEncoder(EncoderModule):
    """A transformers model, read out as its own `pooled` vector, its first token, or its mean token.

    Without a trained pooler, `pooled` is the class token if the model has one, and else the mean.
    """

    def __init__(self, network: Any, resized: bool) -> None:
        super().__init__(network, READOUTS[HF])
        self._method = "get_image_features" if hasattr(network, "get_image_features") else "forward"
        takes = inspect.signature(getattr(network, self._method)).parameters
        self._options = dict.fromkeys({"interpolate_pos_encoding"} & takes.keys() if resized else (), True)
        self._has_class_token = any("cls_token" in key for key, _ in network.named_parameters())

    def read(self, images: Tensor, readouts: Sequence[str]) -> dict[str, Tensor]:
        self._check(readouts)
        output = getattr(self.network, self._method)(pixel_values=images, **self._options)
        # Before transformers 5, `get_image_features` returned the pooled vector alone.
        found = {"pooled": output if isinstance(output, Tensor) else output.get("pooler_output")}
        if not isinstance(output, Tensor) and (states := output.get("last_hidden_state")) is not None:
            is_map = states.ndim == 4
            found |= {"avg": states.mean((2, 3))} if is_map else {"avg": states.mean(1), "cls": states[:, 0]}
            if found["pooled"] is None:
                found["pooled"] = found["cls" if self._has_class_token and not is_map else "avg"]
        offered = {name: each.flatten(1).clone() for name, each in found.items() if each is not None}
        if lacking := set(readouts) - offered.keys():
            raise ZooError(f"This model has no read-out {min(lacking)!r}. Use one of: {', '.join(offered)}.")
        return offered


@dataclass(frozen=True, repr=False)
class _Processing:
    processor: Any
    sizes: dict[str, dict[str, int]] = field(default_factory=dict)

    def __call__(self, picture: Image.Image) -> Tensor:
        pixels: Tensor = self.processor(picture, return_tensors="pt", **self.sizes)["pixel_values"][0]
        return pixels

    def __repr__(self) -> str:
        return f"{self.processor.to_json_string()} {self.sizes}"

    @property
    def side(self) -> int:
        return self(Image.new("RGB", (64, 64))).shape[-1]

    def at(self, side: int) -> "_Processing":
        """The same, with each of its lengths scaled so that it gives this side."""
        settings, factor = self.processor.to_dict(), side / self.side
        sizes = {
            name: {edge: round(length * factor) for edge, length in dict(settings[name]).items() if length}
            for name in ("size", "crop_size")
            if settings.get(name)
        }
        return _Processing(self.processor, sizes)


def _from_transformers(repo: str, side: int | None) -> tuple[EncoderModule, Transform]:
    transformers = _extra("transformers", "hf")
    safely = {"trust_remote_code": False, "local_files_only": is_offline()}
    with _quiet(transformers.utils.logging):
        try:
            config = transformers.AutoConfig.from_pretrained(repo, **safely)
            own = _Processing(transformers.AutoImageProcessor.from_pretrained(repo, **safely))
            if hasattr(config, "mask_ratio"):  # A masked autoencoder would hide most of every image.
                config.mask_ratio = 0.0
            network, report = transformers.AutoModel.from_pretrained(
                repo, config=config, dtype=torch.float32, output_loading_info=True, **safely
            )
        except (OSError, ValueError) as error:
            needs_code = "trust_remote_code" in str(error)
            cause = "It needs code from its repository, which riskzoo never runs." if needs_code else error
            raise ZooError(
                f"Cannot load {HF}{repo} as a transformers vision model. {' '.join(str(cause).split())[:300]}"
            ) from None
    # transformers fills what the checkpoint lacks at random. A classifier's checkpoint often has no pooler.
    missing = sorted(key for key in report["missing_keys"] if not key.endswith("num_batches_tracked"))
    if missing and hasattr(network, "vision_model"):  # A classifier on CLIP or SigLIP keeps that tower alone.
        network = network.vision_model
        missing = [key.removeprefix("vision_model.") for key in missing if key.startswith("vision_model.")]
    if untrained := [key for key in missing if not key.startswith("pooler.")]:
        raise ZooError(f"{HF}{repo} has no weights for {untrained[0]}, so its features would be random.")
    if missing:
        network.pooler = None
    resized = side is not None and side != own.side
    model, processing = TransformersEncoder(network, resized), own.at(side) if side and resized else own
    try:
        with torch.no_grad():
            model.eval()(processing(Image.new("RGB", (64, 64)))[None])
    except (RuntimeError, ValueError, TypeError) as error:
        remedy = f"Its own size is {own.side}." if resized else "Pass it as (module, preprocess) instead."
        raise ZooError(f"{HF}{repo} cannot take a batch of these images ({error}). {remedy}") from None
    return model, processing


def _from_open_clip(address: str, side: int | None) -> tuple[EncoderModule, Transform]:
    open_clip = _extra("open_clip", "open-clip")
    asked, _, tag = address.partition("/")
    models = {model.lower(): model for model in open_clip.list_models()}
    if (name := models.get(asked.lower())) is None:
        raise ZooError(f"open_clip has no model {asked!r}.{closest(asked.lower(), models)}")
    if not (config := open_clip.get_pretrained_cfg(name, tag.lower())) and not Path(tag).is_file():
        tags = ", ".join([*open_clip.list_pretrained_tags_by_model(name), "the path of a checkpoint"])
        raise ZooError(f"open_clip has no weights {tag!r} for {name}. End {OPEN_CLIP}{name}/ with: {tags}.")
    if config and is_offline() and not config.get("hf_hub"):
        raise ZooError(
            f"{OPEN_CLIP}{address} would be downloaded, which is forbidden. Name its file instead."
        )
    try:
        # open_clip has no argument that keeps it to the cache.
        with patch.object(huggingface_hub.constants, "HF_HUB_OFFLINE", is_offline()):
            model, _, transform = open_clip.create_model_and_transforms(
                name,
                tag.lower() if config else tag,
                force_image_size=side,
                force_quick_gelu=config.get("quick_gelu", False),
                weights_only=True,
            )
    except Exception as error:  # The errors of its download and of a damaged pickle are of many classes.
        raise ZooError(f"Cannot load {OPEN_CLIP}{address}: {' '.join(str(error).split())[:300]}") from None
    model.visual.output_tokens = False  # CoCa also gives tokens, for its captions.
    # Its one plain function converts to RGB, which is done already, and would print as a memory address.
    steps = [step for step in transform.transforms if not inspect.isfunction(step)]
    return EncoderModule(model.visual, READOUTS[OPEN_CLIP]), Compose(steps)


def _extra(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ZooError(f"This encoder needs {module}. In the checkout: pip install '.[{extra}]'") from error


@contextmanager
def _quiet(logging: Any) -> Iterator[None]:
    """transformers would report each unused tensor of a classifier's head as if it were a fault."""
    before = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(before)
