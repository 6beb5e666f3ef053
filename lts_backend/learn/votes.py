"""Explore: each photo votes for the renders that resemble it, and each distribution is fitted to the votes.

Two images of a scene with a hundred parameters are never alike in all of them, so each parameter has its own vote.
A regression on the renders learns what that parameter does to an image, and resemblance is measured in that alone.
"""

from itertools import starmap

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances

from ..grammar.distributions import Angle, Choice, Distribution
from ..grammar.distributions.angle import wrapped
from ..grammar.schema import Policy
from .evidence import Draws, effective_size, trust
from .observations import Observations
from .regression import Basis, estimate, likeness_basis, linear_basis
from .requests import Batch

_VOTES_SHARE, _FEWEST_VOTES = 0.04, 8  # renders that a photo votes for
_VISIBLE = 14  # a parameter shows if its R² is above this over the number of renders
_CHANCE = 0.02
_SYMMETRIES = (2, 4)
_RECOUNTS, _FEWEST_EFFECTIVE = 4, 15
_UNVOTED = 0.05  # of the weight stays spread over all renders, so that nothing rare is lost at once


def vote(batch: Batch, photos: Observations, priors: Policy, located: bool) -> Policy:
    """The batch's policy, with each parameter of `priors` that shows in its images fitted to the photos.

    `located` says that labels tell where things are, which is surer than anything read from pixels.
    """
    drawn_from, bases = batch.request.policy, _bases(batch.seen, photos, located)
    fitted = _fitted(drawn_from, {name: Draws(batch.draws, name) for name in priors}, bases)
    # A road's labels are the same turned half round, and a house's nearly so at a quarter. Their votes cancel,
    # and those for that multiple of the angle do not.
    for folds in _SYMMETRIES if located else ():
        multiplied = {
            name: Draws([{name: [folds * angle for angle in scene.get(name, ())]} for scene in batch.draws], name)
            for name, prior in priors.items()
            if isinstance(prior, Angle) and fitted[name] == drawn_from[name] == prior.widest()
        }
        axes = _fitted(drawn_from, multiplied, bases) if multiplied else {}
        fitted |= {name: _divided(axes[name], folds, priors[name]) for name in multiplied if axes[name] != fitted[name]}
    return fitted


def _divided(multiplied: Distribution, folds: int, prior: Distribution) -> Angle:
    """Of the headings that it stands for, the one nearest the prior's."""
    (mean, spread), own = multiplied.moments(), prior.moments()[0]
    turn = wrapped(mean - folds * own) / folds
    return Angle(wrapped(own + turn), spread / folds)


def _fitted(drawn_from: Policy, draws: dict[str, Draws], bases: list[Basis]) -> dict[str, Distribution]:
    policy = dict(drawn_from)
    # With the number of draws, so that a scene which never drew a parameter does not pass for one with a usual draw.
    scores = {name: _standardised(np.c_[draws[name].score(policy[name]), draws[name].counts]) for name in draws}
    estimates, end = estimate(bases, np.hstack(list(scores.values()))), 0
    for name, score in scores.items():
        columns, end = slice(end, end + score.shape[1]), end + score.shape[1]
        explained = float(estimates.explained[columns][:-1].max())
        if explained * len(score) > _VISIBLE:
            said = estimates.photos[:, columns], estimates.renders[:, columns]
            policy[name] = _elect(
                policy[name], draws[name], _nearest(euclidean_distances(*said)), explained, _beyond(*said)
            )
    return policy


def scene_votes(renders: Observations, photos: Observations, weights: np.ndarray) -> np.ndarray:
    """Each scene's share of the votes, where photos vote for whole scenes by where things are in them."""
    views: list[str] = [view for view in ("layout", "glance") if view in renders] or ["content"]
    distances = [euclidean_distances(photos[view], renders[view]) for view in views]
    return _count(_nearest(np.sum([each / (each.std() + 1e-9) for each in distances], axis=0)), np.log(weights))


def _bases(renders: Observations, photos: Observations, located: bool) -> list[Basis]:
    measures = [
        view
        for view in ("layout", "look", "surfaces", "speckle", "patches" if located else "content", "sizes")
        if view in renders
    ]
    pairs = (pair for view in measures for pair in zip(_parts(renders[view]), _parts(photos[view]), strict=True))
    pictures = [view for view in ("content", "glance", "figure") if view in renders and not located]
    kinds = np.concatenate([each["masks"][:, 0, 0] for each in (renders, photos)]) if "masks" in renders else None
    return [*starmap(linear_basis, pairs), *(likeness_basis(renders[view], photos[view], kinds) for view in pictures)]


def _parts(view: np.ndarray) -> np.ndarray:
    """A view with a row for each class is as many views."""
    return view.reshape(len(view), -1, view.shape[-1]).swapaxes(0, 1)


def _nearest(distances: np.ndarray) -> np.ndarray:
    """Of each photo's row of renders."""
    renders = distances.shape[1]
    votes = min(max(round(_VOTES_SHARE * renders), _FEWEST_VOTES), renders)
    return np.argpartition(distances, votes - 1, axis=1)[:, :votes]


def _beyond(photos: np.ndarray, renders: np.ndarray) -> float:
    """The share of photos that are further out than nearly all renders, above what chance gives."""
    edge = np.quantile(np.linalg.norm(renders, axis=1), 0.95)
    return max(float((np.linalg.norm(photos, axis=1) > edge).mean()) - 0.1, 0)


def _elect(current: Distribution, draws: Draws, nearest: np.ndarray, explained: float, beyond: float) -> Distribution:
    """Expectation-maximisation: a photo's renders stand for its posterior, and are reweighted as the fit moves."""
    drawn_at = draws.log_prob(current)
    votes, even = _count(nearest, np.zeros(len(drawn_at))), 1 / len(drawn_at)

    def fit(votes: np.ndarray) -> Distribution:
        return current.fit(draws.values, ((1 - _UNVOTED) * votes + _UNVOTED * even)[draws.scenes])

    fitted = fit(votes)
    # A likelihood ratio, with the noise of a limited number of photos, and of renders.
    gain = votes @ (draws.log_prob(fitted) - drawn_at)
    noise = explained / len(nearest) + np.square(votes - even).sum() + even
    freedom = len(current.vector) - isinstance(current, Choice)  # its weights add up to one
    if not (share := trust(2 * gain / noise, freedom, _CHANCE)):
        return current
    for _ in range(_RECOUNTS):
        votes = _count(nearest, draws.log_prob(fitted) - drawn_at)
        if effective_size(votes) < _FEWEST_EFFECTIVE:
            break
        fitted = fit(votes)
    if beyond and not current.discrete:
        fitted = _reaching(fitted, current, beyond / 2)
    return current.with_vector(current.vector + share * (fitted.vector - current.vector))


def _reaching(fitted: Distribution, start: Distribution, share: float) -> Distribution:
    """Votes from beyond the renders pile up on the last few. Add as much again past them, or the search would stall."""
    grid, mass = fitted.tabulate()
    onward = grid + fitted.moments()[0] - start.moments()[0]
    onward = onward if isinstance(fitted, Angle) else onward.clip(grid[0], grid[-1])
    return fitted.fit(np.concatenate([grid, onward]), np.concatenate([(1 - share) * mass, share * mass]))


def _count(nearest: np.ndarray, log_weights: np.ndarray) -> np.ndarray:
    """Each render's share of all votes."""
    ballots = np.exp(log_weights[nearest] - log_weights[nearest].max(axis=1, keepdims=True))
    ballots /= ballots.sum(axis=1, keepdims=True) * len(nearest)
    return np.bincount(nearest.ravel(), ballots.ravel(), len(log_weights))


def _standardised(columns: np.ndarray) -> np.ndarray:
    return (columns - columns.mean(axis=0)) / (columns.std(axis=0) + 1e-9)
