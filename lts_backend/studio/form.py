"""A rule's values as the rows of a form. Each slot of a row is one widget, and names the keys that it edits."""

from dataclasses import dataclass, field
from typing import Any

from ..grammar.reader import settable_inputs
from ..grammar.schema import SIZE
from ..stage.models import SKY, model_of
from ..stage.models.model import Attribute, Colour, File, Listed, Number
from .attributes import assets_of, attribute_at, attributes_of, layers, options_for
from .draft import Draft, Keys
from .rules import Place
from .values import LISTS, kind_of, kinds_for

_LENGTHS = {
    "x", "y", "z", "width", "length", "height", "depth", "distance", "offset", "gap", "size", "thickness", "lane_width",
    "shoulder", "kerb", "junction_distance", "focus", "aperture", "clearance", "Tile",
}  # fmt: skip
_ANGLES = {"yaw", "pitch", "roll", "fov", "elevation", "azimuth", "softness", "bend", "hue"}
_PAIRS = {"uniform": ("Min", "Max"), "normal": ("Mean", "Spread"), "angle": ("Mean", "Spread")}
_BETA, _OPEN_LIMIT = ("Pull High", "Pull Low"), 4
_DEEPEST = 8


@dataclass
class Form:
    draft: Draft
    slots: list[dict[str, Any]] = field(default_factory=list)

    def sections(self, place: Place) -> list[dict[str, Any]]:
        """What this parent says of the rule, and then the rule itself."""
        found = []
        if place.parent is not None:
            found.append(self._section(f"In {place.parent}", place.entry_keys, ["count"], place.rule is not None))
        if place.rule in self.draft.rules:
            models = [(each, model_of(each)) for each in assets_of(self.draft, self.draft.rules[place.rule])]
            labelled = any(model.has_mesh or model.scenery or asset == SKY for asset, model in models)
            always = ["label"] * labelled + ["solid"] * any(model.has_mesh for _, model in models)
            found.append(self._section("Rule", ["rules", place.rule], always, False))
        return found

    def picture(self) -> list[int]:
        return [self._slot(["size", axis], "whole", "XY"[axis], SIZE[axis]) for axis in (0, 1)]

    def rows(self, keys: Keys, title: str, name: str, depth: int = 0) -> list[dict[str, Any]]:
        """`name` is the attribute's, which tells its unit."""
        value, attribute = self.draft.at(keys), attribute_at(self.draft, keys)
        kind, widget = kind_of(value), _widget(name, attribute)
        row: dict[str, Any] = {"keys": list(keys), "title": title, "depth": depth, "kind": kind}
        row |= {"kinds": kinds_for(attribute), "slots": [], "learned": [], "weights": [], "written": value is not None}
        if kind == "constant":
            default = self._inherited(keys) if name in ("label", "solid") else getattr(attribute, "default", "")
            return [row | {"slots": [self._slot(keys, widget, "", default, attribute)]}]
        row |= {"locked": value.get("learn") is False, "is_learned": "learned" in value}
        if kind not in (*LISTS, "colour"):
            return [row | self._numbers(keys, value, kind, widget)]
        if isinstance(parts := value[kind], str):
            return [row | {"slots": [self._slot([*keys, kind], "word", "", "")]}]
        rows = [row | {"extendable": kind in LISTS}]
        for key in parts if isinstance(parts, dict) else range(len(parts)) if isinstance(parts, list) else ():
            if depth < _DEEPEST and kind == "colour":
                rows += self.rows([*keys, kind, key], str(key).capitalize(), str(key), depth + 1)
            elif depth < _DEEPEST:
                first, *others = self.rows([*keys, kind, key], "", name, depth + 1)
                owners = {"Weight": keys} | ({"Learned": [*keys, "learned"]} if "learned" in value else {})
                weights = [self._slot([*at, "weights", key], "number", text, 1) for text, at in owners.items()]
                rows += [first | {"weights": weights, "removable": len(parts) > 1}, *others]
        return rows

    def _inherited(self, keys: Keys) -> Any:
        found = (layer[keys[-1]] for layer in layers(self.draft, self.draft.at(keys[:-1])) if keys[-1] in layer)
        return next(found, None)

    def _section(self, title: str, keys: list[Any], always: list[str], named: bool) -> dict[str, Any]:
        body = self.draft.at(keys)
        own = body if isinstance(body, dict) else {}
        shown = [key for key in dict.fromkeys([*always, *own]) if key not in ("children", "set", *["rule"] * named)]
        inputs = own["set"] if isinstance(own.get("set"), dict) else {}
        paths = [*([key] for key in shown), *(["set", key] for key in inputs)]
        rows = []
        for path in paths:
            first, *others = self.rows([*keys, *path], _title(path[-1]), str(path[-1]).rpartition(".")[2])
            rows += [first | {"removable": first["written"] and path[0] not in ("label", "solid", "rule")}, *others]
        addable = [[key] for key in ("asset", *["one_of"] * (len(keys) == 2), *attributes_of(self.draft, body))]
        addable += [["set", key] for key in settable_inputs(assets_of(self.draft, body))]
        offered = [{"title": _title(each[-1]), "keys": [*keys, *each]} for each in addable if each not in paths]
        return {"title": title, "keys": keys, "rows": rows, "addable": offered}

    def _numbers(self, keys: Keys, value: Any, kind: str, widget: str) -> dict[str, list[int]]:
        def shape(at: Keys, key: str) -> list[int]:
            if key == "poisson":
                return [self._slot([*at, key], "number", "Mean", 1)]
            titles, unit = (_BETA, "number") if key == "beta" else (_PAIRS[key], widget)
            return [self._slot([*at, key, index], unit, text, 1) for index, text in enumerate(titles)]

        slots = shape(keys, kind) + (shape(keys, "beta") if "beta" in value else [])
        if kind in ("normal", "poisson"):
            mean, spread = (self.slots[slots[at]]["value"] for at in (0, -1))
            ends = (mean - _OPEN_LIMIT * spread, mean + _OPEN_LIMIT * spread)
            ends = ends if kind == "normal" else (0, round(mean + _OPEN_LIMIT * abs(mean) ** 0.5 + 1.5))
            unit = widget if kind == "normal" else "whole"
            slots += [
                self._slot([*keys, key], unit, key.capitalize(), end)
                for key, end in zip(("min", "max"), ends, strict=True)
            ]
        learned = shape([*keys, "learned"], "beta" if kind == "uniform" else kind) if "learned" in value else []
        return {"slots": slots, "learned": learned}

    def _slot(self, keys: Keys, widget: str, title: str, default: Any, attribute: Attribute | None = None) -> int:
        value = _shown(widget, self.draft.at(keys, default))
        widget = "word" if widget == "file" and str(value).startswith("builtin:") else widget
        options = options_for(self.draft, attribute)
        self.slots.append({"keys": list(keys), "widget": widget, "title": title, "value": value, "options": options})
        return len(self.slots) - 1


def _title(key: Any) -> str:
    if "." in str(key):  # an input, spelt as the artist spelt it
        return str(key).replace(".", " ")
    return "Builds On" if key == "one_of" else str(key).replace("_", " ").title()


def _widget(name: str, attribute: Attribute | None) -> str:
    if isinstance(attribute, Number):
        unit = "length" if name in _LENGTHS else "angle" if name in _ANGLES else "number"
        unit = "share" if unit == "number" and (attribute.low, attribute.high) == (0, 1) else unit
        return "whole" if attribute.whole else unit
    named = {Colour: "colour", File: "file", Listed: "summary"}
    return "flag" if name == "solid" else named.get(type(attribute), "word")


def _shown(widget: str, value: Any) -> Any:
    """In a form that the widget takes, whatever the file holds."""
    if widget == "colour":
        if isinstance(value, str) and len(value) == 7 and set(value[1:].lower()) <= set("0123456789abcdef"):
            return [channel / 255 for channel in bytes.fromhex(value[1:])]
        return (
            [_shown("number", each) for each in value]
            if isinstance(value, list | tuple) and len(value) == 3
            else [0, 0, 0]
        )
    if widget == "summary":
        listed = value if isinstance(value, list) else []
        return f"{len(listed)} points" if listed and isinstance(listed[0], list) else ", ".join(map(str, listed))
    if widget in ("word", "file"):
        return "" if value is None else str(value)
    number = float(value) if isinstance(value, int | float) and abs(value) < 2**31 else 0.0
    return bool(number) if widget == "flag" else round(number) if widget == "whole" else number
