"""A classifier as a torch module."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy

import torch
from PIL import Image
from torch import Tensor, nn

from ... import zoo
from ..data.decode import to_rgb
from ..data.samples import Rendering
from ..features.named import JoinedNetwork, ZooNetwork
from ..features.specs import Encoder
from .deciding import Decider
from .facts import ClassifierFacts, Parts


class ClassifierModule(nn.Module):
    """Turns preprocessed images into a probability for each class or tag, or a number and its range.

    A classifier that joins two encoders takes a list with a batch for each. The probabilities of an
    unfamiliar picture are lowered, as in `predict`.

    Attributes:
        classes: What each column of the result stands for.
    """

    def __init__(self, networks: Sequence[ZooNetwork], classifier: Parts) -> None:
        super().__init__()
        self.networks, self.classes = networks, classifier.facts.classes
        self._rendering = Rendering(as_stored=bool(classifier.facts.reading.get("as_stored")))
        self.encoders = nn.ModuleList(network.module for network in networks)
        familiarity = deepcopy(classifier.familiarity)
        self.decider = Decider(classifier.head, classifier.target, familiarity, classifier.point)

    def preprocess(self, picture: Image.Image) -> Tensor | list[Tensor]:
        """One picture as the module takes it, but for the batch dimension."""
        inputs = [network.transform(to_rgb(picture, self._rendering)) for network in self.networks]
        return inputs if len(inputs) > 1 else inputs[0]

    def features(self, images: Tensor | Sequence[Tensor]) -> Tensor:
        """What the last linear layer reads."""
        output = self._encoded(images)
        with torch.autocast(output.device.type, enabled=False):
            return self.decider.layers(output)[1]

    def decide(self, images: Tensor | Sequence[Tensor]) -> dict[str, Tensor]:
        """The result of `forward` under `answers`, with the `label` and the flags that `predict` gives."""
        output = self._encoded(images)
        # The head was fitted in float32, whatever the precision of the encoder.
        with torch.autocast(output.device.type, enabled=False):
            said: dict[str, Tensor] = self.decider(output)
        return said

    def _encoded(self, images: Tensor | Sequence[Tensor]) -> Tensor:
        batches = [images] if isinstance(images, Tensor) else images
        outputs = [encoder(batch) for encoder, batch in zip(self.encoders, batches, strict=True)]
        return torch.cat(outputs, 1).float()

    def forward(self, images: Tensor | Sequence[Tensor]) -> Tensor:
        return self.decide(images)["answers"]


def load_module(encoder: Encoder, classifier: Parts) -> ClassifierModule:
    """The module of a classifier on this named encoder."""
    return ClassifierModule(load_networks(encoder, classifier.facts), classifier).eval()


def load_networks(encoder: Encoder, facts: ClassifierFacts) -> list[ZooNetwork]:
    """A network for each member of a classifier's named encoder, set to its read-out."""
    with loading(facts):
        networks = [ZooNetwork(each) for each in encoder.members]
    facts.check_weights(encoder, (JoinedNetwork(encoder, networks) if encoder.parts else networks[0]).weights)
    for network in networks:
        network.module.choose(network.readout(network.encoder))
    return networks


@contextmanager
def loading(facts: ClassifierFacts) -> Iterator[None]:
    """A block that loads a classifier's encoder. The zoo's remedy for a failed download does not suit it."""
    try:
        yield
    except zoo.DownloadError as error:
        raise zoo.ZooError(
            f"This classifier's file does not hold the weights of {facts.encoder}, and they cannot be "
            f"downloaded.\n{error.failures}\nOn a machine that can get them, make the classifier with "
            "`riskzoo fit --with-weights`, or load it and call save(FILE, with_weights=True)."
        ) from None
