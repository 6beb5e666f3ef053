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
