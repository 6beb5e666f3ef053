"""Road vehicles at true size, each lofted from its side profile."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from random import Random
from typing import NamedTuple

from .mesh import BLACK, DARK, GREY, WHITE, Builder, Coat, coat, matte
from .model import Model, Shape

_PAINT, _GLASS = coat("Paint"), coat("Glass")
_TAIL_LIGHT: Coat = matte(0.65, 0.04, 0.03)
_BRAKE_LIGHT: Coat = ("Light", (0.95, 0.08, 0.05))


class Station(NamedTuple):
    """A cross-section, and the glass between it and the next one forward."""

    along: float  # share of the length, from the rear
    belt: float  # metres up to the windows' lower edge
    roof: float
    glass: str = ""  # side, screen or none


@dataclass(frozen=True)
class Body:
    length: float
    width: float
    wheel: float  # radius
    axles: tuple[float, ...]  # shares of the length, from the rear
    roof_width: float  # share of the width
    profile: tuple[tuple, ...]
    lamp_height: float
    upright: bool = False  # its windscreen is set in a flat front
    cargo: float = 0  # height of a box behind the cab


# fmt: off
BODIES = {
    "hatchback": Body(4.0, 1.74, 0.30, (0.17, 0.8), 0.76, (
        (0, 0.7, 0.74), (0.02, 0.98, 1.02, "screen"), (0.12, 0.98, 1.43), (0.17, 0.97, 1.45, "side"),
        (0.39, 0.94, 1.48), (0.41, 0.94, 1.48, "side"), (0.58, 0.92, 1.43, "screen"), (0.77, 0.91, 0.97),
        (0.95, 0.74, 0.8), (1, 0.6, 0.64)), 0.76),
    "saloon": Body(4.7, 1.82, 0.32, (0.21, 0.81), 0.74, (
        (0, 0.76, 0.8), (0.02, 0.96, 1.0), (0.15, 0.98, 1.04, "screen"), (0.29, 0.96, 1.41, "side"),
        (0.44, 0.94, 1.45), (0.46, 0.94, 1.45, "side"), (0.59, 0.93, 1.41, "screen"), (0.74, 0.92, 0.98),
        (0.96, 0.76, 0.81), (1, 0.62, 0.66)), 0.76),
    "suv": Body(4.6, 1.9, 0.38, (0.2, 0.81), 0.8, (
        (0, 0.85, 0.9), (0.015, 1.15, 1.19, "screen"), (0.07, 1.15, 1.68), (0.11, 1.15, 1.7, "side"),
        (0.25, 1.13, 1.72), (0.27, 1.13, 1.72, "side"), (0.43, 1.11, 1.72), (0.45, 1.11, 1.72, "side"),
        (0.6, 1.1, 1.67, "screen"), (0.73, 1.09, 1.15), (0.97, 0.98, 1.03), (1, 0.8, 0.85)), 0.93),
    "van": Body(5.4, 2.0, 0.35, (0.2, 0.83), 0.88, (
        (0, 1.3, 2.2), (0.02, 1.3, 2.3), (0.58, 1.3, 2.3), (0.6, 1.28, 2.29, "side"),
        (0.73, 1.25, 2.12, "screen"), (0.87, 1.22, 1.29), (0.98, 0.98, 1.04), (1, 0.75, 0.8)), 0.92),
    "bus": Body(11.5, 2.5, 0.48, (0.27, 0.79), 0.96, (
        (0, 1.4, 3.0), (0.01, 1.4, 3.1),
        *((0.05 + 0.13 * bay + pillar, 1.4, 3.1, glass)
          for bay in range(7) for pillar, glass in ((0, "side"), (0.118, ""))),
        (0.99, 1.4, 3.1), (1, 1.4, 3.0)), 0.85, upright=True),
    "lorry": Body(7.6, 2.4, 0.48, (0.24, 0.85), 0.92, (
        (0, 0.95, 1.0), (0.74, 0.95, 1.0), (0.745, 1.65, 2.7), (0.82, 1.65, 2.72, "side"), (0.96, 1.65, 2.7),
        (0.99, 1.65, 2.66), (1, 1.65, 2.6)), 0.85, upright=True, cargo=3.5),
}
# fmt: on


def _vehicle(body: Body, mesh: Builder, shape: Shape, rng: Random) -> None:
    stations = [Station(*row) for row in body.profile]
    for side in (-1, 1):
        _shell(mesh, body, stations, side)
        for axle in body.axles:
            _wheel(mesh, body, side, (axle - 0.5) * body.length)
    mesh.box((0, 0, body.wheel * 0.8), (body.width * 0.84, body.length * 0.9, body.wheel * 0.5), BLACK)
    _ends(mesh, body, stations, rng)
    if body.cargo:
        centre = (0, -0.135 * body.length, (body.cargo + 1.05) / 2)
        mesh.box(centre, (body.width, 0.73 * body.length, body.cargo - 1.05), rng.choice([WHITE, WHITE, _PAINT]))


def _section(body: Body, station: Station, side: int) -> list[tuple[float, float, float]]:
    """Half an outline, from the sill up to the middle of the roof."""
    half = body.width / 2 * (0.9 if station.along in (0, 1) else 1)
    cabin, sill = station.roof - station.belt, body.wheel * 0.65
    top = half * (body.roof_width if cabin > 0.2 else 0.88)
    outline = [
        (half * 0.93, sill),
        (half, sill + 0.15),
        (half, station.belt - 0.14),
        (half * 0.96, station.belt),
        (top, station.roof - max(cabin * 0.14, cabin - 1.1)),
        (top * 0.88, station.roof - min(cabin * 0.3, 0.02)),
        (0, station.roof),
    ]
    return [(x * side, (station.along - 0.5) * body.length, z) for x, z in outline]


def _shell(mesh: Builder, body: Body, stations: list[Station], side: int) -> None:
    sections = [_section(body, station, side) for station in stations]
    mesh.sheet([section[:4] for section in sections], _PAINT)
    mesh.sheet([section[4:6] for section in sections], _PAINT)
    for station, pair in zip(stations, pairwise(sections), strict=False):
        mesh.sheet([section[3:5] for section in pair], _GLASS if station.glass else _PAINT)
        mesh.sheet([section[5:] for section in pair], _GLASS if station.glass == "screen" else _PAINT)
    for end in (sections[0], sections[-1]):
        mesh.face([(0, *end[0][1:]), *end], _PAINT)
    cab = [section for station, section in zip(stations, sections, strict=True) if station.glass][-1]
    x, y, z = cab[3]
    mesh.box((x + side * 0.08, y + 0.45, z + 0.08), (0.16, 0.08, 0.12), DARK)


def _wheel(mesh: Builder, body: Body, side: int, y: float) -> None:
    flank, radius = body.width / 2, body.wheel
    for inner, outer, size, lift, paint in (
        (-0.2, 0.004, 1.14, 0.16, BLACK),  # the arch's shadow
        (-0.22, 0.015, 1.0, 0, matte(0.13, 0.13, 0.13)),
        (0, 0.022, 0.62, 0, matte(0.68, 0.69, 0.7)),
        (0, 0.028, 0.2, 0, DARK),
    ):
        start, end = ((side * (flank + out), y, radius * (1 + lift)) for out in (inner, outer))
        mesh.tube(start, end, radius * size, paint, sides=12, caps=True)


def _ends(mesh: Builder, body: Body, stations: list[Station], rng: Random) -> None:
    """Lights, bumpers, plates and grille."""
    end, width, lamp = body.length / 2, body.width, body.lamp_height
    tail_light, bumper = rng.choice([_TAIL_LIGHT, _TAIL_LIGHT, _BRAKE_LIGHT]), rng.choice([DARK, BLACK, _PAINT])
    tail_size = rng.choice([(0.36, 0.16, 0.15), (0.18, 0.16, 0.32)])
    for side in (-1, 1):
        mesh.box((side * width * 0.33, end - 0.14, lamp - 0.1), (0.36, 0.29, 0.13), WHITE)
        mesh.box((side * (width * 0.46 - tail_size[0] / 2), 0.07 - end, lamp + 0.08), tail_size, tail_light)
        mesh.box((0, side * (end - 0.1), body.wheel + 0.05), (width * 0.94, 0.24, 0.2), bumper)
    mesh.box((0, end - 0.04, lamp - 0.16), (width * 0.42, 0.1, 0.14), BLACK)
    mesh.box((0, end + 0.02, body.wheel + 0.1), (0.52, 0.02, 0.11), WHITE)
    mesh.box((0, -end, lamp - 0.1), (0.52, 0.03, 0.11), rng.choice([WHITE, matte(0.9, 0.75, 0.1)]))
    front, rear = stations[-1], stations[0]
    if body.upright:
        mesh.box((0, end, front.belt + 0.4), (width * 0.8, 0.02, (front.roof - front.belt) * 0.85), _GLASS)
    if rear.roof - rear.belt > 0.5:
        mesh.box((0, -end, rear.belt + 0.45), (width * 0.7, 0.02, 0.55), _GLASS)
        mesh.box((0, -end, rear.belt), (0.03, 0.03, rear.belt), GREY)


MODELS = {name: Model({}, partial(_vehicle, body), ("Paint", "Glass"), variants=3) for name, body in BODIES.items()}
