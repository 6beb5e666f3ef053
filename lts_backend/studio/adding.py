"""Rules made from things in the artist's scene."""

from pathlib import Path
from typing import Any

from ..errors import LtsError
from ..files import reference
from ..grammar.model_files import survey
from ..stage.models import model_of
from ..stage.models.path import distances_along
from ..stage.models.scenery import CURVE, PART
from .attributes import assets_of, set_rule
from .draft import Draft
from .rules import Place, add_rule
from .values import set_value

SCATTERED = "part"  # the rule, in templates that have one, that says where a new model goes
_COUNT, _SPREAD = {"poisson": 3, "max": 10}, 3  # in the model's own size


def add_models(draft: Draft, name: str, parent: str, files: list[str], objects: list[str]) -> Place:
    paths, size = [reference(Path(each), draft.folder) for each in files], survey(files[0]).size.max()
    body = {"asset": paths[0] if len(paths) == 1 else {"choice": paths}, "label": name, "solid": True}
    leave_out(draft, objects)
    return add_rule(draft, name, parent, body | _placement(draft, parent, float(size)), _COUNT)


def add_built_in(draft: Draft, asset: str, parent: str) -> Place:
    name, model = asset.partition(":")[2], model_of(asset)
    if not model.has_mesh or model.paths or name == "ground":
        return add_rule(draft, name, parent, {"asset": asset} | ({"label": name} if model.has_mesh else {}))
    body = {"asset": asset, "label": name, "solid": True, **_placement(draft, parent, 1)}
    return add_rule(draft, name, parent, body, _COUNT)


def add_curve(draft: Draft, name: str, points: list[list[float]]) -> Place:
    """At the top, where its points mean what they did in the artist's scene."""
    return add_rule(draft, name, draft.document["start"], {"asset": CURVE, "points": points})


def label_parts(draft: Draft, objects: dict[str, str]) -> Place:
    """From each object's name to its class."""
    owner = _set(draft)
    known = {rule.get("object"): name for name, rule in draft.rules.items() if rule.get("asset") == PART}
    for name, label in objects.items():
        if name not in known:
            place = add_rule(draft, name, owner, {"asset": PART, "object": name, "label": label})
        else:
            place = Place(known[name])
    return place


def scatter_on(draft: Draft, objects: list[str]) -> Place:
    _set(draft)
    if SCATTERED not in draft.rules:
        add_rule(draft, SCATTERED, None, {axis: {"uniform": [0, 1]} for axis in "uv"})
    set_value(draft, ["rules", SCATTERED, "surface"], objects[0] if len(objects) == 1 else {"choice": objects})
    return Place(SCATTERED)


def replace_set(draft: Draft, file: str, camera: dict[str, float] | None) -> Place:
    """The camera's values follow, but for those that the artist has made random."""
    set_value(draft, ["rules", _set(draft), "file"], file)
    for key, value in camera.items() if camera and "camera" in draft.rules else ():
        if not isinstance(old := draft.rules["camera"].get(key), dict) and (old or round(value, 5)):
            set_value(draft, ["rules", "camera", key], round(value, 5))
    return Place(_set(draft))


def leave_out(draft: Draft, objects: list[str]) -> None:
    """Of the set. An original left there would be an unlabelled example of its class."""
    if objects and (name := set_rule(draft)):
        set_value(draft, ["rules", name, "without"], sorted({*draft.rules[name].get("without", ()), *objects}))


def _set(draft: Draft) -> str:
    if (name := set_rule(draft)) is None:
        raise LtsError("This grammar has no set. Start one from the open scene.")
    return name


def _placement(draft: Draft, parent: str, size: float) -> dict[str, Any]:
    rule = draft.rules[parent]
    if any(model_of(asset).paths for asset in assets_of(draft, rule)):
        points = tuple(map(tuple, rule.get("points", ())))
        length = distances_along(points)[-1] if points else rule.get("length", 50)
        return {"distance": {"uniform": [0, length if isinstance(length, int | float) else 50]}}
    if SCATTERED in draft.rules and (set_rule(draft) is None or "surface" in draft.rules[SCATTERED]):
        return {"one_of": SCATTERED}
    reach = float(f"{_SPREAD * size:.2g}")
    return {**{axis: {"uniform": [-reach, reach]} for axis in "xy"}, "yaw": {"angle": [0, 360]}}
