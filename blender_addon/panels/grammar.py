"""The grammar: its file, its rules as a tree, and the selected rule's values."""

import json
from pathlib import Path
from typing import Any

import bpy

from .. import backend, session, viewport
from ..operators.editing import FOLDED
from ..preferences import draw_installing
from .form import draw_rows
from .widgets import Sidebar, edit_button, main_button, paragraph

_ICONS = {
    "": "OUTLINER_COLLECTION",
    "builtin:camera": "CAMERA_DATA",
    "builtin:sun": "LIGHT_SUN",
    "builtin:sky": "WORLD",
    "builtin:sensor": "IMAGE_RGB",
    "builtin:set": "SCENE_DATA",
    "builtin:curve": "CURVE_DATA",
}
_ROLES = {"option": "or ", "base": "on "}
_DEEPEST_INDENT = 6


class Grammar(Sidebar, bpy.types.Panel):
    bl_idname, bl_label = "LTS_PT_grammar", "Grammar"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return True

    def draw(self, context: Any) -> None:
        layout, project, (failure, notice) = self.layout, session.project(), session.trouble()
        if not backend.python() or backend.outdated():
            draw_installing(layout, context)
        if failure:
            paragraph(layout, context, failure, "ERROR")
            layout.operator("lts.retry")
        elif backend.python():
            (self._draw_file if project.file else self._draw_start)(context, project)
        if notice:
            paragraph(layout, context, notice, "ERROR")

    def _draw_start(self, context: Any, project: Any) -> None:
        layout = self.layout
        layout.label(text="Start from")
        main_button(layout, "lts.start", "RESTRICT_SELECT_OFF", text="Selected Objects").source = "selection"
        column = layout.column(align=True)
        column.operator("lts.start", text="This Scene", icon="SCENE_DATA").source = "set"
        column.operator("lts.open", text="A File...", icon="FILEBROWSER")
        column.operator("lts.open_run", text="A Run...", icon="GRAPH")
        column.operator("lts.start", text="Nothing", icon="FILE_NEW").source = "empty"
        layout.label(text="Or from a template")
        row = layout.row(align=True)
        for source in ("street", "tabletop", "aerial"):
            row.operator("lts.start", text=source.capitalize()).source = source
        layout.prop(project, "folder", text="In", placeholder="A new folder")

    def _draw_file(self, context: Any, project: Any) -> None:
        layout, view = self.layout, session.view()
        row = layout.row(align=True)
        row.label(text="* " * view.get("modified", False) + Path(project.file).name, translate=False)
        row.operator("lts.save", text="", icon="FILE_TICK")
        row.menu(FileMenu.bl_idname, text="", icon="DOWNARROW_HLT")
        if view.get("conflict"):
            box = layout.box()
            paragraph(box, context, "The file has changed on disk, and you have unsaved edits.", "ERROR")
            box.operator("lts.save_as", text="Save Mine As...")
            box.operator("lts.save", text="Overwrite It").overwrite = True
            box.operator("lts.reload", text="Discard Mine")
        if "tree" not in view:
            paragraph(layout, context, view.get("unreadable", "Reading..."), "ERROR" if view else "TIME")
            return
        _draw_preview(layout, project)
        layout.row().prop(project, "page", expand=True)
        on_page = [row["keys"] for section in view["sections"] for row in section["rows"] if project.page == "rules"]
        if (error := view["error"]) and not any(error["keys"][: len(each)] == each for each in on_page):
            where = " ".join(map(str, error["keys"][1:2] if error["keys"][:1] == ["rules"] else error["keys"][:1]))
            paragraph(layout, context, f"{where}: " * bool(where) + error["reason"], "ERROR")


def _draw_preview(layout: Any, project: Any) -> None:
    if not viewport.is_open():
        layout.operator("lts.preview", text="Preview in Viewport", icon="VIEW_CAMERA")
        return
    row = layout.row(align=True)
    row.operator("lts.preview", text="", icon="LOOP_BACK")
    row.prop(project, "index")
    row.prop(project, "region", text="", icon="STICKY_UVS_DISABLE")
    if project.shown != "own" and project.page != "review":
        layout.prop_enum(project, "shown", "own", text="Show My Values Again")


class Rules(Sidebar, bpy.types.Panel):
    bl_idname, bl_label, page = "LTS_PT_rules", "Rules", "rules"

    def draw(self, context: Any) -> None:
        layout, project, view = self.layout, session.project(), session.view()
        layout.template_list(Tree.bl_idname, "", project, "tree", project, "row", rows=8)
        row, place = layout.row(align=True), view["selected"]
        row.menu(AddMenu.bl_idname, text="Add", icon="ADD")
        edit_button(row, "Duplicate the selected rule", {"icon": "DUPLICATE"}, edit="duplicate", place=place)
        row.operator("lts.reparent", text="", icon="FILE_PARENT")
        edit_button(row, "Delete the selected rule", {"icon": "TRASH"}, edit="delete", place=place)


class Tree(bpy.types.UIList):
    bl_idname = "LTS_UL_tree"

    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, name: str, index: int
    ) -> None:
        rows = session.view()["tree"]
        if index >= len(rows):
            return
        row, line, place = rows[index], layout.row(align=True), json.dumps(rows[index]["place"])
        line.alert, line.active = row["error"], row["role"] != "unused"
        for _ in range(min(row["depth"], _DEEPEST_INDENT)):
            line.separator(factor=1.4)
        if index + 1 < len(rows) and rows[index + 1]["depth"] > row["depth"]:
            line.operator(
                "lts.fold", text="", icon="RIGHTARROW" if place in FOLDED else "DOWNARROW_HLT", emboss=False
            ).place = place
        else:
            line.label(icon="ERROR" if row["error"] else _ICONS.get(row["asset"], "MESH_DATA"))
        name = _ROLES.get(row["role"], "") + (row["place"][0] or "one of")
        line.label(text=f"{name}  \N{MULTIPLICATION SIGN} {row['count']}" if row["count"] else name, translate=False)

    def filter_items(self, context: Any, data: Any, name: str) -> tuple[list[int], list[int]]:
        flags, hidden_below = [], None
        for row in session.view()["tree"]:
            hidden_below = None if hidden_below is not None and row["depth"] <= hidden_below else hidden_below
            found = self.filter_name.lower() in (row["place"][0] or "").lower()
            flags.append(self.bitflag_filter_item * (found if self.filter_name else hidden_below is None))
            if hidden_below is None and FOLDED and json.dumps(row["place"]) in FOLDED:
                hidden_below = row["depth"]
        return (flags if len(flags) == len(data.tree) else []), []


class FileMenu(bpy.types.Menu):
    bl_idname, bl_label = "LTS_MT_file", "Grammar File"

    def draw(self, context: Any) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        for name, text in (("open", "Open..."), ("save_as", "Save As..."), ("reload", "Reload"), ("close", "Close")):
            self.layout.operator(f"lts.{name}", text=text)


class AddMenu(bpy.types.Menu):
    bl_idname, bl_label = "LTS_MT_add", "Add a Rule"

    def draw(self, context: Any) -> None:
        layout, (rule, parent, _) = self.layout, session.view()["selected"]
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("lts.rule_from_objects", icon="RESTRICT_SELECT_OFF")
        layout.operator("lts.rule_from_collection", icon="OUTLINER_COLLECTION")
        layout.operator("lts.path_from_curve", icon="CURVE_DATA")
        layout.separator()
        layout.operator("lts.add_built_in", text="Built-in Asset...", icon="MESH_DATA")
        look = {"text": "Group", "icon": "EMPTY_AXIS"}
        edit_button(
            layout, "Add a rule with no model", look, edit="add_rule", name="group", parent=rule or parent, body={}
        )


class Set(Sidebar, bpy.types.Panel):
    bl_idname, bl_label, bl_parent_id = "LTS_PT_set", "Set", Rules.bl_idname

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Sidebar.poll(context) and session.view()["has_set"]

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        for name, icon in (("scatter_on", "SNAP_FACE"), ("label_parts", "BOOKMARKS"), ("update_set", "FILE_REFRESH")):
            column.operator(f"lts.{name}", icon=icon)


class Rule(Sidebar, bpy.types.Panel):
    bl_idname, bl_label, page = "LTS_PT_rule", "Selected Rule", "rules"

    def draw(self, context: Any) -> None:
        layout, view = self.layout, session.view()
        if view["selected"][0]:
            layout.prop(session.project(), "rule_name", text="")
        for number, section in enumerate(view["sections"]):
            box = layout.box()
            head = box.row()
            head.label(text=section["title"], translate=False)
            head.operator("lts.add_value", text="", icon="ADD", emboss=False).section = number
            draw_rows(box, context, section["rows"])
        if view["selected"][1]:
            layout.operator("lts.fit_copies", icon="STICKY_UVS_DISABLE")
