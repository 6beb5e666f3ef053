"""Finds the Python that has the backend, and starts it."""

import hashlib
import os
import shutil
import sys
from functools import cache
from pathlib import Path

import bpy

from .channel import BackendError, Channel

PROTOCOL = 1
_HERE = Path(__file__).parent
_PYTHON = "Scripts/python.exe" if os.name == "nt" else "bin/python"
_STAMP = "installed"


def wheel() -> Path:
    return next((_HERE / "backend").glob("learning_to_simulate-*.whl"))


def own_environment() -> Path:
    """Blender keeps this folder when it updates the add-on."""
    return Path(bpy.utils.extension_path_user(__package__), "backend-{}.{}".format(*sys.version_info))


@cache
def python() -> str | None:
    """The one that the preferences or LTS_PYTHON name, or else the installed one, or that of an `lts` command."""
    enabled = bpy.context.preferences.addons.get(__package__)  # `blender --addons` gives it no preferences
    named = enabled and bpy.path.abspath(enabled.preferences.python)
    if named := named or os.environ.get("LTS_PYTHON"):
        return shutil.which(named)
    if (own_environment() / _STAMP).exists() and (own := own_environment() / _PYTHON).exists():
        return str(own)
    active = [str(Path(each, _PYTHON).parent) for each in filter(None, [os.environ.get("VIRTUAL_ENV")])]
    command = shutil.which("lts", path=os.pathsep.join([*active, os.environ.get("PATH", "")]))
    return command and shutil.which("python", path=str(Path(command).resolve().parent))


@cache
def outdated() -> bool:
    """Whether it uses a backend that an earlier version of the add-on installed."""
    stamp = own_environment() / _STAMP
    return python() == str(own_environment() / _PYTHON) and stamp.exists() and stamp.read_text() != _wheel_digest()


def forget() -> None:
    python.cache_clear()
    outdated.cache_clear()


def start() -> Channel:
    if (found := python()) is None:
        raise BackendError("The backend is not installed.")
    # -P keeps a folder of someone's files, which Blender may have started in, off the path.
    return Channel([found, "-P", "-m", "lts_backend.studio"], {} if bpy.app.online_access else {"HF_HUB_OFFLINE": "1"})


def start_installing() -> Channel:
    if not bpy.app.online_access:
        raise BackendError("Allow Online Access in Blender's System preferences first.")
    place = own_environment()
    arguments = wheel(), place, place / _PYTHON, place / _STAMP, _wheel_digest()
    return Channel([sys.executable, "-I", str(_HERE / "installer.py"), *map(str, arguments)])


def renderer() -> str | None:
    """The artist's own Blender. The bpy wheel has no executable."""
    return bpy.app.binary_path or None


def _wheel_digest() -> str:
    return hashlib.sha256(wheel().read_bytes()).hexdigest()
