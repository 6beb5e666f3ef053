"""`lts evaluate`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..datasets.dataset import Dataset, Example, absent_from, class_lookup
from ..datasets.formats import read_dataset
from ..datasets.groups import evenly_spread, group_photos
from ..datasets.images import image_size, read_photo
from ..errors import DatasetError
from ..progress import Progress, part, silent
from ..tasks import defaults, metrics
from ..tasks.backbone import Backbone
from ..tasks.segment import Segmenter, point_labels
from .arguments import check_seed

_MOST_TRAINING_IMAGES = 2000  # from each set; the head's steps visit fewer cells than these hold


def evaluate(
    train: str | Path | Sequence[str | Path],
    test: str | Path,
    *,
    backbone: str = defaults.BACKBONE,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Train a fresh model on one or more datasets, and score it on every class of the test set."""
    check_seed(seed)
    sources = [_with_masks(folder) for folder in ([train] if isinstance(train, str | Path) else train)]
    target = _with_masks(test)
    classes, trained = target.mask_classes, [name for source in sources for name in source.mask_classes]
    if not {name.casefold() for name in classes} & {name.casefold() for name in trained}:
        raise DatasetError(
            f"The training data ({', '.join(trained)}) has none of {test}'s classes ({', '.join(classes)})."
        )
    progress("Loading the model", 0)
    network = Backbone(backbone)
    training = [
        (source.examples[index], lookup)
        for source in sources
        for lookup in [class_lookup(source.mask_classes, classes)]
        for index in evenly_spread(len(source.examples), _MOST_TRAINING_IMAGES)
    ]
    split = len(training) / (len(training) + len(target.examples))
    cells, labels = [], []
    grids = _features(network, [example for example, _ in training], "Training", part(progress, 0, split))
    for grid, (example, lookup) in zip(grids, training, strict=True):
        cells.append(grid.reshape(-1, grid.shape[-1]))
        labels.append(point_labels(lookup[_mask(example)][None], grid.shape[:2]).reshape(len(cells[-1]), -1))
    model = Segmenter(np.concatenate(cells), np.concatenate(labels), len(classes), seed)
    grids = _features(network, target.examples, "Scoring", part(progress, split, 1))
    tallies = model.tallies(grids, map(_mask, target.examples))
    per_class = metrics.per_class(tallies.sum(axis=0), classes)
    if not per_class:
        raise DatasetError(f"{test}: no pixel is labelled")
    groups = group_photos([example.image for example in target.examples])
    return {
        "metric": "mean IoU",
        "score": metrics.mean_iou(tallies.sum(axis=0)),
        "interval": metrics.interval(metrics.resampled_scores(tallies, groups, metrics.mean_iou), groups),
        "per_class": per_class,
        "untrained_classes": absent_from(trained, list(per_class)),
        "train_images": len(training),
        "test_images": len(target.examples),
        "backbone": backbone,
    }


def _with_masks(folder: str | Path) -> Dataset:
    dataset = read_dataset(folder)
    if not dataset.mask_classes:
        raise DatasetError(f"{folder} has no masks, which segmentation needs")
    return dataset


def _mask(example: Example) -> np.ndarray:
    assert example.read_mask is not None
    return example.read_mask()


def _features(
    network: Backbone, examples: Sequence[Example], activity: str, progress: Progress
) -> Iterator[np.ndarray]:
    for done, example in enumerate(examples):
        progress(f"{activity}: image {done + 1:,} of {len(examples):,}", done / len(examples))
        size = network.working_size(image_size(example.image), defaults.EVALUATION_PIXELS)
        yield network.features(read_photo(example.image, size)[None])[0]
