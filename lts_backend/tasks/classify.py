"""Classification, scored by accuracy. An image's class is that of its largest object."""

import numpy as np
from torch import Tensor
from torch.nn.functional import cross_entropy

from ..render.frame import UNLABELLED
from .labels import Labels, Prediction
from .segment import agreement
from .task import Task

_SMOOTHING = 0.05


class Classify(Task):
    name, metric_name, whole_image = "classify", "accuracy", True

    def targets(self, labels: Labels, grid: tuple[int, ...]) -> np.ndarray:
        return labels.mask[:1, :1, None]

    def loss(self, outputs: Tensor, targets: Tensor, frequencies: np.ndarray) -> Tensor:
        truth = targets[:, 0].long()
        each = cross_entropy(outputs, truth, ignore_index=UNLABELLED, reduction="none", label_smoothing=_SMOOTHING)
        return each.mean()

    def predict(self, outputs: Tensor, shape: tuple[int, ...], trained: Tensor) -> Prediction:
        return Prediction(kind=int(outputs.masked_fill(~trained, -1e9).argmax()))

    def tally(self, found: Prediction, labels: Labels) -> np.ndarray:
        return agreement(labels.mask[:1, :1], np.full((1, 1), found.kind), len(self.classes))

    def class_scores(self, total: np.ndarray) -> np.ndarray:
        right, _, true = total
        return np.where(true > 0, right / np.maximum(true, 1), np.nan)

    def score(self, total: np.ndarray) -> float:
        return float(total[0].sum() / max(total[2].sum(), 1))
