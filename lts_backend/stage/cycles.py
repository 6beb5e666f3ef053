"""Renders the stage's scene with Cycles, into multilayer EXR files."""

from typing import Any, NamedTuple

import bpy

from . import compat


class Quality(NamedTuple):
    samples: int
    bounces: int
    denoised: bool


QUALITIES = {
    "labels": Quality(1, 0, False),
    "draft": Quality(2, 2, True),
    "final": Quality(8, 3, True),
    # Where nothing takes light, only edges need samples.
    "unlit draft": Quality(4, 0, False),
    "unlit final": Quality(8, 0, False),
}
_SAMPLES_WITHOUT_DENOISER = 4  # times as many


class Cycles:
    def __init__(self, scene: Any, threads: int, on_gpu: bool) -> None:
        self._scene, self._quality = scene, ""
        render, cycles, layer = scene.render, scene.cycles, scene.view_layers[0]
        render.engine, cycles.device = "CYCLES", "GPU" if on_gpu else "CPU"
        render.threads_mode, render.threads = "FIXED", threads
        render.resolution_percentage = 100
        render.use_compositing = render.use_sequencer = render.use_freestyle = False
        compat.write_multilayer_exr(render.image_settings)
        render.image_settings.color_depth, render.image_settings.exr_codec = "32", "NONE"
        layer.use_pass_z = layer.use_pass_object_index = True
        cycles.use_adaptive_sampling = cycles.use_light_tree = cycles.use_auto_tile = False
        cycles.caustics_reflective = cycles.caustics_refractive = False
        cycles.sample_clamp_indirect = 4
        if compat.has_denoiser():
            cycles.denoiser, cycles.denoising_use_gpu = "OPENIMAGEDENOISE", on_gpu
            cycles.denoising_quality, cycles.denoising_prefilter = "FAST", "FAST"

    def render(self, path: str, size: tuple[int, int], quality: str, normals: bool = False) -> None:
        if (layer := self._scene.view_layers[0]).use_pass_normal != normals:
            layer.use_pass_normal = normals
        if quality != self._quality:
            self._set_quality(quality)
        render = self._scene.render
        render.filepath, (render.resolution_x, render.resolution_y) = path, size
        bpy.ops.render.render(write_still=True, scene=self._scene.name)

    def _set_quality(self, name: str) -> None:
        quality, cycles = QUALITIES[name], self._scene.cycles
        cycles.use_denoising = quality.denoised and compat.has_denoiser()
        cycles.samples = quality.samples * (
            _SAMPLES_WITHOUT_DENOISER if quality.denoised != cycles.use_denoising else 1
        )
        cycles.max_bounces = quality.bounces
        # With persistent data, Cycles ignores a new sample count until that is switched off and on.
        self._scene.render.use_persistent_data = False
        self._scene.render.use_persistent_data = True
        self._quality = name
