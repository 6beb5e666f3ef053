"""The one in-memory form of a dataset. Pixels stay on disk until asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..render.frame import UNLABELLED

BACKGROUND = "background"


@dataclass(frozen=True)
class Example:
    image: Path
    read_mask: Callable[[], np.ndarray] | None = None  # (H, W) uint8 index into `mask_classes`, or UNLABELLED
    objects: Sequence[str] = ()  # each annotated object's class


@dataclass(frozen=True)
class Dataset:
    format: str
    folder: Path
    examples: Sequence[Example]
    classes: tuple[str, ...] = ()
    mask_classes: tuple[str, ...] = ()  # empty if it has no masks
    left_out: dict[str, str] = field(default_factory=dict)  # the reason, by file name


def class_lookup(source: Sequence[str], target: Sequence[str]) -> np.ndarray:
    """A table that turns a mask of `source` classes into one of `target` classes, matching names in any letter case.

    A class that the target lacks is its background if it has one, and otherwise unlabelled.
    """
    indices = {name.casefold(): index for index, name in enumerate(target)}
    table = np.full(256, UNLABELLED, dtype=np.uint8)
    table[: len(source)] = [indices.get(name.casefold(), indices.get(BACKGROUND, UNLABELLED)) for name in source]
    return table


def absent_from(classes: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """Those of `wanted` that `classes` cannot supply."""
    supplied = {BACKGROUND, *(name.casefold() for name in classes)}
    return [name for name in wanted if name.casefold() not in supplied]
