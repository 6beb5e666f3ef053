"""Counting each class's objects. The score is 1 / (1 + mean absolute error), so that higher is better."""

import numpy as np
from torch import Tensor
from torch.nn.functional import softplus

from .labels import Labels, Prediction
from .task import Task

_SPARSE = -4.0  # shifts outputs so that an untrained cell holds almost nothing


class Count(Task):
    """Each cell predicts how much of an object it holds, and an image's count is their sum."""

    name, metric_name = "count", "count score"

    @property
    def regions(self) -> int:
        return len(self.classes) + 1

    def targets(self, labels: Labels, grid: tuple[int, ...]) -> np.ndarray:
        """Each object is spread evenly over its box."""
        down, across = (_cover(labels.boxes[:, [2 - axis, 4 - axis]], grid[axis]) for axis in (0, 1))
        kinds = labels.boxes[:, :1] == np.arange(len(self.classes))
        return np.einsum("kr,kc,kn->rcn", down, across, kinds).astype(np.float32)

    def loss(self, outputs: Tensor, targets: Tensor, frequencies: np.ndarray) -> Tensor:
        density = softplus(outputs + _SPARSE) + 1e-9
        return (density - targets * density.log()).sum(dim=1).mean()  # Poisson's, whose sums are unbiased

    def predict(self, outputs: Tensor, shape: tuple[int, ...], trained: Tensor) -> Prediction:
        return Prediction(counts=(softplus(outputs + _SPARSE).sum(dim=(0, 1)) * trained).round().long().tolist())

    def tally(self, found: Prediction, labels: Labels) -> np.ndarray:
        """(3, classes): absolute errors, true counts and images."""
        true = np.bincount(labels.boxes[:, 0].astype(int), minlength=len(self.classes))
        return np.array([np.abs(np.array(found.counts) - true), true, np.ones_like(true)])

    def class_scores(self, total: np.ndarray) -> np.ndarray:
        errors, true, images = total
        return np.where(true > 0, images / np.maximum(images + errors, 1), np.nan)

    def score(self, total: np.ndarray) -> float:
        errors, _, images = total.sum(axis=1)
        return float(images / max(images + errors, 1))


def _cover(spans: np.ndarray, cells: int) -> np.ndarray:
    """The share of each (start, end) that falls in each cell."""
    return np.diff(((np.linspace(0, 1, cells + 1) - spans[:, :1]) / np.diff(spans)).clip(0, 1))
