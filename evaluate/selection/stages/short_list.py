"""The encoders that `fit` starts from when it is given none. A record in the zoo changes nothing here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Listed:
    """An encoder, its `cost` in time for an image as a multiple of the first one's, and why it is listed.

    A size in the `name` is the only one that it is tried at.
    """

    name: str
    cost: float
    reason: str


# By gain for the cost. The machine's speed decides where the list ends, and the rest are never downloaded.
# The comparisons on 21 data sets are from MIEB's linear probes (Xiao et al. 2025).
SHORT_LIST = (
    Listed(
        "sup_mobilenetv3l",
        1,
        "It gives an answer in seconds, chooses the framing, and is cheap enough for a CPU to fine-tune.",
    ),
    Listed(
        "dinov2_vits14",
        10,
        "Its tokens keep small details, which an attention head finds, and it works at half its size.",
    ),
    Listed(
        "siglip_vitb16@224",
        28,
        "It learnt from captions, and beats DINOv2-S on 15 of 21 data sets. It was trained at this one size.",
    ),
    Listed(
        "dinov2_vitb14@224",
        36,
        "It is the larger model of the family that wins where SigLIP does not.",
    ),
)
