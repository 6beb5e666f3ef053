"""One long-lived Blender process."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR

from ..errors import BlenderError
from ..grammar.graph import SceneGraph
from .frame import Shot
from .hardware import Hardware

_BOOT = Path(__file__).parents[1] / "stage" / "boot.py"
_MARKER = b"lts:"
# A scene may take this long before its worker counts as hung. A GPU's first render compiles kernels for minutes.
_PATIENCE_SECONDS, _PATIENCE_PER_PIXEL = 600, 1e-3
_SYSTEM_LIBRARIES = "libx11-6 libxrender1 libxfixes3 libxi6 libxkbcommon0 libsm6 libice6 libgl1 libxxf86vm1"


@dataclass(frozen=True)
class Passes:
    light: np.ndarray  # (H, W, 3) linear
    index: np.ndarray  # (H, W) node id plus one, or 0
    depth: np.ndarray  # (H, W) metres
    silhouette_areas: dict[int, int]  # pixels with nothing in front, by index
    shapes: list[dict[str, Any]]
    intrinsics: list[list[float]]
    world_to_camera: list[list[float]]
    normals: np.ndarray | None  # (H, W, 3) in world axes


class Worker:
    """Starts at once; `ready` waits for it."""

    def __init__(self, hardware: Hardware, cores: list[int]) -> None:
        self._hardware, self._about = hardware, dict[str, Any]()
        command = _command(hardware.blender)
        self._folder = tempfile.TemporaryDirectory(prefix="lts-", ignore_cleanup_errors=True)
        self._log = Path(self._folder.name, "log.txt")
        # Blender 5.2 exports OCIO, which breaks an older one started from it.
        environment = {key: value for key, value in os.environ.items() if key != "OCIO"}
        environment |= {"OPENBLAS_NUM_THREADS": "1", "TMPDIR": self._folder.name}
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=environment
            )
        if hasattr(os, "sched_setaffinity"):
            # Blender starts a thread for each core it may use, and idle ones spin, which starves other workers.
            with suppress(OSError):
                os.sched_setaffinity(self._process.pid, cores)
        self._send({"device": hardware.device, "threads": len(cores)})

    def ready(self) -> dict[str, Any]:
        """Blender's `version`, its `gpu` if it uses one, and whether it has a `denoiser`."""
        if not self._about:
            self._about = self._receive(_PATIENCE_SECONDS)
            if self._hardware.device == "gpu" and not self._about["gpu"]:
                raise BlenderError(
                    "A GPU was asked for, but Blender finds none with OptiX, CUDA, HIP, Metal or oneAPI. "
                    "Install the card's driver, or use --device cpu."
                )
        return self._about

    def render(self, graph: SceneGraph, shot: Shot) -> Passes:
        self.ready()
        self._send({**vars(shot), "nodes": [vars(node) for node in graph.placed], "folder": self._folder.name})
        reply = self._receive(_PATIENCE_SECONDS + _PATIENCE_PER_PIXEL * shot.size[0] * shot.size[1])
        colour = self._read(reply["colour"])
        labels = colour if reply["labels"] == reply["colour"] else self._read(reply["labels"])
        areas: dict[int, int] = {}
        for path in reply["silhouettes"]:
            areas.update(np.column_stack(np.unique(self._read(path)["index"].astype(int), return_counts=True)).tolist())
        return Passes(
            colour["light"],
            labels["index"][..., 0].astype(np.uint16),
            labels["depth"][..., 0],
            areas,
            reply["shapes"],
            reply["intrinsics"],
            reply["world_to_camera"],
            labels.get("normals"),
        )

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # leaving closes its pipes and waits
            pass
        self._process.wait()
        self._folder.cleanup()

    def _send(self, message: dict[str, Any]) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):  # a dead worker is reported when its reply is due
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def _receive(self, patience: float) -> dict[str, Any]:
        assert self._process.stdout is not None
        watchdog = threading.Timer(patience, self.kill)
        watchdog.daemon = True
        watchdog.start()
        line = next((line for line in self._process.stdout if line.startswith(_MARKER)), None)
        watchdog.cancel()
        if line is None:
            raise BlenderError(explain_exit(self._log.read_text(errors="replace"), self._process.wait()))
        reply = json.loads(line[len(_MARKER) :])
        if "error" in reply:
            raise BlenderError(reply["error"])
        return reply

    def _read(self, path: str) -> dict[str, np.ndarray]:
        with OpenEXR.File(path, separate_channels=True) as file:
            found = {key.partition(".")[2]: each.pixels for part in file.parts for key, each in part.channels.items()}
        channels = self._about["channels"].items()
        return {name: np.dstack([found[key] for key in keys]) for name, keys in channels if keys[0] in found}


def explain_exit(log: str, status: int) -> str:
    if library := re.search(r"(lib[\w+-]+\.so[\d.]*): cannot open shared object", log):
        return (
            f"Blender needs the system library {library[1]}. On Debian or Ubuntu, run:\n"
            f"  sudo apt-get install {_SYSTEM_LIBRARIES}"
        )
    if "No module named 'bpy'" in log:
        return "The bpy wheel is not installed. Run 'pip install bpy' on Python 3.11 or 3.13, or use --blender PATH."
    return f"Blender stopped with status {status}. Its last words:\n" + "\n".join(log.splitlines()[-12:])


def _command(blender: str | None) -> list[str]:
    if blender is None:
        return [sys.executable, "-P", str(_BOOT)]
    if (executable := shutil.which(blender)) is None:
        raise BlenderError(f"'{blender}' is not a program. Give --blender the path of Blender's executable.")
    return [executable, "-b", "--factory-startup", "--disable-autoexec", "--python-exit-code", "1", "-P", str(_BOOT)]
