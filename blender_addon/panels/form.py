"""Draws the rows of a form."""

import json
from typing import Any

from .. import session
from .widgets import edit_button, paragraph

_KINDS = {
    "constant": ("Fixed", "Always the same"),
    "uniform": ("Range", "Evenly between two limits"),
    "normal": ("Bell", "Near a mean, within limits"),
    "angle": ("Angle", "Near a heading, wrapping round"),
    "poisson": ("About", "A whole number near a mean"),
    "choice": ("Choice", "One of some options, by weight"),
    "mixture": ("Mix", "From one of some distributions, by weight"),
    "colour": ("HSV", "Hue, saturation and value, each its own value"),
}


def draw_rows(layout: Any, context: Any, rows: list[dict[str, Any]]) -> bool:
    """Return whether the grammar's error is shown among them."""
    error = session.view()["error"]
    within = [row for row in rows if error and error["keys"][: len(row["keys"])] == row["keys"]]
    for row in rows:
        column = _indented(layout, row["depth"])
        column.alert = faulty = bool(within) and row is within[-1]
        _draw_row(column, row)
        if faulty:
            paragraph(layout, context, error["reason"], "ERROR")
    return bool(within)


def draw_slots(layout: Any, numbers: list[int]) -> None:
    owner = session.project()
    for number in numbers:
        if (slot := session.slot(number)) is None or number >= len(owner.slots):
            continue
        if slot["widget"] == "summary":
            layout.label(text=slot["value"], translate=False)
        else:
            widget = "text" if slot["widget"] == "word" and not slot["options"] else slot["widget"]
            layout.prop(owner.slots[number], f"as_{widget}", text=slot["title"])


def _indented(layout: Any, depth: int) -> Any:
    if depth:
        layout = layout.row()
        layout.separator(factor=depth)
    return layout.column(align=True)


def _draw_row(column: Any, row: dict[str, Any]) -> None:
    constant, keys = row["kind"] == "constant", row["keys"]
    wide = constant and row["title"] and (session.slot(row["slots"][0]) or {}).get("widget") == "file"
    inline = constant and not wide  # so it shares its title's line
    if row["title"]:
        split = column.split(factor=0.36 if inline else 0.48, align=True)
        split.label(text=row["title"], translate=False)
        head = split.row(align=True)
    else:
        head = column.row(align=True)
    if inline:
        draw_slots(head, row["slots"])
    if row["kinds"]:
        look = {"text": "", "icon": "DOWNARROW_HLT"} if inline else {"text": _KINDS[row["kind"]][0]}
        choices = [(*_KINDS[kind], {"edit": "convert", "keys": keys, "kind": kind}) for kind in row["kinds"]]
        head.operator("lts.choose", **look).choices = json.dumps(choices)
    if not constant:
        look = {"icon": "LOCKED" if row["locked"] else "UNLOCKED", "depress": row["locked"]}
        tip = "Let learning change this" if row["locked"] else "Keep learning from changing this"
        edit_button(head, tip, look, edit="set_value", keys=[*keys, "learn"], value=row["locked"])
    if row.get("extendable"):
        edit_button(head, "Add an option", {"icon": "ADD"}, edit="add_option", keys=keys)
    if row.get("removable"):
        edit_button(head, "Remove this", {"icon": "X"}, edit="remove", keys=keys)
    draw_slots(column, [] if inline else row["slots"])
    if row.get("is_learned"):
        line = column.row(align=True)
        line.label(text="Learned", icon="LIGHT")
        edit_button(line, "Go back to the prior", {"icon": "LOOP_BACK"}, edit="remove", keys=[*keys, "learned"])
        draw_slots(column, row["learned"])
    draw_slots(column, row["weights"])
