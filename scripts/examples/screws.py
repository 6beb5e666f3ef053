"""Writes four kinds of screw as STL files in millimetres, as a CAD program would: python screws.py FOLDER."""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

_SIDES, _RINGS_A_TURN = 20, 6
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


class Screw(NamedTuple):
    length: float
    core: float  # radius of the shank
    thread: float  # height of the thread above it
    pitch: float
    threaded: float  # share of the length, from the tip
    tip: float  # length of the point
    head: float  # radius
    neck: float  # length of the cone under the head


SCREWS = {
    "black_screw": Screw(35, 1.35, 0.6, 1.8, 0.85, 6, 3.7, 4),
    "long_screw": Screw(57, 1.35, 0.45, 2.8, 0.6, 7, 3.2, 4),
    "medium_screw": Screw(43, 1.45, 0.55, 4.2, 0.8, 6, 3.2, 4),
    "short_screw": Screw(29, 4.0, 2.0, 4.6, 0.88, 20, 7.0, 1.5),  # a self-drilling wall anchor
}


def surface(screw: Screw) -> np.ndarray:
    """(rings, sides, 3) points, from the tip along +X to the middle of the head's recess."""
    along = np.linspace(0, screw.length, round(screw.length / screw.pitch * _RINGS_A_TURN))[:, None]
    turn = np.linspace(0, 1, _SIDES + 1)
    ridge = (np.abs((along / screw.pitch + turn) % 1 - 0.5) * 4 - 1).clip(min=0)
    shank = (screw.core + screw.thread * ridge * (along < screw.threaded * screw.length)) * (along / screw.tip).clip(
        max=1
    ) ** 0.7
    cone = screw.head * ((along - screw.length + 0.8) / screw.neck + 1).clip(max=1)
    radii = np.vstack([np.maximum(shank, cone), np.full((2, _SIDES + 1), [[0.45 * screw.head], [0]])])
    along = np.vstack([along, [[screw.length], [screw.length - 2]]]) + 0 * turn
    return np.dstack([along, radii * np.cos(2 * np.pi * turn), radii * np.sin(2 * np.pi * turn)])


def stl(points: np.ndarray) -> bytes:
    a, b, c, d = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    corners = np.stack([np.stack(each, axis=-2) for each in ((a, b, c), (a, c, d))]).reshape(-1, 3, 3)
    facets = np.zeros(len(corners), _FACET)
    facets["corners"] = corners
    return bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes()


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, screw in SCREWS.items():
        (folder / f"{name}.stl").write_bytes(stl(surface(screw)))
