"""Renders colour with Eevee. It has no pass of object numbers, so labels still come from Cycles."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from . import compat
from .camera import FAR, NEAR
from .film import Film, assign
from .qualities import EEVEE_SAMPLES
from .scene import Actor, Stage


class Eevee(Film):
    """Shows the stage in a scene of its own, since a change of engine drops all that Cycles has kept."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(bpy.data.scenes.new("lts eevee"), compat.EEVEE, stage.scene.render.threads)
        self._stage = stage
        self.scene.collection.children.link(stage.collection)

    def render(self, path: str, size: tuple[int, int], quality: str) -> None:
        assign(self.scene, camera=self._stage.scene.camera, world=self._stage.scene.world)
        assign(self.scene.eevee, taa_render_samples=EEVEE_SAMPLES[quality], use_raytracing=quality == "final")
        lens, eye = self.scene.camera.data, np.array(self.scene.camera.location)
        # A depth buffer is too coarse for Cycles' clipping planes: a road would sink into its ground.
        lens.clip_start, lens.clip_end = _depth_range(self._stage.actors, eye, lens, size)
        self.expose(path, size)
        lens.clip_start, lens.clip_end = NEAR, FAR


def _depth_range(actors: Sequence[Actor], eye: np.ndarray, lens: Any, size: tuple[int, int]) -> tuple[float, float]:
    """Planes that clip nothing, judged by the actors' bounds."""
    nearest, furthest = FAR, 1.0
    for actor in actors:
        (low, high), scale = actor.mesh.bounds, np.linalg.norm(actor.matrix[:3, :3], axis=0)
        own = np.linalg.solve(actor.matrix, [*eye, 1])[:3]
        nearest = min(nearest, float(np.linalg.norm((own.clip(low, high) - own) * scale)))
        furthest = max(furthest, float(np.linalg.norm(np.maximum(own - low, high - own) * scale)))
    reach = np.hypot(0.5 + abs(lens.shift_x), size[1] / size[0] / 2 + abs(lens.shift_y))  # to the image's corner
    return max(0.9 * nearest / np.hypot(1, reach * lens.sensor_width / lens.lens), NEAR), min(2 * furthest, FAR)
