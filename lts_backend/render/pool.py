"""A pool of local Blender workers."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, Self

from ..errors import BlenderError
from ..grammar.graph import SceneGraph
from ..grammar.sampling import sample
from ..grammar.schema import Grammar
from .frame import Frame, Shot
from .hardware import Hardware
from .labels import make_frame
from .worker import Passes, Worker

_MOST_WORKERS = 8  # each holds about half a gigabyte; more cores become threads
_WORKERS_ON_A_GPU = 2


class Renderer:
    """Renders a grammar's scenes. Use it in a `with` block, which ends its workers."""

    def __init__(self, hardware: Hardware | None = None, share: tuple[int, int] = (0, 1)) -> None:
        """`share` says which this is, of how many that divide the machine's cores."""
        self._hardware, self._share = hardware or Hardware(), share
        self._workers: list[Worker] = []
        self._idle: SimpleQueue[int] = SimpleQueue()
        self._closed = False

    def __enter__(self) -> Self:
        cores = sorted(os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(os.cpu_count() or 1))
        cores = cores[self._share[0] % len(cores) :: self._share[1]]
        count = self._hardware.workers or min(len(cores), _MOST_WORKERS)
        self._cores = [cores[slot % len(cores) :: count] for slot in range(count)]
        # Twice as many threads as workers, so that sampling and labelling overlap rendering.
        self._lookahead = 2 * count
        self._executor = ThreadPoolExecutor(self._lookahead)
        try:
            self._workers.extend(Worker(self._hardware, share) for share in self._cores)
            self.about: dict[str, Any] = self._workers[0].ready()
        except BaseException:
            self.__exit__()
            raise
        while self.about["gpu"] and not self._hardware.workers and len(self._workers) > _WORKERS_ON_A_GPU:
            self._workers.pop().close()
        for slot in range(len(self._workers)):
            self._idle.put(slot)
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for worker in self._workers:
            worker.kill()
        self._executor.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()

    @property
    def description(self) -> str:
        return f"Blender {self.about['version']} on {self.about['gpu'] or 'the CPU'}"

    def frames(
        self, grammar: Grammar, scenes: Iterable[int | SceneGraph], shot: Shot, seed: int = 0
    ) -> Iterator[Frame]:
        """The frames of these scenes, in order. Each is a placed graph, or the index of one to sample."""
        pending: deque[Future[Frame]] = deque()
        try:
            for scene in scenes:
                pending.append(self._executor.submit(self._frame, grammar, seed, scene, shot))
                if len(pending) > self._lookahead:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()

    def _frame(self, grammar: Grammar, seed: int, scene: int | SceneGraph, shot: Shot) -> Frame:
        graph = scene if isinstance(scene, SceneGraph) else sample(grammar, seed, scene)
        return make_frame(graph, grammar, shot, self._passes(graph, shot))

    def _passes(self, graph: SceneGraph, shot: Shot) -> Passes:
        slot = self._idle.get()
        try:
            for _ in range(2):
                try:
                    return self._workers[slot].render(graph, shot)
                except BlenderError as error:
                    if self._closed:
                        raise
                    failure = error
                    self._workers[slot].close()
                    self._workers[slot] = Worker(self._hardware, self._cores[slot])
            raise BlenderError(f"Scene {graph.index} of seed {graph.seed} failed twice. {failure}")
        finally:
            self._idle.put(slot)
