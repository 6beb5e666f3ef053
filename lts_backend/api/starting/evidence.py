"""What the real boxes show of each class."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ...datasets.dataset import Dataset
from ...datasets.groups import evenly_spread
from ...datasets.names import class_key

_MOST_READ = 1000


class Shown(NamedTuple):
    counts: np.ndarray  # in each image
    diagonals: np.ndarray  # of each box, in image widths


def shown_by_class(real: Dataset | None, padding: float) -> dict[str, Shown]:
    """By `class_key`."""
    if real is None or not real.classes_for("detect"):
        return {}
    examples, (width, height) = (
        [real.examples[at] for at in evenly_spread(len(real.examples), _MOST_READ)],
        real.usual_size(),
    )
    rows = defaultdict(list)
    for index, example in enumerate(examples):
        for thing, (left, top, right, bottom) in zip(example.objects, real.boxes(example), strict=True):
            if thing.label and not thing.neutral and right > left and bottom > top:
                sides = np.array([right - left, (bottom - top) * height / width])
                rows[class_key(thing.label)].append((index, np.hypot(*np.maximum(sides - 2 * padding, sides / 2))))
    return {
        name: Shown(np.bincount([index for index, _ in each], minlength=len(examples)), np.array(each)[:, 1])
        for name, each in rows.items()
    }
