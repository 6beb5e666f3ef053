"""The real photos, split into those that rewards see and those held out."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..datasets.dataset import class_lookup
from ..datasets.groups import group_photos
from ..datasets.images import read_photo, resize_mask
from ..errors import DatasetError
from ..render.frame import UNLABELLED
from ..tasks.backbone import Backbone
from .experiment import Experiment
from .observations import Observations, observe

_HELD_OUT = 0.4


@dataclass(frozen=True)
class Target:
    classes: tuple[str, ...]  # none for unlabelled photos
    size: tuple[int, int]  # the working size
    ignored: np.ndarray  # (H, W) pixels that most photos leave unlabelled, such as the camera car's bonnet
    learning: Observations  # without the classes that the grammar lacks, which no reward could act on
    learning_masks: np.ndarray | None  # with them
    held_out: Observations
    groups: np.ndarray  # of the held-out photos
    learning_photos: list[Path]
    held_out_photos: list[Path]


def load_target(experiment: Experiment, backbone: Backbone) -> Target:
    real, classes = experiment.real, experiment.classes
    examples = experiment.examples
    photos = [example.image for example in examples]
    groups = group_photos(photos)
    if groups.max() == 0:
        raise DatasetError(f"{real.folder}: all the photos are near copies of one, so none can be held out")
    out = held_out(groups)
    size = backbone.working_size(experiment.grammar.size, experiment.working_pixels)
    images = np.array([read_photo(photo, size) for photo in photos])
    ignored, masks, rewarded = np.zeros(size[::-1], dtype=bool), None, None
    if classes:
        lookup = class_lookup(real.mask_classes, classes)
        masks = np.array([lookup[resize_mask(each.read_mask(), size)] for each in examples if each.read_mask])
        if any((side == UNLABELLED).all() for side in (masks[out], masks[~out])):
            raise DatasetError(
                f"{real.folder}: too few photos have labelled pixels to learn from some and score on others"
            )
        ignored = (masks[~out] == UNLABELLED).mean(axis=0) > 0.5
        if ignored.mean() > 0.5:  # sparse labels, and no fixed region
            ignored[:] = False
        missing = np.isin(masks[~out], [classes.index(name) for name in experiment.missing_classes])
        rewarded = np.where(missing | ignored, np.uint8(UNLABELLED), masks[~out])
    return Target(
        classes,
        size,
        ignored,
        observe(images[~out], rewarded, len(classes), backbone),
        None if masks is None else masks[~out],
        observe(images[out], None if masks is None else masks[out], len(classes), backbone),
        groups[out],
        [photos[index] for index in np.flatnonzero(~out)],
        [photos[index] for index in np.flatnonzero(out)],
    )


def held_out(groups: np.ndarray) -> np.ndarray:
    """Which photos to hold out: whole groups, spread evenly so that both sides see every sequence."""
    return np.floor((groups + 1.5) * _HELD_OUT + 1e-9) > np.floor((groups + 0.5) * _HELD_OUT + 1e-9)
