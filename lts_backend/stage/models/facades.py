"""What a building's walls carry: windows, doors, balconies and shop fronts."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from .mesh import BLACK, DARK, WHITE, Builder, Coat, any_colour, coat, matte

TRIM = coat("Trim")
_CURTAINS = [matte(0.75, 0.73, 0.68), matte(0.5, 0.48, 0.44)]


@dataclass(frozen=True)
class Wall:
    """One outer wall, to draw on in its own coordinates: metres along, up and out."""

    mesh: Builder
    start: tuple[float, float]
    direction: tuple[float, float]
    length: float

    def at(self, along: float, up: float, out: float) -> tuple[float, float, float]:
        (x, y), (dx, dy) = self.start, self.direction
        return x + dx * along + dy * out, y + dy * along - dx * out, up

    def outline(self, centre: float, bottom: float, width: float, height: float, out: float) -> list[tuple[float, ...]]:
        left, right, top = centre - width / 2, centre + width / 2, bottom + height
        return [
            self.at(left, bottom, out),
            self.at(right, bottom, out),
            self.at(right, top, out),
            self.at(left, top, out),
        ]

    def panel(self, centre: float, bottom: float, width: float, height: float, out: float, paint: Coat) -> None:
        self.mesh.face(self.outline(centre, bottom, width, height, out), paint)

    def block(self, centre: float, bottom: float, width: float, height: float, out: float, paint: Coat) -> None:
        """A panel with sides, which show from along the street."""
        inner, outer = (self.outline(centre, bottom, width, height, each) for each in (0, out))
        self.mesh.sheet([[*inner, inner[0]], [*outer, outer[0]]], paint, smooth=False)
        self.mesh.face(outer, paint)

    def bays(self, spacing: float) -> list[float]:
        count = max(1, round(self.length / spacing))
        return [(bay + 0.5) * self.length / count for bay in range(count)]


class Glazing(NamedTuple):
    """What one building's windows share."""

    width: float
    height: float
    frame: Coat
    lights: int = 2  # side by side
    relief: float = 0.05  # how far the frame stands out
    arched: bool = False
    shutters: bool = False


def window(wall: Wall, centre: float, sill: float, style: Glazing, rng: Random) -> None:
    width, height, frame, lights, out = style[:5]
    (wall.block if out > 0.03 else wall.panel)(centre, sill - 0.12, width + 0.2, height + 0.22, out, frame)
    glass = coat("Glass", rng.uniform(0.25, 1.5))
    wall.panel(centre, sill, width, height, out + 0.008, glass)
    if style.arched:
        arch = [(-0.5, 0), (0.5, 0), (0.35, 0.4), (0, 0.65), (-0.35, 0.4)]
        wall.mesh.face([wall.at(centre + x * width, sill + height + z * width, out + 0.008) for x, z in arch], glass)
    elif rng.random() < 0.35:
        drawn = rng.uniform(0.3, 0.9) * height
        wall.panel(centre, sill + height - drawn, width, drawn, out + 0.013, rng.choice(_CURTAINS))
    for light in range(1, lights):
        wall.panel(centre + width * (light / lights - 0.5), sill, 0.06, height, out + 0.018, frame)
    wall.panel(centre, sill + height * 0.6, width, 0.06, out + 0.022, frame)
    for side in (-1, 1) if style.shutters else ():
        wall.panel(centre + side * (0.72 * width + 0.1), sill, 0.44 * width, height, 0.03, TRIM)


def door(wall: Wall, centre: float, frame: Coat, rng: Random) -> None:
    wall.block(centre, 0, 1.35, 2.55, 0.1, frame)
    wall.panel(centre, 0.1, 1.0, 2.1, 0.11, rng.choice([TRIM, BLACK, any_colour(rng)]))
    if rng.random() < 0.4:
        wall.block(centre, 2.55, 1.8, 0.15, 0.6, frame)


def balcony(wall: Wall, centre: float, floor: float, width: float, paint: Coat) -> None:
    wall.block(centre, floor, width, 0.15, 1.0, coat("Plaster", 0.8))
    rail = [wall.at(centre + x * width / 2, floor + 0.3, out) for x, out in ((-1, 0), (-1, 1), (1, 1), (1, 0))]
    wall.mesh.sheet([rail, [(x, y, z + 0.8) for x, y, z in rail]], paint, smooth=False)


def bay_window(wall: Wall, centre: float, height: float, style: Glazing, paint: Coat) -> None:
    wall.block(centre, 0, 2.2, height, 0.6, paint)
    wall.block(centre, height, 2.4, 0.15, 0.7, coat("Roof"))
    for sill in range(1, int(height), 3):
        wall.block(centre, sill, 2.24, 1.5, 0.62, coat("Glass", 0.7))
        for x in (-1.08, -0.4, 0.4, 1.08):
            wall.panel(centre + x, sill, 0.14, 1.5, 0.63, style.frame)


def shops(wall: Wall, rng: Random) -> None:
    centres = wall.bays(rng.uniform(4, 8))
    for centre in centres:
        _shop(wall, centre, wall.length / len(centres) - 0.3, rng)


def _shop(wall: Wall, middle: float, length: float, rng: Random) -> None:
    paint, fascia = rng.choice([TRIM, TRIM, BLACK, WHITE, any_colour(rng)]), rng.choice([TRIM, WHITE, any_colour(rng)])
    wall.panel(middle, 0, length, 2.7, 0.02, paint)
    wall.block(middle, 2.6, length, rng.uniform(0.55, 0.85), 0.22, fascia)
    wall.block(middle, 3.35, length + 0.1, 0.1, 0.34, paint)
    letter, ink = middle - length * rng.uniform(0.15, 0.35), BLACK if fascia is WHITE else WHITE
    while letter < middle + length * 0.3:
        wall.panel(letter, 2.74, rng.uniform(0.12, 0.26), rng.uniform(0.24, 0.38), 0.23, ink)
        letter += rng.choice([0.32, 0.32, 0.32, 0.6])
    panes = max(round(length / rng.uniform(1.3, 2.4)), 1)
    entrance, width = rng.randrange(panes), length / panes
    for pane in range(panes):
        centre, bottom = middle + (pane + 0.5) * width - length / 2, 0.05 if pane == entrance else 0.5
        glass = BLACK if pane == entrance else coat("Glass", rng.uniform(0.3, 1.1))
        wall.panel(centre, bottom, width - 0.15, 2.5 - bottom, 0.04, glass)
        wall.block(centre - width / 2, 0, 0.14 if pane else 0.3, 2.6, 0.1 if pane else 0.2, paint)
        for layer in range(rng.randrange(5) * (pane != entrance)):
            place = centre + rng.uniform(-0.3, 0.3) * width, rng.uniform(0.55, 1.5)
            wall.panel(*place, rng.uniform(0.2, 0.6), rng.uniform(0.3, 0.95), 0.05 + layer / 200, any_colour(rng, 0.6))
    if rng.random() < 0.25:
        slope = [(2.95, 0.24), (2.6, 1.2), (2.42, 1.2)]
        edges = [[wall.at(middle + side * length / 2, up, out) for up, out in slope] for side in (-1, 1)]
        wall.mesh.sheet(edges, rng.choice([TRIM, DARK, any_colour(rng)]), smooth=False)
