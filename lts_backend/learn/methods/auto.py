"""The default method: explore by votes, refine by per-node rewards, and let the guard choose."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...grammar.distributions import Choice, Distribution
from ...grammar.sampling import sample
from ...grammar.schema import Policy
from ...grammar.transformer import Transformer
from ...render.frame import Quality
from ..dependence import learn_dependence
from ..gradient import ascend, draw_rewards, importance
from ..guard import PRIOR, Candidate
from ..observations import Observations, joined, samples, taken
from ..placements import refitted
from ..requests import Batch, Request
from ..rewards import node_rewards
from ..votes import scene_votes, vote
from .method import Method

_LABEL_RENDERS_PER_DRAFT = 4  # when the budget is a count
_NARROW = 0.65  # a prior is narrow if this much probability must move to spread it between its limits
_SHUNNED, _SHUNNED_BY_PIXELS = 0.4, 0.95  # votes from pixels alone are too blurred to empty any place
_MOST_REUSED = 5  # batches


class Step(NamedTuple):
    stage: str  # the one that chooses this step's policy
    quality: Quality
    weight: float

    def times(self, factor: float) -> "Step":
        return self._replace(weight=factor * self.weight)


_LAYOUT, _LOOK = Step("explore", "labels", 0.3), Step("explore", "draft", 0.7)
_REFINE = Step("refine", "draft", 1)
_SCANT_BATCH, _AMPLE_BATCH, _MOST_REPEATS = 64, 300, 3


class Auto(Method):
    needs_photos = False

    def ask(self, spent: float, renders: int) -> Request | None:
        if len(self.batches) == len(self._plan):
            return None
        step, cheap = self._plan[len(self.batches)], 1 if self.budget.timed else _LABEL_RENDERS_PER_DRAFT
        share = self.share([each.weight * (cheap if each.quality == "labels" else 1) for each in self._plan])
        if len(self.batches) == len(self._plan) - 1 and step.stage == "refine" and (transformer := self._transformer()):
            return Request("transformer", self.batches[-1].request.policy, "draft", share, transformer)
        choose = {PRIOR: self._prior, "survey": self._survey, "explore": self._explore, "refine": self._refine}
        return Request(step.stage, choose[step.stage](), step.quality, share)

    def candidates(self) -> list[Candidate]:
        last = self._ends
        prior = last.pop(PRIOR)
        # With no labels, nothing would notice variety being lost, so much of the prior stays.
        shares = (0.5, 0.0) if self.target.task else (0.5,)
        return [Candidate(PRIOR, prior)] + [
            Candidate(f"{stage} with {share:.0%} prior" if share else stage, batch, share)
            for stage, batch in last.items()
            if batch.request.policy != prior.request.policy or batch.request.transformer
            for share in shares
        ]

    @property
    def _ends(self) -> dict[str, Batch]:
        """The last batch of each stage."""
        return {batch.request.stage: batch for batch in self.batches if batch.request.stage != "survey"}

    @property
    def _located(self) -> bool:
        """Whether the labels say where things are."""
        return self.target.task is not None and not self.target.task.whole_image

    @property
    def _plan(self) -> list[Step]:
        """A budget that makes the first batch ample buys more rounds, which help more than larger ones."""
        if self.target.labels_alone:
            return [Step(PRIOR, "labels", 0.4), *[Step("survey", "labels", 0.3)] * bool(self._narrow), *[_LAYOUT] * 8]
        repeats = min(max(len(self.batches[0]) // _AMPLE_BATCH, 1), _MOST_REPEATS) if self.batches else 1
        survey = Step("survey", "labels", 0.3) if self._located else Step("survey", "draft", 1.5)
        rounds = [*[_LAYOUT] * 4, *[_LOOK] * 3] if self._located else [_LOOK] * 3
        opening = [Step(PRIOR, "draft", 1), *([survey] if self._narrow else [])]
        if self._scant:
            return [opening[0], survey.times(3), *[rounds[0].times(2)] * 2, _LOOK._replace(weight=1)]
        last = _REFINE._replace(weight=1.2 if self.budget.timed else 1)  # with time for training the transformer
        return [*opening, *rounds * repeats, _LOOK._replace(weight=1), *[_REFINE] * (2 * repeats - 1), last]

    @property
    def _scant(self) -> bool:
        """Whether the usual plan's survey would be too small to vote on."""
        fewest = _SCANT_BATCH if self._located else 2 * _SCANT_BATCH
        return bool(self._narrow and self.batches) and len(self.batches[0]) < fewest

    @cached_property
    def _narrow(self) -> dict[str, Distribution]:
        """Each prior that leaves most of its range untried, at its widest."""
        priors = self.grammar.learnable_prior.items()
        return {name: each.widest() for name, each in priors if each.distance(each.widest()) > _NARROW}

    def _prior(self) -> Policy:
        return self.grammar.prior

    def _survey(self) -> Policy:
        return {**self.grammar.prior, **self._narrow}

    def _explore(self) -> Policy:
        last = self.batches[-1]
        if last.request.stage != "explore":
            return self._opening()
        policy = self._vote(last)
        if any(step.stage == "explore" for step in self._plan[len(self.batches) + 1 :]):
            return policy
        untouched = (name for name, wide in self._narrow.items() if policy[name] == wide)
        return {**policy, **{name: self.grammar.prior[name] for name in untouched}}

    def _opening(self) -> Policy:
        if self.grammar.policy != self.grammar.prior:
            return self.grammar.policy  # go on from what was learned before
        prior, surveyed = self.grammar.prior, self._vote(self.batches[-1]) if self._narrow else {}
        pulls = {name: _pull(surveyed[name], wide, prior[name]) for name, wide in self._narrow.items()}
        # Where photos lie beyond one prior's reach, the other narrow ones stay wide unless the votes bore them out.
        beyond = min(pulls.values(), default=1) < (_SHUNNED if self._located else _SHUNNED_BY_PIXELS)
        # A choice always goes on from the survey: no common option leads the votes towards a rare one.
        opened = (name for name in pulls if isinstance(prior[name], Choice) or (beyond and pulls[name] <= 1))
        return {**self._vote(self.batches[0]), **{name: surveyed[name] for name in opened}}

    def _vote(self, batch: Batch) -> Policy:
        voted = vote(batch, self.target.learning, self.grammar.learnable_prior, self._located)
        if "placements" not in batch.seen or batch.request.stage == "survey":
            return voted
        drawn, boxes = batch.request.policy, (batch.seen["boxes"], self.target.learning["boxes"])
        by_box = refitted(drawn, self.grammar.learnable, batch.seen["placements"], *boxes)
        return {name: by_box[name] if each == drawn[name] else each for name, each in voted.items()}

    def _reusable(self, policy: Policy) -> tuple[list[Batch], Observations, np.ndarray]:
        """The batches that can stand for a policy, what they show, and each scene's importance weight."""
        weighed = [(batch, importance(batch, policy)) for batch in self.batches if batch.request.quality == "draft"]
        usable = [(batch, weights) for batch, weights in weighed if weights is not None][-_MOST_REUSED:]
        batches = [batch for batch, _ in usable]
        return batches, joined([batch.seen for batch in batches]), np.concatenate([weights for _, weights in usable])

    def _refine(self) -> Policy:
        policy = self._foothold().request.policy
        batches, seen, weights = self._reusable(policy)
        scenes = [scene for batch in batches for scene in batch.draws]
        rewards, names = node_rewards(seen, weights, self.target), self.grammar.learnable
        stepped = ascend(policy, names, scenes, draw_rewards(scenes, rewards.worth, seen.get("reaches")), weights)
        if rewards.scarcity is None:
            return stepped
        counts = [name for name in names if self.grammar.parameters[name].is_count and stepped[name] == policy[name]]
        filled = ascend(policy, counts, scenes, draw_rewards(scenes, rewards.scarcity, seen.get("reaches")), weights)
        # Scarcity is a reason for more of a thing, and never for fewer.
        return {**stepped, **{name: filled[name] for name in counts if _mean(filled[name]) > _mean(policy[name])}}

    def _foothold(self) -> Batch:
        """Matching the photos, or the last step, can train a worse model. Refining goes on from the best."""
        ends = self._ends
        if not (trainer := self.target.trainer) or not self.guarded:
            return self.batches[-1]
        frames, reads = slice(min(map(len, ends.values()))), self.target.reads

        def score(batch: Batch) -> float:
            model = trainer.trained(samples(taken(batch.seen, frames), reads), self.seed)
            return trainer.task.score(model.tallies(samples(self.target.learning, reads)).sum(axis=0))

        return max(reversed(ends.values()), key=score)

    def _transformer(self) -> Transformer | None:
        batches, seen, weights = self._reusable(self.batches[-1].request.policy)
        drawn = [(batch.request.grammar(self.grammar), batch.scenes) for batch in batches]
        scenes = [(grammar, self.seed, index) for grammar, indices in drawn for index in indices]
        rewards = scene_votes(seen, self.target.learning, weights + 1e-12)
        order = self.rng().permutation(len(scenes))
        shuffled = (sample(*scenes[index]) for index in order)
        return learn_dependence(self.grammar, shuffled, weights[order] + 1e-12, rewards[order], self.seed)


def _mean(distribution: Distribution) -> float:
    return distribution.moments()[0]


def _pull(voted: Distribution, wide: Distribution, prior: Distribution) -> float:
    """How many times likelier the votes made the prior's own draws."""
    mass = prior.tabulate()[1]
    return float(mass @ voted.tabulate()[1] / (mass @ wide.tabulate()[1]))
