"""Whether grouping related images gives the true error, whether it harms other data, and what it costs.

python benchmarks/grouping.py PHOTOS [PART]...

The parts are tiles, planted, hand_held, cifar10, pacs, groceries, survey, cost and scale. Run `scale` by
itself, since it reports the peak memory of the process.
"""

import os
import resource
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageEnhance, ImageOps

from riskzoo import evaluate
from riskzoo.evaluate.data.task import load_task
from riskzoo.evaluate.route import link_finder

ENCODER = "sup_rn18_a1@112"
SEEDS = range(5)


def label_file(folder, files, labels, **columns):
    file = Path(tempfile.mkdtemp(dir=folder), "labels.csv")
    pd.DataFrame({"path": files, "label": labels, **columns}).to_csv(file, index=False)
    return file


def by_class_folder(folder, files):
    return label_file(folder, files, [file.parent.name for file in files])


def task_of(data, **options):
    """The Task that `decompose` makes of these data."""
    return load_task(data, find_links=link_finder({}), **options)


def error(data, test=None, **options):
    """The errors with few labels are skipped, which leaves the test error as it is."""
    return evaluate.decompose(ENCODER, data, test, budgets=(), framing="crop", progress=False, **options).risk


def leak(task, subject_of):
    """The percentage of test images whose subject is in training. `subject_of` goes by the file's stem."""
    train, test = ([subject_of[Path(path).stem] for path in each.ids] for each in (task.train, task.test))
    return 100 * np.isin(test, train).mean()


def mean(values):
    return f"{np.mean(values):.1f} ± {np.std(values, ddof=1) / len(values) ** 0.5:.1f}"


def compare(name, subject_of, data_of, true_data_of, seeds):
    """Prints the errors with no groups, with those that are found, and with the true ones."""
    print(f"{name}: {summary(task_of(data_of(0), testing='use all'))}")
    ways = ("none", data_of, "none"), ("default", data_of, None), ("true", true_data_of, "subject")
    for way, make, groups in ways:
        runs = [(make(seed), {"seed": seed, "groups": groups}) for seed in seeds]
        errors = [error(data, **options) for data, options in runs]
        leaks = [leak(task_of(data, **options), subject_of) for data, options in runs]
        print(f"  {way}: error {mean(errors)}, leaked {mean(leaks)}, most {max(leaks):.1f}")


def summary(task):
    sizes = np.bincount(task.labels.units)
    said = [
        remark.partition(" `riskzoo")[0] for remark in task.remarks if remark.startswith(("Kept", "Left"))
    ]
    linked = 100 * sizes[sizes > 1].sum() / sizes.sum()
    return f"{sizes.sum():,} images, {linked:.1f}% linked, largest group {sizes.max()}. {' '.join(said)}"


def tiles(photos, work):
    """The published folder without its masks, and then with them."""
    table = pd.read_csv(photos / "tile_ids.csv")
    tile_of = {Path(path).stem: tile for path, tile in zip(table.path, table.tile, strict=True)}
    folder = shutil.copytree(photos / "tiles", work / "tiles", ignore=shutil.ignore_patterns("*.png"))
    known = label_file(work, [photos / path for path in table.path], table.label, subject=table.tile)
    compare("tiles", tile_of, lambda seed: folder, lambda seed: known, SEEDS)
    leaks = [leak(task_of(photos / "tiles", seed=seed), tile_of) for seed in SEEDS]
    print(f"tiles with masks: {summary(task_of(photos / 'tiles', testing='use all'))}")
    print(f"  default: leaked {mean(leaks)}, most {max(leaks):.1f}")


def video(photo, rng):
    """Eight frames of a pan. Each shows 70% of each side, and the last has moved by 30% of a frame."""
    size, angle = np.array(photo.size), rng.uniform(0, 2 * np.pi)
    for step in np.linspace(-0.105, 0.105, 8):
        corner = size * (0.15 + step * np.array([np.cos(angle), np.sin(angle)]))
        yield noisy(photo.crop((*corner, *(corner + 0.7 * size))), rng, 2)


def augmented(photo, rng):
    """Three copies, each perhaps flipped, turned by right angles and up to 15 degrees, cropped and relit."""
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


def shots_of(photos, work, kind, subjects):
    """The files of each subject's shots, which have random names, and the subject of each."""
    rng, folder = np.random.default_rng(1), Path(tempfile.mkdtemp(dir=work))
    originals = rng.choice(sorted(photos.glob("clothing/*/*/*.jpg")), subjects, replace=False)
    subject_of = {}
    for subject, original in enumerate(originals):
        for shot in kind(Image.open(original).convert("RGB"), rng):
            shot.save(file := folder / f"{rng.bytes(8).hex()}.jpg", quality=85)
            subject_of[file] = subject
    files = sorted(subject_of)
    return files, np.array([subject_of[file] for file in files])


def plant(photos, work, kind, subjects):
    """Each seed gives every subject one of two labels at random, so the true error is 50%."""
    files, shown = shots_of(photos, work, kind, subjects)

    def labelled(seed, **columns):
        labels = np.random.default_rng(seed).permutation(np.resize(["a", "b"], subjects))
        return label_file(work, files, labels[shown], **columns)

    subject_of = {file.stem: subject for file, subject in zip(files, shown, strict=True)}
    compare(kind.__name__, subject_of, labelled, lambda seed: labelled(seed, subject=shown), range(10))


def planted(photos, work):
    plant(photos, work, video, 100)
    plant(photos, work, augmented, 250)


def hand_held(photos, work):
    plant(photos, work, shaken, 160)


def harm(photos, work, name, pattern):
    """Five draws of each size, from at most 280 images of each class."""
    files = pd.Series(sorted((photos / name).glob(pattern)))
    pool = files.groupby([file.parent.name for file in files]).head(280)
    for size in (5, 20, 100):
        plain, grouped, linked = [], [], []
        for seed in SEEDS:
            drawn = pool.groupby([file.parent.name for file in pool]).sample(size, random_state=seed)
            data = by_class_folder(work, drawn.tolist())
            units = task_of(data, testing="use all").labels.units
            linked.append(100 * np.mean(np.bincount(units)[units] > 1))
            plain.append(error(data, seed=seed, groups="none"))
            grouped.append(error(data, seed=seed))
        moves = np.subtract(grouped, plain)
        print(
            f"{name}, {size} a class: none {mean(plain)}, default {mean(grouped)}, move {mean(moves)} "
            f"{moves.round(1)}, {np.mean(linked):.1f}% linked"
        )


def cifar10(photos, work):
    harm(photos, work, "cifar10", "train/*/*.jpg")


def pacs(photos, work):
    harm(photos, work, "pacs", "*/*/*.jpg")


def groceries(photos, work):
    """The error on a fifth of the training images, beside that on the published test images."""
    train, test = (
        by_class_folder(work, sorted(photos.glob(f"groceries/{split}/**/*.jpg")))
        for split in ("train", "test")
    )
    print(f"groceries: {summary(task_of(train, test=test))}")
    for way, groups in (("none", "none"), ("default", None)):
        held_out = [error(train, seed=seed, groups=groups) for seed in SEEDS]
        print(f"  {way}: held out {mean(held_out)}, test {error(train, test, groups=groups):.1f}")


def survey(photos, work):
    """What is linked in each set and, where the pictures all look alike, what that does to the error."""
    sets = {
        "clothing": (by_class_folder(work, sorted(photos.glob("clothing/*/*/*.jpg"))), {}),
        "clothing with senders.csv": (photos / "clothing", {}),
        "houses": (photos / "houses/prices.csv", {"label_column": "price"}),
        "cifar10": (photos / "cifar10/test", {}),
        "pacs": (photos / "pacs", {"env_folders": True}),
        "signs": (photos / "signs", {}),
        "elpv": (photos / "elpv/labels.csv", {"label_column": "2"}),
        "posters": (photos / "posters/train.csv", {"label_column": "Genre"}),
    }
    for name, (data, options) in sets.items():
        print(f"{name}: {summary(task_of(data, testing='use all', **options))}")
        for way, groups in (("none", "none"), ("default", None)) if name in ("signs", "elpv") else ():
            print(f"  {way}: error {mean([error(data, seed=s, groups=groups, **options) for s in SEEDS])}")


def cpu_seconds(function, *arguments, **options):
    """The function's result, and the CPU time that it took in this process and its children."""
    start = sum(os.times()[:4])
    return function(*arguments, **options), sum(os.times()[:4]) - start


def grouping_seconds(data):
    """The Task, and how much longer it takes to make than one without groups."""
    plain = cpu_seconds(load_task, data, testing="use all", groups="none")[1]
    task, seconds = cpu_seconds(load_task, data, testing="use all")
    return task, seconds - plain


def cost(photos, work):
    """Grouping 3,000 photos, beside extracting their features, which is most of a `decompose`."""
    files = sorted(photos.glob("clothing/train/*/*.jpg"))[:3000]
    few, more = (by_class_folder(work, files[::step]) for step in (150, 25))
    load_task(few)  # Imports the libraries.
    _, seconds = grouping_seconds(by_class_folder(work, files))
    print(f"grouping: {seconds:.1f} CPU s")
    for encoder in ("dinov2_vits14", "sup_rn18_a1"):
        # The first run warms up, and the difference of the others leaves out the loading of the encoder.
        _, of_20, of_120 = (
            cpu_seconds(evaluate.extract_features, encoder, data, cache=False, progress=False)[1]
            for data in (few, few, more)
        )
        extraction = 30 * (of_120 - of_20)
        print(
            f"{encoder}: extraction {extraction:.0f} CPU s, of which grouping is {seconds / extraction:.1%}"
        )


def scale(photos, work):
    """Random scenes of 96 pixels, in ten classes. Every tenth is a crop of the one before it."""
    rng, files = np.random.default_rng(0), []
    for size in (3_000, 10_000, 30_000, 100_000):
        for number in range(len(files), size):
            if number % 10 < 9:
                layers = (Image.fromarray(rng.integers(0, 256, (k, k), "u1")) for k in (4, 12, 36))
                total = sum(np.asarray(layer.resize((96, 96)), np.int16) for layer in layers)
                scene = Image.fromarray((total // 3).astype("u1"))
            else:
                scene = scene.resize((96, 96), box=(9, 3, 90, 84))
            files.append(f"{work}/{rng.bytes(8).hex()}.jpg")
            scene.save(files[-1], quality=90)
        task, seconds = grouping_seconds(label_file(work, files, np.arange(size) // 10 % 10))
        units, peak = task.labels.units, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
        del task
        found = np.count_nonzero(units[9::10] == units[8::10])
        print(
            f"{size:,} images: {seconds:.0f} CPU s, peak {peak:.2f} GB, {1000 * found / size:.1f}% of the "
            f"crops found, {size - found - len(set(units))} other links"
        )


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    parts = {
        p.__name__: p for p in (tiles, planted, hand_held, cifar10, pacs, groceries, survey, cost, scale)
    }
    for chosen in sys.argv[2:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[chosen](Path(sys.argv[1]).resolve(), Path(scratch))
