"""The Classifier: an encoder, a head and the names of the classes."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from ..data.images import ImageSet
from ..data.load import load_images
from ..errors import InputError
from ..features.featurised import Featurised
from ..features.options import Options, split_options
from ..features.runner import LoadedEncoder, for_each_encoder
from ..features.specs import Encoder
from ..numerics.arrays import Array, check_features, match_labels
from ..outputs import File
from .facts import ClassifierFacts
from .file import read_classifier, write_classifier
from .head import Head
from .predictions import Predictions


@dataclass(frozen=True, eq=False)
class Classifier:
    """An encoder with a head that was trained on your labels.

    Attributes:
        facts: Which encoder it reads, and how it was made.

    >>> classifier = decompose("dinov2_vits14", "photos/").classifier
    >>> classifier.predict("new_photos/")[["path", "label", "confidence"]]
    >>> classifier.save("model.safetensors")
    """

    encoder: Encoder | None
    head: Head = field(repr=False)
    facts: ClassifierFacts = field(repr=False)

    @classmethod
    def of(cls, features: Featurised, head: Head, **facts: Any) -> "Classifier":
        """The classifier whose `head` was fitted to these features. The keywords are further `facts`."""
        encoder = features.encoder
        if encoder and isinstance(earlier := encoder.adapter, Classifier):
            encoder, head = replace(encoder, adapter=None), replace(earlier.head, probe=head.probe)
            facts |= {"choice": earlier.facts.choice, "by": earlier.facts.by}
        made = ClassifierFacts(
            encoder=encoder.zoo_name if encoder else None,
            **vars(features.origin),
            positions=head.transform.positions if head.transform else [],
            classes=features.labels.classes.tolist(),
            fitted_on=features.fingerprint,
            n_train=len(features.labels),
            seed=int(features.seed),
            **facts,
        )
        return cls(encoder, head, made)

    @property
    def classes(self) -> list[Any]:
        """The labels that it can give, sorted."""
        return self.facts.classes

    def predict(
        self, images: Any, *, skip_unreadable: bool = False, **options: Unpack[Options]
    ) -> Predictions:
        """A label for each of the images, given in any form that `decompose` reads, with or without labels.

        A classifier that `decompose_features` made has no encoder, and takes features (rows, d) instead.
        """
        if self.encoder is None:
            return self.head.predict(check_features(images))
        exact = self.facts.precision == "fp32"
        reading, extraction = split_options(
            {"cache": False, "precision": "fp32" if exact else "auto", **options}
        )
        sets = list(load_images(images, skip_unreadable=skip_unreadable, **reading).values())
        [tables] = for_each_encoder([self.encoder], sets, self._predict_sets, **extraction).settle().values()
        return Predictions(pd.concat(tables, ignore_index=True))

    def save(self, path: File) -> None:
        """Write a `.safetensors` file for `load_classifier`. It replaces only an earlier classifier."""
        if self.facts.encoder is None:
            raise InputError("Only a classifier on an encoder given by name can be saved. Pickle this one.")
        write_classifier(path, self.head, self.facts)

    def adapt(self, X: Array) -> Array:
        """What the probe reads. These are the features of a classifier that is given as an encoder."""
        return self.head.features(X)

    def _predict_sets(self, loaded: LoadedEncoder, sets: list[ImageSet]) -> list[Predictions]:
        self.facts.check_weights(loaded.extractor.network.weights)
        classes = self.head.probe.classes
        return [
            self.head.predict(
                part.values,
                part.paths,
                None if part.labels is None else match_labels(classes, part.labels, ""),
            )
            for part in loaded.features(*sets)
        ]


def load_classifier(path: File) -> Classifier:
    """Open a file that `Classifier.save` or `riskzoo search` wrote. No code in it is run.

    >>> load_classifier("model.safetensors").predict("new_photos/")
    """
    head, facts = read_classifier(Path(path).expanduser())
    return Classifier(Encoder(str(path), facts.encoder, facts.readout, facts.image_size), head, facts)
