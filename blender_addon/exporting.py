"""Writes the artist's objects to files that a grammar can name, and changes none of them."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from math import degrees
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from .channel import BackendError
from .stage.camera import camera_attributes
from .stage.paths import unused

_NOT_SHAPES = ("CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER")
_MOST_POINTS = 200


def class_of(thing: Any) -> str:
    """Without the number that Blender gives a copy."""
    return re.sub(r"[^\w -]", "_", re.sub(r"\.\d{3,}$", "", thing.name)).strip() or "object"


def roots(things: Iterable[Any]) -> list[Any]:
    """Those that show something, and are not beneath another of them."""
    shapes = [each for each in things if each.type not in _NOT_SHAPES]
    beneath = {child for each in shapes for child in each.children_recursive}
    return sorted((each for each in shapes if each not in beneath), key=lambda each: each.name)


def write_model(things: Sequence[Any], path: Path, home: Any, upright: Any = None) -> str:
    """As one model, turned so that `upright` has no heading of its own."""
    scene, group = bpy.data.scenes.new("Model"), bpy.data.collections.new("Model")
    holder = bpy.data.objects.new("Model", None)
    try:
        for thing in {each for root in things for each in (root, *root.children_recursive)}:
            group.objects.link(thing)
        holder.instance_type, holder.instance_collection = "COLLECTION", group
        holder.matrix_world = Matrix.Rotation(-upright.matrix_world.to_euler().z if upright else 0, 4, "Z")
        scene.collection.objects.link(holder)
        scene.unit_settings.scale_length, scene.frame_current = home.unit_settings.scale_length, home.frame_current
        return _write(scene, path)
    finally:
        bpy.data.batch_remove([scene, group, holder])


def write_set(context: Any, path: Path) -> dict[str, Any]:
    """The open scene as it renders, with its camera and its size."""
    home, camera = context.scene, context.scene.camera
    if camera is None or camera.type != "CAMERA" or camera.data.type != "PERSP":
        raise BackendError("The scene needs a perspective camera.")
    size = [
        max(side * home.render.resolution_percentage // 100, 4)
        for side in (home.render.resolution_x, home.render.resolution_y)
    ]
    scene = home.copy()
    try:
        for key in ("file", "draft", "pending", "photos", "run", "learning", "generating", "out", "folder"):
            setattr(scene.lts, key, "")  # the set may be sent to others
        for layer in [each for each in scene.view_layers if each.name != context.view_layer.name]:
            scene.view_layers.remove(layer)
        file = _write(scene, path)
    finally:
        bpy.data.scenes.remove(scene)
    return {
        "file": file,
        "size": size,
        "camera": camera_attributes(camera, tuple(size), home.unit_settings.scale_length),
    }


def curve_points(context: Any, curve: Any) -> list[list[float]]:
    """Of its first spline, without any thickness."""
    bare = bpy.data.objects.new("Path", curve.data.copy())
    try:
        bare.data.bevel_depth = bare.data.extrude = 0
        bare.data.bevel_object, bare.data.dimensions = None, "3D"
        for spline in list(bare.data.splines)[1:]:
            bare.data.splines.remove(spline)
        points = [list(curve.matrix_world @ each.co) for each in bare.to_mesh().vertices]
        points += points[:1] * any(each.use_cyclic_u for each in bare.data.splines)
    finally:
        bpy.data.batch_remove([bare.data, bare])
    if all(first == second for first, second in pairwise(points)):
        raise BackendError("This curve has no length.")
    kept = np.unique(np.linspace(0, len(points) - 1, _MOST_POINTS).round().astype(int))
    return (np.array(points)[kept] * context.scene.unit_settings.scale_length).round(4).tolist()


def standing(context: Any, things: Sequence[Any]) -> list[dict[str, Any]]:
    """Where each stands, as a grammar would place its model."""
    owners = {each: root for root in things for each in (root, *root.children_recursive)}
    corners: dict[Any, list[np.ndarray]] = {}
    for each in context.evaluated_depsgraph_get().object_instances:
        if each.object.type == "MESH" and (root := owners.get((each.parent or each.object).original)):
            unturned = np.array(Matrix.Rotation(-root.matrix_world.to_euler().z, 4, "Z") @ each.matrix_world)
            box = np.array(each.object.bound_box)
            points = np.array([*product(*zip(box.min(axis=0), box.max(axis=0), strict=True), [1])])
            corners.setdefault(root, []).append((points @ unturned.T)[:, :3])
    found, metres = [], context.scene.unit_settings.scale_length
    for root, parts in corners.items():
        low, high, yaw = np.vstack(parts).min(axis=0), np.vstack(parts).max(axis=0), root.matrix_world.to_euler().z
        foot = np.array(Matrix.Rotation(yaw, 3, "Z")) @ [*(low + high)[:2] / 2, low[2]] * metres
        found.append(
            {"name": root.name, "foot": foot.tolist(), "yaw": degrees(yaw), "height": (high - low)[2] * metres}
        )
    return found


def _write(scene: Any, path: Path) -> str:
    if painted := next(
        (each.name for each in bpy.data.images if each.is_dirty and each.users and each.type != "RENDER_RESULT"), None
    ):
        raise BackendError(f"Save or pack the image '{painted}' first: its changes would be missing.")
    path = unused(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scene.view_layers[0].update()  # writing a scene whose layer is out of date crashes Blender
    bpy.data.libraries.write(str(path), {scene}, path_remap="ABSOLUTE", compress=True)
    return str(path)
