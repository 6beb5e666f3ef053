"""One parameter's draws across many scenes, and how far to trust a change that they suggest."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.stats import chi2

from ..grammar.distributions import Distribution


class Draws:
    def __init__(self, scenes: Sequence[Mapping[str, list[float]]], name: str) -> None:
        each = [scene.get(name, ()) for scene in scenes]
        self.values = np.array([value for values in each for value in values], dtype=float)
        self.scenes = np.repeat(np.arange(len(each)), [len(values) for values in each])
        self._count = len(each)

    @property
    def counts(self) -> np.ndarray:
        """How often each scene drew it."""
        return np.bincount(self.scenes, minlength=self._count)

    def log_prob(self, distribution: Distribution) -> np.ndarray:
        """One number a scene."""
        return np.bincount(self.scenes, distribution.log_prob(self.values), self._count)

    def score(self, distribution: Distribution) -> np.ndarray:
        """The gradient of `log_prob`: one row a scene."""
        return np.column_stack(
            [np.bincount(self.scenes, part, self._count) for part in distribution.score(self.values).T]
        )


def trust(surprise: float, freedom: int, chance: float) -> float:
    """0 for a chi-squared statistic that noise would give more often than `chance`, rising to 1 far beyond.

    A grammar has many parameters that the photos say nothing about. Following their noise would only cost variety.
    """
    return max(0.0, 1 - chi2.isf(chance, freedom) / surprise) if freedom and surprise > 0 else 0.0


def pseudo_inverse(covariance: np.ndarray) -> tuple[np.ndarray, int]:
    """With its rank: a choice's scores sum to zero, so their covariance is singular."""
    variances, axes = np.linalg.eigh(covariance)
    kept = variances > 1e-8 * max(variances.max(), 1e-12)
    return (axes[:, kept] / variances[kept]) @ axes[:, kept].T, int(kept.sum())


def effective_size(weights: np.ndarray) -> float:
    """How many equally weighted samples these are worth."""
    return float(weights.sum() ** 2 / np.square(weights).sum())
