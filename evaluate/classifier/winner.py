"""A saved classifier as a torch module."""

from pathlib import Path
from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn

from ..data.decode import to_rgb
from ..errors import InputError
from ..features.named import ZooNetwork
from ..outputs import File
from .facts import ClassifierFacts
from .file import damaged, read_classifier
from .head import Head, linear

if TYPE_CHECKING:
    from torchvision.transforms import Compose


class Winner(nn.Module):
    """An encoder with its chosen read-out. Calling it gives features; `classify` gives logits.

    The features are those that enter the last linear layer: for an `mlp` head, its hidden layer's.

    Attributes:
        classes: The class of each logit.
        facts: What was chosen, on which data and how.
    """

    def __init__(self, encoder: nn.Module, head: Head, facts: ClassifierFacts) -> None:
        super().__init__()
        self.encoder, self.facts = encoder, facts
        self.classes, self.fitted_on, self.caveat = facts.classes, facts.fitted_on, facts.caveat
        layers = [head.transform, nn.Flatten(), head.hidden, head.hidden and nn.ReLU()]
        self.head = nn.Sequential(*filter(None, layers))
        self.probe = linear(
            *(torch.tensor(each / head.temperature) for each in (head.probe.weight, head.probe.bias))
        )

    def forward(self, images: Tensor) -> Tensor:
        output = self.encoder(images)
        # The head was fitted in float32, whatever the precision of the encoder.
        with torch.autocast(output.device.type, enabled=False):
            features: Tensor = self.head(output)
        return features

    def classify(self, images: Tensor) -> Tensor:
        """Logits (batch, classes) of preprocessed images."""
        logits: Tensor = self.probe(self(images))
        return logits


def load_winner(path: File) -> tuple[Winner, "Compose"]:
    """Load a saved classifier as `(module, preprocess)`, in eval mode on the CPU. No code in it is run.

    Args:
        path: The `.safetensors` file.

    Returns:
        The module, which gives features and can `classify`, and its preprocessing.

    Examples:
        >>> evaluate.decompose("sup_rn18_a1@64", "photos/").classifier.save("model.safetensors")
        >>> module, preprocess = evaluate.load_winner("model.safetensors")
        >>> module.classes[module.classify(preprocess(Image.new("RGB", (80, 80)))[None]).argmax()]
    """
    from torchvision.transforms import Compose

    encoder, head, facts = read_classifier(file := Path(path).expanduser())
    if encoder.parts:
        raise InputError(
            f"{str(file)!r} joins two encoders, each with its own preprocessing. Use load_classifier."
        )
    network = ZooNetwork(encoder)
    facts.check_weights(network.weights)
    network.module.choose(str(facts.readout))
    winner, side = Winner(network.module, head, facts).eval(), network.side
    try:
        with torch.no_grad():
            winner.classify(torch.zeros(1, 3, side, side))
    except (IndexError, TypeError, RuntimeError) as error:
        raise damaged(file, error) from error
    return winner, Compose([to_rgb, network.preprocess])
