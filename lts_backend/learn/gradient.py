"""Refine: a score-function step from a reward for each node, reusing earlier scenes through importance weights."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import hypot, sqrt

import numpy as np

from ..grammar.distributions import Distribution
from ..grammar.schema import MAX_NODES, Policy
from .evidence import Draws, effective_size, pseudo_inverse, trust
from .requests import Batch

_STEP, _LONGEST_STEP = 0.8, 2.5  # of one parameter and of all together, in deviations of a draw's score
_MOST_MOVED = 0.35  # of a distribution's probability in one step, which keeps its variety
_CHANCE = 0.05
_LEAST_EFFECTIVE_SHARE = 0.15
Scenes = Sequence[Mapping[str, list[float]]]  # raw draws


def importance(batch: Batch, policy: Policy) -> np.ndarray | None:
    """Weights that let a batch stand for `policy`, and sum to its effective size. None once that is too small."""
    log_ratio = np.zeros(len(batch))
    for name, drawn_from in batch.request.policy.items():
        if policy[name] != drawn_from:
            draws = Draws(batch.draws, name)
            log_ratio += draws.log_prob(policy[name]) - draws.log_prob(drawn_from)
    weights = np.exp(log_ratio - log_ratio.max())
    worth = effective_size(weights)
    return weights * worth / weights.sum() if worth >= _LEAST_EFFECTIVE_SHARE * len(batch) else None


def draw_rewards(scenes: Scenes, rewards: np.ndarray, reaches: np.ndarray | None) -> dict[str, np.ndarray]:
    """Each draw answers for the nodes within its reach. `reaches` has a row for each of a scene's draws, in order."""
    found, before = defaultdict(list), rewards.cumsum(axis=1)
    for index, scene in enumerate(scenes):
        ends = np.cumsum([len(each) for each in scene.values()])
        own = np.tile([0, MAX_NODES], (ends[-1:].sum(), 1)) if reaches is None else reaches[index, : ends[-1:].sum()]
        first, last = own.clip(max=rewards.shape[1] - 1).T
        earned = before[index, last] - before[index, first] * (own[:, 1:] < MAX_NODES)
        for name, part in zip(scene, np.split(earned, ends[:-1]), strict=False):
            found[name].append(part)
    return {name: np.concatenate(parts) for name, parts in found.items()}


def estimate_gradient(
    draws: Draws, distribution: Distribution, rewards: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The gradient of a scene's expected reward, and that estimate's covariance over renders and over photos.

    `rewards` has a row for each draw and a column for each fold of the photos. `weights` are the scenes'.
    """
    shares, score = weights / weights.sum(), distribution.score(draws.values)
    own = shares[draws.scenes]
    advantages = rewards - np.average(rewards, axis=0, weights=own)
    by_fold, total = (score.T * own) @ advantages, advantages.sum(axis=1)
    by_scene = np.column_stack([np.bincount(draws.scenes, each * own * total, len(shares)) for each in score.T])
    errors = by_scene - shares[:, None] * (gradient := by_fold.sum(axis=1))
    # A rare option's few draws can agree by luck, so noise is never taken as less than a blind reward would give.
    blind = (score.T * own**2) @ score * np.average(np.square(total), weights=own)
    folds, apart = by_fold.shape[1], by_fold - by_fold.mean(axis=1, keepdims=True)
    return gradient, (errors.T @ errors + blind) / 2 + apart @ apart.T * folds / max(folds - 1, 1)


def ascend(
    policy: Policy, names: Sequence[str], scenes: Scenes, rewards: Mapping[str, np.ndarray], weights: np.ndarray
) -> Policy:
    """One natural-gradient step for each named parameter, as far as its gradient stands out from noise."""
    steps, lengths = {}, []
    for name in names:
        if name not in rewards or not np.isfinite(rewards[name]).all() or not np.ptp(rewards[name], axis=0).any():
            continue
        draws, (grid, mass) = Draws(scenes, name), policy[name].tabulate()
        gradient, noise = estimate_gradient(draws, policy[name], rewards[name] / rewards[name].std(), weights + 1e-12)
        precision, freedom = pseudo_inverse(noise)
        if share := trust(gradient @ precision @ gradient, freedom, _CHANCE):
            score = policy[name].score(grid)
            direction = pseudo_inverse((score.T * mass) @ score)[0] @ gradient
            steps[name] = _STEP * share * direction / sqrt(direction @ gradient + 1e-30)
            lengths.append(_STEP * share)
    scale = _LONGEST_STEP / max(hypot(*lengths), _LONGEST_STEP)
    return {**policy, **{name: _stepped(policy[name], scale * each) for name, each in steps.items()}}


def _stepped(start: Distribution, step: np.ndarray) -> Distribution:
    while (moved := start.with_vector(start.vector + step)).distance(start.with_vector(start.vector)) > _MOST_MOVED:
        step = 0.7 * step
    return moved
