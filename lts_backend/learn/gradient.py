"""Refine: a score-function step from one reward a scene, reusing earlier scenes through importance weights."""

from collections.abc import Sequence
from math import hypot, sqrt

import numpy as np

from ..grammar.schema import Policy
from .evidence import Draws, effective_size, pseudo_inverse, trust
from .requests import Batch

_RATE = 4.0
_LONGEST_STEP = 1.0  # of all parameters together, in deviations of a scene's score
_CHANCE = 0.05
_LEAST_EFFECTIVE_SHARE = 0.15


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


def estimate_gradient(score: np.ndarray, rewards: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The gradient of the expected reward, and that estimate's covariance."""
    shares = weights / weights.sum()
    terms = score * (rewards - shares @ rewards)[:, None]
    gradient = shares @ terms
    errors = (terms - gradient) * shares[:, None]
    return gradient, errors.T @ errors


def ascend(
    policy: Policy,
    names: Sequence[str],
    scenes: Sequence[dict[str, list[float]]],
    rewards: np.ndarray,
    weights: np.ndarray,
) -> Policy:
    """One natural-gradient step for each named parameter, as far as its gradient stands out from noise."""
    if not np.isfinite(rewards).all() or not np.ptp(rewards):
        return policy
    rewards, steps, lengths = standardised(rewards), {}, []
    for name in names:
        score = Draws(scenes, name).score(policy[name])
        gradient, noise = estimate_gradient(score, rewards, weights)
        fisher = (score.T * weights / weights.sum()) @ score
        # A rare option's few draws can agree by luck, so noise is never taken as less than a blind reward would give.
        precision, freedom = pseudo_inverse((noise + fisher / effective_size(weights)) / 2)
        if share := trust(gradient @ precision @ gradient, freedom, _CHANCE):
            direction = pseudo_inverse(fisher)[0] @ gradient
            steps[name] = _RATE * share * direction
            # Measured on the scenes that draw it, or a rarely drawn parameter would leap.
            lengths.append(sqrt(steps[name] @ fisher @ steps[name] / np.average(score.any(axis=1), weights=weights)))
    scale = _LONGEST_STEP / max(hypot(*lengths), _LONGEST_STEP)
    return {
        **policy,
        **{name: policy[name].with_vector(policy[name].vector + scale * each) for name, each in steps.items()},
    }


def standardised(rewards: np.ndarray) -> np.ndarray:
    """With the few extreme scenes clipped."""
    return ((rewards - rewards.mean()) / (rewards.std() + 1e-30)).clip(-3, 3)
