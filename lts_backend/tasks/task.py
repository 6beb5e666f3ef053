"""What a task is: targets, a loss and a score for the outputs of a grid of cells."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from torch import Tensor

from .labels import Labels, Prediction


class Task(ABC):
    """Scores are functions of per-image tallies, so that any set of images is scored by adding theirs up."""

    name: ClassVar[str]
    metric_name: ClassVar[str]
    outputs_a_class: ClassVar[int] = 1
    whole_image: ClassVar[bool] = False  # one cell stands for the image, and its labels say nothing of where

    def __init__(self, classes: Sequence[str]) -> None:
        self.classes = tuple(classes)

    @property
    def outputs(self) -> int:
        """For each cell."""
        return len(self.classes) * self.outputs_a_class

    @property
    def regions(self) -> int:
        """The classes in a `Labels.mask`."""
        return len(self.classes)

    @abstractmethod
    def targets(self, labels: Labels, grid: tuple[int, ...]) -> np.ndarray:
        """(rows, columns, any), for `loss`."""

    @abstractmethod
    def loss(self, outputs: Tensor, targets: Tensor, frequencies: np.ndarray) -> Tensor:
        """Both have one row a cell. `frequencies` are those of the whole training set."""

    @abstractmethod
    def predict(self, outputs: Tensor, shape: tuple[int, ...], trained: Tensor) -> Prediction:
        """From one image's (rows, columns, outputs), and never of a class that `trained` does not mark.

        A mask has this shape, and boxes are shares of the image.
        """

    @abstractmethod
    def tally(self, found: Prediction, labels: Labels) -> np.ndarray: ...

    @abstractmethod
    def class_scores(self, total: np.ndarray) -> np.ndarray:
        """From 0 to 1, or NaN for a class that no image holds."""

    def frequencies(self, targets: np.ndarray, labels: Sequence[Labels]) -> np.ndarray:
        """How much of each class there is."""
        return np.bincount(
            np.concatenate([each.boxes[:, 0] for each in labels]).astype(int), minlength=len(self.classes)
        )

    def score(self, total: np.ndarray) -> float:
        scores = self.class_scores(total)
        return 0.0 if np.isnan(scores).all() else float(np.nanmean(scores))

    def per_class(self, total: np.ndarray) -> dict[str, float]:
        scores = zip(self.classes, self.class_scores(total).tolist(), strict=True)
        return {name: score for name, score in scores if not np.isnan(score)}
