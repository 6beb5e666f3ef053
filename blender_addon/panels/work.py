"""Learning and generating."""

from typing import Any

import bpy

from .. import jobs, session
from .form import draw_slots
from .widgets import Sidebar, job_status, main_button, picture


class Learn(Sidebar, bpy.types.Panel):
    bl_idname, bl_label, page = "LTS_PT_learn", "Learn from Photos", "learn"

    def draw(self, context: Any) -> None:
        layout, project = self.layout, session.project()
        column = layout.column()
        column.enabled = not jobs.running("learn")
        column.prop(project, "photos", text="", placeholder="Folder of photos")
        column.prop(project, "labelled")
        column.prop(project, "photo_textures")
        column.prop(project, "method", text="")
        column.prop(project, "minutes")
        if not job_status(layout, context, "learn"):
            main_button(layout, "lts.learn", "LIGHT")
        else:
            for path in jobs.JOBS["learn"].pictures.values():
                picture(layout, context, path)


class Generate(Sidebar, bpy.types.Panel):
    bl_idname, bl_label, page = "LTS_PT_generate", "Dataset", "generate"

    def draw(self, context: Any) -> None:
        layout, project = self.layout, session.project()
        column = layout.column()
        column.enabled = not jobs.running("generate")
        column.prop(project, "count")
        column.prop(project, "format", text="")
        draw_slots(column.row(align=True), session.view()["picture"])
        for key in ("quality", "engine"):
            column.row().prop(project, key, expand=True)
        for key in ("seed", "split", "loose_boxes"):
            column.prop(project, key)
        column.prop(project, "out", text="", placeholder="A new folder")
        if project.photo_textures:
            column.label(text="It will hold pieces of your photos", icon="INFO")
        if not job_status(layout, context, "generate"):
            main_button(layout, "lts.generate", "RENDER_ANIMATION")


class Sheet(Sidebar, bpy.types.Panel):
    bl_idname, bl_label, page = "LTS_PT_sheet", "Check and Share", "generate"

    def draw(self, context: Any) -> None:
        layout = self.layout
        if not job_status(layout, context, "sheet"):
            layout.operator("lts.sheet", icon="RENDERLAYERS")
            if (job := jobs.JOBS.get("sheet")) and job.outcome == "finished":
                picture(layout, context, job.out, job.channel.folder)
                layout.operator("lts.show_picture", icon="ZOOM_IN").path = job.out
        if not job_status(layout, context, "pack"):
            layout.operator("lts.pack", icon="PACKAGE")
