"""The built-in assets. They need numpy alone, so the sampler measures the very meshes that Blender draws."""

from collections.abc import Mapping
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from . import (
    buildings,
    clutter,
    furniture,
    people,
    pictures,
    plants,
    primitives,
    roads,
    scenery,
    settings,
    signs,
    vehicles,
)
from .files import FILE, NODE_INPUTS, is_file
from .mesh import Builder, Mesh
from .model import File, Model, Shape
from .path import Path

_STREET = roads, vehicles, people, buildings, plants, furniture, signs, clutter
MODELS: dict[str, Model] = {
    f"builtin:{name}": model
    for module in (settings, primitives, pictures, *_STREET, scenery)
    for name, model in module.MODELS.items()
}
CAMERA, SUN, SKY, SENSOR = "builtin:camera", "builtin:sun", "builtin:sky", "builtin:sensor"


class MeshKey(NamedTuple):
    """All that a mesh depends on: nodes with equal keys share one."""

    asset: str
    variant: int
    shape: tuple[tuple[str, Any], ...]


def model_of(asset: str) -> Model:
    return MODELS.get(asset, FILE)


def shape_of(asset: str, attributes: Mapping[str, Any]) -> Shape:
    """A node's attributes as its model reads them, defaults included."""
    model = model_of(asset)
    shape = Shape(**model.completed(attributes))
    if model.follows_path:
        shape.along = Path(**{name: _frozen(value) for name, value in attributes["along"].items()})
    return shape


def mesh_key(asset: str, variant: int, attributes: Mapping[str, Any]) -> tuple[MeshKey, list[float]]:
    """The shared mesh for a node, and the scale along X, Y and Z that gives it the exact size asked for."""
    if is_file(asset):  # its scale waits for its size to be measured
        inputs = _frozen(sorted(attributes.get(NODE_INPUTS, {}).items()))
        return MeshKey(asset, 0, (("up", attributes.get("up", "auto")), (NODE_INPUTS, inputs))), [1.0, 1.0, 1.0]
    shape, stretch = vars(shape_of(asset, attributes)), [1.0, 1.0, 1.0]
    for name, attribute in MODELS[asset].rounded:
        exact, shape[name] = shape[name], attribute.built_at(shape[name])
        for axis in attribute.stretch:
            stretch["xyz".index(axis)] *= exact / shape[name]
    return MeshKey(asset, variant, tuple(shape.items())), stretch


@lru_cache(maxsize=2048)
def build_mesh(key: MeshKey) -> Mesh:
    builder, model = Builder(), MODELS[key.asset]
    assert model.build is not None
    # Without paths, or moving a grammar's folder would change its scenes.
    seed = key._replace(shape=tuple(each for each in key.shape if not isinstance(model.attributes.get(each[0]), File)))
    model.build(builder, Shape(**dict(key.shape)), Random(repr(seed)))
    return builder.finish()


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value
