"""Collision bodies: upright boxes that enclose a mesh."""

from collections.abc import Sequence
from functools import lru_cache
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


class Box(NamedTuple):
    """Along a mesh's own axes. Plain numbers, since numpy costs more than it saves on three."""

    centre: Sequence[float]
    half: Sequence[float]

    @classmethod
    def between(cls, low: np.ndarray, high: np.ndarray) -> "Box":
        return cls(((low + high) / 2).tolist(), ((high - low) / 2).tolist())

    def stretched(self, scale: Sequence[float]) -> "Box":
        (x, y, z), (width, length, height), (sx, sy, sz) = *self, scale
        return Box((x * sx, y * sy, z * sz), (width * sx, length * sy, height * sz))

    def span(self, a: float, b: float, c: float, shift: float = 0) -> tuple[float, float]:
        """The middle of `ax + by + cz + shift` over the box, and half its range."""
        (x, y, z), (width, length, height) = self
        return a * x + b * y + c * z + shift, abs(a) * width + abs(b) * length + abs(c) * height


class Extent(NamedTuple):
    """A mesh's measurements, in its own frame."""

    bounds: Box
    parts: Sequence[Box]  # together they enclose it
    vertices: np.ndarray


def measure(key: MeshKey) -> Extent:
    if not is_file(key.asset):
        return _measure_built_in(key)
    found = survey(key.asset, *(value for _, value in key.shape))
    return Extent(whole := Box(*found.bounds), (whole,), found.hull)


@lru_cache(maxsize=2048)
def _measure_built_in(key: MeshKey) -> Extent:
    mesh, waist = build_mesh(key), MODELS[key.asset].waist
    vertices = mesh.vertices.astype(float)
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    whole = Box.between(low, high)
    if not waist:
        return Extent(whole, (whole,), vertices)
    triangles = vertices[mesh.triangles]
    below = triangles[triangles[..., 2].min(axis=1) < waist].reshape(-1, 3)
    lower = Box.between(below.min(axis=0), np.append(below.max(axis=0)[:2], waist))
    return Extent(whole, (lower, Box.between(np.append(low[:2], waist), high)), vertices)


def enclose(box: Box, matrix: list[list[float]]) -> Prism:
    """The prism round a box that `matrix` carries into the world, aligned with the model where it is upright."""
    (a, b, c, x), (d, e, f, y), upwards, _ = matrix
    cos, sin = (a / length, d / length) if (length := hypot(a, d)) > 1e-9 else (1.0, 0.0)
    u, half_width = box.span(cos * a + sin * d, cos * b + sin * e, cos * c + sin * f)
    v, half_length = box.span(cos * d - sin * a, cos * e - sin * b, cos * f - sin * c)
    z, reach = box.span(*upwards)
    return Prism(x + u * cos - v * sin, y + u * sin + v * cos, cos, sin, half_width, half_length, z - reach, z + reach)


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
