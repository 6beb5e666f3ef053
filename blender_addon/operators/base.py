"""What the operators share."""

import json
from pathlib import Path
from typing import Any

from .. import backend, session
from ..channel import BackendError

UNDOABLE = {"UNDO", "INTERNAL"}


class Action:
    """Its `act` may raise `BackendError`, which becomes Blender's own kind of message."""

    bl_options = UNDOABLE
    report: Any

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(backend.python() and session.project().file)

    def act(self, context: Any, project: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[str]:
        try:
            self.act(context, session.project())
        except (BackendError, OSError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        session.redraw()
        return {"FINISHED"}


class Browsing(Action):
    def invoke(self, context: Any, event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


def folder_of(project: Any) -> Path:
    return Path(project.file).parent


def selected_place(project: Any) -> list[Any]:
    session.settle()
    if not (place := json.loads(project.selected)):
        raise BackendError("The grammar cannot be read.")
    return place


def edit_now(project: Any, edit: str, /, **details: Any) -> None:
    session.edit(project, edit, **details)
    session.settle()
    if notice := session.trouble()[1]:
        raise BackendError(notice)
