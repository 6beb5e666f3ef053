"""Collision bodies: upright boxes that enclose a mesh."""

from functools import lru_cache
from itertools import product
from math import hypot
from typing import NamedTuple

import numpy as np

from ..stage.models import MODELS, MeshKey, build_mesh
from ..stage.models.files import is_file
from .model_files import survey

_TOUCH = 1e-6  # metres of overlap that still count as resting against each other


class Prism(NamedTuple):
    """A box turned about the vertical only."""

    x: float
    y: float
    cos: float
    sin: float
    half_width: float
    half_length: float
    bottom: float
    top: float

    def reach(self, x: float, y: float) -> float:
        """How far it extends from its centre in a unit direction."""
        return self.half_width * abs(x * self.cos + y * self.sin) + self.half_length * abs(y * self.cos - x * self.sin)

    def overlaps(self, other: "Prism") -> bool:
        if min(self.top, other.top) - max(self.bottom, other.bottom) <= _TOUCH:
            return False
        axes = ((self.cos, self.sin), (-self.sin, self.cos), (other.cos, other.sin), (-other.sin, other.cos))
        apart_x, apart_y = other.x - self.x, other.y - self.y
        return all(abs(apart_x * x + apart_y * y) < self.reach(x, y) + other.reach(x, y) - _TOUCH for x, y in axes)


class Extent(NamedTuple):
    """A mesh's measurements, in its own frame."""

    corners: np.ndarray  # (8, 3) of its bounds: the lowest first and the highest last
    parts: tuple[np.ndarray, ...]  # corners of the boxes that together enclose it
    vertices: np.ndarray


def measure(key: MeshKey) -> Extent:
    if not is_file(key.asset):
        return _measure_built_in(key)
    whole = _corners(hull := survey(key.asset, *(value for _, value in key.shape)).hull)
    return Extent(whole, (whole,), hull)


@lru_cache(maxsize=1024)
def _measure_built_in(key: MeshKey) -> Extent:
    mesh, waist = build_mesh(key), MODELS[key.asset].waist
    vertices = mesh.vertices.astype(float)
    whole = _corners(vertices)
    if not waist:
        return Extent(whole, (whole,), vertices)
    triangles = vertices[mesh.triangles]
    lower = _corners(triangles[triangles[..., 2].min(axis=1) < waist].reshape(-1, 3))
    upper = whole.copy()
    lower[1::2, 2] = upper[::2, 2] = waist
    return Extent(whole, (lower, upper), vertices)


def enclose(points: np.ndarray, matrix: np.ndarray) -> Prism:
    """The prism round points that `matrix` carries into the world, aligned with the model where it is upright."""
    x, y = matrix[:2, 0].tolist()
    cos, sin = (x / length, y / length) if (length := hypot(x, y)) > 1e-9 else (1.0, 0.0)
    aligned = np.array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)]) @ matrix[:3]
    (u0, u1), (v0, v1), (bottom, top) = (
        (min(axis), max(axis)) for axis in (aligned[:, :3] @ points.T + aligned[:, 3:]).tolist()
    )
    u, v = (u0 + u1) / 2, (v0 + v1) / 2
    return Prism(u * cos - v * sin, u * sin + v * cos, cos, sin, (u1 - u0) / 2, (v1 - v0) / 2, bottom, top)


class Space:
    """The prisms placed so far."""

    def __init__(self, capacity: int) -> None:
        self._prisms: list[Prism] = []
        self._centres = np.empty(capacity, dtype=complex)
        self._radii = np.empty(capacity)

    def occupy(self, body: list[Prism]) -> bool:
        """Add a body, unless it overlaps one already here."""
        count = len(self._prisms)
        for prism in body:
            gaps = np.abs(self._centres[:count] - complex(prism.x, prism.y)) - self._radii[:count]
            near = (gaps < hypot(prism.half_width, prism.half_length)).nonzero()[0].tolist()
            if any(prism.overlaps(self._prisms[index]) for index in near):
                return False
        for index, prism in enumerate(body, count):
            self._centres[index] = complex(prism.x, prism.y)
            self._radii[index] = hypot(prism.half_width, prism.half_length)
        self._prisms += body
        return True


def _corners(points: np.ndarray) -> np.ndarray:
    return np.array(list(product(*zip(points.min(axis=0), points.max(axis=0), strict=True))))
