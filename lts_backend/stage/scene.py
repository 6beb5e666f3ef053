"""Builds scene graphs in a Blender scene, touching nothing in the file but what it made itself."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from .camera import aim_camera
from .daylight import Sky, aim_sun
from .materials import TINT, build_material, dress
from .models import CAMERA, MODELS, SKY, SUN, MeshKey, build_mesh, mesh_key, shape_of
from .models.mesh import Mesh
from .shading import linear

_KEPT_MESHES, _STALE_MESHES = 600, 50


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
        self._borrowed = scene.camera, scene.world
        self._collection = bpy.data.collections.new("lts")
        scene.collection.children.link(self._collection)
        self._meshes: dict[MeshKey, tuple[Any, Mesh]] = {}  # least recently used first
        self._materials: dict[str, Any] = {}
        self._things: list[Any] = []
        self._suns: list[Any] = []
        self._camera = scene.camera = self._link(bpy.data.cameras.new("lts camera"))
        self._world = scene.world = bpy.data.worlds.new("lts sky")
        self._sky = Sky(self._world)

    def show(self, nodes: Sequence[Mapping[str, Any]], lit: bool = True) -> None:
        """Build the placed nodes of a scene graph. Without `lit`, only shapes and the camera are set."""
        nodes = [node for node in nodes if node["asset"] and node["matrix"]]
        camera = next(node for node in nodes if node["asset"] == CAMERA)
        aim_camera(self._camera, shape_of(CAMERA, camera["attributes"]), camera["matrix"])
        self._cast([node for node in nodes if MODELS[node["asset"]].build])
        if not lit:
            return
        sky = shape_of(SKY, next((node["attributes"] for node in nodes if node["asset"] == SKY), {}))
        self._sky.set(sky)
        self._light([shape_of(SUN, node["attributes"]) for node in nodes if node["asset"] == SUN])
        for actor in self.actors:
            dress(actor.thing, actor.mesh.materials, actor.node["materials"], sky.wetness)

    def clear(self) -> None:
        """Remove all that this stage made, and give the scene its camera and world back."""
        self.scene.camera, self.scene.world = self._borrowed
        rigged = [self._camera, *self._suns]
        made = [*self._things, *rigged, *(thing.data for thing in rigged), self._collection, self._world]
        bpy.data.batch_remove([*made, *(data for data, _ in self._meshes.values()), *self._materials.values()])

    def _link(self, data: Any) -> Any:
        thing = bpy.data.objects.new(data.name, data)
        self._collection.objects.link(thing)
        return thing

    def _cast(self, nodes: list[Mapping[str, Any]]) -> None:
        self.actors = []
        for index, node in enumerate(nodes):
            key, stretch = mesh_key(node["asset"], node["variant"], node["attributes"])
            self._meshes[key] = self._meshes.pop(key) if key in self._meshes else self._new_mesh(key)
            data, mesh = self._meshes[key]
            if index == len(self._things):
                self._things.append(self._link(data))
            thing, matrix = self._things[index], np.array(node["matrix"]) * [*stretch, 1]
            thing.data, thing.matrix_world, thing.pass_index = data, Matrix(matrix.tolist()), node["id"] + 1
            self.actors.append(Actor(node, thing, mesh, matrix))
        spare = self._things[len(nodes) :]
        del self._things[len(nodes) :]
        # Removing costs as much for one as for many, and grows with the size of the file.
        kept = max(_KEPT_MESHES, len(nodes))
        stale = list(self._meshes)[:-kept] if len(self._meshes) > kept + _STALE_MESHES else []
        if spare or stale:
            bpy.data.batch_remove([*spare, *(self._meshes.pop(key)[0] for key in stale)])

    def _new_mesh(self, key: MeshKey) -> tuple[Any, Mesh]:
        mesh, data = build_mesh(key), bpy.data.meshes.new(key.asset.replace("builtin:", "lts "))
        data.vertices.add(len(mesh.vertices))
        data.loops.add(mesh.triangles.size)
        data.polygons.add(len(mesh.triangles))
        data.vertices.foreach_set("co", mesh.vertices.ravel())
        data.loops.foreach_set("vertex_index", mesh.triangles.ravel())
        data.polygons.foreach_set("loop_start", np.arange(0, mesh.triangles.size, 3, dtype=np.int32))
        data.polygons.foreach_set("material_index", mesh.material_indices)
        data.polygons.foreach_set("use_smooth", mesh.smooth)
        data.attributes.new(TINT, "FLOAT_VECTOR", "FACE").data.foreach_set("vector", linear(mesh.tints).ravel())
        for name in mesh.materials:
            if name not in self._materials:
                self._materials[name] = bpy.data.materials.new(f"lts {name}")
                build_material(self._materials[name], name)
            data.materials.append(self._materials[name])
        data.update(calc_edges=True)
        return data, mesh

    def _light(self, suns: list[Any]) -> None:
        while len(self._suns) < len(suns):
            self._suns.append(self._link(bpy.data.lights.new("lts sun", "SUN")))
        for lamp, sun in zip(self._suns, suns, strict=False):
            aim_sun(lamp, sun)
        for lamp in self._suns[len(suns) :]:
            lamp.data.energy = 0
