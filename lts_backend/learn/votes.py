"""Explore: each photo votes for the renders that resemble it, and each distribution is fitted to the votes.

Two images of a scene with a hundred parameters are never alike in all of them, so each parameter has its own vote.
A regression on the renders learns what that parameter does to an image, and resemblance is measured in that alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from ..grammar.distributions import Distribution
from ..grammar.schema import Policy
from .evidence import Draws, effective_size, trust
from .observations import VIEWS, Batch, Observations

_PENALTIES = np.geomspace(1e-3, 100, 11)
_VOTES_SHARE, _FEWEST_VOTES = 0.04, 8  # renders that a photo votes for
_VISIBLE = 10  # a parameter shows in a view if its R² there is above this over the number of renders
_CHANCE = 0.02
_RECOUNTS, _FEWEST_EFFECTIVE = 4, 20


class Estimates(NamedTuple):
    """A view's predictions of some targets."""

    renders: np.ndarray  # each from a fit to all the other renders
    photos: np.ndarray
    explained: np.ndarray  # R² of each target


def vote(batch: Batch, photos: Observations, names: Sequence[str], views: Sequence[str] = VIEWS) -> Policy:
    """The batch's policy, with each of the named parameters that shows in one of the views fitted to the photos."""
    policy = dict(batch.request.policy)
    draws = {name: Draws(batch.draws, name) for name in names}
    scores = {name: _standardised(draws[name].score(policy[name])) for name in names}
    targets = np.hstack(list(scores.values()))
    estimates = [regress(batch.seen[view], targets, photos[view]) for view in views if view in batch.seen]
    end = 0
    for name, score in scores.items():
        columns, end = slice(end, end + score.shape[1]), end + score.shape[1]
        best = max(estimates, key=lambda each: each.explained[columns].max())
        explained = float(best.explained[columns].max())
        if explained * len(batch) > _VISIBLE:
            nearest = _nearest(best.photos[:, columns], best.renders[:, columns])
            policy[name] = _elect(policy[name], draws[name], score, nearest, explained)
    return policy


def regress(renders: np.ndarray, targets: np.ndarray, photos: np.ndarray) -> Estimates:
    """Ridge regression, with the penalty that best predicts each target when its render is left out."""
    count, mean, deviation = len(renders), renders.mean(axis=0), renders.std(axis=0)
    deviation = deviation + 0.3 * deviation.mean() + 1e-9  # so that a measure which hardly varies stays small
    left, singular, right = np.linalg.svd(((renders - mean) / deviation).astype(float), full_matrices=False)
    # A photo unlike any render in one measure must not outweigh all the others.
    photo_axes, projected = ((photos - mean) / deviation).clip(-4, 4) @ right.T, left.T @ targets
    width = targets.shape[1]
    best = Estimates(np.zeros((count, width)), np.zeros((len(photos), width)), np.zeros(width))
    for penalty in _PENALTIES * count:
        kept = singular**2 / (singular**2 + penalty)
        leverage = np.minimum(np.square(left) @ kept + 1 / count, 1 - 1e-9)
        errors = (targets - (left * kept) @ projected) / (1 - leverage)[:, None]
        explained = np.square(targets).mean(axis=0) - np.square(errors).mean(axis=0)
        better = explained > best.explained
        best.renders[:, better], best.explained[better] = (targets - errors)[:, better], explained[better]
        best.photos[:, better] = (photo_axes * singular / (singular**2 + penalty)) @ projected[:, better]
    return best


def _nearest(photos: np.ndarray, renders: np.ndarray) -> np.ndarray:
    votes = min(max(round(_VOTES_SHARE * len(renders)), _FEWEST_VOTES), len(renders))
    return np.argpartition(cdist(photos, renders), votes - 1, axis=1)[:, :votes]


def _elect(
    current: Distribution, draws: Draws, score: np.ndarray, nearest: np.ndarray, explained: float
) -> Distribution:
    """Expectation-maximisation: a photo's renders stand for its posterior, and are reweighted as the fit moves."""
    count, drawn_at = len(score), draws.log_prob(current)
    votes = _count(nearest, np.zeros(count))
    noise = score.T @ score / count * (explained / len(nearest) + np.square(votes - 1 / count).sum())
    share = trust(votes @ score, noise, _CHANCE)
    fitted = current
    for _ in range(_RECOUNTS if share else 0):
        fitted = fitted.fit(draws.values, (share * votes + (1 - share) / count)[draws.scenes])
        votes = _count(nearest, draws.log_prob(fitted) - drawn_at)
        if effective_size(votes) < _FEWEST_EFFECTIVE:
            break
    return fitted


def _count(nearest: np.ndarray, log_weights: np.ndarray) -> np.ndarray:
    """Each render's share of all votes."""
    ballots = np.exp(log_weights[nearest] - log_weights[nearest].max(axis=1, keepdims=True))
    ballots /= ballots.sum(axis=1, keepdims=True) * len(nearest)
    return np.bincount(nearest.ravel(), ballots.ravel(), len(log_weights))


def _standardised(columns: np.ndarray) -> np.ndarray:
    return (columns - columns.mean(axis=0)) / (columns.std(axis=0) + 1e-9)
