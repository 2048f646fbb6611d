"""The saved winner of a search, and the module that it loads as.

Format 1 is a safetensors file. Its metadata has one entry, `riskzoo.winner`: a JSON object with `format`
and the fields of `Facts`. Its tensors are the `state_dict` of a `Head`. The encoder's weights are not in it.
"""

import json
import os
import typing
import warnings
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load, save
from torch import Tensor, nn
from torchvision.transforms import Compose

from ... import zoo
from ..data.decode import to_rgb
from ..errors import InputError
from ..features.fingerprint import weights_digest
from ..selection.readouts.layout import TRANSFORMS, Transform
from .head import Head, linear

FORMAT = 1
SUFFIX = ".safetensors"
_KEY = "riskzoo.winner"

File = str | os.PathLike[str]


@dataclass(frozen=True)
class Facts:
    """What rebuilds a winner, and how it was found.

    The head reads the parts at `positions` in the encoder's `readout`. `fitted_on` is the fingerprint of
    the training and test images, and `n_train` the number of labels used.
    """

    encoder: str
    readout: str
    image_size: int
    weights_digest: str
    precision: str
    choice: dict[str, str]
    positions: list[int]
    classes: list[Any]
    fitted_on: str
    n_train: int
    by: str
    seed: int
    version: str


class Winner(nn.Module):
    """An encoder with its chosen read-out. Calling it gives features; `classify` gives logits.

    The features are those that enter the last linear layer: for an `mlp` head, its hidden layer's.

    Attributes:
        classes: The class of each logit.
        facts: What was chosen, on which data and how.
    """

    def __init__(self, encoder: nn.Module, head: Head, facts: Facts) -> None:
        super().__init__()
        self.encoder, self.head, self.facts = encoder, head, facts
        self.classes, self.fitted_on = facts.classes, facts.fitted_on

    def forward(self, images: Tensor) -> Tensor:
        output = self.encoder(images)
        # The head was fitted in float32, whatever the precision of the encoder.
        with torch.autocast(output.device.type, enabled=False):
            features: Tensor = self.head(output)
        return features

    def classify(self, images: Tensor) -> Tensor:
        """Logits (batch, classes) of preprocessed images."""
        logits: Tensor = self.head.classifier(self(images))
        return logits

    @property
    def caveat(self) -> str:
        """What a decomposition of this module on the search's own data may not claim."""
        labels = f"{self.facts.n_train:,} training labels"
        if self.head.hidden is None:
            return f"This read-out was chosen with {labels}, so errors with fewer labels are optimistic."
        return (
            f"This encoder ends in a layer fitted to {labels}. On that training set the risk holds, but "
            "error moves from usability and probe_gen into enc_gen, and few-shot errors are far too low."
        )


def check_destination(path: File) -> Path:
    """Where a winner can be saved. It may replace an earlier winner, and nothing else."""
    file = Path(path).expanduser()
    if file.suffix != SUFFIX:
        raise InputError(f"Cannot save the winner as {str(file)!r}. End the name in {SUFFIX}.")
    if not (file.parent.is_dir() and os.access(file.parent, os.W_OK)):
        raise InputError(f"There is no folder {str(file.parent)!r} to write to. Make it, or choose another.")
    if file.exists():
        try:
            _read_facts(file)
        except InputError:
            raise InputError(f"{str(file)!r} exists and is no saved winner. Choose another name.") from None
    return file


def save_winner(path: File, head: Head, facts: Facts) -> None:
    """Write the file, whole or not at all."""
    file = check_destination(path)
    tensors = {name: tensor.contiguous() for name, tensor in head.state_dict().items()}
    partial = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        partial.write_bytes(save(tensors, {_KEY: json.dumps({"format": FORMAT, **asdict(facts)})}))
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def load_winner(path: File) -> tuple[Winner, Compose]:
    """Load what a search saved as `(module, preprocess)`, in eval mode on the CPU. No code in it is run.

    >>> module, preprocess = load_winner("winner.safetensors")
    >>> module.classes[module.classify(preprocess(image)[None]).argmax()]
    >>> decompose((module, preprocess), "photos/")
    """
    file = Path(path).expanduser()
    facts = _read_facts(file)
    encoder, preprocess = zoo.load(facts.encoder, image_size=facts.image_size)
    digest = weights_digest(encoder)
    encoder.choose(facts.readout)
    try:
        winner = Winner(encoder, _read_head(file, facts), facts).eval()
        with torch.no_grad():
            logits = winner.classify(torch.zeros(1, 3, facts.image_size, facts.image_size))
        if logits.shape != (1, len(facts.classes)) or not logits.isfinite().all():
            raise ValueError("the head does not give one finite logit for each class")
    except (KeyError, IndexError, TypeError, ValueError, RuntimeError) as error:
        raise _damaged(file, f"{type(error).__name__}: {error}") from error
    if digest != facts.weights_digest:
        warnings.warn(
            f"The weights of {facts.encoder} are not bit for bit those that {file.name} was fitted on. "
            "Another image size can round differently on another machine. If the checkpoint changed, "
            "search again.",
            stacklevel=2,
        )
    return winner, Compose([to_rgb, preprocess])


def _read_facts(file: Path) -> Facts:
    if not file.is_file():
        raise InputError(f"There is no file {str(file)!r}. Pass one that `riskzoo search` saved.")
    try:
        with safe_open(file, "pt") as stored:
            text = (stored.metadata() or {}).get(_KEY)
        fields = None if text is None else dict(json.loads(text))
    except (SafetensorError, TypeError, ValueError) as error:
        raise _damaged(file, error) from error
    if fields is None:
        raise InputError(
            f"{str(file)!r} was not saved by `riskzoo search`. If it holds an encoder's weights, load it "
            "with zoo.load(NAME, weights=FILE)."
        )
    if isinstance(version := fields.get("format"), int) and version > FORMAT:
        raise InputError(f"{str(file)!r} has format {version}, from a newer riskzoo. Upgrade to load it.")
    kinds = {name: typing.get_origin(kind) or kind for name, kind in Facts.__annotations__.items()}
    for name, kind in {"format": int, **kinds}.items():
        if type(fields.get(name)) is not kind:
            raise _damaged(file, f"{name} is {fields.get(name)!r}")
    return Facts(**{name: fields[name] for name in kinds})


def _read_head(file: Path, facts: Facts) -> Head:
    state = load(file.read_bytes())

    def tensors(layer: str, *names: str) -> list[Tensor]:
        return [state[f"{layer}.{name}"].float() for name in names]

    if (kind := facts.choice["transform"]) not in TRANSFORMS:
        raise ValueError(f"there is no transform {kind!r}")
    values = tensors("transform", "mean", "scale", *(["basis"] if kind == "pca" else []))
    hidden = linear(*tensors("hidden", "weight", "bias")) if facts.choice["head"] == "mlp" else None
    return Head(
        Transform(kind, facts.positions, *values), hidden, linear(*tensors("classifier", "weight", "bias"))
    )


def _damaged(file: Path, cause: object) -> InputError:
    return InputError(
        f"{str(file)!r} is damaged or is no saved winner ({cause}). Copy it again, or search again."
    )
