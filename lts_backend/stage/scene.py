"""Builds scene graphs in a Blender scene, touching nothing in the file but what it made itself."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from .camera import aim_camera
from .daylight import Panorama, Sky, aim_sun
from .importing import Source
from .materials import TINT, build_material, dress
from .models import CAMERA, SKY, SUN, MeshKey, build_mesh, mesh_key, model_of, shape_of
from .models.files import NODE_INPUTS, file_scale, is_file
from .models.mesh import Mesh
from .shading import linear

_KEPT_MESHES, _STALE_MESHES = 600, 50
_Textures = tuple[tuple[str, str], ...]  # as `set` has them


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
        self._meshes: dict[tuple[MeshKey, _Textures], tuple[Any, Mesh]] = {}  # least recently used first
        self._materials: dict[tuple[str, str], Any] = {}  # by name and texture
        self._images: dict[str, Any] = {}
        self._sources: dict[str, Source] = {}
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
        # Even labels need these, since a material's alpha cuts out its shape.
        imported = [(actor, self._sources[asset]) for actor in self.actors if is_file(asset := actor.node["asset"])]
        for actor, source in imported:
            source.materials.wire(actor.node["materials"])
        for actor, source in imported:
            source.materials.dress(actor.thing, actor.node["materials"])
        if not lit:
            return
        given: Mapping[str, Any] = next((node["attributes"] for node in nodes if node["asset"] == SKY), {})
        if (sky := shape_of(SKY, given)).hdri:
            self._panorama.set(self._image(sky.hdri), sky.brightness, given.get("yaw", 0))
        else:
            self._sky.set(sky)
        if self.scene.world != (world := self._worlds[bool(sky.hdri)]):
            self.scene.world = world
        self._light([shape_of(SUN, node["attributes"]) for node in nodes if node["asset"] == SUN])
        for actor in self.actors:
            dress(actor.thing, actor.mesh.materials, actor.node["materials"], sky.wetness)

    def clear(self) -> None:
        """Remove all that this stage made, and give the scene its camera and world back."""
        self.scene.camera, self.scene.world = self._borrowed
        rigged = [self._camera, *self._suns]
        made = [*self._things, *rigged, *(thing.data for thing in rigged), self._collection, *self._worlds]
        made += [*self._images.values(), *(each for source in self._sources.values() for each in source.made)]
        bpy.data.batch_remove([*made, *(data for data, _ in self._meshes.values()), *self._materials.values()])

    def _link(self, data: Any) -> Any:
        thing = bpy.data.objects.new(data.name, data)
        self._collection.objects.link(thing)
        return thing

    def _cast(self, nodes: list[Mapping[str, Any]]) -> None:
        self.actors = []
        for index, node in enumerate(nodes):
            key, stretch = mesh_key(node["asset"], node["variant"], node["attributes"])
            kept = key, tuple(item for item in node["materials"].items() if item[0].endswith(".Texture"))
            data, mesh = self._meshes[kept] = self._meshes.pop(kept) if kept in self._meshes else self._new_mesh(*kept)
            if is_file(key.asset):
                stretch = [file_scale(node["attributes"], mesh.longest)] * 3
            if index == len(self._things):
                self._things.append(self._link(data))
            thing, matrix = self._things[index], np.array(node["matrix"]) * [*stretch, 1]
            thing.data, thing.matrix_world, thing.pass_index = data, Matrix(matrix.tolist()), node["id"] + 1
            self.actors.append(Actor(node, thing, mesh, matrix))
        spare = self._things[len(nodes) :]
        del self._things[len(nodes) :]
        # Removing costs as much for one as for many, and grows with the size of the file.
        most = max(_KEPT_MESHES, len(nodes))
        stale = list(self._meshes)[:-most] if len(self._meshes) > most + _STALE_MESHES else []
        if spare or stale:
            bpy.data.batch_remove([*spare, *(self._meshes.pop(each)[0] for each in stale)])

    def _new_mesh(self, key: MeshKey, textures: _Textures) -> tuple[Any, Mesh]:
        if is_file(key.asset):
            source, shape = self._sources.get(key.asset) or Source(key.asset), dict(key.shape)
            data, mesh = self._sources.setdefault(key.asset, source).bake(shape["up"], dict(shape[NODE_INPUTS]))
        else:
            data, mesh = _built(key)
        for name in mesh.materials:
            if (name, texture := dict(textures).get(f"{name}.Texture", "")) not in self._materials:
                self._materials[name, texture] = bpy.data.materials.new(f"lts {name}")
                build_material(self._materials[name, texture], name, texture and self._image(texture))
            data.materials.append(self._materials[name, texture])
        return data, mesh

    def _image(self, path: str) -> Any:
        if path not in self._images:
            folder = bpy.utils.system_resource("DATAFILES", path="studiolights/world")
            self._images[path] = bpy.data.images.load(
                path if is_file(path) else f"{folder}/{path.partition(':')[2]}.exr"
            )
        return self._images[path]

    def _light(self, suns: list[Any]) -> None:
        while len(self._suns) < len(suns):
            self._suns.append(self._link(bpy.data.lights.new("lts sun", "SUN")))
        for lamp, sun in zip(self._suns, suns, strict=False):
            aim_sun(lamp, sun)
        for lamp in self._suns[len(suns) :]:
            lamp.data.energy = 0


def _built(key: MeshKey) -> tuple[Any, Mesh]:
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
    data.update(calc_edges=True)
    return data, mesh
