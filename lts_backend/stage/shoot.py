"""One request to a worker: build scenes, render their passes and measure their objects."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from . import camera
from .cycles import Cycles
from .eevee import Eevee
from .film import assign
from .models import CAMERA, shape_of
from .scene import Actor, Stage

Nodes = Sequence[Mapping[str, Any]]


class Shooter:
    def __init__(self, stage: Stage, cycles: Cycles) -> None:
        self._stage, self._cycles = stage, cycles

    @cached_property
    def _eevee(self) -> Eevee:
        return Eevee(self._stage)

    def shoot(self, shot: Mapping[str, Any], nodes: Nodes, stem: str) -> dict[str, Any]:
        """Write EXR files whose paths begin with `stem`, and return them with the scene's geometry."""
        size, before = tuple(shot["size"]), self._cycles.seconds
        node = next(node for node in nodes if node["asset"] == CAMERA)
        intrinsics = camera.intrinsics(shape_of(CAMERA, node["attributes"]), size)
        view = camera.world_to_camera(node["matrix"])
        self._stage.show(nodes, camera.frustum(intrinsics, size) @ view[:3] if shot["quality"] == "labels" else None)
        colour, labels = self._render(shot, size, stem)
        labelled = [actor for actor in self._stage.actors if actor.node["label"] not in (None, *shot["unmeasured"])]
        shapes = _measure(labelled, view, intrinsics, size) if labelled and shot["objects"] else []
        return {
            "colour": colour,
            "labels": labels,
            "boxed": shot["engine"] == "cycles",
            "intrinsics": intrinsics.tolist(),
            "world_to_camera": view.tolist(),
            "shapes": shapes,
            "silhouettes": self._silhouettes(shapes, size, stem) if shot["occlusion"] else [],
            "cycles_seconds": self._cycles.seconds - before,
        }

    def _render(self, shot: Mapping[str, Any], size: tuple[int, int], stem: str) -> tuple[str | None, str]:
        quality, lens = shot["quality"], self._stage.scene.camera.data.dof
        self._cycles.skip_shading(quality == "labels" and not shot["normals"] and self._stage.opaque)
        colour, labels = None if quality == "labels" else f"{stem}colour.exr", f"{stem}labels.exr"
        if colour and shot["engine"] == "eevee":
            self._eevee.render(colour, size, quality)
        elif colour:
            unlit = all(actor.mesh.materials == ("Glow",) for actor in self._stage.actors)
            self._cycles.render(colour, size, "unlit " * unlit + quality)
            # A lens smears the index and depth passes, and samples smear normals.
            if not lens.use_dof and not shot["normals"]:
                return colour, colour
        assign(lens, use_dof=False)
        self._cycles.render(labels, size, "labels", shot["normals"])
        return colour, labels

    def _silhouettes(self, shapes: list[dict[str, Any]], size: tuple[int, int], stem: str) -> list[str]:
        """Render every object with nothing in front of it. Those whose boxes do not meet share a render."""
        layers: list[dict[int, list[float]]] = []
        for shape in shapes:
            free = (layer for layer in layers if not any(_overlap(shape["full_box"], box) for box in layer.values()))
            if (layer := next(free, None)) is None:
                layers.append(layer := {})
            layer[shape["node"]] = shape["full_box"]
        paths = [f"{stem}silhouettes-{index}.exr" for index in range(len(layers))]
        try:
            for path, layer in zip(paths, layers, strict=True):
                for actor in self._stage.actors:
                    actor.thing.visible_camera = actor.node["id"] in layer
                boxes = np.array(list(layer.values()))
                self._cycles.render(path, size, "labels", within=[*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)])
        finally:
            for actor in self._stage.actors:
                actor.thing.visible_camera = True
        return paths


def _measure(
    actors: Sequence[Actor], view: np.ndarray, intrinsics: np.ndarray, size: tuple[int, int]
) -> list[dict[str, Any]]:
    to_camera = view[:3] @ np.array([actor.matrix for actor in actors])
    bounds, scales = np.array([actor.mesh.bounds for actor in actors]), np.linalg.norm(to_camera[..., :3], axis=1)
    centres = np.einsum("nij,nj->ni", to_camera[..., :3], bounds.mean(axis=1)) + to_camera[..., 3]
    sizes, rotations = (bounds[:, 1] - bounds[:, 0]) * scales, to_camera[..., :3] / scales[:, None]
    boxes = (camera.projected_box(actor.mesh, each) for actor, each in zip(actors, intrinsics @ to_camera, strict=True))
    return [
        {"node": actor.node["id"], "full_box": box, "centre": centre, "size": sides, "rotation": rotation}
        for actor, box, centre, sides, rotation in zip(
            actors, boxes, centres.tolist(), sizes.tolist(), rotations.tolist(), strict=True
        )
        if box and _overlap(box, [0, 0, *size])
    ]


def _overlap(first: list[float], second: list[float]) -> bool:
    return first[0] <= second[2] and second[0] <= first[2] and first[1] <= second[3] and second[1] <= first[3]
