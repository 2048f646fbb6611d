"""What a classifier keeps between calls, so that one more picture costs one forward pass."""

import threading
from functools import cached_property

import torch
from PIL import Image

from ... import zoo
from ..data.images import ImageSet
from ..features.extract import ExtractionOptions, Extractor
from ..features.named import ZooNetwork
from ..numerics.arrays import Array
from .deciding import Decider
from .facts import Parts
from .heat import covered_heat, traced_heat
from .module import load_networks, loading

# Nobody should wait for a progress bar, threads or a converted network for the sake of fewer images.
FEW = 32


class Serving:
    """A classifier's loaded networks. Threads take turns to run them, as each run uses all the cores.

    A module of the user's own is not kept, since it may be trained further between two calls.
    """

    def __init__(self, classifier: Parts) -> None:
        self.classifier, self._turn = classifier, threading.RLock()
        self._extractors: dict[str, Extractor] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return Serving, (self.classifier,)

    @cached_property
    @torch.inference_mode(False)  # A heat map needs gradients, whichever mode the first caller was in.
    def decider(self) -> Decider:
        made = self.classifier
        return Decider(made.head, made.target, made.familiarity, made.point, torch.float64).eval()

    def extractor(self, options: ExtractionOptions) -> Extractor:
        """The one for these options, with the weights that the classifier was fitted on."""
        encoder, key = self.classifier.encoder, repr(sorted(options.items()))
        assert encoder is not None
        with self._turn:
            if (extractor := self._extractors.get(key)) is None:
                for member in (each for each in encoder.members if each.facts):
                    member.check_readout()
                with loading(self.classifier.facts):
                    extractor = Extractor([encoder], **options)
                self.classifier.facts.check_weights(encoder, extractor.network.weights)
                if encoder.members[0].zoo_name:
                    extractor.network.stay()
                    self._extractors[key] = extractor
        return extractor

    def features(self, extractor: Extractor, images: ImageSet) -> Array:
        """The encoder's output for these images."""
        with self._turn:
            if len(images) < FEW and not extractor.options.get("cache"):
                return extractor.extract_few(images)
            return extractor.extract(images)[0][0].values

    @property
    def looks_quickly(self) -> bool:
        """Whether a heat map costs about two forward passes, and not fifty."""
        encoder = self.classifier.encoder
        with self._turn:
            is_named = encoder is not None and all(each.facts for each in encoder.members)
            return is_named and all(zoo.can_trace(each.module) for each in self._networks)

    def heat(self, picture: Image.Image, at: int | None = None) -> Array:
        """The heat map of an RGB picture, for its label or for the output `at`."""
        with self._turn, torch.inference_mode(False):
            if self.looks_quickly:
                return traced_heat(self._networks, self.decider, picture, at)
            extractor = self.extractor({"cache": False, "progress": False, "backend": "torch"})
            with extractor.network.on(extractor.device, "fp32"):
                return covered_heat(extractor.network, self.decider, picture, at)

    @cached_property
    @torch.inference_mode(False)
    def _networks(self) -> list[ZooNetwork]:
        assert self.classifier.encoder is not None
        return load_networks(self.classifier.encoder, self.classifier.facts)
