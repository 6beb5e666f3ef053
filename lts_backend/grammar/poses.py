"""Where a node's attributes put it in its parent's frame: in the area, on the surface or along a path."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from math import atan2, cos, degrees, hypot, radians, sin
from random import Random
from typing import Any

import numpy as np

from ..stage.models import mesh_key, model_of
from ..stage.models.files import file_scale, is_file
from ..stage.models.path import Path
from .graph import Node
from .hulls import hull_points, resting_poses
from .sets import Scenery
from .solids import Box, Prism, enclose, measure

Attributes = Mapping[str, Any]


class Figure:
    """A node's mesh at the size it was drawn. It is measured only if something asks."""

    def __init__(self, node: Node) -> None:
        assert node.asset is not None
        self._key, self._stretch = mesh_key(node.asset, node.variant, node.attributes)
        if is_file(node.asset):
            self._stretch = [file_scale(node.attributes, 2 * max(measure(self._key).bounds.half))] * 3

    @classmethod
    def of(cls, node: Node) -> "Figure | None":
        return cls(node) if node.asset and model_of(node.asset).has_mesh else None

    @property
    def bounds(self) -> Box:
        return measure(self._key).bounds.stretched(self._stretch)

    @property
    def size(self) -> np.ndarray:
        return 2 * np.array(self.bounds.half)

    @cached_property
    def parts(self) -> list[Box]:
        return [part.stretched(self._stretch) for part in measure(self._key).parts]

    def turned(self, rotation: np.ndarray) -> np.ndarray:
        """Every vertex, after a 3x3 rotation and scale."""
        return measure(self._key).vertices @ (rotation * self._stretch).T

    def resting(self, rng: Random) -> dict[str, float]:
        """The pitch and roll of one of its stable poses."""
        shape = (measure(self._key).vertices * self._stretch / self.size.max()).astype(np.float32)
        ups, chances = _resting_poses(shape.tobytes())
        x, y, z = rng.choices(ups.tolist(), chances.tolist())[0]
        return {"pitch": degrees(atan2(y, hypot(x, z))), "roll": degrees(atan2(-x, z))}

    def body(self, matrix: np.ndarray) -> list[Prism]:
        """Prisms that enclose it where `matrix` puts it."""
        rows = matrix.tolist()
        prisms = [enclose(part, rows) for part in self.parts]
        if not (rows[2][0] or rows[2][1]):
            return prisms
        # A tilted box reaches lower than the mesh in it, and would sink into whatever the mesh rests on.
        heights = self.turned(matrix[:3, :3])[:, 2] + matrix[2, 3]
        low, high = heights.min(), heights.max()
        return [prism._replace(bottom=max(prism.bottom, low), top=min(prism.top, high)) for prism in prisms]


@lru_cache(maxsize=256)
def _resting_poses(vertices: bytes) -> tuple[np.ndarray, np.ndarray]:
    return resting_poses(hull_points(np.frombuffer(vertices, dtype=np.float32).reshape(-1, 3)))


def transform(attributes: Attributes, position: tuple[float, float, float] = (0, 0, 0), turn: float = 0) -> np.ndarray:
    """Scale, roll about Y, pitch about X, yaw about Z, and then move."""
    return np.array(_rows(attributes, position, turn))


def _rows(attributes: Attributes, position: tuple[float, float, float] = (0, 0, 0), turn: float = 0) -> list[tuple]:
    yaw = radians(attributes.get("yaw", 0) + turn)
    pitch, roll, scale = (
        radians(attributes.get("pitch", 0)),
        radians(attributes.get("roll", 0)),
        attributes.get("scale", 1),
    )
    cy, sy, cp, sp, cr, sr = cos(yaw) * scale, sin(yaw) * scale, cos(pitch), sin(pitch), cos(roll), sin(roll)
    return [
        (cy * cr - sy * sp * sr, -sy * cp, cy * sr + sy * sp * cr, position[0]),
        (sy * cr + cy * sp * sr, cy * cp, sy * sr - cy * sp * cr, position[1]),
        (-cp * sr * scale, sp * scale, cp * cr * scale, position[2] + attributes.get("z", 0)),
        (0.0, 0.0, 0.0, 1.0),
    ]


def in_area(attributes: Attributes, parent: Figure | None, figure: Figure | None = None) -> np.ndarray:
    position = [attributes.get("x", 0), attributes.get("y", 0)]
    for axis, key in enumerate("uv"):
        if key in attributes and parent:
            centre, half = parent.bounds
            position[axis] += centre[axis] + (2 * attributes[key] - 1) * half[axis]
    pose = transform(attributes, (position[0], position[1], 0))
    if figure and attributes.get("pose") == "resting":  # its middle takes the place of its foot
        points = figure.turned(pose[:3, :3])
        pose[:3, 3] -= [*(points.min(axis=0) + points.max(axis=0))[:2] / 2, points[:, 2].min()]
    return pose


def on_surface(attributes: Attributes, parent: Figure, figure: Figure | None) -> np.ndarray | None:
    """Rest on the top of the parent's bounds; None where the origin would overhang them."""
    pose, (centre, half) = in_area(attributes, parent), parent.bounds
    if any(abs(pose[axis, 3] - centre[axis]) > half[axis] + 1e-9 for axis in (0, 1)):
        return None
    if attributes.get("pose") == "resting":
        pose = in_area(attributes, parent, figure)
    elif figure:
        pose[2, 3] -= figure.turned(pose[:3, :3])[:, 2].min()
    pose[2, 3] += centre[2] + half[2]
    return pose


def on_set(attributes: Attributes, scenery: Scenery, figure: Figure | None, eye: np.ndarray) -> np.ndarray | None:
    """Rest on one of the set's objects, in world axes; None where it would overhang."""
    pose, (low, high) = in_area({**attributes, "pose": "resting"}, None, figure), scenery.bounds(attributes["surface"])
    pose[:2, 3] += low[:2] + (high - low)[:2] * [attributes.get(key, 0.5) for key in "uv"]
    footprint = enclose(figure.bounds if figure else Box((0, 0, 0), (0, 0, 0)), pose.tolist())
    if (height := scenery.height(attributes["surface"], footprint, eye)) is None:
        return None
    pose[2, 3] += height
    return pose


class PathSpot:
    """A node's place across a path, and the length of it that the node covers."""

    def __init__(self, attributes: Attributes, path: Path, figure: Figure | None) -> None:
        self._attributes, self._path = attributes, path
        self._in_lane = bool(attributes.get("lane") and path.lanes)
        lateral, self._facing = path.inner + attributes.get("across", 0.5) * (path.outer - path.inner), path.side
        offset = attributes.get("offset", 0)
        if self._in_lane:
            direction = 1 if attributes["lane"] > 0 else -1
            lateral = direction * path.lanes[min(abs(attributes["lane"]), len(path.lanes)) - 1]
            offset *= 1 if lateral > 0 else -1
            self._facing *= direction
        self._lateral = lateral + offset
        # Distances are measured on the centre line: beside it on a bend, a metre covers more or less of them.
        self.per_metre = 1 / max(1 + path.curvature * self._lateral * path.side, 0.1)
        self.behind = self.ahead = 0.0
        self._openings = () if self._in_lane else path.openings_beside(self._lateral)
        if figure and (self._openings or "gap" in attributes):
            middle, reach = figure.parts[0].span(*_rows(attributes)[1][:3])
            self.behind, self.ahead = ((reach + way * self._facing * middle) * self.per_metre for way in (-1, 1))

    def blocked_until(self, distance: float) -> float | None:
        """The far end of an opening that the node would stand in."""
        for start, end in self._openings:
            if distance + self.ahead > start and distance - self.behind < end - 1e-9:
                return end
        return None

    def pose(self, distance: float) -> np.ndarray | None:
        """None off the path's ends, or in an opening."""
        if not self._path.start <= distance <= self._path.end or self.blocked_until(distance) is not None:
            return None
        x, y, heading = self._path.pose(distance, self._lateral)
        turn = degrees(heading) + (180 if self._facing < 0 else 0)
        return transform(self._attributes, (x, y, self._path.height_at(distance)), turn)
