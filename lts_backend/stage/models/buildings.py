"""Houses, shops and office blocks. The origin is at the foot of the façade, which faces +Y."""

from colorsys import hsv_to_rgb
from dataclasses import dataclass
from random import Random

from .mesh import DARK, GREY, WHITE, Builder, Coat, coat, matte
from .model import Model, Number, Shape, Word, size

_STOREY = 3.1
_FOOTING = 0.3  # walls reach below a raised pavement
_WALL, _TRIM = coat("Wall"), coat("Trim")


@dataclass(frozen=True)
class _Wall:
    """One outer wall, to draw on in its own coordinates: metres along, up and out."""

    mesh: Builder
    start: tuple[float, float]
    direction: tuple[float, float]
    length: float

    def panel(self, centre: float, bottom: float, width: float, height: float, out: float, paint: Coat) -> None:
        (x, y), (dx, dy) = self.start, self.direction
        left, right, top = centre - width / 2, centre + width / 2, bottom + height
        corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
        self.mesh.face([(x + dx * along + dy * out, y + dy * along - dx * out, up) for along, up in corners], paint)

    def bays(self, spacing: float) -> list[float]:
        count = max(1, round(self.length / spacing))
        return [(bay + 0.5) * self.length / count for bay in range(count)]


def _building(mesh: Builder, shape: Shape, rng: Random) -> None:
    width, depth, eaves = shape.width, shape.depth, shape.floors * _STOREY + 0.4
    mesh.box((0, -depth / 2, (eaves - _FOOTING) / 2), (width, depth, eaves + _FOOTING), _WALL)
    front = _Wall(mesh, (width / 2, 0), (-1, 0), width)
    flanks = [_Wall(mesh, (width / 2, -depth), (0, 1), depth), _Wall(mesh, (-width / 2, 0), (0, -1), depth)]
    office = shape.style == "office"
    window = (2.2, 1.9) if office else (rng.uniform(0.9, 1.4), rng.uniform(1.3, 1.8))
    spacing, frame = (
        2.5 if office else rng.uniform(2.1, 3.0),
        rng.choice([DARK, GREY] if office else [WHITE] * 3 + [DARK]),
    )
    for floor in range(shape.floors):
        for wall in [front, *flanks]:
            if floor == 0 and wall is front and shape.style == "shop":
                _shop_front(front, rng)
                continue
            for bay, centre in enumerate(wall.bays(spacing if wall is front or office else 4.5)):
                if floor == 0 and wall is front and bay % 3 == 1:
                    wall.panel(centre, 0, 1.3, 2.45, 0.02, frame)
                    wall.panel(centre, 0, 1.0, 2.15, 0.04, _TRIM)
                else:
                    _window(wall, centre, floor * _STOREY + 0.95, window, frame, rng)
        if rng.random() < 0.5:
            mesh.box((0, 0.04, (floor + 1) * _STOREY + 0.25), (width, 0.12, 0.18), coat("Wall", 1.2))
    front.panel(0.2, 0, 0.1, eaves, 0.07, DARK)  # a drainpipe
    if office or rng.random() < 0.25:
        mesh.box((0, -depth / 2, eaves + 0.15), (width, depth + 0.3, 0.3), coat("Roof", 1.4))
        mesh.box((rng.uniform(-0.2, 0.2) * width, -depth / 2, eaves + 1), (width / 3, depth / 3, 1.6), coat("Roof"))
    else:
        _pitched_roof(mesh, width, depth, eaves, rng)


def _window(wall: _Wall, centre: float, sill: float, extent: tuple[float, float], frame: Coat, rng: Random) -> None:
    width, height = extent
    wall.panel(centre, sill - 0.12, width + 0.2, height + 0.22, 0.02, frame)
    wall.panel(centre, sill, width, height, 0.035, coat("Glass", rng.uniform(0.5, 1.5)))
    wall.panel(centre, sill, 0.06, height, 0.05, frame)
    wall.panel(centre, sill + height * 0.6, width, 0.06, 0.055, frame)


def _shop_front(wall: _Wall, rng: Random) -> None:
    middle, length = wall.length / 2, wall.length
    wall.panel(middle, 0, length - 0.4, 2.7, 0.02, _TRIM)
    wall.mesh.box((0, 0.1, 2.95), (length - 0.3, 0.24, 0.65), _TRIM)
    letter = middle - length * 0.25
    while letter < middle + length * 0.25:
        wall.panel(letter, 2.78, rng.uniform(0.12, 0.28), rng.uniform(0.24, 0.38), 0.24, WHITE)
        letter += rng.choice([0.34, 0.34, 0.34, 0.65])
    for bay, centre in enumerate(wall.bays(2.1)):
        bottom = 0.1 if bay % 3 == 1 else 0.55
        wall.panel(centre, bottom, 1.7, 2.5 - bottom, 0.04, coat("Glass", rng.uniform(0.5, 1.2)))
        for layer in range(rng.randrange(3)):
            poster = matte(*hsv_to_rgb(rng.random(), rng.uniform(0, 0.7), rng.uniform(0.5, 0.9)))
            wall.panel(centre + rng.uniform(-0.5, 0.5), rng.uniform(0.7, 1.5), 0.5, 0.7, 0.05 + layer / 100, poster)


def _pitched_roof(mesh: Builder, width: float, depth: float, eaves: float, rng: Random) -> None:
    ridge = eaves + rng.uniform(2, 3.6)
    gables = [[(x, 0.25, eaves), (x, -depth / 2, ridge), (x, -depth - 0.25, eaves)] for x in (-width / 2, width / 2)]
    mesh.sheet(gables, coat("Roof"), smooth=False)
    mesh.box((0, 0.12, eaves - 0.05), (width, 0.3, 0.14), rng.choice([WHITE, DARK]))
    for gable in gables:
        mesh.face(gable, _WALL)
        if rng.random() < 0.7:
            x = gable[0][0] * (1 - 1 / width)
            mesh.box((x, -depth / 2, ridge + 0.1), (0.7, 1.3, 2), _WALL)
            for y in (-0.3, 0.3):
                mesh.box((x, y - depth / 2, ridge + 1.3), (0.22, 0.22, 0.5), matte(0.6, 0.36, 0.25))


MODELS = {
    "building": Model(
        {
            "width": size(10, "x", step=5),
            "depth": size(10, "y"),
            "floors": Number(2, 1, 40, whole=True),
            "style": Word(("house", "shop", "office")),
        },
        _building,
        ("Wall", "Roof", "Trim", "Glass"),
        variants=4,
    )
}
