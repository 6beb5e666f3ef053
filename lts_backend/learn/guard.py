"""Guard: train afresh on each candidate, and keep what scores best on photos that no reward saw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..grammar.schema import Policy
from ..progress import Progress
from ..tasks.metrics import Metric, mean_iou
from ..tasks.segment import Segmenter, point_labels
from .observations import Batch, Observations, joined, taken
from .rewards import coverage
from .target import Target

PRIOR = "prior"
_FOLDS = 4


@dataclass(frozen=True)
class Candidate:
    name: str
    batch: Batch
    prior_share: float = 0.0

    @property
    def policy(self) -> Policy:
        return self.batch.request.policy


@dataclass(frozen=True)
class Ruling:
    """Tallies have one row a held-out photo."""

    chosen: Candidate
    metric: Metric
    frames: int  # that each candidate trained on
    candidates: dict[str, np.ndarray]
    learned: np.ndarray  # each photo's from the candidate that the other folds chose
    real: np.ndarray | None  # from training on the learning photos alone


def guard(candidates: Sequence[Candidate], target: Target, seed: int, progress: Progress) -> Ruling:
    """The first candidate is the prior, which wins ties."""
    frames, prior = min(len(candidate.batch) for candidate in candidates), candidates[0].batch.seen
    tallies = {}
    for done, candidate in enumerate(candidates):
        progress(f"Guard: scoring {candidate.name}", done / len(candidates))
        blended = round(frames * candidate.prior_share)
        renders = joined([taken(prior, slice(blended)), taken(candidate.batch.seen, slice(frames - blended))])
        tallies[candidate.name] = _tallies(renders, target, seed)
    metric = mean_iou if target.classes else _mean
    winner = best(tallies, np.ones(len(target.groups), dtype=bool), metric)
    real = None
    if target.learning_masks is not None:
        real = _tallies({**target.learning, "masks": target.learning_masks}, target, seed)
    learned = tallies[PRIOR] if winner == PRIOR else cross_fitted(tallies, target.groups, metric)
    return Ruling(next(each for each in candidates if each.name == winner), metric, frames, tallies, learned, real)


def best(tallies: Mapping[str, np.ndarray], photos: np.ndarray, metric: Metric) -> str:
    return max(tallies, key=lambda name: metric(tallies[name][photos].sum(axis=0)))


def cross_fitted(tallies: Mapping[str, np.ndarray], groups: np.ndarray, metric: Metric) -> np.ndarray:
    """Score each fold with the winner on the others, since a winner flatters itself on the photos that chose it."""
    folds = np.unique(groups, return_inverse=True)[1] % _FOLDS
    result = np.empty_like(tallies[PRIOR])
    for fold in np.unique(folds):
        result[folds == fold] = tallies[best(tallies, folds != fold, metric)][folds == fold]
    return result


def _tallies(training: Observations, target: Target, seed: int) -> np.ndarray:
    if not target.classes:
        covered = coverage(training["content"], target.held_out["content"])
        return np.column_stack([covered, np.ones_like(covered)])
    labels = point_labels(training["masks"], training["features"].shape[1:3])
    model = Segmenter(training["features"], labels, len(target.classes), seed)
    return model.tallies(target.held_out["features"], target.held_out["masks"])


def _mean(total: np.ndarray) -> float:
    return float(total[0] / max(total[1], 1))
