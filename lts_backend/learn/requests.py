"""What a method asks the loop for, and what it is told."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..grammar.graph import SceneGraph
from ..grammar.schema import Grammar, Policy
from ..grammar.transformer import Transformer
from ..render.frame import Quality
from ..tasks.labels import Sample
from .observations import Observations


@dataclass(frozen=True)
class Request:
    """As many scenes from a policy as part of the budget buys. The answer is a batch, which is kept."""

    stage: str
    policy: Policy
    quality: Quality
    share: float  # of what is left of the budget
    transformer: Transformer | None = None

    def grammar(self, base: Grammar, prior_share: float = 0.0) -> Grammar:
        return base.with_policy(self.policy, prior_share, self.transformer)


@dataclass(frozen=True)
class Batch:
    request: Request
    draws: list[dict[str, list[float]]]  # each scene's raw draws
    seen: Observations
    seconds: float  # into the run, when it was complete
    renders: int  # likewise; scenes are numbered by the renders before them

    def __len__(self) -> int:
        return len(self.draws)

    @property
    def scenes(self) -> range:
        return range(self.renders - len(self), self.renders)


@dataclass(frozen=True)
class Update:
    """These very scenes, to learn from once and forget."""

    stage: str
    images: Sequence[SceneGraph]  # wanted as pixels
    samples: Sequence[SceneGraph]  # wanted as the task's network reads them
    learn: Callable[[np.ndarray, list[Sample]], float]  # returns the point for the learning curve
    judged: int = 0  # scenes that `learn` has the judge render
