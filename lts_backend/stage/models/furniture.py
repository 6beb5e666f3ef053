"""Street furniture: posts, lamps and fences. Arms point to +Y."""

from itertools import pairwise
from math import cos, pi, sin
from random import Random

from .mesh import GREY, WHITE, Builder, coat
from .model import Model, Shape, Word, size

_METAL, _WOOD = coat("Metal"), coat("Wood")


def _post(mesh: Builder, shape: Shape, rng: Random) -> None:
    mesh.tube((0, 0, 0), (0, 0, shape.height), shape.thickness / 2, _METAL, sides=8, caps=True)


def _street_lamp(mesh: Builder, shape: Shape, rng: Random) -> None:
    reach, girth = rng.choice([0, 0.5, 1.2, 2]), rng.uniform(0.075, 0.12)
    mesh.tube((0, 0, 0), (0, 0, rng.uniform(1, 1.8)), 1.4 * girth, _METAL, caps=True)
    mesh.tube((0, 0, 1), (0, 0, 7.2), girth, _METAL, taper=0.65)
    if not reach:
        mesh.tube((0, 0, 7.2), (0, 0, 7.75), 0.12, WHITE, taper=2.2)
        mesh.tube((0, 0, 7.75), (0, 0, 8), 0.32, _METAL, taper=0.1)
        return
    for way in rng.choice([(1,), (1,), (1, -1)]):
        arc = [(0, way * reach * (1 - cos(step * pi / 6)), 7.2 + 0.7 * sin(step * pi / 6)) for step in range(4)]
        for start, end in pairwise(arc):
            mesh.tube(start, end, 0.05, _METAL, sides=4)
        mesh.ball((0, way * (reach + 0.3), 7.9), (0.16, 0.42, 0.1), GREY, sides=6)


def _wall(mesh: Builder, rng: Random) -> None:
    mesh.box((0, 0, 0.45), (0.25, 3, 1.3), coat("Wall"))
    mesh.box((0, 0, 1.15), (0.33, 3, 0.1), coat("Wall", 1.2))
    if rng.random() < 0.5:
        mesh.box((0, 1.3, 0.5), (0.4, 0.4, 1.4), coat("Wall", 0.9))


def _barrier(mesh: Builder, rng: Random) -> None:
    for y in (-0.75, 0.75):
        mesh.box((0, y, 0.5), (0.08, 0.1, 1.4), _METAL)
    profile = [(0.04, 0.65), (0.12, 0.78), (0.05, 0.92), (0.12, 1.06), (0.04, 1.2)]
    mesh.sheet([[(-x, y, z) for x, z in profile] for y in (-1.5, 1.5)], _METAL, smooth=False)


def _railing(mesh: Builder, rng: Random) -> None:
    plinth, bars, top = rng.choice([0, 0, 0.35]), rng.choice([13, 21, 27]), rng.choice([1.08, 1.18])
    if plinth:
        mesh.box((0, 0, plinth / 2 - 0.1), (0.25, 3, plinth + 0.2), coat("Wall"))
    for y in (-1.46, 1.46):
        mesh.box((0, y, 0.5), (0.07, 0.07, 1.4), _METAL)
    for z in (plinth + 0.12, top, *[0.9] * rng.randrange(2)):
        mesh.box((0, 0, z), (0.04, 2.9, 0.045), _METAL)
    for y in (2.8 * ((bar + 0.5) / bars - 0.5) for bar in range(bars)):
        mesh.tube((0, y, 0.1), (0, y, 1.18), 0.014, _METAL, sides=3)


def _boards(mesh: Builder, rng: Random) -> None:
    slat = rng.choice([0, 0.08, 0.13, 0.13])
    for y in (-1.46, 1.46):
        mesh.box((0, y, 0.5), (0.1, 0.08, 1.4), _WOOD)
    for z in (0.25, 0.65, 1.05):
        mesh.box((0, 0, z), (0.05, 2.9, 0.05 if slat else 0.11), _WOOD)
    for index in range(21 if slat else 0):
        mesh.box((0, (index - 10) * 0.135, 0.62), (0.025, slat, 1.1), coat("Wood", rng.uniform(0.8, 1.15)))


_FENCES = {"railing": _railing, "boards": _boards, "wall": _wall, "barrier": _barrier}


def _fence(mesh: Builder, shape: Shape, rng: Random) -> None:
    """One panel, running along Y."""
    _FENCES[shape.style](mesh, rng)


MODELS = {
    "post": Model({"height": size(2.5, "z"), "thickness": size(0.09, "xy")}, _post, ("Metal",)),
    "street_lamp": Model({"height": size(8, "z")}, _street_lamp, ("Metal",), variants=8, waist=7.0),
    "fence": Model(
        {"length": size(3, "y"), "height": size(1.2, "z"), "style": Word(tuple(_FENCES))},
        _fence,
        ("Metal", "Wood", "Wall"),
        variants=6,
        uniform_rows=True,
    ),
}
