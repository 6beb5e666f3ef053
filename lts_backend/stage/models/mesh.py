"""Triangle meshes, and the few shapes that every procedural model is made from."""

from collections.abc import Sequence
from colorsys import hsv_to_rgb
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from math import cos, pi, sin, tau
from random import Random

import numpy as np

Point = Sequence[float]
Tint = tuple[float, float, float]
# A material's name, and the sRGB tint that multiplies its colour.
Coat = tuple[str, Tint]


def coat(material: str, shade: float = 1.0) -> Coat:
    return material, (shade, shade, shade)


def matte(red: float, green: float, blue: float) -> Coat:
    """A fixed colour, for details that no grammar needs to vary."""
    return "Detail", (red, green, blue)


def any_colour(rng: Random, saturation: float = 0.8) -> Coat:
    """Of posters, liveries and bags."""
    return matte(*hsv_to_rgb(rng.random(), rng.uniform(0, saturation), rng.uniform(0.2, 0.9)))


BLACK, DARK, GREY, WHITE = (matte(shade, shade, shade) for shade in (0.07, 0.18, 0.5, 0.88))
_NOWHERE = np.zeros((2, 3))


def is_flat(sides: np.ndarray) -> bool:
    """Whether a model of this width, length and height is something to stand on."""
    return bool(sides[2] < 0.1 * sides[:2].min())


@dataclass(frozen=True)
class Mesh:
    """In metres: +X is the model's right, +Y its front and +Z up."""

    vertices: np.ndarray  # (V, 3)
    triangles: np.ndarray  # (T, 3) vertex indices
    materials: tuple[str, ...]
    material_indices: np.ndarray  # (T,)
    tints: np.ndarray  # (T, 3)
    smooth: np.ndarray  # (T,)

    @cached_property
    def points(self) -> np.ndarray:
        """(4, V), for a matrix to carry."""
        points = np.ones((4, len(self.vertices)))
        points[:3] = self.vertices.T
        return points

    @cached_property
    def bounds(self) -> np.ndarray:
        """(2, 3): the lowest and highest corners."""
        return np.array([self.points[:3].min(axis=1), self.points[:3].max(axis=1)]) if len(self.vertices) else _NOWHERE

    @cached_property
    def longest(self) -> float:
        return float(np.ptp(self.bounds, axis=0).max())


class Builder:
    """Collects shapes into one mesh."""

    def __init__(self) -> None:
        self._vertices: list[Point] = []
        self._parts: list[tuple[int, np.ndarray, Coat, bool]] = []  # first vertex, triangles from it, coat and smooth

    def face(self, corners: Sequence[Point], paint: Coat) -> None:
        """A flat convex polygon."""
        self._parts.append((len(self._vertices), _fan(len(corners)), paint, False))
        self._vertices.extend(corners)

    def shards(self, corners: np.ndarray, paint: Coat) -> None:
        """(N, 3, 3) loose triangles."""
        indices = np.arange(3 * len(corners), dtype=np.int32).reshape(-1, 3)
        self._parts.append((len(self._vertices), indices, paint, False))
        self._vertices.extend(corners.reshape(-1, 3).tolist())

    def sheet(
        self, rows: Sequence[Sequence[Point]] | Sequence[np.ndarray] | np.ndarray, paint: Coat, smooth: bool = True
    ) -> None:
        """The surface through a (rows, columns, 3) grid of points."""
        self._parts.append((len(self._vertices), _grid(len(rows), len(rows[0])), paint, smooth))
        for row in rows:
            self._vertices.extend(row.tolist() if isinstance(row, np.ndarray) else row)

    def box(self, centre: Point, size: Point, paint: Coat) -> None:
        (x0, x1), (y0, y1), (z0, z1) = ((c - s / 2, c + s / 2) for c, s in zip(centre, size, strict=True))
        outline = [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]
        bottom, top = ([(x, y, z) for x, y in outline] for z in (z0, z1))
        self.sheet([bottom, top], paint, smooth=False)
        self.face(bottom[:0:-1], paint)
        self.face(top[:4], paint)

    def tube(
        self, start: Point, end: Point, radius: float, paint: Coat, taper: float = 1, sides: int = 6, caps: bool = False
    ) -> None:
        x, y, z = (b - a for a, b in zip(start, end, strict=True))
        axes = np.array([(y, -x, 0), (x * z, y * z, -x * x - y * y)] if x or y else [(1, 0, 0), (0, z, 0)], dtype=float)
        circle = _circle(sides) @ (axes / np.linalg.norm(axes, axis=1, keepdims=True))
        rings = [start + circle * radius, end + circle * radius * taper]
        self.sheet(rings, paint)
        if caps:
            self.face(rings[0][:0:-1].tolist(), paint)
            self.face(rings[1][:-1].tolist(), paint)

    def ball(self, centre: Point, radii: Point, paint: Coat, sides: int = 8) -> None:
        circle = _circle(sides)
        latitudes = np.linspace(-pi / 2, pi / 2, sides // 2 + 1)
        rings = np.array([np.column_stack([circle * cos(up), np.full(sides + 1, sin(up))]) for up in latitudes])
        self.sheet(rings * radii + centre, paint)

    def finish(self) -> Mesh:
        firsts, triangles, coats, smooth = zip(*self._parts, strict=True)
        (names, tints), counts = zip(*coats, strict=True), list(map(len, triangles))
        slots = {name: slot for slot, name in enumerate(dict.fromkeys(names))}
        return Mesh(
            np.fromiter(chain.from_iterable(self._vertices), np.float32).reshape(-1, 3),
            np.concatenate(triangles) + np.array(firsts, dtype=np.int32).repeat(counts)[:, None],
            tuple(slots),
            np.array([slots[name] for name in names], dtype=np.int32).repeat(counts),
            np.array(tints, dtype=np.float32).repeat(counts, axis=0),
            np.repeat(smooth, counts),
        )


@cache
def _fan(corners: int) -> np.ndarray:
    return np.array([(0, index, index + 1) for index in range(1, corners - 1)], dtype=np.int32)


@cache
def _grid(rows: int, width: int) -> np.ndarray:
    corners = np.arange(rows * width, dtype=np.int32).reshape(rows, width)[:-1, :-1].reshape(-1, 1, 1)
    return (corners + np.array([(0, 1, width + 1), (0, width + 1, width)], dtype=np.int32)).reshape(-1, 3)


@cache
def _circle(sides: int) -> np.ndarray:
    return np.array([(cos(tau * step / sides), sin(tau * step / sides)) for step in range(sides + 1)])
