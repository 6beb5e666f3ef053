"""What a method is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ...grammar.schema import Grammar
from ..budget import Budget
from ..guard import Candidate
from ..observations import Batch, Request
from ..target import Target


class Method(ABC):
    """Asks for scenes and is told what they look like.

    `ask` must depend only on the seed and the batches told so far: that is what lets a run resume.
    """

    def __init__(self, grammar: Grammar, target: Target, budget: Budget, seed: int) -> None:
        self.grammar, self.target, self.budget, self.seed = grammar, target, budget, seed
        self.batches: list[Batch] = []

    def tell(self, batch: Batch) -> None:
        self.batches.append(batch)

    @abstractmethod
    def ask(self) -> Request | None:
        """The next scenes to render, or None when the search is over."""

    @abstractmethod
    def candidates(self) -> list[Candidate]:
        """What the guard chooses from, the prior first."""

    def share(self, weights: Sequence[float]) -> float:
        """The next step's share of the remaining budget, given the weight of every step."""
        remaining = weights[len(self.batches) :]
        return remaining[0] / sum(remaining)
