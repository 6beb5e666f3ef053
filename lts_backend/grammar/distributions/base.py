"""What every distribution offers. A draw is one float; a choice draws the index of its option."""

from abc import ABC, abstractmethod
from random import Random
from typing import Any, ClassVar, Self

import numpy as np

from ...yamlfile import Field


class Distribution(ABC):
    """Immutable. Learning changes its shape, through `vector`, and never its limits."""

    keys: ClassVar[tuple[str, ...]]  # in a grammar; the first names the distribution
    shape_keys: ClassVar[tuple[str, ...]]  # those that `learned` may hold
    discrete: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def read(cls, fields: dict[str, Field]) -> Self: ...

    @abstractmethod
    def reshaped(self, fields: dict[str, Field]) -> Self:
        """The same limits, with the shape that `fields` give."""

    @abstractmethod
    def shape(self) -> dict[str, Any]:
        """What `reshaped` reads."""

    @property
    @abstractmethod
    def limits(self) -> tuple[float, float]: ...

    @abstractmethod
    def sample(self, rng: Random) -> float: ...

    @abstractmethod
    def log_prob(self, draws: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def score(self, draws: np.ndarray) -> np.ndarray:
        """The gradient of `log_prob` with respect to `vector`: one row a draw."""

    @property
    @abstractmethod
    def vector(self) -> np.ndarray:
        """The learnable shape."""

    @property
    @abstractmethod
    def vector_bounds(self) -> tuple[float, float] | tuple[np.ndarray, np.ndarray]:
        """Bounds on `vector`, which keep a distribution from collapsing to a point."""

    @abstractmethod
    def _from_vector(self, vector: np.ndarray) -> Self: ...

    def widest(self) -> Self:
        """As evenly spread between the limits as this family can be."""
        return self.fit(self.tabulate()[0])

    def with_vector(self, vector: np.ndarray) -> Self:
        return self._from_vector(np.clip(vector, *self.vector_bounds))

    def fit(self, draws: np.ndarray, weights: np.ndarray | None = None) -> Self:
        """The most likely shape for weighted draws."""
        from scipy.optimize import Bounds, minimize  # slow to import, and sampling does not need it

        weights = np.ones(len(draws)) if weights is None else weights
        if weights.sum() <= 0:
            return self
        shares = weights / weights.sum()

        def loss(vector: np.ndarray) -> tuple[float, np.ndarray]:
            trial = self._from_vector(vector)
            return -shares @ trial.log_prob(draws), -shares @ trial.score(draws)

        start = np.clip(self.vector, *self.vector_bounds)
        return self.with_vector(minimize(loss, start, jac=True, bounds=Bounds(*self.vector_bounds)).x)

    def tabulate(self, cells: int = 400) -> tuple[np.ndarray, np.ndarray]:
        """Draws spread evenly between the limits, and the probability that each stands for."""
        low, high = self.limits
        draws = np.arange(low, high + 1) if self.discrete else low + (np.arange(cells) + 0.5) * (high - low) / cells
        log_prob = self.log_prob(draws)
        mass = np.exp(log_prob - log_prob.max())
        return draws, mass / mass.sum()

    def moments(self) -> tuple[float, float]:
        """The mean and the standard deviation."""
        draws, mass = self.tabulate()
        mean = float(mass @ draws)
        return mean, float(np.sqrt(mass @ (draws - mean) ** 2))

    def distance(self, other: "Distribution") -> float:
        """Total variation: the share of probability that moved, from 0 to 1."""
        return float(np.abs(self.tabulate()[1] - other.tabulate()[1]).sum() / 2)
