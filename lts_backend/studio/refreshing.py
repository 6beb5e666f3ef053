"""Applies the artist's edits to a draft, and describes all that the sidebar and the viewport then show."""

from typing import Any

from ..errors import FileError, LtsError
from ..grammar.model_files import measure_with
from ..grammar.sampling import sample
from ..stage.models import MODELS
from . import adding, files, fitting, photos, review, rules, values
from .attributes import set_rule
from .draft import Draft
from .form import Form
from .regions import spots
from .rules import Place
from .tree import tree

_EDITS: dict[str, Any] = {
    each.__name__: each
    for each in (
        *(values.set_value, values.remove, values.add_option, values.add_value, values.convert),
        *(rules.add_rule, rules.duplicate, rules.rename, rules.reparent, rules.delete),
        *(adding.add_models, adding.add_built_in, adding.add_curve, adding.label_parts, adding.scatter_on),
        *(adding.replace_set, fitting.fit, review.accept, review.revert, photos.use_photo_textures),
    )
}
_BUILT_IN = [name for name, model in MODELS.items() if None not in model.completed({}).values()]
_drafts: dict[tuple[str, str], Draft] = {}  # the latest alone, since parsing is most of an edit's cost


def refresh(
    file: str,
    draft: str,
    base: str,
    edits: list[dict[str, Any]],
    selected: list[Any] | None,
    scene: dict[str, Any] | None,
    run: str,
    parameter: str,
    blender: str | None,
) -> dict[str, Any]:
    """`base` is empty to read the file afresh."""
    if not base or not any(file == known for known, _ in _drafts):
        measure_with(blender)
    text, base, conflict = files.reconciled(file, draft, base)
    reply: dict[str, Any] = {"base": base, "conflict": conflict, "notice": ""}
    try:
        current = _drafts.get((file, text)) or Draft(text, file)
    except FileError as error:
        return reply | {"draft": text, "modified": files.digest(text) != base, "unreadable": str(error)}
    _drafts.clear()
    for edit in edits:
        try:
            selected = _EDITS[edit.pop("edit")](current, **edit) or selected
            current.edited()
        except (LtsError, LookupError, TypeError, AttributeError) as error:  # the draft may be anything
            reply["notice"] = str(error) if isinstance(error, LtsError) else "That edit does not fit this value."
            current = Draft(current.text, file)
    _drafts[file, current.text] = current
    reply |= {"draft": current.text, "modified": files.digest(current.text) != base}
    return reply | _described(current, selected, scene, run, parameter)


def _described(
    draft: Draft, selected: list[Any] | None, scene: dict[str, Any] | None, run: str, parameter: str
) -> dict[str, Any]:
    fault = draft.checked if isinstance(draft.checked, FileError) else None
    rows, form = tree(draft, fault.keys if fault else ()), Form(draft)
    places = [row["place"] for row in rows]
    alike = (each for each in places if selected and each[0] == selected[0])
    place = Place(*(selected if selected and list(selected) in places else next(alike, places[0])))
    reply = {
        "tree": rows,
        "selected": list(place),
        "sections": form.sections(place),
        "picture": form.picture(),
        "error": fault and {"keys": list(fault.keys), "reason": fault.reason or str(fault)},
        "has_set": set_rule(draft) is not None,
        "textured": bool(draft.last_valid and draft.last_valid.pieces),
        "built_in": _BUILT_IN,
    }
    try:
        reply |= review.beside(draft, form, run, parameter) if run else {}
        if scene and not fault:
            grammar = review.shown(draft.grammar, run, scene["shown"])
            graph = sample(grammar, scene["seed"], scene["index"])
            region = spots(grammar, graph, place) if scene["region"] else []
            reply["scene"] = {"nodes": list(map(vars, graph.placed)), "size": grammar.size, "region": region}
    except LtsError as error:
        reply["error"] = reply["error"] or {"keys": [], "reason": str(error).removeprefix(f"{draft.file}: ")}
    return reply | {"slots": form.slots}
