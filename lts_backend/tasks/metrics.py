"""Scores that are functions of per-image tallies, so that any set of images is scored by adding theirs up."""

from collections.abc import Callable, Sequence

import numpy as np

from ..render.frame import UNLABELLED

Metric = Callable[[np.ndarray], float]
_RESAMPLES = 1000
_FEWEST_GROUPS = 4  # below this, a bootstrap interval means nothing


def tally(truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """(3, classes) pixel counts: right, predicted and true. Unlabelled pixels count for nothing."""
    labelled = truth != UNLABELLED
    truth, predicted = truth[labelled], predicted[labelled]
    return np.array([np.bincount(each, minlength=classes) for each in (truth[truth == predicted], predicted, truth)])


def class_iou(total: np.ndarray) -> np.ndarray:
    """NaN for a class that no image holds."""
    right, predicted, true = total
    return np.where(true > 0, right / np.maximum(predicted + true - right, 1), np.nan)


def per_class(total: np.ndarray, classes: Sequence[str]) -> dict[str, float]:
    """The IoU of each class that the images hold."""
    return {name: iou for name, iou in zip(classes, class_iou(total).tolist(), strict=True) if not np.isnan(iou)}


def mean_iou(total: np.ndarray) -> float:
    return float(np.nanmean(class_iou(total))) if total[2].any() else 0.0


def resampled_scores(tallies: np.ndarray, groups: np.ndarray, metric: Metric) -> np.ndarray:
    """The score in each bootstrap resample of whole groups. Resamples are the same on every call, so scores pair up."""
    totals = np.array([tallies[groups == group].sum(axis=0) for group in np.unique(groups)])
    counts = np.random.default_rng(0).multinomial(len(totals), np.full(len(totals), 1 / len(totals)), _RESAMPLES)
    return np.array([metric(total) for total in np.tensordot(counts, totals, axes=1)])


def interval(resampled: np.ndarray, groups: np.ndarray) -> list[float] | None:
    """The central 95%, or None where there are too few groups to tell."""
    return np.percentile(resampled, [2.5, 97.5]).tolist() if len(np.unique(groups)) >= _FEWEST_GROUPS else None
