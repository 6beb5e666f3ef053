"""Installs the backend in an environment of its own. Blender's Python runs this, in another process."""

import json
import os
import subprocess
import sys
import threading
import zipfile
from email import message_from_bytes
from pathlib import Path
from typing import Any

_PACKAGES = 70  # about as many as pip fetches
_running: list[subprocess.Popen] = []


def _send(**message: Any) -> None:
    print(json.dumps(message), flush=True)


def _end_with_blender() -> None:
    while os.read(0, 4096):
        pass
    for process in _running:
        process.kill()
    os._exit(1)


def _run(*command: str) -> None:
    pipes: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, **pipes, text=True, errors="replace") as process:
        _running.append(process)
        lines, fetched = [], 0
        for line in filter(None, map(str.strip, process.stdout or ())):
            lines.append(line)
            if line.startswith(("Downloading", "Using cached", "Processing")) and ".metadata" not in line:
                fetched += 1
                name = Path(line.partition(".whl")[0].split()[-1]).name.partition("-")[0]
                _send(activity=f"Fetching {name}", done=0.8 * min(fetched / _PACKAGES, 1))
            elif line.startswith("Installing collected"):
                _send(activity="Unpacking", done=0.85)
    if process.returncode:
        reasons = [line for line in lines if line.startswith("ERROR")] or lines
        _send(error=f"The installation failed. {' '.join(reasons[-8:])}")
        os._exit(1)


def _requirements(wheel: str) -> list[str]:
    """Without bpy: the artist's own Blender renders."""
    with zipfile.ZipFile(wheel) as archive:
        metadata = message_from_bytes(archive.read(next(n for n in archive.namelist() if n.endswith("/METADATA"))))
    return [
        each for each in metadata.get_all("Requires-Dist", []) if not each.startswith("bpy") and "extra" not in each
    ]


def install(wheel: str, environment: str, python: str, stamp: str, digest: str) -> None:
    _send(activity="Preparing", done=0)
    Path(stamp).unlink(missing_ok=True)
    _run(sys.executable, "-I", "-m", "venv", "--without-pip", environment)
    own_pip = next(Path(wheel).parent.glob("pip-*.whl")) / "pip"  # some builds of Blender come with none
    pip = python, "-I", "-u", str(own_pip), "install", "--disable-pip-version-check", "--no-cache-dir"
    if needed := _requirements(wheel):
        _run(*pip, "--only-binary", ":all:", *needed)
    _run(*pip, "--no-deps", "--force-reinstall", "--ignore-requires-python", wheel)
    Path(stamp).write_text(digest)
    _send(result={"message": "The backend is installed."})
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_blender, daemon=True).start()
    install(*sys.argv[1:])
