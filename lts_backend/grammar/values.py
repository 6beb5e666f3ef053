"""A value in a grammar: a constant, a distribution, or a colour or mixture composed of those."""

from collections.abc import Callable
from colorsys import hsv_to_rgb
from dataclasses import dataclass
from typing import Any

# Draws from the parameter with this name.
Take = Callable[[str], float]


@dataclass(frozen=True)
class Constant:
    value: Any

    def draw(self, take: Take) -> Any:
        return self.value


@dataclass(frozen=True)
class Drawn:
    parameter: str
    limits: tuple[float, float]

    def draw(self, take: Take) -> Any:
        return take(self.parameter)


@dataclass(frozen=True)
class Picked:
    """A choice or a mixture."""

    parameter: str
    options: tuple["Value", ...]

    def draw(self, take: Take) -> Any:
        return self.options[int(take(self.parameter))].draw(take)


@dataclass(frozen=True)
class Hsv:
    hue: "Value"  # degrees
    saturation: "Value"
    value: "Value"

    def draw(self, take: Take) -> Any:
        return list(hsv_to_rgb(self.hue.draw(take) / 360 % 1, self.saturation.draw(take), self.value.draw(take)))


Value = Constant | Drawn | Picked | Hsv


def outcomes(value: Value) -> list[Any]:
    """Every constant that a value can give, and both limits of every range."""
    if isinstance(value, Picked):
        return [outcome for option in value.options for outcome in outcomes(option)]
    if isinstance(value, Drawn):
        return list(value.limits)
    return [value.value] if isinstance(value, Constant) else []


def picked(value: Value, take: Take) -> Value:
    """What is left to draw once choices and mixtures have been settled."""
    while isinstance(value, Picked):
        value = value.options[int(take(value.parameter))]
    return value
