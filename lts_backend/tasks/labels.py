"""One image's labels as tasks read them, from a dataset or from a frame."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..datasets.dataset import Dataset, Example, class_lookup, rendered_lookup
from ..datasets.difficulty import KIN, LEVELS, Level
from ..datasets.images import resize_mask
from ..datasets.names import ClassMap, class_key
from ..datasets.padding import padded
from ..errors import DatasetError
from ..grammar.schema import MAX_CLASSES
from ..render.frame import UNLABELLED, Frame

NO_BOXES = np.zeros((0, 5), dtype=np.float32)


class Labels(NamedTuple):
    mask: np.ndarray  # (H, W) uint8: a class or UNLABELLED. For tasks on objects, painted from their boxes
    boxes: np.ndarray = NO_BOXES  # (K, 5): class, then left, top, right and bottom as shares of the image
    instances: np.ndarray | None = None  # (H, W) uint16 row of `boxes` plus one, where outlines are known
    numbers: tuple[int, ...] = ()  # of the object behind each box
    spared: np.ndarray = NO_BOXES  # objects too hard to score: finding one is neither a hit nor a false alarm
    lowest: float = 0.0  # nor is a box lower than this share of the image a false alarm


class Prediction(NamedTuple):
    """Whichever of these its task gives."""

    mask: np.ndarray | None = None  # (H, W) uint8 class
    boxes: np.ndarray | None = None  # (K, 6): class, left, top, right, bottom and confidence
    counts: list[int] | None = None  # of each class
    kind: int | None = None  # the image's class


class Sample(NamedTuple):
    inputs: np.ndarray  # (H, W, 3) uint8 pixels, or (rows, columns, channels) features
    labels: Labels
    weight: float = 1.0  # how often training draws it, beside the others


def in_shares(sets: Sequence[Sequence[Sample]], shares: Sequence[float]) -> list[Sample]:
    """One training set, which draws on each of these in its share whatever its size."""
    return [each._replace(weight=share / len(own)) for own, share in zip(sets, shares, strict=True) for each in own]


def paint(image: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Fill boxes in order. A row is a value, and then a box as shares of the image."""
    for value, left, top, right, bottom in (rows * (1, *image.shape[::-1] * 2)).round().astype(int).tolist():
        image[top : max(bottom, top + 1), left : max(right, left + 1)] = value
    return image


class _Object(NamedTuple):
    number: int  # its value among the instances
    label: str | None
    box: np.ndarray  # as shares of the image
    neutral: bool = False


@dataclass(frozen=True)
class Conventions:
    """How the real data was labelled. A render's labels follow suit, or the learner would take it for scenery."""

    class_map: ClassMap = field(default_factory=ClassMap)
    full_boxes: bool = False  # with hidden parts
    smallest: float = 0.0  # a box lower than this share of the image is neither trained on nor missed
    padding: float = 0.0  # in image widths
    difficulty: str | None = None  # KITTI's, beyond which a photo's objects are spared


class Labeller:
    """Turns other people's classes into a task's."""

    def __init__(self, task: str, classes: Sequence[str], conventions: Conventions | None = None) -> None:
        if len(classes) > MAX_CLASSES:
            raise DatasetError(f"{len(classes):,} classes are past the limit of {MAX_CLASSES}. Name those to score.")
        self._task, self._classes, self._conventions = task, classes, conventions or Conventions()
        self._indices = {class_key(name): index for index, name in enumerate(classes)}
        self.locates = task != "classify"

    def of_example(self, dataset: Dataset, example: Example, size: tuple[int, int] | None = None) -> Labels:
        """At the image's own size, unless given another."""
        own = size or dataset.size(example)
        if self._task == "segment":
            return Labels(class_lookup(dataset.mask_classes, self._classes)[resize_mask(dataset.mask(example), own)])
        things = [
            _Object(number, thing.label, box, thing.neutral)
            for number, (thing, box) in enumerate(zip(example.objects, dataset.boxes(example), strict=True), 1)
        ]
        if level := self._conventions.difficulty:
            return self._at_level(LEVELS[level], things, dataset, example, own)
        return self._of_objects(things, own, dataset.instances(example, size) if size and dataset.outlined else None)

    def _at_level(
        self, level: Level, things: list[_Object], dataset: Dataset, example: Example, size: tuple[int, int]
    ) -> Labels:
        counted, spared = [], []
        for ours, theirs in zip(things, example.objects, strict=True):
            kind = class_key(ours.label or "")
            if kind in self._indices and not level.counts(theirs):
                spared.append((self._indices[kind], *ours.box))
            else:
                counted.append(ours)
                spared += [(self._indices[KIN[kind]], *ours.box)] if KIN.get(kind) in self._indices else []
        rows, lowest = np.array(spared, dtype=np.float32).reshape(-1, 5), level.lowest / dataset.size(example)[1]
        return self._of_objects(counted, size, None)._replace(spared=rows, lowest=lowest)

    def of_frame(self, frame: Frame, classes: Sequence[str]) -> Labels:
        """`classes` are the grammar's."""
        (height, width), own = frame.classes.shape, self._conventions
        if self._task == "segment":
            return Labels(rendered_lookup(classes, self._classes, own.class_map)[frame.classes])
        things = []
        for each in frame.objects:
            tight = np.array(each.full_box if own.full_boxes else each.box)
            box = padded(tight, own.padding, (width, height)) / (width, height, width, height)
            things.append(_Object(each.id, own.class_map(each.label), box, box[3] - box[1] < own.smallest))
        return self._of_objects(things, (width, height), frame.instances)

    def _of_objects(self, things: list[_Object], size: tuple[int, int], instances: np.ndarray | None) -> Labels:
        """Boxes come largest first. That one is the image's class, and smaller ones are painted over it."""
        ours = [thing for thing in things if thing.label is None or class_key(thing.label) in self._indices]
        kept = [thing for thing in ours if thing.label and not thing.neutral and (thing.box[2:] > thing.box[:2]).all()]
        kept.sort(key=lambda thing: -(thing.box[2:] - thing.box[:2]).prod())
        rows = [(self._indices[class_key(thing.label or "")], *thing.box) for thing in kept]
        boxes, numbers = np.array(rows, dtype=np.float32).reshape(-1, 5), tuple(thing.number for thing in kept)
        if not self.locates:
            return Labels(
                np.full(size[::-1], boxes[0, 0] if kept else UNLABELLED, dtype=np.uint8), boxes, None, numbers
            )
        ignored = np.reshape([(UNLABELLED, *thing.box) for thing in ours if thing.neutral or not thing.label], (-1, 5))
        mask = paint(np.full(size[::-1], len(self._classes), dtype=np.uint8), np.vstack([ignored, boxes]))
        if instances is not None:
            renumbered = np.zeros(2**16, dtype=np.uint16)
            renumbered[list(numbers)] = np.arange(1, len(kept) + 1)
            instances = renumbered[instances]
        return Labels(mask, boxes, instances, numbers)
