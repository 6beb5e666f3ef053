"""A dataset's example as a task sees it."""

import numpy as np

from ..datasets.borders import border, without_border
from ..datasets.dataset import Dataset, Example
from ..datasets.images import read_photo, resize_mask
from ..render.frame import UNLABELLED
from .labels import Labeller, Labels


def photo_and_labels(
    dataset: Dataset, example: Example, size: tuple[int, int], labeller: Labeller | None, scored: bool = False
) -> tuple[np.ndarray, Labels | None]:
    """An exporter's border is painted over, and unlabelled. Labels that are `scored` keep their own size."""
    outside = border(example.image, size)
    labels = labeller.of_example(dataset, example, None if scored else size) if labeller else None
    if labels and outside.any() and labeller and labeller.locates:
        labels.mask[resize_mask(outside, labels.mask.shape[::-1])] = UNLABELLED
    return without_border(read_photo(example.image, size), outside), labels
