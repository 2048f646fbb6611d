"""The risk decomposition of encoders on images."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Unpack

from ... import metadata
from ..data.load import Splits, load_splits
from ..errors import InputError
from ..features.extract import ExtractionOptions, Extractor, Features
from ..features.specs import Encoder, resolve_encoder
from ..numerics.devices import pick_device
from .components import Rate
from .from_features import (
    BUDGETS,
    DRAWS,
    Reference,
    Settings,
    Task,
    decompose_task,
    measured_reference,
    stated_reference,
)
from .result import Decomposition
from .twin import EPOCHS, train_twin

_IMAGENET_SHAPE = 1_281_167, 1000


@dataclass(frozen=True, eq=False)
class Study:
    """Images, and how to decompose any encoder on them. `decompose` explains the fields."""

    splits: Splits
    settings: Settings = field(default_factory=Settings)
    approx: Any = None
    twin_epochs: int = EPOCHS
    options: ExtractionOptions = field(default_factory=ExtractionOptions)

    @property
    def is_imagenet(self) -> bool:
        """Whether the training set has the size and classes of ImageNet-1K."""
        return (len(self.splits.train), len(self.splits.classes)) == _IMAGENET_SHAPE

    def decompose(self, encoders: Sequence[Encoder]) -> list[Decomposition]:
        """The results of encoders that share a backbone."""
        return [result for result, _, _ in self.run(Extractor(encoders, **self.options))]

    def run(self, extractor: Extractor) -> Iterator[tuple[Decomposition, Features, Features]]:
        """Each of the extractor's encoders' result, with its training and test features."""
        splits = self.splits
        references = [self._reference(encoder) for encoder in extractor.encoders]
        features = extractor.extract(splits.train, splits.test)
        for encoder, reference, (train, test) in zip(extractor.encoders, references, features, strict=True):
            task = Task(
                train.values, splits.y_train, test.values, splits.y_test, splits.classes, splits.fingerprint
            )
            seen = self.settings.pretrained_on_train or self._pretrained_on_imagenet(encoder)
            result = decompose_task(
                encoder.name, task, reference, replace(self.settings, pretrained_on_train=seen)
            )
            provenance = replace(result.provenance, **vars(train.origin))
            yield (
                replace(result, notes=(*result.notes, *self._notes(encoder)), provenance=provenance),
                train,
                test,
            )

    def _reference(self, encoder: Encoder) -> Reference | None:
        approx = self.approx.lower() if isinstance(self.approx, str) else self.approx
        if approx == "imagenet" or (approx is None and self.is_imagenet):
            return self._published(encoder)
        if approx == "train":
            images, y, device = self.splits.train, self.splits.y_train, pick_device(self.settings.device)
            twin = train_twin(encoder, images, y, self.twin_epochs, self.settings.seed, device)
            note = f"approx is an upper bound: its supervised twin trained for {self.twin_epochs} epochs."
            return replace(self._measured(twin, cache=False), notes=(note,))
        if approx == "self" or not (isinstance(approx, str | tuple | Encoder) or callable(approx)):
            return stated_reference(approx)
        size = encoder.image_size if isinstance(approx, str) else None
        supervised = resolve_encoder(approx, image_size=size)
        note = f"approx holds only if {supervised.name} has this architecture and learnt these labels."
        return replace(self._measured(supervised, self.options.get("cache", True)), notes=(note,))

    def _measured(self, supervised: Encoder, cache: bool) -> Reference:
        options: ExtractionOptions = {**self.options, "cache": cache}
        [[train]] = Extractor([supervised], **options).extract(self.splits.train)
        return measured_reference(train.values, self.splits.y_train, supervised.name, self.settings.device)

    def _published(self, encoder: Encoder) -> Reference | None:
        record = encoder.record
        as_studied = record is not None and encoder.readout in (None, record.readout)
        if not as_studied or (value := metadata.published_approx(str(encoder.zoo_name))) is None:
            if self.approx is None:
                return None
            raise InputError(
                f"The study has no approx for {encoder.name}. Give a number or a supervised encoder."
            )
        how = "assumption for" if value == 0 else "figure for"
        note = f"approx is the study's {how} this architecture on ImageNet, and was not measured here."
        return Reference(Rate(value), "published", (note,))

    def _pretrained_on_imagenet(self, encoder: Encoder) -> bool:
        if not (self.is_imagenet and encoder.record):
            return False
        return metadata.design(encoder.record.name).pretraining_data == "ImageNet-1K"

    def _notes(self, encoder: Encoder) -> Iterator[str]:
        if copies := self.splits.duplicates:
            yield f"{copies:,} test images are also training images, which understates the risk and enc_gen."
        if (repeats := self.splits.repeats) > len(self.splits.train) / 100:
            yield (
                f"{repeats:,} training images are copies of others, so held-out rows are not all new: error "
                "moves from probe_gen to enc_gen, and few-shot draws repeat images. Remove the copies."
            )
        # The winner of a search has seen labels, and says which.
        if caveat := getattr(encoder.module, "caveat", None):
            yield caveat
        if getattr(encoder.module, "fitted_on", None) not in (None, self.splits.fingerprint):
            yield "This encoder was fitted on other data or another split, which may hold these test images."


def decompose(
    encoder: Any,
    train: Any,
    test: Any = None,
    *,
    approx: Any = None,
    budgets: Sequence[int | str] = BUDGETS,
    draws: int = DRAWS,
    order: str = "standard",
    pretrained_on_train: bool = False,
    seed: int = 0,
    image_size: int | None = None,
    skip_unreadable: bool = False,
    twin_epochs: int = EPOCHS,
    **options: Unpack[ExtractionOptions],
) -> Decomposition:
    """Split the test error of a linear probe on an encoder into its four components.

    Args:
        encoder: A zoo name, perhaps with a read-out and size (`"dinov2_vits14:cls+avg@112"`), a
            `"timm/..."` model, or `(module, preprocess)`.
        train: A folder of class folders, a manifest, an IDX folder, Parquet files, a torch Dataset or a
            Hugging Face data set.
        test: The same; by default the test split of `train`, or else a stratified fifth of it.
        approx: The supervised reference: its training error in percent; an encoder of the same architecture
            that was trained on these labels; `"train"` to train one now, for `twin_epochs`; `"imagenet"` for
            the study's figure, which is the default on ImageNet; or `"self"` if the encoder is itself that
            supervised one. Without any, `usability` includes `approx`.
        image_size: The side of the input in pixels, for an encoder given by name.
        skip_unreadable: Leave out images that cannot be decoded, with a warning.

    `decompose_features` explains the other arguments, and `ExtractionOptions` the remaining keywords.

    >>> result = decompose("dinov2_vits14", "photos/")
    >>> print(result.risk, result.diagnosis)
    """
    settings = Settings(budgets, draws, order, pretrained_on_train, seed, options.get("device", "auto"))
    resolved = resolve_encoder(encoder, image_size=image_size)
    splits = load_splits(train, test, seed=seed, skip_unreadable=skip_unreadable)
    return Study(splits, settings, approx, twin_epochs, options).decompose([resolved])[0]
