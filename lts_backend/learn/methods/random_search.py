"""The baseline: the best of N random settings."""

from random import Random

import numpy as np

from ...grammar.distributions import Distribution
from ...grammar.schema import Policy
from ..guard import PRIOR, Candidate
from ..observations import Request, taken
from ..rewards import quick_score
from .method import Method

SETTINGS = 16
_FULL_BATCH = 3  # the prior and the winner get this many times a setting's renders, for the guard
_ANCHORS = 4


class RandomSearch(Method):
    def ask(self) -> Request | None:
        step, weights = len(self.batches), [_FULL_BATCH, *[1] * SETTINGS, _FULL_BATCH]
        if step == 0:
            return Request(PRIOR, self.grammar.prior, "draft", self.share(weights))
        if step <= SETTINGS:
            return Request("search", self._setting(step), "draft", self.share(weights))
        return Request("best", self._best(), "draft", self.share(weights)) if step < len(weights) else None

    def candidates(self) -> list[Candidate]:
        return [Candidate(PRIOR, self.batches[0]), Candidate(f"best of {SETTINGS}", self.batches[-1])]

    def _setting(self, number: int) -> Policy:
        rng, prior = Random(f"setting {self.seed} {number}"), self.grammar.prior
        return {**prior, **{name: randomised(prior[name], rng) for name in self.grammar.learnable}}

    def _best(self) -> Policy:
        tried = self.batches[1:]
        frames = slice(min(map(len, tried)))
        return max(tried, key=lambda batch: quick_score(taken(batch.seen, frames), self.target)).request.policy


def randomised(prior: Distribution, rng: Random) -> Distribution:
    """A shape that is plausible under the prior: the fit to a few of its draws, steadied by the prior itself."""
    anchors, (grid, mass) = [prior.sample(rng) for _ in range(_ANCHORS)], prior.tabulate(50)
    return prior.fit(np.concatenate([anchors, grid]), np.concatenate([np.ones(_ANCHORS), mass / 2]))
