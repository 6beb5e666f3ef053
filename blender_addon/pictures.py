"""Picture files as icons, which Blender loads in the background."""

from typing import Any

import bpy.utils.previews

_MOST = 2000
_loaded: list[Any] = []


def icon(path: str, version: object = "") -> int:
    if not _loaded:
        _loaded.append(bpy.utils.previews.new())
    if (key := f"{path} {version}") not in _loaded[0]:
        if len(_loaded[0]) > _MOST:
            forget()
        _loaded[0].load(key, path, "IMAGE", force_reload=True)
    return _loaded[0][key].icon_id


def forget() -> None:
    for each in _loaded:
        each.clear()


def close() -> None:
    while _loaded:
        bpy.utils.previews.remove(_loaded.pop())
