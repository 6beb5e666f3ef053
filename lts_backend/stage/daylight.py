"""The sky and the sun."""

from math import cos, radians, sin
from typing import Any

from mathutils import Euler

from . import compat
from .models.model import Shape
from .photos import Backcloth
from .shading import Shading, linear


class Sky:
    """A gradient with a layer of cloud."""

    def __init__(self, world: Any) -> None:
        shading = Shading(compat.empty_node_tree(world))
        self._zenith, self._horizon, self._drift, self._amounts = (shading.node("CombineXYZ") for _ in range(4))
        cover, gloom, brightness = shading.split(self._amounts.outputs[0])
        direction = shading.node("TexCoord").outputs["Generated"]
        up = shading.math("ABSOLUTE", shading.split(direction)[2])
        clear = shading.mix(shading.math("POWER", up, 0.5), self._horizon.outputs[0], self._zenith.outputs[0])
        overhead = shading.scale(direction, shading.math("DIVIDE", 1.0, shading.math("ADD", up, 0.2)))
        density = shading.noise(shading.vector("ADD", overhead, self._drift.outputs[0]), 1.1, detail=3, roughness=0.55)
        cloudy = shading.math("MULTIPLY", shading.math("ADD", density, cover), 0.0, clamp=True)
        self._contrast = cloudy.node.inputs[1]
        thick = shading.math("MULTIPLY_ADD", density, 2.5, -0.7, clamp=True)
        shade = shading.math("SUBTRACT", 1.1, shading.math("MULTIPLY", thick, gloom))
        colour = shading.mix(cloudy, clear, shading.scale((0.95, 0.97, 1.0), shade))
        self.backcloth = Backcloth(shading, colour)
        background = shading.node("Background", {"Color": self.backcloth.colour, "Strength": brightness})
        shading.node("OutputWorld", {"Surface": background.outputs[0]})
        # So even a sky gains nothing from an importance map, which would be rebuilt for every scene.
        world.cycles.sampling_method = "NONE"
        self._shown: Shape | None = None

    def set(self, sky: Shape) -> None:
        if sky == self._shown:  # setting a socket compiles the shader again
            return
        self._shown, drift = sky, 1000 * (sky.clouds + sky.brightness)
        self._contrast.default_value = 5 * bool(sky.clouds)  # at 0, Cycles leaves the clouds out of its shader
        for node, values in (
            (self._zenith, linear(sky.zenith)),
            (self._horizon, linear(sky.horizon)),
            (self._drift, (100 * sin(drift), 100 * cos(1.7 * drift), 0)),
            (self._amounts, (0.8 * sky.clouds - 0.8, sky.gloom, sky.brightness)),
        ):
            for socket, value in zip(node.inputs, values, strict=True):
                socket.default_value = value


class Panorama:
    """An HDRI."""

    def __init__(self, world: Any) -> None:
        shading = Shading(compat.empty_node_tree(world))
        self._turn = shading.node("VectorRotate", {"Vector": shading.node("TexCoord").outputs["Generated"]})
        self._texture = shading.node("TexEnvironment", {"Vector": self._turn.outputs[0]})
        self.backcloth = Backcloth(shading, self._texture.outputs[0])
        self._background = shading.node("Background", {"Color": self.backcloth.colour})
        shading.node("OutputWorld", {"Surface": self._background.outputs[0]})
        world.cycles.sampling_method, world.cycles.sample_map_resolution = "MANUAL", 128

    def set(self, image: Any, brightness: float, yaw: float) -> None:
        self._texture.image = image
        self._turn.inputs["Angle"].default_value = -radians(yaw)
        self._background.inputs["Strength"].default_value = brightness


def aim_sun(lamp: Any, sun: Shape) -> None:
    """An azimuth of 0 puts the sun towards +Y; it grows anticlockwise, as yaw does."""
    lamp.rotation_euler = Euler((radians(sun.elevation - 90), 0, radians(sun.azimuth)))
    lamp.data.energy = sun.strength
    lamp.data.angle = radians(sun.softness)
    lamp.data.color = (min(1.0, 1 + 0.5 * sun.warmth), 1 - 0.25 * abs(sun.warmth), min(1.0, 1 - 0.6 * sun.warmth))
