"""The built-in materials. Each reads its inputs from the object, so all objects share one compiled shader."""

from collections.abc import Iterable, Mapping
from typing import Any

from . import compat
from .models.surfaces import SURFACES, Surface
from .shading import Shading, linear

TINT = "tint"


def build_material(material: Any, name: str, image: Any = None) -> None:
    surface, shading = SURFACES[name], Shading(compat.empty_node_tree(material))
    material.diffuse_color = [*linear(surface.colour).tolist(), 1]  # for solid shading in a viewport
    colour, finish = (
        shading.node("Attribute", attribute_type="OBJECT", attribute_name=f"{name}_{part}").outputs["Vector"]
        for part in ("colour", "finish")
    )
    roughness, metallic, grain = shading.split(finish)
    colour = shading.vector("MULTIPLY", colour, shading.node("Attribute", attribute_name=TINT).outputs["Color"])
    if image:
        tiles = shading.node("Attribute", attribute_type="OBJECT", attribute_name=f"{name}_tiles").outputs["Vector"]
        position = shading.vector("MULTIPLY", shading.node("TexCoord").outputs["Object"], tiles)
        texture = shading.node("TexImage", {"Vector": position}, image=image, projection="BOX", projection_blend=0.2)
        colour = shading.vector("MULTIPLY", colour, texture.outputs["Color"])
    if surface.pattern == "unlit":
        material.cycles.emission_sampling = "NONE"
        shading.node("OutputMaterial", {"Surface": shading.node("Emission", {"Color": colour}).outputs[0]})
        return
    if not image and surface.pattern not in ("plain", "cutout"):
        swing = shading.math("MULTIPLY_ADD", _pattern(shading, surface), 2.0, -1.0)
        colour = shading.scale(colour, shading.math("POWER", 4.0, shading.math("MULTIPLY", swing, grain)))
    inputs: dict[str | int, Any] = {"Base Color": colour, "Roughness": roughness, "Metallic": metallic}
    if surface.glow:
        inputs |= {"Emission Color": colour, "Emission Strength": surface.glow}
        material.cycles.emission_sampling = "NONE"  # sampling every brake light would starve the sun
    if surface.pattern == "cutout":
        position = shading.node("TexCoord").outputs["Object"]
        radius = shading.node("VectorMath", {0: position}, operation="LENGTH").outputs["Value"]
        inputs["Alpha"] = shading.math("LESS_THAN", radius, 0.5)
    shader = shading.node("BsdfPrincipled", inputs, distribution="GGX")
    shading.node("OutputMaterial", {"Surface": shader.outputs[0]})


def dress(thing: Any, materials: Iterable[str], values: Mapping[str, Any], wetness: float) -> None:
    """Set every input of an object's materials, so that none is left from its last use."""
    for name in materials:
        surface = SURFACES[name]
        wet = wetness if surface.gets_wet else 0.0
        if textured := f"{name}.Texture" in values:
            thing[f"{name}_tiles"] = list(thing.scale / values.get(f"{name}.Tile", 1))
        colour = values.get(f"{name}.Color", (1, 1, 1) if textured else surface.colour)
        thing[f"{name}_colour"] = (linear(colour) * (1 - wet / 2)).tolist()
        thing[f"{name}_finish"] = [
            float(values.get(f"{name}.Roughness", surface.roughness) * (1 - 0.8 * wet)),
            float(values.get(f"{name}.Metallic", surface.metallic)),
            float(values.get(f"{name}.Grain", surface.grain)),
        ]


def _pattern(shading: Shading, surface: Surface) -> Any:
    """A shade from 0 to 1, round 0.5."""
    x, y, z = shading.split(shading.node("TexCoord").outputs["Object"])
    if surface.pattern == "bricks":
        position = shading.join(shading.math("ADD", x, y), z, 0.0)
    elif surface.pattern == "streaks":
        position = shading.join(shading.math("MULTIPLY", x, 30.0), y, 0.0)
    else:
        position = shading.join(shading.math("ADD", x, z), shading.math("MULTIPLY_ADD", z, 0.7, y), 0.0)
    mottle = shading.noise(position, surface.scale / 2, detail=4, roughness=0.8)
    if surface.pattern in ("mottled", "streaks"):
        return mottle
    blocks = shading.node(
        "TexBrick",
        {
            "Vector": position,
            "Scale": surface.scale,
            "Color1": (0.42, 0.42, 0.42, 1.0),
            "Color2": (0.62, 0.62, 0.62, 1.0),
            "Mortar": (0.1, 0.1, 0.1, 1.0),
            "Mortar Size": 0.012,
            "Row Height": 0.16 if surface.pattern == "bricks" else 0.45,
        },
    )
    return shading.math("ADD", blocks.outputs["Color"], shading.math("SUBTRACT", mottle, 0.5))
