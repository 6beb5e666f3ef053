"""Finds the Python that runs Blender's bpy wheel, which is built for two versions alone."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from .errors import SetupError
from .files import CACHE

_BUILT_FOR = (3, 11), (3, 13)
_PYTHON, _REQUIREMENT = "3.13", "bpy>=5.2,<6"


def bpy_python() -> str:
    """This one, or else one in the cache, which is set up on first use."""
    if sys.version_info[:2] in _BUILT_FOR:
        return sys.executable
    environment = CACHE / f"bpy-{_PYTHON}"
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    needed = python, environment / "installed"
    if not all(map(Path.exists, needed)):  # or no lock is taken, since the cache may be read-only by now
        CACHE.mkdir(parents=True, exist_ok=True)
        with FileLock(CACHE / "bpy.lock"):
            if not all(map(Path.exists, needed)):
                _install(environment)
    return str(python)


def _install(environment: Path) -> None:
    print(f"Installing Blender in {environment}, once. That is about 1 GB.", file=sys.stderr, flush=True)
    shutil.rmtree(environment, ignore_errors=True)
    _uv("venv", "--no-project", "--python", _PYTHON, str(environment))
    _uv("pip", "install", "--python", str(environment), "--only-binary", ":all:", "--compile-bytecode", _REQUIREMENT)
    (environment / "installed").touch()


def _uv(*arguments: str) -> None:
    # pyenv's Pythons answer only when they are selected.
    settings = {"PYENV_VERSION": _PYTHON, "UV_PYTHON_INSTALL_DIR": str(CACHE / "python"), "UV_NO_CACHE": "1"}
    command = [sys.executable, "-P", "-m", "uv", *arguments]
    # uv obeys settings in its working folder, and the user's could be a stranger's.
    done = subprocess.run(command, cwd=CACHE, env=os.environ | settings, capture_output=True, errors="replace")
    if done.returncode:
        raise SetupError(
            f"Could not install Blender's bpy wheel, which needs PyPI, and Python {_PYTHON} on PATH or from GitHub. "
            f"Repeat the command once it has those, or use --blender PATH.\n{done.stderr.strip()}"
        )
