import json
import os
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def train(blender, *arguments, python=sys.executable):
    command = [blender, "-b", "-P", ROOT / "scripts" / "train.py", "--", *map(str, arguments)]
    return subprocess.run(command, env={**os.environ, "LTS_PYTHON": python}, capture_output=True, text=True)


def test_train_learns_with_the_blender_that_runs_it(desktop_blender, toy_experiment, tmp_path):
    done = train(desktop_blender, toy_experiment, "--out", tmp_path, "--budget", 120)
    assert done.returncode == 0, done.stderr
    version = subprocess.check_output([desktop_blender, "--version"], text=True).split()[1]
    assert version in json.loads((tmp_path / "result.json").read_text())["cost"]["renderer"]


def test_train_exits_non_zero_on_failure(desktop_blender, tmp_path):
    for python, message in ((sys.executable, "missing.yaml: No such file"), ("no-such-python", "LTS_PYTHON")):
        done = train(desktop_blender, tmp_path / "missing.yaml", "--out", tmp_path, python=python)
        assert done.returncode == 1 and message in done.stdout + done.stderr


def test_a_wrong_python_is_told_the_fix(monkeypatch):
    check_python = runpy.run_path(ROOT / "scripts" / "bootstrap.py")["check_python"]
    check_python()
    with (
        monkeypatch.context() as patch,
        pytest.raises(SystemExit, match=r"needs Python 3\.11 or later.*python\.org"),
    ):
        patch.setattr(sys, "version_info", (3, 10, 0))
        check_python()


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in ROOT.glob("lts_backend/**/__init__.py")}
    assert set(listed) == found | {"lts_backend.assets"}
