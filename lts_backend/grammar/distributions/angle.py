"""`{angle: [mean, spread]}`: a von Mises distribution, in degrees, which wraps round."""

from dataclasses import dataclass, replace
from math import atan2, cos, degrees, hypot, log, radians, sin, sqrt
from random import Random
from typing import Any, Self, TypeVar

import numpy as np

from ...yamlfile import Field
from .base import Distribution

_Degrees = TypeVar("_Degrees", float, np.ndarray)
_WIDEST = 1e4  # degrees; as good as even all round


@dataclass(frozen=True)
class Angle(Distribution):
    mean: float
    spread: float

    keys = shape_keys = ("angle",)

    @classmethod
    def read(cls, fields: dict[str, Field]) -> Self:
        mean, spread = fields["angle"].items(2)
        return cls(wrapped(mean.number()), spread.number(0.01, _WIDEST))

    def reshaped(self, fields: dict[str, Field]) -> Self:
        return self.read(fields)

    def shape(self) -> dict[str, Any]:
        return {"angle": [self.mean, self.spread]}

    @property
    def limits(self) -> tuple[float, float]:
        return -180.0, 180.0

    def sample(self, rng: Random) -> float:
        return wrapped(degrees(rng.vonmisesvariate(radians(self.mean), self._concentration)))

    def log_prob(self, draws: np.ndarray) -> np.ndarray:
        from scipy.special import i0e

        return self._concentration * (np.cos(np.radians(draws - self.mean)) - 1) - log(360 * i0e(self._concentration))

    def score(self, draws: np.ndarray) -> np.ndarray:
        from scipy.special import i0e, i1e

        expected = self.vector / self._concentration * i1e(self._concentration) / i0e(self._concentration)
        return np.column_stack([np.cos(np.radians(draws)), np.sin(np.radians(draws))]) - expected

    @property
    def vector(self) -> np.ndarray:
        # In these coordinates the likelihood has one peak, so a fit cannot settle on the opposite heading.
        return self._concentration * np.array([cos(radians(self.mean)), sin(radians(self.mean))])

    @property
    def vector_bounds(self) -> tuple[float, float]:
        return -1e5, 1e5

    def _from_vector(self, vector: np.ndarray) -> Self:
        concentration = max(hypot(*vector), radians(_WIDEST) ** -2)
        spread = min(degrees(1 / sqrt(concentration)), _WIDEST)
        return replace(self, mean=degrees(atan2(vector[1], vector[0])), spread=spread)

    def moments(self) -> tuple[float, float]:
        return self.mean, self.spread

    @property
    def _concentration(self) -> float:
        return radians(self.spread) ** -2


def wrapped(angle: _Degrees) -> _Degrees:
    return (angle + 180) % 360 - 180
