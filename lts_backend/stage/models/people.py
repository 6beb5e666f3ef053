"""People on foot and on bicycles."""

from math import cos, sin, tau
from random import Random

import numpy as np

from .mesh import BLACK, DARK, Builder, Point, coat, matte
from .model import Model, Shape, size

_TOP, _TROUSERS, _SKIN = coat("Top"), coat("Trousers"), coat("Skin")
_HAIR = [matte(0.1, 0.08, 0.07), matte(0.3, 0.2, 0.12), matte(0.65, 0.52, 0.3), matte(0.6, 0.6, 0.6)]


def _upper_body(mesh: Builder, hip: Point, neck: Point, rng: Random) -> None:
    girth, hem = rng.uniform(0.95, 1.2), rng.choice([-0.1, -0.15, -0.5])
    outline = np.array([(cos(tau * step / 8), sin(tau * step / 8) * 0.68, 0) for step in range(9)]) * girth
    rings = ((hem, 0.19), (0.35, 0.165), (0.72, 0.19), (0.93, 0.19), (1.02, 0.05))
    mesh.sheet([np.add(hip, np.subtract(neck, hip) * up) + outline * radius for up, radius in rings], _TOP)
    x, y, z = neck
    mesh.tube(neck, (x, y + 0.01, z + 0.08), 0.05, _SKIN)
    mesh.ball((x, y + 0.02, z + 0.145), (0.08, 0.095, 0.115), _SKIN)
    mesh.ball((x, y - 0.005, z + 0.175), (0.09, 0.1, 0.095), rng.choice(_HAIR))
    if rng.random() < 0.35:
        mesh.ball((x, (y + hip[1]) / 2 - 0.17, z - 0.25), (0.16, 0.11, 0.22), DARK)


def _arm(mesh: Builder, shoulder: Point, elbow: Point, hand: Point) -> None:
    mesh.ball(shoulder, (0.06, 0.06, 0.06), _TOP, sides=6)
    mesh.tube(shoulder, elbow, 0.058, _TOP, taper=0.85)
    mesh.tube(elbow, hand, 0.05, _TOP, taper=0.75)
    mesh.ball(hand, (0.035, 0.045, 0.06), _SKIN, sides=6)


def _leg(mesh: Builder, hip: Point, knee: Point, ankle: Point) -> None:
    mesh.tube(hip, knee, 0.098, _TROUSERS, taper=0.7)
    mesh.tube(knee, ankle, 0.07, _TROUSERS, taper=0.7)
    mesh.box((ankle[0], ankle[1] + 0.05, ankle[2] - 0.04), (0.09, 0.25, 0.08), BLACK)


def _person(mesh: Builder, shape: Shape, rng: Random) -> None:
    stride = rng.uniform(-0.33, 0.33)
    _upper_body(mesh, (0, 0, 0.92), (0, 0.02, 1.48), rng)
    for side in (-1, 1):
        step = stride * side
        _leg(mesh, (side * 0.085, 0, 0.92), (side * 0.095, step * 0.6 + 0.04, 0.5), (side * 0.1, step, 0.08))
        _arm(mesh, (side * 0.2, 0.01, 1.4), (side * 0.25, -step * 0.35, 1.13), (side * 0.24, 0.08 - step * 0.7, 0.87))


def _cyclist(mesh: Builder, shape: Shape, rng: Random) -> None:
    rear, front, crank, saddle, stem = (
        (0, -0.52, 0.35),
        (0, 0.55, 0.35),
        (0, -0.08, 0.3),
        (0, -0.25, 0.95),
        (0, 0.38, 1),
    )
    for _, y, z in (rear, front):
        rim = [(0, y + 0.325 * cos(tau * step / 12), z + 0.325 * sin(tau * step / 12)) for step in range(13)]
        for step in range(12):
            mesh.tube(rim[step], rim[step + 1], 0.025, BLACK, sides=4)
    for start, end in ((rear, crank), (rear, saddle), (crank, saddle), (crank, stem), (saddle, stem), (stem, front)):
        mesh.tube(start, end, 0.022, coat("Paint"), sides=4)
    mesh.tube((-0.28, 0.38, 1.03), (0.28, 0.38, 1.03), 0.016, DARK, sides=4)
    lean, pedal = rng.uniform(0.1, 0.36), rng.uniform(0, tau)
    neck = (0, lean - 0.25, 1.58 - lean * 0.4)
    _upper_body(mesh, (0, -0.25, 1.02), neck, rng)
    for side in (-1, 1):
        ahead, up = side * 0.16 * cos(pedal), side * 0.16 * sin(pedal)
        _leg(mesh, (side * 0.09, -0.24, 1.0), (side * 0.14, 0.1, 0.76 + up), (side * 0.13, ahead - 0.1, 0.38 + up))
        _arm(mesh, (side * 0.2, neck[1], neck[2] - 0.08), (side * 0.26, 0.16, 1.2), (side * 0.25, 0.38, 1.06))


_CLOTHES = ("Top", "Trousers", "Skin")
MODELS = {
    "person": Model({"height": size(1.75, "xyz")}, _person, _CLOTHES, variants=8),
    "cyclist": Model({}, _cyclist, (*_CLOTHES, "Paint"), variants=4),
}
