"""Each rendered box answers for its own node's placement.

A scene's vote is shared by all its objects, which hides what any one of them drew. Here a box is weighted by how much
commoner its like is among the real ones, and placements are fitted again with those weights.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from ..grammar.graph import SceneGraph
from ..grammar.schema import Policy
from ..tasks.labels import Labels
from .evidence import trust

_UNSEEN = -2  # in place of the class of a node that has no box
_FEWEST_BOXES, _MOST_RATIO, _LONGEST_REACH, _CHANCE = 30, 4, 2, 0.1


def placements(graph: SceneGraph, labels: Labels, names: Sequence[str]) -> np.ndarray:
    """One row for each drawn placement of a labelled node: its class and box, the parameter's index, and the value."""
    boxes = dict(zip(labels.numbers, labels.boxes.tolist(), strict=True))
    # A row begins at its first node's distance, so all of it answers for that.
    in_rows = (node for node in reversed(graph.nodes) if {"gap", "distance"} <= node.attributes.keys())
    firsts = {(node.parent, node.entry, "distance"): node.attributes["distance"] for node in in_rows}
    rows = [
        [
            *boxes.get(node.id + 1, [_UNSEEN] * 5),
            names.index(name),
            firsts.get((node.parent, node.entry, key), node.attributes[key]),
        ]
        for node in graph.placed
        for key, name in node.sources.items()
        if node.label and name in names
    ]
    return np.array(rows, dtype=np.float32).reshape(-1, 7)


def refitted(policy: Policy, names: Sequence[str], rows: np.ndarray, renders: np.ndarray, real: np.ndarray) -> Policy:
    """`rows` are the renders' `placements`. `renders` and `real` are boxes. Each may have spare rows of -1."""
    rows, renders, real = (each.reshape(-1, each.shape[-1]) for each in (rows, renders, real))
    weights, fitted = np.ones(len(rows)), dict(policy)
    for kind in np.unique(rows[rows[:, 0] >= 0, 0]):
        ours, theirs = (_measures(each[each[:, 0] == kind]) for each in (renders, real))
        if min(len(ours), len(theirs)) >= _FEWEST_BOXES:
            weights[rows[:, 0] == kind] = _ratios(_measures(rows[rows[:, 0] == kind]), ours, theirs)
    for index, name in enumerate(names):
        values, own = rows[rows[:, 5] == index, 6].astype(float), weights[rows[:, 5] == index]
        if len(values) < _FEWEST_BOXES or not own.std():
            continue
        # Finding room moves some values, so the weights' effect is measured from an unweighted fit.
        current = policy[name]
        plain, weighted = current.fit(values), current.fit(values, own)
        gain = np.average(weighted.log_prob(values) - plain.log_prob(values), weights=own)
        if share := trust(2 * gain * len(values) * own.mean() ** 2 / own.var(), len(current.vector), _CHANCE):
            # Nodes that are hidden dilute the step.
            reach = min(1 / np.mean(rows[rows[:, 5] == index, 0] >= 0), _LONGEST_REACH)
            fitted[name] = current.with_vector(current.vector + reach * share * (weighted.vector - plain.vector))
    return fitted


def _measures(boxes: np.ndarray) -> np.ndarray:
    """Size alone. Where boxes lie depends on the camera and the road, and would drive a node to its limits."""
    return np.log(boxes[:, 4:5] - boxes[:, 2:3])


def _ratios(asked: np.ndarray, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    steps = StandardScaler(), PolynomialFeatures(2), LogisticRegression(class_weight="balanced")
    odds = make_pipeline(*steps).fit(np.vstack([ours, theirs]), np.repeat([0, 1], [len(ours), len(theirs)]))
    return np.exp(odds.decision_function(asked)).clip(1 / _MOST_RATIO, _MOST_RATIO)
