"""What runs on a cluster's node: a crew of one, with copies of the driver's files."""

import os
import shutil
import socket
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from .. import machine
from ..files import CACHE, digest_of, write_bytes
from ..grammar.model_files import measure_with
from ..stage.models.files import MIRROR, PACKED, local
from .crew import Crew, Job, Scene
from .hardware import Hardware


@cache
def code_digest() -> str:
    """Of all that decides what a scene looks like."""
    root = Path(__file__).parents[1]
    return digest_of(path for name in ("grammar", "stage", "render") for path in sorted((root / name).rglob("*.py")))


class Actor:
    def __init__(self, hardware: Hardware, name: str) -> None:
        """Actors of one `name` on a node share their files."""
        self._hardware, self._folder = hardware, Path(tempfile.gettempdir(), f"lts-{name}")
        self._folder.mkdir(0o700, exist_ok=True)
        os.environ[MIRROR] = str(self._folder / PACKED / "driver")
        measure_with(hardware.blender)
        self._crew: Crew | None = None
        self._starting = threading.Lock()

    def ready(self) -> dict[str, Any]:
        import ray

        place = {"node": ray.get_runtime_context().get_node_id(), "host": socket.gethostname()}
        return self._started().about | place | {"code": code_digest()}

    def run(self, held: Sequence[Any], scenes: Sequence[Scene]) -> list[Any]:
        return self._started().run(_fetched(held[0]), scenes)

    def close(self) -> None:
        if self._crew:
            self._crew.stop()
            self._crew.close()
        measure_with(None)
        shutil.rmtree(self._folder, ignore_errors=True)

    def _started(self) -> Crew:
        """Not with the actor, so that a failure reaches the driver as the error that it is."""
        with self._starting:
            self._crew = self._crew or Crew(self._hardware, (self._claim_core(), machine.core_count()))
            return self._crew

    def _claim_core(self) -> int:
        """Ray gives it one core's time and names no core, but Blender is quicker when it keeps to one."""
        (CACHE / "cores").mkdir(parents=True, exist_ok=True)
        for number, core in enumerate(machine.allowed_cores()):
            with suppress(Timeout):
                self._core = FileLock(CACHE / "cores" / f"{socket.gethostname()}-{core}", 0, thread_local=False)
                self._core.acquire()
                return number
        return os.getpid()


@lru_cache(maxsize=4)
def _fetched(held: Any) -> Job:
    import ray

    job, files = ray.get(held)
    for path, content in files.items():
        if not (copy := Path(local(path))).exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(copy.with_name(f".{copy.name}.lock")):
                if not copy.exists():
                    write_bytes(copy, ray.get(content))
    return job
