"""Plain shapes, standing on their origin."""

from random import Random

from .mesh import Builder, coat
from .model import Model, Shape, Word, size
from .path import Path

_FLAT = {"width": size(1, "x"), "length": size(1, "y")}
_SOLID = {**_FLAT, "height": size(1, "z")}
_SQUARE = [(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)]


def _plane(mesh: Builder, shape: Shape, rng: Random) -> None:
    mesh.face(_SQUARE, coat("Surface"))


def _leaf(mesh: Builder, shape: Shape, rng: Random) -> None:
    mesh.face(_SQUARE, coat("Cutout"))


def _ground(mesh: Builder, shape: Shape, rng: Random) -> None:
    mesh.face([(x * 2000, y * 2000, 0) for x, y, _ in _SQUARE], coat("Ground"))


def _table(mesh: Builder, shape: Shape, rng: Random) -> None:
    mesh.face(_SQUARE, coat(shape.style.capitalize()))


def _box(mesh: Builder, shape: Shape, rng: Random) -> None:
    mesh.box((0, 0, 0.5), (1, 1, 1), coat("Surface"))


def _sphere(mesh: Builder, shape: Shape, rng: Random) -> None:
    mesh.ball((0, 0, 0.5), (0.5, 0.5, 0.5), coat("Surface"), sides=32)


def _cylinder(mesh: Builder, shape: Shape, rng: Random) -> None:
    mesh.tube((0, 0, 0), (0, 0, 1), 0.5, coat("Surface"), sides=32, caps=True)


def _lengthwise(shape: Shape) -> dict[str, Path]:
    return {"main": Path(0, shape.length, -shape.width / 2, shape.width / 2, origin=(0, -shape.length / 2))}


MODELS = {
    "plane": Model(_FLAT, _plane, ("Surface",), paths=_lengthwise),
    "leaf": Model(_FLAT, _leaf, ("Cutout",)),
    "ground": Model({}, _ground, ("Ground",)),
    "table": Model({**_FLAT, "style": Word(("timber", "stone", "tiles"))}, _table, ("Timber", "Stone", "Tiles")),
    "box": Model(_SOLID, _box, ("Surface",)),
    "sphere": Model(_SOLID, _sphere, ("Surface",)),
    "cylinder": Model(_SOLID, _cylinder, ("Surface",)),
}
