"""How good renders are, one by one and as a set, judged on the learning photos."""

import numpy as np
from scipy.spatial.distance import cdist

from ..tasks.probe import Probe
from .gradient import standardised
from .observations import Observations
from .target import Target

_WITNESS_WEIGHT = 0.3  # beside influence: resembling the photos is not the same as training well
_NEIGHBOURS = 3


def scene_rewards(renders: Observations, weights: np.ndarray, target: Target) -> np.ndarray:
    likeness = standardised(witness(renders["content"], target.learning["content"], weights))
    if not target.classes:
        return likeness
    probe = Probe(renders["features"], renders["masks"], len(target.classes), weights / weights.mean())
    influence = probe.influence(target.learning["features"], target.learning["masks"])
    return standardised(influence) + _WITNESS_WEIGHT * likeness


def quick_score(renders: Observations, target: Target) -> float:
    """The probe's score with labels, and coverage without."""
    if not target.classes:
        return float(coverage(renders["content"], target.learning["content"]).mean())
    probe = Probe(renders["features"], renders["masks"], len(target.classes))
    return probe.score(target.learning["features"], target.learning["masks"])


def witness(renders: np.ndarray, photos: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """How much more of each render would lower the Gaussian-kernel MMD: near the photos, and far from other renders."""
    to_photos, to_renders = cdist(renders, photos, "sqeuclidean"), cdist(renders, renders, "sqeuclidean")
    width = np.median(to_photos) / 2 + 1e-12
    crowding = (np.exp(-to_renders / width) @ weights - weights) / (weights.sum() - weights + 1e-12)
    return np.exp(-to_photos / width).mean(axis=1) - crowding


def coverage(renders: np.ndarray, photos: np.ndarray) -> np.ndarray:
    """Each photo's cosine similarity to its nearest renders."""
    return 1 - np.sort(cdist(photos, renders, "cosine"), axis=1)[:, :_NEIGHBOURS].mean(axis=1)
