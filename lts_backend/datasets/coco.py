"""COCO: one JSON file, with the images beside it or in `images/`."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pycocotools import mask as rle

from ..errors import DatasetError
from ..files import atomic, read_json
from ..render.frame import UNLABELLED, Frame
from .dataset import BACKGROUND, Dataset, Example, Thing
from .images import image_size, plain_name

_FAULTS = (KeyError, TypeError, ValueError, AttributeError, IndexError)


def read(folder: Path) -> Dataset | None:
    for path in sorted(path for path in folder.iterdir() if path.suffix.lower() == ".json" and path.is_file()):
        try:
            data = read_json(path)
            if isinstance(data, dict) and {"images", "annotations", "categories"} <= data.keys():
                return _dataset(path, data)
        except _FAULTS as error:
            raise DatasetError(f"{path}: not valid COCO ({type(error).__name__}: {error})") from None
    return None


def write_frame(folder: Path, stem: str, frame: Frame) -> dict[str, Any]:
    """Return the frame's annotations, which `finish` gathers."""
    annotations, instances = [], np.asfortranarray(frame.instances)
    for thing in frame.objects:
        outline = rle.encode((instances == thing.id).astype(np.uint8))
        annotations.append(
            {
                "category": thing.label,
                "bbox": _corner_and_size(thing.box),
                "area": thing.area,
                "iscrowd": 0,
                "segmentation": {"size": outline["size"], "counts": outline["counts"].decode()},
                "full_bbox": _corner_and_size(thing.full_box),
                "truncation": thing.truncation,
                "occlusion": thing.occlusion,
                "box_3d": asdict(thing.box_3d) if thing.box_3d else None,
                "node": thing.id - 1,
            }
        )
    height, width = instances.shape
    image = {"file_name": f"{stem}.png", "width": width, "height": height, "intrinsics": frame.intrinsics.tolist()}
    return {"image": image, "annotations": annotations}


def finish(folder: Path, classes: Sequence[str], records: Iterable[dict[str, Any]]) -> None:
    """Annotations are streamed, since a large set's do not fit in memory."""
    categories = [{"id": index, "name": name} for index, name in enumerate(classes, 1)]
    images, count = [], 0
    with atomic(folder / "annotations.json") as partial_file, partial_file.open("w", encoding="utf-8") as out:
        out.write('{"annotations": [')
        for image_id, record in enumerate(records, 1):
            images.append({"id": image_id, **record["image"]})
            for annotation in record["annotations"]:
                count += 1
                category_id = classes.index(annotation.pop("category")) + 1
                row = {"id": count, "image_id": image_id, "category_id": category_id, **annotation}
                out.write(("\n" if count == 1 else ",\n") + json.dumps(row))
        info = {"description": "Synthetic images rendered by Learning to Simulate"}
        out.write("],\n" + json.dumps({"info": info, "categories": categories, "images": images})[1:] + "\n")


def _corner_and_size(box: Sequence[float]) -> list[float]:
    return [box[0], box[1], box[2] - box[0], box[3] - box[1]]


def _dataset(path: Path, data: dict[str, Any]) -> Dataset:
    names = {category["id"]: str(category["name"]) for category in data["categories"]}
    classes = tuple(dict.fromkeys(names.values()))
    outlined = any(annotation.get("segmentation") for annotation in data["annotations"]) and len(classes) < UNLABELLED
    # COCO outlines every object of its classes, so what it leaves bare is known to be none of them.
    background = next((name for name in classes if plain_name(name) == BACKGROUND), BACKGROUND)
    mask_classes = tuple(dict.fromkeys([*classes, background])) if outlined else ()
    by_image = defaultdict(list)
    for annotation in data["annotations"]:
        by_image[annotation["image_id"]].append(annotation)
    examples, left_out = [], {}
    for image in data["images"]:
        places = (folder / image["file_name"] for folder in (path.parent, path.parent / "images"))
        if (photo := next((place for place in places if place.is_file()), None)) is None:
            left_out[image["file_name"]] = "the file is missing"
            continue
        annotations = by_image[image["id"]]
        things = [Thing(names[each["category_id"]], _box(each)) for each in annotations]
        if not outlined:
            examples.append(Example(photo, objects=things))
            continue
        # Of an object with only a box, which pixels are its own is unknown.
        values = [mask_classes.index(background)] + [
            mask_classes.index(thing.label) if each.get("segmentation") else UNLABELLED
            for thing, each in zip(things, annotations, strict=True)
        ]
        read_mask = partial(_mask, photo, annotations, values)
        examples.append(Example(photo, read_mask, things, partial(_instances, photo, annotations)))
    if not examples:
        raise DatasetError(f"{path}: none of its images is beside it, or in images/")
    return Dataset("coco", path.parent, examples, classes, mask_classes, left_out)


def _box(annotation: dict[str, Any]) -> tuple[float, ...] | None:
    if annotation.get("iscrowd") or not annotation.get("bbox"):
        return None
    left, top, width, height = map(float, annotation["bbox"])
    return left, top, left + width, top + height


def _mask(photo: Path, annotations: list[dict[str, Any]], values: list[int]) -> np.ndarray:
    return np.array(values, dtype=np.uint8)[_instances(photo, annotations)]


def _instances(photo: Path, annotations: list[dict[str, Any]]) -> np.ndarray:
    width, height = image_size(photo)
    instances = np.zeros((height, width), dtype=np.uint16)
    try:
        # Outlines may overlap, and small things stand in front of large ones.
        for number, annotation in sorted(enumerate(annotations, 1), key=lambda pair: -(pair[1].get("area") or 0)):
            outline = annotation.get("segmentation") or np.array([annotation["bbox"]], dtype=float)
            if not isinstance(outline, dict):
                outline = rle.merge(rle.frPyObjects(outline, height, width))
            elif isinstance(outline["counts"], list):
                outline = rle.frPyObjects(outline, height, width)
            instances[rle.decode(outline).astype(bool)] = number
    except _FAULTS as error:
        raise DatasetError(f"{photo}: an annotation's outline does not fit this image ({error})") from None
    return instances
