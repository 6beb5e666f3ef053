"""Blender's own environment, on a Python that has no bpy wheel. A script stands in for uv."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from lts_backend import bpy_wheel
from lts_backend.errors import SetupError

UV = """\
import pathlib, sys
with open("calls", "a") as calls:
    print(sys.argv[1], file=calls)
if sys.argv[1] == "venv":
    for name in ("bin/python", "Scripts/python.exe"):
        pathlib.Path(sys.argv[-1], name).parent.mkdir(parents=True)
        pathlib.Path(sys.argv[-1], name).touch()
elif pathlib.Path("offline").exists():
    sys.exit("no route to PyPI")
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    (tmp_path / "uv.py").write_text(UV)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(bpy_wheel, "CACHE", tmp_path)
    monkeypatch.setattr(bpy_wheel, "_BUILT_FOR", ())
    return tmp_path


def test_workers_that_start_together_install_it_once(cache):
    with ThreadPoolExecutor(3) as pool:
        (python,) = set(pool.map(lambda _: bpy_wheel.bpy_python(), range(3)))
    assert python.startswith(str(cache)) and (cache / "calls").read_text().split() == ["venv", "pip"]


def test_once_it_is_installed_nothing_is_written(cache, monkeypatch):
    python = bpy_wheel.bpy_python()
    monkeypatch.setattr(bpy_wheel, "FileLock", lambda path: pytest.fail(f"it wrote {path}"))
    assert bpy_wheel.bpy_python() == python


def test_a_failed_installation_says_why_and_starts_afresh(cache):
    (cache / "offline").touch()
    with pytest.raises(SetupError, match=r"(?s)--blender PATH.*no route to PyPI"):
        bpy_wheel.bpy_python()
    (cache / "offline").unlink()
    bpy_wheel.bpy_python()
    assert (cache / "calls").read_text().split() == ["venv", "pip"] * 2


def test_a_python_with_a_wheel_of_its_own_installs_nothing(cache, monkeypatch):
    monkeypatch.setattr(bpy_wheel, "_BUILT_FOR", (sys.version_info[:2],))
    assert bpy_wheel.bpy_python() == sys.executable and not (cache / "calls").exists()
