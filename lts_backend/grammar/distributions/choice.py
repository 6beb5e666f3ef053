"""`{choice: [a, b], weights: [3, 1]}`: the index of one option. It also picks the part of a mixture."""

from bisect import bisect
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from random import Random
from typing import Any, Self

import numpy as np

from ...yamlfile import Field
from .base import Distribution


@dataclass(frozen=True)
class Choice(Distribution):
    weights: tuple[float, ...]  # they sum to 1; an option that the author gave 0 is never drawn

    keys = ("choice", "weights")
    shape_keys = ("weights",)
    discrete = True

    @classmethod
    def read(cls, fields: dict[str, Field]) -> Self:
        options = fields.get("choice") or fields["mixture"]
        count = len(options.items())
        if not count:
            options.fail("needs at least one option")
        return cls((1 / count,) * count).reshaped(fields)

    def reshaped(self, fields: dict[str, Field]) -> Self:
        if "weights" not in fields:
            return self
        listed = zip(fields["weights"].items(len(self.weights)), self.weights, strict=True)
        weights = [field.number(0, np.inf if allowed else 0) for field, allowed in listed]
        if not (total := sum(weights)):
            fields["weights"].fail("at least one weight must be above 0")
        return replace(self, weights=tuple(weight / total for weight in weights))

    def shape(self) -> dict[str, Any]:
        return {"weights": list(self.weights)}

    @property
    def limits(self) -> tuple[float, float]:
        return 0, len(self.weights) - 1

    def sample(self, rng: Random) -> float:
        return bisect(self._cumulative, rng.random() * self._cumulative[-1], hi=len(self.weights) - 1)

    @cached_property
    def _cumulative(self) -> list[float]:
        return list(accumulate(self.weights))

    def log_prob(self, draws: np.ndarray) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(self.weights)[draws.astype(int)]

    def score(self, draws: np.ndarray) -> np.ndarray:
        return ((draws[:, None] == np.arange(len(self.weights))) - np.array(self.weights))[:, self._open]

    @property
    def vector(self) -> np.ndarray:
        logs = np.log(np.array(self.weights)[self._open])
        return logs - (logs.max() + logs.min()) / 2

    @property
    def vector_bounds(self) -> tuple[float, float]:
        return -4.0, 4.0

    def _from_vector(self, vector: np.ndarray) -> Self:
        weights = np.zeros(len(self.weights))
        weights[self._open] = np.exp(vector)
        return replace(self, weights=tuple((weights / weights.sum()).tolist()))

    @property
    def _open(self) -> np.ndarray:
        return np.array(self.weights) > 0
