"""Makes data from someone else's file safe to evaluate, and finds the files that were packed with it."""

from pathlib import Path
from typing import Any

import bpy

from .models.files import PACKED


class ModelError(Exception):
    """A fault in the file, and not in this code."""


def disarm(owner: Any) -> bool:
    """Return whether it had Python drivers. An artist's Blender may be set to run those."""
    if isinstance(owner, bpy.types.Text):
        owner.use_module = False
    for fluid in [each for each in getattr(owner, "modifiers", ()) if each.type == "FLUID"]:
        fluid.show_render = fluid.show_viewport = False  # it would write its cache wherever the file says
    holders = filter(None, (owner, getattr(owner, "node_tree", None), getattr(owner, "shape_keys", None)))
    curves = [
        curve for each in holders if getattr(each, "animation_data", None) for curve in each.animation_data.drivers
    ]
    scripted = [each for each in curves if each.driver.type == "SCRIPTED" and not each.driver.is_simple_expression]
    for curve in scripted:
        curve.mute = True
    return bool(scripted)


def relink(owner: Any, model: str) -> None:
    """A packed model still names its textures where they were. Its own folder of the pack mirrors those places."""
    root = next((each for each in Path(model).parents if each.parent.name == PACKED), None)
    if root is None or not isinstance(owner, bpy.types.Image | bpy.types.Library) or owner.packed_file:
        return
    parts = bpy.path.abspath(owner.filepath, library=owner.library).replace("\\", "/").split("/")
    copies = (root.joinpath(*parts[start:]) for start in range(1, len(parts)))
    if (copy := next(filter(Path.is_file, copies), None)) and copy != Path("/".join(parts)):
        owner.filepath = str(copy)
        owner.reload()
