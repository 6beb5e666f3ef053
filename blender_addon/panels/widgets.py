"""What the panels share."""

import json
from typing import Any

import blf
import bpy

from .. import jobs, pictures, session

_MARGINS = 62  # pixels of a region that a label in a box cannot use


class Sidebar:
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "Simulate"
    page = ""  # every one

    @classmethod
    def poll(cls, context: Any) -> bool:
        project = session.project()
        return bool(project.file) and "tree" in session.view() and cls.page in ("", project.page)


def paragraph(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    """Labels do not wrap."""
    scale, column = context.preferences.system.ui_scale or 1, layout.column(align=True)
    room = (context.region.width if context.region else 400) - (_MARGINS + 30 * (icon != "NONE")) * scale
    blf.size(0, context.preferences.ui_styles[0].widget.points * scale)
    lines = [""]
    for word in text.replace("/", "/\0").replace(" ", " \0").split("\0"):
        if lines[-1] and blf.dimensions(0, (lines[-1] + word).rstrip())[0] > room:
            lines.append("")
        lines[-1] += word
    column.scale_y, column.alert = 0.8, icon == "ERROR"
    for number, line in enumerate(lines):
        column.label(text=line.rstrip(), icon="BLANK1" if number and icon != "NONE" else icon, translate=False)


def picture(layout: Any, context: Any, path: str, version: object = "", share: float = 1) -> None:
    width = context.region.width / (context.preferences.system.ui_scale or 1) - _MARGINS
    layout.template_icon(pictures.icon(path, version), scale=min(width * share / 20, 14))


def edit_button(layout: Any, tip: str, look: dict[str, Any], /, **edit: Any) -> None:
    button = layout.operator("lts.edit", **{"text": "", **look})
    button.edit, button.tip = json.dumps(edit), tip


def job_status(layout: Any, context: Any, kind: str) -> bool:
    """Return whether it is running."""
    job = jobs.JOBS.get(kind)
    if job and job.running:
        row, (activity, _, forecast) = layout.row(align=True), job.activity.partition("; ")
        row.progress(text=activity, factor=job.done)
        row.operator("lts.cancel", text="", icon="X").kind = kind
        if forecast:
            paragraph(layout, context, forecast, "TIME")
        return True
    if job and not (kind == "learn" and job.outcome == "finished"):  # the review tells that
        paragraph(layout, context, job.message, {"failed": "ERROR", "finished": "CHECKMARK"}.get(job.outcome, "INFO"))
    if job and job.outcome == "finished" and kind in ("generate", "pack"):
        layout.operator("wm.path_open", text="Show Folder", icon="FILE_FOLDER").filepath = job.out
    if jobs.unfinished(session.project(), kind):
        layout.operator("lts.resume", icon="PLAY").kind = kind
    return False


def main_button(layout: Any, operator: str, icon: str, **look: Any) -> bpy.types.OperatorProperties:
    row = layout.row()
    row.scale_y = 1.4
    return row.operator(operator, icon=icon, **look)
