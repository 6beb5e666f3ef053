"""The loop that every method shares. It owns the simulator, the budget, progress and checkpoints."""

import time
from functools import cached_property
from pathlib import Path

from ..progress import Progress, data_size, duration
from .budget import Budget
from .checkpoint import load_batches, load_state, reading, save_batch, save_state
from .methods.method import Method
from .observations import Observations, joined
from .requests import Batch, Request, Update
from .simulator import Simulator

_FEWEST = 4
_CHUNK_PIXELS = {"labels": 96 * 224 * 168, "draft": 24 * 224 * 168}  # of working size, between looks at the clock
_LARGEST_CHUNK, _A_WORKER = 128, 2  # but never so few that workers stand idle
_MOST = {"labels": 6000, "draft": 1200}  # scenes in a batch, which bounds memory
_ROOMY_PIXELS = 45_000  # larger drafts come in proportionally smaller batches
_SECONDS_BETWEEN_SAVES = 15
_PIXELS_A_SECOND, _DRAFT_BATCHES = 150_000, 3  # of a worker's drafts, and of a run: for a forecast alone


class Loop:
    def __init__(
        self, method: Method, simulator: Simulator, budget: Budget, folder: Path, started: float, workers: int = 1
    ) -> None:
        """`budget` is for the search alone. `started` is when, by `time.monotonic`, this process began on the run."""
        self._method, self._simulator, self._budget, self._folder = method, simulator, budget, folder
        self._workers = workers
        with reading(folder):
            method.batches += load_batches(folder, method.grammar.prior)
            reached = [(batch.renders, batch.seconds) for batch in method.batches]
            if saved := load_state(folder):
                method.history += saved[0]["history"]
                method.restore(saved[1])
                reached.append((method.history[-1]["renders"], method.history[-1]["seconds"]))
        # On resuming, the time up to the last checkpoint counts, and the time taken to start again does not.
        self.renders, seconds = max(reached, default=(0, time.monotonic() - started))
        self._started, self._saved = time.monotonic() - seconds, seconds
        self._paces: dict[str, float] = {}  # seconds a render, lately, of each quality

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def run(self, progress: Progress) -> None:
        while asked := self._method.ask(self._spent / self._budget.amount, self.renders):
            if isinstance(asked, Update):
                self._update(asked, progress)
                continue
            self._save_state()
            batch = self._answer(asked, progress)
            save_batch(self._folder, len(self._method.batches), batch)
            self._method.batches.append(batch)

    @property
    def _spent(self) -> float:
        return self.seconds if self._budget.timed else self.renders

    def _report(self, stage: str, progress: Progress) -> None:
        done, said = min(self._spent / self._budget.amount, 1), f"{stage.capitalize()}: {self.renders:,} renders"
        if self._budget.timed:
            said += f"; {duration(self._budget.amount * (1 - done))} left"
        elif self._paces:
            said += f"; up to {duration(max(self._paces.values()) * self._budget.amount * (1 - done))} left"
        progress(f"{said}; up to {data_size(self._checkpoint_bytes)} on disk", done)

    @cached_property
    def _checkpoint_bytes(self) -> float:
        """A draft is stored as a photo is observed."""
        seen, (width, height) = self._method.target.learning, self._method.target.size
        pace = self._workers * _PIXELS_A_SECOND / width / height if self._budget.timed else 1
        drafts = min(self._budget.amount * pace, _DRAFT_BATCHES * self._most("draft"))
        return drafts * sum(each[0].nbytes for each in seen.values())

    def _update(self, update: Update, progress: Progress) -> None:
        self._report(update.stage, progress)
        before = self.renders, self.seconds
        score = update.learn(self._simulator.images(update.images), self._simulator.samples(update.samples))
        self.renders += len(update.images) + len(update.samples) + update.judged
        self._time("draft", *before)
        point = {"stage": update.stage, "renders": self.renders, "seconds": self.seconds, "score": score}
        self._method.history.append(point)
        if self.seconds - self._saved > _SECONDS_BETWEEN_SAVES:
            self._save_state()

    def _time(self, quality: str, renders: int, seconds: float) -> None:
        self._paces[quality] = (self.seconds - seconds) / max(self.renders - renders, 1)

    def _save_state(self) -> None:
        if self._method.history:
            save_state(self._folder, {"history": self._method.history}, self._method.state())
            self._saved = self.seconds

    def _answer(self, request: Request, progress: Progress) -> Batch:
        began, before = self._spent, (self.renders, self.seconds)
        allowed = request.share * (self._budget.amount - began)
        draws: list[dict[str, list[float]]] = []
        parts: list[Observations] = []
        while (count := self._next_chunk(request, len(draws), self._spent - began, allowed)) > 0:
            self._report(request.stage, progress)
            drawn, seen = self._simulator.observe(request, range(self.renders, self.renders + count))
            draws += drawn
            parts.append(seen)
            self.renders += count
            self._time(request.quality, *before)
        return Batch(request, draws, joined(parts), self.seconds, self.renders)

    def _next_chunk(self, request: Request, done: int, spent: float, allowed: float) -> int:
        if not done and self._budget.timed:
            return 2 * _FEWEST
        cost = spent / done if self._budget.timed else 1
        affordable = max(int((allowed - spent) / cost + 1e-9), _FEWEST - done)
        width, height = self._method.target.size
        chunk = min(max(_CHUNK_PIXELS[request.quality] // (width * height), _FEWEST), _LARGEST_CHUNK)
        return min(affordable, max(chunk, _A_WORKER * self._workers), self._most(request.quality) - done)

    def _most(self, quality: str) -> int:
        width, height = self._method.target.size
        return round(_MOST[quality] / max(width * height / _ROOMY_PIXELS if quality == "draft" else 1, 1))
