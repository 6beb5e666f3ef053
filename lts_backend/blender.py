"""A Blender process that runs the stage, and answers JSON lines."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from . import machine
from .bpy_wheel import bpy_python
from .errors import BlenderError, SetupError

_BOOT = Path(__file__).parent / "stage" / "boot.py"
_MARKER = b"lts:"
_SYSTEM_LIBRARIES = "libx11-6 libxrender1 libxfixes3 libxi6 libxkbcommon0 libsm6 libice6 libgl1 libxxf86vm1"


class Blender:
    """Starts at once. Its first reply describes it."""

    def __init__(self, executable: str | None, settings: dict[str, Any], cores: Sequence[int] = ()) -> None:
        command = _command(executable)
        self._folder = tempfile.TemporaryDirectory(prefix="lts-", ignore_cleanup_errors=True)
        self.folder = self._folder.name
        self._log = Path(self._folder.name, "log.txt")
        # Blender 5.2 exports OCIO, which breaks an older one started from it.
        environment = {key: value for key, value in os.environ.items() if key != "OCIO"}
        environment |= {"OPENBLAS_NUM_THREADS": "1"} | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), self.folder)
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=environment
            )
        # Blender starts a thread for each core it may use, and idle ones spin, which starves other workers.
        self._confine(cores)
        self._send(settings | {"folder": self.folder})

    def release_cores(self) -> None:
        """Once it has counted its cores, let its threads run on any."""
        self._confine(machine.allowed_cores())

    def _confine(self, cores: Sequence[int]) -> None:
        if cores and hasattr(os, "sched_setaffinity"):
            with suppress(OSError, psutil.Error):
                for thread in psutil.Process(self._process.pid).threads():
                    os.sched_setaffinity(thread.id, cores)

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # leaving closes its pipes and waits
            pass
        self._process.wait()
        self._folder.cleanup()

    def reply(self, patience: float, request: dict[str, Any] | None = None) -> dict[str, Any]:
        """A process that has given none after `patience` seconds is killed."""
        assert self._process.stdout is not None
        watchdog, began = threading.Timer(patience, self.kill), time.monotonic()
        watchdog.daemon = True
        watchdog.start()
        try:
            if request:
                self._send(request)  # which also waits, if the pipe is full
            line = next((line for line in self._process.stdout if line.startswith(_MARKER)), b"")
        finally:
            watchdog.cancel()
        if not line.endswith(b"\n"):
            if time.monotonic() - began >= patience:
                raise BlenderError(f"Blender hung: it gave no answer in {patience:,.0f} s.")
            raise explain_exit(self._log.read_text(errors="replace"), self._process.wait())
        reply = json.loads(line[len(_MARKER) :])
        if "error" in reply:
            raise BlenderError(reply["error"])
        return reply

    def _send(self, message: dict[str, Any]) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):  # a dead worker is reported when its reply is due
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()


def explain_exit(log: str, status: int) -> BlenderError:
    last_words = "\n".join(log.splitlines()[-12:])
    if re.search(r"libEGL.*cannot open|EGL context|EGL_BAD_PARAMETER|(initialize|create) (a )?GPU", last_words):
        return SetupError(
            "Eevee needs an OpenGL driver with EGL, and Blender found none. Use --engine cycles, or install the "
            "card's driver. With no card, on Debian or Ubuntu, run:\n  sudo apt-get install libegl1 libgl1-mesa-dri"
        )
    if library := re.search(r"(lib[\w+-]+\.so[\d.]*): cannot open shared object", last_words):
        return SetupError(
            f"Blender needs the system library {library[1]}. On Debian or Ubuntu, run:\n"
            f"  sudo apt-get install {_SYSTEM_LIBRARIES}"
        )
    if "No module named 'bpy'" in log:
        return SetupError("The bpy wheel is not installed. Run 'pip install bpy', or use --blender PATH.")
    return BlenderError(f"Blender stopped with status {status}. Its last words:\n{last_words}")


def _command(blender: str | None) -> list[str]:
    if blender is None:
        return [bpy_python(), "-P", str(_BOOT)]
    if (executable := shutil.which(blender)) is None:
        raise BlenderError(f"'{blender}' is not a program. Give --blender the path of Blender's executable.")
    return [executable, "-b", "--factory-startup", "--disable-autoexec", "--python-exit-code", "1", "-P", str(_BOOT)]
