"""The Classifier: an encoder, a head and what its outputs mean."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

from ... import zoo
from ..errors import InputError
from ..features.featurised import Featurised
from ..features.named import ZooNetwork
from ..features.options import Options, shows_options
from ..features.specs import Encoder, Weights
from ..learners.base import Trained
from ..learners.head import Head
from ..numerics.arrays import Array
from ..outputs import File
from ..targets.base import Target
from .applying import predict
from .exporting import export_onnx
from .facts import ClassifierFacts
from .file import check_destination, read_classifier, write_classifier
from .module import ClassifierModule, load_module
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
    target: Target
    facts: ClassifierFacts

    @classmethod
    def of(cls, features: Featurised, trained: Trained, **facts: Any) -> "Classifier":
        """The classifier whose head was `trained` on these features. The keywords are further `facts`."""
        encoder, head = features.encoder, trained.head
        if encoder and isinstance(earlier := encoder.adapter, Classifier):
            encoder, before = replace(encoder, adapter=None), earlier.head
            settings = {**before.settings, **head.settings}
            head = replace(before, weight=head.weight, bias=head.bias, settings=settings)
            facts |= {
                name: getattr(earlier.facts, name) for name in ("choice", "by", "finetuning", "checkpoint")
            }
        target = trained.held_out.target if trained.held_out else features.labels.target
        facts.setdefault("n_train", len(features.labels))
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
            label_type=target.kind,
            classes=list(target.names),
            fitted_on=features.fingerprint,
            seed=int(features.seed),
            **facts,
        )
        return cls(encoder, head, target, made)

    def test(self, features: Featurised) -> Predictions:
        """What it says of the test rows. An earlier classifier gives them as the last layer reads them."""
        adapted = features.encoder is not None and features.encoder.adapter is not None
        head = replace(self.head, body=None, transform=None) if adapted else self.head
        truth = self.target.decode(features.test_labels.y)
        predictions = Predictions.of(self.target, head.outputs(features.test), features.test_paths, truth)
        if (images := features.test_images) is None:
            groups = features.test_labels.groups
            return predictions if groups is None else predictions.assign(group=groups)
        return (predictions if images.groups is None else predictions.assign(group=images.groups)).showing(
            test=images
        )

    @property
    def classes(self) -> list[Any]:
        """The classes or tags that it can give, sorted; or the name of its number."""
        return self.facts.classes

    @shows_options
    def predict(
        self, images: Any, *, top: int = 1, skip_unreadable: bool = False, **options: Unpack[Options]
    ) -> Predictions:
        """A label for each of the images, given in any form that `decompose` reads, with or without labels.

        A classifier that `decompose_features` made has no encoder, and takes features (rows, d) instead.

        Args:
            top: Above 1, the next most likely classes follow in further columns.
            skip_unreadable: Leave out images that cannot be decoded, with a warning.
            options: See `Options`.
        """
        return predict(self, images, top=top, skip_unreadable=skip_unreadable, **options)

    def module(self) -> ClassifierModule:
        """The whole model as a torch module, in eval mode on the CPU, with its `preprocess`.

        >>> module = load_classifier("model.safetensors").module()
        >>> probabilities = module(module.preprocess(picture)[None])
        """
        return load_module(self._named("made a module. Use your own module and `head`"), self)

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
        write_classifier(path, self, weights, [each.quantised for each in members])

    def export(self, path: File) -> None:
        """Write one `.onnx` file, which turns a batch of resized pictures into what `module` gives.

        The file's metadata give the classes and the resizing. It needs the `onnx` extra.

        >>> load_classifier("model.safetensors").export("model.onnx")
        """
        export_onnx(path, self._named("exported. Use torch.onnx.export"), self)

    def _named(self, refusal: str) -> Encoder:
        if self.encoder is None or self.facts.encoder is None:
            raise InputError(f"Only a classifier on an encoder given by name can be {refusal}.")
        return self.encoder

    def __str__(self) -> str:
        facts = self.facts
        named = facts.encoder and str(zoo.Spec(facts.encoder, facts.readout, facts.image_size))
        source = " + ".join(facts.parts) or named or (self.encoder.name if self.encoder else "features")
        source = f"{source} with the weights of {facts.checkpoint}" if facts.checkpoint else source
        source = f"{source}, fine-tuned" if facts.finetuning else source
        return f"Classifier on {source}, from {facts.n_train:,} images {self.target}."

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
    encoder, parts = read_classifier(Path(path).expanduser())
    return Classifier(replace(encoder, name=str(path)), *parts)
