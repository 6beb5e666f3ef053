"""Street furniture: posts, lamps, signs, traffic lights and fences. Faces and arms point to +Y."""

from random import Random

from .mesh import BLACK, DARK, GREY, WHITE, Builder, Coat, coat, matte
from .model import Model, Shape, Word, size

_METAL = coat("Metal")
_RED, _BLUE, _GREEN, _AMBER = (
    matte(0.78, 0.08, 0.08),
    matte(0.08, 0.25, 0.7),
    matte(0.05, 0.42, 0.25),
    matte(1, 0.75, 0.1),
)


def _post(mesh: Builder, shape: Shape, rng: Random) -> None:
    mesh.tube((0, 0, 0), (0, 0, shape.height), shape.thickness / 2, _METAL, sides=8, caps=True)


def _street_lamp(mesh: Builder, shape: Shape, rng: Random) -> None:
    reach = rng.uniform(0.5, 1.8)
    mesh.tube((0, 0, 0), (0, 0, 1.2), 0.12, _METAL, caps=True)
    mesh.tube((0, 0, 1.2), (0, 0, 7.6), 0.085, _METAL, taper=0.65)
    mesh.tube((0, 0, 7.6), (0, reach, 7.9), 0.05, _METAL)
    mesh.ball((0, reach + 0.3, 7.9), (0.16, 0.42, 0.1), GREY, sides=6)


def _sign(mesh: Builder, shape: Shape, rng: Random) -> None:
    def plate(radius: float, layer: int, paint: Coat, sides: int) -> None:
        y = layer * 0.006
        if sides == 3:
            mesh.face([(-radius * 1.2, y, 0.23 - radius * 0.66), (radius * 1.2, y, 0.23 - radius * 0.66),
                       (0, y, 0.23 + radius * 1.34)], paint)  # fmt: skip
        else:
            mesh.tube((0, y, 0.35), (0, y + 0.004, 0.35), radius, paint, sides=sides, caps=True)

    if shape.style == "board":
        width, ground = rng.uniform(0.5, 1.3), rng.choice([_BLUE, _GREEN, WHITE, _AMBER])
        mesh.box((0, 0, 0.35), (width, 0.02, 0.7), GREY)
        mesh.box((0, 0.012, 0.35), (width - 0.04, 0.01, 0.66), ground)
        for row in (0.17, 0.35, 0.53):
            ink = WHITE if ground in (_BLUE, _GREEN) else BLACK
            mesh.box((0, 0.02, row), (width * rng.uniform(0.4, 0.8), 0.01, 0.08), ink)
        return
    sides = 3 if shape.style == "triangle" else 16
    rim, ground, ink = (_RED, WHITE, BLACK) if sides == 3 else rng.choice(
        [(_RED, WHITE, BLACK), (WHITE, _BLUE, WHITE), (_RED, _RED, WHITE)]
    )  # fmt: skip
    for layer, (radius, paint) in enumerate([(0.35, GREY), (0.35, rim), (0.31 if rim is WHITE else 0.25, ground)]):
        plate(radius, layer, paint, sides)
    symbol = (0.07, 0.01, 0.26) if sides == 3 or ground is _BLUE else (0.34, 0.01, 0.11)
    mesh.box((0, 0.02, 0.28 if sides == 3 else 0.35), symbol, ink)


def _traffic_light(mesh: Builder, shape: Shape, rng: Random) -> None:
    mesh.box((0, 0, 0.52), (0.32, 0.24, 1.0), BLACK)
    mesh.box((0, -0.02, 0.55), (0.5, 0.02, 1.1), rng.choice([BLACK, DARK, WHITE]))
    lit = rng.randrange(3)
    for index, colour in enumerate([(0.1, 1.0, 0.6), (1.0, 0.7, 0.1), (1.0, 0.12, 0.08)]):
        paint: Coat = ("Light", colour) if index == lit else DARK
        mesh.tube((0, 0.1, 0.2 + index * 0.32), (0, 0.14, 0.2 + index * 0.32), 0.11, paint, sides=8, caps=True)


def _fence(mesh: Builder, shape: Shape, rng: Random) -> None:
    """One panel, running along Y."""
    if shape.style == "wall":
        mesh.box((0, 0, 0.45), (0.25, 3, 1.3), coat("Wall"))
        mesh.box((0, 0, 1.15), (0.33, 3, 0.1), coat("Wall", 1.2))
        return
    paint, slat = (_METAL, 0.03) if shape.style == "railing" else (coat("Wood"), rng.choice([0.08, 0.125]))
    for y in (-1.46, 1.46):
        mesh.box((0, y, 0.5), (0.08, 0.08, 1.4), paint)
    for z in (0.15, 1.08):
        mesh.box((0, 0, z), (0.05, 2.9, 0.05), paint)
    for index in range(21):
        mesh.box((0, (index - 10) * 0.135, 0.62), (0.025, slat, 1.1), paint)


MODELS = {
    "post": Model({"height": size(2.5, "z"), "thickness": size(0.09, "xy")}, _post, ("Metal",)),
    "street_lamp": Model({"height": size(8, "z")}, _street_lamp, ("Metal",), variants=2, waist=7.0),
    "sign": Model({"size": size(0.7, "xyz"), "style": Word(("round", "triangle", "board"))}, _sign, variants=5),
    "traffic_light": Model({}, _traffic_light, variants=4),
    "fence": Model(
        {"length": size(3, "y"), "height": size(1.2, "z"), "style": Word(("railing", "boards", "wall"))},
        _fence,
        ("Metal", "Wood", "Wall"),
        variants=2,
    ),
}
