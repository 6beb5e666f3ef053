"""Fits a rule's distributions to copies that the artist placed by hand."""

from collections import Counter
from math import atan2, degrees, hypot
from random import Random
from typing import Any

import numpy as np

from ..errors import LtsError
from ..grammar.distributions import Angle
from ..grammar.distributions.angle import wrapped
from ..grammar.draw import Drawer
from ..grammar.place import Frame
from ..grammar.poses import Figure
from ..grammar.sampling import sample
from ..grammar.schema import ON_PATH
from ..grammar.sets import Scenery, scenery_of
from ..stage.models.files import is_file
from ..stage.models.scenery import SET
from .adding import leave_out
from .draft import Draft
from .regions import parents
from .rules import Place
from .values import set_value

_REACH, _SAME = 3, 1e-4  # deviations to a limit; and a spread that counts as none
_MARKS = 4000


def fit(draft: Draft, place: list[Any], copies: list[dict[str, Any]], seed: int, index: int) -> Place:
    """Each copy has a `name`, the `foot` of its bounds, a `yaw` and a `height`, in the world of this scene."""
    chosen, grammar = Place(*place), draft.grammar
    if chosen.rule is None or chosen.parent is None or chosen.position is None:
        raise LtsError("Select a rule that has a parent.")
    graph, names = sample(grammar, seed, index), [each["name"] for each in copies]
    found = parents(graph, chosen.parent)[1]
    if not found:
        raise LtsError(f"This scene has no '{chosen.parent}'. Step to one that has.")
    (parent, frame), entry = found[0], grammar.rules[chosen.parent].children[chosen.position]
    node = Drawer(grammar, grammar.policy, Random(0)).one(entry, parent)
    matrix = np.eye(4) if "surface" in node.attributes else frame.matrix
    feet = (np.array([[*each["foot"], 1] for each in copies]) @ np.linalg.inv(matrix).T)[:, :3]
    heights = np.array([each["height"] for each in copies]) / hypot(*matrix[:3, 2])
    yaws = np.array([each["yaw"] for each in copies]) - degrees(atan2(matrix[1, 0], matrix[0, 0]))
    if "surface" in node.attributes and (given := next((n.attributes for n in graph.nodes if n.asset == SET), None)):
        values = _on_set(scenery_of(given | {"without": [*given.get("without", ()), *names]}), feet, heights)
    elif frame.paths and ON_PATH.keys() & node.attributes.keys():
        values, headings = _on_path(frame, feet)
        yaws -= headings
    else:
        values = dict(zip("xyz", map(_spread, feet.T), strict=True))
    values["yaw"] = _heading(yaws + 180 * is_file(node.asset or ""))  # a file's model is turned to face ahead
    if (figure := Figure.of(node)) and (own := figure.size[2]) and "pose" not in node.attributes:
        values["scale"] = _spread(heights / own, heights.min() / own / 2)
    for key, value in values.items():
        overridden = draft.at([*chosen.entry_keys, key]) is not None
        set_value(draft, [*(chosen.entry_keys if overridden else ["rules", chosen.rule]), key], value)
    set_value(draft, [*chosen.entry_keys, "count"], {"poisson": len(copies), "max": 2 * len(copies) + 1})
    leave_out(draft, names)
    return chosen


def _on_set(scenery: Scenery, feet: np.ndarray, heights: np.ndarray) -> dict[str, Any]:
    """On the object that most of them are on. A copy may be sunk into it a little."""
    beneath = [
        scenery.beneath(foot + np.array([0, 0, height / 20])) for foot, height in zip(feet, heights, strict=True)
    ]
    if not any(beneath):
        raise LtsError("None of the selected objects stands on the set.")
    ((surface, _),) = Counter(filter(None, beneath)).most_common(1)
    low, high = scenery.bounds(surface)
    u, v = ((feet[np.array(beneath) == surface] - low)[:, :2] / (high - low)[:2]).T
    return {"surface": surface, "u": _spread(u, 0, 1), "v": _spread(v, 0, 1)}


def _on_path(frame: Frame, feet: np.ndarray) -> tuple[dict[str, Any], np.ndarray]:
    """With the path's heading at each."""
    assert frame.paths is not None
    path = frame.paths["main"]
    marks = np.linspace(path.start, path.end, _MARKS)
    line = np.array([path.pose(mark, (path.inner + path.outer) / 2) for mark in marks])
    apart = feet[:, None, :2] - line[:, :2]
    nearest = np.linalg.norm(apart, axis=2).argmin(axis=1)
    (x, y), headings = (feet[:, :2] - line[nearest, :2]).T, line[nearest, 2]
    distances = _spread(marks[nearest] - frame.start, path.start - frame.start, path.end - frame.start)
    offsets = _spread((x * np.cos(headings) + y * np.sin(headings)) * path.side)
    values = {"distance": distances, "offset": offsets, "across": 0.5, "lane": 0, "side": "right", "path": "main"}
    return values, np.degrees(headings) + 180 * (path.side < 0)


def _spread(values: np.ndarray, low: float = -np.inf, high: float = np.inf) -> Any:
    mean, deviation = float(values.mean()), float(values.std(ddof=min(len(values) - 1, 1)))
    if deviation < _SAME:
        return round(mean, 4) + 0.0
    limits = {"min": max(mean - _REACH * deviation, low), "max": min(mean + _REACH * deviation, high)}
    return {"normal": [mean, deviation], **limits}


def _heading(yaws: np.ndarray) -> Any:
    mean, spread = Angle(0, 360).fit(yaws).moments()
    return round(wrapped(float(yaws[0])), 3) if np.ptp(yaws) < _SAME else {"angle": [mean, spread]}
