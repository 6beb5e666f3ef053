"""Rules made from what is in the artist's scene."""

from typing import Any

import bpy

from .. import exporting, session, viewport
from ..channel import BackendError
from .base import Action, edit_now, folder_of, selected_place
from .editing import parent_for_new


class OnSelection(Action):
    poll_message_set: Any

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select objects of your own, in Object Mode")
        return Action.poll(context) and context.mode == "OBJECT" and bool(context.selected_objects)

    def chosen(self, context: Any) -> list[Any]:
        if not (things := exporting.roots(context.selected_objects)):
            raise BackendError("Select objects that have a shape.")
        return things


def _add_models(context: Any, project: Any, name: str, models: list[tuple[list[Any], Any]]) -> None:
    """Each model is its objects, and the one whose heading is taken for ahead, if any."""
    path = folder_of(project) / "models" / f"{name}.blend"
    files = [exporting.write_model(things, path, context.scene, upright) for things, upright in models]
    names = [each.name for things, _ in models for each in things]
    edit_now(project, "add_models", name=name, parent=parent_for_new(project), files=files, objects=names)


class RuleFromObjects(OnSelection, bpy.types.Operator):
    bl_idname, bl_label = "lts.rule_from_objects", "Selected Objects"
    bl_description = "Add a rule that chooses among the selected objects, beneath the selected rule"

    def act(self, context: Any, project: Any) -> None:
        things = self.chosen(context)
        name = exporting.class_of(context.active_object if context.active_object in things else things[0])
        _add_models(context, project, name, [([each], each) for each in things])


class RuleFromCollection(Action, bpy.types.Operator):
    bl_idname, bl_label = "lts.rule_from_collection", "Active Collection"
    bl_description = "Add a rule whose model is the whole of the active collection, beneath the selected rule"

    def act(self, context: Any, project: Any) -> None:
        things, name = exporting.roots(context.collection.all_objects), exporting.class_of(context.collection)
        if not things or context.collection == context.scene.collection or viewport.is_open():
            raise BackendError("Make a collection of your own active in the Outliner.")
        _add_models(context, project, name, [(things, None)])


class PathFromCurve(OnSelection, bpy.types.Operator):
    bl_idname, bl_label = "lts.path_from_curve", "Path from Curve"
    bl_description = "Add a path that follows the active curve. Rules beneath it are placed along it"

    def act(self, context: Any, project: Any) -> None:
        if (curve := context.active_object) is None or curve.type != "CURVE":
            raise BackendError("Select a curve.")
        edit_now(project, "add_curve", name=exporting.class_of(curve), points=exporting.curve_points(context, curve))


class FitCopies(OnSelection, bpy.types.Operator):
    bl_idname, bl_label = "lts.fit_copies", "Fit to Selected Copies"
    bl_description = "Fit the selected rule's count, position, heading and scale to copies that you placed by hand"

    def act(self, context: Any, project: Any) -> None:
        if not (copies := exporting.standing(context, self.chosen(context))):
            raise BackendError("Select objects that have a shape.")
        edit_now(project, "fit", place=selected_place(project), copies=copies, seed=project.seed, index=project.index)


class LabelParts(OnSelection, bpy.types.Operator):
    bl_idname, bl_label = "lts.label_parts", "Label Selected"
    bl_description = "Label these objects of the set where they stand, each by its name"

    def act(self, context: Any, project: Any) -> None:
        edit_now(project, "label_parts", objects={each.name: exporting.class_of(each) for each in self.chosen(context)})


class ScatterOn(OnSelection, bpy.types.Operator):
    bl_idname, bl_label = "lts.scatter_on", "Scatter on Selected"
    bl_description = "Make these objects of the set the surfaces that models rest on"

    def act(self, context: Any, project: Any) -> None:
        edit_now(project, "scatter_on", objects=[each.name for each in self.chosen(context)])


class UpdateSet(Action, bpy.types.Operator):
    bl_idname, bl_label = "lts.update_set", "Update Set"
    bl_description = "Take the set and its camera afresh from this scene"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Action.poll(context) and context.mode == "OBJECT" and not viewport.is_open()

    def act(self, context: Any, project: Any) -> None:
        written = exporting.write_set(context, folder_of(project) / "set.blend")
        edit_now(project, "replace_set", file=written["file"], camera=written["camera"])


class Preview(Action, bpy.types.Operator):
    bl_idname, bl_label = "lts.preview", "Preview"
    bl_description = "Switch between your own scene and the one that the grammar makes"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Action.poll(context) and context.mode == "OBJECT"

    def act(self, context: Any, project: Any) -> None:
        (viewport.leave if viewport.is_open() else viewport.enter)(context.window)
        session.step()


CLASSES = (RuleFromObjects, RuleFromCollection, PathFromCurve, FitCopies, LabelParts, ScatterOn, UpdateSet, Preview)
