"""Shorthand for building shader node trees."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def linear(srgb: ArrayLike) -> np.ndarray:
    values = np.asarray(srgb, dtype=np.float32)
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


class Shading:
    """Each input is a socket to link, or a constant."""

    def __init__(self, tree: Any) -> None:
        self._tree = tree

    def node(self, kind: str, inputs: dict[str | int, Any] | None = None, **properties: Any) -> Any:
        node = self._tree.nodes.new(f"ShaderNode{kind}")
        for name, value in properties.items():
            setattr(node, name, value)
        for socket, value in (inputs or {}).items():
            if isinstance(value, int | float | tuple):
                node.inputs[socket].default_value = value
            else:
                self._tree.links.new(value, node.inputs[socket])
        return node

    def math(self, operation: str, *operands: Any, clamp: bool = False) -> Any:
        return self.node("Math", dict(enumerate(operands)), operation=operation, use_clamp=clamp).outputs[0]

    def vector(self, operation: str, *operands: Any) -> Any:
        return self.node("VectorMath", dict(enumerate(operands)), operation=operation).outputs["Vector"]

    def scale(self, vector: Any, factor: Any) -> Any:
        return self.node("VectorMath", {0: vector, "Scale": factor}, operation="SCALE").outputs["Vector"]

    def mix(self, factor: Any, first: Any, second: Any) -> Any:
        return self.vector("ADD", first, self.scale(self.vector("SUBTRACT", second, first), factor))

    def split(self, vector: Any) -> list[Any]:
        return list(self.node("SeparateXYZ", {0: vector}).outputs)

    def join(self, *parts: Any) -> Any:
        return self.node("CombineXYZ", dict(enumerate(parts))).outputs[0]

    def noise(self, position: Any, scale: float, detail: float, roughness: float = 0.7) -> Any:
        """Two-dimensional, which is much cheaper than three."""
        inputs: dict[str | int, Any] = {"Vector": position, "Scale": scale, "Detail": detail, "Roughness": roughness}
        return self.node("TexNoise", inputs, noise_dimensions="2D").outputs[0]
