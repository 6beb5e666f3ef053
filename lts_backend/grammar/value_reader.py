"""Reads values, checks each against the attribute it is for, and collects the parameters."""

import re
from itertools import groupby
from pathlib import PurePath
from typing import Any

from ..errors import unknown
from ..stage.models.model import Attribute, Colour, File, Listed, Number, Text, Word, share
from ..stage.models.sheets import read_sheet
from ..yamlfile import Field
from .distributions import DISTRIBUTIONS, Choice, Distribution
from .named_files import checked_file, matching
from .schema import Parameter
from .values import Constant, Drawn, Hsv, Picked, Value

_KINDS = (*DISTRIBUTIONS, "mixture", "colour")
HSV = {"hue": Number(0), "saturation": share(0), "value": share(0)}
_MAX_VALUES = 50_000  # counted with aliases expanded
_MAX_NESTING, _MAX_POINTS = 8, 2000


class ValueReader:
    def __init__(self) -> None:
        self.parameters: dict[str, Parameter] = {}
        self._names: dict[int, str] = {}  # by YAML node, so that an alias shares its anchor's parameter
        self.files: dict[tuple[Any, ...], str] = {}  # by where each is named
        self.behind: dict[tuple[Any, ...], list[str]] = {}  # all that each stands for
        self.pieces: dict[str, dict[int, str]] = {}
        self._count = 0

    def read(self, field: Field, name: str, attribute: Attribute, locked: bool = False, depth: int = 0) -> Value:
        self._count += 1
        if self._count > _MAX_VALUES or depth > _MAX_NESTING:
            field.fail(f"past the limit of {_MAX_VALUES:,} values, nested at most {_MAX_NESTING} deep")
        if not isinstance(field.value, dict):
            if isinstance(attribute, File):
                return Constant(self._file(field, attribute))
            return Constant(_constant(field, attribute))
        kind = _kind(field)
        if kind == "colour":
            return self._colour(field, name, attribute, locked, depth)
        family = DISTRIBUTIONS.get(kind, Choice)
        fields = field.mapping([kind, *family.keys[1:], "learn", "learned"])
        locked = locked or _locked(fields)
        if family is Choice and isinstance(attribute, File) and isinstance(fields[kind].value, str):
            self.files[fields[kind].keys] = str(fields[kind].path().resolve())
            fields[kind] = matching(fields[kind], attribute)
        prior = family.read(fields)
        if family is not Choice:
            return Drawn(self._register(field, name, prior, locked, (), _room(field, prior, attribute)), prior.limits)
        listed = fields[kind].items()
        labels = tuple(_option_label(option, index) for index, option in enumerate(listed))
        name = self._register(field, name, prior, locked, labels)
        parts = (self.read(part, f"{name}[{at + 1}]", attribute, locked, depth + 1) for at, part in enumerate(listed))
        return Picked(name, tuple(parts))

    def _file(self, field: Field, attribute: File) -> str:
        path, needs = checked_file(field, attribute)
        if needs:
            self.files.setdefault(field.keys, path)
            self.behind.setdefault(field.keys, []).extend(needs)
            if attribute.kind == "sheet":
                self.pieces[path] = dict(enumerate(read_sheet(path).photos))
        return path

    def _colour(self, field: Field, name: str, attribute: Attribute, locked: bool, depth: int) -> Value:
        if not isinstance(attribute, Colour):
            field.fail("a colour does not fit here")
        fields = field.mapping(["colour", "learn"])
        parts, locked = fields["colour"].mapping(HSV, required=HSV), locked or _locked(fields)
        return Hsv(*(self.read(parts[key], f"{name}.{key}", HSV[key], locked, depth + 1) for key in HSV))

    def _register(
        self,
        field: Field,
        name: str,
        prior: Distribution,
        locked: bool,
        options: tuple[str, ...],
        movable: tuple[bool, bool] = (False, False),
    ) -> str:
        name = self._names.setdefault(id(field.value), name)
        if name not in self.parameters:
            shape = field.mapping().get("learned")
            learned = prior.reshaped(shape.mapping(prior.shape_keys, prior.shape_keys)) if shape else None
            self.parameters[name] = Parameter(prior, learned, locked, options, field.keys, movable)
        return name


def _kind(field: Field) -> str:
    fields = field.mapping()
    kinds = [key for key in fields if key in _KINDS]
    if len(kinds) > 1:
        field.fail(f"'{kinds[0]}' and '{kinds[1]}' are both distributions: keep one, or use a mixture")
    if not kinds:
        known = {"learn", "learned"}.union(*(family.keys for family in DISTRIBUTIONS.values()))
        stray = next((key for key in fields if key not in known), None)
        field.fail(unknown("distribution", stray, _KINDS) if stray else f"needs one of {', '.join(_KINDS)}")
    return kinds[0]


def _locked(fields: dict[str, Field]) -> bool:
    return "learn" in fields and not fields["learn"].flag()


def _constant(field: Field, attribute: Attribute) -> Any:
    if isinstance(attribute, Word):
        return field.text(attribute.options, "name")
    if isinstance(attribute, Text):
        return field.name()
    if isinstance(attribute, Listed):
        return [each.name() for each in field.items()] if attribute.kind == "names" else _points(field)
    if isinstance(attribute, Number):
        return (field.integer if attribute.whole else field.number)(attribute.low, attribute.high)
    if isinstance(field.value, list):
        return [channel.number(0, 1) for channel in field.items(3)]
    if not isinstance(field.value, str) or not re.fullmatch("#[0-9a-fA-F]{6}", field.value):
        field.fail('expected a colour: [red, green, blue] from 0 to 1, or "#rrggbb" in quotes')
    return [channel / 255 for channel in bytes.fromhex(field.value[1:])]


def _points(field: Field) -> list[list[float]]:
    listed = field.items()
    if len(listed) > _MAX_POINTS:
        field.fail(f"past the limit of {_MAX_POINTS:,} points")
    points = [point for point, _ in groupby([axis.number() for axis in each.items(3)] for each in listed)]
    if len(points) < 2:
        field.fail("a curve needs two different points or more, each as [x, y, z]")
    return points


def _room(field: Field, prior: Distribution, attribute: Attribute) -> tuple[bool, bool]:
    """Whether the attribute reaches beyond each limit of a range, which it must hold."""
    if not isinstance(attribute, Number):
        field.fail(
            f"a range of numbers does not fit here: use {'colour' if isinstance(attribute, Colour) else 'choice'}"
        )
    if attribute.whole and not prior.discrete:
        field.fail("this is a whole number: use poisson or choice")
    low, high = prior.limits
    if low < attribute.low or high > attribute.high:
        field.fail(f"its limits, {low:g} to {high:g}, must lie within {attribute.low:g} to {attribute.high:g}")
    return attribute.low < low, high < attribute.high


def _option_label(option: Field, index: int) -> str:
    if isinstance(option.value, dict | list):
        return f"part {index + 1}"
    return PurePath(str(option.value).removeprefix("builtin:")).name
