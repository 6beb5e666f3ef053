"""Learning to Simulate in Blender's sidebar: a thin client of the backend, which runs in a process of its own."""

from typing import Any

import bpy
from bpy.app.handlers import persistent

from . import jobs, operators, pictures, preferences, project, session, viewport
from .panels import order

_CLASSES = (*preferences.CLASSES, *project.CLASSES, *operators.CLASSES, *order.CLASSES)
_BUSY_SECONDS, IDLE_SECONDS = 0.002, 0.1


def tick() -> float:
    jobs.poll()
    return _BUSY_SECONDS if session.step() else IDLE_SECONDS


@persistent
def _release(*_: Any) -> None:
    """Undo and loading free the preview's data under us, and a saved file has no use for it."""
    session.show_again()


@persistent
def _sweep(*_: Any) -> None:
    viewport.sweep()


def _handlers() -> list[tuple[list, Any]]:
    handlers = bpy.app.handlers
    before = handlers.undo_pre, handlers.redo_pre, handlers.load_pre, handlers.save_pre
    after = handlers.undo_post, handlers.redo_post, handlers.load_post
    return [*((each, _release) for each in before), *((each, _sweep) for each in after)]


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.lts = bpy.props.PointerProperty(type=project.Project)
    for handlers, handler in _handlers():
        handlers.append(handler)
    bpy.app.timers.register(tick, persistent=True)


def unregister() -> None:
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
    for handlers, handler in _handlers():
        handlers.remove(handler)
    jobs.close()
    session.close()
    viewport.release()
    pictures.close()
    del bpy.types.Scene.lts
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
