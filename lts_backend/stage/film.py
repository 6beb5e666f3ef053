"""What both engines share: a scene that renders into multilayer EXR files."""

from time import perf_counter
from typing import Any

import bpy

from . import compat


class Film:
    def __init__(self, scene: Any, engine: str, threads: int) -> None:
        self.scene, self.seconds = scene, 0.0  # spent within Blender's render call
        render = scene.render
        render.engine, render.threads_mode, render.threads = engine, "FIXED", threads
        render.resolution_percentage = 100
        render.use_compositing = render.use_sequencer = render.use_freestyle = False
        compat.write_multilayer_exr(render.image_settings)
        render.image_settings.color_depth, render.image_settings.exr_codec = "32", "NONE"

    def expose(self, path: str, size: tuple[int, int]) -> None:
        assign(self.scene.render, resolution_x=size[0], resolution_y=size[1])
        self.scene.render.filepath, began = path, perf_counter()
        bpy.ops.render.render(write_still=True, scene=self.scene.name)
        self.seconds += perf_counter() - began


def assign(owner: Any, **values: Any) -> None:
    """Only those that differ, since setting a property makes Blender evaluate its owner again."""
    for name, value in values.items():
        if getattr(owner, name) != value:
            setattr(owner, name, value)
