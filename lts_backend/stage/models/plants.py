"""Trees and hedges."""

from random import Random

import numpy as np

from .mesh import Builder, coat
from .model import Model, Shape, share, size

_BARK = coat("Bark")
_BRANCHINGS = 3


def _scatter(rng: Random, spread: float) -> np.ndarray:
    return np.array([rng.uniform(-spread, spread) for _ in range(3)])


def _leaf(mesh: Builder, centre: np.ndarray, reach: float, rng: Random) -> None:
    mesh.face([(centre + _scatter(rng, reach)).tolist() for _ in range(3)], coat("Leaves", rng.uniform(0.65, 1.3)))


def _tree(mesh: Builder, shape: Shape, rng: Random) -> None:
    fork, spread = np.array([rng.uniform(-0.15, 0.15), rng.uniform(-0.15, 0.15), 3.4]), rng.uniform(0.6, 1.0)
    mesh.tube((0, 0, -0.2), fork.tolist(), 0.24, _BARK, taper=0.7)
    tips: list[np.ndarray] = []

    def grow(start: np.ndarray, direction: np.ndarray, level: int) -> None:
        for _ in range(4 if level == 0 else 3):
            heading = direction + _scatter(rng, spread) + (0, 0, 0.15)
            heading /= np.linalg.norm(heading)
            end = start + heading * rng.uniform(1.9, 3.1) * 0.75**level
            mesh.tube(start.tolist(), end.tolist(), 0.12 * 0.5**level, _BARK, taper=0.5, sides=3)
            tips.extend([end] if level else [])
            if level + 1 < _BRANCHINGS:
                grow(end if rng.random() < 0.7 else (start + end) / 2, heading, level + 1)

    grow(fork, np.array([0.0, 0.0, 1.0]), 0)
    for tip in tips:
        for _ in range(round(9 * (1 - shape.foliage))):  # twigs, which leaves would hide
            mesh.face([tip.tolist(), (tip + _scatter(rng, 0.06)).tolist(), (tip + _scatter(rng, 1.1)).tolist()], _BARK)
        for _ in range(round(26 * shape.foliage**2)):
            _leaf(mesh, tip + _scatter(rng, 0.75), 0.42, rng)


def _hedge(mesh: Builder, shape: Shape, rng: Random) -> None:
    mesh.ball((0, 0, 0.45), (0.5, 1.95, 0.85), coat("Leaves", 0.55))
    for _ in range(520):
        direction = np.array([rng.gauss(0, 1), rng.gauss(0, 1.6), abs(rng.gauss(0, 1))])
        rounded = direction / np.linalg.norm(direction, 4)
        _leaf(mesh, rounded * (0.5, 1.85, 1.35), 0.19, rng)


MODELS = {
    "tree": Model(
        {"height": size(10, "xyz"), "foliage": share(1, step=0.5)}, _tree, ("Leaves", "Bark"), variants=3, waist=3.0
    ),
    "hedge": Model({"length": size(4, "y"), "width": size(1.3, "x"), "height": size(1.5, "z")}, _hedge, ("Leaves",), 2),
}
