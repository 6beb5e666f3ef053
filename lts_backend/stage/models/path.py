"""The strip of ground that a model offers to children placed along it."""

from bisect import bisect
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate, pairwise, starmap
from math import atan2, cos, dist, sin

Points = tuple[tuple[float, ...], ...]


@lru_cache(maxsize=256)
def distances_along(points: Points) -> list[float]:
    return list(accumulate(starmap(dist, pairwise(points)), initial=0.0))


@dataclass(frozen=True)
class Path:
    """A strip in its owner's frame: straight, circular or through points. Lateral positions are metres to the right."""

    start: float
    end: float
    inner: float
    outer: float
    curvature: float = 0.0  # radians a metre, turning left
    height: float = 0.0
    origin: tuple[float, float] = (0.0, 0.0)
    heading: float = 0.0  # radians left of +Y, at distance 0
    side: int = 1  # -1 mirrors lateral positions and turns children round
    lanes: tuple[float, ...] = ()  # lateral centres of the forward lanes; the oncoming ones mirror them
    openings: tuple[tuple[int, float, float], ...] = ()  # side, start and end of each stretch kept clear
    points: Points = field(default=(), repr=False)  # of its centre line, in place of an origin and a curvature

    def pose(self, distance: float, lateral: float) -> tuple[float, float, float]:
        """X, Y and heading."""
        if self.points:
            # Measured across its corners, so that what lies beside it does not jump at each.
            reach = self.end / len(self.points) / 2
            behind, (x, y, _), ahead = (self._on_line(distance + step) for step in (-reach, 0, reach))
            heading = atan2(behind[0] - ahead[0], ahead[1] - behind[1])
            return x + lateral * self.side * cos(heading), y + lateral * self.side * sin(heading), heading
        turn = self.curvature * distance
        chord = 2 * sin(turn / 2) / self.curvature if abs(turn) > 1e-9 else distance
        midway, heading, right = self.heading + turn / 2, self.heading + turn, lateral * self.side
        return (
            self.origin[0] - chord * sin(midway) + right * cos(heading),
            self.origin[1] + chord * cos(midway) + right * sin(heading),
            heading,
        )

    def point(self, distance: float, lateral: float, height: float, ahead: float = 0) -> tuple[float, float, float]:
        """`ahead` moves along the tangent, which keeps the edges of a side street parallel on a bend."""
        x, y, heading = self.pose(distance, lateral)
        return x - ahead * sin(heading), y + ahead * cos(heading), height

    def section(self, distance: float, profile: list[tuple[float, float]]) -> list[tuple[float, float, float]]:
        """The `point` of each lateral position and height."""
        x, y, heading = self.pose(distance, 0)
        across, ahead = self.side * cos(heading), self.side * sin(heading)
        return [(x + lateral * across, y + lateral * ahead, height) for lateral, height in profile]

    def height_at(self, distance: float) -> float:
        return self._on_line(distance)[2] if self.points else self.height

    def _on_line(self, distance: float) -> list[float]:
        marks = distances_along(self.points)
        after = min(max(bisect(marks, distance), 1), len(marks) - 1)
        start, end = self.points[after - 1 : after + 1]
        share = (distance - marks[after - 1]) / (marks[after] - marks[after - 1])
        return [first + share * (last - first) for first, last in zip(start, end, strict=True)]

    def mirrored(self) -> "Path":
        return replace(self, side=-self.side)

    def openings_beside(self, lateral: float) -> list[tuple[float, float]]:
        return [(start, end) for side, start, end in self.openings if side * self.side * lateral > 0]
