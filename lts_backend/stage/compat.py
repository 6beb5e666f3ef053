"""Every difference between Blender versions, 4.2 to 5.x."""

from typing import Any

import bpy

OLDEST = (4, 2)
_IS_5 = bpy.app.version >= (5, 0)
EEVEE = "BLENDER_EEVEE" if _IS_5 else "BLENDER_EEVEE_NEXT"
_TYPED_INPUTS = "properties" in bpy.types.NodesModifier.bl_rna.properties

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


def write_png(settings: Any) -> None:
    if _IS_5:
        settings.media_type = "IMAGE"
    settings.file_format, settings.color_mode, settings.color_depth = "PNG", "RGB", "8"


def has_denoiser() -> bool:
    """Some distributions build Blender without one."""
    import _cycles

    return bool(_cycles.with_openimagedenoise)


def import_model(path: str, suffix: str) -> set[str]:
    """Formats that state no up axis are read as they are stored."""
    if suffix in (".glb", ".gltf"):
        return bpy.ops.import_scene.gltf(filepath=path, import_pack_images=False)
    if suffix == ".fbx":
        return bpy.ops.import_scene.fbx(filepath=path)
    if suffix in (".obj", ".stl", ".ply"):
        return getattr(bpy.ops.wm, f"{suffix[1:]}_import")(filepath=path, forward_axis="Y", up_axis="Z")
    if not bpy.app.build_options.usd:
        raise RuntimeError("this build has no USD. Use one from blender.org, or the bpy wheel.")
    return bpy.ops.wm.usd_import(filepath=path)


def forget_normals(mesh: Any) -> None:
    """From 4.4 they are an attribute. Before, edits drop them."""
    if "custom_normal" in mesh.attributes:
        mesh.attributes.remove(mesh.attributes["custom_normal"])


def node_input(modifier: Any, identifier: str) -> Any:
    value = getattr(modifier.properties.inputs, identifier).value if _TYPED_INPUTS else modifier[identifier]
    return value if isinstance(value, int | float) else list(value)


def set_node_input(modifier: Any, identifier: str, value: Any) -> None:
    if _TYPED_INPUTS:
        getattr(modifier.properties.inputs, identifier).value = value
    else:
        modifier[identifier] = value
