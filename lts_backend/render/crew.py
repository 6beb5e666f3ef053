"""This machine's Blender workers. A cluster runs a crew of one in each of its actors."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from pathlib import Path
from queue import LifoQueue
from typing import Any

from .. import machine
from ..errors import BlenderError, SetupError
from ..grammar.graph import SceneGraph
from ..grammar.sampling import sample
from ..grammar.schema import Grammar
from ..progress import data_size
from .frame import Frame, Shot
from .hardware import Hardware
from .labels import make_frame
from .passes import read_passes
from .worker import Worker

Scene = int | SceneGraph  # the index of one to sample, or a placed graph
WORKERS_ON_A_GPU = 2  # one builds its scene while the other renders
_MOST_WORKERS = 16  # more cores become threads
_WORKER_BYTES, _BYTES_A_PIXEL, _BYTES_A_FILE_BYTE = 600e6, 450, 20
_SCRATCH_BYTES_A_PIXEL = 100
_SCENES_A_WORKER = 2000  # before a fresh one takes its place: Blender grows and slows as its meshes change


@dataclass(frozen=True, eq=False)
class Job:
    grammar: Grammar
    shot: Shot
    seed: int
    finish: Callable[[Frame], Any] | None  # what to make of each frame, where it was rendered

    @property
    def worker_bytes(self) -> float:
        """About the most that one worker and its frame hold."""
        files = sum(Path(path).stat().st_size for path in self.grammar.needs)
        return _WORKER_BYTES + _BYTES_A_PIXEL * self.shot.size[0] * self.shot.size[1] + _BYTES_A_FILE_BYTE * files


def batches_for(workers: int, fitting: int) -> int:
    """With several a worker, sampling and labelling overlap rendering. That needs every worker to fit the memory."""
    return 3 * workers if fitting >= workers else max(fitting, 1)


class Crew:
    def __init__(self, hardware: Hardware, share: tuple[int, int] = (0, 1), scenes: float = inf) -> None:
        self._hardware, self._share, self._memory = hardware, share, machine.free_memory() / share[1]
        self._scenes = scenes
        cores = machine.allowed_cores()[: machine.core_count()]
        self._cores = cores[share[0] % len(cores) :: share[1]]
        self._workers: list[Worker] = []
        self._idle: LifoQueue[int] = LifoQueue()  # so that a job with room for few workers keeps to the same ones
        self._closed = False
        self.cycles_seconds = 0.0
        try:
            self._start(min(len(self._cores), _MOST_WORKERS))
            if self.about["gpus"] and not hardware.workers:
                self._start(max(WORKERS_ON_A_GPU * len(self.about["gpus"]) // share[1], 1))
        except BaseException:
            self.close()
            raise
        for slot in reversed(range(self.size)):
            self._idle.put(slot)

    @property
    def description(self) -> str:
        return f"Blender {self.about['version']} on {', '.join(self.about['gpus'][: self.size]) or 'the CPU'}"

    def room_for(self, job: Job) -> int:
        """How many batches to have under way."""
        return batches_for(self.size, self.size if self._hardware.workers else int(self._memory // job.worker_bytes))

    def run(self, job: Job, scenes: Sequence[Scene]) -> list[Any]:
        graphs = [each if isinstance(each, SceneGraph) else sample(job.grammar, job.seed, each) for each in scenes]
        with tempfile.TemporaryDirectory(prefix="lts-", ignore_cleanup_errors=True) as folder:
            slot = self._idle.get()
            try:
                replies = self._render(slot, graphs, job.shot, folder)
            finally:
                self._idle.put(slot)
            try:
                passes = [read_passes(reply, self.about["channels"], job.shot.normals) for reply in replies]
            except (RuntimeError, KeyError):  # Blender says nothing when it writes only part of a file
                raise _no_room(folder) from None
        self.cycles_seconds += sum(each.cycles_seconds for each in passes)
        frames = [make_frame(graph, job.grammar, job.shot, each) for graph, each in zip(graphs, passes, strict=True)]
        return list(map(job.finish, frames)) if job.finish else frames

    def stop(self) -> None:
        """Make all that is under way fail at once."""
        self._closed = True
        for worker in self._workers:
            worker.kill()

    def close(self) -> None:
        while self._workers:
            self._workers.pop().close()

    def _start(self, wanted: int) -> None:
        self.size = self._hardware.workers or max(int(min(wanted, self._scenes, self._memory / _WORKER_BYTES)), 1)
        if self.size != len(self._workers):
            self.close()
            self._workers.extend(map(self._worker, range(self.size)))
            self.about: dict[str, Any] = self._workers[0].ready()

    def _worker(self, slot: int) -> Worker:
        cores = self._cores[slot % len(self._cores) :: self.size]
        return Worker(self._hardware, self._share[0] * self.size + slot, cores, self._memory / self.size)

    def _replace(self, slot: int) -> None:
        self._workers[slot].close()
        self._workers[slot] = self._worker(slot)

    def _render(
        self, slot: int, graphs: Sequence[SceneGraph], shot: Shot, folder: str, again: bool = True
    ) -> list[Any]:
        if self._workers[slot].scenes_rendered >= _SCENES_A_WORKER and not self._closed:
            self._replace(slot)
        try:
            return self._workers[slot].render(graphs, shot, folder)
        except BlenderError as error:
            if self._closed:
                raise
            self._replace(slot)
            if isinstance(error, SetupError):
                raise
            if shutil.disk_usage(folder).free < _SCRATCH_BYTES_A_PIXEL * shot.size[0] * shot.size[1]:
                raise _no_room(folder) from None
            if not again:
                raise BlenderError(f"Scene {graphs[0].index} of seed {graphs[0].seed} failed twice. {error}") from None
        return [self._render(slot, [graph], shot, folder, again=False)[0] for graph in graphs]


def _no_room(folder: str) -> SetupError:
    return SetupError(
        f"A render could not be written whole. Renders pass through {Path(folder).parent}, whose disk has "
        f"{data_size(shutil.disk_usage(folder).free)} free. Make room or set TMPDIR, and repeat the command."
    )
