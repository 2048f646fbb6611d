"""The Classifier: an encoder, a head and the names of the classes."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

from ... import zoo
from ..errors import InputError, listing
from ..features.featurised import Featurised
from ..features.named import ZooNetwork
from ..features.options import Options
from ..features.specs import Encoder, Weights
from ..numerics.arrays import Array
from ..outputs import File
from .applying import predict
from .exporting import export_onnx
from .facts import ClassifierFacts
from .file import check_destination, read_classifier, write_classifier
from .head import Head
from .predictions import Predictions


@dataclass(frozen=True, eq=False, repr=False)
class Classifier:
    """An encoder with a head that was trained on your labels.

    Attributes:
        facts: Which encoder it reads, and how it was made.

    >>> classifier = decompose("dinov2_vits14", "photos/").classifier
    >>> classifier.predict("new_photos/")[["path", "label", "confidence"]]
    >>> classifier.save("model.safetensors")
    """

    encoder: Encoder | None
    head: Head
    facts: ClassifierFacts

    @classmethod
    def of(cls, features: Featurised, head: Head, **facts: Any) -> "Classifier":
        """The classifier whose `head` was fitted to these features. The keywords are further `facts`."""
        encoder = features.encoder
        if encoder and isinstance(earlier := encoder.adapter, Classifier):
            encoder = replace(encoder, adapter=None)
            head = replace(head, transform=earlier.head.transform, hidden=earlier.head.hidden)
            facts |= {
                name: getattr(earlier.facts, name) for name in ("choice", "by", "finetuning", "checkpoint")
            }
        members = encoder.members if encoder else ()
        if own := [Path(each.checkpoint).name for each in members if each.checkpoint]:
            facts["checkpoint"] = " + ".join(own)
        made = ClassifierFacts(
            encoder=" + ".join(each.zoo_name for each in members if each.zoo_name) or None,
            parts=[
                str(replace(each.spec, weights=None, prefix=None)) for each in members if len(members) > 1
            ],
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

    def save(self, path: File, *, with_weights: bool = False) -> None:
        """Write a `.safetensors` file for `load_classifier`. It replaces only an earlier classifier.

        `with_weights` adds the encoder's weights, for a machine that cannot download them. Weights that were
        fine-tuned, or that came from your checkpoint or a classifier's file, are always added.
        """
        members = self._named("saved. Pickle this one").members
        check_destination(path)
        held = with_weights or any(each.weights or each.checkpoint for each in members)
        if held and members[0].spec.is_foreign:
            raise InputError(
                f"The file cannot hold the weights of {self.facts.encoder}. Copy Hugging Face's cache."
            )
        weights = [each.weights or Weights(ZooNetwork(each).module.state_dict()) for each in members if held]
        write_classifier(path, self.head, self.facts, weights, [each.quantised for each in members])

    def export(self, path: File) -> None:
        """Write one `.onnx` file, which turns a batch of resized pictures into a probability per class.

        The file's metadata give the classes and the resizing. It needs the `onnx` extra.

        >>> load_classifier("model.safetensors").export("model.onnx")
        """
        export_onnx(path, self._named("exported. Use torch.onnx.export"), self.head, self.facts)

    def _named(self, refusal: str) -> Encoder:
        if self.encoder is None or self.facts.encoder is None:
            raise InputError(f"Only a classifier on an encoder given by name can be {refusal}.")
        return self.encoder

    def __str__(self) -> str:
        facts = self.facts
        named = facts.encoder and str(zoo.Spec(facts.encoder, facts.readout, facts.image_size))
        source = " + ".join(facts.parts) or named or (self.encoder.name if self.encoder else "features")
        source = f"{source} with the weights of {facts.checkpoint}" if facts.checkpoint else source
        return (
            f"Classifier on {source}{', fine-tuned' * bool(facts.finetuning)}, from {facts.n_train:,} labels "
            f"in {len(self.classes):,} classes: {listing(self.classes, 10)}."
        )

    def __repr__(self) -> str:
        return str(self)

    def adapt(self, X: Array) -> Array:
        """What the probe reads. These are the features of a classifier that is given as an encoder."""
        return self.head.features(X)


def load_classifier(path: File) -> Classifier:
    """Open a file that `Classifier.save`, `riskzoo fit` or `riskzoo search` wrote. No code in it is run.

    Args:
        path: The `.safetensors` file.

    Returns:
        The classifier. Its encoder is loaded when it first predicts.

    Examples:
        >>> evaluate.decompose("sup_rn18_a1@64", "photos/").classifier.save("model.safetensors")
        >>> evaluate.load_classifier("model.safetensors").predict("photos/test")
    """
    encoder, head, facts = read_classifier(Path(path).expanduser())
    return Classifier(replace(encoder, name=str(path)), head, facts)
