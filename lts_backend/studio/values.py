"""Edits to one value of a draft."""

from pathlib import Path
from typing import Any

from ..api.starting.documents import inline
from ..files import reference
from ..grammar.schema import SIZE
from ..stage.models.model import Attribute, Colour, File, Listed, Number, Word
from .attributes import attribute_at, options_for
from .draft import Draft, Keys

LISTS = ("choice", "mixture")
KINDS = ("uniform", "normal", "angle", "poisson", *LISTS, "colour")
_DIGITS = 6  # all that Blender's 32-bit widgets hold
_ANY_COLOUR = {"hue": {"angle": [0, 360]}, "saturation": {"uniform": [0, 0.8]}, "value": {"uniform": [0.1, 0.9]}}


def tidy(value: Any) -> Any:
    return inline(value, _DIGITS)


def kind_of(value: Any) -> str:
    return next((kind for kind in KINDS if kind in value), "constant") if isinstance(value, dict) else "constant"


def kinds_for(attribute: Attribute | None) -> list[str]:
    if isinstance(attribute, Number):
        wraps = attribute.low <= -180 and attribute.high >= 180
        return ["constant", *(["poisson"] if attribute.whole else ["uniform", "normal", *["angle"] * wraps]), *LISTS]
    if isinstance(attribute, Colour):
        return ["constant", "colour", *LISTS]
    return [] if attribute is None or isinstance(attribute, Listed) else ["constant", "choice"]


def set_value(draft: Draft, keys: Keys, value: Any) -> None:
    *path, last = keys
    if last == "label":
        _relabel(draft, draft.at(keys), value)
    if (last, value) in (("learn", True), ("label", "")):
        _holder(draft, path).pop(last, None)
        return
    if isinstance(value, str) and Path(value).is_absolute() and isinstance(attribute_at(draft, keys), File):
        value = reference(Path(value), draft.folder)
    _holder(draft, path)[last] = tidy(value)


def remove(draft: Draft, keys: Keys) -> None:
    """An option goes with its weights."""
    *path, last = keys
    del draft.at(path)[last]
    if path and path[-1] in LISTS:
        for weights in _weights(draft.at(path[:-1])):
            del weights[last]
    elif path and path[-1] == "set" and not draft.at(path):
        remove(draft, path)


def add_option(draft: Draft, keys: Keys) -> None:
    value = draft.at(keys)
    options = value[kind_of(value)]
    spare = [each for each in options_for(draft, attribute_at(draft, keys)) if each not in options]
    options.append(spare[0] if spare else inline(options[-1], None))
    for weights in _weights(value):
        weights.append(tidy(sum(weights) / len(weights)))


def add_value(draft: Draft, keys: Keys) -> None:
    """An input of a material or of Geometry Nodes starts out random, and anything else at its default."""
    attribute = attribute_at(draft, keys)
    _holder(draft, keys[:-1])[keys[-1]] = tidy(_default(draft, attribute))
    if keys[-2] == "set" and isinstance(attribute, Number | Colour):
        convert(draft, keys, kinds_for(attribute)[1])


def convert(draft: Draft, keys: Keys, kind: str) -> None:
    """Into another kind of value, round the same middle."""
    attribute, old = attribute_at(draft, keys), draft.at(keys)
    if kind == kind_of(old) and old is not None:
        return
    middle = _middle(old)
    middle = _default(draft, attribute) if middle is None else middle
    new: Any = {"constant": middle, "colour": {"colour": _ANY_COLOUR}, "choice": {"choice": [middle]}}.get(kind)
    if kind == "mixture":
        new = {"mixture": [middle if old is None else old]}
    elif isinstance(attribute, Number):
        new = _numeric(kind, middle if isinstance(middle, int | float) else attribute.default, old, attribute)
    _holder(draft, keys[:-1])[keys[-1]] = tidy(new)
    if kind in LISTS:
        add_option(draft, keys)


def _numeric(kind: str, middle: float, old: Any, attribute: Number) -> Any:
    middle, reach = round(middle) if attribute.whole else middle, abs(middle) / 2 or 0.5
    low, high = max(middle - reach, attribute.low), min(middle + reach, attribute.high)
    if isinstance(old, dict):
        low, high = old.get("uniform") or (old.get("min", low), old.get("max", high))
    most = min(max(2 * round(middle), round(middle) + 3), attribute.high)
    return {
        "uniform": {"uniform": [low, high]},
        "normal": {"normal": [middle, (high - low) / 4], "min": low, "max": high},
        "angle": {"angle": [middle, 20]},
        "poisson": {"poisson": max(middle, 0.5), "max": most} | ({"min": attribute.low} if attribute.low > 0 else {}),
        "choice": {"choice": [middle]},
    }.get(kind, middle)


def _middle(value: Any) -> Any:
    if (kind := kind_of(value)) in ("constant", "colour"):
        return None if isinstance(value, dict) else value
    if not isinstance(given := value[kind], list):
        return given if kind == "poisson" else None
    return sum(given) / 2 if kind == "uniform" else _middle(given[0]) if given else None


def _default(draft: Draft, attribute: Attribute | None) -> Any:
    if isinstance(attribute, Number | Word):
        return attribute.default
    if isinstance(attribute, Colour):
        return list(attribute.default)
    return [] if isinstance(attribute, Listed) else next(iter(options_for(draft, attribute)), "")


def _holder(draft: Draft, keys: Keys) -> Any:
    """The map or list at these keys, which is written out if the file only implies it."""
    holder = draft.document
    for key in keys:
        if isinstance(holder, dict) and key not in holder:
            implied = [1] * len(holder[kind_of(holder)]) if key == "weights" else list(SIZE) if key == "size" else {}
            holder[key] = tidy(implied)
        elif isinstance(holder[key], str):  # an entry of `children`
            holder[key] = tidy({"rule": holder[key]})
        holder = holder[key]
    return holder


def _weights(value: Any) -> list[Any]:
    return [each["weights"] for each in (value, value.get("learned", {})) if "weights" in each]


def _relabel(draft: Draft, old: Any, new: str) -> None:
    """A class that only this rule made is renamed, and keeps its number."""
    if not isinstance(classes := draft.document.get("classes"), list) or not new or new in classes:
        return
    bodies = [body for rule in draft.rules.values() for body in (rule, *rule.get("children", ()))]
    if old in classes and sum(isinstance(body, dict) and body.get("label") == old for body in bodies) == 1:
        classes[classes.index(old)] = new
    else:
        classes.append(new)
