"""Edits to rules and values."""

import json
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from .. import session
from .base import Action, selected_place

FOLDED: set[str] = set()  # rows of the tree, by place
_offered: list[tuple[str, str, str]] = []  # Blender keeps no reference to an enum's strings


class Edit(Action, bpy.types.Operator):
    bl_idname, bl_label = "lts.edit", "Edit Grammar"

    edit: StringProperty()  # JSON
    tip: StringProperty()

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return properties.tip

    def act(self, context: Any, project: Any) -> None:
        details = json.loads(self.edit)
        session.edit(project, details.pop("edit"), **details)


class Choose(bpy.types.Operator):
    bl_idname, bl_label, bl_description = "lts.choose", "Kind of Value", "A constant, or how to draw it at random"
    bl_options = {"INTERNAL"}

    choices: StringProperty()  # JSON: each one's text, tip and edit

    def execute(self, context: Any) -> set[str]:
        choices = json.loads(self.choices)

        def draw(menu: Any, context: Any) -> None:
            for text, tip, edit in choices:
                button = menu.layout.operator(Edit.bl_idname, text=text)
                button.edit, button.tip = json.dumps(edit), tip

        context.window_manager.popup_menu(draw)
        return {"FINISHED"}


class Searching(Action):
    """Offers the edits that `offers` lists, by their titles. Blender reads `bl_property` from no base class."""

    choice: EnumProperty(items=lambda self, context: _offered)

    def offers(self, project: Any) -> dict[str, dict[str, Any]]:
        raise NotImplementedError

    def invoke(self, context: Any, event: Any) -> set[str]:
        _offered[:] = [(json.dumps(edit), title, "") for title, edit in self.offers(session.project()).items()]
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Any, project: Any) -> None:
        details = json.loads(self.choice)
        session.edit(project, details.pop("edit"), **details)


class AddValue(Searching, bpy.types.Operator):
    bl_idname, bl_label = "lts.add_value", "Add Value"
    bl_property = "choice"
    bl_description = "Set a placement or an attribute, or randomise an input of a material or of Geometry Nodes"

    section: IntProperty()

    def offers(self, project: Any) -> dict[str, dict[str, Any]]:
        addable = session.view()["sections"][self.section]["addable"]
        return {each["title"]: {"edit": "add_value", "keys": each["keys"]} for each in addable}


class AddBuiltIn(Searching, bpy.types.Operator):
    bl_idname, bl_label, bl_description = "lts.add_built_in", "Built-in Asset", "Add one beneath the selected rule"
    bl_property = "choice"

    def offers(self, project: Any) -> dict[str, dict[str, Any]]:
        edit = {"edit": "add_built_in", "parent": parent_for_new(project)}
        return {
            each.partition(":")[2].replace("_", " ").title(): edit | {"asset": each}
            for each in session.view()["built_in"]
        }


class Reparent(Searching, bpy.types.Operator):
    bl_idname, bl_label, bl_description = "lts.reparent", "Change Parent", "Move the selected rule beneath another"
    bl_property = "choice"

    def offers(self, project: Any) -> dict[str, dict[str, Any]]:
        edit, names = (
            {"edit": "reparent", "place": selected_place(project)},
            (row["place"][0] for row in session.view()["tree"]),
        )
        return {name: edit | {"parent": name} for name in names if name and name not in edit["place"][:2]}


class Fold(bpy.types.Operator):
    bl_idname, bl_label, bl_description = "lts.fold", "Fold", "Show or hide the rules beneath this one"
    bl_options = {"INTERNAL"}

    place: StringProperty()

    def execute(self, context: Any) -> set[str]:
        FOLDED.symmetric_difference_update([self.place])
        session.redraw()
        return {"FINISHED"}


def parent_for_new(project: Any) -> str:
    rule, parent, _ = selected_place(project)
    return rule or parent


CLASSES = (Edit, Choose, AddValue, AddBuiltIn, Reparent, Fold)
