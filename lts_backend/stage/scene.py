"""Builds scene graphs in a Blender scene, touching nothing in the file but what it made itself."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np

from .camera import aim_camera, eye_of
from .daylight import Panorama, Sky, aim_sun
from .film import assign
from .materials import dress
from .models import CAMERA, SKY, SUN, model_of, shape_of
from .models.mesh import Mesh
from .models.scenery import SET
from .models.sheets import worn_by
from .photos import in_window, on_model, wear
from .props import Props
from .sets import Set
from .troupe import Troupe


class Actor(NamedTuple):
    """A node's object in the scene."""

    node: Mapping[str, Any]
    thing: Any
    mesh: Mesh
    matrix: np.ndarray  # mesh to world, stretch included


class Stage:
    """Shows one scene graph at a time, reusing its objects, meshes and materials."""

    def __init__(self, scene: Any, rendered: bool = False, memory: float = 0) -> None:
        """One that is `rendered`, and seen by no artist, keeps heavy meshes in its scene out of sight."""
        self.scene = scene
        self.actors: list[Actor] = []
        self.set: Set | None = None
        self._borrowed = scene.camera, scene.world
        self.collection = bpy.data.collections.new("lts")
        scene.collection.children.link(self.collection)
        self._props = Props(memory)
        self._troupe = Troupe(self.collection, rendered)
        self._suns: list[Any] = []
        self._camera = scene.camera = self._link(bpy.data.cameras.new("lts camera"))
        self._worlds = bpy.data.worlds.new("lts sky"), bpy.data.worlds.new("lts panorama")
        self._sky, self._panorama, scene.world = Sky(self._worlds[0]), Panorama(self._worlds[1]), self._worlds[0]

    def show(self, nodes: Sequence[Mapping[str, Any]], sides: np.ndarray | None = None) -> None:
        """Build the placed nodes of a scene graph. Given a view's `sides`, as planes, build its shapes alone, unlit."""
        nodes = [node for node in nodes if node["asset"] and node["matrix"]]
        camera = next(node for node in nodes if node["asset"] == CAMERA)
        aim_camera(self._camera, lens := shape_of(CAMERA, camera["attributes"]), camera["matrix"])
        self._cast([node for node in nodes if model_of(node["asset"]).has_mesh], sides)
        self._build_set(nodes)
        # Even labels need these, since a material's alpha cuts out its shape.
        imported = [
            (actor, source) for actor in self.actors if (source := self._props.sources.get(actor.node["asset"]))
        ]
        for actor, source in imported:
            source.materials.wire(actor.node["materials"])
        for actor, source in imported:
            source.materials.dress(actor.thing, actor.node["materials"])
        if sides is not None:
            return
        given: Mapping[str, Any] = next((node["attributes"] for node in nodes if node["asset"] == SKY), {})
        if (sky := shape_of(SKY, given)).hdri:
            self._panorama.set(self._props.image(sky.hdri), sky.brightness, given.get("yaw", 0))
        else:
            self._sky.set(sky)
        own_world = self.set is not None and all(node["asset"] != SKY for node in nodes)
        world = self.set.source.scene.world if self.set and own_world else self._worlds[bool(sky.hdri)]
        assign(self.scene, world=world)
        self._light([shape_of(SUN, node["attributes"]) for node in nodes if node["asset"] == SUN])
        backcloth, eye = (self._panorama if sky.hdri else self._sky).backcloth, eye_of(lens, camera["matrix"])
        sheet = worn_by(given)
        backcloth.set(sheet and self._props.image(sheet), in_window(given, self._props.sheet(sheet)) if sheet else None)
        for node, thing, mesh, matrix in self.actors:
            if sheet := worn_by(node["attributes"]):
                wear(thing, on_model(node["attributes"], self._props.sheet(sheet), mesh, matrix, eye))
            else:
                dress(thing, mesh.materials, node["materials"], sky.wetness)

    @property
    def opaque(self) -> bool:
        return self._props.opaque

    def prepare(self, node: Mapping[str, Any]) -> None:
        """Build one node's mesh ahead of `show`, for a caller that must not be held up for long."""
        if node["asset"] and model_of(node["asset"]).has_mesh:
            self._props.mesh(node)

    def clear(self) -> None:
        """Remove all that this stage made, and give the scene its camera and world back."""
        self.scene.camera, self.scene.world = self._borrowed
        bpy.data.batch_remove(self.made())

    def made(self) -> list[Any]:
        rigged = [self._camera, *self._suns]
        own = [*self._troupe.made(), *rigged, *(thing.data for thing in rigged), self.collection, *self._worlds]
        return [*own, *self._props.made()]

    def _build_set(self, nodes: Sequence[Mapping[str, Any]]) -> None:
        node = next((node for node in nodes if node["asset"] == SET), None)
        wanted = self._props.set(node["attributes"]["file"]) if node else None
        if wanted is not self.set:
            if self.set:
                self.collection.children.unlink(self.set.collection)
            if wanted:
                self.collection.children.link(wanted.collection)
            self.set = wanted
        for each, group in wanted.cast(node, nodes) if wanted and node else ():
            self.actors.append(Actor(each, group, group.mesh, np.eye(4)))

    def _link(self, data: Any) -> Any:
        thing = bpy.data.objects.new(data.name, data)
        self.collection.objects.link(thing)
        return thing

    def _cast(self, nodes: list[Mapping[str, Any]], sides: np.ndarray | None) -> None:
        props = [self._props.mesh(node) for node in nodes]
        matrices = np.array([node["matrix"] for node in nodes], dtype=float).reshape(-1, 4, 4)
        matrices[..., :3] *= np.reshape([stretch for _, _, stretch in props], (-1, 1, 3))
        shown = list(range(len(nodes)))
        if sides is not None and nodes:
            bounds, planes = np.array([mesh.bounds for _, mesh, _ in props]), sides @ matrices
            innermost = np.maximum(*(planes[..., :3] * corner[:, None] for corner in bounds.swapaxes(0, 1)))
            shown = np.flatnonzero((innermost.sum(axis=2) + planes[..., 3]).min(axis=1) >= 0).tolist()
        things = self._troupe.cast([props[at][0] for at in shown])
        self.actors = [
            Actor(nodes[at], each, props[at][1], matrices[at]) for at, each in zip(shown, things, strict=True)
        ]
        for node, thing, _, matrix in self.actors:
            thing.matrix_world = matrix.T.tolist()  # Blender reads a list column by column
            assign(thing, pass_index=node["id"] + 1)
        if stale := self._props.stale(len({data for data, _, _ in props})):
            bpy.data.batch_remove([*self._troupe.dismiss(stale), *stale])

    def _light(self, suns: list[Any]) -> None:
        while len(self._suns) < len(suns):
            self._suns.append(self._link(bpy.data.lights.new("lts sun", "SUN")))
        for lamp, sun in zip(self._suns, suns, strict=False):
            aim_sun(lamp, sun)
        for lamp in self._suns[len(suns) :]:
            lamp.data.energy = 0
