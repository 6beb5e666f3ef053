"""Assets that come from an artist's own scene: the set, its parts, and curves to place things along."""

import numpy as np

from .model import File, Listed, Model, Number, Shape, Text
from .path import Path, distances_along

SET, PART, CURVE = "builtin:set", "builtin:part", "builtin:curve"
LOOK_STOPS = np.arange(-39, 19) / 3  # the lights at which a set's colour management is tabulated


def _along(shape: Shape) -> dict[str, Path]:
    points = tuple(map(tuple, shape.points))
    return {"main": Path(0, distances_along(points)[-1], -shape.width / 2, shape.width / 2, points=points)}


MODELS = {
    "set": Model({"file": File("set"), "without": Listed("names", ())}, scenery=True),
    "part": Model({"object": Text()}, scenery=True),
    "curve": Model({"points": Listed("points"), "width": Number(0, 0)}, paths=_along),
}
