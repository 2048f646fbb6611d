"""What labelling tools export, as records with a `path` and a `label`. Each is known by its signature."""

import json
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit
from xml.etree import ElementTree

from ...errors import InputError, listing
from ..delimited import NoTableError, column_key
from ..files import Found, read_bytes
from ..split_names import split_named
from ..text import decode_text
from .locate import Locator, has_image_ending

Records = list[dict[str, Any]]

VOC_LISTS = ("ImageSets", "Main")
LABEL_STUDIO_COLUMNS = frozenset({"annotationid", "annotator"})  # As `column_key`s.
_BOOKKEEPING = LABEL_STUDIO_COLUMNS | {"id", "createdat", "updatedat", "leadtime", "agreement"}
_FIFTYONE_OWN = frozenset({"filepath", "id", "created_at", "last_modified_at"})
_ANSWER = re.compile(r"choices|taxonomy|rating|number|\w*labels")
_UPLOAD = re.compile(r"^[0-9a-f]{8}-")  # Label Studio puts this before the name of an uploaded file.


def json_export(content: Any, name: str, locator: Locator) -> Records | None:
    """The records of COCO, Label Studio or FiftyOne; None for any other JSON."""
    first = content[0] if isinstance(content, list) and content else content
    keys = first.keys() if isinstance(first, dict) else set()
    try:
        if isinstance(content, list):
            if keys >= {"data", "annotations"}:
                return _label_studio_tasks(content, locator)
            return (
                label_studio_rows(content, locator) if any(map(_is_label_studio_row, content[:100])) else None
            )
        if keys >= {"images", "annotations", "categories"}:
            return _coco(content)
        if keys == {"samples"}:
            return _fiftyone_samples(content["samples"], locator)
        if keys <= {"classes", "labels"} and isinstance(
            content["labels"] if "labels" in keys else None, dict
        ):
            return _fiftyone_labels(content["labels"], content.get("classes"))
    except (LookupError, TypeError, AttributeError) as error:
        raise InputError(
            f"The annotations in {name!r} are incomplete ({error}). Export them again."
        ) from error
    return None


def label_studio_rows(rows: Records, locator: Locator) -> Records:
    """Label Studio's CSV and JSON-MIN, which have a row for each annotation."""
    image = next((key for row in rows for key, cell in row.items() if _address(cell)), None)
    answers = [
        {
            key: _answers(_parsed(cell))
            for key, cell in row.items()
            if key != image and column_key(key) not in _BOOKKEEPING
        }
        for row in rows
    ]
    done = [any(cell for key, cell in row.items() if column_key(key) == "annotationid") for row in rows]
    return _with_paths([{"image": row.get(image or "")} for row in rows], answers, done, locator)


def cvat(content: bytes, name: str) -> Records:
    """CVAT's format for images: the labels of each image's tags and shapes."""
    if (root := _xml(content, name)).tag != "annotations" or root.find("image") is None:
        raise NoTableError(f"{name!r} is no export of 'CVAT for images'. For Pascal VOC, pass its folder.")
    images = root.findall("image")
    labels = [[each.attrib["label"] for each in image if "label" in each.attrib] for image in images]
    if all(each.tag == "tag" for image in images for each in image):
        labels = _as_classes(labels)
    if empty := labels.count([]):
        warnings.warn(
            f"{empty:,} images in {name!r} have no annotation, and count as having none of the tags. If they "
            "are not labelled yet, leave them out with --exclude.",
            stacklevel=2,
        )
    splits = [split_named(image.get("subset", "")) for image in images]
    has_splits = any(splits)
    return [
        {each.get("name", ""): each.text for each in image.findall("tag/attribute")}
        | {"path": image.get("name"), "label": label}
        | ({"split": split or "train"} if has_splits else {})
        for image, label, split in zip(images, labels, splits, strict=True)
    ]


def pascal_voc(files: Sequence[Found], images: Sequence[Found]) -> Records:
    """The classes from VOC's lists of 1 and -1, or else from each image's XML file, if there are any."""
    lists = {
        each.names[-1][:-4]: each
        for each in files
        if each.names[-3:-1] == VOC_LISTS and each.suffix == ".txt"
    }
    splits, labels = dict[str, str](), defaultdict[str, list[str]](list)
    for title, file in sorted(lists.items(), key=lambda item: not item[0].endswith("trainval")):
        label, _, subset = title.rpartition("_")
        lines = [*filter(None, map(str.strip, decode_text(read_bytes(file.file), file.path).splitlines()))]
        if all(line.endswith(" 0") for line in lines):  # The labels of these images are withheld.
            continue
        for line in lines:
            key, mark = line.rsplit(maxsplit=1) if label and " " in line else (line, "")
            splits[key] = split_named(subset) or splits.get(key, "train")
            if mark in ("1", "0", "-1"):  # 0 marks an object that is there, but hard to see.
                labels[key] += [label] * (mark != "-1")
    if labels:
        return [{"path": key, "label": each, "split": splits[key]} for key, each in labels.items()]
    records = []
    for key, image, root in _voc_annotations(files, images):
        record = {"path": image.path, "label": [each.text for each in root.findall("object/name")]}
        records.append(record | ({"split": splits.get(key, "train")} if splits else {}))
    return records


def _voc_annotations(
    files: Sequence[Found], images: Sequence[Found]
) -> Iterator[tuple[str, Found, ElementTree.Element]]:
    """Each XML file's name, its image and its content. Of namesakes, the image in like folders is meant."""
    by_name, broken = defaultdict(list), []
    for image in images:
        by_name[image.stem.rpartition("/")[2]].append(image)
    for file in (each for each in files if each.suffix == ".xml"):
        if namesakes := by_name.get(key := file.stem.rpartition("/")[2]):
            image = min(namesakes, key=lambda each: len({*each.names[:-1]} ^ {*file.names[:-1]}))
            try:
                if (root := _xml(read_bytes(file.file), file.path)).tag == "annotation":
                    yield key, image, root
            except InputError:
                broken.append(file.path)
    if broken:
        warnings.warn(f"Did not use {listing(broken)}: not valid XML. Export those again.", stacklevel=2)


def _coco(content: dict[str, Any]) -> Records:
    categories = {category["id"]: category["name"] for category in content["categories"]}
    tags: dict[object, set[str]] = {image["id"]: set() for image in content["images"]}
    for annotation in content["annotations"]:
        tags[annotation["image_id"]].add(str(categories[annotation["category_id"]]))
    return [
        {"file_name": image["file_name"], "category": sorted(tags[image["id"]])}
        for image in content["images"]
    ]


def _label_studio_tasks(tasks: Records, locator: Locator) -> Records:
    """A record for each annotation that counts, so that two which disagree are reported."""
    data, answers, finished = [], [], []
    for task in tasks:
        done = [each for each in task["annotations"] if not each.get("was_cancelled")]
        for annotation in [each for each in done if each.get("ground_truth")] or done or [{}]:
            found = defaultdict[str, list[Any]](list)
            for result in annotation.get("result", ()):
                found[result.get("from_name", "")] += _answers(result.get("value"))
            data.append(task["data"])
            answers.append(dict(found))
            finished.append(bool(done))
    return _with_paths(data, answers, finished, locator)


def _is_label_studio_row(row: Any) -> bool:
    return isinstance(row, dict) and LABEL_STUDIO_COLUMNS.issubset(map(column_key, row))


def _with_paths(
    data: Records, answers: Sequence[dict[str, list[Any]]], done: Sequence[bool], locator: Locator
) -> Records:
    """Each task's own fields, and a column for each question. A row that repeats another is dropped.

    A task that is not `done` has no label, where one that is may have an empty list of tags.
    """
    questions = list(dict.fromkeys(key for answer in answers for key, values in answer.items() if values))
    columns = {
        "label" if len(questions) == 1 else key: _as_classes([answer.get(key, []) for answer in answers])
        for key in questions
    }
    records = (
        {key: cell for key, cell in _plain_fields(fields).items() if not _address(cell)}
        | {"path": _located(next(filter(None, map(_address, fields.values())), ""), locator)}
        | {key: cells[row] if done[row] or cells[row] != [] else None for key, cells in columns.items()}
        for row, fields in enumerate(data)
    )
    return list({repr(record): record for record in records}.values())


def _plain_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """The user's own fields, such as the patient or the split."""
    return {
        key: cell for key, cell in fields.items() if isinstance(cell, str | int | float) and key[:1] != "_"
    }


def _as_classes(labels: list[list[Any]]) -> list[Any]:
    """Where no image has two labels, one without any is not labelled yet."""
    if any(len(set(map(str, each))) > 1 for each in labels):
        return [sorted(set(map(str, each))) for each in labels]
    return [each[0] if each else None for each in labels]


def _answers(value: Any) -> list[Any]:
    """The labels in a result. Of a path in a taxonomy, the last step counts."""
    if isinstance(value, dict):
        kept = {key: each for key, each in value.items() if _ANSWER.fullmatch(key)}
        return _answers([[path[-1] for path in kept.pop("taxonomy", ())], *kept.values()])
    if isinstance(value, list):
        return [answer for each in value for answer in _answers(each)]
    return [] if value in (None, "") else [value]


def _parsed(cell: Any) -> Any:
    if isinstance(cell, str) and cell.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cell


def _address(cell: Any) -> str:
    """The path in an image's address, such as `/data/local-files/?d=a%20b.jpg`; empty for any other cell."""
    with suppress(ValueError):
        url = urlsplit(cell if isinstance(cell, str) else "")
        return next(filter(has_image_ending, [*parse_qs(url.query).get("d", ()), unquote(url.path)]), "")
    return ""


def _located(path: str, locator: Locator) -> str:
    """The image here that a path on the tool's own machine stands for."""
    if locator.direct(path):
        return path
    folder, _, name = path.replace("\\", "/").rpartition("/")
    found = locator.moved(path) or locator.moved(f"{folder}/{_UPLOAD.sub('', name)}")
    found = found or locator.uploaded_as(_UPLOAD.sub("", name))
    return found[0].path if len(found) == 1 else name


def _fiftyone_labels(labels: dict[str, Any], classes: list[str] | None) -> Records:
    def names(target: Any) -> Iterator[Any]:
        for each in target if isinstance(target, list) else [target]:
            label = each["label"] if isinstance(each, dict) else each
            yield classes[label] if classes and isinstance(label, int) else label

    def label(target: Any) -> Any:
        return list(names(target)) if isinstance(target, list) else next(names(target))

    return [{"path": key, "label": label(target)} for key, target in labels.items()]


def _fiftyone_samples(samples: Records, locator: Locator) -> Records:
    """The field `ground_truth` is the label. Any other field of labels is a column of its own name."""
    splits = [next(filter(None, map(split_named, sample.get("tags", ()))), None) for sample in samples]
    records, has_splits = [], any(splits)
    for sample, split in zip(samples, splits, strict=True):
        record = {key: cell for key, cell in _plain_fields(sample).items() if key not in _FIFTYONE_OWN}
        record["path"] = _located(sample["filepath"], locator)
        for key, field in sample.items():
            kind, column = isinstance(field, dict) and field.get("_cls"), key.replace("ground_truth", "label")
            if kind in ("Classification", "Regression"):
                record[column] = field.get("label", field.get("value"))
            elif kind in ("Classifications", "Detections"):
                record[column] = [each["label"] for each in field[kind.lower()]]
        records.append(record | ({"split": split or "train"} if has_splits else {}))
    return records


def _xml(content: bytes, name: str) -> ElementTree.Element:
    """Python's parser fetches nothing from outside the file, and bounds what its entities expand to."""
    declared = re.match(rb"<\?xml[^>]*encoding=.([\w-]+)", content)  # The parser knows no Asian encoding.
    try:
        return ElementTree.fromstring(content.decode(declared[1].decode()) if declared else content)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{name!r} is not valid XML ({error}). Export it again.") from error
