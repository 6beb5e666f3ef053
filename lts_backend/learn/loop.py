"""The loop that every method shares. It owns the simulator, the budget, progress and checkpoints."""

import time
from pathlib import Path

from ..progress import Progress
from .budget import Budget
from .checkpoint import load_batches, save_batch
from .methods.method import Method
from .observations import Batch, Observations, Request, joined
from .simulator import Simulator

_FEWEST = 4
_CHUNK = {"labels": 96, "draft": 24}  # scenes between looks at the clock
_MOST = {"labels": 6000, "draft": 1200}  # scenes in a batch, which bounds memory


class Loop:
    def __init__(self, method: Method, simulator: Simulator, budget: Budget, folder: Path, started: float) -> None:
        """`budget` is for the search alone. `started` is when, by `time.monotonic`, this process began on the run."""
        self._method, self._simulator, self._budget, self._folder = method, simulator, budget, folder
        for batch in load_batches(folder, method.grammar.prior):
            method.tell(batch)
        # On resuming, the time up to the last checkpoint counts, and the time taken to start again does not.
        self._started = time.monotonic() - method.batches[-1].seconds if method.batches else started
        self._renders = sum(map(len, method.batches))

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def run(self, progress: Progress) -> None:
        while request := self._method.ask():
            batch = self._answer(request, progress)
            save_batch(self._folder, len(self._method.batches), batch)
            self._method.tell(batch)

    @property
    def _spent(self) -> float:
        return self.seconds if self._budget.timed else self._renders

    def _answer(self, request: Request, progress: Progress) -> Batch:
        began = self._spent
        allowed = request.share * (self._budget.amount - began)
        draws: list[dict[str, list[float]]] = []
        parts: list[Observations] = []
        while (count := self._next_chunk(request, len(draws), self._spent - began, allowed)) > 0:
            progress(
                f"{request.stage.capitalize()}: {self._renders:,} renders", min(self._spent / self._budget.amount, 1)
            )
            drawn, seen = self._simulator(request, range(self._renders, self._renders + count))
            draws += drawn
            parts.append(seen)
            self._renders += count
        return Batch(request, draws, joined(parts), self.seconds)

    def _next_chunk(self, request: Request, done: int, spent: float, allowed: float) -> int:
        if not done and self._budget.timed:
            return 2 * _FEWEST
        cost = spent / done if self._budget.timed else 1
        affordable = max(int((allowed - spent) / cost + 1e-9), _FEWEST - done)
        return min(affordable, _CHUNK[request.quality], _MOST[request.quality] - done)
