"""`{normal: [mean, deviation], min: low, max: high}`: a normal cut off at its limits."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import exp, log, sqrt, tau
from random import Random
from statistics import NormalDist
from typing import Any, Self

import numpy as np

from ...yamlfile import Field
from .base import Distribution

_STANDARD = NormalDist()
_DEFAULT_REACH = 4  # deviations to a limit that the author left out


@dataclass(frozen=True)
class Normal(Distribution):
    mean: float
    deviation: float
    low: float
    high: float

    keys = ("normal", "min", "max")
    shape_keys = ("normal",)

    @classmethod
    def read(cls, fields: dict[str, Field]) -> Self:
        centre, spread = fields["normal"].items(2)
        mean, deviation = centre.number(), spread.number(1e-9)
        low = fields["min"].number() if "min" in fields else mean - _DEFAULT_REACH * deviation
        high = fields["max"].number() if "max" in fields else mean + _DEFAULT_REACH * deviation
        if low >= high:
            fields["normal"].fail(f"min ({low:g}) must be below max ({high:g})")
        return cls(mean, deviation, low, high).reshaped(fields)

    def reshaped(self, fields: dict[str, Field]) -> Self:
        centre, spread = fields["normal"].items(2)
        deviation = spread.number(1e-9, 1e6 * (self.high - self.low))
        return replace(self, mean=centre.number(self.low, self.high), deviation=deviation)

    def shape(self) -> dict[str, Any]:
        return {"normal": [self.mean, self.deviation]}

    @property
    def limits(self) -> tuple[float, float]:
        return self.low, self.high

    def sample(self, rng: Random) -> float:
        below, within = self._mass
        share = min(max(below + rng.random() * within, 1e-15), 1 - 1e-15)
        return min(max(self.mean + self.deviation * _STANDARD.inv_cdf(share), self.low), self.high)

    def log_prob(self, draws: np.ndarray) -> np.ndarray:
        inside = -(((draws - self.mean) / self.deviation) ** 2) / 2 - log(self.deviation * sqrt(tau) * self._mass[1])
        return np.where((draws >= self.low) & (draws <= self.high), inside, -np.inf)

    def score(self, draws: np.ndarray) -> np.ndarray:
        z, (low, high) = (draws - self.mean) / self.deviation, self._standard_limits
        at_low, at_high = (_STANDARD.pdf(end) / self._mass[1] for end in (low, high))
        by_mean = (z - at_low + at_high) * (self.high - self.low) / self.deviation
        return np.column_stack([by_mean, z**2 - 1 - low * at_low + high * at_high])

    @property
    def vector(self) -> np.ndarray:
        span = self.high - self.low
        return np.array([(self.mean - self.low) / span, log(self.deviation / span)])

    @property
    def vector_bounds(self) -> tuple[np.ndarray, np.ndarray]:
        return np.array([0, log(0.005)]), np.array([1, log(3)])

    def _from_vector(self, vector: np.ndarray) -> Self:
        span = self.high - self.low
        return replace(self, mean=min(self.low + float(vector[0]) * span, self.high), deviation=exp(vector[1]) * span)

    @property
    def _standard_limits(self) -> tuple[float, float]:
        return (self.low - self.mean) / self.deviation, (self.high - self.mean) / self.deviation

    @cached_property
    def _mass(self) -> tuple[float, float]:
        """The uncut normal's probability below the limits, and within them."""
        below, up_to_high = map(_STANDARD.cdf, self._standard_limits)
        return below, up_to_high - below
