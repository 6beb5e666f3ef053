"""Learns from renders what a draw does to an image, so that the same can be read off a photo."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls
from sklearn.metrics.pairwise import euclidean_distances

_PENALTIES = np.geomspace(1e-3, 100, 11)
_USEFUL = 6  # a view has a say if its R² is above this over the number of renders
_OTHER_CLASS = 0.2


class Basis(NamedTuple):
    """The principal axes of one view of the renders."""

    renders: np.ndarray  # orthonormal columns
    lengths: np.ndarray
    photos: np.ndarray  # along each axis


class Estimates(NamedTuple):
    """Predictions of some standardised targets, one column each."""

    renders: np.ndarray  # each from a fit to all the other renders
    photos: np.ndarray
    explained: np.ndarray  # R²


def estimate(views: Sequence[Basis], targets: np.ndarray) -> Estimates:
    """Regress on each view, and blend those that predict well.

    One regression on everything would drown the few measures that a target shows in.
    """
    each = [regress(view, targets) for view in views]
    renders, photos, explained = (np.stack(parts, axis=-1) for parts in zip(*each, strict=True))
    blend = np.zeros_like(explained)
    for column, useful in enumerate(explained * len(targets) > _USEFUL):
        if useful.any():
            blend[column, useful] = nnls(renders[:, column, useful], targets[:, column])[0]
    blended = (renders * blend).sum(axis=-1)
    gained = np.square(targets).mean(axis=0) - np.square(targets - blended).mean(axis=0)
    return Estimates(blended, (photos * blend).sum(axis=-1), gained)


def linear_basis(renders: np.ndarray, photos: np.ndarray) -> Basis:
    mean, deviation = renders.mean(axis=0), renders.std(axis=0)
    deviation = deviation + 0.3 * deviation.mean() + 1e-9  # so that a measure which hardly varies stays small
    left, singular, right = np.linalg.svd(((renders - mean) / deviation).astype(float), full_matrices=False)
    # A photo unlike any render in one measure must not outweigh all the others.
    return Basis(left, singular, ((photos - mean) / deviation).clip(-4, 4) @ right.T)


def likeness_basis(renders: np.ndarray, photos: np.ndarray, kinds: np.ndarray | None) -> Basis:
    """A Gaussian kernel's. Given the class of each render and then each photo, other classes count for less."""
    count, distances = (
        len(renders),
        euclidean_distances(np.vstack([renders, photos], dtype=float), renders, squared=True),
    )
    kernel = np.exp(-distances / (np.median(distances[:count]) + 1e-12)) * count / 4
    if kinds is not None:
        kernel *= np.where(kinds[:, None] == kinds[:count], 1, _OTHER_CLASS)
    kernel -= kernel[:count].mean(axis=0)
    kernel -= kernel.mean(axis=1, keepdims=True)
    variances, left = np.linalg.eigh(kernel[:count])
    kept = variances > 1e-6
    singular = np.sqrt(variances[kept])
    return Basis(left[:, kept], singular, kernel[count:] @ left[:, kept] / singular)


def regress(basis: Basis, targets: np.ndarray) -> Estimates:
    """Ridge regression, with the penalty that best predicts each target when its render is left out."""
    (left, singular, photo_axes), (count, width) = basis, targets.shape
    projected = left.T @ targets
    best = Estimates(np.zeros((count, width)), np.zeros((len(photo_axes), width)), np.zeros(width))
    for penalty in _PENALTIES * count:
        kept = singular**2 / (singular**2 + penalty)
        leverage = np.minimum(np.square(left) @ kept + 1 / count, 1 - 1e-9)
        errors = (targets - (left * kept) @ projected) / (1 - leverage)[:, None]
        explained = np.square(targets).mean(axis=0) - np.square(errors).mean(axis=0)
        better = explained > best.explained
        best.renders[:, better], best.explained[better] = (targets - errors)[:, better], explained[better]
        best.photos[:, better] = (photo_axes * singular / (singular**2 + penalty)) @ projected[:, better]
    return best
