"""The schema of a design record: how an encoder was built, trained and released."""
# ruff: noqa: RUF009 (`_about` is `dataclasses.field`)

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Final, Literal

from ..zoo.reader import Count, matching
from .licenses import License, allows_commercial_use
from .schema import Amount, Percent, between

UNKNOWN: Final = "unknown"

Unknown = Literal["unknown"]
Mode = Literal[
    "clustering", "contrastive", "generative", "hierarchical", "siamese", "transform",
    "supervised", "initialized",
]  # fmt: skip
Head = Literal["identity", "linear", "mlp"]
Augmentation = Literal[
    "autoaugment", "blur", "color", "crop", "erasing", "flip", "gray", "jigsaw", "masking", "normalize",
    "photometric", "rotate", "solarize",
]  # fmt: skip
Name = Annotated[str, matching(r"[A-Za-z]\w*", "a name of letters, digits and underscores")]
Word = Annotated[str, matching(r"[a-z0-9][a-z0-9 _+-]*", "a name in lower case")]
Views = Annotated[str, matching(r"\d+x\d+(\+\d+x\d+)*", "crops such as 2x224+6x96")]


def _about(text: str, **options: Any) -> Any:
    return field(metadata={"about": text}, **options)


@dataclass(frozen=True, kw_only=True)
class Design:
    """The design choices of one encoder.

    A value is `UNKNOWN` where no source that was checked reports it, and None where it does not apply:
    a generative method has no projection head, and an untrained network has no epochs.
    """

    name: Name
    file: Path = field(init=False, compare=False, repr=False)

    objective: Word | None = _about("the method, in lower case: simclr, dino, mae")
    ssl_mode: Mode | Unknown = _about("contrastive, clustering, siamese, generative, supervised, ...")
    version: Count | Unknown | None = _about("version of the method: 2 for MoCo v2")
    n_negatives: Count | Unknown | None = _about("examples that each image is compared with")
    n_classes: Count | Unknown | None = _about("clusters or classes of the pretext task")
    is_stopgrad: bool | Unknown | None = _about("one branch gets no gradient")
    is_ema: bool | Unknown | None = _about("one branch is a moving average of the other")
    other: str | None = _about("what sets it apart from an otherwise equal record", default=None)

    backbone: str = _about("the network; one in backbones.yaml brings its own facts")
    architecture: str = _about("the network's size class: resnet50, vitb")
    family: str = _about("resnet, vit, convnext, ...")
    patch_size: Count | Unknown | None = _about("side of a transformer's patches in pixels")
    n_parameters: Count = _about("parameters that the read-out needs, without heads")
    z_dim: Count = _about("dimension of the features")
    z_layer: str = _about("the read-out: avgpool, cls, cls+avg, 4xcls, proj, ...")

    projection1_arch: Head | Unknown | None = _about("head of the first branch: identity, linear or mlp")
    projection2_arch: Head | Unknown | None = _about("head of the second branch")
    projection_same: bool | Unknown | None = _about("the two heads share their weights")
    projection_hid_width: Count | Unknown | None = _about("width of the head's hidden layers")
    projection_hid_depth: Count | Unknown | None = _about("number of the head's hidden layers")
    projection_nparameters: int | Unknown | None = _about("parameters of the heads, roughly")
    pred_dim: Count | Unknown | None = _about("dimension of the head's output")

    epochs: Count | Unknown | None = _about("passes over the pretraining data")
    batch_size: Count | Unknown | None = _about("images per step, over all devices")
    optimizer: Word | None = _about("sgd, lars, adam, adamw, ...")
    learning_rate: Amount | Unknown | None = _about("base rate, before any scaling by the batch size")
    weight_decay: Amount | Unknown | None = _about("weight decay")
    scheduler: Word | None = _about("cosine, multistep, ...")

    pretraining_data: str | None = _about("ImageNet-1K, LAION-2B, ...")
    finetuning_data: str | None = _about("data of a second stage of training", default=None)
    img_size: Count | Unknown = _about("side of the input in pixels")
    views: Count | Views | Unknown | None = _about("crops per image, as 2x224+6x96, or the side of one")
    is_aug_invariant: bool | Unknown | None = _about("trained to give all views the same features")
    augmentations: tuple[Augmentation, ...] | Unknown | None = _about("a list: [crop, flip, color]")

    top1: Percent | Unknown | None = _about("the publisher's ImageNet accuracy, in percent")
    top1_1pct: Percent | Unknown | None = _about("the same with 1% of the labels", default=None)
    top1_5shot: Percent | Unknown | None = _about("the same with 5 labels per class", default=None)

    where: str = _about("address of the publisher's page")
    paper: str | None = _about("address of the method's paper", default=None)
    year: Annotated[int, between(1980, 2100, "a year")] | Unknown | None = _about("year of the method")
    month: Annotated[int, between(1, 12, "a month")] | Unknown | None = _about("its month, 1 to 12")
    license: License = _about("SPDX id of the weights' licence: MIT, Apache-2.0, CC-BY-NC-4.0, ...")
    is_official: bool | Unknown | None = _about("released by the method's authors")
    is_industry: bool | Unknown | None = _about("trained by a company")
    is_our_extract: bool | Unknown | None = _about("a read-out that the publisher did not evaluate")
    same_weights_as: Name | None = _about("the record of which this is another read-out", default=None)
    notes: str | None = _about("anything else that a reader should know", default=None)

    n_pus: Count | Unknown | None = _about("GPUs or TPUs used to pretrain")
    pu_type: str | None = _about("their kind: V100, A100, TPU v3")
    time_hours: Amount | Unknown | None = _about("hours of pretraining")

    @property
    def commercial(self) -> bool | None:
        """Whether the licence allows commercial use; None for terms that you have to read yourself."""
        return allows_commercial_use(self.license)

    @property
    def architecture_exact(self) -> str:
        """The network with its read-out, where it has several: what a supervised twin must share."""
        return f"{self.backbone} {self.z_layer}" if self.family == "vit" else self.backbone

    @property
    def nviews(self) -> int | None:
        """Crops per image: 8 for `2x224+6x96`."""
        if self.views in (None, UNKNOWN):
            return None
        return sum(map(int, re.findall(r"(\d+)x", str(self.views)))) or 1
