"""`lts evaluate`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..datasets.copies import copies_among
from ..datasets.dataset import TEST, VAL, Dataset, Example
from ..datasets.groups import evenly_spread
from ..datasets.names import ClassMap, absent_from, distinct, share_a_class
from ..datasets.reading import read_dataset
from ..errors import DatasetError, LtsError, unknown
from ..progress import Progress, part, silent
from ..tasks import defaults
from ..tasks.backbone import Backbone, working_size
from ..tasks.intervals import interval, resampled_scores
from ..tasks.labels import Labeller, Sample
from ..tasks.photos import photo_and_labels
from ..tasks.trainer import NETWORKS, TASKS, Trainer
from .arguments import check_seed

_MOST_TRAINING_PIXELS = 2000 * defaults.EVALUATION_PIXELS  # from each set, which bounds memory


def evaluate(
    train: str | Path | Sequence[str | Path],
    test: str | Path | Sequence[str | Path],
    *,
    task: str | None = None,
    classes: Sequence[str] = (),
    class_map: str | Path | None = None,
    network: str = "frozen",
    steps: int | None = None,
    backbone: str = defaults.BACKBONE,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Train a fresh model on one or more datasets, and score it on every class of the test set, or on those named."""
    check_seed(seed)
    if steps is not None and not 1 <= steps <= defaults.MOST_STEPS:
        raise LtsError(f"The number of steps must be 1 to {defaults.MOST_STEPS:,}.")
    renaming = ClassMap.load(class_map)
    targets = [_scored_part(each) for each in _read(test, renaming)]
    sources = [_training_part(each, targets) for each in _read(train, renaming)]
    task, test = task or targets[0].natural_task, " and ".join(str(each.folder) for each in targets)
    defaults.check_pairing(task, network)
    scorable, trained = (distinct([n for each in side for n in _classes(each, task)]) for side in (targets, sources))
    if strangers := [name for name in classes if not share_a_class([name], scorable)]:
        raise DatasetError(f"{test}: {unknown('class', strangers[0], scorable)}")
    classes = distinct(classes) or scorable
    if not share_a_class(classes, trained):
        raise DatasetError(
            f"The training data ({', '.join(trained)}) has none of {test}'s classes ({', '.join(classes)})."
        )
    progress("Loading the model", 0)
    trainer = Trainer(TASKS[task](classes), NETWORKS[network], steps)
    reader = _Reader(trainer, Backbone(backbone) if trainer.network.reads == "features" else None)
    training = [(source, source.examples[index]) for source in sources for index in reader.affordable(source)]
    model = trainer.trained(
        list(reader.samples(training, False, part(progress, 0, 0.5))), seed, part(progress, 0.5, 0.8)
    )
    testing = [(target, each) for target in targets for each in target.examples]
    tallies = model.tallies(reader.samples(testing, True, part(progress, 0.8, 1)))
    per_class = trainer.task.per_class(tallies.sum(axis=0))
    if not per_class:
        raise DatasetError(f"{test}: nothing is labelled")
    groups = np.concatenate([each.groups(each.examples) + at * len(testing) for at, each in enumerate(targets)])
    return {
        "task": task,
        "metric": trainer.task.metric_name,
        "score": trainer.task.score(tallies.sum(axis=0)),
        "interval": interval(resampled_scores(tallies, groups, trainer.task.score), groups),
        "per_class": per_class,
        "untrained_classes": absent_from(trained, list(per_class)),
        "train_images": len(training),
        "test_images": len(testing),
        "network": backbone if network == "frozen" else network,
    }


def _read(folders: str | Path | Sequence[str | Path], class_map: ClassMap) -> list[Dataset]:
    datasets = [read_dataset(each, class_map) for each in ([folders] if isinstance(folders, str | Path) else folders)]
    for dataset in datasets:
        if not dataset.photographed:
            raise DatasetError(f"{dataset.folder} holds labels, but no images")
    return datasets


def _scored_part(dataset: Dataset) -> Dataset:
    """Its test split, or else its val split, or else all of it."""
    parts = ([each for each in dataset.examples if each.split == split] for split in (TEST, VAL))
    return dataset.holding(next(filter(None, parts), dataset.examples))


def _training_part(dataset: Dataset, targets: Sequence[Dataset]) -> Dataset:
    """Without its test split, and without any copy of an image that is scored."""
    examples = [each for each in dataset.examples if each.split != TEST]
    scored = copies_among([each.image for each in examples], [each.image for one in targets for each in one.examples])
    if not (examples := [each for each in examples if each.image not in scored]):
        raise DatasetError(f"{dataset.folder} has nothing to train on: each image is scored on, or in its test split")
    return dataset.holding(examples)


def _classes(dataset: Dataset, task: str) -> tuple[str, ...]:
    if classes := dataset.classes_for(task):
        return classes
    raise DatasetError(dataset.lacking(task))


class _Reader:
    def __init__(self, trainer: Trainer, backbone: Backbone | None) -> None:
        self._labeller = Labeller(trainer.task.name, trainer.task.classes)
        self._backbone, self._stride = backbone, (backbone or trainer.network).stride

    def affordable(self, dataset: Dataset) -> list[int]:
        width, height = self._size(dataset, dataset.examples[0])
        return evenly_spread(len(dataset.examples), _MOST_TRAINING_PIXELS // (width * height))

    def samples(
        self, examples: Sequence[tuple[Dataset, Example]], scored: bool, progress: Progress
    ) -> Iterator[Sample]:
        """Labels that are scored keep their own size."""
        for done, (dataset, example) in enumerate(examples):
            activity = f"{'Scoring' if scored else 'Reading'}: image {done + 1:,} of {len(examples):,}"
            progress(activity, done / len(examples))
            image, labels = photo_and_labels(dataset, example, self._size(dataset, example), self._labeller, scored)
            assert labels is not None
            inputs = self._backbone.features(image[None])[0] if self._backbone else image
            yield Sample(inputs, labels)

    def _size(self, dataset: Dataset, example: Example) -> tuple[int, int]:
        """A frozen backbone gains from small images being enlarged, and a network that trains on pixels does not."""
        width, height = dataset.size(example)
        pixels = defaults.EVALUATION_PIXELS if self._backbone else min(width * height, defaults.EVALUATION_PIXELS)
        return working_size((width, height), pixels, self._stride)
