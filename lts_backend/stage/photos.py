"""Lays pieces of photos on models and on the sky."""

from collections.abc import Mapping
from math import cos, sin, tau
from typing import Any, NamedTuple

import numpy as np

from . import compat
from .models.mesh import Mesh, is_flat
from .models.model import BACKDROP
from .models.sheets import PIECES, TURN, Sheet
from .shading import Shading

_STEEP = 0.5  # the sine of the pitch below which a camera looks down on the ground, and not along it
_LOWEST_GRAZE, _MOST_STRETCH = 0.1, 1.5
_GAIN = 1.5  # a photo shows a surface darker than its own colour, being lit already


class Eye(NamedTuple):
    position: np.ndarray
    axes: np.ndarray  # rows: right, down and forward
    focal: float  # in image widths


class Laying(NamedTuple):
    """A point's place in a piece, from 0 to 1 and mirrored beyond, is `origin` plus its products with the gradients."""

    across: np.ndarray
    down: np.ndarray
    origin: np.ndarray  # its third number is 1 if points are the camera's window, and 0 if they are in the world
    corner: np.ndarray  # of the piece in its sheet
    extent: np.ndarray


def build_photo_material(material: Any, image: Any) -> None:
    shading = Shading(compat.empty_node_tree(material))
    read = (
        shading.node("Attribute", attribute_type="OBJECT", attribute_name=f"photo_{name}") for name in Laying._fields
    )
    colour = _texture(shading, Laying(*(each.outputs["Vector"] for each in read)), image).outputs["Color"]
    lighter = shading.vector("MINIMUM", shading.scale(colour, _GAIN), (1.0, 1.0, 1.0))
    shading.node("OutputMaterial", {"Surface": shading.node("BsdfDiffuse", {"Color": lighter}).outputs[0]})


def wear(thing: Any, laying: Laying) -> None:
    for name, values in laying._asdict().items():
        thing[f"photo_{name}"] = values.tolist()


class Backcloth:
    """What the camera sees of a world. Light still comes from the world's own `colour`."""

    def __init__(self, shading: Shading, colour: Any) -> None:
        self._inputs = [shading.node("CombineXYZ") for _ in Laying._fields]
        self._texture = _texture(shading, Laying(*(each.outputs[0] for each in self._inputs)), None)
        self._shown = shading.math("MULTIPLY", shading.node("LightPath").outputs["Is Camera Ray"], 0.0).node
        self.colour = shading.mix(self._shown.outputs[0], colour, self._texture.outputs["Color"])

    def set(self, image: Any, laying: Laying | None) -> None:
        if self._shown.inputs[1].default_value != bool(laying):
            self._shown.inputs[1].default_value = bool(laying)
        if laying:
            self._texture.image = image
            for node, values in zip(self._inputs, laying, strict=True):
                for socket, value in zip(node.inputs, values.tolist(), strict=True):
                    socket.default_value = value


def _texture(shading: Shading, laying: Laying, image: Any) -> Any:
    *origin, in_window = shading.split(laying.origin)
    position = shading.node("NewGeometry").outputs["Position"]
    point = shading.mix(in_window, position, shading.node("TexCoord").outputs["Window"])
    place = []
    for gradient, start in zip(laying[:2], origin, strict=True):
        product = shading.node("VectorMath", {0: point, 1: gradient}, operation="DOT_PRODUCT").outputs["Value"]
        place.append(shading.math("PINGPONG", shading.math("ADD", product, start), 1.0))
    within = shading.vector("MULTIPLY_ADD", shading.join(*place, 0.0), laying.extent, laying.corner)
    return shading.node("TexImage", {"Vector": within}, image=image, extension="EXTEND")


def in_window(attributes: Mapping[str, Any], sheet: Sheet) -> Laying:
    """Where it was in its photo, or in that photo's mirror image."""
    piece, way = _large_piece(attributes, sheet), 1 if attributes[TURN] < 0.5 else -1
    left, top, right, bottom = sheet.places[piece]
    gradients = np.array([(way / (right - left), 0, 0), (0, -1 / (bottom - top), 0)])
    return _laying(sheet, piece, gradients, [((way < 0) - left) / (right - left), (1 - top) / (bottom - top), 1])


def on_model(attributes: Mapping[str, Any], sheet: Sheet, mesh: Mesh, matrix: np.ndarray, eye: Eye) -> Laying:
    steep, flat = eye.axes[2, 2] < -_STEEP, is_flat(np.abs(matrix[:3, :3]) @ np.ptp(mesh.bounds, axis=0))
    if BACKDROP in attributes and not (flat and steep):
        return in_window(attributes, sheet)
    return (
        _on_ground(attributes, sheet, matrix[2, 3], eye, steep)
        if flat
        else _on_figure(attributes, sheet, mesh, matrix, eye)
    )


def _on_ground(attributes: Mapping[str, Any], sheet: Sheet, level: float, eye: Eye, steep: bool) -> Laying:
    """As large as this camera would have seen it, which undoes the foreshortening in the photo."""
    piece = _large_piece(attributes, sheet)
    left, top, right, bottom = sheet.places[piece]
    width = right - left
    height = width / sheet.aspects[piece]
    ray = np.array([(left + right - 1) / 2, (top + bottom - 1) / 2 * height / (bottom - top), eye.focal]) @ eye.axes
    ray[2] = -(graze := max(-ray[2] / np.linalg.norm(ray), _LOWEST_GRAZE)) * np.linalg.norm(ray)
    scale = max(abs(eye.position[2] - level), 1e-3) / -ray[2]  # metres to an image width
    heading = np.arctan2(*(eye.axes[2] - eye.axes[1])[1::-1]) + steep * tau * attributes[TURN]
    ahead, way = np.array([cos(heading), sin(heading), 0]), 1 if steep or attributes[TURN] < 0.5 else -1
    gradients = np.array([way * np.cross(ahead, (0, 0, 1)) / width, -ahead * graze / height]) / scale
    return _laying(sheet, piece, gradients, [*(0.5 - gradients @ (eye.position + scale * ray)), 0])


def _on_figure(attributes: Mapping[str, Any], sheet: Sheet, mesh: Mesh, matrix: np.ndarray, eye: Eye) -> Laying:
    """The piece that is most like it in shape and apparent size, across the side that faces the camera."""
    towards = matrix[:3] @ np.append(mesh.bounds.mean(axis=0), 1) - eye.position
    distance = np.linalg.norm(towards) + 1e-9
    right = np.cross(eye.axes[1], towards) + 1e-9 * eye.axes[0]
    axes = np.array([right, np.cross(towards, right) + 1e-18 * eye.axes[1]])
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    seen = axes @ matrix[:3] @ mesh.points
    middle, (width, height) = (seen.max(axis=1) + seen.min(axis=1)) / 2, np.ptp(seen, axis=1) + 1e-9
    places, aspects = sheet.places[attributes[PIECES]], sheet.aspects[attributes[PIECES]]
    enlarged = np.log(eye.focal * height / distance * aspects / (places[:, 2] - places[:, 0]))
    best = int((np.square(enlarged) + 2 * np.square(np.log(aspects * height / width))).argmin())
    natural = height * aspects[best]
    # On the same side of the view as it was, a piece slants the right way.
    way = 1 if (places[best, 0] + places[best, 2] > 1) == (towards @ eye.axes[0] > 0) else -1
    sides = np.array([way * np.clip(width, natural / _MOST_STRETCH, natural * _MOST_STRETCH), height])
    return _laying(sheet, attributes[PIECES][best], axes / sides[:, None], [*(0.5 - middle / sides), 0])


def _large_piece(attributes: Mapping[str, Any], sheet: Sheet) -> int:
    """A small one would repeat too often."""
    places = sheet.places[attributes[PIECES]]
    areas = np.prod(places[:, 2:] - places[:, :2], axis=1)
    return attributes[PIECES][np.argmax(areas >= areas.max() / 3)]


def _laying(sheet: Sheet, piece: int, gradients: np.ndarray, origin: list[float]) -> Laying:
    left, top, right, bottom = sheet.boxes[piece]
    corner, extent = (left, 1 - top, 0), (right - left, top - bottom, 0)  # Blender's images run upwards
    return Laying(*(np.array(each, dtype=float) for each in (*gradients, origin, corner, extent)))
