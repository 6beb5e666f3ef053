"""`lts evaluate`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..datasets.dataset import Dataset, Example, absent_from, share_a_class
from ..datasets.formats import read_dataset
from ..datasets.groups import evenly_spread
from ..datasets.images import image_size, read_photo
from ..errors import DatasetError, LtsError, unknown
from ..progress import Progress, part, silent
from ..tasks import defaults
from ..tasks.backbone import Backbone, working_size
from ..tasks.intervals import interval, resampled_scores
from ..tasks.labels import Labeller, Sample
from ..tasks.trainer import NETWORKS, TASKS, Trainer
from .arguments import check_seed

_MOST_TRAINING_PIXELS = 2000 * defaults.EVALUATION_PIXELS  # from each set, which bounds memory


def evaluate(
    train: str | Path | Sequence[str | Path],
    test: str | Path,
    *,
    task: str | None = None,
    classes: Sequence[str] = (),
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
    sources = [read_dataset(folder) for folder in ([train] if isinstance(train, str | Path) else train)]
    target = read_dataset(test)
    task = task or target.natural_task
    defaults.check_pairing(task, network)
    scorable, trained = _classes(target, task), [name for source in sources for name in _classes(source, task)]
    if strangers := [name for name in classes if name not in scorable]:
        raise DatasetError(f"{test}: {unknown('class', strangers[0], scorable)}")
    classes = tuple(dict.fromkeys(classes)) or scorable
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
    tallies = model.tallies(reader.samples([(target, each) for each in target.examples], True, part(progress, 0.8, 1)))
    per_class = trainer.task.per_class(tallies.sum(axis=0))
    if not per_class:
        raise DatasetError(f"{test}: nothing is labelled")
    groups = target.groups(target.examples)
    return {
        "task": task,
        "metric": trainer.task.metric_name,
        "score": trainer.task.score(tallies.sum(axis=0)),
        "interval": interval(resampled_scores(tallies, groups, trainer.task.score), groups),
        "per_class": per_class,
        "untrained_classes": absent_from(trained, list(per_class)),
        "train_images": len(training),
        "test_images": len(target.examples),
        "network": backbone if network == "frozen" else network,
    }


def _classes(dataset: Dataset, task: str) -> tuple[str, ...]:
    if classes := dataset.classes_for(task):
        return classes
    raise DatasetError(dataset.lacking(task))


class _Reader:
    def __init__(self, trainer: Trainer, backbone: Backbone | None) -> None:
        self._labeller = Labeller(trainer.task.name, trainer.task.classes)
        self._backbone, self._stride = backbone, (backbone or trainer.network).stride

    def affordable(self, dataset: Dataset) -> list[int]:
        width, height = self._size(dataset.examples[0])
        return evenly_spread(len(dataset.examples), _MOST_TRAINING_PIXELS // (width * height))

    def samples(
        self, examples: Sequence[tuple[Dataset, Example]], scored: bool, progress: Progress
    ) -> Iterator[Sample]:
        """Labels that are scored keep their own size."""
        for done, (dataset, example) in enumerate(examples):
            activity = f"{'Scoring' if scored else 'Reading'}: image {done + 1:,} of {len(examples):,}"
            progress(activity, done / len(examples))
            size = self._size(example)
            image = read_photo(example.image, size)
            inputs = self._backbone.features(image[None])[0] if self._backbone else image
            yield Sample(inputs, self._labeller.of_example(dataset, example, None if scored else size))

    def _size(self, example: Example) -> tuple[int, int]:
        """A frozen backbone gains from small images being enlarged, and a network that trains on pixels does not."""
        width, height = image_size(example.image)
        pixels = defaults.EVALUATION_PIXELS if self._backbone else min(width * height, defaults.EVALUATION_PIXELS)
        return working_size((width, height), pixels, self._stride)
