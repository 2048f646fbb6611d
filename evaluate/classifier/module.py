"""A classifier as a torch module."""

from collections.abc import Sequence

import torch
from PIL import Image
from torch import Tensor, nn

from ..data.decode import to_rgb
from ..features.named import JoinedNetwork, ZooNetwork
from ..features.specs import Encoder
from .facts import Parts


class ClassifierModule(nn.Module):
    """Turns preprocessed images into a probability for each class or tag, or a number and its range.

    A classifier that joins two encoders takes a list with a batch for each.

    Attributes:
        classes: What each column of the result stands for.
    """

    def __init__(self, networks: Sequence[ZooNetwork], classifier: Parts) -> None:
        super().__init__()
        self.networks, self.classes = networks, classifier.facts.classes
        self.encoders = nn.ModuleList(network.module for network in networks)
        self.body, self.last = classifier.head.layers()
        self.answer = classifier.target.layer()

    def preprocess(self, picture: Image.Image) -> Tensor | list[Tensor]:
        """One picture as the module takes it, but for the batch dimension."""
        inputs = [network.transform(to_rgb(picture)) for network in self.networks]
        return inputs if len(inputs) > 1 else inputs[0]

    def features(self, images: Tensor | Sequence[Tensor]) -> Tensor:
        """What the last linear layer reads."""
        batches = [images] if isinstance(images, Tensor) else images
        output = torch.cat([encoder(batch) for encoder, batch in zip(self.encoders, batches, strict=True)], 1)
        # The head was fitted in float32, whatever the precision of the encoder.
        with torch.autocast(output.device.type, enabled=False):
            features: Tensor = self.body(output.float())
        return features

    def forward(self, images: Tensor | Sequence[Tensor]) -> Tensor:
        features = self.features(images)
        with torch.autocast(features.device.type, enabled=False):
            answers: Tensor = self.answer(self.last(features))
        return answers


def load_module(encoder: Encoder, classifier: Parts) -> ClassifierModule:
    """The module of a classifier on this named encoder."""
    networks = [ZooNetwork(each) for each in encoder.members]
    classifier.facts.check_weights(
        encoder, (JoinedNetwork(encoder, networks) if encoder.parts else networks[0]).weights
    )
    for network in networks:
        network.module.choose(network.readout(network.encoder))
    return ClassifierModule(networks, classifier).eval()
