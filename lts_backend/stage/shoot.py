"""One request to a worker: build a scene, render its passes and measure its objects."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import camera
from .cycles import Cycles
from .models import CAMERA, shape_of
from .scene import Actor, Stage


def shoot(stage: Stage, cycles: Cycles, request: Mapping[str, Any]) -> dict[str, Any]:
    """Write EXR files under the request's `folder`, and return their names with the scene's geometry."""
    size, quality, folder = tuple(request["size"]), request["quality"], request["folder"]
    stage.show(request["nodes"], lit=quality != "labels")
    colour = labels = f"{folder}/colour.exr"
    lens = stage.scene.camera.data.dof
    if quality == "labels":
        lens.use_dof = False
    elif all(actor.mesh.materials == ("Glow",) for actor in stage.actors):
        quality = f"unlit {quality}"
    cycles.render(colour, size, quality)
    if lens.use_dof or request["normals"]:  # a lens smears the index and depth passes, and samples smear normals
        lens.use_dof, labels = False, f"{folder}/labels.exr"
        cycles.render(labels, size, "labels", request["normals"])
    node = next(node for node in request["nodes"] if node["asset"] == CAMERA)
    intrinsics = camera.intrinsics(shape_of(CAMERA, node["attributes"]), size)
    view = camera.world_to_camera(node["matrix"])
    labelled = [actor for actor in stage.actors if actor.node["label"] and request["objects"]]
    shapes = [shape for actor in labelled if (shape := _measure(actor, view, intrinsics, size))]
    return {
        "colour": colour,
        "labels": labels,
        "intrinsics": intrinsics.tolist(),
        "world_to_camera": view.tolist(),
        "shapes": shapes,
        "silhouettes": _silhouettes(stage, cycles, shapes, size, folder) if request["occlusion"] else [],
    }


def _measure(actor: Actor, view: np.ndarray, intrinsics: np.ndarray, size: tuple[int, int]) -> dict[str, Any] | None:
    to_camera, vertices = (view @ actor.matrix)[:3], actor.mesh.vertices
    box = camera.projected_box(vertices @ to_camera[:, :3].T + to_camera[:, 3], actor.mesh.triangles, intrinsics)
    if box is None or not _overlap(box, [0, 0, *size]):
        return None
    low, high, scale = vertices.min(axis=0), vertices.max(axis=0), np.linalg.norm(to_camera[:, :3], axis=0)
    return {
        "node": actor.node["id"],
        "full_box": box,
        "centre": (to_camera @ [*(low + high) / 2, 1]).tolist(),
        "size": ((high - low) * scale).tolist(),
        "rotation": (to_camera[:, :3] / scale).tolist(),
    }


def _silhouettes(
    stage: Stage, cycles: Cycles, shapes: list[dict[str, Any]], size: tuple[int, int], folder: str
) -> list[str]:
    """Render every object with nothing in front of it. Those whose boxes do not meet share a render."""
    layers: list[list[dict[str, Any]]] = []
    for shape in shapes:
        free = (layer for layer in layers if not any(_overlap(shape["full_box"], other["full_box"]) for other in layer))
        if (layer := next(free, None)) is None:
            layers.append([shape])
        else:
            layer.append(shape)
    paths = [f"{folder}/silhouettes-{index}.exr" for index in range(len(layers))]
    try:
        for path, layer in zip(paths, layers, strict=True):
            shown = {shape["node"] for shape in layer}
            for actor in stage.actors:
                actor.thing.visible_camera = actor.node["id"] in shown
            cycles.render(path, size, "labels")
    finally:
        for actor in stage.actors:
            actor.thing.visible_camera = True
    return paths


def _overlap(first: list[float], second: list[float]) -> bool:
    return all(first[axis] <= second[axis + 2] and second[axis] <= first[axis + 2] for axis in (0, 1))
