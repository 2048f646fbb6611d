"""Whether grouping related images gives the true error, whether it harms other data, and what it costs.

python benchmarks/grouping.py PHOTOS [tiles | planted | hand_held | harm | survey | groceries | cost | scale]...
"""

import resource
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageEnhance, ImageOps
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from riskzoo import evaluate
from riskzoo.evaluate.data.images import Files, ImageSet
from riskzoo.evaluate.data.related import find_pixel_links, find_related

ENCODER = "sup_rn18_a1@112"
SEEDS = range(5)


def listed(root, pattern="**/*.jpg"):
    """The files under a folder that match."""
    return images_of(root, [file.relative_to(root).as_posix() for file in sorted(root.glob(pattern))])


def images_of(root, paths):
    return ImageSet.whole(Files([root / path for path in paths], list(paths)), None)


def classes(images, level):
    """The code of each image's folder at this place in its path."""
    return pd.factorize(np.array([path.split("/")[level] for path in images.ids]))[0]


def features(images):
    return np.asarray(evaluate.extract_features(ENCODER, images, progress=False)["train"].values, float)


def probe():
    """The penalty is fixed, since leaving one image out would choose it on that image's repeats."""
    return make_pipeline(StandardScaler(), RidgeClassifier(300))


def held_out(X, y, groups, seed, truth=None):
    """The error in five folds, and the share of test images whose true group is in training, in percent."""
    wrong, leaked = np.zeros((2, len(y)), bool)
    groups = np.random.default_rng(seed).permutation(len(y))[groups]
    for train, test in StratifiedGroupKFold(5).split(X, y, groups):
        wrong[test] = probe().fit(X[train], y[train]).predict(X[test]) != y[test]
        leaked[test] = truth is not None and np.isin(truth[test], truth[train])
    return 100 * wrong.mean(), 100 * leaked.mean()


def compare(name, images, y, truth):
    """Prints the errors with no groups, with those that are found, and with the true ones."""
    X, related = features(images), find_related(images, strata=y)
    print(name, summary(related))
    for kind, groups in (("none", np.arange(len(y))), ("found", related.codes), ("true", truth)):
        errors, leaks = np.array([held_out(X, y, groups, seed, truth) for seed in SEEDS]).T
        print(
            f"  {kind}: error {errors.mean():.1f} (sd {errors.std(ddof=1):.1f}), leaked {leaks.mean():.1f}%"
        )


def summary(related):
    sizes = np.bincount(related.codes)
    return (
        f"{sizes.sum():,} images, {100 * sizes[sizes > 1].sum() / sizes.sum():.1f}% linked, {len(sizes):,} groups, "
        f"largest {sizes.max()}, divided {related.divided}, {related.reasons}"
    )


def tiles(photos):
    table = pd.read_csv(photos / "tile_ids.csv")
    compare("tiles", images_of(photos, table.path), pd.factorize(table.label)[0], pd.factorize(table.tile)[0])


def video(photo, rng):
    """Eight frames of a pan. Each shows 70% of the width and height, and the last has moved by 30% of a frame."""
    size, angle = np.array(photo.size), rng.uniform(0, 2 * np.pi)
    for step in np.linspace(-0.105, 0.105, 8):
        corner = size * (0.15 + step * np.array([np.cos(angle), np.sin(angle)]))
        yield noisy(photo.crop((*corner, *(corner + 0.7 * size))), rng, 2)


def augmented(photo, rng):
    """Three copies, each flipped or not, turned by right angles and up to 15 degrees, cropped and brightened."""
    for _ in range(3):
        copy = ImageOps.mirror(photo) if rng.random() < 0.5 else photo
        copy = copy.rotate(90 * rng.integers(4), expand=True)
        size, kept = np.array(copy.size), rng.uniform(0.75, 1)
        corner = size * (1 - kept) * rng.random(2)
        copy = copy.crop((*corner, *(corner + kept * size))).resize((224, 224))
        copy = copy.rotate(rng.uniform(-15, 15), Image.Resampling.BILINEAR)
        yield ImageEnhance.Brightness(copy).enhance(rng.uniform(0.75, 1.25))


def noisy(picture, rng, levels):
    pixels = np.asarray(picture)
    return Image.fromarray((pixels + rng.normal(0, levels, pixels.shape)).clip(0, 255).astype("u1"))


def shaken(photo, rng):
    """Five shots, each shifted, zoomed, turned, tilted and lit in its own way."""
    size = np.array(photo.size)
    corners = np.array([-1 - 1j, -1 + 1j, 1 + 1j, 1 - 1j]) * 0.38
    for _ in range(5):
        moved = corners.real * size[0] + 1j * corners.imag * size[1]
        moved *= rng.uniform(0.88, 1.12) * np.exp(1j * np.radians(rng.uniform(-8, 8)))
        quad = np.column_stack([moved.real, moved.imag])
        quad += size * (0.5 + rng.uniform(-0.06, 0.06, 2) + rng.uniform(-0.03, 0.03, (4, 2)))
        shot = photo.transform(
            photo.size, Image.Transform.QUAD, quad.ravel().tolist(), Image.Resampling.BILINEAR
        )
        ramp = 1 + rng.uniform(-0.15, 0.15) * np.linspace(-1, 1, size[0])[:, None]
        light = rng.uniform(0.75, 1.25) * rng.uniform(0.93, 1.07, 3) * ramp
        yield noisy(255 * (np.asarray(shot) / 255) ** rng.uniform(0.8, 1.25) * light, rng, 5)


def plant(photos, kind, subjects, name="clothing"):
    """Each subject gets a label at random, and each of its shots a name at random."""
    rng = np.random.default_rng(1)
    originals = rng.choice(listed(photos / name).source.files, subjects, replace=False)
    with tempfile.TemporaryDirectory() as folder:
        truth = {}
        for subject, file in enumerate(originals):
            for shot in kind(Image.open(file).convert("RGB"), rng):
                shot.save(Path(folder, path := f"{rng.bytes(8).hex()}.jpg"), quality=85)
                truth[path] = subject
        images = listed(Path(folder))
        groups = np.array([truth[path] for path in images.ids])
        compare(f"{kind.__name__} of {name}", images, rng.permutation(subjects)[groups] % 2, groups)


def planted(photos):
    for name in ("clothing", "houses"):
        plant(photos, video, 100, name)
        plant(photos, augmented, 250, name)


def hand_held(photos):
    for name in ("clothing", "houses"):
        plant(photos, shaken, 160, name)


def harm(photos):
    """Ten draws of each size, from the first 300 images of each class."""
    for name, pattern in (("cifar10", "train/*/0[012]*.jpg"), ("pacs", "*/*/*.jpg")):
        images = listed(photos / name, pattern)
        X, y = features(images), classes(images, -2)
        for size in (5, 20, 100):
            errors, linked = [], []
            for seed in range(10):
                rng = np.random.default_rng(seed)
                rows = np.concatenate([rng.choice(np.flatnonzero(y == c), size, False) for c in set(y)])
                codes = find_related(images.take(rows), strata=y[rows]).codes
                errors.append([held_out(X[rows], y[rows], g, seed)[0] for g in (np.arange(len(rows)), codes)])
                linked.append(100 * np.mean(np.bincount(codes)[codes] > 1))
            (plain, grouped), moves = np.mean(errors, axis=0), np.diff(errors)
            print(
                f"{name}, {size} a class: error {plain:.1f}, grouped {grouped:.1f} (standard error of the move "
                f"{moves.std(ddof=1) / len(moves) ** 0.5:.1f}), {np.mean(linked):.1f}% linked"
            )


def survey(photos):
    """What is linked in each set as it was published."""
    sets = {name: (listed(photos / name), -2) for name in ("clothing", "pacs", "signs")}
    sets["cifar10"] = listed(photos / "cifar10", "train/*/*.jpg"), -2
    sets["groceries"] = listed(photos / "groceries", "train/**/*.jpg"), -2
    sets["tiles with masks"] = listed(photos / "tiles", "*/Imgs/*"), 0
    jobs = {name: (images, classes(images, level)) for name, (images, level) in sets.items()}
    jobs["posters"] = listed(photos / "posters"), None
    cells = pd.read_csv(photos / "elpv/labels.csv", sep=r"\s+", header=None)
    jobs["elpv"] = images_of(photos / "elpv", cells[0]), pd.factorize(cells[1])[0]
    for name, file in (("clothing", "senders.csv"), ("houses", "prices.csv")):
        table = pd.read_csv(photos / name / file, dtype=str)
        images = images_of(photos / name, table.pop("path"))
        labels = table.pop("label") if "label" in table else pd.qcut(table.pop("price").astype(float), 5)
        columns = {column: cells.to_numpy() for column, cells in table.items()}
        jobs[f"{name} with {file}"] = replace(images, columns=columns), pd.factorize(labels)[0]
    for name, (images, strata) in jobs.items():
        print(f"{name}: {summary(find_related(images, strata=strata))}")


def groceries(photos):
    """The error in folds of the training images, beside that on the published test images."""
    train, test = (listed(photos / "groceries", f"{split}/**/*.jpg") for split in ("train", "test"))
    y, y_test = np.split(classes(images_of(photos, train.ids + test.ids), -2), [len(train)])
    X, related = features(train), find_related(train, test, strata=np.r_[y, np.full(len(test), -1)])
    for kind, groups in (("none", np.arange(len(y))), ("found", related.codes[: len(y)])):
        print(f"groceries, {kind}: {np.mean([held_out(X, y, groups, seed)[0] for seed in SEEDS]):.1f}")
    repeats = related.repeating(np.arange(len(related.codes)) >= len(y)).sum()
    error = 100 * np.mean(probe().fit(X, y).predict(features(test)) != y_test)
    print(f"groceries, test: {error:.1f}; {repeats} training images repeat a test image")


def clocked(images, strata):
    find_pixel_links(images.take(np.arange(2)))  # Imports torch, as any command does.
    start = time.process_time()
    related = find_related(images, strata=strata)
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{seconds:.1f} CPU s, peak {peak:.2f} GB: {summary(related)}")


def cost(photos):
    images = listed(photos / "clothing", "train/*/*.jpg").take(np.arange(3000))
    clocked(images, classes(images, -2))


def scale(photos):
    """Mosaics of four CIFAR-10 pictures, 64 pixels wide. Every tenth is a crop of the one before it."""
    rng = np.random.default_rng(0)
    small = np.stack([np.asarray(Image.open(file)) for file in listed(photos / "cifar10").source.files])
    with tempfile.TemporaryDirectory() as folder:
        for number in range(100_000):
            if number % 10 < 9:
                four = np.rot90(small[rng.integers(len(small), size=4)], rng.integers(4), (1, 2))
                mosaic = Image.fromarray(np.vstack([np.hstack(four[:2]), np.hstack(four[2:])]))
            else:
                mosaic = mosaic.resize((64, 64), box=(4, 2, 60, 58))
            mosaic.save(Path(folder, f"{number:06}.jpg"), quality=90)
        del small
        for n in (3_000, 10_000, 100_000):
            clocked(
                images_of(Path(folder), [f"{number:06}.jpg" for number in range(n)]), np.arange(n) // 10 % 10
            )


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (tiles, planted, hand_held, harm, survey, groceries, cost, scale)
    }
    for chosen in sys.argv[2:] or parts:
        parts[chosen](Path(sys.argv[1]))
