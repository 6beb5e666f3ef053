"""`{poisson: rate, min: low, max: high}`: a count, cut off at its limits."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, exp, lgamma, log, sqrt
from random import Random
from typing import Any, Self

import numpy as np

from ...yamlfile import Field
from .base import Distribution

_MOST = 10_000
_RATES = 1e-3, 1e5


@dataclass(frozen=True)
class Poisson(Distribution):
    rate: float
    low: int
    high: int

    keys = ("poisson", "min", "max")
    shape_keys = ("poisson",)
    discrete = True

    @classmethod
    def read(cls, fields: dict[str, Field]) -> Self:
        rate = fields["poisson"].number(*_RATES)
        low = fields["min"].integer(0, _MOST) if "min" in fields else 0
        far_tail = min(low + ceil(rate + 4 * sqrt(rate) + 1), _MOST)
        return cls(rate, low, fields["max"].integer(low, _MOST) if "max" in fields else far_tail)

    def reshaped(self, fields: dict[str, Field]) -> Self:
        return replace(self, rate=fields["poisson"].number(*_RATES))

    def shape(self) -> dict[str, Any]:
        return {"poisson": self.rate}

    @property
    def limits(self) -> tuple[float, float]:
        return self.low, self.high

    def sample(self, rng: Random) -> float:
        return rng.choices(range(self.low, self.high + 1), cum_weights=self._cumulative)[0]

    def log_prob(self, draws: np.ndarray) -> np.ndarray:
        inside = np.clip(draws, self.low, self.high)
        return np.where(inside == draws, self._log_mass[inside.astype(int) - self.low], -np.inf)

    def score(self, draws: np.ndarray) -> np.ndarray:
        return (draws - np.exp(self._log_mass) @ np.arange(self.low, self.high + 1))[:, None]

    @property
    def vector(self) -> np.ndarray:
        return np.array([log(self.rate)])

    @property
    def vector_bounds(self) -> tuple[float, float]:
        return log(0.02), log(2 * self.high + 1)

    def _from_vector(self, vector: np.ndarray) -> Self:
        return replace(self, rate=exp(vector[0]))

    @cached_property
    def _log_mass(self) -> np.ndarray:
        logs = np.array([count * log(self.rate) - lgamma(count + 1) for count in range(self.low, self.high + 1)])
        return logs - np.logaddexp.reduce(logs)

    @cached_property
    def _cumulative(self) -> list[float]:
        return np.cumsum(np.exp(self._log_mass)).tolist()
