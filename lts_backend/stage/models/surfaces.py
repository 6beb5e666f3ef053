"""The built-in materials, as data."""

from collections.abc import Iterable
from dataclasses import dataclass

from .model import Attribute, Colour, File, Number, share


@dataclass(frozen=True)
class Surface:
    colour: tuple[float, float, float]
    roughness: float = 0.85
    metallic: float = 0.0
    grain: float = 0.0  # the pattern's contrast
    pattern: str = "plain"  # plain, mottled, bricks, slabs, streaks, cutout or unlit
    scale: float = 1.0  # pattern features a metre
    gets_wet: bool = False
    glow: float = 0.0

    def inputs(self) -> dict[str, Attribute]:
        """What a rule's `set` can reach."""
        return {
            "Color": Colour(self.colour),
            "Roughness": share(self.roughness),
            "Metallic": share(self.metallic),
            "Grain": share(self.grain),
            "Texture": File("image", ""),
            "Tile": Number(1, 1e-6),  # the texture's width, in metres
        }


SURFACES = {
    "Detail": Surface((1, 1, 1), 0.6),
    "Light": Surface((1, 1, 1), 0.3, glow=0.8),
    "Glow": Surface((1, 1, 1), pattern="unlit"),
    "Surface": Surface((0.7, 0.7, 0.7), pattern="mottled", scale=8),
    "Cutout": Surface((0.25, 0.45, 0.15), pattern="cutout"),
    "Asphalt": Surface((0.36, 0.36, 0.37), 0.8, grain=0.4, pattern="mottled", scale=0.5, gets_wet=True),
    "Marking": Surface((0.85, 0.85, 0.82), grain=0.5, pattern="mottled", scale=2, gets_wet=True),
    "Paving": Surface((0.52, 0.5, 0.47), grain=0.5, pattern="slabs", scale=0.7, gets_wet=True),
    "Ground": Surface((0.3, 0.38, 0.18), 1.0, grain=0.8, pattern="mottled", scale=0.7),
    "Paint": Surface((0.6, 0.1, 0.1), 0.16, 0.3),
    "Glass": Surface((0.22, 0.25, 0.28), 0.04, 0.6),
    "Wall": Surface((0.6, 0.42, 0.33), grain=0.5, pattern="bricks", scale=1.2),
    "Plaster": Surface((0.8, 0.77, 0.7), grain=0.4, pattern="mottled", scale=0.9),
    "Roof": Surface((0.3, 0.28, 0.28), 0.7, grain=0.6, pattern="mottled", scale=1.5),
    "Trim": Surface((0.15, 0.25, 0.45), 0.5),
    "Metal": Surface((0.4, 0.41, 0.42), 0.5, 0.2),
    "Wood": Surface((0.42, 0.32, 0.22), grain=0.6, pattern="mottled", scale=3),
    "Bark": Surface((0.3, 0.25, 0.2), grain=0.6, pattern="mottled", scale=4),
    "Leaves": Surface((0.3, 0.42, 0.16), 0.7),
    "Top": Surface((0.2, 0.25, 0.4), grain=0.5, pattern="mottled", scale=7),
    "Trousers": Surface((0.15, 0.17, 0.25)),
    "Timber": Surface((0.68, 0.55, 0.38), 0.5, grain=0.3, pattern="streaks", scale=16),
    "Stone": Surface((0.6, 0.6, 0.58), 0.5, grain=0.4, pattern="mottled", scale=70),
    "Tiles": Surface((0.7, 0.7, 0.68), 0.3, grain=0.5, pattern="slabs", scale=9),
    "Skin": Surface((0.78, 0.58, 0.47), 0.6),
}


def built_in_inputs(materials: Iterable[str]) -> dict[str, Attribute]:
    return {f"{name}.{key}": each for name in materials for key, each in SURFACES[name].inputs().items()}
