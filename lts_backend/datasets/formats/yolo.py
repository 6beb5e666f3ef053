"""YOLO, as Ultralytics and Darknet have it: a text file of boxes or polygons for each image."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ... import yamlfile
from ...errors import DatasetError
from ...files import write_text
from ..dataset import SPLITS, TRAIN, VAL, Dataset, Example, Thing
from ..listing import Listing, as_written, text_rows
from ..names import plain_name
from ..outlines import polygon
from ..record import Encoded, Item, Labelling, Output, Record
from .coco import image_path as image_path
from .rows import checked_box, checked_names, class_names, first_row, labelled_examples, numbers, things_in

_NAME_LISTS = r".*\.names|classes\.txt|_darknet\.labels"
_STRAY = 0.5  # of the image, by which a point may lie outside it before the numbers are taken for pixels


def read(listing: Listing) -> Dataset | None:
    labels = [
        path
        for path in listing.ending(".txt")
        if path.name.lower() != "classes.txt" and ("labels" in listing.folders(path) or listing.image_for(path))
    ]
    if not labels:
        return None
    if (described := _description(listing)) is None:
        if not "".join(first_row(labels)[:1]).isdigit():
            return None
        raise DatasetError(f"{listing.folder} has YOLO labels, but no data.yaml, classes.txt or .names file of classes")
    names, entries = described
    parse = partial(_thing, names)
    examples, left_out = labelled_examples(
        listing, labels, lambda path: Example(path, things_in(path, parse), (1, 1)), backgrounds=True
    )
    splits = _splits(listing, entries)
    examples = [replace(each, split=splits.get(each.image, each.split)) for each in examples]
    return Dataset("yolo", listing.folder, examples, tuple(names), left_out)


def _description(listing: Listing) -> tuple[list[str], dict[str, yamlfile.Field]] | None:
    """The classes, and where `data.yaml` says that each split is. Its other keys are never acted on."""
    for path in listing.describing(r".*\.ya?ml", lambda each: "names" in yamlfile.read_text(each)):
        top = yamlfile.parse(yamlfile.read_text(path), str(path))
        if isinstance(top.value, dict) and "names" in (fields := top.mapping()):
            given = fields["names"]
            if isinstance(given.value, dict):
                numbered = given.mapping(required=[str(index) for index in range(len(given.value))])
                listed = [numbered[str(index)] for index in range(len(numbered))]
            else:
                listed = given.items()
            entries = {split: fields[split] for split in SPLITS if split in fields and fields[split].value}
            return checked_names([each.name() for each in listed], path), entries
    for path in listing.describing(_NAME_LISTS):
        return class_names(path), {}
    return None


def _splits(listing: Listing, entries: dict[str, yamlfile.Field]) -> dict[Path, str | None]:
    """A split that only repeats the training images is none."""
    members = {
        split: tuple(
            image
            for each in (field.items() if isinstance(field.value, list) else [field])
            for image in _named(listing, each.text())
        )
        for split, field in entries.items()
    }
    apart = [split for split, images in members.items() if split != TRAIN and images not in ((), members.get(TRAIN))]
    training: dict[Path, str | None] = dict.fromkeys(members.get(TRAIN, ()), TRAIN if apart else None)
    return training | {image: split for split in apart for image in members[split]}


def _named(listing: Listing, entry: str) -> list[Path]:
    """The images in a folder or a list. Of a path from another machine, the longest ending that is here counts."""
    parts = tuple(plain_name(part) for part in as_written(entry).parts if part not in ("..", "/"))
    for tail in (parts[start:] for start in range(len(parts))):
        if tail[-1].endswith(".txt"):
            lists = [path for path in listing.ending(".txt") if (*listing.folders(path), plain_name(path.name)) == tail]
            found = [image for path in lists for _, line in text_rows(path) if (image := listing.image_for(path, line))]
        else:
            found = [image for image in listing.images if listing.folders(image)[: len(tail)] == tail]
        if found:
            return found
        if not as_written(entry).is_absolute() and ":" not in entry:
            break
    return []


def _thing(names: list[str], words: list[str]) -> Thing:
    if len(words) < 5 or len(words) % 2 == 0:
        raise ValueError(f"expected a class and then a box or a polygon, but found {len(words)} values")
    kind, *values = numbers(words)
    if not kind.is_integer() or not 0 <= kind < len(names):
        raise ValueError(f"there is no class {words[0]}: the {len(names)} classes are numbered from 0")
    if min(values) < -_STRAY or max(values) > 1 + _STRAY:
        raise ValueError("coordinates must be shares of the image, from 0 to 1")
    if len(values) > 4:
        across, down = values[::2], values[1::2]
        return Thing(names[int(kind)], (min(across), min(down), max(across), max(down)), [values])
    x, y, width, height = values
    return Thing(names[int(kind)], checked_box((x - width / 2, y - height / 2, x + width / 2, y + height / 2)))


def encode(record: Record, labelling: Labelling) -> Encoded:
    rows = [(item.kind, _values(record, item, labelling.polygons).ravel()) for item in record.counted]
    text = "".join(f"{kind} {' '.join(f'{value:.6f}' for value in values)}\n" for kind, values in rows)
    return Encoded({record.path("labels", ".txt"): text.encode()}, {})


def _values(record: Record, item: Item, polygons: bool) -> np.ndarray:
    corners = np.reshape(item.box, (2, 2)) / record.size
    if not polygons:
        return np.array([corners.mean(axis=0), corners[1] - corners[0]])
    if (pixels := record.pixels(item)) is None:
        return corners[[[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]]
    return polygon(pixels) / record.size


def finish(root: Path, labelling: Labelling, outputs: Iterable[Output]) -> None:
    """With no `path`, which Ultralytics would take from the working directory. It needs a `val` even with no split."""
    splits = {output.split for output in outputs}
    places: dict[str, Any] = {split: f"{split}/images" for split in SPLITS if split in splits} or {TRAIN: "images"}
    places.setdefault(VAL, next(iter(places.values())))
    write_text(root / "data.yaml", yamlfile.dump(places | {"names": dict(enumerate(labelling.classes))}))
