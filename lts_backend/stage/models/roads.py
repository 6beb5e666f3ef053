"""Roads with their junctions and markings, and the pavements that follow them."""

from dataclasses import replace
from math import ceil, cos, pi, radians, sin
from random import Random

import numpy as np

from .mesh import Builder, Coat, coat
from .model import Model, Number, Shape, Word
from .path import Path

_BEHIND = 12.0  # metres of road before distance 0, so that things behind a camera there cast shadows
_SIDE_STREET = 60.0
_SIDE_STREET_HALF_WIDTH = 3.5
_CORNER = 2.5  # the kerb's radius at a junction
_JUNCTION_SIDES = {"none": (), "left": (-1,), "right": (1,), "cross": (-1, 1)}
_PATCH_HEIGHT, _PAINT_HEIGHT = 0.003, 0.008
_WHITE: Coat = coat("Marking")
_YELLOW: Coat = ("Marking", (1.0, 0.85, 0.35))


def _road_paths(shape: Shape) -> dict[str, Path]:
    edge = shape.lanes * shape.lane_width + shape.shoulder
    hand = 1 if shape.drive == "right" else -1
    sides, at, reach = _JUNCTION_SIDES[shape.junction], shape.junction_distance, _SIDE_STREET_HALF_WIDTH + _CORNER
    main = Path(
        -_BEHIND,
        shape.length,
        -edge,
        edge,
        curvature=radians(shape.bend) / 100,
        lanes=tuple(hand * (lane + 0.5) * shape.lane_width for lane in range(shape.lanes)),
        openings=tuple((side, at - reach, at + reach) for side in sides if at + reach < shape.length),
    )
    if not main.openings:
        return {"main": main}
    x, y, heading = main.pose(at, 0)
    crossing = Path(
        -_SIDE_STREET if -1 in sides else 0,
        _SIDE_STREET if 1 in sides else 0,
        -_SIDE_STREET_HALF_WIDTH,
        _SIDE_STREET_HALF_WIDTH,
        origin=(x, y),
        heading=heading - pi / 2,
        lanes=(hand * _SIDE_STREET_HALF_WIDTH / 2,),
    )
    return {"main": main, "crossing": crossing}


def _strip(mesh: Builder, path: Path, span: tuple[float, float], edges: list[tuple[float, float]], paint: Coat) -> None:
    """Sweep a profile of (lateral, height) points along part of a path."""
    steps = max(ceil((span[1] - span[0]) / 4), 1) if path.curvature else 1
    rows = [path.section(span[0] + (span[1] - span[0]) * step / steps, edges) for step in range(steps + 1)]
    mesh.sheet(rows, paint, smooth=False)


def _line(
    mesh: Builder, path: Path, span: tuple[float, float], lateral: float, width: float = 0.12, paint: Coat = _WHITE
) -> None:
    _strip(mesh, path, span, [(lateral - width / 2, _PAINT_HEIGHT), (lateral + width / 2, _PAINT_HEIGHT)], paint)


def _dashes(mesh: Builder, path: Path, lateral: float, dash: float, period: float) -> None:
    for at in np.arange(path.start, path.end - dash, period).tolist():
        _line(mesh, path, (at, at + dash), lateral)


def _unbroken_spans(path: Path) -> list[tuple[float, float]]:
    ends = [path.start, *(end for opening in path.openings_beside(1) for end in opening), path.end]
    return list(zip(ends[::2], ends[1::2], strict=True))


def _road(mesh: Builder, shape: Shape, rng: Random) -> None:
    paths = _road_paths(shape)
    main = paths["main"]
    _strip(mesh, main, (main.start, main.end), [(main.inner, 0), (main.outer, 0)], coat("Asphalt"))
    if crossing := paths.get("crossing"):
        wide = crossing.outer + _CORNER + 1  # reaches under the pavements' corners
        _strip(mesh, crossing, (crossing.start, crossing.end), [(-wide, -0.004), (wide, -0.004)], coat("Asphalt"))
        for span in ((crossing.start, main.inner), (main.outer, crossing.end)):
            if span[0] < span[1]:
                _dashes(mesh, replace(crossing, start=span[0], end=span[1]), 0, 2, 5)
    for at in range(0, int(min(main.end - 9, 60)), 9):
        left = rng.uniform(main.inner, main.outer - 1.5)
        edges = [(left, _PATCH_HEIGHT), (left + rng.uniform(0.4, 1.5), _PATCH_HEIGHT)]
        if rng.random() < 0.4:
            _strip(mesh, main, (at, at + rng.uniform(1, 8)), edges, coat("Asphalt", rng.uniform(0.8, 1.1)))
    if shape.markings != "none":
        _lane_lines(mesh, main, shape, rng)
        _symbols(mesh, main, shape, rng)


def _lane_lines(mesh: Builder, main: Path, shape: Shape, rng: Random) -> None:
    dash, period = rng.choice([(2, 6), (4, 6), (3, 9), (1, 3)])
    edge_paint = rng.choice([_WHITE, _YELLOW, _YELLOW, None])
    if shape.markings == "dashed":
        _dashes(mesh, main, 0, dash, period)
    for path in (main, main.mirrored()):
        for lane in range(1, shape.lanes):
            _dashes(mesh, path, lane * shape.lane_width, dash, period)
        for span in _unbroken_spans(path):
            if shape.markings == "solid":
                _line(mesh, path, span, 0.12)
            if edge_paint is _WHITE:
                _line(mesh, path, span, shape.lanes * shape.lane_width - 0.15)
            elif edge_paint:
                for inset in (0.25, 0.45):
                    _line(mesh, path, span, path.outer - inset, 0.08, edge_paint)
        for start, end in path.openings_beside(1):
            _dashes(mesh, replace(path, start=start, end=end), path.outer, 0.6, 1.0)


def _symbols(mesh: Builder, main: Path, shape: Shape, rng: Random) -> None:
    """A stop line or zebra crossing before the junction, and arrows in the lanes."""
    if main.openings:
        at = main.openings[0][1]
        if rng.random() < 0.4:
            for lateral in np.arange(main.inner + 0.6, main.outer - 0.3, 1.1).tolist():
                _line(mesh, main, (at - 3, at), lateral, 0.55)
        else:
            for lane in main.lanes:
                _line(mesh, main, (at - 0.3, at), lane, shape.lane_width)
    if rng.random() < 0.35:
        at = rng.uniform(0.03, 0.2) * main.end
        for lane in main.lanes:
            _line(mesh, main, (at, at + 2.5), lane, 0.16)
            head = [(2.5, -0.35), (2.5, 0.35), (4.2, 0)]
            mesh.face([main.point(at + ahead, lane + aside, _PAINT_HEIGHT) for ahead, aside in head], _WHITE)


def _pavement_paths(shape: Shape) -> dict[str, Path]:
    road = shape.along
    return {"main": replace(road, inner=road.outer, outer=road.outer + shape.width, height=shape.kerb, lanes=())}


def _pavement(mesh: Builder, shape: Shape, rng: Random) -> None:
    path = _pavement_paths(shape)["main"]
    top, kerb_back = path.height, path.inner + 0.15
    for span in _unbroken_spans(path):
        _strip(mesh, path, span, [(path.inner, -0.05), (path.inner, top), (kerb_back, top)], coat("Paving", 1.15))
        _strip(mesh, path, span, [(kerb_back, top), (path.outer, top), (path.outer, -0.05)], coat("Paving"))
    for start, end in path.openings_beside(1):
        for edge, towards in ((start, 1), (end, -1)):
            _corner(mesh, path, edge, towards, (start + end) / 2)


def _corner(mesh: Builder, path: Path, edge: float, towards: int, middle: float) -> None:
    """Turn the pavement round the corner and up the side street."""
    reach = abs(middle - edge)
    kerb = [
        path.point(middle, path.inner + _CORNER * (1 - cos(turn)), path.height, towards * (_CORNER * sin(turn) - reach))
        for turn in np.linspace(0, pi / 2, 6).tolist()
    ]
    kerb[0] = path.point(edge, path.inner, path.height)
    kerb.append(path.point(middle, _SIDE_STREET, path.height, towards * (_CORNER - reach)))
    back = path.point(middle, _SIDE_STREET, path.height, -towards * (reach + 1))
    mesh.face([path.point(edge, path.outer, path.height), *kerb, back], coat("Paving"))
    mesh.sheet([kerb, [(x, y, -0.05) for x, y, _ in kerb]], coat("Paving", 1.15), smooth=False)


MODELS = {
    "road": Model(
        {
            "length": Number(150, 20, 1000),
            "lanes": Number(1, 1, 4, whole=True),
            "lane_width": Number(3.2, 2, 6),
            "shoulder": Number(0.3, 0, 10),
            "bend": Number(0, -90, 90),
            "drive": Word(("right", "left")),
            "markings": Word(("dashed", "solid", "none")),
            "junction": Word(tuple(_JUNCTION_SIDES)),
            "junction_distance": Number(30, 0, 1000),
        },
        _road,
        ("Asphalt", "Marking"),
        variants=1000,
        paths=_road_paths,
    ),
    "pavement": Model(
        {"width": Number(2.5, 0.3, 30), "kerb": Number(0.12, 0.01, 0.5)},
        _pavement,
        ("Paving",),
        paths=_pavement_paths,
        follows_path=True,
    ),
}
