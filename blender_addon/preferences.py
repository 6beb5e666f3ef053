"""Where the backend is, or the button that installs it."""

from typing import Any

import bpy
from bpy.props import StringProperty

from . import backend, session
from .panels.widgets import job_status, paragraph


def _changed(self: Any, context: Any) -> None:
    backend.forget()
    session.close()


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    python: StringProperty(
        name="Backend's Python",
        description="The Python of an environment that has lts. Leave it empty to find or install one",
        subtype="FILE_PATH",
        update=_changed,
    )

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "python")
        if found := backend.python():
            self.layout.label(text=f"Using {found}", icon="CHECKMARK")
        elif self.python:
            self.layout.label(text="That is not a program.", icon="ERROR")
        if not found or backend.outdated():
            draw_installing(self.layout, context)


def draw_installing(layout: Any, context: Any) -> None:
    if job_status(layout, context, "install"):
        return
    if backend.outdated():
        paragraph(layout, context, "This add-on comes with a newer backend. Only what has changed is downloaded.")
    else:
        paragraph(layout, context, "Learning needs a backend: a download of up to 3 GB, and up to 6 GB on disk.")
    if not bpy.app.online_access:
        paragraph(layout, context, "Blender is set to stay offline.", "INTERNET_OFFLINE")
        layout.operator("screen.userpref_show", text="Open System Preferences").section = "SYSTEM"
    layout.operator("lts.install", text="Update Backend" if backend.outdated() else "Install Backend", icon="IMPORT")


CLASSES = (Preferences,)
