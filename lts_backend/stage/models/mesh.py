"""Triangle meshes, and the few shapes that every procedural model is made from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import cos, pi, sin, tau

import numpy as np
from numpy.typing import ArrayLike

Point = Sequence[float]
Tint = tuple[float, float, float]
# A material's name, and the sRGB tint that multiplies its colour.
Coat = tuple[str, Tint]


def coat(material: str, shade: float = 1.0) -> Coat:
    return material, (shade, shade, shade)


def matte(red: float, green: float, blue: float) -> Coat:
    """A fixed colour, for details that no grammar needs to vary."""
    return "Detail", (red, green, blue)


BLACK, DARK, GREY, WHITE = (matte(shade, shade, shade) for shade in (0.07, 0.18, 0.5, 0.88))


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
    def longest(self) -> float:
        return float(np.ptp(self.vertices, axis=0).max())


class Builder:
    """Collects shapes into one mesh."""

    def __init__(self) -> None:
        self._vertices: list[Point] = []
        self._faces: list[tuple[tuple[int, int, int], Coat, bool]] = []

    def face(self, corners: Sequence[Point], paint: Coat) -> None:
        """A flat convex polygon."""
        first = len(self._vertices)
        self._vertices.extend(corners)
        for index in range(first + 1, len(self._vertices) - 1):
            self._faces.append(((first, index, index + 1), paint, False))

    def sheet(self, rows: ArrayLike, paint: Coat, smooth: bool = True) -> None:
        """The surface through a (rows, columns, 3) grid of points."""
        grid = np.asarray(rows, dtype=float)
        first, width = len(self._vertices), grid.shape[1]
        self._vertices.extend(grid.reshape(-1, 3).tolist())
        for row in range(grid.shape[0] - 1):
            for corner in range(first + row * width, first + (row + 1) * width - 1):
                self._faces.append(((corner, corner + 1, corner + width + 1), paint, smooth))
                self._faces.append(((corner, corner + width + 1, corner + width), paint, smooth))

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
        triangles, coats, smooth = zip(*self._faces, strict=True)
        names, tints = zip(*coats, strict=True)
        slots = {name: slot for slot, name in enumerate(dict.fromkeys(names))}
        return Mesh(
            np.array(self._vertices, dtype=np.float32),
            np.array(triangles, dtype=np.int32),
            tuple(slots),
            np.array([slots[name] for name in names], dtype=np.int32),
            np.array(tints, dtype=np.float32),
            np.array(smooth),
        )


def _circle(sides: int) -> np.ndarray:
    return np.array([(cos(tau * step / sides), sin(tau * step / sides)) for step in range(sides + 1)])
