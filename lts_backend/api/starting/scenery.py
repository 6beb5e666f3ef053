"""Fits a template that has its own models to the user's camera, counts and models."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from math import atan, ceil, degrees
from operator import getitem
from pathlib import Path
from typing import Any

import numpy as np

from ...datasets.dataset import Dataset
from ...datasets.formats.kitti import read_intrinsics
from ...datasets.groups import evenly_spread
from ...datasets.names import ClassMap, class_key
from ...files import reference
from ...grammar.distributions import Poisson
from ...grammar.graph import Node
from ...grammar.poses import Figure
from ...grammar.sampling import unplaced
from ...grammar.schema import Grammar
from ...grammar.values import outcomes
from .documents import inline
from .evidence import Shown
from .models import Found

LARGEST = 200.0  # metres, for a thing out of doors
_TRIAL_SCENES, _CALIBRATIONS = 20, 50
_OWN_SHARE = 3  # times as likely as all the built-in models
_TRUE_TO_SIZE = 1.5


def lens_of(real: Dataset | None, focal: float | None, size: tuple[int, int]) -> dict[str, float]:
    """The camera's attributes, from KITTI's calibration or a focal length in pixels of `size`."""
    calibrated = [each for each in real.examples if each.calibration] if real else []
    lenses = [(focal / size[0], 0.0, 0.0)] if focal else []
    for index in evenly_spread(len(calibrated), 0 if focal else _CALIBRATIONS):
        path = calibrated[index].calibration
        assert real is not None and path is not None
        ((length, _, x), (_, _, y), _), (width, height) = read_intrinsics(path), real.size(calibrated[index])
        lenses.append((length / width, 0.5 - x / width, (y - height / 2) / width))
    if not lenses:
        return {}
    length, shift_x, shift_y = np.median(lenses, axis=0).tolist()
    return {
        "fov": round(degrees(2 * atan(0.5 / length)), 2),
        "shift_x": round(shift_x, 4),
        "shift_y": round(shift_y, 4),
    }


def nodes_by_class(grammar: Grammar, class_map: ClassMap) -> dict[str, list[Node]]:
    """Of some trial scenes, by `class_key`."""
    found = defaultdict(list)
    for node in (node for index in range(_TRIAL_SCENES) for node in unplaced(grammar, 0, index).nodes):
        if node.label and (label := class_map(node.label)):
            found[class_key(label)].append(node)
    return found


def widen_counts(document: Any, grammar: Grammar, made: Mapping[str, list[Node]], shown: Mapping[str, Shown]) -> None:
    """Until a class's entries can together make half as many again as the fullest photo shows."""
    for label in made.keys() & shown.keys():
        entries = {f"{node.entry}.count" for node in made[label]}
        counts = [
            each
            for name, each in grammar.parameters.items()
            if name.partition("[")[0] in entries and isinstance(each.prior, Poisson)
        ]
        growth = 1.5 * shown[label].counts.max() / max(sum(each.prior.limits[1] for each in counts), 1)
        for each in counts if growth > 1 else ():
            reduce(getitem, each.keys, document)["max"] = ceil(growth * each.prior.limits[1])


def add_models(
    document: Any, grammar: Grammar, made: Mapping[str, list[Node]], models: Sequence[Found], folder: Path
) -> list[Found]:
    """Beside their class's built-in ones, and at that size if their own is far off. Return them as they will be."""
    added = []
    for label in dict.fromkeys(class_key(each.label) for each in models if each.label):
        if not (nodes := [node for node in made.get(label, ()) if Figure.of(node)]):
            continue
        ((name, _),) = Counter(node.rule for node in nodes).most_common(1)
        own = [each for each in models if class_key(each.label or "") == label]
        if not (asset := grammar.rules[name].asset):
            continue
        figures = (figure for node in nodes if node.rule == name and (figure := Figure.of(node)))
        usual = float(np.median([figure.size.max() for figure in figures]))
        rule, built_in = document["rules"][name], outcomes(asset)
        if any(not 1 / _TRUE_TO_SIZE < each.size.max() / usual < _TRUE_TO_SIZE or each.units == "mm" for each in own):
            rule["size"] = inline(usual)
            own = [each._replace(size=each.size * rule["size"] / each.size.max(), units=None) for each in own]
        theirs = np.array(rule["asset"].get("weights", [1] * len(built_in)) if len(built_in) > 1 else [1], dtype=float)
        weights = [*(theirs / theirs.sum()).tolist(), *[_OWN_SHARE / len(own)] * len(own)]
        rule["asset"] = {
            "choice": [*built_in, *(reference(each.path, folder) for each in own)],
            "weights": inline(weights),
        }
        added += own
    return added
