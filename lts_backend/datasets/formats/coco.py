"""COCO: a JSON file for each split."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from pycocotools import mask as rle

from ...errors import DatasetError
from ...files import atomic
from ..dataset import Dataset, Example, Thing
from ..listing import Listing, split_named
from ..outlines import checked_runs, run_lengths
from ..record import Encoded, Item, Labelling, Output, Record
from .rows import checked_box, numbers

_FAULTS = (KeyError, TypeError, ValueError, AttributeError, IndexError, OverflowError, RecursionError)
_KEYS = ("images", "annotations", "categories")


def read(listing: Listing) -> Dataset | None:
    paths = listing.ending(".json")
    examples: dict[Path, Example] = {}
    classes, left_out, found = list[str](), dict[str, str](), False
    # Beside `instances` files, COCO's own has captions and keypoints for the same images.
    for path in [path for path in paths if path.name.lower().startswith("instances")] or paths:
        content = path.read_bytes()
        if not all(f'"{key}"'.encode() in content for key in _KEYS[:2]):
            continue
        try:
            data = json.loads(content)
            if isinstance(data, dict) and data.keys() >= set(_KEYS):
                found, names = True, _names(data)
                classes += names.values()
                for example in _examples(listing, path, data, names, left_out):
                    if examples.setdefault(example.image, example) is not example:
                        raise DatasetError(f"{path}: {example.image.name} is labelled twice. Keep one file's labels.")
        except _FAULTS as error:
            raise DatasetError(f"{path}: not valid COCO ({_reason(error)})") from None
    if not found:
        return None
    if not examples:
        raise DatasetError(f"{listing.folder}: none of the images that its COCO files list is in it")
    left_out |= {listing.name(path): "no COCO file lists it" for path in listing.images if path not in examples}
    return Dataset("coco", listing.folder, list(examples.values()), tuple(classes), left_out)


def _names(data: dict[str, Any]) -> dict[Any, str]:
    """Without the unused parent that Roboflow adds."""
    used = {annotation["category_id"] for annotation in data["annotations"]}
    parents = {category.get("supercategory") for category in data["categories"]}
    return {
        category["id"]: str(category["name"])
        for category in data["categories"]
        if category["id"] in used or category["name"] not in parents or category.get("supercategory") != "none"
    }


def _examples(
    listing: Listing, path: Path, data: dict[str, Any], names: dict[Any, str], left_out: dict[str, str]
) -> Iterable[Example]:
    things = defaultdict(list)
    for number, annotation in enumerate(data["annotations"], 1):
        try:
            things[annotation["image_id"]].append(_thing(annotation, names))
        except _FAULTS as error:
            raise DatasetError(f"{path}: annotation number {number}: {_reason(error)}") from None
    split = next(filter(None, map(split_named, re.split(r"[_.-]", path.stem))), None)
    subset = path.stem.partition("_")[2]
    for image in data["images"]:
        name, stated = image["file_name"], image.get("width") and image.get("height")
        extent = numbers([image["width"], image["height"]]) if stated else None
        if extent and min(extent) <= 0:
            raise ValueError(f"{name} has a negative size")
        photo = listing.image_for(path, f"{subset}/{name}", name) if listing.images or not extent else path / name
        if photo is None:
            left_out[name] = "the file is missing"
        else:
            yield Example(
                photo, things[image["id"]], (extent[0], extent[1]) if extent else None, split or listing.split(photo)
            )


def _thing(annotation: dict[str, Any], names: dict[Any, str]) -> Thing:
    if annotation["category_id"] not in names:
        raise ValueError(f"there is no category {annotation['category_id']}")
    outline = annotation.get("segmentation") or None
    if isinstance(outline, list):
        outline = [numbers(polygon) for polygon in outline if len(polygon) >= 6] or None
    elif outline:
        outline = checked_runs(outline)
    if annotation.get("bbox"):
        left, top, width, height = numbers(annotation["bbox"])
    elif isinstance(outline, dict):
        left, top, width, height = rle.toBbox(outline)
    elif outline:
        points = np.concatenate(outline).reshape(-1, 2)
        (left, top), (width, height) = points.min(axis=0), np.ptp(points, axis=0)
    else:
        raise ValueError("it has neither a box nor an outline")
    # CVAT, which gives every annotation attributes, marks ordinary masks as crowds.
    crowd = bool(annotation.get("iscrowd")) and "attributes" not in annotation
    return Thing(names[annotation["category_id"]], checked_box((left, top, left + width, top + height)), outline, crowd)


def _reason(error: Exception) -> str:
    return f"{error} is missing" if isinstance(error, KeyError) else str(error)


def image_path(record: Record, labelling: Labelling) -> Path:
    return record.path("images", record.suffix)


def encode(record: Record, labelling: Labelling) -> Encoded:
    image = {"file_name": record.stem + record.suffix, "width": record.size[0], "height": record.size[1]}
    image |= {"intrinsics": record.frame.intrinsics.tolist()} if record.frame else {}
    annotations = [_annotation(record, item) for item in record.items if item.kind is not None]
    return Encoded({}, {"image": image, "annotations": annotations})


def _annotation(record: Record, item: Item) -> dict[str, Any]:
    assert item.kind is not None
    box, pixels = _corner_and_size(item.box), record.pixels(item)
    row = {
        "category_id": item.kind + 1,
        "bbox": box,
        "area": box[2] * box[3] if pixels is None else int(np.count_nonzero(pixels)),
        "iscrowd": int(item.neutral),
        "segmentation": [] if pixels is None else run_lengths(pixels),
    }
    if (thing := item.measured) is None:
        return row
    return row | {
        "full_bbox": _corner_and_size(thing.full_box),
        "truncation": thing.truncation,
        "occlusion": thing.occlusion,
        "box_3d": vars(thing.box_3d) if thing.box_3d else None,
        "node": thing.id - 1,
    }


def finish(root: Path, labelling: Labelling, outputs: Iterable[Output]) -> None:
    """Annotations are streamed, since a large set's do not fit in memory."""
    files: dict[str | None, TextIO] = {}
    images, count, started = defaultdict(list), 0, set()
    with ExitStack() as stack:
        for image_id, (split, _, labels) in enumerate(outputs, 1):
            if split not in files:
                partial = stack.enter_context(atomic(root / (split or "") / "annotations.json"))
                files[split] = stack.enter_context(partial.open("w", encoding="utf-8"))
                files[split].write('{"annotations": [')
            images[split].append({"id": image_id, **labels["image"]})
            for annotation in labels["annotations"]:
                count += 1
                row = json.dumps({"id": count, "image_id": image_id, **annotation})
                files[split].write((",\n" if split in started else "\n") + row)
                started.add(split)
        categories = [{"id": index, "name": name} for index, name in enumerate(labelling.classes, 1)]
        for split, file in files.items():
            real = sum("intrinsics" not in image for image in images[split])
            made = f"{len(images[split]) - real} images rendered by Learning to Simulate, and {real} real photos."
            rest = {
                "info": {"description": f"{made} {labelling.notice}"},
                "categories": categories,
                "images": images[split],
            }
            file.write("],\n" + json.dumps(rest)[1:] + "\n")


def _corner_and_size(box: Sequence[float]) -> list[float]:
    return [box[0], box[1], box[2] - box[0], box[3] - box[1]]
