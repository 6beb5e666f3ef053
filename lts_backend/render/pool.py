"""Hands scenes to a crew of workers, here or on a cluster, and returns their results in order."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from math import inf
from typing import TYPE_CHECKING, Any, Self

from ..grammar.schema import Grammar
from .crew import Crew, Job, Scene
from .frame import Frame, Shot
from .hardware import Hardware

if TYPE_CHECKING:
    from .cluster import Cluster

# Quick scenes travel together, since each hand-over leaves a worker idle for a moment.
_BATCH_SECONDS, _LARGEST_BATCH = 0.2, 32


class Renderer:
    """Renders a grammar's scenes. Use it in a `with` block, which ends its workers."""

    crew: "Crew | Cluster"

    def __init__(self, hardware: Hardware | None = None, share: tuple[int, int] = (0, 1), scenes: float = inf) -> None:
        """`share` says which this is, of how many that divide the machine or the cluster.

        Where there will be fewer `scenes` than cores, each gets several cores.
        """
        self._hardware, self._share, self._scenes = hardware or Hardware(), share, scenes
        self._seconds: dict[Shot, float] = {}  # that a scene took lately

    def __enter__(self) -> Self:
        if self._hardware.cluster:
            from .cluster import Cluster

            self.crew = Cluster(self._hardware, self._share)
        else:
            self.crew = Crew(self._hardware, self._share, self._scenes)
        self._executor = ThreadPoolExecutor(2 * self.crew.size)
        return self

    def __exit__(self, *_: object) -> None:
        self.crew.stop()
        self._executor.shutdown(cancel_futures=True)
        self.crew.close()

    @property
    def about(self) -> dict[str, Any]:
        return self.crew.about

    @property
    def description(self) -> str:
        return self.crew.description

    def frames(self, grammar: Grammar, scenes: Iterable[Scene], shot: Shot, seed: int = 0) -> Iterator[Frame]:
        """The frames of these scenes, in order. Each is a placed graph, or the index of one to sample."""
        return self.results(grammar, scenes, shot, seed, None)

    def results(
        self, grammar: Grammar, scenes: Iterable[Scene], shot: Shot, seed: int, finish: Callable[[Frame], Any] | None
    ) -> Iterator[Any]:
        """What `finish` makes of each frame, in order. It runs beside the worker, which may be on another machine."""
        job, waiting, pending = Job(grammar, shot, seed, finish), iter(scenes), deque[Future[list[Any]]]()
        room = self.crew.room_for(job)
        try:
            while True:
                while len(pending) < room and (batch := list(islice(waiting, self._batch_size(shot)))):
                    pending.append(self._executor.submit(self._run, job, batch))
                if not pending:
                    return
                yield from pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()

    def _batch_size(self, shot: Shot) -> int:
        return min(max(int(_BATCH_SECONDS / self._seconds.get(shot, _BATCH_SECONDS)), 1), _LARGEST_BATCH)

    def _run(self, job: Job, scenes: Sequence[Scene]) -> list[Any]:
        began = time.perf_counter()
        results = self.crew.run(job, scenes)
        self._seconds[job.shot] = (time.perf_counter() - began) / len(scenes)
        return results
