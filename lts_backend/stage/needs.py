"""The textures and libraries that an imported file needs."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import bpy

from .foreign import ModelError


def needs_of(made: Iterable[Any], shaded: Iterable[Any], folder: str) -> dict[str, Any]:
    """Of these materials, lights and worlds. No image is decoded, since the backend has yet to check their sizes."""
    images = {node.image for owner in shaded if owner for node in _images(owner.node_tree)}
    outside = {_path(each) for each in images if each.source == "FILE" and not each.packed_file}
    linked = {_path(each.library) for each in made if each.library}
    for path in linked:
        if not path.lower().endswith(".blend"):
            raise _unreadable(path)
    packed = {f"{folder}/packed-{number}": each for number, each in enumerate(images) if each.packed_file}
    for path, image in packed.items():
        Path(path).write_bytes(image.packed_file.data)
    return {
        "files": sorted(outside | linked),
        "textures": sorted(outside),
        "packed": {path: image.name for path, image in packed.items()},
    }


def check_readable(paths: list[str], folder: str) -> dict[str, Any]:
    """Or a stranger's model could have any of the user's files packed with it."""
    for path in paths:
        if not _is_image(path):
            raise _unreadable(path)
    return {}


def _path(stored: Any) -> str:
    if not Path(path := bpy.path.abspath(stored.filepath, library=stored.library)).is_file():
        raise ModelError(f"it needs {path}, which is missing")
    return path


def _unreadable(path: str) -> ModelError:
    return ModelError(f"it needs {path}, which Blender cannot read")


@cache
def _is_image(path: str) -> bool:
    image = bpy.data.images.load(path)
    readable = image.size[0] > 0
    bpy.data.images.remove(image)
    return readable


def _images(tree: Any) -> Iterator[Any]:
    for node in tree.nodes if tree else ():
        if getattr(node, "image", None):
            yield node
        yield from _images(getattr(node, "node_tree", None))
