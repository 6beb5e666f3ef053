"""The strip of ground that a model offers to children placed along it."""

from dataclasses import dataclass, replace
from math import cos, sin


@dataclass(frozen=True)
class Path:
    """A straight or circular strip in its owner's frame. Lateral positions are metres right of the centre line."""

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

    def pose(self, distance: float, lateral: float) -> tuple[float, float, float]:
        """X, Y and heading."""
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

    def mirrored(self) -> "Path":
        return replace(self, side=-self.side)

    def openings_beside(self, lateral: float) -> list[tuple[float, float]]:
        return [(start, end) for side, start, end in self.openings if side * self.side * lateral > 0]
