"""The default method: explore by votes, refine by per-scene rewards, and let the guard choose."""

from typing import NamedTuple

import numpy as np

from ...grammar.schema import Policy
from ...render.frame import Quality
from ..gradient import ascend, importance
from ..guard import PRIOR, Candidate
from ..observations import Request, joined
from ..rewards import scene_rewards
from ..votes import vote
from .method import Method

_LABEL_RENDERS_PER_DRAFT = 4  # when the budget is a count


class Step(NamedTuple):
    stage: str  # the one that chooses this step's policy
    quality: Quality
    weight: float


_FIRST = [Step(PRIOR, "draft", 1)]
_LAYOUT = [Step("explore", "labels", 0.4)] * 4
_LOOK = [Step("explore", "draft", 0.7), Step("explore", "draft", 0.7), Step("explore", "draft", 1)]
_REFINE = [Step("refine", "draft", 1)] * 2


class Auto(Method):
    def ask(self) -> Request | None:
        plan = _FIRST + (_LAYOUT if self.target.classes else _LOOK[:1]) + _LOOK + _REFINE
        if len(self.batches) == len(plan):
            return None
        step, cheap = plan[len(self.batches)], 1 if self.budget.timed else _LABEL_RENDERS_PER_DRAFT
        weights = [each.weight * (cheap if each.quality == "labels" else 1) for each in plan]
        choose = {PRIOR: lambda: self.grammar.prior, "explore": self._explore, "refine": self._refine}[step.stage]
        return Request(step.stage, choose(), step.quality, self.share(weights))

    def candidates(self) -> list[Candidate]:
        last = {batch.request.stage: batch for batch in self.batches}
        prior = last.pop(PRIOR)
        # With no labels, nothing would notice variety being lost, so much of the prior stays.
        shares = (0.0, 0.3) if self.target.classes else (0.5,)
        return [Candidate(PRIOR, prior)] + [
            Candidate(f"{stage} with {share:.0%} prior" if share else stage, batch, share)
            for stage, batch in last.items()
            if batch.request.policy != prior.request.policy
            for share in shares
        ]

    def _explore(self) -> Policy:
        if len(self.batches) == 1 and self.grammar.policy != self.grammar.prior:
            return self.grammar.policy  # go on from what was learned before
        views = ("look", "speckle", *(("layout", "patches") if self.target.classes else ("content",)))
        return vote(self.batches[-1], self.target.learning, self.grammar.learnable, views)

    def _refine(self) -> Policy:
        policy = self.batches[-1].request.policy
        weighed = [(batch, importance(batch, policy)) for batch in self.batches if batch.request.quality == "draft"]
        usable = [batch for batch, weights in weighed if weights is not None]
        weights = np.concatenate([weights for _, weights in weighed if weights is not None])
        rewards = scene_rewards(joined([batch.seen for batch in usable]), weights, self.target)
        scenes = [scene for batch in usable for scene in batch.draws]
        return ascend(policy, self.grammar.learnable, scenes, rewards, weights)
