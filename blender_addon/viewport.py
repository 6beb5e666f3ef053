"""The preview: a scene of its own, built by the very code that renders."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import dist
from typing import Any

import bpy
import numpy as np

from .stage.scene import Stage

_MARK = "lts_preview"  # holds its owner's name, so that a copy which the artist made is not taken for ours
_KINDS = (
    "objects", "collections", "meshes", "materials", "images", "worlds", "cameras", "lights", "scenes", "node_groups",
    "curves", "armatures", "actions", "textures", "texts",
)  # fmt: skip
_LOOK = ("view_transform", "look", "exposure", "gamma")
_SLICE_SECONDS = 0.002
_SPOT = 0.008  # of its distance from the camera
_OCTAHEDRON = np.vstack([np.eye(3), -np.eye(3)])
_FACES = np.array([(x, y, z) for x in (0, 3) for y in (1, 4) for z in (2, 5)])

_stage: Stage | None = None
_spots: Any = None
_views: dict[int, str] = {}  # each viewport's perspective before the preview


def is_open() -> bool:
    return bpy.context.scene.lts.home is not None


def enter(window: Any) -> None:
    home = window.scene
    scene = next((each for each in bpy.data.scenes if each.lts.home == home), None)
    if scene is None:
        scene = bpy.data.scenes.new("Grammar Preview")
        scene.lts.home = home
        for key in ("system", "scale_length", "length_unit"):
            setattr(scene.unit_settings, key, getattr(home.unit_settings, key))
    window.scene = scene
    _views.update({view.as_pointer(): view.view_perspective for view in _regions(window)})


def leave(window: Any) -> None:
    """A preview scene to which the artist has added something stays."""
    scene, window.scene = window.scene, window.scene.lts.home
    release()
    if not scene.objects:
        bpy.data.scenes.remove(scene)
    for view in _regions(window):
        view.view_perspective = _views.pop(view.as_pointer(), view.view_perspective)


def show(nodes: list[dict[str, Any]], size: list[int], region: list[list[float]]) -> Iterator[None]:
    """Yields between steps, so that Blender can go on. Drop it after a `release`. It may raise `ModelError`."""
    global _stage
    scene = bpy.context.scene
    if _stage is None or _stage.scene != scene:
        release()
        _stage = Stage(scene)
        _stage.collection.hide_select = True
        for view in (
            view for window in bpy.context.window_manager.windows if window.scene == scene for view in _regions(window)
        ):
            view.view_perspective = "CAMERA" if view.as_pointer() in _views else view.view_perspective
    waiting = list(nodes)
    while waiting:
        with _marking(_stage):
            began = time.perf_counter()
            while waiting and time.perf_counter() - began < _SLICE_SECONDS:
                _stage.prepare(waiting.pop())
        yield
    with _marking(_stage):
        _stage.show(nodes)
        _mark_region(_stage, region)
    scene.render.resolution_x, scene.render.resolution_y = size
    # A viewport's depth buffer is too coarse for the renderer's near plane: a road would sink into its ground.
    distances = [dist(actor.matrix[:3, 3], scene.camera.location) for actor in _stage.actors]
    scene.camera.data.clip_start = max(float(np.median(distances or [0.0])) / 100, scene.camera.data.clip_start)
    for key, plain in zip(_LOOK, ("Standard", "None", 0, 1), strict=True):
        wanted = getattr(_stage.set.source.scene.view_settings, key) if _stage.set else plain
        if getattr(scene.view_settings, key) != wanted:
            setattr(scene.view_settings, key, wanted)


def release() -> None:
    global _stage, _spots
    if _stage:
        _stage = _spots = None
        sweep()


def sweep() -> None:
    """Remove what any preview made, which undo or a recovered file may have brought back."""
    if ours := [each for kind in _KINDS for each in getattr(bpy.data, kind) if each.get(_MARK) == each.name]:
        bpy.data.batch_remove(ours)


@contextmanager
def _marking(stage: Stage) -> Iterator[None]:
    """Mark what is made within as ours."""
    try:
        yield
    finally:
        for each in stage.made():
            with suppress(ReferenceError):  # the artist may have deleted it
                if each.get(_MARK) != each.name and not each.library:
                    each[_MARK] = each.name


def _regions(window: Any) -> list[Any]:
    return [area.spaces.active.region_3d for area in window.screen.areas if area.type == "VIEW_3D"]


def _mark_region(stage: Stage, region: list[list[float]]) -> None:
    global _spots
    if _spots is None:
        if not region:
            return
        _spots = bpy.data.objects.new("lts placement", bpy.data.meshes.new("lts placement"))
        _spots.show_in_front = _spots.hide_render = True
        stage.collection.objects.link(_spots)
        _spots.data.materials.append(material := bpy.data.materials.new("lts placement"))
        material.diffuse_color = (1, 0.8, 0, 1)
        for each in (_spots, _spots.data, material):
            each[_MARK] = each.name
    centres = np.reshape(region, (-1, 1, 3))
    sizes = _SPOT * np.linalg.norm(centres - stage.scene.camera.location, axis=2, keepdims=True)
    faces = _FACES + len(_OCTAHEDRON) * np.arange(len(centres))[:, None, None]
    _spots.data.clear_geometry()
    _spots.data.from_pydata((centres + sizes * _OCTAHEDRON).reshape(-1, 3).tolist(), [], faces.reshape(-1, 3).tolist())
