"""What a method is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from ...grammar.schema import Grammar
from ..budget import Budget
from ..checkpoint import Arrays
from ..guard import Candidate
from ..observations import taken
from ..requests import Batch, Request, Update
from ..rewards import quick_score
from ..settings import Settings
from ..target import Target


class Method(ABC):
    """Asks for scenes, and is told what they look like.

    What it asks must depend only on the seed, its batches, its history and its `state`: that is what lets a run resume.
    """

    needs_labels: ClassVar[bool] = False  # or a judge
    needs_photos: ClassVar[bool] = True

    def __init__(
        self, grammar: Grammar, target: Target, budget: Budget, settings: Settings, seed: int, guarded: bool = True
    ) -> None:
        """Unless it is `guarded`, its last candidate is kept whatever that scores."""
        self.guarded = guarded
        self.grammar, self.target, self.budget, self.settings, self.seed = grammar, target, budget, settings, seed
        self.batches: list[Batch] = []
        self.history: list[dict[str, Any]] = []  # the stage, renders, seconds and score of each `Update`

    @abstractmethod
    def ask(self, spent: float, renders: int) -> Request | Update | None:
        """What to render next, given the share of the budget spent and the renders made. None ends the search."""

    @abstractmethod
    def candidates(self) -> list[Candidate]:
        """What the guard chooses from: the prior first, and the method's own result last."""

    def state(self) -> Arrays:
        """What its updates have changed."""
        return {}

    def restore(self, state: Arrays) -> None:  # noqa: B027
        """The reverse of `state`."""

    @property
    def updates(self) -> int:
        """How often its policy had the chance to change."""
        return len(self.batches) - 1

    def curve(self) -> tuple[str, list[dict[str, Any]]]:
        """The measure's name, and a quick score on the learning photos for equally many images from each batch."""
        drafts = [batch for batch in self.batches if batch.request.quality != "labels"] or self.batches
        frames = slice(min(map(len, drafts)))
        measure = "Linear probe's IoU" if self.target.trainer else "Likeness" if self.target.task else "Coverage"
        return measure, [
            {
                "stage": batch.request.stage,
                "renders": batch.renders,
                "seconds": batch.seconds,
                "score": quick_score(taken(batch.seen, frames), self.target),
            }
            for batch in drafts
        ]

    def share(self, weights: Sequence[float]) -> float:
        """The next batch's share of the remaining budget, given the weight of every batch."""
        remaining = weights[len(self.batches) :]
        return remaining[0] / sum(remaining)

    def rng(self) -> np.random.Generator:
        """A generator of the next step's own."""
        return np.random.default_rng([self.seed, len(self.batches), len(self.history)])
