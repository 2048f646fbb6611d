"""The Classifier: an encoder, a head and what its outputs mean."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import torch

from ... import zoo
from ..data.images import ImageSet
from ..errors import InputError
from ..features.featurised import Featurised
from ..features.named import ZooNetwork
from ..features.options import Options, shows_options
from ..features.specs import Encoder, Weights
from ..learners.attention import Attention
from ..learners.base import Trained
from ..learners.head import Head
from ..learners.linear import Linear
from ..learners.table import probe_for
from ..numerics.arrays import Array
from ..outputs import File
from ..targets.base import Target
from .applying import heatmap, predict
from .deciding import Decider, decide
from .exporting import export_onnx
from .facts import ClassifierFacts
from .familiarity import Familiarity, fit_familiarity, judged_rows
from .file import check_destination, read_classifier, write_classifier
from .learnt import Learnt
from .module import ClassifierModule, load_module
from .operating import OperatingPoint
from .predictions import Predictions
from .serving import Serving


@dataclass(frozen=True, eq=False, repr=False)
class Classifier:
    """An encoder with a head that was trained on your labels.

    Attributes:
        facts: Which encoder it reads, and how it was made.
        point: Its operating point: what was promised of the answers that it marks as `sure`.

    >>> classifier = decompose("dinov2_vits14", "photos/").classifier
    >>> classifier.predict("new_photos/")[["path", "label", "confidence"]]
    >>> classifier.save("model.safetensors")
    """

    encoder: Encoder | None
    head: Head
    target: Target
    facts: ClassifierFacts
    learnt: Learnt
    familiarity: Familiarity | None
    point: OperatingPoint

    @classmethod
    def of(
        cls,
        features: Featurised,
        trained: Trained,
        point: OperatingPoint = OperatingPoint(),  # noqa: B008 - it is frozen
        familiarity: Familiarity | None = None,
        **facts: Any,
    ) -> "Classifier":
        """The classifier whose head was `trained` on these features. The keywords are further `facts`.

        The `point` is as the user asked for it. By default the `familiarity` is that of the training
        features.
        """
        encoder, head = features.encoder, trained.head
        if familiarity is None:
            rows, earlier = judged_rows(features.labels, features.seed), encoder and encoder.adapter
            after_body = isinstance(earlier, Classifier) and earlier.head.body is not None
            summaries = np.concatenate(
                [head.summary(features.train[part]) for part in np.array_split(rows, 16) if len(part)]
            )
            familiarity = fit_familiarity(summaries, features.labels.take(rows), after_body=after_body)
        marks = Learnt.marks(features.task.train if features.task else None)
        if encoder and isinstance(earlier := encoder.adapter, Classifier):
            encoder, before = replace(encoder, adapter=None), earlier.head
            marks = np.union1d(marks, earlier.marks_behind_features)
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
            resizing=[asdict(each.preprocessing) for each in members if each.preprocessing],
            positions=head.transform.positions if head.transform else [],
            reading=dict(features.reading),
            label_type=target.kind,
            classes=list(target.names),
            fitted_on=features.fingerprint,
            seed=int(features.seed),
            **facts,
        )
        return cls(
            encoder,
            head,
            target,
            made,
            Learnt(marks),
            familiarity,
            point.chosen(trained.held_out, features.seed),
        )

    @cached_property
    def serving(self) -> Serving:
        """Its loaded networks."""
        return Serving(self)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "serving"}

    def test(self, features: Featurised) -> Predictions:
        """What it says of the test rows."""
        truth, groups = self.target.decode(features.test_labels.y), features.test_labels.groups
        head = self._head_on(features)
        said = decide(Decider(head, self.target, self.familiarity, self.point, torch.float64), features.test)
        predictions = Predictions.of(self.target, said, features.test_paths, truth, seen=False)
        if task := features.task:
            predictions, groups = predictions.showing(self.serving, test=task.test), task.test.groups
        return predictions if groups is None else predictions.assign(group=groups)

    def completed(self, features: Featurised, device: str) -> "Classifier":
        """After its test, the classifier whose last layer has also learnt from the images set aside."""
        if not (features.task and features.task.is_own_split):
            return self
        learner = probe_for(features.encoder, features.seed, device)
        inputs, labels = [features.train, features.test], [features.labels, features.test_labels]
        head = learner.extended(self._head_on(features), inputs, labels)
        head = replace(self.head, weight=head.weight, bias=head.bias, body=head.body or self.head.body)
        return replace(self, head=head).adding(features.task.test)

    def adding(self, test: ImageSet) -> "Classifier":
        """The same classifier, recorded as having learnt from these test images too."""
        facts = replace(self.facts, n_train=self.facts.n_train + len(test), n_added=len(test))
        return replace(self, facts=facts, learnt=replace(self.learnt, added=Learnt.marks(test)))

    def _head_on(self, features: Featurised) -> Head:
        """An earlier classifier, given as the encoder, has applied all layers but the last."""
        is_adapted = features.encoder is not None and features.encoder.adapter is not None
        return replace(self.head, body=None, transform=None) if is_adapted else self.head

    @property
    def is_trained(self) -> bool:
        """Whether layers before its last were trained on the labels."""
        return self.head.kind != Linear.kind or bool(self.facts.finetuning)

    @property
    def marks_behind_features(self) -> Array:
        """The marks of the images whose labels shaped what its last layer reads."""
        if self.facts.finetuning or self.head.kind == Attention.kind:
            return self.learnt.everything
        return self.learnt.training if self.facts.choice or self.head.body else self.learnt.training[:0]

    @property
    def classes(self) -> list[Any]:
        """The classes or tags that it can give, sorted; or the name of its number."""
        return self.facts.classes

    @shows_options
    def predict(
        self, images: Any, *, top: int = 1, skip_unreadable: bool = False, **options: Unpack[Options]
    ) -> Predictions:
        """A label for each of the images, given in any form that `decompose` reads, with or without labels.

        One picture may also be a file's bytes, an open file, a data URL, an RGB array or a tensor. The
        network is loaded once and then kept, and several threads may call this at the same time.

        A classifier that `decompose_features` made has no encoder, and takes features (rows, d) instead.

        Args:
            top: Above 1, the next most likely classes follow in further columns.
            skip_unreadable: Leave out images that cannot be decoded, with a warning.
            options: See `Options`.
        """
        return predict(self.serving, images, top=top, skip_unreadable=skip_unreadable, **options)

    def heatmap(self, image: Any, label: Any = None) -> Array:
        """How much each pixel of one upright picture speaks for its label, from 0 to 1, as (height, width).

        Args:
            image: One picture, in any form that `predict` takes.
            label: A class or a tag to ask about, in place of the one that the picture gets.

        Examples:
            >>> heat = classifier.heatmap("photos/test/cat/0.png")
        """
        return heatmap(self.serving, image, label)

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

    def export(self, path: File, *, int8: bool = False) -> None:
        """Write one `.onnx` file, which turns a batch of resized pictures into what `predict` says of them.

        The file's metadata give the classes and the resizing. It needs the `onnx` extra. With `int8`, the
        encoder's weights take a quarter of the room. `riskzoo export --int8` also measures what that costs.

        >>> load_classifier("model.safetensors").export("model.onnx")
        """
        export_onnx(path, self._named("exported. Use torch.onnx.export"), self, int8=int8)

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
        source = f"{source}, with an attention head" if self.head.kind == Attention.kind else source
        source = f"{source}, seeing whole pictures" if "whole" in str(facts.framing) else source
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
