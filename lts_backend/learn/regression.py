"""Learns from renders what a draw does to an image, so that the same can be read off a photo."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

_PENALTIES = np.geomspace(1e-3, 100, 11)
_USEFUL = 6  # a view has a say if its R² is above this over the number of renders


class Estimates(NamedTuple):
    """Predictions of some standardised targets, one column each."""

    renders: np.ndarray  # each from a fit to all the other renders
    photos: np.ndarray
    explained: np.ndarray  # R²


def estimate(views: Sequence[tuple[np.ndarray, np.ndarray]], targets: np.ndarray) -> Estimates:
    """Regress on each view, given for the renders and for the photos, and blend those that predict well.

    One regression on everything would drown the few measures that a target shows in.
    """
    each = [regress(renders, targets, photos) for renders, photos in views]
    renders, photos, explained = (np.stack(parts, axis=-1) for parts in zip(*each, strict=True))
    blend = np.zeros_like(explained)
    for column, useful in enumerate(explained * len(targets) > _USEFUL):
        if useful.any():
            blend[column, useful] = nnls(renders[:, column, useful], targets[:, column])[0]
    blended = (renders * blend).sum(axis=-1)
    gained = np.square(targets).mean(axis=0) - np.square(targets - blended).mean(axis=0)
    return Estimates(blended, (photos * blend).sum(axis=-1), gained)


def regress(renders: np.ndarray, targets: np.ndarray, photos: np.ndarray) -> Estimates:
    """Ridge regression, with the penalty that best predicts each target when its render is left out."""
    count, mean, deviation = len(renders), renders.mean(axis=0), renders.std(axis=0)
    deviation = deviation + 0.3 * deviation.mean() + 1e-9  # so that a measure which hardly varies stays small
    left, singular, right = np.linalg.svd(((renders - mean) / deviation).astype(float), full_matrices=False)
    # A photo unlike any render in one measure must not outweigh all the others.
    photo_axes, projected = ((photos - mean) / deviation).clip(-4, 4) @ right.T, left.T @ targets
    width = targets.shape[1]
    best = Estimates(np.zeros((count, width)), np.zeros((len(photos), width)), np.zeros(width))
    for penalty in _PENALTIES * count:
        kept = singular**2 / (singular**2 + penalty)
        leverage = np.minimum(np.square(left) @ kept + 1 / count, 1 - 1e-9)
        errors = (targets - (left * kept) @ projected) / (1 - leverage)[:, None]
        explained = np.square(targets).mean(axis=0) - np.square(errors).mean(axis=0)
        better = explained > best.explained
        best.renders[:, better], best.explained[better] = (targets - errors)[:, better], explained[better]
        best.photos[:, better] = (photo_axes * singular / (singular**2 + penalty)) @ projected[:, better]
    return best
