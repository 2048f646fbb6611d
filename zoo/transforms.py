"""Preprocessing, which any worker process can unpickle."""

from typing import Any

from torchvision import transforms
from torchvision.transforms import InterpolationMode

from .documents import table
from .errors import ZooError, closest
from .rgb import RGB
from .schema import Preprocess


def pipeline(
    own: Preprocess, augmentation: str | None = None, pixel_range: tuple[float, float] | None = None
) -> transforms.Compose:
    """From a PIL image of any mode to a normalised tensor: a random view under an `augmentation`."""
    side = own.crop
    if augmentation:
        recipes = table("augmentations")
        if augmentation not in recipes:
            raise ZooError(f"No augmentation {augmentation!r}.{closest(augmentation, recipes)}")
        steps = [_random_step(side, **step) for step in recipes[augmentation]]
    else:
        steps = [
            transforms.Resize(
                (own.resize, own.resize) if own.squash else own.resize, InterpolationMode(own.interpolation)
            ),
            transforms.CenterCrop(side),
        ]
    finish = [transforms.ToTensor(), transforms.Normalize(own.mean, own.std)]
    return transforms.Compose([RGB(pixel_range), *steps, *finish])


def _random_step(side: int, op: str, chance: float = 1.0, **options: Any) -> Any:
    if "interpolation" in options:
        options["interpolation"] = InterpolationMode(options["interpolation"])
    if op in ("Resize", "RandomCrop", "RandomResizedCrop"):
        options["size"] = round(options.get("size", 1) * side)
    if op == "GaussianBlur":
        # Three of the widest sigma each way, but the reflected border must fit inside the image.
        options["kernel_size"] = min(13, 2 * side - 1)
    step = getattr(transforms, op)(**options)
    return step if chance == 1 else transforms.RandomApply([step], chance)
