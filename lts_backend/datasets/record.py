"""One image and its labels as writers take them, from a frame or from a real photo."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..render.frame import Frame, ObjectLabel
from .dataset import Dataset, Example, class_lookup, rendered_lookup
from .images import read_photo
from .names import ClassMap, class_key
from .padding import padded


class Item(NamedTuple):
    """A labelled object. Boxes are left, top, right and bottom, on pixel edges."""

    kind: int | None  # its index among the classes written, or None for a region to ignore
    box: Sequence[float]
    number: int | None  # its value in `Record.instances`, if its outline is known
    neutral: bool = False
    measured: ObjectLabel | None = None  # what only a render knows


@dataclass(frozen=True)
class Record:
    stem: str
    split: str | None
    colour: np.ndarray
    items: Sequence[Item]
    instances: np.ndarray | None
    mask: np.ndarray | None  # index among the classes written, or UNLABELLED
    suffix: str = ".png"
    frame: Frame | None = None

    @property
    def size(self) -> tuple[int, int]:
        return self.colour.shape[1], self.colour.shape[0]

    @property
    def counted(self) -> list[Item]:
        """For formats with no way to say "ignore this"."""
        return [item for item in self.items if item.kind is not None and not item.neutral]

    @cached_property
    def _columns(self) -> np.ndarray:
        """The instances, in the order that run lengths take."""
        return np.asfortranarray(self.instances)

    def path(self, folder: str, suffix: str) -> Path:
        return Path(self.split or "", folder, self.stem + suffix)

    def pixels(self, item: Item) -> np.ndarray | None:
        if item.number is None or self.instances is None:
            return None
        pixels = self._columns == item.number
        return pixels if pixels.any() else None


@dataclass(frozen=True)
class Labelling:
    """What a written dataset's labels say."""

    classes: tuple[str, ...]
    polygons: bool = False
    padding: float = 0.0  # round a render's boxes, in image widths
    notice: str = ""  # of what the dataset holds of the user's photos

    def kind(self, label: str) -> int | None:
        return self._kinds.get(class_key(label))

    @cached_property
    def _kinds(self) -> dict[str, int]:
        return {class_key(name): index for index, name in enumerate(self.classes)}


class Encoded(NamedTuple):
    """A record as a format stores it."""

    files: dict[Path, bytes]  # by their place in the dataset
    labels: dict  # what to remember for `finish`


class Output(NamedTuple):
    """What a format's `finish` is told of each record."""

    split: str | None
    stem: str
    labels: dict


def stem_of(index: int) -> str:
    return f"{index:06d}"


def of_frame(frame: Frame, source: Sequence[str], class_map: ClassMap, labelling: Labelling) -> Record:
    """`source` are the grammar's classes."""
    assert frame.colour is not None
    things = [(class_map(thing.label), thing) for thing in frame.objects]
    size = frame.colour.shape[1], frame.colour.shape[0]

    def loose(box: Sequence[float]) -> Sequence[float]:
        return padded(np.array(box), labelling.padding, size).round(2).tolist() if labelling.padding else box

    items = _wanted(
        [(label, Item(None, loose(thing.box), thing.id, measured=thing)) for label, thing in things], labelling
    )
    lookup = rendered_lookup(source, labelling.classes, class_map)
    return Record(
        stem_of(frame.graph.index), None, frame.colour, items, frame.instances, lookup[frame.classes], frame=frame
    )


def of_example(dataset: Dataset, example: Example, stem: str, labelling: Labelling) -> Record:
    """The photo is turned upright and loses its tags, such as where it was taken."""
    size = dataset.size(example)
    boxes = (dataset.boxes(example) * np.tile(size, 2)).round(2).tolist()
    items = [
        (thing.label, Item(None, box, number if thing.outline else None, thing.neutral))
        for number, (thing, box) in enumerate(zip(example.objects, boxes, strict=True), 1)
        if box[2] > box[0] and box[3] > box[1]
    ]
    instances = dataset.instances(example, size) if dataset.outlined else None
    classes = dataset.mask_classes
    mask = class_lookup(classes, labelling.classes)[dataset.mask(example)] if classes else None
    suffix = ".jpg" if example.image.suffix.lower() in (".jpg", ".jpeg") else ".png"
    colour = read_photo(example.image, size)
    return Record(stem, example.split, colour, _wanted(items, labelling), instances, mask, suffix)


def _wanted(items: Sequence[tuple[str | None, Item]], labelling: Labelling) -> list[Item]:
    """An object of a class that is not written is background."""
    numbered = [(label, item._replace(kind=labelling.kind(label) if label else None)) for label, item in items]
    return [item for label, item in numbered if label is None or item.kind is not None]
