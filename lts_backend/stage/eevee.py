"""Renders colour with Eevee. It has no pass of object numbers, so labels still come from Cycles."""

from typing import Any

import bpy

from . import compat
from .film import Film, assign
from .qualities import EEVEE_SAMPLES


class Eevee(Film):
    """Shows the stage in a scene of its own, since a change of engine drops all that Cycles has kept."""

    def __init__(self, stage: Any) -> None:
        super().__init__(bpy.data.scenes.new("lts eevee"), compat.EEVEE, stage.scene.render.threads)
        self._home = stage.scene
        self.scene.collection.children.link(stage.collection)

    def render(self, path: str, size: tuple[int, int], quality: str) -> None:
        assign(self.scene, camera=self._home.camera, world=self._home.world)
        assign(self.scene.eevee, taa_render_samples=EEVEE_SAMPLES[quality], use_raytracing=quality == "final")
        self.expose(path, size)
