"""Starting, opening and saving a grammar."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from .. import backend, exporting, session, viewport
from ..channel import BackendError
from ..stage.paths import unused
from .base import Action, Browsing

_SOURCES = [
    ("selection", "Selected Objects", "Each selected object becomes a class, on a table among clutter"),
    ("set", "This Scene", "Keep this scene's camera, lights, world and look. Models will scatter on what is selected"),
    ("street", "Street", "A street, seen from a vehicle"),
    ("tabletop", "Tabletop", "Parts on a table"),
    ("aerial", "Aerial", "A road from above"),
    ("empty", "Nothing", "Bare ground in daylight"),
]


def adopt(project: Any, file: str) -> None:
    project.file, project.draft, project.base, project.pending, project.selected = file, "", "", "", "null"
    project.learning = project.generating = ""
    session.show_again()  # its models may have changed too
    session.settle()


def refuse_to_lose_edits(project: Any) -> None:
    session.settle()
    if project.file and session.view().get("modified"):
        raise BackendError("The open grammar has unsaved edits. Save or close it first.")


class Start(Action, bpy.types.Operator):
    bl_idname, bl_label = "lts.start", "Start a Grammar"

    source: EnumProperty(items=_SOURCES)

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(backend.python()) and not session.project().file and context.mode == "OBJECT"

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return next(text for key, _, text in _SOURCES if key == properties.source)

    def act(self, context: Any, project: Any) -> None:
        saved, chosen, given = Path(bpy.data.filepath), exporting.roots(context.selected_objects), dict[str, Any]()
        usual = saved.with_name(f"{saved.stem}-grammar") if bpy.data.filepath else Path.home() / "lts" / "grammar"
        folder = Path(bpy.path.abspath(project.folder)).resolve() if project.folder else unused(usual)
        if (folder / "grammar.yaml").exists():
            raise BackendError(f"{folder} already has a grammar. Open it, or name another folder.")
        if self.source == "selection":
            if not chosen:
                raise BackendError("Select the objects to make a dataset of.")
            models = unused(folder / "models")
            for thing in chosen:
                name = exporting.class_of(thing)
                exporting.write_model([thing], models / name / f"{name}.blend", context.scene, thing)
            given = {"models": str(models)}
        elif self.source == "set":
            given = exporting.write_set(context, folder / "set.blend") | {"surfaces": [each.name for each in chosen]}
        template = "tabletop" if self.source == "selection" else self.source
        adopt(
            project,
            session.call("start", folder=str(folder), template=template, blender=backend.renderer(), **given)["file"],
        )


class Open(Browsing, bpy.types.Operator):
    bl_idname, bl_label, bl_description = "lts.open", "Open Grammar", "Open a grammar's YAML file"

    filepath: StringProperty(subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.yaml;*.yml", options={"HIDDEN"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(backend.python())

    def act(self, context: Any, project: Any) -> None:
        refuse_to_lose_edits(project)
        adopt(project, str(Path(bpy.path.abspath(self.filepath)).resolve()))


class Save(Action, bpy.types.Operator):
    bl_idname, bl_label, bl_options = "lts.save", "Save Grammar", {"INTERNAL"}

    overwrite: BoolProperty(options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return (
            "Save your edits over the other version, and keep a copy of that"
            if properties.overwrite
            else "Save the grammar"
        )

    def act(self, context: Any, project: Any) -> None:
        session.settle()
        saved = session.call(
            "save", file=project.file, draft=project.draft, base=project.base, overwrite=self.overwrite
        )
        session.settle()
        self.report(
            {"INFO"}, f"Saved {project.file}" + (f". The other version is {saved['kept']}" if saved["kept"] else "")
        )


class SaveAs(Browsing, bpy.types.Operator):
    bl_idname, bl_label, bl_description = "lts.save_as", "Save Grammar As", "Save the grammar as a new file"

    filepath: StringProperty(subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.yaml;*.yml", options={"HIDDEN"})

    def invoke(self, context: Any, event: Any) -> set[str]:
        self.filepath = str(unused(Path(session.project().file)))
        return Browsing.invoke(self, context, event)

    def act(self, context: Any, project: Any) -> None:
        session.settle()
        to = bpy.path.ensure_ext(str(Path(bpy.path.abspath(self.filepath)).resolve()), ".yaml")
        adopt(project, session.call("save", file=project.file, draft=project.draft, base=project.base, to=to)["file"])


class Discarding(Action):
    def invoke(self, context: Any, event: Any) -> set[str]:
        if not session.view().get("modified"):
            return self.execute(context)
        return context.window_manager.invoke_confirm(
            self, event, title="Discard your unsaved edits?", confirm_text="Discard"
        )


class Reload(Discarding, bpy.types.Operator):
    bl_idname, bl_label, bl_description = (
        "lts.reload",
        "Reload Grammar",
        "Read the grammar and its models from disk again",
    )

    def act(self, context: Any, project: Any) -> None:
        project.base = project.pending = ""
        session.show_again()
        session.settle()


class Close(Discarding, bpy.types.Operator):
    bl_idname, bl_label, bl_description = "lts.close", "Close Grammar", "Close the grammar. Its files stay"

    def act(self, context: Any, project: Any) -> None:
        if viewport.is_open():
            viewport.leave(context.window)
        project.file = project.draft = project.pending = project.run = ""


class Retry(Action, bpy.types.Operator):
    bl_idname, bl_label, bl_description = "lts.retry", "Try Again", "Start the backend again"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return True

    def act(self, context: Any, project: Any) -> None:
        backend.forget()
        session.close()


CLASSES = (Start, Open, Save, SaveAs, Reload, Close, Retry)
