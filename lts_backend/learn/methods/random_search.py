"""The baselines: one random setting, and the best of N."""

from random import Random

import numpy as np

from ...grammar.distributions import Distribution
from ...grammar.sampling import sample
from ...grammar.schema import Grammar, Policy
from ..guard import PRIOR, Candidate
from ..observations import taken
from ..requests import Batch, Request
from ..rewards import quick_score
from .method import Method

SETTINGS = 16
_FULL_BATCH = 3  # the prior and the winner get this many times a setting's renders, for the guard
_ANCHORS = 4


class RandomSearch(Method):
    def ask(self, spent: float, renders: int) -> Request | None:
        step, weights = len(self.batches), [_FULL_BATCH, *[1] * SETTINGS, _FULL_BATCH]
        if step == 0:
            return Request(PRIOR, self.grammar.prior, "draft", self.share(weights))
        if step <= SETTINGS:
            return Request("search", _setting(self.grammar, self.seed, step), "draft", self.share(weights))
        return Request("best", self._best(), "draft", self.share(weights)) if step < len(weights) else None

    def candidates(self) -> list[Candidate]:
        return [Candidate(PRIOR, self.batches[0]), Candidate(f"best of {SETTINGS}", self.batches[-1])]

    def _best(self) -> Policy:
        tried = self.batches[1:]
        count = min(map(len, tried))

        def score(batch: Batch) -> float:
            if judge := self.target.judge:
                grammar = batch.request.grammar(self.grammar)
                return judge([sample(grammar, self.seed, index) for index in batch.scenes[:count]])
            return quick_score(taken(batch.seen, slice(count)), self.target)

        return max(tried, key=score).request.policy


class RandomParameters(Method):
    def ask(self, spent: float, renders: int) -> Request | None:
        if not self.batches:
            return Request(PRIOR, self.grammar.prior, "draft", 0.5)
        return Request("random", _setting(self.grammar, self.seed, 0), "draft", 1) if len(self.batches) == 1 else None

    def candidates(self) -> list[Candidate]:
        return [Candidate(batch.request.stage, batch) for batch in self.batches]


def _setting(grammar: Grammar, seed: int, number: int) -> Policy:
    rng = Random(f"setting {seed} {number}")
    return {**grammar.prior, **{name: randomised(prior, rng) for name, prior in grammar.learnable_prior.items()}}


def randomised(prior: Distribution, rng: Random) -> Distribution:
    """A shape that is plausible under the prior: the fit to a few of its draws, steadied by the prior itself."""
    anchors, (grid, mass) = [prior.sample(rng) for _ in range(_ANCHORS)], prior.tabulate(50)
    return prior.fit(np.concatenate([anchors, grid]), np.concatenate([np.ones(_ANCHORS), mass / 2]))
