"""Where a decomposition's figures mean less than they seem to, and what the user can do about it."""

from collections.abc import Iterator

import numpy as np

from ..data.labels import Labels
from .result import Decomposition
from .settings import Settings

# Classes are unequal from this ratio of the largest to the smallest. That matters once the error hides this
# many points of the balanced error.
_UNEQUAL, _HIDDEN = 3, 5.0


def imbalance_notes(result: Decomposition, labels: Labels) -> Iterator[str]:
    """A note if a low error hides that the probe misses a rare class."""
    if "balanced_error" not in result.figures:
        return
    sizes, balanced = np.bincount(labels.y), result.figures["balanced_error"]
    if (
        labels.target.metric == "error"
        and sizes.max() >= _UNEQUAL * sizes.min()
        and balanced >= result.risk + _HIDDEN
    ):
        yield (
            f"The classes are imbalanced, from {sizes.min():,} to {sizes.max():,} training images, so this "
            "error mostly describes the common ones. With every class counting equally it is "
            f"{balanced:.1f}%. If every class matters, pass --metric balanced."
        )


def study_notes(result: Decomposition, settings: Settings) -> Iterator[str]:
    """The limits of the study's estimator that this result runs into."""
    if result.approx is None:
        yield "No supervised reference was given, so usability includes approx."
    if not settings.pretrained_on_train:
        yield (
            "Unless the encoder was pretrained on these training images, enc_gen is only the difference "
            "between test and held-out training images, and should be near zero."
        )
    if result.n_train <= 2 * result.z_dim:
        yield (
            "With under two training rows per dimension, almost any encoder reaches zero training error: "
            "usability says nothing, and its share lands in probe_gen."
        )
    elif result.floor == 0:
        yield "The training error is zero, so usability cannot rank encoders; more rows may raise it."
    if settings.order == "standard" and result.n_fit < 0.7 * result.n_train:
        yield (
            f"The held-out error comes from a probe on only {result.n_fit:,} of the {result.n_train:,} "
            "training rows, which moves some error from enc_gen to probe_gen."
        )
