"""The Classifier: an encoder, a head and the names of the classes."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Unpack

from ..errors import InputError
from ..features.featurised import Featurised
from ..features.options import Options
from ..features.specs import Encoder
from ..numerics.arrays import Array
from ..outputs import File
from .applying import predict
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
            reading=dict(features.reading),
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
        self, images: Any, *, top: int = 1, skip_unreadable: bool = False, **options: Unpack[Options]
    ) -> Predictions:
        """A label for each of the images, given in any form that `decompose` reads, with or without labels.

        With `top` above 1, the next most likely labels follow in further columns.

        A classifier that `decompose_features` made has no encoder, and takes features (rows, d) instead.
        """
        return predict(
            self.encoder, self.head, self.facts, images, top=top, skip_unreadable=skip_unreadable, **options
        )

    def save(self, path: File) -> None:
        """Write a `.safetensors` file for `load_classifier`. It replaces only an earlier classifier."""
        if self.facts.encoder is None:
            raise InputError("Only a classifier on an encoder given by name can be saved. Pickle this one.")
        write_classifier(path, self.head, self.facts)

    def adapt(self, X: Array) -> Array:
        """What the probe reads. These are the features of a classifier that is given as an encoder."""
        return self.head.features(X)


def load_classifier(path: File) -> Classifier:
    """Open a file that `Classifier.save` or `riskzoo search` wrote. No code in it is run.

    >>> load_classifier("model.safetensors").predict("new_photos/")
    """
    head, facts = read_classifier(Path(path).expanduser())
    return Classifier(Encoder(str(path), facts.encoder, facts.readout, facts.image_size), head, facts)
