"""What lies on a road: its paint, and its wear."""

from dataclasses import replace
from math import ceil, cos, sin, tau
from random import Random

import numpy as np

from .mesh import Builder, Coat, coat
from .model import Shape
from .path import Path

_PAINT_HEIGHT = 0.008
_WHITE: Coat = coat("Marking")
_YELLOW: Coat = ("Marking", (1.0, 0.85, 0.35))
_SEEN = 45.0  # metres of road within which small things show
Span = tuple[float, float]


def strip(mesh: Builder, path: Path, span: Span, edges: list[tuple[float, float]], paint: Coat) -> None:
    """Sweep a profile of (lateral, height) points along part of a path."""
    steps = max(ceil((span[1] - span[0]) / 4), 1) if path.curvature else 1
    rows = [path.section(span[0] + (span[1] - span[0]) * step / steps, edges) for step in range(steps + 1)]
    mesh.sheet(rows, paint, smooth=False)


def unbroken_spans(path: Path) -> list[Span]:
    ends = [path.start, *(end for opening in path.openings_beside(1) for end in opening), path.end]
    return list(zip(ends[::2], ends[1::2], strict=True))


def line(
    mesh: Builder,
    path: Path,
    span: Span,
    lateral: float,
    width: float = 0.12,
    paint: Coat = _WHITE,
    lift: float = _PAINT_HEIGHT,
) -> None:
    strip(mesh, path, span, [(lateral + side * width / 2, path.height + lift) for side in (-1, 1)], paint)


def dashes(mesh: Builder, path: Path, lateral: float, dash: float, period: float) -> None:
    for at in np.arange(path.start, path.end - dash, period).tolist():
        line(mesh, path, (at, at + dash), lateral)


def _trail(mesh: Builder, path: Path, points: list[Span], width: float, paint: Coat, lift: float) -> None:
    """A line through (distance, lateral) points, at any angle."""
    rows = [
        [path.point(at + side * width / 2, lateral - side * width / 2, lift) for side in (-1, 1)]
        for at, lateral in points
    ]
    mesh.sheet(rows, paint, smooth=False)


def lane_lines(mesh: Builder, main: Path, shape: Shape, rng: Random) -> None:
    dash, period = rng.choice([(2, 6), (4, 6), (3, 9), (1, 3)])
    edge_paint = rng.choice([_WHITE, _YELLOW, _YELLOW, None])
    if shape.markings == "dashed":
        dashes(mesh, main, 0, dash, period)
    for path in (main, main.mirrored()):
        for lane in range(1, shape.lanes):
            dashes(mesh, path, lane * shape.lane_width, dash, period)
        for span in unbroken_spans(path):
            if shape.markings == "solid":
                line(mesh, path, span, 0.12)
            if edge_paint is _WHITE:
                line(mesh, path, span, shape.lanes * shape.lane_width - 0.15)
            elif edge_paint:
                for inset in (0.25, 0.45):
                    line(mesh, path, span, path.outer - inset, 0.08, edge_paint)
        for start, end in path.openings_beside(1):
            dashes(mesh, replace(path, start=start, end=end), path.outer, 0.6, 1.0)
        if rng.random() < 0.15:  # a cycle lane
            surface: Coat = ("Asphalt", rng.choice([(1.3, 0.9, 0.85), (1, 1, 1), (0.9, 1.15, 0.95)]))
            line(mesh, path, (path.start, path.end), path.outer - 0.75, 1.4, surface, 0.006)
            dashes(mesh, path, path.outer - 1.5, 2, 3)


def symbols(mesh: Builder, main: Path, shape: Shape, rng: Random) -> None:
    """A stop line or zebra crossing before the junction, arrows in the lanes, and hatching."""
    if main.openings:
        _, at, end = main.openings[0]
        if rng.random() < 0.4:
            for lateral in np.arange(main.inner + 0.6, main.outer - 0.3, 1.1).tolist():
                line(mesh, main, (at - 3, at), lateral, 0.55)
        else:
            for lane in main.lanes:
                line(mesh, main, (at - 0.3, at), lane, shape.lane_width)
        if rng.random() < 0.25:
            _hatching(mesh, main, (at + 1, end - 1), (main.inner + 0.5, main.outer - 0.5), 4, _YELLOW)
    if rng.random() < 0.4:
        at = rng.uniform(0.03, 0.2) * main.end
        for lane in main.lanes:
            line(mesh, main, (at, at + 2.5), lane, 0.16)
            head = [(2.5, -0.35), (2.5, 0.35), (4.2, 0)]
            mesh.face([main.point(at + ahead, lane + aside, _PAINT_HEIGHT) for ahead, aside in head], _WHITE)
    if rng.random() < 0.25:
        at, middle = rng.uniform(0, 0.1) * main.end, rng.choice([0, main.inner + 0.9, main.outer - 0.9])
        _hatching(mesh, main, (at, at + 0.15 * main.end), (middle - 0.7, middle + 0.7), 1.5, _WHITE)


def _hatching(mesh: Builder, path: Path, span: Span, sides: Span, slant: float, paint: Coat) -> None:
    for side in sides:
        line(mesh, path, span, side, paint=paint, lift=0.009)
    for at in np.arange(span[0], span[1] - slant, 1.6).tolist():
        _trail(mesh, path, [(at, sides[0]), (at + slant, sides[1])], 0.16, paint, 0.01)


def wear(mesh: Builder, main: Path, amount: float, rng: Random) -> None:
    """Wheel tracks, gutters, repairs, sealed cracks and covers. Each has its own height, lest two be coplanar."""
    reach = min(main.end - 9, _SEEN)
    for path in (main, main.mirrored()):
        for span in unbroken_spans(path):
            line(
                mesh, path, span, path.outer - 0.17, 0.34, coat("Asphalt", 1 + amount * rng.uniform(-0.5, 0.5)), 0.0055
            )
        for lane in main.lanes:
            for side in (-0.8, 0.8):
                line(
                    mesh,
                    path,
                    (path.start, path.end),
                    abs(lane) + side,
                    0.55,
                    coat("Asphalt", 1 - 0.08 * amount),
                    0.001,
                )
    for layer in range(round(10 * amount)):
        at, width = rng.uniform(0, reach), rng.choice([0.5, 1, 1.8, 3])
        lateral, length = rng.uniform(main.inner + width / 2, main.outer - width / 2), rng.uniform(0.6, 9)
        line(
            mesh, main, (at, at + length), lateral, width, coat("Asphalt", rng.uniform(0.75, 1.2)), 0.002 + layer / 5000
        )
    for _ in range(round(9 * amount)):
        at, lateral, drift = rng.uniform(0, reach), rng.uniform(main.inner, main.outer), rng.gauss(0, 0.3)
        points = [(at + step, lateral + step * drift + rng.gauss(0, 0.12)) for step in range(7)]
        within = [(at, min(max(lateral, main.inner + 0.1), main.outer - 0.1)) for at, lateral in points]
        _trail(mesh, main, within, rng.uniform(0.03, 0.09), coat("Asphalt", rng.choice([0.5, 0.6, 1.3])), 0.0045)
    for _ in range(round(4 * amount)):
        at, lateral, sides = rng.uniform(3, reach), rng.uniform(main.inner + 0.5, main.outer - 0.5), rng.choice([4, 10])
        turns = [tau * (step + 0.5) / sides for step in range(sides)]
        mesh.face(
            [main.point(at + 0.4 * cos(turn), lateral + 0.4 * sin(turn), 0.005) for turn in turns],
            coat("Asphalt", 0.65),
        )
