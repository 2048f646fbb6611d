"""Related images are planted among generated scenes, and must be found as they were planted."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from riskzoo.evaluate.data.images import ImageSet
from riskzoo.evaluate.data.related import PixelLinks, find_pixel_links, find_related
from riskzoo.evaluate.data.sources import Files
from riskzoo.evaluate.data.task import load_task
from support.scenes import recompressed, scene

SUBJECTS = np.repeat(np.arange(24), 4)
SHOTS, CLASSES, ALONE = np.tile(np.arange(4), 24), SUBJECTS % 2, np.arange(96)
WORDS = [f"{first}_{last}" for first in ("ada", "bo", "cy", "di") for last in "aeiouy"]


def partition(codes):
    return pd.factorize(np.asarray(codes))[0].tolist()


def frames(seed, steps=(0, 5, 10, 15)):
    whole = scene(seed, (128, 96))
    return [recompressed(whole.crop((step, 8, step + 96, 88)), quality=85) for step in steps]


def saved(folder, pictures, labels=None):
    """Class folders whose names mean nothing."""
    names = np.random.default_rng(0).permutation(len(pictures))
    files = []
    for picture, name, label in zip(pictures, names, labels or ["any"] * len(pictures), strict=True):
        (folder / label).mkdir(parents=True, exist_ok=True)
        picture.save(file := folder / label / f"{folder.name}{name}.png")
        files.append(file)
    return ImageSet.whole(Files(files, [file.name for file in files]), None)


def by_pixels(images):
    return partition(find_related(images, strata=None).codes)


def without_pixels(folder, paths=None, strata=CLASSES, pairs=(), groups=None, **columns):
    """What is related among files that do not exist, and whose repeat shots are stated."""
    paths = paths or [f"{number}.jpg" for number in range(len(strata))]
    source = Files([folder / path for path in paths], paths)
    columns = {name: np.array([*map(str, cells)], dtype=object) for name, cells in columns.items()}
    images = ImageSet(source, np.arange(len(paths)), None, groups=groups, columns=columns)
    links = PixelLinks(np.arange(len(paths)), np.array(pairs, np.int64).reshape(-1, 2))
    return find_related(images, strata=np.asarray(strata), pixels=links)


@pytest.fixture(scope="module")
def nowhere(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    return lambda *arguments, **options: without_pixels(folder, *arguments, **options)


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    pictures = [frame for seed in range(24) for frame in frames(seed)]
    return folder, saved(folder, pictures, ["ab"[each] for each in CLASSES])


def test_the_frames_of_a_video_are_one_group(videos):
    assert by_pixels(videos[1]) == partition(SUBJECTS)


def test_a_video_that_stops_and_goes_is_one_group(tmp_path):
    rng = np.random.default_rng(0)
    stills = [np.asarray(frame) for seed in range(8) for frame in frames(seed, (0, 14)) for _ in range(8)]
    noisy = [(still + rng.normal(0, 2, still.shape)).clip(0, 255).astype("u1") for still in stills]
    assert by_pixels(saved(tmp_path, [*map(Image.fromarray, noisy)])) == partition(np.arange(128) // 16)


@pytest.mark.parametrize(
    "change",
    [
        ImageOps.mirror,
        lambda picture: picture.rotate(90, expand=True),
        lambda picture: picture.rotate(12, Image.Resampling.BILINEAR),
        lambda picture: picture.crop((12, 4, 92, 84)),
        lambda picture: ImageOps.flip(picture).crop((4, 8, 88, 92)).point(lambda level: 0.7 * level),
    ],
    ids=["mirrored", "on its side", "turned", "cropped", "all at once"],
)
def test_a_changed_copy_joins_its_original(tmp_path, change):
    originals = [scene(seed, (96, 96)) for seed in range(16)]
    copies = [recompressed(change(picture), quality=85) for picture in originals]
    assert by_pixels(saved(tmp_path, originals + copies)) == [*range(16)] * 2


def test_different_scenes_stay_apart_even_in_one_frame(tmp_path):
    framed = [ImageOps.expand(scene(seed), 8, "white") for seed in range(60)]
    assert by_pixels(saved(tmp_path, framed)) == [*range(60)]


@pytest.mark.parametrize("count", [1, 2, 12])
def test_pictures_without_detail_are_no_repeats(tmp_path, count):
    plain = [Image.new("L", (40, 40), 20 * number) for number in range(count)]
    for number, picture in enumerate(plain[1:]):
        picture.putpixel((3 * number, 0), 255)
    assert not len(find_pixel_links(saved(tmp_path, plain)).pairs)


def test_the_order_of_the_files_changes_no_link(videos):
    images, order = videos[1], np.random.default_rng(0).permutation(96)
    shuffled = find_pixel_links(images.take(order))
    assert order[shuffled.pairs].tolist() == find_pixel_links(images).pairs.tolist()


def test_no_video_is_on_both_sides_unless_that_is_asked_for(videos):
    folder, images = videos
    subject_of = dict(zip(images.ids, SUBJECTS, strict=True))

    def shared(task):
        train, test = ({subject_of[path[2:]] for path in each.ids} for each in (task.train, task.test))
        return train & test

    task = load_task(folder)
    assert not shared(task)
    assert "Kept 96 related images together in 24 groups, by repeat shots" in str(task)
    assert shared(load_task(folder, groups="none"))


def test_every_direct_repeat_of_a_given_test_image_leaves_training(tmp_path):
    clips = [frames(seed, (0, 3, 6, 9)) for seed in range(12)]
    train = saved(tmp_path / "train", [f for clip in clips for f in clip[:3]], [*"aaabbb"] * 6)
    saved(tmp_path / "test", [clips[0][3], clips[1][3], scene(99)], [*"aba"])
    task = load_task(tmp_path)
    assert sorted(path.rpartition("/")[2] for path in task.train.ids) == sorted(train.ids[6:])
    assert len(task.test) == 3


@pytest.mark.parametrize("name", ["patient_id", "Lesion", "zq", "Spalte 7"])
@pytest.mark.parametrize("form", ["{}", "P-{:03}"])
def test_an_id_is_found_under_any_name(nowhere, name, form):
    related = nowhere(**{name: map(form.format, SUBJECTS)})
    assert partition(related.codes) == partition(SUBJECTS)
    assert related.reasons == {f"the column {name!r}": 96}


def test_unknown_ids_link_nothing(nowhere):
    related = nowhere(patient=np.where(SUBJECTS < 4, "n/a", SUBJECTS.astype(str)))
    assert partition(related.codes) == partition(np.where(SUBJECTS < 4, -1 - ALONE, SUBJECTS))


@pytest.mark.parametrize(
    "columns",
    [
        {"age": 20 + SUBJECTS},
        {"zq": SUBJECTS / 8},
        {"zq": np.array(["left", "right", "front", "back"])[SHOTS]},
        {"zq": CLASSES},
        {"subclass": SUBJECTS},
    ],
    ids=["a named measure", "fractions", "a few values", "the label again", "a finer label"],
)
def test_measures_and_attributes_are_no_ids(nowhere, columns):
    assert partition(nowhere(**columns).codes) == partition(ALONE)


def test_whole_numbers_with_a_hump_are_a_measure(nowhere):
    heights = np.random.default_rng(0).normal(170, 9, 600).astype(int)
    assert not nowhere(strata=np.arange(600) % 2, zq=heights).reasons


def test_of_two_ids_that_cross_only_the_likelier_counts(nowhere):
    related = nowhere(zq=(ALONE + 2) // 4 % 24, patient=SUBJECTS)
    assert (partition(related.codes), related.divided) == (partition(SUBJECTS), 0)


def test_a_column_that_cuts_across_videos_yields_to_them(nowhere):
    clips = np.arange(240) // 24
    pairs = [(at, at + 1) for at in range(239) if clips[at] == clips[at + 1]]
    related = nowhere(strata=clips % 2, pairs=pairs, zq=np.arange(240) % 24)
    assert (partition(related.codes), related.divided) == (partition(clips), 0)


def test_an_id_outlasts_pixels_that_chain_everything(nowhere):
    related = nowhere(pairs=[(at, at + 4) for at in range(92)] + [(0, 1), (1, 2), (2, 3)], zq=SUBJECTS)
    assert partition(related.ids) == partition(SUBJECTS)


def named(form):
    cells = zip(SUBJECTS.tolist(), SHOTS.tolist(), strict=True)
    return [
        form.format(
            label=["cat", "dog"][subject % 2], subject=subject, shot=shot, own=subject // 2,
            counter=subject // 2 * 4 + shot, words=WORDS[subject], hash=f"{977 * (4 * subject + shot):x}",
        )
        for subject, shot in cells
    ]  # fmt: skip


@pytest.mark.parametrize(
    "form",
    [
        "{label}/clip{subject}/{shot}.jpg",
        "{label}/{own}/frame_{shot}.jpg",
        "{label}/{words}/{shot}.jpg",
        "{label}/p{subject}_{shot}.jpg",
        "{label}/2021_{subject:03}_{shot}.jpg",
        "{label}/{words}_{shot:04}.jpg",
        "{label}/{words} ({shot}).jpg",
        "{label}/IMG_{subject:04}_jpg.rf.{hash}.jpg",
        "{label}/{words}_png.rf.{hash}.jpg",
    ],
)
def test_folders_and_stems_that_name_a_subject_are_groups(nowhere, form):
    assert partition(nowhere(named(form)).codes) == partition(SUBJECTS)


@pytest.mark.parametrize(
    "form",
    [
        "{label}/IMG_{counter:04}.jpg",
        "{label}/{counter}.jpg",
        "{label}/{label}.{counter}.jpg",
        "{label}/{label}_{counter}.jpg",
        "{label}/images/{hash}.jpg",
        "{label}/camera{shot}_{hash}.jpg",
        "{label}/n0144076{shot}_{hash}.JPEG",
    ],
)
def test_counters_classes_and_cameras_are_no_groups(nowhere, form):
    assert partition(nowhere(named(form)).codes) == partition(ALONE)


def test_a_kind_with_many_photos_is_no_subject(nowhere):
    paths = [f"{kind}_{number}.jpg" for kind in WORDS for number in range(15)]
    assert not nowhere(paths, np.arange(360) // 180).reasons


def test_a_source_that_numbers_its_classes_makes_no_groups_among_other_sources(nowhere):
    paths = [*named("{label}/p{subject}_{shot}.jpg"), *(f"{56 + at % 2:03}_{at:04}.jpg" for at in range(20))]
    related = nowhere(paths, np.r_[CLASSES, np.arange(20) % 2])
    assert partition(related.codes) == partition(np.r_[SUBJECTS, 24 + np.arange(20)])


def test_a_class_may_be_one_group(nowhere):
    related = nowhere(strata=np.repeat(np.arange(4), 10), pairs=[(at, at + 1) for at in range(9)])
    assert (len(set(related.codes[:10])), related.divided) == (1, 0)


def test_classes_are_cut_where_most_would_be_one_group_and_the_cut_is_counted(nowhere):
    pairs = [(at, at + 1) for at in range(29) if at % 10 < 9]
    related = nowhere(strata=np.repeat(np.arange(4), 10), pairs=pairs)
    assert np.bincount(related.codes).max() == 5
    assert len(set(related.codes[:10])) == 3
    assert related.divided == 12


def test_given_groups_are_kept_at_any_size(nowhere):
    assert partition(nowhere(groups=CLASSES).codes) == partition(CLASSES)


@given(
    st.lists(st.integers(0, 2), min_size=30, max_size=30),
    st.lists(st.tuples(st.integers(0, 29), st.integers(0, 29)), max_size=60),
)
def test_any_links_are_kept_or_counted_and_leave_enough_groups(nowhere, strata, pairs):
    related, strata = nowhere(strata=strata, pairs=pairs), np.array(strata)
    codes = related.codes
    assert related.divided == len({at for pair in pairs if codes[pair[0]] != codes[pair[1]] for at in pair})
    reach = np.eye(30, dtype=bool)
    for one, other in pairs:
        reach[one, other] = reach[other, one] = True
    assert np.linalg.matrix_power(reach, 32)[codes[:, None] == codes].all()
    assert len(set(codes)) >= 6
    assert np.bincount(codes).max() <= 10
    classes = [codes[strata == stratum] for stratum in set(strata)]
    assert 2 * sum(len(own) > 1 == len(set(own)) for own in classes) <= len(classes)
