"""Semantic segmentation, scored by mean IoU."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, interpolate, pixel_shuffle

from ..datasets.images import resize_mask
from ..render.frame import UNLABELLED
from .labels import Labels, Prediction
from .task import Task

# Each cell predicts a grid of this many points a side, which keeps poles and outlines that a cell would lose.
_POINTS = 4


class Segment(Task):
    name, metric_name, outputs_a_class = "segment", "mean IoU", _POINTS**2

    def targets(self, labels: Labels, grid: tuple[int, ...]) -> np.ndarray:
        return point_labels(labels.mask[None], grid)[0]

    def frequencies(self, targets: np.ndarray, labels: Sequence[Labels]) -> np.ndarray:
        return np.bincount(targets.ravel(), minlength=256)[: len(self.classes)]

    def loss(self, outputs: Tensor, targets: Tensor, frequencies: np.ndarray) -> Tensor:
        weights = torch.tensor(class_weights(frequencies), device=outputs.device)
        logits = outputs.unflatten(1, (len(self.classes), -1))
        return (
            cross_entropy(logits, targets.long(), weights, ignore_index=UNLABELLED, reduction="sum") / targets.numel()
        )

    def predict(self, outputs: Tensor, shape: tuple[int, ...], trained: Tensor) -> Prediction:
        logits = pixel_shuffle(outputs.permute(2, 0, 1)[None], _POINTS)
        logits[:, ~trained] = -1e9
        fine = interpolate(logits.contiguous(memory_format=torch.channels_last), shape, mode="bilinear")
        return Prediction(mask=fine[0].numpy().argmax(axis=0).astype(np.uint8))

    def tally(self, found: Prediction, labels: Labels) -> np.ndarray:
        assert found.mask is not None
        return agreement(labels.mask, found.mask, len(self.classes))

    def class_scores(self, total: np.ndarray) -> np.ndarray:
        right, predicted, true = total
        return np.where(true > 0, right / np.maximum(predicted + true - right, 1), np.nan)


def agreement(truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """(3, classes) counts: right, predicted and true. What is unlabelled counts for nothing."""
    labelled = truth != UNLABELLED
    truth, predicted = truth[labelled], predicted[labelled]
    return np.array([np.bincount(each, minlength=classes) for each in (truth[truth == predicted], predicted, truth)])


def point_labels(masks: np.ndarray, grid: tuple[int, ...]) -> np.ndarray:
    """(N, H, W) masks as (N, rows, columns, points) labels, for features on that grid."""
    rows, columns = grid
    points = resize_mask(masks, (columns * _POINTS, rows * _POINTS)).reshape(-1, rows, _POINTS, columns, _POINTS)
    return points.swapaxes(2, 3).reshape(-1, rows, columns, _POINTS**2)


def class_weights(counts: np.ndarray) -> np.ndarray:
    """Mean IoU values a rare class as it does a common one; weighting by the full inverse would overpredict it."""
    shares = counts / max(counts.sum(), 1)
    weights = np.where(counts > 0, (shares + 1e-3) ** -0.5, 0)
    return (weights / max(weights @ shares, 1e-9)).astype(np.float32)
