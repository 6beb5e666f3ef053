"""How good renders are, one by one and as a set, judged on the learning photos."""

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity, euclidean_distances

from ..tasks.probe import Probe
from ..tasks.task import Task
from .gradient import standardised
from .observations import LABEL_VIEWS, Observations
from .target import Target

_WITNESS_WEIGHT = 0.3  # beside influence: resembling the photos is not the same as training well
_NEIGHBOURS, _MOST_COMPARED = 3, 1500


def scene_rewards(renders: Observations, weights: np.ndarray, target: Target) -> np.ndarray:
    likeness = standardised(witness(renders["content"], target.learning["content"], weights))
    if not (task := target.task):
        return likeness
    probe = Probe(*_cells(renders, task), task.regions, weights / weights.mean())
    influence = probe.influence(*_cells(target.learning, task))
    return standardised(influence) + _WITNESS_WEIGHT * likeness


def quick_score(renders: Observations, target: Target) -> float:
    """The probe's score with labels, and coverage without."""
    if target.labels_alone:
        return 1 / (1 + float(label_distance(renders, target.learning).mean()))
    if not (task := target.task):
        return float(coverage(renders["content"], target.learning["content"]).mean())
    return Probe(*_cells(renders, task), task.regions).score(*_cells(target.learning, task))


def _cells(seen: Observations, task: Task) -> tuple[np.ndarray, np.ndarray]:
    """Features and masks for the probe, which stands in for every task by telling each cell's class."""
    features = seen["features"]
    return features.mean(axis=(1, 2), keepdims=True, dtype=np.float32) if task.whole_image else features, seen["masks"]


def witness(renders: np.ndarray, photos: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """How much more of each render would lower the Gaussian-kernel MMD: near the photos, and far from other renders."""
    to_photos, to_renders = (euclidean_distances(renders, each, squared=True) for each in (photos, renders))
    width = np.median(to_photos) / 2 + 1e-12
    crowding = (np.exp(-to_renders / width) @ weights - weights) / (weights.sum() - weights + 1e-12)
    return np.exp(-to_photos / width).mean(axis=1) - crowding


def coverage(renders: np.ndarray, photos: np.ndarray) -> np.ndarray:
    """Each photo's cosine similarity to its nearest renders."""
    return np.sort(cosine_similarity(photos, renders), axis=1)[:, -_NEIGHBOURS:].mean(axis=1)


def label_distance(renders: Observations, real: Observations) -> np.ndarray:
    """Each real image's energy score, which renders lower by matching the labels' variety as well as their mean."""
    scores = []
    for view in filter(real.__contains__, LABEL_VIEWS):
        ours, theirs = (each[view].reshape(len(each[view]), -1) for each in (renders, real))
        scale = theirs.std(axis=0) + 0.3 * theirs.std(axis=0).mean() + 1e-9
        ours, theirs = (each / (scale * np.sqrt(len(scale))) for each in (ours[:_MOST_COMPARED], theirs))
        apart = euclidean_distances(ours).sum() / max(len(ours) * (len(ours) - 1), 1)
        scores.append(euclidean_distances(theirs, ours).mean(axis=1) - apart / 2)
    return np.mean(scores, axis=0)
