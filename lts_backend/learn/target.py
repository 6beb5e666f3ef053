"""The real photos, split into those that rewards see and those held out."""

from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path

import numpy as np

from ..datasets.dataset import VAL
from ..errors import DatasetError
from ..render.frame import UNLABELLED
from ..tasks.backbone import Backbone, working_size
from ..tasks.labels import Conventions, Labeller, Labels
from ..tasks.photos import photo_and_labels
from ..tasks.task import Task
from ..tasks.trainer import NETWORKS, TASKS, Trainer
from .experiment import Experiment
from .observations import Observations, labelled, observe

_HELD_OUT, _TOO_SMALL = 0.4, 0.02


@dataclass(frozen=True)
class Target:
    trainer: Trainer | None  # none for unlabelled photos
    size: tuple[int, int]  # the working size
    ignored: np.ndarray  # (H, W) pixels that most photos leave unlabelled, such as the camera car's bonnet
    learning: Observations  # without the classes that the grammar lacks, which no reward could act on
    learning_labels: Observations  # with them
    held_out: Observations
    groups: np.ndarray  # of the held-out photos
    learning_photos: list[Path]
    held_out_photos: list[Path]
    conventions: Conventions = field(default_factory=Conventions)

    @property
    def task(self) -> Task | None:
        return self.trainer.task if self.trainer else None

    @property
    def reads(self) -> str:
        return self.trainer.network.reads if self.trainer else "features"


def load_target(experiment: Experiment, backbone: Backbone) -> Target:
    real, classes, examples = experiment.real, experiment.classes, experiment.examples
    photos, groups = [example.image for example in examples], real.groups(examples)
    if groups.max() == 0:
        raise DatasetError(f"{real.folder}: all the photos are near copies of one, so none can be held out")
    out = np.array([example.split == VAL for example in examples])
    if not out.any() or out.all():
        out = held_out(groups)
    task = TASKS[experiment.task](classes) if classes else None
    trainer = Trainer(task, NETWORKS[experiment.network], experiment.steps) if task else None
    stride = int(np.lcm(backbone.stride, trainer.network.stride if trainer else 1))
    size = working_size(experiment.grammar.size, experiment.working_pixels, stride)
    conventions = _conventions(experiment)
    labeller, ignored = Labeller(experiment.task, classes), np.zeros(size[::-1], dtype=bool)
    read = [photo_and_labels(real, example, size, labeller if task else None) for example in examples]
    images = np.array([image for image, _ in read])
    learning, scored = ([labels for _, labels in compress(read, side) if labels] for side in (~out, out))
    if task:
        if not all(any((each.mask < len(classes)).any() for each in side) for side in (learning, scored)):
            raise DatasetError(f"{real.folder}: too few photos have labels to learn from some and score on others")
        ignored = np.mean([each.mask == UNLABELLED for each in learning], axis=0) > 0.5
        if ignored.mean() > 0.5:  # sparse labels, and no fixed region
            ignored[:] = False
    missing = [classes.index(name) for name in experiment.missing_classes]
    return Target(
        trainer,
        size,
        ignored,
        observe(images[~out], [_without(each, missing, ignored) for each in learning], task, backbone),
        labelled(learning) if task else {},
        observe(images[out], scored, task, backbone),
        groups[out],
        [photos[index] for index in np.flatnonzero(~out)],
        [photos[index] for index in np.flatnonzero(out)],
        conventions,
    )


def _conventions(experiment: Experiment) -> Conventions:
    """A set that marks regions to ignore has left out the objects that are smaller than nearly all that it boxed."""
    real, examples = experiment.real, experiment.examples
    things = [pair for each in examples for pair in zip(each.objects, real.boxes(each), strict=True)]
    heights = [box[3] - box[1] for thing, box in things if thing.label]
    ignoring = real.full_boxes and 0 < len(heights) < len(things)
    return Conventions(experiment.class_map, real.full_boxes, np.quantile(heights, _TOO_SMALL) if ignoring else 0.0)


def held_out(groups: np.ndarray) -> np.ndarray:
    """Which photos to hold out: whole groups, spread evenly so that both sides see every sequence."""
    return np.floor((groups + 1.5) * _HELD_OUT + 1e-9) > np.floor((groups + 0.5) * _HELD_OUT + 1e-9)


def _without(labels: Labels, classes: list[int], ignored: np.ndarray) -> Labels:
    mask = np.where(np.isin(labels.mask, classes) | ignored, np.uint8(UNLABELLED), labels.mask)
    return Labels(mask, labels.boxes[~np.isin(labels.boxes[:, 0], classes)])
