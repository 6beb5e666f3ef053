"""The distributions, by their name in a grammar. Colours and mixtures are composed of these."""

from .angle import Angle
from .base import Distribution
from .choice import Choice
from .normal import Normal
from .poisson import Poisson
from .uniform import Uniform

DISTRIBUTIONS: dict[str, type[Distribution]] = {
    "uniform": Uniform,
    "normal": Normal,
    "angle": Angle,
    "choice": Choice,
    "poisson": Poisson,
}

__all__ = ["DISTRIBUTIONS", "Angle", "Choice", "Distribution", "Normal", "Poisson", "Uniform"]
