"""People on foot and on bicycles."""

from itertools import pairwise
from math import cos, sin, tau
from random import Random

import numpy as np

from .mesh import BLACK, DARK, GREY, WHITE, Builder, Coat, Point, any_colour, coat, matte
from .model import Model, Shape, size

_TOP, _TROUSERS, _SKIN = coat("Top"), coat("Trousers"), coat("Skin")
_HAIR = [matte(0.1, 0.08, 0.07)] * 2 + [matte(0.3, 0.2, 0.12), matte(0.65, 0.52, 0.3), matte(0.6, 0.6, 0.6)]
_RING = np.array([(cos(tau * step / 8), sin(tau * step / 8) * 0.72, 0) for step in range(9)])
_HIGH_VISIBILITY = matte(0.8, 0.9, 0.15)


def _torso(mesh: Builder, hip: Point, neck: Point, hem: float, paint: Coat, rng: Random) -> None:
    """`hem` is how far the clothes reach below the hip, in lengths of the torso."""
    girth, spine = rng.uniform(1, 1.3), np.subtract(neck, hip)
    rings = ((-hem, 0.18 + 0.07 * hem), (0.35, 0.17), (0.72, 0.19), (0.93, 0.185), (1.03, 0.06))
    mesh.sheet([hip + spine * up + _RING * girth * radius for up, radius in rings], paint)
    if rng.random() < 0.4:  # an open jacket, or a scarf
        mesh.box(hip + spine * 0.6 + (0, 0.135 * girth, 0), (0.09, 0.03, 0.42), rng.choice([WHITE, any_colour(rng)]))
    if rng.random() < 0.35:
        mesh.ball(hip + spine * 0.58 - (0, 0.19, 0), (0.17, 0.13, 0.25), rng.choice([DARK, BLACK, any_colour(rng)]))


def _head(mesh: Builder, neck: Point, hatted: float, rng: Random) -> None:
    (x, y, z), hair = neck, rng.choice(_HAIR)
    mesh.tube(neck, (x, y + 0.01, z + 0.08), 0.05, _SKIN)
    mesh.ball((x, y + 0.02, z + 0.145), (0.08, 0.095, 0.115), _SKIN)
    mesh.ball((x, y - 0.005, z + 0.175), (0.093, 0.103, 0.095), any_colour(rng) if rng.random() < hatted else hair)
    if rng.random() < 0.4:
        mesh.ball((x, y - 0.045, z + 0.07), (0.105, 0.08, 0.16), hair, sides=6)


def _arm(mesh: Builder, shoulder: Point, elbow: Point, hand: Point, sleeved: bool) -> None:
    mesh.ball(shoulder, (0.07, 0.07, 0.065), _TOP, sides=6)
    mesh.tube(shoulder, elbow, 0.064, _TOP, taper=0.88)
    mesh.tube(elbow, hand, 0.056 if sleeved else 0.042, _TOP if sleeved else _SKIN, taper=0.78)
    mesh.ball(hand, (0.035, 0.045, 0.06), _SKIN, sides=6)


def _leg(mesh: Builder, hip: Point, knee: Point, ankle: Point, shin: Coat, shoe: Coat) -> None:
    mesh.tube(hip, knee, 0.108, _TROUSERS, taper=0.72)
    mesh.tube(knee, ankle, 0.058 if shin is _SKIN else 0.078, shin, taper=0.78)
    mesh.box((ankle[0], ankle[1] + 0.05, ankle[2] - 0.04), (0.1, 0.26, 0.08), shoe)


def _person(mesh: Builder, shape: Shape, rng: Random) -> None:
    stride, warm = rng.choice([0.05, 0.2, 0.3, 0.36]) * rng.choice([-1, 1]), rng.random() < 0.25
    neck, shoe = (0, rng.uniform(0, 0.06), 1.48), rng.choice([BLACK, BLACK, WHITE])
    _torso(mesh, (0, 0, 0.92), neck, rng.choice([0.1, 0.15, 0.3, 0.65]), _TOP, rng)
    _head(mesh, neck, 0.2, rng)
    shin = _SKIN if warm and rng.random() < 0.6 else _TROUSERS
    for side in (-1, 1):
        step, bent = stride * side, rng.random() < 0.3
        _leg(
            mesh, (side * 0.085, 0, 0.92), (side * 0.095, step * 0.6 + 0.05, 0.5), (side * 0.1, step, 0.08), shin, shoe
        )
        hand = (side * 0.13, 0.24, rng.uniform(1.0, 1.35)) if bent else (side * 0.26, 0.08 - step * 0.6, 0.87)
        _arm(mesh, (side * 0.2, neck[1], 1.4), (side * 0.26, -step * 0.3, 1.13), hand, not warm)
        if not bent and rng.random() < 0.25:
            mesh.box((hand[0] + side * 0.03, hand[1], 0.62), (0.13, 0.34, 0.36), rng.choice([WHITE, any_colour(rng)]))


def bicycle(mesh: Builder, paint: Coat, rng: Random) -> None:
    rear, front, crank, saddle, stem = (
        (0, -0.52, 0.35),
        (0, 0.55, 0.35),
        (0, -0.08, 0.3),
        (0, -0.25, 0.95),
        (0, 0.38, 1),
    )
    for hub in (rear, front):
        rim = [(0, hub[1] + 0.325 * cos(tau * step / 12), 0.35 + 0.325 * sin(tau * step / 12)) for step in range(13)]
        for start, end in pairwise(rim):
            mesh.tube(start, end, 0.028, BLACK, sides=4)
            mesh.face([hub, start, (0, start[1] + 0.01, start[2] + 0.01)], GREY)
    for start, end in ((rear, crank), (rear, saddle), (crank, saddle), (crank, stem), (saddle, stem), (stem, front)):
        mesh.tube(start, end, 0.024, paint, sides=4)
    mesh.tube((-0.28, 0.38, 1.03), (0.28, 0.38, 1.03), 0.018, DARK, sides=4)
    mesh.box((0, -0.26, 0.97), (0.15, 0.26, 0.05), BLACK)
    if rng.random() < 0.3:
        mesh.box((0, 0.58, 0.88), (0.36, 0.28, 0.22), matte(0.45, 0.33, 0.2))
    if rng.random() < 0.4:
        mesh.box((0, -0.58, 0.6), (0.42, 0.34, 0.3), rng.choice([BLACK, any_colour(rng)]))


def _cyclist(mesh: Builder, shape: Shape, rng: Random) -> None:
    bicycle(mesh, coat("Paint"), rng)
    lean, pedal = rng.uniform(0.05, 0.36), rng.uniform(0, tau)
    neck = (0, lean - 0.25, 1.58 - lean * 0.4)
    _torso(mesh, (0, -0.25, 1.02), neck, 0.15, _HIGH_VISIBILITY if rng.random() < 0.15 else _TOP, rng)
    _head(mesh, neck, 0.5, rng)
    for side in (-1, 1):
        ahead, up = side * 0.16 * cos(pedal), side * 0.16 * sin(pedal)
        knee, ankle = (side * 0.15, 0.1, 0.76 + up), (side * 0.13, ahead - 0.1, 0.38 + up)
        _leg(mesh, (side * 0.09, -0.24, 1.0), knee, ankle, _TROUSERS, BLACK)
        _arm(mesh, (side * 0.2, neck[1], neck[2] - 0.08), (side * 0.28, 0.16, 1.2), (side * 0.25, 0.38, 1.06), True)


_CLOTHES = ("Top", "Trousers", "Skin")
MODELS = {
    "person": Model({"height": size(1.75, "xyz")}, _person, _CLOTHES, variants=24),
    "cyclist": Model({}, _cyclist, (*_CLOTHES, "Paint"), variants=12),
}
