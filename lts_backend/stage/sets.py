"""A hand-built scene, shown as it is: each object keeps its own mesh and coordinates, with the lights and the world."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from . import compat
from .foreign import ModelError
from .importing import Source, array_of
from .models.mesh import Mesh
from .models.scenery import LOOK_STOPS, PART
from .needs import needs_of

_MOST_PIECES, _MOST_TRIANGLES = 20_000, 5_000_000
_COPIED = ("color", *(f"visible_{rays}" for rays in ("camera", "diffuse", "glossy", "transmission", "shadow")))


class Piece(NamedTuple):
    thing: Any
    lineage: tuple[str, ...]  # the name of its object in the file, and then those of its parents
    visible: bool  # to the camera


class Group:
    """Pieces that stand for one object."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = [piece for piece in pieces if piece.thing.type == "MESH" and piece.visible]
        parts = [_geometry(piece.thing) for piece in self.pieces] or [(np.zeros((0, 3)), np.zeros((0, 3), int))]
        starts = np.cumsum([0, *(len(vertices) for vertices, _ in parts)])
        triangles = np.vstack([each + start for (_, each), start in zip(parts, starts, strict=False)])
        self.mesh = Mesh(np.vstack([vertices for vertices, _ in parts]), triangles, (), *[np.zeros(0)] * 3)

    def _show(self, visible: bool) -> None:
        for piece in self.pieces:
            piece.thing.visible_camera = visible

    visible_camera = property(fset=_show)


class Set:
    def __init__(self, path: str) -> None:
        self.source = Source(path)
        self.collection = bpy.data.collections.new("lts set")
        self.pieces: list[Piece] = []
        self._meshes: dict[int, Any] = {}
        self._cast: tuple[Any, dict[int, Group]] = None, {}
        scene, metres = self.source.scene, self.source.metres
        with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
            found = [
                (self._data(each.object), (each.parent or each.object).original, each.matrix_world.copy())
                for each in bpy.context.evaluated_depsgraph_get().object_instances
                if each.show_self and each.object.type in ("MESH", "LIGHT")
            ]
        triangles = sum(len(data.loop_triangles) for data, _, _ in found if isinstance(data, bpy.types.Mesh))
        if len(found) > _MOST_PIECES or triangles > _MOST_TRIANGLES:
            raise ModelError(f"a set holds at most {_MOST_PIECES:,} objects and {_MOST_TRIANGLES:,} triangles")
        for data, owner, matrix in found:
            self._add(data, owner, Matrix.Scale(metres, 4) @ matrix)
        for light in {data for data, _, _ in found if isinstance(data, bpy.types.Light) and data.type != "SUN"}:
            light.energy, light.shadow_soft_size = light.energy * metres**2, light.shadow_soft_size * metres

    @property
    def made(self) -> list[Any]:
        return [*(piece.thing for piece in self.pieces), *self._meshes.values(), self.collection, *self.source.made]

    def cast(self, own: Mapping[str, Any], nodes: Sequence[Mapping[str, Any]]) -> list[tuple[Mapping[str, Any], Group]]:
        """Give each piece the id of the nearest part that it belongs to, or else that of the set's own node."""
        parts = {node["attributes"]["object"]: node for node in nodes if node["asset"] == PART}
        without = set(own["attributes"].get("without", ()))
        key = own["id"], {name: node["id"] for name, node in parts.items()}, without
        if key != self._cast[0]:
            members: dict[int, list[Piece]] = {}
            for piece in self.pieces:
                number = next((parts[name] for name in piece.lineage if name in parts), own)["id"]
                left_out = piece.thing.hide_render = piece.thing.hide_viewport = not without.isdisjoint(piece.lineage)
                piece.thing.pass_index = number + 1
                members.setdefault(number, []).extend([] if left_out else [piece])
            self._cast = key, {number: Group(pieces) for number, pieces in members.items()}
        groups = self._cast[1]
        return [(node, groups[node["id"]]) for node in (own, *parts.values()) if node["id"] in groups]

    def _data(self, evaluated: Any) -> Any:
        if evaluated.type == "LIGHT":
            return evaluated.data.original
        if (shared := evaluated.data.as_pointer()) not in self._meshes:
            self._meshes[shared] = bpy.data.meshes.new_from_object(evaluated)
        return self._meshes[shared]

    def _add(self, data: Any, owner: Any, matrix: Matrix) -> None:
        thing, lineage, ancestor = bpy.data.objects.new("lts piece", data), [], owner
        thing.matrix_world = matrix
        for key in _COPIED:
            setattr(thing, key, getattr(owner, key))
        while ancestor:
            lineage.append(self.source.stored_names.get(ancestor, ancestor.name))
            ancestor = ancestor.parent
        self.collection.objects.link(thing)
        self.pieces.append(Piece(thing, tuple(lineage), owner.visible_camera))


def describe_set(path: str, folder: str) -> dict[str, Any]:
    """What the sampler and the sensor need to know of a set."""
    built = Set(path)
    meshes = [piece for piece in built.pieces if piece.thing.type == "MESH"]
    corners = [vertices[triangles] for vertices, triangles in (_geometry(piece.thing) for piece in meshes)]
    np.save(f"{folder}/triangles.npy", np.vstack([np.zeros((0, 3, 3)), *corners]).astype(np.float32))
    _save_look(built.source.scene, f"{folder}/look.png")
    materials = {material for piece in meshes for material in piece.thing.data.materials}
    lights = {piece.thing.data for piece in built.pieces if piece.thing.type == "LIGHT"}
    found = {
        "triangles": f"{folder}/triangles.npy",
        "look": f"{folder}/look.png",
        "counts": list(map(len, corners)),
        "lineages": [piece.lineage for piece in meshes],
        **needs_of(built.source.made, [*materials, *lights, built.source.scene.world], folder),
    }
    bpy.data.batch_remove(built.made)
    return found


def _geometry(thing: Any) -> tuple[np.ndarray, np.ndarray]:
    matrix = np.array(thing.matrix_world)
    vertices = array_of(thing.data.vertices, "co", np.float32) @ matrix[:3, :3].T + matrix[:3, 3]
    return vertices, array_of(thing.data.loop_triangles, "vertices", np.int32)


def _save_look(scene: Any, path: str) -> None:
    """A lattice of lights, as the scene's colour management displays each."""
    side, levels = len(LOOK_STOPS), np.exp2(LOOK_STOPS, dtype=np.float32)
    lights = np.stack([*np.meshgrid(levels, levels, levels, indexing="ij"), np.ones((side,) * 3, np.float32)], axis=-1)
    image = bpy.data.images.new("lts look", side, side**2, float_buffer=True)
    image.pixels.foreach_set(lights.reshape(side**2, side, 4)[::-1].ravel())  # Blender's rows go up
    compat.write_png(scene.render.image_settings)
    scene.render.dither_intensity = 0
    image.save_render(path, scene=scene)
    bpy.data.images.remove(image)
