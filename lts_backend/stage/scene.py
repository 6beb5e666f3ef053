"""Builds scene graphs in a Blender scene, touching nothing in the file but what it made itself."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from .camera import aim_camera
from .daylight import Panorama, Sky, aim_sun
from .materials import dress
from .models import CAMERA, SKY, SUN, model_of, shape_of
from .models.mesh import Mesh
from .models.scenery import SET
from .props import Props
from .sets import Set


class Actor(NamedTuple):
    """A node's object in the scene."""

    node: Mapping[str, Any]
    thing: Any
    mesh: Mesh
    matrix: np.ndarray  # mesh to world, stretch included


class Stage:
    """Shows one scene graph at a time, reusing its objects, meshes and materials."""

    def __init__(self, scene: Any) -> None:
        self.scene = scene
        self.actors: list[Actor] = []
        self.set: Set | None = None
        self._borrowed = scene.camera, scene.world
        self.collection = bpy.data.collections.new("lts")
        scene.collection.children.link(self.collection)
        self._props = Props()
        self._things: list[Any] = []
        self._suns: list[Any] = []
        self._camera = scene.camera = self._link(bpy.data.cameras.new("lts camera"))
        self._worlds = bpy.data.worlds.new("lts sky"), bpy.data.worlds.new("lts panorama")
        self._sky, self._panorama, scene.world = Sky(self._worlds[0]), Panorama(self._worlds[1]), self._worlds[0]

    def show(self, nodes: Sequence[Mapping[str, Any]], lit: bool = True) -> None:
        """Build the placed nodes of a scene graph. Without `lit`, only shapes and the camera are set."""
        nodes = [node for node in nodes if node["asset"] and node["matrix"]]
        camera = next(node for node in nodes if node["asset"] == CAMERA)
        aim_camera(self._camera, shape_of(CAMERA, camera["attributes"]), camera["matrix"])
        self._cast([node for node in nodes if model_of(node["asset"]).has_mesh])
        self._build_set(nodes)
        # Even labels need these, since a material's alpha cuts out its shape.
        imported = [
            (actor, source) for actor in self.actors if (source := self._props.sources.get(actor.node["asset"]))
        ]
        for actor, source in imported:
            source.materials.wire(actor.node["materials"])
        for actor, source in imported:
            source.materials.dress(actor.thing, actor.node["materials"])
        if not lit:
            return
        given: Mapping[str, Any] = next((node["attributes"] for node in nodes if node["asset"] == SKY), {})
        if (sky := shape_of(SKY, given)).hdri:
            self._panorama.set(self._props.image(sky.hdri), sky.brightness, given.get("yaw", 0))
        else:
            self._sky.set(sky)
        own_world = self.set is not None and all(node["asset"] != SKY for node in nodes)
        world = self.set.source.scene.world if self.set and own_world else self._worlds[bool(sky.hdri)]
        if self.scene.world != world:
            self.scene.world = world
        self._light([shape_of(SUN, node["attributes"]) for node in nodes if node["asset"] == SUN])
        for actor in self.actors:
            dress(actor.thing, actor.mesh.materials, actor.node["materials"], sky.wetness)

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
        own = [*self._things, *rigged, *(thing.data for thing in rigged), self.collection, *self._worlds]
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

    def _cast(self, nodes: list[Mapping[str, Any]]) -> None:
        self.actors = []
        for index, node in enumerate(nodes):
            data, mesh, stretch = self._props.mesh(node)
            if index == len(self._things):
                self._things.append(self._link(data))
            thing, matrix = self._things[index], np.array(node["matrix"]) * [*stretch, 1]
            thing.data, thing.matrix_world, thing.pass_index = data, Matrix(matrix.tolist()), node["id"] + 1
            self.actors.append(Actor(node, thing, mesh, matrix))
        spare = self._things[len(nodes) :]
        del self._things[len(nodes) :]
        if unused := [*spare, *self._props.stale(len(nodes))]:
            bpy.data.batch_remove(unused)

    def _light(self, suns: list[Any]) -> None:
        while len(self._suns) < len(suns):
            self._suns.append(self._link(bpy.data.lights.new("lts sun", "SUN")))
        for lamp, sun in zip(self._suns, suns, strict=False):
            aim_sun(lamp, sun)
        for lamp in self._suns[len(suns) :]:
            lamp.data.energy = 0
