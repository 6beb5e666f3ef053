"""The one in-memory form of a dataset. Pixels stay on disk until asked for."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isclose
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import DatasetError
from ..render.frame import UNLABELLED
from .groups import evenly_spread, group_photos
from .images import image_size
from .names import BACKGROUND, ClassMap, class_key
from .outlines import painted

TRAIN, VAL, TEST = SPLITS = ("train", "val", "test")
_SIZES_READ = 250


class Thing(NamedTuple):
    """An annotated object."""

    label: str | None  # None for a region that is neither trained on nor scored
    box: tuple[float, ...]  # left, top, right and bottom, in its example's `extent`
    outline: Any = None  # as COCO has them: polygons in the same units, or run lengths
    neutral: bool = False  # a crowd, or one too hard to count as a miss
    hidden: tuple[float, float] = (0, 0)  # KITTI's truncation and level of occlusion


@dataclass(frozen=True)
class Example:
    image: Path  # or its label file, where there are no photos
    objects: Sequence[Thing] = ()
    extent: tuple[float, float] | None = None  # the image's width and height, as its labels measure them
    split: str | None = None
    read_mask: Callable[[], np.ndarray] | None = None  # (H, W) uint8 index into `mask_classes`, or UNLABELLED
    calibration: Path | None = None


@dataclass(frozen=True)
class Dataset:
    format: str
    folder: Path
    examples: Sequence[Example]
    classes: tuple[str, ...] = ()
    left_out: dict[str, str] = field(default_factory=dict)  # the reason, by file name
    rendered: bool = False  # by lts, so that each image is an independent draw
    photographed: bool = True  # or labels alone
    full_boxes: bool = False  # boxes include an object's hidden parts
    beside: tuple[Path, ...] = ()  # files in the folder above that describe it, if it is one split of an export

    @cached_property
    def outlined(self) -> bool:
        things = (thing for example in self.examples for thing in example.objects)
        return any(thing.outline for thing in things) and len(self.classes) < UNLABELLED

    @cached_property
    def mask_classes(self) -> tuple[str, ...]:
        """Empty if it has no masks. Outlines cover every object, so what they leave bare is known to be background."""
        if self.outlined:
            return self.classes if BACKGROUND in map(class_key, self.classes) else (*self.classes, BACKGROUND)
        return self.classes if self.examples[0].read_mask else ()

    @property
    def has_objects(self) -> bool:
        """Whether its labels list objects, even if no image happens to show one."""
        return bool(self.classes) and self.format != "masks"

    @property
    def natural_task(self) -> str:
        if self.format == "classes":
            return "classify"
        return "detect" if self.has_objects and not self.mask_classes else "segment"

    def classes_for(self, task: str) -> tuple[str, ...]:
        """Those that it has the labels for."""
        if task == "segment":
            return self.mask_classes
        return self.classes if self.has_objects and (self.format != "classes" or task == "classify") else ()

    def lacking(self, task: str) -> str:
        return f"{self.folder} has no {'masks' if task == 'segment' else 'boxes'}, which the {task} task needs"

    def holding(self, examples: Sequence[Example]) -> "Dataset":
        """Some of its examples, with the classes that the whole has for each task."""
        part = replace(self, examples=examples)
        vars(part).update({name: getattr(self, name) for name in ("outlined", "mask_classes")})
        return part

    def unlabelled(self) -> "Dataset":
        if not self.photographed:
            raise DatasetError(f"{self.folder} has no photos")
        return replace(self, classes=(), examples=[Example(each.image, split=each.split) for each in self.examples])

    def groups(self, examples: Sequence[Example]) -> np.ndarray:
        """A number for each, which those that are too alike to count as separate evidence share."""
        if self.rendered or not self.photographed:
            return np.arange(len(examples))
        return group_photos([each.image for each in examples])

    def size(self, example: Example) -> tuple[int, int]:
        """In pixels."""
        if self.photographed:
            return image_size(example.image)
        assert example.extent is not None
        return round(example.extent[0]), round(example.extent[1])

    def usual_size(self) -> tuple[int, int]:
        chosen = evenly_spread(len(self.examples), _SIZES_READ)
        return Counter(self.size(self.examples[index]) for index in chosen).most_common(1)[0][0]

    def boxes(self, example: Example) -> np.ndarray:
        """One row an object: left, top, right and bottom, as shares of the image."""
        corners = np.array([thing.box for thing in example.objects], dtype=float).reshape(-1, 4)
        return (corners / np.tile(self._extent(example), 2)).clip(0, 1)

    def instances(self, example: Example, size: tuple[int, int]) -> np.ndarray:
        """(H, W) uint16 index into its objects plus one, or 0. An object with no outline fills its box."""
        try:
            return painted([(thing.box, thing.outline) for thing in example.objects], self._extent(example), size)
        except (KeyError, TypeError, ValueError) as error:
            raise DatasetError(f"{example.image}: an object's outline is not valid ({error})") from None

    def mask(self, example: Example) -> np.ndarray:
        """(H, W) uint8 index into `mask_classes`, or UNLABELLED."""
        if example.read_mask:
            return example.read_mask()
        # Of an object with only a box, which pixels are its own is unknown.
        labels = [BACKGROUND, *(thing.label if thing.outline else None for thing in example.objects)]
        values = [UNLABELLED if label is None else self._mask_values[class_key(label)] for label in labels]
        return np.array(values, dtype=np.uint8)[self.instances(example, self.size(example))]

    @cached_property
    def _mask_values(self) -> dict[str, int]:
        return {class_key(name): index for index, name in enumerate(self.mask_classes)}

    def check_upright(self, example: Example, size: tuple[int, int]) -> None:
        """Refuse labels that were drawn on the photo as it lay before EXIF turned it."""
        (width, height), (across, down) = example.extent or (1, 1), size
        if (
            (width > height) != (across > down)
            and width != height
            and isclose(width * across, height * down, rel_tol=0.01)
        ):
            raise DatasetError(
                f"{example.image} is {across}x{down} when upright, but was labelled as {width:g}x{height:g}. "
                "The labelling tool ignored its EXIF rotation: remove that tag from the photo."
            )

    def _extent(self, example: Example) -> tuple[float, float]:
        self.check_upright(example, size := self.size(example))
        return example.extent or size


def class_lookup(source: Sequence[str], target: Sequence[str], class_map: ClassMap | None = None) -> np.ndarray:
    """A table that turns a mask of `source` classes into one of `target` classes.

    A class that the target lacks is its background if it has one, and otherwise unlabelled.
    """
    indices = {class_key(name): index for index, name in enumerate(target)}
    table, other = np.full(256, UNLABELLED, dtype=np.uint8), indices.get(BACKGROUND, UNLABELLED)
    for value, name in enumerate(map(class_map or ClassMap(), source)):
        table[value] = indices.get(class_key(name), other) if name else UNLABELLED
    return table


def rendered_lookup(source: Sequence[str], target: Sequence[str], class_map: ClassMap) -> np.ndarray:
    """As `class_lookup`, for a render's mask, in which unlabelled means none of its classes."""
    table = class_lookup([*source, BACKGROUND], target, class_map)
    table[UNLABELLED] = table[len(source)]
    return table
