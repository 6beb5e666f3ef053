"""Every difference between Blender versions, 4.2 to 5.x."""

from typing import Any

import bpy

OLDEST = (4, 2)
_IS_5 = bpy.app.version >= (5, 0)

# Channel names in the multilayer EXR, after the view layer's name.
CHANNELS = {
    "light": ["Combined.R", "Combined.G", "Combined.B"],
    "index": ["Object Index.X" if _IS_5 else "IndexOB.X"],
    "depth": ["Depth.Z"],
    "normals": ["Normal.X", "Normal.Y", "Normal.Z"],
}


def empty_node_tree(owner: Any) -> Any:
    """The node tree of a new material or world."""
    if not _IS_5:
        owner.use_nodes = True
    owner.node_tree.nodes.clear()
    return owner.node_tree


def write_multilayer_exr(settings: Any) -> None:
    if _IS_5:
        settings.media_type = "MULTI_LAYER_IMAGE"
    settings.file_format = "OPEN_EXR_MULTILAYER"


def has_denoiser() -> bool:
    """Some distributions build Blender without one."""
    import _cycles

    return bool(_cycles.with_openimagedenoise)
