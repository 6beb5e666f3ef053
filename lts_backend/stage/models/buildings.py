"""Buildings of six styles. The origin is at the foot of the façade, which faces +Y."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from . import facades
from .facades import TRIM, Glazing, Wall
from .mesh import BLACK, DARK, GREY, WHITE, Builder, Coat, any_colour, coat, matte
from .model import Model, Number, Shape, Word, size

_STOREY = 3.1
_FOOTING = 0.3  # walls reach below a raised pavement
_BRICK, _PLASTER, _ROOF = coat("Wall"), coat("Plaster"), coat("Roof")


class Shell(NamedTuple):
    mesh: Builder
    width: float
    depth: float
    floors: int
    finish: Coat
    rng: Random

    @property
    def eaves(self) -> float:
        return self.floors * _STOREY + 0.4

    @property
    def front(self) -> Wall:
        return Wall(self.mesh, (self.width / 2, 0), (-1, 0), self.width)

    @property
    def flanks(self) -> list[Wall]:
        mesh, width, depth = self[:3]
        return [Wall(mesh, (width / 2, -depth), (0, 1), depth), Wall(mesh, (-width / 2, 0), (0, -1), depth)]

    def glaze(self, style: Glazing, spacing: float, first: int = 0, flank_spacing: float = 4.5) -> None:
        """Windows on every floor of the front from the `first`, and flat ones on the flanks."""
        for floor in range(self.floors):
            for centre in self.front.bays(spacing) if floor >= first else ():
                facades.window(self.front, centre, floor * _STOREY + 0.95, style, self.rng)
            for wall in self.flanks:
                for centre in wall.bays(flank_spacing):
                    facades.window(wall, centre, floor * _STOREY + 0.95, style._replace(relief=0.02), self.rng)

    def band(self, up: float, height: float, out: float, paint: Coat) -> None:
        self.front.block(self.width / 2, up, self.width, height, out, paint)


def _building(mesh: Builder, shape: Shape, rng: Random) -> None:
    finish = _BRICK if shape.style == "historic" else rng.choice([_BRICK, _BRICK, _PLASTER])
    shell = Shell(mesh, shape.width, shape.depth, shape.floors, finish, rng)
    mesh.box(
        (0, -shape.depth / 2, (shell.eaves - _FOOTING) / 2), (shape.width, shape.depth, shell.eaves + _FOOTING), finish
    )
    shell.band(-_FOOTING, rng.uniform(0.5, 0.9), 0.015, coat(finish[0], 0.7))
    _STYLES[shape.style](shell)


def _sash(rng: Random) -> Glazing:
    frame = rng.choice([WHITE, WHITE, WHITE, DARK, coat("Plaster", 0.9)])
    extent = rng.uniform(0.85, 1.35), rng.uniform(1.3, 1.85)
    return Glazing(*extent, frame, rng.choice([1, 2, 3]), rng.uniform(0.05, 0.14), shutters=rng.random() < 0.15)


def _old_town(shell: Shell) -> None:
    """What houses and shops share above the ground floor."""
    rng, front = shell.rng, shell.front
    for floor in range(1, shell.floors) if rng.random() < 0.5 else ():
        shell.band(floor * _STOREY + 0.45, 0.18, 0.12, rng.choice([_PLASTER, coat("Wall", 1.2)]))
    for along in (0.15, front.length - 0.15)[: rng.randrange(1, 3)]:
        front.block(along, 0, 0.1, shell.eaves, 0.16, BLACK)  # a drainpipe
    rng.choice([_pitched_roof, _pitched_roof, _gabled_roof, _flat_roof])(shell)


def _house(shell: Shell) -> None:
    rng, front, style = shell.rng, shell.front, _sash(shell.rng)
    spacing, bayed = rng.uniform(2.3, 3.0), rng.random() < 0.4
    shell.glaze(style, spacing, first=1)
    for bay, centre in enumerate(front.bays(spacing)):
        if bay % 3 == 1:
            facades.door(front, centre, style.frame, rng)
        elif bayed and bay % 3 == 0:
            facades.bay_window(front, centre, 3 * min(shell.floors, 2) - 0.1, style, _PLASTER)
        else:
            facades.window(front, centre, 0.95, style, rng)
    _old_town(shell)


def _shop(shell: Shell) -> None:
    shell.glaze(_sash(shell.rng), shell.rng.uniform(1.9, 2.9), first=1)
    facades.shops(shell.front, shell.rng)
    _old_town(shell)


def _office(shell: Shell) -> None:
    rng, spacing = shell.rng, shell.rng.choice([1.7, 2.5, 3.3])
    bay = shell.width / len(shell.front.bays(spacing))
    style = Glazing(bay - rng.choice([0.22, 0.7]), rng.uniform(1.4, 2.2), rng.choice([DARK, GREY, WHITE]), 2, 0.02)
    shell.glaze(style, spacing, first=(shops := rng.random() < 0.4), flank_spacing=max(spacing, 2.5))
    if shops:
        facades.shops(shell.front, rng)
    if rng.random() < 0.5:
        for centre in shell.front.bays(spacing)[1:]:
            shell.front.block(centre - bay / 2, 0, 0.3, shell.eaves, 0.3, _PLASTER)
    else:
        for floor in range(1, shell.floors):
            shell.band(floor * _STOREY + 0.1, 0.7, 0.2, _PLASTER)
    _flat_roof(shell)


def _flats(shell: Shell) -> None:
    rng, rail = shell.rng, shell.rng.choice([DARK, TRIM, _PLASTER])
    shell.glaze(Glazing(rng.uniform(1.3, 1.9), 1.4, WHITE, 2), 3.2)
    for floor in range(1, shell.floors):
        for centre in shell.front.bays(3.2)[::2]:
            facades.balcony(shell.front, centre, floor * _STOREY, 2.6, rail)
    rng.choice([_pitched_roof, _flat_roof])(shell)


def _historic(shell: Shell) -> None:
    """Buttresses, tall windows, battlements and turrets, as on a church or a college."""
    mesh, width, _, floors, _, rng = shell
    front, eaves, centres = shell.front, shell.eaves, shell.front.bays(rng.uniform(2.6, 4))
    tiers = max(floors // 2, 1)
    style = Glazing(1.3, min(eaves / tiers * 0.45, 4), coat("Wall", 1.15), 3, 0.02, arched=True)
    for tier in range(tiers):
        shell.band((tier + 1) * eaves / tiers - 0.3, 0.25, 0.2, coat("Wall", 0.8))
        for wall in (front, *shell.flanks):
            for centre in centres if wall is front else wall.bays(3.5):
                facades.window(wall, centre, (tier + 0.25) * eaves / tiers, style, rng)
    for along in (centre - width / len(centres) / 2 + 0.3 for centre in centres):
        front.block(along, 0, 0.55, eaves * 0.55, 0.6, coat("Wall", 0.9))
        front.block(along, 0, 0.45, eaves, 0.3, coat("Wall", 1.05))
        mesh.tube(front.at(along, eaves, 0), front.at(along, eaves + 2, 0), 0.28, _BRICK, taper=0.1, sides=4)
    for along in front.bays(1.2):
        mesh.box(front.at(along, eaves + 0.3, -0.2), (0.7, 0.4, 0.6), _BRICK)
    if rng.random() < 0.5:
        x, top = rng.choice([-1, 1]) * (width / 2 - 1.6), eaves + rng.uniform(2, 7)
        mesh.tube((x, -1.6, 0), (x, -1.6, top), 1.5, _BRICK, sides=8)
        mesh.tube((x, -1.6, top), (x, -1.6, top + rng.uniform(2, 7)), 1.55, rng.choice([_ROOF, _BRICK]), taper=0.02)
    _pitched_roof(shell)


def _shed(shell: Shell) -> None:
    """A warehouse or a superstore."""
    rng, front, cladding = shell.rng, shell.front, shell.rng.choice([_PLASTER, GREY, WHITE, TRIM])
    for wall in (front, *shell.flanks):
        wall.panel(wall.length / 2, 2.6, wall.length, shell.eaves - 2.6, 0.02, cladding)
        for along in wall.bays(1.5):
            wall.panel(along, 2.6, 0.07, shell.eaves - 2.6, 0.03, DARK)
    for centre in front.bays(4):
        front.panel(centre, 0, 3.4, 2.5, 0.03, rng.choice([coat("Glass", 0.6), coat("Glass"), GREY]))
        front.block(centre - 1.8, 0, 0.25, 2.6, 0.25, cladding)
    shell.band(2.6, 0.5, rng.uniform(0.2, 1.5), rng.choice([TRIM, WHITE, any_colour(rng)]))
    _flat_roof(shell)


def _flat_roof(shell: Shell) -> None:
    mesh, width, depth, _, finish, rng = shell
    mesh.box((0, -depth / 2, shell.eaves + 0.15), (width, depth + 0.5, 0.3), coat("Roof", 1.4))
    shell.band(shell.eaves - 0.3, 0.3, 0.15, rng.choice([finish, _PLASTER]))
    for _ in range(rng.randrange(1, 4)):
        centre = rng.uniform(-0.3, 0.3) * width, -depth * rng.uniform(0.25, 0.7), shell.eaves + 0.8
        mesh.box(centre, (width * rng.uniform(0.1, 0.35), depth / 4, rng.uniform(1, 2.4)), rng.choice([_ROOF, finish]))


def _pitched_roof(shell: Shell) -> None:
    mesh, width, depth, _, finish, rng = shell
    eaves, ridge = shell.eaves, shell.eaves + rng.uniform(2, 4.2)
    gables = [[(x, 0.3, eaves), (x, -depth / 2, ridge), (x, -depth - 0.3, eaves)] for x in (-width / 2, width / 2)]
    mesh.sheet(gables, _ROOF, smooth=False)
    shell.band(eaves - 0.14, 0.16, 0.32, rng.choice([WHITE, DARK]))
    for gable in gables:
        mesh.face(gable, finish)
        if rng.random() < 0.7:
            _chimney(shell, gable[0][0] * (1 - 1 / width), ridge)
    for along in shell.front.bays(3.5) if rng.random() < 0.4 else ():
        mesh.box(shell.front.at(along, eaves + 0.85, -1.7), (1.3, 2.4, 1.3), WHITE)
        mesh.box(shell.front.at(along, eaves + 1.55, -1.7), (1.5, 2.6, 0.12), _ROOF)
        shell.front.panel(along, eaves + 0.5, 1, 0.85, -0.49, coat("Glass", 0.6))


def _gabled_roof(shell: Shell) -> None:
    """Gables that face the street."""
    mesh, width, depth, _, finish, rng = shell
    centres, eaves = shell.front.bays(rng.uniform(5, 10)), shell.eaves
    half, ridge = width / len(centres) / 2, eaves + rng.uniform(2, 3.8)
    for along in centres:
        outline = [(along - half, eaves), (along, ridge), (along + half, eaves)]
        mesh.sheet([[shell.front.at(*each, out) for each in outline] for out in (0.35, -depth)], _ROOF, smooth=False)
        for out in (0, -depth):
            mesh.face([shell.front.at(*each, out) for each in outline], finish)
        facades.window(shell.front, along, eaves + 0.2, Glazing(0.7, 0.9, WHITE), rng)
    _chimney(shell, rng.uniform(-0.3, 0.3) * width, ridge - 0.7)


def _chimney(shell: Shell, x: float, ridge: float) -> None:
    shell.mesh.box((x, -shell.depth / 2, ridge - 0.4), (0.7, 1.3, 3.2), _BRICK)
    for y in (-0.4, 0, 0.4):
        shell.mesh.box((x, y - shell.depth / 2, ridge + 1.4), (0.22, 0.22, 0.5), matte(0.6, 0.4, 0.3))


_STYLES: dict[str, Callable[[Shell], None]] = {
    "house": _house,
    "shop": _shop,
    "office": _office,
    "flats": _flats,
    "historic": _historic,
    "shed": _shed,
}
MODELS = {
    "building": Model(
        {
            "width": size(10, "x", step=5),
            "depth": size(10, "y"),
            "floors": Number(2, 1, 40, whole=True),
            "style": Word(tuple(_STYLES)),
        },
        _building,
        ("Wall", "Plaster", "Roof", "Trim", "Glass"),
        variants=4,
        waist=2.3,
    )
}
