"""The real photos, split into those that rewards see and those held out."""

from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path

import numpy as np

from ..datasets.dataset import VAL, Example
from ..datasets.padding import fitted_padding
from ..datasets.record import Labelling
from ..errors import DatasetError
from ..files import digest_of
from ..grammar.schema import Grammar
from ..render.frame import UNLABELLED
from ..render.pool import Renderer
from ..tasks import defaults
from ..tasks.backbone import Backbone, working_size
from ..tasks.labels import Conventions, Labeller, Labels
from ..tasks.photos import photo_and_labels
from ..tasks.resolution import pixels_for
from ..tasks.task import Task
from ..tasks.trainer import NETWORKS, TASKS, Trainer
from .experiment import Experiment
from .judge import Judge
from .observations import Observations, labelled, observe, taken
from .views import label_size

_HELD_OUT, _TOO_SMALL = 0.4, 0.02
_OBJECT_SIDE, _MOST_PIXELS = 14, 640 * 480


@dataclass(frozen=True)
class Target:
    trainer: Trainer | None  # none for unlabelled photos
    size: tuple[int, int]  # the working size
    ignored: np.ndarray  # (H, W) pixels that most photos leave unlabelled, such as the camera car's bonnet
    learning: Observations  # without the classes that the grammar lacks, which no reward could act on
    known: Observations  # every photo that is not held out, with all its labels
    held_out: Observations
    groups: np.ndarray  # of the held-out photos
    learning_photos: list[Path]
    held_out_photos: list[Path]
    conventions: Conventions = field(default_factory=Conventions)
    labels_alone: Task | None = None  # the task, where there are no photos to train a model for
    judge: Judge | None = None
    withheld: frozenset[str] = frozenset()  # digests of the photos that no texture may show while learning

    @property
    def task(self) -> Task | None:
        return self.trainer.task if self.trainer else self.labels_alone

    @property
    def reads(self) -> str:
        return self.trainer.network.reads if self.trainer else "features"


def load_target(experiment: Experiment, backbone: Backbone | None, renderer: Renderer) -> Target:
    """There is no backbone if there are no photos."""
    real, classes, examples = experiment.real, experiment.classes, experiment.examples
    photos, groups = [example.image for example in examples], real.groups(examples)
    if groups.max() == 0:
        raise DatasetError(f"{real.folder}: all the photos are near copies of one, so none can be held out")
    out = np.array([example.split == VAL for example in examples])
    if not out.any() or out.all():
        out = held_out(groups)
    lending, withheld = _lending(experiment.grammar, photos, groups, out)
    task = TASKS[experiment.task](classes) if classes else None
    network = NETWORKS[experiment.network]
    trainer = Trainer(task, network, experiment.steps or network.steps_in_a_run) if task and backbone else None
    stride = int(np.lcm(backbone.stride if backbone else 1, trainer.network.stride if trainer else 1))
    pixels = experiment.working_pixels or pixels_for(real, defaults.LEARNING_PIXELS, _OBJECT_SIDE, _MOST_PIXELS)
    size = working_size(experiment.grammar.size, pixels, stride)
    conventions = _conventions(experiment, list(compress(examples, ~out)))
    labeller, ignored = Labeller(experiment.task, classes), np.zeros(size[::-1], dtype=bool)
    if backbone:
        read = [photo_and_labels(real, example, size, labeller if task else None) for example in examples]
    else:
        read = [(np.zeros(0), labeller.of_example(real, example, label_size(size))) for example in examples]
    images = np.array([image for image, _ in read])
    learning, scored = ([labels for _, labels in compress(read, side) if labels] for side in (~out, out))
    rewarding = ~lending[~out]
    if task:
        sides = compress(learning, rewarding), scored
        if not all(any((each.mask < len(classes)).any() for each in side) for side in sides):
            raise DatasetError(f"{real.folder}: too few photos have labels to learn from some and score on others")
        ignored = np.mean([each.mask == UNLABELLED for each in learning], axis=0) > 0.5
        if ignored.mean() > 0.5:  # sparse labels, and no fixed region
            ignored[:] = False
    missing = [classes.index(name) for name in experiment.missing_classes]
    labelling = Labelling(
        classes or experiment.class_map.classes(experiment.grammar.classes), False, conventions.padding
    )
    judge = None
    if experiment.judge:
        judge = Judge(experiment.judge, experiment.grammar, labelling, experiment.class_map, renderer)
    seen = observe(images[~out], [_without(each, missing, ignored) for each in learning], task, backbone)
    return Target(
        trainer,
        size,
        ignored,
        taken(seen, rewarding),
        seen | (labelled(learning) if task else {}),
        observe(images[out], scored, task, backbone),
        groups[out],
        [photos[index] for index in np.flatnonzero(~out & ~lending)],
        [photos[index] for index in np.flatnonzero(out)],
        conventions,
        None if backbone else task,
        judge,
        withheld,
    )


def _lending(
    grammar: Grammar, photos: list[Path], groups: np.ndarray, out: np.ndarray
) -> tuple[np.ndarray, frozenset[str]]:
    """The photos that lend their pieces to renders, and so give no reward; and the digests of those that do not."""
    lending = np.zeros(len(photos), dtype=bool)
    digests = np.array([digest_of([photo]) if grammar.photos else "" for photo in photos])
    if not (cut := np.isin(digests, list(grammar.photos))).any():
        return lending, frozenset()
    lending[~out] = held_out(np.unique(groups[~out], return_inverse=True)[1])
    return lending, frozenset(grammar.photos - set(digests[lending & cut].tolist()))


def _conventions(experiment: Experiment, learning: list[Example]) -> Conventions:
    """A set that marks regions to ignore has left out the objects that are smaller than nearly all that it boxed."""
    real = experiment.real
    things = [pair for each in learning for pair in zip(each.objects, real.boxes(each), strict=True)]
    heights = [box[3] - box[1] for thing, box in things if thing.label]
    ignoring = real.full_boxes and 0 < len(heights) < len(things)
    smallest, padding = float(np.quantile(heights, _TOO_SMALL)) if ignoring else 0.0, experiment.grammar.box_padding
    if padding is None:
        padding = fitted_padding(real.holding(learning)) if experiment.task != "segment" else 0.0
    return Conventions(experiment.class_map, real.full_boxes, smallest, padding)


def held_out(groups: np.ndarray) -> np.ndarray:
    """Which photos to hold out: whole groups, spread evenly so that both sides see every sequence."""
    return np.floor((groups + 1.5) * _HELD_OUT + 1e-9) > np.floor((groups + 0.5) * _HELD_OUT + 1e-9)


def _without(labels: Labels, classes: list[int], ignored: np.ndarray) -> Labels:
    mask = np.where(np.isin(labels.mask, classes) | ignored, np.uint8(UNLABELLED), labels.mask)
    return Labels(mask, labels.boxes[~np.isin(labels.boxes[:, 0], classes)])
