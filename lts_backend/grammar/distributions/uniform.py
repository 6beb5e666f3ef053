"""`{uniform: [low, high]}`, learned as a Beta between the two."""

from dataclasses import dataclass, replace
from math import lgamma, log
from random import Random
from typing import Any, Self

import numpy as np

from ...yamlfile import Field
from .base import Distribution

_EDGE = 1e-9  # a Beta's density may be infinite at its ends


@dataclass(frozen=True)
class Uniform(Distribution):
    low: float
    high: float
    alpha: float = 1.0
    beta: float = 1.0

    keys = ("uniform", "beta")
    shape_keys = ("beta",)

    @classmethod
    def read(cls, fields: dict[str, Field]) -> Self:
        low, high = (end.number() for end in fields["uniform"].items(2))
        if low >= high:
            fields["uniform"].fail("the lower limit comes first, and must be below the upper one")
        return cls(low, high).reshaped(fields)

    def reshaped(self, fields: dict[str, Field]) -> Self:
        if "beta" not in fields:
            return self
        alpha, beta = (number.number(0.05, 1e4) for number in fields["beta"].items(2))
        return replace(self, alpha=alpha, beta=beta)

    def shape(self) -> dict[str, Any]:
        return {"beta": [self.alpha, self.beta]}

    @property
    def limits(self) -> tuple[float, float]:
        return self.low, self.high

    def sample(self, rng: Random) -> float:
        share = rng.random() if self.alpha == self.beta == 1 else rng.betavariate(self.alpha, self.beta)
        return min(self.low + share * (self.high - self.low), self.high)

    def log_prob(self, draws: np.ndarray) -> np.ndarray:
        norm = lgamma(self.alpha) + lgamma(self.beta) - lgamma(self.alpha + self.beta) + log(self.high - self.low)
        inside = self._logs(draws) @ (self.alpha - 1, self.beta - 1) - norm
        return np.where((draws >= self.low) & (draws <= self.high), inside, -np.inf)

    def score(self, draws: np.ndarray) -> np.ndarray:
        from scipy.special import digamma

        shape = np.array([self.alpha, self.beta])
        return shape * (self._logs(draws) - digamma(shape) + digamma(shape.sum()))

    @property
    def vector(self) -> np.ndarray:
        return np.log([self.alpha, self.beta])

    @property
    def vector_bounds(self) -> tuple[float, float]:
        return log(0.5), log(200)

    def _from_vector(self, vector: np.ndarray) -> Self:
        alpha, beta = np.exp(vector).tolist()
        return replace(self, alpha=alpha, beta=beta)

    def _logs(self, draws: np.ndarray) -> np.ndarray:
        share = np.clip((draws - self.low) / (self.high - self.low), _EDGE, 1 - _EDGE)
        return np.column_stack([np.log(share), np.log1p(-share)])
