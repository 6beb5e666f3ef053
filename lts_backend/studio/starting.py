"""A new grammar: from a template, from nothing, from models, or round the artist's own scene."""

from pathlib import Path
from typing import Any

from ..api.initialising import init, template_text, write_new
from ..grammar.model_files import measure_with
from . import adding
from .draft import Draft
from .values import set_value


def start(folder: str, template: str, blender: str | None, **given: Any) -> dict[str, str]:
    """`tabletop` takes `models`. `set` takes its `file`, `camera`, `size` and `surfaces`."""
    file = str(Path(folder, "grammar.yaml"))
    if template not in ("empty", "set"):
        init(folder, template, blender=blender, **given)
        return {"file": file}
    measure_with(blender)
    draft = Draft(template_text(template, "grammar.yaml"), file)
    if template == "set":
        set_value(draft, ["size"], given["size"])
        adding.replace_set(draft, given["file"], given["camera"])
        if given["surfaces"]:
            adding.scatter_on(draft, given["surfaces"])
        draft.edited()
    write_new(Path(folder), {"grammar.yaml": draft.text.encode()})
    return {"file": file}
