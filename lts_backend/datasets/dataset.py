"""The one in-memory form of a dataset. Pixels stay on disk until asked for."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..render.frame import UNLABELLED
from .groups import evenly_spread, group_photos
from .images import image_size, plain_name

BACKGROUND = "background"
_SIZES_READ = 250


class Thing(NamedTuple):
    """An annotated object."""

    label: str
    box: tuple[float, ...] | None  # left, top, right and bottom, in pixels; None for a crowd


@dataclass(frozen=True)
class Example:
    image: Path
    read_mask: Callable[[], np.ndarray] | None = None  # (H, W) uint8 index into `mask_classes`, or UNLABELLED
    objects: Sequence[Thing] = ()
    read_instances: Callable[[], np.ndarray] | None = None  # (H, W) uint16 index into `objects` plus one, or 0


@dataclass(frozen=True)
class Dataset:
    format: str
    folder: Path
    examples: Sequence[Example]
    classes: tuple[str, ...] = ()
    mask_classes: tuple[str, ...] = ()  # empty if it has no masks
    left_out: dict[str, str] = field(default_factory=dict)  # the reason, by file name
    rendered: bool = False  # by lts, so that each image is an independent draw

    @property
    def has_boxes(self) -> bool:
        return any(thing.box for example in self.examples for thing in example.objects)

    @property
    def natural_task(self) -> str:
        return "detect" if self.has_boxes and not self.mask_classes else "segment"

    def groups(self, examples: Sequence[Example]) -> np.ndarray:
        """A number for each, which those that are too alike to count as separate evidence share."""
        return np.arange(len(examples)) if self.rendered else group_photos([each.image for each in examples])

    def usual_size(self) -> tuple[int, int]:
        chosen = evenly_spread(len(self.examples), _SIZES_READ)
        return Counter(image_size(self.examples[index].image) for index in chosen).most_common(1)[0][0]

    def classes_for(self, task: str) -> tuple[str, ...]:
        """Those that it has the labels for."""
        return self.mask_classes if task == "segment" else self.classes if self.has_boxes else ()

    def lacking(self, task: str) -> str:
        return f"{self.folder} has no {'masks' if task == 'segment' else 'boxes'}, which the {task} task needs"


def class_lookup(source: Sequence[str], target: Sequence[str]) -> np.ndarray:
    """A table that turns a mask of `source` classes into one of `target` classes, matching names by `plain_name`.

    A class that the target lacks is its background if it has one, and otherwise unlabelled.
    """
    indices = {plain_name(name): index for index, name in enumerate(target)}
    table = np.full(256, UNLABELLED, dtype=np.uint8)
    table[: len(source)] = [indices.get(plain_name(name), indices.get(BACKGROUND, UNLABELLED)) for name in source]
    return table


def share_a_class(some: Sequence[str], others: Sequence[str]) -> bool:
    return not set(map(plain_name, some)).isdisjoint(map(plain_name, others))


def absent_from(classes: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """Those of `wanted` that `classes` cannot supply."""
    supplied = {BACKGROUND, *(plain_name(name) for name in classes)}
    return [name for name in wanted if plain_name(name) not in supplied]
