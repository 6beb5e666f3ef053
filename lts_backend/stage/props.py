"""The meshes, materials and images that a stage has made, kept for the scenes to come."""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from .importing import Source
from .materials import TINT, build_material
from .models import MeshKey, build_mesh, mesh_key
from .models.files import NODE_INPUTS, file_scale, is_file, local
from .models.mesh import Mesh
from .models.sheets import Sheet, read_sheet, worn_by
from .models.surfaces import SURFACES
from .photos import build_photo_material
from .sets import Set
from .shading import linear

_KEPT_MESHES, _KEPT_TRIANGLES, _BYTES_A_TRIANGLE = 1500, 1_000_000, 1500
_PHOTO = "Photo"
_Textures = tuple[tuple[str, str], ...]  # as `set` has them, or a sheet that takes the place of every material


class Props:
    def __init__(self, memory: float) -> None:
        """With more bytes of `memory` to spare, it keeps more triangles."""
        self._most_triangles = max(_KEPT_TRIANGLES, memory / _BYTES_A_TRIANGLE)
        self.sources: dict[str, Source] = {}
        self.sets: dict[str, Set] = {}
        self._meshes: dict[tuple[MeshKey, _Textures], tuple[Any, Mesh]] = {}  # least recently used first
        self._triangles = 0
        self._blank: list[Any] = []  # making and removing data slows Blender more with each time
        self._materials: dict[tuple[str, str], Any] = {}  # by name and texture
        self._images: dict[str, Any] = {}
        self._sheets: dict[str, Sheet] = {}

    def mesh(self, node: Mapping[str, Any]) -> tuple[Any, Mesh, list[float]]:
        """A node's mesh in Blender and as arrays, and the scale along each axis that gives it its size."""
        key, stretch = mesh_key(node["asset"], node["variant"], node["attributes"])
        textures = tuple(item for item in node["materials"].items() if item[0].endswith(".Texture"))
        kept = key, ((_PHOTO, sheet),) if (sheet := worn_by(node["attributes"])) else textures
        data, mesh = self._meshes[kept] = self._meshes.pop(kept) if kept in self._meshes else self._new_mesh(*kept)
        return data, mesh, [file_scale(node["attributes"], mesh.longest)] * 3 if is_file(key.asset) else stretch

    @property
    def opaque(self) -> bool:
        """Whether it is known that no material so far cuts out a shape."""
        cut_out = any(SURFACES[name].pattern == "cutout" for name, _ in self._materials if name != _PHOTO)
        return not (self.sets or self.sources or cut_out)

    def stale(self, in_use: int) -> list[Any]:
        """Imported meshes to remove, which it forgets. A built-in one's data is kept for another to fill."""
        removed: list[Any] = []
        while len(self._meshes) > in_use and (
            len(self._meshes) > _KEPT_MESHES or self._triangles > self._most_triangles
        ):
            data, mesh = self._meshes.pop(kept := next(iter(self._meshes)))
            self._triangles -= len(mesh.triangles)
            (removed if is_file(kept[0].asset) else self._blank).append(data)
        return removed

    def made(self) -> list[Any]:
        imported = (each for source in self.sources.values() for each in source.made)
        return [
            *(data for data, _ in self._meshes.values()),
            *self._blank,
            *self._materials.values(),
            *self._images.values(),
            *imported,
            *(each for built in self.sets.values() for each in built.made),
        ]

    def _new_mesh(self, key: MeshKey, textures: _Textures) -> tuple[Any, Mesh]:
        if is_file(key.asset):
            source, shape = self.sources.get(key.asset) or Source(key.asset), dict(key.shape)
            data, mesh = self.sources.setdefault(key.asset, source).bake(shape["up"], dict(shape[NODE_INPUTS]))
        else:
            data = self._blank.pop() if self._blank else bpy.data.meshes.new(key.asset.replace("builtin:", "lts "))
            _fill(data, mesh := build_mesh(key))
        self._triangles += len(mesh.triangles)
        for name in mesh.materials:
            worn = textures[0] if _PHOTO in dict(textures) else (name, dict(textures).get(f"{name}.Texture", ""))
            data.materials.append(self._material(*worn))
        return data, mesh

    def _material(self, name: str, texture: str) -> Any:
        if (name, texture) not in self._materials:
            material = self._materials[name, texture] = bpy.data.materials.new(f"lts {name}")
            if name == _PHOTO:
                build_photo_material(material, self.image(texture))
            else:
                build_material(material, name, texture and self.image(texture))
        return self._materials[name, texture]

    def sheet(self, path: str) -> Sheet:
        if path not in self._sheets:
            self._sheets[path] = read_sheet(path)
        return self._sheets[path]

    def set(self, path: str) -> Set:
        if path not in self.sets:
            self.sets[path] = Set(path)
        return self.sets[path]

    def image(self, path: str) -> Any:
        if path not in self._images:
            folder = bpy.utils.system_resource("DATAFILES", path="studiolights/world")
            self._images[path] = bpy.data.images.load(
                local(path) if is_file(path) else f"{folder}/{path.partition(':')[2]}.exr"
            )
        return self._images[path]


def _fill(data: Any, mesh: Mesh) -> None:
    data.clear_geometry()
    data.materials.clear()
    data.vertices.add(len(mesh.vertices))
    data.loops.add(mesh.triangles.size)
    data.polygons.add(len(mesh.triangles))
    data.attributes["position"].data.foreach_set("vector", mesh.vertices.ravel())
    data.attributes[".corner_vert"].data.foreach_set("value", mesh.triangles.ravel())
    data.polygons.foreach_set("loop_start", np.arange(0, mesh.triangles.size, 3, dtype=np.int32))
    data.attributes.new("material_index", "INT", "FACE").data.foreach_set("value", mesh.material_indices)
    data.attributes.new("sharp_face", "BOOLEAN", "FACE").data.foreach_set("value", ~mesh.smooth)
    data.attributes.new(TINT, "FLOAT_VECTOR", "FACE").data.foreach_set("vector", linear(mesh.tints).ravel())
    data.update(calc_edges=True)
