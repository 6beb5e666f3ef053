"""Things that stand about in a street and belong to no usual class."""

from random import Random

from .mesh import BLACK, DARK, GREY, WHITE, Builder, any_colour, coat, matte
from .model import Model, Shape, Word
from .people import bicycle

_METAL, _WOOD = coat("Metal"), coat("Wood")


def _bin(mesh: Builder, rng: Random) -> None:
    paint = rng.choice([BLACK, DARK, matte(0.1, 0.3, 0.18), any_colour(rng)])
    if rng.random() < 0.5:
        mesh.tube((0, 0, 0), (0, 0, 0.95), 0.27, paint, sides=8, caps=True)
        mesh.tube((0, 0, 0.95), (0, 0, 1.08), 0.3, DARK, taper=0.5, sides=8, caps=True)
        return
    length = rng.choice([0.6, 0.6, 1.3])
    mesh.box((0, 0, 0.55), (0.65, length, 0.95), paint)
    mesh.box((0, 0, 1.05), (0.72, length + 0.06, 0.07), rng.choice([paint, any_colour(rng)]))
    for side in (-1, 1):
        mesh.tube((0.2, side * length / 2, 0.11), (0.2, side * (length / 2 + 0.05), 0.11), 0.11, BLACK, caps=True)


def _bench(mesh: Builder, rng: Random) -> None:
    for x, z in ((-0.15, 0.45), (0, 0.45), (0.15, 0.45), (0.24, 0.65), (0.26, 0.82)):
        mesh.box((x, 0, z), (0.11, 1.8, 0.04) if z < 0.5 else (0.04, 1.8, 0.11), _WOOD)
    for y in (-0.75, 0.75):
        mesh.box((0.02, y, 0.22), (0.45, 0.06, 0.44), _METAL)
        mesh.box((0.28, y, 0.65), (0.04, 0.06, 0.44), _METAL)


def _cabinet(mesh: Builder, rng: Random) -> None:
    length, height = rng.choice([(1.2, 1.2), (0.45, 1.6), (0.9, 2.3)])
    mesh.box((0, 0, height / 2), (min(length, 0.5 + height / 6), length, height), rng.choice([_METAL, any_colour(rng)]))
    mesh.box((0, 0, height * 0.7), (min(length, 0.5 + height / 6) + 0.02, length * 0.6, height * 0.3), DARK)


def _cones(mesh: Builder, rng: Random) -> None:
    for y in range(rng.randrange(1, 4)):
        mesh.box((0, y, 0.02), (0.4, 0.4, 0.04), BLACK)
        mesh.tube((0, y, 0), (0, y, 0.75), 0.16, matte(0.95, 0.35, 0.08), taper=0.15)
        mesh.tube((0, y, 0.3), (0, y, 0.5), 0.112, WHITE, taper=0.68)


def _shelter(mesh: Builder, rng: Random) -> None:
    mesh.box((0, 0, 2.3), (1.3, 3.4, 0.12), _METAL)
    mesh.box((0, -1.6, 1.2), (1.1, 0.1, 1.8), any_colour(rng))
    mesh.box((0.4, 0, 0.55), (0.3, 2.4, 0.06), GREY)
    for x, y in ((-0.55, -1.6), (0.55, -1.6), (0.55, 0), (0.55, 1.6), (-0.55, 1.6)):
        mesh.box((x, y, 1.15), (0.07, 0.07, 2.3), _METAL)


def _bicycle(mesh: Builder, rng: Random) -> None:
    bicycle(mesh, any_colour(rng), rng)


_STYLES = {"bin": _bin, "bench": _bench, "cabinet": _cabinet, "cones": _cones, "shelter": _shelter, "bicycle": _bicycle}


def _clutter(mesh: Builder, shape: Shape, rng: Random) -> None:
    _STYLES[shape.style](mesh, rng)


MODELS = {"clutter": Model({"style": Word(tuple(_STYLES))}, _clutter, ("Metal", "Wood"), variants=5)}
