"""Workers as Ray actors. They stand in for this machine's crew."""

import logging
import os
import re
import socket
import threading
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import ceil
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from ..errors import LtsError, SetupError
from .actor import Actor, code_digest
from .crew import WORKERS_ON_A_GPU, Job, Scene, batches_for
from .hardware import Hardware

os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
try:
    import ray
except ModuleNotFoundError:
    raise SetupError(
        "--cluster needs Ray, on Python 3.14 or earlier. In the project's folder, run: pip install '.[cluster]'"
    ) from None

_CONNECT_SECONDS, _PATIENCE_SECONDS, _CLOSING_SECONDS = 5, 300, 3
_ACTOR_BYTES, _LOSSES = 900e6, 4
_IN_HAND = 2  # batches an actor, so that it never waits for the network
_INSTALL = "Every node needs this version of lts, in the Python that started Ray there."
_NO_WORKER = (
    f"For {_PATIENCE_SECONDS // 60} minutes, no Ray node had a free core and {_ACTOR_BYTES / 1e9} GB. "
    "See 'ray status', and repeat the command to continue."
)
_LOST = ray.exceptions.RayActorError, ray.exceptions.ObjectLostError


class Cluster:
    actor: ClassVar[type] = Actor
    needs: ClassVar[dict[str, float]] = {"num_cpus": 1, "memory": _ACTOR_BYTES}

    def __init__(self, hardware: Hardware, share: tuple[int, int] = (0, 1)) -> None:
        assert hardware.cluster is not None
        self._hardware, self._borrowed = hardware, ray.is_initialized()
        if not self._borrowed:
            _connect(hardware.cluster)
        self._idle: SimpleQueue[Any] = SimpleQueue()
        self._files: dict[str, Any] = {}
        self._jobs: WeakKeyDictionary[Job, Any] = WeakKeyDictionary()
        self._nodes: dict[str, dict[str, Any]] = {}
        self._busy, self._counting = 0, threading.Lock()
        self._settled, self._closed = threading.Event(), False
        self._failure: LtsError | None = None
        self._actors: list[Any] = []
        try:
            self._start(hardware, share[1])
            if not self._settled.wait(_PATIENCE_SECONDS):
                raise SetupError(_NO_WORKER)
            self._check()
        except BaseException:
            self.close()
            raise

    @property
    def about(self) -> dict[str, Any]:
        return next(iter(self._nodes.values()))

    @property
    def description(self) -> str:
        cards = dict.fromkeys(card for about in self._nodes.values() for card in about["gpus"])
        nodes = f"{len(self._nodes)} Ray node" + "s" * (len(self._nodes) > 1)
        return f"Blender {self.about['version']} on {', '.join(cards) or 'the CPU'}, across {nodes}"

    def room_for(self, job: Job) -> int:
        """How many batches to have under way. It sends the job off first, with any files that are new."""
        for path in set(job.grammar.needs) - self._files.keys():
            self._files[path] = ray.put(Path(path).read_bytes())
        self._jobs[job] = ray.put((job, {path: self._files[path] for path in job.grammar.needs}))
        fitting = sum(int(each // job.worker_bytes) for each in self._memories)
        return batches_for(self.size, self.size if self._hardware.workers else fitting)

    def run(self, job: Job, scenes: Sequence[Scene]) -> list[Any]:
        losses, first = 0, True
        while losses < _LOSSES:
            actor, reached = self._take(), first
            try:
                # A lost node leaves many dead actors in the queue, and meeting those is not these scenes' fault.
                reached = reached or bool(ray.get(actor.ready.remote()))
                results = ray.get(actor.run.remote([self._jobs[job]], scenes))  # in a list, Ray leaves it unread
            except ray.exceptions.RayError as error:
                if isinstance(error, ray.exceptions.RayTaskError) and not isinstance(error.cause, _LOST):
                    self._idle.put(actor)
                    raise error.cause from None
                self._await(actor)  # its node has gone, or had no memory left
                losses, first = losses + reached, False
            else:
                self._idle.put(actor)
                return results
            finally:
                self._count(-1)
        raise LtsError(f"The same scenes lost their Ray worker {_LOSSES} times. If memory is short, lower --workers.")

    def stop(self) -> None:
        """Make all that is under way fail at once."""
        if not self._closed:
            self._closed = True
            closing = [actor.close.remote() for actor in self._actors]
            ray.wait(closing, num_returns=len(closing), timeout=_CLOSING_SECONDS)
            for actor in self._actors:
                ray.kill(actor)

    def close(self) -> None:
        self.stop()
        if not self._borrowed:
            ray.shutdown()

    def _start(self, hardware: Hardware, sharers: int) -> None:
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        cards = 0 if hardware.device == "cpu" else sum(node.get("GPU", 0) for node in nodes)
        if hardware.device == "gpu" and not cards:
            raise SetupError("A GPU was asked for, but Ray lists none. Start its nodes with --num-gpus.")
        self._memories = [node.get("memory", 0) for node in nodes]
        fitting = sum(min(node.get("CPU", 0), node.get("memory", 0) // _ACTOR_BYTES) for node in nodes)
        self.size = hardware.workers or max(ceil((cards * WORKERS_ON_A_GPU or fitting) / sharers), 1)
        remote: Any = ray.remote(self.actor).options(
            **self.needs,
            num_gpus=1 / WORKERS_ON_A_GPU if cards else 0,
            max_restarts=-1,
            max_concurrency=_IN_HAND + 1,  # so that `close` need not wait for a render
            scheduling_strategy="SPREAD",
        )
        # Without a card of its own from Ray, a worker could take one that another job holds.
        own, name = replace(hardware, cluster=None, workers=1, device="gpu" if cards else "cpu"), uuid.uuid4().hex
        self._actors.extend(remote.remote(own, name) for _ in range(self.size))
        for actor in self._actors * _IN_HAND:
            self._await(actor)

    def _await(self, actor: Any) -> None:
        """It takes scenes once it answers. Ray starts it again, when a node has room."""
        if not self._closed:
            actor.ready.options(max_task_retries=-1).remote().future().add_done_callback(
                lambda answer: self._admit(actor, answer)
            )

    def _admit(self, actor: Any, answer: Any) -> None:
        if error := answer.exception():
            cause = getattr(error, "cause", None)
            self._failure = cause if isinstance(cause, LtsError) else SetupError(f"{_INSTALL}\n{error}")
        elif (about := answer.result())["code"] != code_digest():
            self._failure = SetupError(f"{about['host']} has another version of lts. {_INSTALL}")
        else:
            self._nodes[about["node"]] = about
            self._idle.put(actor)
        self._settled.set()

    def _take(self) -> Any:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            self._check()
            with suppress(Empty):
                actor = self._idle.get(timeout=0.5)
                self._count(1)
                return actor
            if self._busy:
                deadline = time.monotonic() + _PATIENCE_SECONDS
        raise SetupError(_NO_WORKER)

    def _count(self, change: int) -> None:
        with self._counting:
            self._busy += change

    def _check(self) -> None:
        if self._failure or self._closed:
            raise self._failure or LtsError("The cluster's workers were stopped.")


def _connect(address: str) -> None:
    """Ray itself would try a wrong address for many minutes."""
    try:
        if address != "auto":
            if not (parts := re.fullmatch(r"\[?([^/]+?)\]?:(\d{1,5})", address)):
                raise SetupError(f"Write the cluster's address as HOST:PORT or 'auto', and not as '{address}'.")
            socket.create_connection((parts[1], int(parts[2])), _CONNECT_SECONDS).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except ray.exceptions.RayError as error:  # such as a token that is missing
        raise SetupError(f"Ray refused the connection to {address}. {error}") from None
    except (OSError, OverflowError, RuntimeError) as error:
        raise SetupError(
            f"No Ray cluster answers at {address} ({error}). Run 'ray start' on this machine too, and then try again."
        ) from None
