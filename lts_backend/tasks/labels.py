"""One image's labels as tasks read them, from a dataset or from a frame."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..datasets.dataset import BACKGROUND, Dataset, Example, class_lookup
from ..datasets.images import image_size, plain_name, resize_mask
from ..render.frame import UNLABELLED, Frame

NO_BOXES = np.zeros((0, 5), dtype=np.float32)


class Labels(NamedTuple):
    mask: np.ndarray  # (H, W) uint8: a class or UNLABELLED. For tasks on objects, painted from their boxes
    boxes: np.ndarray = NO_BOXES  # (K, 5): class, then left, top, right and bottom as shares of the image
    instances: np.ndarray | None = None  # (H, W) uint16 row of `boxes` plus one, where outlines are known


class Sample(NamedTuple):
    inputs: np.ndarray  # (H, W, 3) uint8 pixels, or (rows, columns, channels) features
    labels: Labels


class Labeller:
    """Turns other people's classes into a task's."""

    def __init__(self, task: str, classes: Sequence[str]) -> None:
        self._task, self._classes = task, classes
        self._indices = {plain_name(name): index for index, name in enumerate(classes)}

    def of_example(self, dataset: Dataset, example: Example, size: tuple[int, int] | None = None) -> Labels:
        """At the image's own size, unless given another."""
        width, height = own = image_size(example.image)
        if self._task == "segment":
            assert example.read_mask is not None
            lookup = class_lookup(dataset.mask_classes, self._classes)
            return Labels(lookup[resize_mask(example.read_mask(), size or own)])
        things = [
            (number, thing.label, np.divide(thing.box, (width, height, width, height)))
            for number, thing in enumerate(example.objects, 1)
            if thing.box
        ]
        instances = resize_mask(example.read_instances(), size) if size and example.read_instances else None
        return self._of_objects(things, size or own, instances)

    def of_frame(self, frame: Frame, classes: Sequence[str]) -> Labels:
        """`classes` are the grammar's."""
        height, width = frame.classes.shape
        if self._task == "segment":
            lookup = class_lookup([*classes, BACKGROUND], self._classes)
            lookup[UNLABELLED] = lookup[len(classes)]  # in a render, unlabelled means none of them
            return Labels(lookup[frame.classes])
        things = [(each.id, each.label, np.divide(each.box, (width, height, width, height))) for each in frame.objects]
        return self._of_objects(things, (width, height), frame.instances)

    def _of_objects(
        self, things: list[tuple[int, str, np.ndarray]], size: tuple[int, int], instances: np.ndarray | None
    ) -> Labels:
        """Boxes come largest first. That one is the image's class, and smaller ones are painted over it."""
        clipped = [(number, self._indices.get(plain_name(label)), box.clip(0, 1)) for number, label, box in things]
        kept = [thing for thing in clipped if thing[1] is not None and (thing[2][2:] > thing[2][:2]).all()]
        kept.sort(key=lambda thing: -np.prod(thing[2][2:] - thing[2][:2]))
        boxes = np.array([(index, *box) for _, index, box in kept], dtype=np.float32).reshape(-1, 5)
        if self._task == "classify":
            return Labels(np.full(size[::-1], boxes[0, 0] if kept else UNLABELLED, dtype=np.uint8), boxes)
        mask = np.full(size[::-1], len(self._classes), dtype=np.uint8)
        for index, left, top, right, bottom in (boxes * (1, *size, *size)).round().astype(int).tolist():
            mask[top : max(bottom, top + 1), left : max(right, left + 1)] = index
        if instances is not None:
            rows = np.zeros(2**16, dtype=np.uint16)
            rows[[number for number, _, _ in kept]] = np.arange(1, len(kept) + 1)
            instances = rows[instances]
        return Labels(mask, boxes, instances)
