"""Roads with their junctions, and the pavements and car parks that follow them."""

from dataclasses import replace
from math import cos, pi, radians, sin
from random import Random

import numpy as np

from .markings import dashes, lane_lines, line, strip, symbols, unbroken_spans, wear
from .mesh import Builder, coat
from .model import Model, Number, Shape, Word, share
from .path import Path

_BEHIND = 12.0  # metres of road before distance 0, so that things behind a camera there cast shadows
_SIDE_STREET = 60.0
_SIDE_STREET_HALF_WIDTH = 3.5
_CORNER = 2.5  # the kerb's radius at a junction
_JUNCTION_SIDES = {"none": (), "left": (-1,), "right": (1,), "cross": (-1, 1)}
_BAY_WIDTH, _BAY_LENGTH = 2.5, 5.0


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


def _road(mesh: Builder, shape: Shape, rng: Random) -> None:
    paths = _road_paths(shape)
    main = paths["main"]
    strip(mesh, main, (main.start, main.end), [(main.inner, 0), (main.outer, 0)], coat("Asphalt"))
    if crossing := paths.get("crossing"):
        wide = crossing.outer + _CORNER + 1  # reaches under the pavements' corners
        strip(mesh, crossing, (crossing.start, crossing.end), [(-wide, -0.004), (wide, -0.004)], coat("Asphalt"))
        for span in ((crossing.start, main.inner), (main.outer, crossing.end)):
            if span[0] < span[1]:
                dashes(mesh, replace(crossing, start=span[0], end=span[1]), 0, 2, 5)
    if shape.wear:
        wear(mesh, main, shape.wear, rng)
    if shape.markings != "none":
        lane_lines(mesh, main, shape, rng)
        symbols(mesh, main, shape, rng)


def _pavement_paths(shape: Shape) -> dict[str, Path]:
    road = shape.along
    return {"main": replace(road, inner=road.outer, outer=road.outer + shape.width, height=shape.kerb, lanes=())}


def _pavement(mesh: Builder, shape: Shape, rng: Random) -> None:
    path = _pavement_paths(shape)["main"]
    top, kerb_back = path.height, path.inner + 0.15
    for span in unbroken_spans(path):
        strip(mesh, path, span, [(path.inner, -0.05), (path.inner, top), (kerb_back, top)], coat("Paving", 1.15))
        strip(mesh, path, span, [(kerb_back, top), (path.outer, top), (path.outer, -0.05)], coat("Paving"))
    for at in range(3, int(min(path.end - 4, 40)), 5):  # repairs and covers
        if rng.random() < 0.4 and not any(start - 4 < at < end for start, end in path.openings_beside(1)):
            width = rng.uniform(0.2, 0.7) * (shape.width - 0.15)
            lateral = rng.uniform(kerb_back + width / 2, path.outer - width / 2)
            line(mesh, path, (at, at + rng.uniform(0.5, 4)), lateral, width, coat("Paving", rng.uniform(0.7, 1.1)))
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


def _car_park_paths(shape: Shape) -> dict[str, Path]:
    beside = shape.along
    return {"main": replace(beside, inner=beside.outer, outer=beside.outer + shape.width, height=0.0, lanes=())}


def _car_park(mesh: Builder, shape: Shape, rng: Random) -> None:
    path = _car_park_paths(shape)["main"]
    for start, end in unbroken_spans(path):
        strip(mesh, path, (start, end), [(path.inner, 0), (path.outer, 0)], coat("Asphalt"))
        for at in np.arange(max(start, 0), min(end, 60) - 0.1, _BAY_WIDTH).tolist():
            line(mesh, path, (at, at + 0.1), path.inner + _BAY_LENGTH / 2, _BAY_LENGTH)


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
            "wear": share(0.3),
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
    "car_park": Model(
        {"width": Number(16, _BAY_LENGTH, 100)},
        _car_park,
        ("Asphalt", "Marking"),
        paths=_car_park_paths,
        follows_path=True,
    ),
}
