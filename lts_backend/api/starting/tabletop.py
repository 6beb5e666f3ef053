"""Puts the user's models in the tabletop template, at the sizes and counts that their labels show."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from ...datasets.names import class_key, distinct
from ...files import reference
from .documents import inline, unused_name
from .evidence import Shown
from .models import Found

LARGEST = 3.0  # metres, for a thing on a table
_VIEW_IN_PARTS = 5  # with no boxes to tell
_MARGIN = 1.15


def lay_table(
    document: Any, models: Sequence[Found], classes: Sequence[str], shown: Mapping[str, Shown], folder: Path
) -> None:
    rules, (width, height) = document["rules"], document["size"]
    example = rules.pop("block")
    del rules["can"]
    document["classes"] = inline(list(distinct([*classes, *(each.label for each in models if each.label)])))
    groups = {label: [each for each in models if each.label == label] for label in [*document["classes"], None]}
    # How wide a view each box implies, were it round the whole of its model.
    views = {
        label: np.median([np.hypot(*np.sort(each.size)[1:]) for each in group]) / shown[class_key(label)].diagonals
        for label, group in groups.items()
        if label and group and class_key(label) in shown
    }
    every = np.concatenate([*views.values()] or [[_VIEW_IN_PARTS * max(each.size.max() for each in models)]])
    view = float(np.median(every))
    near, far = (np.quantile(every, [0.03, 0.97]) / view).tolist()
    rules["stage"]["scale"] = inline(view)
    ends = rules["camera"]["y"]["uniform"]
    ends[:] = inline([min(ends[0], -far * _MARGIN**2), max(ends[1], -near)])
    for axis, reach in (("x", view / 2), ("y", view / 2 * height / width)):
        rules["part"][axis]["uniform"][:] = inline([-reach, reach])
    rules["parts"]["children"] = entries = []
    for label, group in groups.items():
        ratio = view / float(np.median(views[label])) if label in views else 1.0
        names = []
        for model in group:
            names.append(unused_name(model.path.stem, rules))
            rules[names[-1]] = _rule(model, example, ratio, folder)
        if len(names) > 1:
            rules[name := unused_name(label or "other models", rules)] = {"one_of": inline({"choice": names})}
            names = [name]
        count = _count(shown.get(class_key(label or "")))
        entries += [inline({"rule": name, "count": count}) for name in names]


def _rule(model: Found, example: Any, ratio: float, folder: Path) -> dict[str, Any]:
    rule: dict[str, Any] = {"one_of": "part", "asset": reference(model.path, folder)}
    rule |= {key: value for key, value in (("units", model.units), ("label", model.label)) if value}
    rule |= {"solid": True, "scale": inline({"uniform": [min(ratio, 1) / _MARGIN, max(ratio, 1) * _MARGIN]})}
    return rule | ({"set": deepcopy(example["set"])} if model.bare else {})


def _count(shown: Shown | None) -> dict[str, Any]:
    if shown is None:
        return {"poisson": 1, "max": 6}
    return {"poisson": max(float(shown.counts.mean()) * _MARGIN, 0.5), "max": max(ceil(1.5 * shown.counts.max()), 4)}
