"""Which of the image files that are there are data: those that the user's patterns allow, and no masks."""

import fnmatch
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError, listing
from ..numerics.arrays import canonical
from .decode import DECODE_ERRORS, decode, file_samples
from .files import Found, read_bytes
from .images import ImageSet
from .options import DataOptions

BY_PATTERN = "by --include or --exclude"
_WORDS = r"masks?|seg|segmentations?|gt|ground.?truths?|labels?|annotations?|anno|trimaps?"
_PHOTO_WORDS = r"images?|img|photo|rgb|raw"
_MASK_NAME, _ANY_ROLE = (
    re.compile(rf"^({words})[-_. ]|[-_. ]({words})([-_]?\d+)?$", re.I)
    for words in (_WORDS, f"{_WORDS}|{_PHOTO_WORDS}")
)
_MASK_FOLDER = re.compile(rf"(^|[-_ ])({_WORDS})(class|object)?($|[-_ ])", re.I)
_JPEG = (".jpg", ".jpeg")
# A mask has a few flat values, apart from its edges. So many of them cover this share of its pixels.
_FLAT_VALUES, _FLAT_SHARE, _LOOKED_AT = 8, 0.9, 12


def allows(options: DataOptions) -> Callable[[str], bool]:
    """Whether the options allow a path. A pattern may match all of it, its name, or any of its folders."""
    include, exclude = (
        [] if given is None else [given] if isinstance(given, str) else list(given)
        for given in (options.get("include"), options.get("exclude"))
    )
    wanted, unwanted = _matcher(include), _matcher(exclude)
    return lambda path: (not include or wanted(path)) and not (exclude and unwanted(path))


def chosen_files(images: list[Found], options: DataOptions) -> tuple[list[Found], list[str]]:
    """The images that are data, and a remark on each kind that is not."""
    is_allowed = allows(options)
    allowed = [image for image in images if is_allowed(image.path)]
    if images and not allowed:
        raise nothing_allowed([image.path for image in images])
    remarks = _left_out([image.path for image in images], [image.path for image in allowed], BY_PATTERN)
    photos = without_masks(allowed)
    why = "that are the masks of other images"
    masks = _left_out([image.path for image in allowed], [image.path for image in photos], why)
    return photos, remarks + [
        f"{remark} To read those instead, name them with --include." for remark in masks
    ]


def chosen_rows(images: ImageSet, options: DataOptions) -> ImageSet:
    """The images that the patterns allow, for those that a table or a Dataset lists."""
    if options.get("include") is None and options.get("exclude") is None:
        return images
    kept = images.take(np.flatnonzero(list(map(allows(options), images.ids))))
    return replace(kept, remarks=(*images.remarks, *_left_out(images.ids, kept.ids, BY_PATTERN)))


def nothing_allowed(paths: Sequence[str]) -> InputError:
    """The error for patterns that leave none of these images."""
    return InputError(
        f"--include and --exclude leave no image. Match them to paths such as {listing(paths, 2)}."
    )


def without_masks(images: list[Found]) -> list[Found]:
    """Without the files that are named after another image, and are flat where that one is not."""
    by_key = defaultdict(list)
    for image in images:
        by_key[_ANY_ROLE.sub("", image.stem.rpartition("/")[2])].append(image)
    by_stem = {image.stem: image for image in images if image.suffix in _JPEG}
    paths = {image.names[:-1] for image in images}
    wrappers = {name for name in next(iter(paths), ()) if all(name in path for path in paths)}
    in_masks = {path for path in paths if any(map(_MASK_FOLDER.search, set(path) - wrappers))}

    def sign(image: Found) -> str:
        is_named = _MASK_NAME.search(image.stem.rpartition("/")[2])
        return "folder" if image.names[:-1] in in_masks else "name" if is_named else ""

    pairs = defaultdict(list)
    for namesakes in (each for each in by_key.values() if len(each) > 1):
        photo = next((each for each in namesakes if not sign(each)), None)
        for image in namesakes:
            if photo and sign(image):
                pairs[sign(image), image.suffix].append((image, photo))
            elif image.suffix not in _JPEG and image.stem in by_stem:
                pairs["ending", image.suffix].append((image, by_stem[image.stem]))
    masks = {mask.names for found in pairs.values() if _are_masks(found) for mask, _ in found}
    return [image for image in images if image.names not in masks]


def _are_masks(pairs: list[tuple[Found, Found]]) -> bool:
    sample = pairs[:: 1 + len(pairs) // _LOOKED_AT]
    return 4 * sum(_is_flat(mask) and not _is_flat(photo) for mask, photo in sample) >= 3 * len(sample)


def _is_flat(image: Found) -> bool:
    try:
        # A 12-bit photo shown over the range of 16 bits would look flat too.
        samples = file_samples(content := read_bytes(image.file))
        values = samples.values if samples else np.asarray(decode(content, least=128).convert("L"))
    except DECODE_ERRORS:
        return False
    counts = np.sort(np.unique(values, return_counts=True)[1])
    return bool(counts[-_FLAT_VALUES:].sum() >= _FLAT_SHARE * values.size)


def _matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    plain = [canonical(each).replace("\\", "/").removeprefix("./").strip("/") for each in patterns]
    forms = [fnmatch.translate(form) for each in plain for form in (f"*/{each}", f"*/{each}/*")]
    match = re.compile("|".join(forms), re.I).match
    return lambda path: match("/" + path) is not None


def _left_out(before: Sequence[str], after: Sequence[str], why: str) -> list[str]:
    gone = sorted(set(before).difference(after))
    return [f"Left out {len(gone):,} images {why} ({listing(gone, 2)})."] if gone else []
