"""What the papers' methods share: many small updates, between a batch of the prior and one of their result."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import torch

from ...grammar.schema import Policy
from ...grammar.transformer import Transformer
from ...tasks.labels import Sample
from ...tasks.networks.model import Model, seeded
from ..checkpoint import Arrays, prefixed, under
from ..guard import PRIOR, Candidate
from ..observations import samples
from ..requests import Request, Update
from .method import Method

_GUARD_SHARE = 0.08  # of the budget, for each of the two batches


class Iterative(Method):
    name: ClassVar[str]
    measure: ClassVar[str]  # what its updates report
    _warm: Model | None = None

    def ask(self, spent: float, renders: int) -> Request | Update | None:
        if not self.batches:
            return Request(PRIOR, self.grammar.prior, "draft", _GUARD_SHARE)
        if len(self.batches) > 1:
            return None
        done = (spent - _GUARD_SHARE) / (1 - 2 * _GUARD_SHARE)
        if most := getattr(self.settings, self.name).updates:
            done = max(done, self.updates / most)
        if done < 1 or not self.history:
            return self.update(min(max(done, 0), 1 - 1e-9), renders)
        policy, transformer = self.result()
        return Request(self.name, policy, "draft", _GUARD_SHARE / max(1 - spent, _GUARD_SHARE), transformer)

    @abstractmethod
    def update(self, done: float, first_scene: int) -> Update:
        """`done` runs from 0 to 1 over all the updates."""

    @abstractmethod
    def result(self) -> tuple[Policy, Transformer | None]: ...

    def candidates(self) -> list[Candidate]:
        return [Candidate(batch.request.stage, batch) for batch in self.batches]

    @property
    def updates(self) -> int:
        return len(self.history)

    def curve(self) -> tuple[str, list[dict[str, Any]]]:
        return self.measure, self.history

    @property
    def warm_model(self) -> Model:
        """The task model that updates go on training. It starts out trained on the prior."""
        assert self.target.trainer is not None
        if self._warm is None:
            self._warm = self.target.trainer.trained(samples(self.batches[0].seen, self.target.reads), self.seed)
        return self._warm

    def reward(self, model: Model, training: Sequence[Sample], epochs: int, seed: int) -> float:
        """Tune a model, and score it on the learning photos."""
        with seeded(seed):
            model.tune(training, epochs)
        return model.task.score(model.tallies(samples(self.target.learning, self.target.reads)).sum(axis=0))

    def state(self) -> Arrays:
        weights = self._warm.state_dict() if self._warm else {}
        return prefixed("model", {key: each.cpu().numpy() for key, each in weights.items()})

    def restore(self, state: Arrays) -> None:
        weights = {key: torch.tensor(np.array(each)) for key, each in under("model", state).items()}
        if weights and self.target.trainer:
            self._warm = self.target.trainer.untrained(self.target.learning[self.target.reads].shape[-1], self.seed)
            self._warm.load_state_dict(weights)


def moving_average(old: float, new: float, decay: float) -> float:
    """`old` is NaN before the first value."""
    return new if np.isnan(old) else decay * old + (1 - decay) * new
