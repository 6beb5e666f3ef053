"""What a built-in asset declares: its attributes, its materials and how its mesh is made."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from random import Random
from types import SimpleNamespace
from typing import Any

from .mesh import Builder
from .path import Path

PHOTO, BACKDROP = SHEETS = "photo", "backdrop"  # attributes that name a sheet of pieces of photos
NO_SHEET = "builtin:none"


@dataclass(frozen=True)
class Number:
    """A numeric attribute.

    Meshes are shared, so one is built at the nearest multiple of `step` (or at the default, given only `stretch`)
    and then scaled to the exact value along the axes in `stretch`.
    """

    default: float
    low: float = -inf
    high: float = inf
    whole: bool = False
    step: float = 0
    stretch: str = ""

    def built_at(self, value: float) -> float:
        if self.step:
            return max(round(value / self.step), 1 if self.stretch else 0) * self.step
        return self.default if self.stretch else value


@dataclass(frozen=True)
class Word:
    options: tuple[str, ...]

    @property
    def default(self) -> str:
        return self.options[0]


@dataclass(frozen=True)
class Colour:
    default: tuple[float, float, float]  # sRGB, 0 to 1


@dataclass(frozen=True)
class File:
    """A path. With no default, a grammar must name one."""

    kind: str  # model, image, sheet, stack or set
    default: str | None = None
    built_in: tuple[str, ...] = ()


@dataclass(frozen=True)
class Text:
    """The name of one of a set's objects."""

    default: None = None


@dataclass(frozen=True)
class Listed:
    kind: str  # names or points
    default: tuple[()] | None = None


Attribute = Number | Word | Colour | File | Text | Listed
# A model's attributes, by name.
Shape = SimpleNamespace


@dataclass(frozen=True)
class Model:
    """Those without `build` are model files, or settings such as the camera."""

    attributes: Mapping[str, Attribute] = field(default_factory=dict)
    build: Callable[[Builder, Shape, Random], None] | None = None
    materials: tuple[str, ...] = ()  # those that `set` reaches
    variants: int = 1
    paths: Callable[[Shape], Mapping[str, Path]] | None = None  # by name; `main` is the default
    follows_path: bool = False  # built along its parent's path, which it receives as `shape.along`
    waist: float = 0  # height that splits the collision body in two, so that things fit under a crown or an arm
    uniform_rows: bool = False  # the copies that one entry makes share a variant
    imported: bool = False
    surrounds: bool = False  # the sky
    scenery: bool = False  # of a set, which is where the artist built it

    @property
    def has_mesh(self) -> bool:
        return self.imported or self.build is not None

    @cached_property
    def dressings(self) -> dict[str, Attribute]:
        """The attributes that change how it looks or is labelled, and not its mesh."""
        sheets = dict.fromkeys(SHEETS, File("sheet", NO_SHEET, (NO_SHEET,))) if self.build or self.surrounds else {}
        return {**sheets, **({"fill_gaps": Number(0, 0, 1e3)} if self.has_mesh else {})}

    @cached_property
    def settable(self) -> dict[str, Attribute]:
        """Every attribute that a rule can give it."""
        return {**self.attributes, **self.dressings}

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {name: attribute.default for name, attribute in self.attributes.items()}

    @cached_property
    def required(self) -> list[str]:
        return [name for name, default in self.defaults.items() if default is None]

    @cached_property
    def rounded(self) -> list[tuple[str, Number]]:
        """The attributes whose exact value the mesh is not built at."""
        numbers = ((name, each) for name, each in self.attributes.items() if isinstance(each, Number))
        return [(name, each) for name, each in numbers if each.step or each.stretch]

    def completed(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: values.get(name, default) for name, default in self.defaults.items()}


def size(default: float, axes: str, step: float = 0) -> Number:
    return Number(default, 1e-4, 1e3 if step else 1e5, step=step, stretch=axes)


def share(default: float, step: float = 0) -> Number:
    return Number(default, 0, 1, step=step)
