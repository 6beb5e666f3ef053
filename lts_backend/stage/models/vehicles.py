"""Road vehicles, each lofted from its side profile and given fittings of its own."""

from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import cos, sin, tau
from random import Random

from .mesh import BLACK, DARK, GREY, WHITE, Builder, Coat, any_colour, coat, matte
from .model import Model, Shape
from .vehicle_bodies import BODIES, Body, Station

_PAINT, _DIRTY = coat("Paint"), coat("Paint", 0.75)
_TYRE, _ALLOY = matte(0.11, 0.11, 0.11), matte(0.68, 0.69, 0.7)
_TAIL_LIGHTS: list[Coat] = [matte(0.6, 0.04, 0.03), matte(0.4, 0.03, 0.03), ("Light", (0.95, 0.08, 0.05))]
_HEADLIGHTS: list[Coat] = [WHITE, matte(0.6, 0.62, 0.66), ("Light", (1, 0.97, 0.88))]
_ROUNDED = 0.8  # metres from each end over which a body narrows
_PROUD = 0.04  # metres by which bumpers, lamps and plates stand out
Section = list[tuple[float, float, float]]


def _vehicle(usual: Body, mesh: Builder, shape: Shape, rng: Random) -> None:
    roof_width = min(usual.roof_width + rng.uniform(-0.05, 0.04), 0.97)
    body = replace(usual, length=usual.length - 2 * _PROUD, roof_width=roof_width)
    waistline, corner = rng.uniform(-0.05, 0.03), rng.uniform(0.03, 0.08) if body.upright else rng.uniform(0.1, 0.24)
    stations = [Station(*row) for row in body.profile]
    stations = [each._replace(belt=each.belt + waistline * (each.roof - each.belt > 0.3)) for each in stations]
    glass, pillar = coat("Glass", rng.uniform(0.45, 1.4)), rng.choice([BLACK, BLACK, _PAINT])
    sill, spokes = rng.choice([_DIRTY, _DIRTY, DARK]), rng.choice([0, 5, 5, 7])
    rim, strip = rng.choice([_ALLOY, _ALLOY, _ALLOY, DARK]), rng.random() < 0.4
    for side in (-1, 1):
        sections = [_section(body, station, side, corner) for station in stations]
        _shell(mesh, stations, sections, glass, pillar, sill)
        _doors(mesh, stations, sections, side, strip)
        for axle in body.axles:
            _wheel(mesh, body, side, (axle - 0.5) * body.length, rim, spokes)
    mesh.box((0, 0, body.wheel * 0.75), (body.width * 0.8, body.length * 0.88, body.wheel * 0.6), BLACK)
    _front(mesh, body, stations[-1], body.width * (1 - corner), glass, rng)
    _rear(mesh, body, stations[0], body.width * (1 - corner), glass, rng)
    (_livery if max(each.roof for each in stations) > 2 else _roof_fittings)(mesh, body, stations, rng)


def _section(body: Body, station: Station, side: int, corner: float) -> Section:
    """Half an outline, from the sill up to the middle of the roof."""
    from_end = min(station.along, 1 - station.along) * body.length
    half = body.width / 2 * (1 - corner * max(1 - from_end / _ROUNDED, 0) ** 3)
    cabin, sill = station.roof - station.belt, body.wheel * (0.62 if from_end else 0.8)
    top = half * (body.roof_width if cabin > 0.2 else 0.88)
    outline = [
        (half * 0.93, sill),
        (half * 0.99, sill + 0.14),
        (half, (sill + station.belt) / 2 + 0.06),
        (half * 0.99, station.belt - 0.09),
        (half * 0.94, station.belt),
        (top, station.roof - max(cabin * 0.16, cabin - 1.1)),
        (top * 0.9, station.roof - min(cabin * 0.45, 0.04)),
        (top * 0.5, station.roof - 0.008),
        (0, station.roof),
    ]
    return [(x * side, (station.along - 0.5) * body.length, z) for x, z in outline]


def _shell(
    mesh: Builder, stations: list[Station], sections: list[Section], glass: Coat, pillar: Coat, sill: Coat
) -> None:
    for part, paint in ((slice(2), sill), (slice(1, 5), _PAINT), (slice(5, 7), _PAINT)):
        mesh.sheet([section[part] for section in sections], paint)
    for index, pair in enumerate(pairwise(sections)):
        own, between_windows = stations[index].glass, stations[index - 1].glass == stations[index + 1].glass == "side"
        mesh.sheet(
            [each[4:6] for each in pair],
            glass if own == "side" else pillar if between_windows or (own and index > 2) else _PAINT,
        )
        mesh.sheet([each[6:] for each in pair], glass if own == "screen" else _PAINT)
    for end in (sections[0], sections[-1]):
        mesh.face([(0, *end[0][1:]), *end], _PAINT)


def _doors(mesh: Builder, stations: list[Station], sections: list[Section], side: int, strip: bool) -> None:
    glazed = [section for station, section in zip(stations, sections, strict=True) if station.glass]
    for section in glazed[-3:]:
        mesh.sheet([[(x + side * 0.004, y + step, z) for x, y, z in section[1:5]] for step in (0, 0.02)], BLACK)
        x, y, z = section[3]
        mesh.box((x, y + 0.18, z - 0.04), (0.05, 0.2, 0.035), DARK)
    if strip:
        (x, rear, z), (_, front, _) = glazed[max(len(glazed) - 3, 0)][2], glazed[-1][2]
        mesh.box((x, (rear + front) / 2 + 0.2, z - 0.08), (0.03, front - rear + 0.4, 0.06), BLACK)
    x, y, z = glazed[-1][4]
    mesh.ball((x + side * 0.1, y + 0.4, z + 0.08), (0.11, 0.05, 0.075), DARK if strip else _PAINT, sides=6)


def _wheel(mesh: Builder, body: Body, side: int, y: float, rim: Coat, spokes: int) -> None:
    flank, radius = body.width / 2, body.wheel
    for inner, outer, size, lift, paint in (
        (-0.2, 0.004, 1.14, 0.16, BLACK),  # the arch's shadow
        (-0.22, 0.015, 1.0, 0, _TYRE),
        (0, 0.022, 0.68, 0, rim),
    ):
        start, end = ((side * (flank + out), y, radius * (1 + lift)) for out in (inner, outer))
        mesh.tube(start, end, radius * size, paint, sides=12, caps=True)
    for gap in range(spokes):
        corners = [(0.2, gap), (0.6, gap - 0.3), (0.6, gap + 0.3)]
        turned = [(out * radius * cos(tau * at / spokes), out * radius * sin(tau * at / spokes)) for out, at in corners]
        mesh.face([(side * (flank + 0.026), y + ahead, radius + up) for ahead, up in turned], BLACK)


def _lamp(mesh: Builder, centre: tuple[float, ...], size: tuple[float, ...], paint: Coat, rounded: bool) -> None:
    if rounded:
        mesh.ball(centre, [0.62 * each for each in size], paint)
    else:
        mesh.box(centre, size, paint)


def _front(mesh: Builder, body: Body, face: Station, width: float, glass: Coat, rng: Random) -> None:
    end, lamp, paint, rounded = body.length / 2, body.lamp_height, rng.choice(_HEADLIGHTS), rng.random() < 0.7
    size = rng.uniform(0.28, 0.44), 0.36, rng.uniform(0.11, 0.19)
    for side in (-1, 1):
        _lamp(mesh, (side * (width / 2 - 0.18), end - 0.17, lamp - 0.09), size, paint, rounded)
        mesh.box((side * width * 0.4, end - 0.02, body.wheel + 0.06), (0.16, 0.06, 0.08), DARK)
    mesh.box((0, end - 0.12, body.wheel + 0.17), (width + 0.04, 0.29, 0.1), rng.choice([DARK, _PAINT, _PAINT]))
    mesh.box((0, end - 0.04, lamp - 0.14), (width * rng.uniform(0.3, 0.5), 0.1, rng.uniform(0.08, 0.2)), BLACK)
    mesh.box((0, end - 0.02, body.wheel + 0.03), (width * rng.uniform(0.45, 0.7), 0.06, 0.14), BLACK)
    _plate(mesh, end + 0.03, body.wheel + 0.15, WHITE)
    if body.upright:
        for sill, height in (
            [(face.belt, 1.2), (3.1, 0.8)] if body.upper_deck else [(face.belt, 0.8 * (face.roof - face.belt))]
        ):
            mesh.box((0, end, sill + height / 2), (width * 0.88, 0.02, height), glass)


def _rear(mesh: Builder, body: Body, face: Station, width: float, glass: Coat, rng: Random) -> None:
    end, lamp, paint, rounded = -body.length / 2, body.lamp_height, rng.choice(_TAIL_LIGHTS), rng.random() < 0.6
    size = rng.choice([(0.42, 0.26, 0.14), (0.3, 0.26, 0.2), (0.18, 0.26, 0.36)])
    for side in (-1, 1):
        _lamp(mesh, (side * (width / 2 + 0.05 - size[0] / 2), end + 0.12, lamp + 0.08), size, paint, rounded)
    mesh.box((0, end + 0.12, body.wheel + 0.19), (width + 0.04, 0.3, 0.16), rng.choice([DARK, _PAINT, _PAINT]))
    mesh.box((0, end + 0.08, body.wheel + 0.03), (width * 0.95, 0.18, 0.16), BLACK)
    _plate(mesh, end - 0.035, rng.choice([lamp, body.wheel + 0.19]), rng.choice([WHITE, matte(0.9, 0.75, 0.1)]))
    if face.roof - face.belt > 0.5:
        mesh.box((0, end, min(face.roof - 0.5, 3.5)), (width * 0.75, 0.02, 0.55), rng.choice([glass, glass, _DIRTY]))
        mesh.box((0, end, face.belt), (0.03, 0.03, face.belt), DARK)


def _plate(mesh: Builder, y: float, z: float, paint: Coat) -> None:
    mesh.box((0, y, z), (0.52, 0.01, 0.11), paint)
    mesh.box((0, y, z), (0.38, 0.014, 0.045), GREY)


def _roof_fittings(mesh: Builder, body: Body, stations: list[Station], rng: Random) -> None:
    top = max(each.roof for each in stations)
    rear, *_, front = ((each.along - 0.5) * body.length for each in stations if each.roof > top - 0.08)
    if rng.random() < 0.35:
        for side in (-1, 1):
            x = side * body.width * body.roof_width * 0.42
            mesh.box((x, (rear + front) / 2, top), (0.04, (front - rear) * 0.85, 0.05), DARK)
    if rng.random() < 0.3:
        mesh.box((0, front - 0.45, top - 0.005), (0.7, 0.4, 0.02), BLACK)


def _livery(mesh: Builder, body: Body, stations: list[Station], rng: Random) -> None:
    """A box for cargo, an upper row of windows, and advertisements."""
    if body.cargo:
        centre = (0, -0.135 * body.length, (body.cargo + 1.05) / 2)
        mesh.box(centre, (body.width, 0.73 * body.length, body.cargo - 1.05), rng.choice([WHITE, WHITE, _PAINT]))
    for bay in range(7 if body.upper_deck else 0):
        mesh.box(
            (0, (0.13 * bay - 0.39) * body.length, 3.5), (body.width * 0.96, 0.118 * body.length, 0.8), coat("Glass")
        )
    level = 2.3 if body.cargo else 2.72 if body.upper_deck else 1.0
    for layer in range(rng.randrange(4)):
        size = body.width + 0.01 * (layer + 1), rng.uniform(0.15, 0.45) * body.length, 0.5 / (layer + 1)
        mesh.box((0, rng.uniform(-0.2, 0) * body.length, level), size, any_colour(rng))


MODELS = {name: Model({}, partial(_vehicle, body), ("Paint", "Glass"), variants=6) for name, body in BODIES.items()}
