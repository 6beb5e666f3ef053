"""Guard: train afresh on each candidate, and keep what scores best on photos that no reward saw."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..progress import Progress
from ..tasks.intervals import Metric
from ..tasks.networks.model import Model
from .observations import Observations, joined, samples, taken
from .requests import Batch
from .rewards import coverage, label_distance
from .target import Target

PRIOR = "prior"
_FOLDS, _RETRAININGS = 4, 3
TRAININGS = 5 + 2 * _RETRAININGS  # at most, with the most candidates that a method has


@dataclass(frozen=True)
class Candidate:
    name: str
    batch: Batch
    prior_share: float = 0.0


@dataclass(frozen=True)
class Ruling:
    """Tallies have one row a held-out photo."""

    chosen: Candidate
    metric: Metric
    frames: int  # that each candidate trained on
    candidates: dict[str, np.ndarray]
    learned: np.ndarray  # each photo's from the candidate that the other folds chose
    real: np.ndarray | None  # from training on the other photos alone
    training: Observations  # the chosen one's frames
    model: Model | None  # and what they trained
    judged: dict[str, float] = field(default_factory=dict)  # by the user's own model
    repeats: np.ndarray | None = None  # the prior's and the chosen one's scores, one column a retraining


def guard(
    candidates: Sequence[Candidate],
    target: Target,
    seed: int,
    choosing: bool,
    progress: Progress,
    judge: Callable[[Candidate], float] | None = None,
    real: np.ndarray | None = None,
) -> Ruling:
    """The first candidate is the prior, which wins ties. Without `choosing`, the last is kept whatever it scores.

    `real` are the `real_tallies`.
    """
    candidates = candidates if choosing else [candidates[0], *candidates[1:][-1:]]
    frames = min(len(candidate.batch) for candidate in candidates)
    tallies, models, judged = {}, {}, {}
    for done, candidate in enumerate(candidates):
        progress(f"Guard: scoring {candidate.name}", done / len(candidates))
        models[candidate.name], tallies[candidate.name] = _tried(
            _training_set(candidate, candidates[0], frames), target, seed
        )
        if judge:
            judged[candidate.name] = judge(candidate)
    metric = target.trainer.task.score if target.trainer else _likeness if target.labels_alone else _mean
    winner = max(judged, key=judged.__getitem__) if judged else best(tallies, np.ones(len(target.groups), bool), metric)
    winner = winner if choosing else candidates[-1].name
    flattered = winner != PRIOR and choosing and not judged
    learned = cross_fitted(tallies, target.groups, metric) if flattered else tallies[winner]
    chosen = next(each for each in candidates if each.name == winner)
    ruling = Ruling(
        chosen,
        metric,
        frames,
        tallies,
        learned,
        real,
        _training_set(chosen, candidates[0], frames),
        models[winner],
        judged,
    )
    if winner == PRIOR or judged or not target.trainer:
        return ruling
    progress("Guard: training again", 1)
    repeats = []
    for each in (candidates[0], chosen):
        again = _retrained(_training_set(each, candidates[0], frames), frames, target, seed)
        repeats.append([metric(rows.sum(axis=0)) for rows in again])
    return replace(ruling, repeats=np.array(repeats))


def real_tallies(target: Target, seed: int) -> np.ndarray | None:
    """On the held-out photos, from training on the others."""
    return _tried(target.known, target, seed)[1] if target.trainer else None


def best(tallies: Mapping[str, np.ndarray], photos: np.ndarray, metric: Metric) -> str:
    return max(tallies, key=lambda name: metric(tallies[name][photos].sum(axis=0)))


def cross_fitted(tallies: Mapping[str, np.ndarray], groups: np.ndarray, metric: Metric) -> np.ndarray:
    """Score each fold with the winner on the others, since a winner flatters itself on the photos that chose it."""
    folds = np.unique(groups, return_inverse=True)[1] % _FOLDS
    result = np.empty_like(next(iter(tallies.values())))
    for fold in np.unique(folds):
        result[folds == fold] = tallies[best(tallies, folds != fold, metric)][folds == fold]
    return result


def _training_set(candidate: Candidate, prior: Candidate, frames: int) -> Observations:
    blended = round(frames * candidate.prior_share)
    return joined([taken(prior.batch.seen, slice(blended)), taken(candidate.batch.seen, slice(frames - blended))])


def _retrained(training: Observations, frames: int, target: Target, seed: int) -> list[np.ndarray]:
    """From other seeds and resampled frames, since luck in either can pass for a gain."""
    rng = np.random.default_rng(seed)
    return [
        _tried(taken(training, rng.integers(frames, size=frames)), target, int(rng.integers(2**31)))[1]
        for _ in range(_RETRAININGS)
    ]


def _tried(training: Observations, target: Target, seed: int) -> tuple[Model | None, np.ndarray]:
    if not target.trainer:
        real = target.held_out
        each = label_distance(training, real) if target.labels_alone else coverage(training["content"], real["content"])
        return None, np.column_stack([each, np.ones_like(each)])
    model = target.trainer.trained(samples(training, target.reads), seed)
    return model, model.tallies(samples(target.held_out, target.reads))


def _mean(total: np.ndarray) -> float:
    return float(total[0] / max(total[1], 1))


def _likeness(total: np.ndarray) -> float:
    return 1 / (1 + _mean(total))
