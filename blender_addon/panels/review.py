"""What a run learned, beside the prior and the artist's own grammar."""

from typing import Any

import bpy

from .. import pictures, session, viewport
from .form import draw_rows
from .widgets import Sidebar, edit_button, paragraph, picture

_STATES = {"accepted": "CHECKMARK", "edited": "GREASEPENCIL", "prior": "BLANK1"}
_ARMS = {"prior": "Prior", "learned": "Learned", "real": "Real photos"}


class Review(Sidebar, bpy.types.Panel):
    bl_idname, bl_label, page = "LTS_PT_review", "Run", "review"

    def draw(self, context: Any) -> None:
        layout, project, run = self.layout, session.project(), session.run()
        layout.operator("lts.open_run", text="Open Run...", icon="FILEBROWSER")
        if "error" in run:
            paragraph(layout, context, run["error"], "ERROR")
        if "parameters" not in run:
            return
        box = layout.box()
        paragraph(box, context, run["verdict"])
        column = box.column(align=True)
        for arm, scored in run["scores"].items():
            row = column.split(factor=0.7)
            row.label(text=_ARMS[arm])
            row.label(text=f"{100 * scored['score']:.1f}")
        box.operator("wm.path_open", text="Full Report", icon="URL").filepath = run["report"]
        if viewport.is_open():
            row = layout.grid_flow(columns=2 if run["transformed"] else 3, row_major=True, align=True)
            for shown in ("prior", *["untransformed"] * bool(run["transformed"]), "learned", "own"):
                row.prop_enum(project, "shown", shown)
        layout.template_list(Parameters.bl_idname, "", project, "parameters", project, "parameter", rows=6)
        row = layout.row(align=True)
        edit_button(
            row,
            "Take all that was learned, but for locked values",
            {"text": "Accept All"},
            edit="accept",
            run=project.run,
        )
        edit_button(row, "Go back to the prior, but for locked values", {"text": "Revert All"}, edit="revert")
        if project.parameter < len(run["parameters"]):
            self._draw_parameter(layout.box(), context, run["parameters"][project.parameter], project.run)

    def _draw_parameter(self, box: Any, context: Any, parameter: dict[str, Any], run: str) -> None:
        name, view = parameter["name"], session.view()
        paragraph(box, context, name)
        picture(box, context, parameter["picture"], share=0.8)
        column = box.column(align=True)
        for arm in ("prior", "learned"):
            row = column.split(factor=0.36)
            row.label(text=_ARMS[arm])
            row.label(text=parameter[arm], translate=False)
        if parameter["transformed"]:
            paragraph(box, context, "The Distribution Transformer moves this. Accept All takes it.", "INFO")
        if name not in view.get("states", ()):
            paragraph(box, context, "Your grammar has no such value, or has other limits for it.", "INFO")
            box.operator("lts.open_learned")
            return
        state, row = view["states"][name], box.row(align=True)
        look = {"text": "Accept", "depress": state["state"] == "accepted"}
        edit_button(row, "Take what was learned", look, edit="accept", run=run, name=name)
        edit_button(
            row,
            "Go back to the prior",
            {"text": "Revert", "depress": state["state"] == "prior"},
            edit="revert",
            name=name,
        )
        draw_rows(box, context, view["parameter"])


class Parameters(bpy.types.UIList):
    bl_idname = "LTS_UL_parameters"

    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, name: str, index: int
    ) -> None:
        if index >= len(rows := session.run().get("parameters", ())):
            return
        state, line = session.view().get("states", {}).get(item.name), layout.row(align=True)
        line.active = rows[index]["change"] > 0
        line.label(text=item.name, icon_value=pictures.icon(rows[index]["picture"]), translate=False)
        line.label(icon="UNLINKED" if state is None else "LOCKED" if state["locked"] else _STATES[state["state"]])
