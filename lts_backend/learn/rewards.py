"""How good renders are, node by node and as a set, judged on the learning photos."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity, euclidean_distances

from ..tasks.probe import Probe
from ..tasks.segment import point_labels
from ..tasks.task import Task
from .observations import LABEL_VIEWS, Observations
from .target import Target

_WITNESS_WEIGHT = 0.3  # beside influence: resembling the photos is not the same as training well
_REBALANCED = 0.5  # of more of a class is undone, since training weights a class by one over the root of its share
_FOLDS = 5
_NEIGHBOURS, _MOST_COMPARED = 3, 1500


class Rewards(NamedTuple):
    """Each is (scenes, nodes + 1, folds), and adds up over folds of the photos. A scene's first row is its own."""

    worth: np.ndarray  # of more such nodes in place of others
    scarcity: np.ndarray | None = None  # of fresh ones of their class, less that of the pixels which they would hide


def node_rewards(renders: Observations, weights: np.ndarray, target: Target) -> Rewards:
    folds = np.array_split(target.learning["content"], min(_FOLDS, len(target.learning["content"])))
    likeness = np.column_stack([witness(renders["content"], each, weights) for each in folds])
    likeness = (likeness - likeness.mean(axis=0)) / (likeness.sum(axis=1).std() + 1e-30)
    if not (task := target.task):
        return Rewards(likeness[:, None])
    rewards = _task_rewards(renders, weights, task, target.learning, len(folds))
    rewards.worth[:, 0] += _WITNESS_WEIGHT * rewards.worth.sum(axis=(1, 2)).std() * likeness
    return rewards


def _task_rewards(renders: Observations, weights: np.ndarray, task: Task, photos: Observations, folds: int) -> Rewards:
    """Each labelled point's reward goes to the node that owns it."""
    (features, masks), scored = _cells(renders, task), _cells(photos, task)
    probe = Probe(features, masks, task.regions, weights / weights.mean())
    labels = point_labels(masks, features.shape[1:3])
    labels = labels.reshape(len(labels), -1, labels.shape[-1])
    owners = renders["owners"].reshape(labels.shape) if "owners" in renders else np.zeros_like(labels)
    scene, cell, _ = where = np.nonzero(labels < task.regions)
    kinds, slots = labels[where].astype(int), int(owners.max()) + 1
    nodes = scene * slots + owners[where]

    def by_node(columns: np.ndarray) -> np.ndarray:
        sums = [np.bincount(nodes, each, len(labels) * slots) for each in columns]
        return np.column_stack(sums).reshape(len(labels), slots, -1)

    influence = probe.influence(*scored, folds)[scene, cell, kinds].T
    usual = [np.bincount(kinds, each)[kinds] / np.bincount(kinds)[kinds] for each in influence]
    worth = by_node(influence - _REBALANCED * np.array(usual))
    if task.whole_image:
        return Rewards(worth)
    # A large object is more evidence than a small one, but far from in proportion.
    evidence, scarcity = np.bincount(nodes)[nodes] ** -0.5, probe.scarcity(*scored)
    fresh = scarcity[kinds] * evidence / np.bincount(kinds, evidence)[kinds]
    return Rewards(worth, by_node((fresh - fresh.mean())[None]))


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
