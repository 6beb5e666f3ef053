"""Starting, stopping and opening long work."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty

from .. import backend, jobs, session
from ..channel import BackendError
from ..stage.paths import unused
from .base import Action, Browsing, folder_of
from .files import adopt, refuse_to_lose_edits


class Starting(Action):
    bl_options = {"INTERNAL"}
    kind: Any

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Action.poll(context) and not jobs.running(cls.kind)

    def request(self, project: Any) -> dict[str, Any]:
        raise NotImplementedError

    def act(self, context: Any, project: Any) -> None:
        session.settle()
        if error := session.view().get("unreadable") or (session.view()["error"] or {}).get("reason"):
            raise BackendError(f"Fix the grammar first: {error}")
        jobs.start(self.kind, {"file": project.file, "draft": project.draft, **self.request(project)})


def _real(project: Any) -> dict[str, Any] | None:
    return {"photos": project.photo_folder(), "labelled": project.labelled} if project.photos else None


class Learn(Starting, bpy.types.Operator):
    bl_idname, bl_label, kind = "lts.learn", "Learn", "learn"
    bl_description = "Learn the grammar's values from the photos, going on from any learned values that it has"

    def request(self, project: Any) -> dict[str, Any]:
        if not project.photos:
            raise BackendError("Choose a folder of photos first.")
        out, budget = str(unused(folder_of(project) / "runs" / "run")), f"{round(60 * project.minutes)}s"
        return {"out": out, "real": _real(project), "method": project.method, "budget": budget, "seed": project.seed}


class Generate(Starting, bpy.types.Operator):
    bl_idname, bl_label, kind = "lts.generate", "Generate", "generate"
    bl_description = "Render a labelled dataset from the grammar as you have it"

    def request(self, project: Any) -> dict[str, Any]:
        out = Path(bpy.path.abspath(project.out)) if project.out else unused(folder_of(project) / "dataset")
        return {
            **{key: getattr(project, key) for key in ("count", "format", "quality", "engine", "seed")},
            "out": str(out.resolve()),
            "split": "80/20" if project.split else None,
            "loose_boxes": project.loose_boxes and project.format not in ("masks", "classes"),
        }


class Sheet(Starting, bpy.types.Operator):
    bl_idname, bl_label, kind = "lts.sheet", "Contact Sheet", "sheet"
    bl_description = "Render the first scenes, with their labels"

    def request(self, project: Any) -> dict[str, Any]:
        return {"out": str(folder_of(project) / "preview.png"), "seed": project.seed}


class Pack(Starting, bpy.types.Operator):
    bl_idname, bl_label, kind = "lts.pack", "Pack for a Server", "pack"
    bl_description = "Copy the grammar, its models and textures, and the photos, into one folder beside it"

    def request(self, project: Any) -> dict[str, Any]:
        return {"out": str(unused(folder_of(project) / "packed")), "real": _real(project)}


class OnJob(Action):
    bl_options = {"INTERNAL"}
    kind: StringProperty()

    @classmethod
    def poll(cls, context: Any) -> bool:
        return True


class Cancel(OnJob, bpy.types.Operator):
    bl_idname, bl_label, bl_description = "lts.cancel", "Cancel", "Stop. What is done so far is kept"

    def act(self, context: Any, project: Any) -> None:
        jobs.cancel(self.kind)


class Continue(OnJob, bpy.types.Operator):
    bl_idname, bl_label = "lts.resume", "Continue"
    bl_description = "Go on from where it stopped, with the grammar and settings that it began with"

    def act(self, context: Any, project: Any) -> None:
        jobs.start(self.kind, jobs.unfinished(project, self.kind))


class Install(Action, bpy.types.Operator):
    bl_idname, bl_label, bl_options = "lts.install", "Install Backend", {"INTERNAL"}
    bl_description = "Download the backend's libraries from PyPI into a folder of the add-on's own"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bpy.app.online_access and not jobs.running("install")

    def act(self, context: Any, project: Any) -> None:
        jobs.start("install")


class OpenRun(Browsing, bpy.types.Operator):
    bl_idname, bl_label, bl_description = (
        "lts.open_run",
        "Open Run",
        "Open a folder that learning wrote, here or elsewhere",
    )

    directory: StringProperty(subtype="DIR_PATH")

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(backend.python())

    def act(self, context: Any, project: Any) -> None:
        folder = str(Path(bpy.path.abspath(self.directory)).resolve())
        learned = session.call("review", run=folder, pictures=bpy.app.tempdir)["learned"]
        project.run, project.parameter, project.page = folder, 0, "review"
        if not project.file:
            adopt(project, learned)
        session.settle()


class OpenLearned(Action, bpy.types.Operator):
    bl_idname, bl_label = "lts.open_learned", "Open the Run's Grammar"
    bl_description = "Edit the grammar that this run wrote, in place of yours"

    def act(self, context: Any, project: Any) -> None:
        refuse_to_lose_edits(project)
        adopt(project, session.run()["learned"])


class ShowPicture(bpy.types.Operator):
    bl_idname, bl_label, bl_description = "lts.show_picture", "View Full Size", "Open it in a window of its own"
    bl_options = {"INTERNAL"}

    path: StringProperty()

    def execute(self, context: Any) -> set[str]:
        image = bpy.data.images.load(self.path, check_existing=True)
        image.reload()
        bpy.ops.wm.window_new()
        area = context.window_manager.windows[-1].screen.areas[0]
        area.type = "IMAGE_EDITOR"
        area.spaces.active.image = image
        return {"FINISHED"}


CLASSES = (Learn, Generate, Sheet, Pack, Cancel, Continue, Install, OpenRun, OpenLearned, ShowPicture)
