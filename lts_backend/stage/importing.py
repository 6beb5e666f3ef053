"""Imports a model file, and bakes all that it shows into one mesh, so that it has one id and one box."""

from collections.abc import Mapping
from math import pi, radians
from pathlib import Path
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from . import compat
from .foreign import ModelError, disarm, relink
from .inputs import MaterialInputs, NodeInputs
from .materials import TINT
from .models.files import UNITLESS, file_and_part, local, suffix_of
from .models.mesh import Mesh
from .needs import needs_of

_KINDS = (
    "scenes", "collections", "objects", "meshes", "curves", "armatures", "actions", "cameras", "lights", "worlds",
    "materials", "node_groups", "images", "textures", "texts", "libraries",
)  # fmt: skip
_NEWER = "name that Blender or a later one with --blender, or export it as glTF."
_SHARP = radians(35)
_UPRIGHT = {"z": Matrix.Identity(4), "y": Matrix.Rotation(pi / 2, 4, "X"), "x": Matrix.Rotation(-pi / 2, 4, "Y")}
_FRONT = Matrix.Rotation(pi, 4, "Z")  # Blender's models face -Y, and a grammar's +Y


class Source:
    """A file's objects, in a scene of their own."""

    def __init__(self, asset: str) -> None:
        (self._path, part), self._suffix = file_and_part(local(asset)), suffix_of(asset)
        self.metres, before = 1.0, set(_everything())
        self.stored_names: dict[Any, str] = {}  # Blender renames an object whose name is taken
        try:
            self.scene = self._append(part) if self._suffix == ".blend" else self._import()
        except (RuntimeError, OSError) as error:
            last = str(error).strip().splitlines()[-1]
            fix = f" If a newer Blender saved it, {_NEWER}" * (self._suffix == ".blend")
            raise ModelError(f"Blender {bpy.app.version_string} cannot read it: {last}{fix}") from None
        self.made = [each for each in _everything() if each not in before]
        self.scripted = any([disarm(owner) for owner in self.made])  # noqa: C419
        for owner in self.made:
            _as_rendered(owner)
            relink(owner, self._path)
        self.nodes = NodeInputs([each for each in self.made if isinstance(each, bpy.types.Object)])
        self.materials = MaterialInputs([each for each in self.made if isinstance(each, bpy.types.Material)])

    def bake(self, up: str, inputs: Mapping[str, Any]) -> tuple[Any, Mesh]:
        """Standing on its origin. The `Mesh` lists the built-in material that a bare model needs."""
        self.nodes.set(inputs)
        data = self._joined()
        up = up if up != "auto" else "y" if self._suffix == ".obj" else "z"
        data.transform(_FRONT @ _UPRIGHT[up] @ Matrix.Scale(self.metres, 4))
        if bare := not any(data.materials):
            _finish_bare(data, self._suffix in UNITLESS)
        vertices = array_of(data.vertices, "co", np.float32)
        triangles = array_of(data.loop_triangles, "vertices", np.int32)
        stray = np.bincount(triangles.ravel(), minlength=len(vertices)) == 0
        used = vertices[~stray]
        if not len(used) or not np.isfinite(used).all() or not np.ptp(used, axis=0).max():
            raise ModelError("it has no surface to render")
        foot = np.append((used.min(axis=0) + used.max(axis=0))[:2] / 2, used[:, 2].min())
        data.transform(Matrix.Translation(-foot))
        vertices[stray] = used[0]  # or they would widen its box
        return data, Mesh(vertices - foot, triangles, ("Surface",) * bare, *[np.zeros(0)] * 3)

    def _import(self) -> Any:
        before = set(bpy.data.objects)
        if "FINISHED" not in compat.import_model(self._path, self._suffix):
            raise RuntimeError("its importer gave up")
        scene = bpy.data.scenes.new("lts import")
        shapes = {bone.custom_shape for each in bpy.data.objects if each.pose for bone in each.pose.bones}
        shown = set(bpy.context.scene.objects) - before
        for thing in filter(shown.__contains__, bpy.data.objects):
            for collection in thing.users_collection:
                collection.objects.unlink(thing)
            if thing not in shapes:
                scene.collection.objects.link(thing)
        return scene

    def _append(self, part: str) -> Any:
        with bpy.data.libraries.load(self._path) as (stored, loaded):
            names = [*stored.objects, *stored.collections]
            for kind in ("scenes", "objects", "collections"):
                setattr(loaded, kind, list(getattr(stored, kind)))
        self._check_version()
        self.stored_names = dict(zip(loaded.objects, names, strict=False))
        self.metres = loaded.scenes[0].unit_settings.scale_length if loaded.scenes else 1.0
        if not part and loaded.scenes:
            return max(loaded.scenes, key=lambda scene: len(scene.objects))
        parts, scene = dict(zip(names, [*loaded.objects, *loaded.collections], strict=True)), bpy.data.scenes.new("lts")
        if part and part not in parts:
            raise ModelError(f"it has no object or collection '{part}', only {', '.join(names[:20]) or 'none'}")
        if isinstance(chosen := parts.get(part), bpy.types.Collection):
            chosen.hide_render = False
            scene.collection.children.link(chosen)
            return scene
        for thing in [chosen, *chosen.children_recursive] if chosen else loaded.objects:
            thing.hide_render &= thing != chosen
            scene.collection.objects.link(thing)
        return scene

    def _check_version(self) -> None:
        """Blender would open it, and silently drop what it does not know."""
        for library in bpy.data.libraries:
            if Path(library.filepath) == Path(self._path) and tuple(library.version[:2]) > bpy.app.version[:2]:
                saved = ".".join(map(str, library.version[:2]))
                raise ModelError(f"Blender {saved} saved it, and this is {bpy.app.version_string}. To use it, {_NEWER}")

    def _joined(self) -> Any:
        layer = self.scene.view_layers[0]
        with bpy.context.temp_override(scene=self.scene, view_layer=layer):
            pieces = [
                (bpy.data.meshes.new_from_object(each.object), each.matrix_world.copy())
                for each in bpy.context.evaluated_depsgraph_get().object_instances
                if each.object.type == "MESH" and each.show_self and len(each.object.data.polygons)
            ]
            if not pieces:
                raise ModelError("it has no surface to render")
            layers = [data.uv_layers[0] for data, _ in pieces if len(data.uv_layers) == 1]
            for each in layers:  # joining matches them by name
                each.name = layers[0].name
            # The first receives the others, and its layers stay the active ones.
            pieces.sort(key=lambda piece: not piece[0].uv_layers)
            things = [bpy.data.objects.new("lts piece", data) for data, _ in pieces]
            for thing, (data, matrix) in zip(things, pieces, strict=True):
                data.transform(matrix)
                if matrix.is_negative:
                    data.flip_normals()
                self.scene.collection.objects.link(thing)
            if len(things) > 1:
                with bpy.context.temp_override(active_object=things[0], selected_editable_objects=things):
                    bpy.ops.object.join()
        bpy.data.batch_remove([things[0], *(data for data, _ in pieces[1:])])
        return pieces[0][0]


def describe(asset: str, up: str, inputs: Mapping[str, Any], folder: str) -> dict[str, Any]:
    """What the sampler needs to know of a model."""
    source = _described.get(asset) or _described.setdefault(asset, Source(asset))
    data, mesh = source.bake(up, inputs)
    needs, materials = needs_of(source.made, data.materials, folder), source.materials.described(data.materials)
    bpy.data.meshes.remove(data)
    np.save(f"{folder}/vertices.npy", mesh.vertices)
    return {
        "vertices": f"{folder}/vertices.npy",
        "built_in": mesh.materials,
        "materials": materials,
        "nodes": source.nodes.described,
        "blocked_drivers": source.scripted,
        **needs,
    }


_described: dict[str, Source] = {}


def _everything() -> list[Any]:
    return [each for kind in _KINDS for each in getattr(bpy.data, kind)]


def _as_rendered(owner: Any) -> None:
    """Baking sees what the viewport would."""
    if isinstance(owner, bpy.types.Object | bpy.types.Collection) and not owner.library:
        owner.hide_viewport = owner.hide_render
        for modifier in getattr(owner, "modifiers", ()):
            modifier.show_viewport = modifier.show_render
            if hasattr(modifier, "render_levels"):
                modifier.levels = modifier.render_levels


def _finish_bare(data: Any, welded: bool) -> None:
    """Smooth where it curves and sharp at its edges, tinted by its own colours if it has any."""
    if welded:
        mesh = bmesh.new()
        mesh.from_mesh(data)
        size = np.ptp(array_of(data.vertices, "co", np.float32), axis=0).max()
        bmesh.ops.remove_doubles(mesh, verts=mesh.verts, dist=1e-6 * size)
        mesh.to_mesh(data)
        mesh.free()
    if welded or not data.has_custom_normals:
        compat.forget_normals(data)
        data.shade_smooth()
        data.set_sharp_from_angle(angle=_SHARP)
    data.materials.clear()
    if data.color_attributes:
        data.color_attributes[0].name = TINT
    else:
        data.attributes.new(TINT, "FLOAT_VECTOR", "FACE").data.foreach_set(
            "vector", np.ones(3 * len(data.polygons), "f")
        )


def array_of(items: Any, key: str, kind: type) -> np.ndarray:
    values: np.ndarray = np.empty(3 * len(items), dtype=kind)
    items.foreach_get(key, values)
    return values.reshape(-1, 3)
