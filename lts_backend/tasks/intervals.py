"""Bootstrap intervals for scores, from per-image tallies."""

from collections.abc import Callable

import numpy as np

Metric = Callable[[np.ndarray], float]
_RESAMPLES = 1000
_FEWEST_GROUPS = 4  # below this, a bootstrap interval means nothing


def resampled_scores(tallies: np.ndarray, groups: np.ndarray, metric: Metric) -> np.ndarray:
    """The score in each bootstrap resample of whole groups. Resamples are the same on every call, so scores pair up."""
    numbers = np.unique(groups, return_inverse=True)[1]
    totals = np.zeros((numbers.max() + 1, *tallies.shape[1:]))
    np.add.at(totals, numbers, tallies)
    counts = np.random.default_rng(0).multinomial(len(totals), np.full(len(totals), 1 / len(totals)), _RESAMPLES)
    return np.array([metric(total) for total in np.tensordot(counts, totals, axes=1)])


def interval(resampled: np.ndarray, groups: np.ndarray) -> list[float] | None:
    """The central 95%, or None where there are too few groups to tell."""
    return np.percentile(resampled, [2.5, 97.5]).tolist() if len(np.unique(groups)) >= _FEWEST_GROUPS else None


def gain_interval(gains: np.ndarray, groups: np.ndarray, repeats: np.ndarray | None) -> list[float] | None:
    """Of resampled gains, widened by how two arms' scores vary between retrainings, which are columns of `repeats`."""
    if repeats is None:
        return interval(gains, groups)
    deviation, freedom = np.sqrt(repeats.var(axis=1, ddof=1).sum()), repeats.size - len(repeats)
    ends = interval(gains + deviation * np.random.default_rng(0).standard_t(freedom, len(gains)), groups)
    again = float(np.diff(repeats.mean(axis=1))[0])  # free of the luck that made one candidate the winner
    return ends and [min(ends[0], again), max(ends[1], again)]
