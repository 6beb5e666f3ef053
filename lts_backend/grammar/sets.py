"""A hand-built set as the sampler knows it: surfaces to rest on, and triangles to keep clear of."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ..errors import SamplingError, unknown
from .model_files import survey_set
from .solids import Prism

_TOUCH = 1e-4  # metres
_PROBES = np.array(list(product((-1, 0, 1), repeat=2)))
_AROUND = ((2, 1), (0, 1), (0, -1), (1, 1), (1, -1))  # axis and sign; a thing that stands on the floor needs no bottom


class Triangles(NamedTuple):
    corners: np.ndarray  # (N, 3, 3)
    owners: np.ndarray
    lows: np.ndarray
    highs: np.ndarray

    def taken(self, rows: np.ndarray) -> "Triangles":
        return Triangles(*(each[rows] for each in self))

    def within(self, low: np.ndarray, high: np.ndarray) -> "Triangles":
        return self.taken(((self.lows <= high) & (self.highs >= low)).all(axis=1))

    def crossed(self, point: np.ndarray, axis: int) -> tuple[np.ndarray, np.ndarray]:
        """Where a line through `point` along an axis meets them, and the owner of each such place."""
        across, reach = [each for each in range(3) if each != axis], np.where(np.arange(3) == axis, np.inf, 0)
        near = self.within(point - reach, point + reach)
        flat = near.corners[..., across] - point[across]
        ahead, beyond = np.roll(flat, -1, axis=1), np.roll(flat, -2, axis=1)
        weights = ahead[..., 0] * beyond[..., 1] - ahead[..., 1] * beyond[..., 0]
        total = weights.sum(axis=1)
        hit = (weights * total[:, None] >= -1e-9 * total[:, None] ** 2).all(axis=1) & (total != 0)
        return (weights[hit] * near.corners[hit, :, axis]).sum(axis=1) / total[hit], near.owners[hit]


class Scenery:
    def __init__(self, path: str, without: tuple[str, ...]) -> None:
        found = survey_set(path)
        self._lineages, corners = found.lineages, found.triangles
        owners = np.repeat(np.arange(len(found.counts)), found.counts)
        kept = np.array([set(without).isdisjoint(each) for each in self._lineages], dtype=bool)
        self._all = Triangles(corners, owners, corners.min(axis=1), corners.max(axis=1)).taken(kept[owners])
        self._named: dict[str, Triangles] = {}

    def named(self, name: str) -> Triangles:
        """An object, with its children."""
        if name not in self._named:
            theirs = np.array([name in each for each in self._lineages], dtype=bool)
            if not (rows := theirs[self._all.owners]).any():
                left = {each for owner in np.unique(self._all.owners) for each in self._lineages[owner]}
                raise SamplingError(unknown("object of the set", name, left))
            self._named[name] = self._all.taken(rows)
        return self._named[name]

    def bounds(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.named(name).lows.min(axis=0), self.named(name).highs.max(axis=0)

    def height(self, name: str, prism: Prism, eye: np.ndarray) -> float | None:
        """Of an object's highest point under a footprint, or None where that overhangs.

        Its top is the highest face below the camera, so that a room's is its floor.
        """
        axes = np.array([(prism.cos, prism.sin), (-prism.sin, prism.cos)])
        probes = (prism.x, prism.y) + _PROBES * (prism.half_width, prism.half_length) @ axes
        near = self.named(name).within(np.append(probes.min(axis=0), -np.inf), np.append(probes.max(axis=0), np.inf))
        tops = []
        for probe in probes:
            if not len(hits := near.crossed(np.append(probe, 0), 2)[0]):
                return None
            tops.append(hits[hits < eye[2]].max() if (hits < eye[2]).any() else hits.max())
        points = near.corners.reshape(-1, 3)
        inside = (np.abs((points[:, :2] - (prism.x, prism.y)) @ axes.T) <= (prism.half_width, prism.half_length)).all(1)
        bumps = points[inside & (points[:, 2] < max(tops) + (prism.top - prism.bottom) / 4), 2]
        return float(bumps.max(initial=max(tops)))

    def beneath(self, point: np.ndarray) -> str | None:
        """The object that a point is on or above."""
        heights, owners = self._all.crossed(point, 2)
        below = heights <= point[2]
        return self._lineages[owners[below][heights[below].argmax()]][0] if below.any() else None

    def blocks(self, prism: Prism, eye: np.ndarray) -> bool:
        centre = np.array([prism.x, prism.y, (prism.bottom + prism.top) / 2])
        half = np.array([prism.half_width, prism.half_length, (prism.top - prism.bottom) / 2]) - _TOUCH
        reach = np.array([prism.reach(1, 0), prism.reach(0, 1), half[2]])
        turn = np.array([(prism.cos, prism.sin, 0), (-prism.sin, prism.cos, 0), (0, 0, 1)])
        near = self._all.within(centre - reach, centre + reach)
        if _meet_box((near.corners - centre) @ turn.T, half).any():
            return True
        # What also encloses the camera is a room, and not an obstacle.
        return bool((enclosing := self._enclosing(centre)) and enclosing - self._enclosing(eye))

    def _enclosing(self, point: np.ndarray) -> set[int]:
        owners = set(range(len(self._lineages)))
        for axis, sign in _AROUND:
            if owners:
                places, theirs = self._all.crossed(point, axis)
                owners &= set(theirs[(places - point[axis]) * sign > 0].tolist())
        return owners


@lru_cache(maxsize=8)
def _scenery(path: str, without: tuple[str, ...], survey: int) -> Scenery:
    return Scenery(path, without)


def scenery_of(attributes: dict) -> Scenery:
    """From a set's node."""
    path = attributes["file"]
    return _scenery(path, tuple(attributes.get("without", ())), survey_set(path).number)


def _meet_box(corners: np.ndarray, half: np.ndarray) -> np.ndarray:
    """Which triangles meet a box round the origin: those that none of 13 axes separates from it."""
    edges, sides = np.roll(corners, 1, axis=1) - corners, np.broadcast_to(np.eye(3), corners.shape)
    crossed = np.cross(edges[:, :, None], sides[:, None]).reshape(-1, 9, 3)
    axes = np.concatenate([sides, np.cross(edges[:, :1], edges[:, 1:2]), crossed], axis=1)
    along, reach = axes @ corners.swapaxes(1, 2), np.abs(axes) @ half
    return ((along.min(axis=2) <= reach) & (along.max(axis=2) >= -reach)).all(axis=1)
