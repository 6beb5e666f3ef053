"""Road signs, advertising boards and traffic lights. Their faces point to +Y."""

from random import Random

from .mesh import BLACK, DARK, GREY, WHITE, Builder, Coat, any_colour, matte
from .model import Model, Shape, Word, size

_RED, _BLUE, _GREEN, _AMBER = (
    matte(0.78, 0.08, 0.08),
    matte(0.08, 0.25, 0.7),
    matte(0.05, 0.42, 0.25),
    matte(1, 0.75, 0.1),
)
_LAMPS = (0.1, 1.0, 0.6), (1.0, 0.7, 0.1), (1.0, 0.12, 0.08)


def _plate(mesh: Builder, radius: float, layer: int, paint: Coat, sides: int) -> None:
    y, foot = layer * 0.006, 0.23 - radius * 0.66
    if sides == 3:
        mesh.face([(-radius * 1.2, y, foot), (radius * 1.2, y, foot), (0, y, foot + 2 * radius)], paint)
    else:
        mesh.tube((0, y, 0.35), (0, y + 0.004, 0.35), radius, paint, sides=sides, caps=True)


def _symbol(mesh: Builder, sides: int, rng: Random) -> None:
    schemes = [(_RED, WHITE, BLACK), (WHITE, _BLUE, WHITE), (_RED, _RED, WHITE), (BLACK, _AMBER, BLACK)]
    rim, ground, ink = schemes[0] if sides == 3 else rng.choice(schemes)
    for layer, (radius, paint) in enumerate([(0.35, GREY), (0.35, rim), (0.25 if rim is _RED else 0.31, ground)]):
        _plate(mesh, radius, layer, paint, sides)
    symbol = (0.07, 0.01, 0.26) if sides == 3 or ground is _BLUE else (0.34, 0.01, 0.11)
    mesh.box((0, 0.02, 0.28 if sides == 3 else 0.35), symbol, ink)


def _lettered(mesh: Builder, width: float, rows: int, ground: Coat, both_sides: bool, rng: Random) -> None:
    """A board 0.7 high, with rows of words or a picture."""
    mesh.box((0, 0, 0.35), (width, 0.02, 0.7), rng.choice([GREY, WHITE, DARK]))
    ahead, thickness = (0, 0.03) if both_sides else (0.012, 0.01)
    mesh.box((0, ahead, 0.35), (width - 0.03, thickness, 0.67), ground)
    ink, pitch = WHITE if sum(ground[1]) < 1.6 else rng.choice([BLACK, BLACK, _RED, _BLUE]), 0.6 / rows
    if pictured := rows // 2 * (both_sides and rng.random() < 0.5):
        mesh.box(
            (0, ahead, 0.05 + pictured * pitch / 2), (width * 0.8, thickness + 0.01, pictured * pitch), any_colour(rng)
        )
    for row in range(pictured, rows):
        x = -(reach := width * rng.uniform(0.25, 0.42))
        while x < reach:
            word = min(pitch * rng.uniform(0.4, 1.6 if rows > 2 else 0.5), width * 0.45 - x)
            mesh.box((x + word / 2, ahead, 0.05 + (row + 0.5) * pitch), (word, thickness + 0.01, pitch * 0.5), ink)
            x += word + pitch * 0.22


def _sign(mesh: Builder, shape: Shape, rng: Random) -> None:
    if shape.style == "board":
        _lettered(
            mesh, rng.uniform(0.5, 1.3), rng.randrange(3, 6), rng.choice([_BLUE, _GREEN, WHITE, _AMBER]), False, rng
        )
    elif shape.style in ("banner", "fascia"):
        width, rows = (
            (rng.uniform(0.22, 0.55), 6) if shape.style == "banner" else (rng.uniform(1.5, 3.5), rng.choice([1, 2]))
        )
        _lettered(mesh, width, rows, rng.choice([WHITE, _BLUE, _RED, any_colour(rng), any_colour(rng)]), True, rng)
    else:
        _symbol(mesh, 3 if shape.style == "triangle" else rng.choice([16, 16, 16, 8, 4]), rng)


def _traffic_light(mesh: Builder, shape: Shape, rng: Random) -> None:
    mesh.box((0, 0, 0.52), (0.32, 0.24, 1.0), rng.choice([BLACK, BLACK, DARK]))
    if rng.random() < 0.6:
        mesh.box((0, -0.02, 0.57), (0.54, 0.02, 1.14), rng.choice([BLACK, WHITE]))
        mesh.box((0, -0.02, 0.57), (0.46, 0.03, 1.06), BLACK)
    if rng.random() < 0.3:
        mesh.box((0.38, 0, 0.35), (0.3, 0.3, 0.66), BLACK)
    lit = rng.choice([0, 0, 1, 2, 2])
    for index, colour in enumerate(_LAMPS):
        up = 0.2 + index * 0.32
        mesh.tube((0, 0.1, up), (0, 0.14, up), 0.11, ("Light", colour) if index == lit else DARK, sides=8, caps=True)
        mesh.box((0, 0.2, up + 0.13), (0.26, 0.18, 0.02), BLACK)


_STYLES = Word(("round", "triangle", "board", "banner", "fascia"))
MODELS = {
    "sign": Model({"size": size(0.7, "xyz"), "style": _STYLES}, _sign, variants=16),
    "traffic_light": Model({}, _traffic_light, variants=10),
}
