"""Renders colour and labels with Cycles."""

from collections.abc import Sequence
from typing import Any

import bpy

from . import compat
from .film import Film, assign
from .qualities import cycles_settings
from .shading import Shading


class Cycles(Film):
    def __init__(self, scene: Any, threads: int, on_gpu: bool) -> None:
        super().__init__(scene, "CYCLES", threads)
        self._shot: tuple[str, tuple[int, int]] | None = None
        self._layer, cycles = scene.view_layers[0], scene.cycles
        cycles.device, scene.render.use_persistent_data = "GPU" if on_gpu else "CPU", True
        self._layer.use_pass_z = self._layer.use_pass_object_index = True
        if compat.has_denoiser():
            cycles.denoiser, cycles.denoising_use_gpu = "OPENIMAGEDENOISE", on_gpu
        self._plain = bpy.data.materials.new("lts plain")
        self._plain.cycles.emission_sampling, shading = "NONE", Shading(compat.empty_node_tree(self._plain))
        shading.node("OutputMaterial", {"Surface": shading.node("Emission").outputs[0]})

    def skip_shading(self, skipped: bool) -> None:
        """For labels of a scene in which no material cuts out a shape. A change makes Cycles read every mesh again."""
        assign(self._layer, material_override=self._plain if skipped else None)

    def render(
        self, path: str, size: tuple[int, int], quality: str, normals: bool = False, within: Sequence[float] = ()
    ) -> None:
        """Pixels are left empty outside the box `within`."""
        assign(self._layer, use_pass_normal=normals)
        assign(render := self.scene.render, use_border=bool(within))
        if within:
            (left, top, right, bottom), (width, height) = within, size
            render.border_min_x, render.border_max_x = (left - 2) / width, (right + 2) / width
            render.border_min_y, render.border_max_y = 1 - (bottom + 2) / height, 1 - (top - 2) / height
        if (quality, size) != self._shot:
            assign(self.scene.cycles, **cycles_settings(quality, size, compat.has_denoiser()))
            self._shot, render.film_transparent = (quality, size), quality == "labels"  # which spares the sky's shader
            self.scene.update_tag()  # or, with persistent data, Cycles ignores its new settings
        self.expose(path, size)
