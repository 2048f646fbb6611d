"""The record of how a classifier was made, and what the other modules here need of a classifier."""

import warnings
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any, Protocol

from ..errors import InputError, listing
from ..features.specs import Encoder, is_tokens
from ..learners.head import Head
from ..targets.base import Target
from .familiarity import Familiarity
from .learnt import Learnt
from .operating import OperatingPoint


@dataclass(frozen=True, kw_only=True)
class ClassifierFacts:
    """What rebuilds a classifier, and how it was made. A file that lacks a field gets its default.

    Attributes:
        encoder: The encoder's name in the zoo; None for your own module, or for features given as arrays.
            A joined pair has both names, with ` + ` between them.
        framing: `whole` if the encoder sees all of a picture, squashed, or `crop` for its publisher's crop.
        resizing: For each encoder, how it resizes, crops and normalises pictures.
        checkpoint: The name of the file that your own weights came from; None for the published ones.
        parts: Each encoder of a joined pair, as `name:readout@size`; empty for a single one.
        finetuning: The learning `rate` and the `steps` that the encoder was fine-tuned with; empty if frozen.
        choice: The `blocks`, `pool`, `transform` and `head` that a search chose; empty for a plain probe.
        positions: The parts of the encoder's `readout` that the transform reads.
        reading: The options with which the training images were read, and new ones will be.
        label_type: `classes`, `tags` or `number`.
        classes: The classes or the tags, or the name of the number.
        fitted_on: The fingerprint of the training and test images.
        n_train: The number of labels that were used.
        n_added: How many of those are of test images, which it learnt from after it was tested.
        by: What a search ranked by.
    """

    encoder: str | None = None
    readout: str | None = None
    image_size: int | None = None
    weights_digest: str | None = None
    precision: str | None = None
    backend: str | None = None
    draft: bool | None = None
    framing: str | None = None
    resizing: list[dict[str, Any]] = field(default_factory=list)
    checkpoint: str | None = None
    parts: list[str] = field(default_factory=list)
    finetuning: dict[str, float] = field(default_factory=dict)
    choice: dict[str, str] = field(default_factory=dict)
    positions: list[int] = field(default_factory=list)
    reading: dict[str, Any] = field(default_factory=dict)
    label_type: str = "classes"
    classes: list[Any]
    fitted_on: str
    n_train: int
    n_added: int = 0
    by: str | None = None
    seed: int
    version: str = field(default_factory=lambda: version("riskzoo"))

    @property
    def caveat(self) -> str:
        """What a decomposition of this classifier's features may not claim; empty for a plain probe."""
        labels = f"{self.n_train - self.n_added:,} training labels"
        if self.finetuning or self.choice.get("head") == "mlp" or is_tokens(self.readout):
            fitted = "was fine-tuned on" if self.finetuning else "ends in a layer fitted to"
            return (
                f"This encoder {fitted} {labels}. On that training set the risk holds, but "
                "error moves from usability and probe_gen into enc_gen, and few-shot errors are far too low."
            )
        chosen = f"This read-out was chosen with {labels}, so errors with fewer labels are optimistic."
        return chosen if self.choice else ""

    def check_weights(self, encoder: Encoder, digest: str | None) -> None:
        """Refuse a checkpoint that has changed, or warn where rounding could explain the other `digest`."""
        if digest == self.weights_digest:
            return
        is_resized = any(
            not each.facts or each.side != each.facts.preprocess.crop for each in encoder.members
        )
        if not is_resized and (files := [each.checkpoint for each in encoder.members if each.checkpoint]):
            raise InputError(
                f"{listing(files)} no longer holds the weights that the classifier was fitted on. Restore "
                "the file, or fit the classifier again."
            )
        warnings.warn(
            f"The weights of {self.encoder or 'the encoder'} are not bit for bit those that the classifier "
            "was fitted on. Another image size can round differently on another machine. If the checkpoint "
            "changed, make the classifier again.",
            stacklevel=3,
        )


class Parts(Protocol):
    """The fields of a `Classifier`."""

    @property
    def encoder(self) -> Encoder | None: ...
    @property
    def head(self) -> Head: ...
    @property
    def target(self) -> Target: ...
    @property
    def facts(self) -> ClassifierFacts: ...
    @property
    def learnt(self) -> Learnt: ...
    @property
    def familiarity(self) -> Familiarity | None: ...
    @property
    def point(self) -> OperatingPoint: ...
