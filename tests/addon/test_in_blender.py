"""Builds the add-on, and runs the tests in `inside` with pytest-blender, in a desktop Blender."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def addon_zip(tmp_path_factory):
    build = [sys.executable, HERE.parents[1] / "scripts" / "build_addon.py", "--out", tmp_path_factory.mktemp("dist")]
    return subprocess.run(build, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def test_blenders_validator_accepts_the_zip(addon_zip, desktop_blender):
    done = subprocess.run([desktop_blender, "--command", "extension", "validate", addon_zip], capture_output=True)
    assert done.returncode == 0 and b"Success" in done.stdout


def test_the_addon_in_blender(addon_zip, desktop_blender, toy_experiment, toy_run, tmp_path):
    given = {"zip": addon_zip, "experiment": str(toy_experiment), "run": str(Path(toy_run["learned"]).parent)}
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path / "blender"), "XDG_CACHE_HOME": str(tmp_path)}
    environment |= {"HF_HOME": os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface"))}
    environment |= {"LTS_PYTHON": sys.executable, "LTS_TEST_INPUTS": json.dumps(given), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [
        sys.executable,
        "-m",
        "pytest",
        "--blender-executable",
        desktop_blender,
        f"--basetemp={tmp_path / 'tmp'}",
    ]
    command += [f"--junitxml={tmp_path / 'results.xml'}", *os.environ.get("LTS_ADDON_TESTS", "").split()]
    done = subprocess.run(command, cwd=HERE / "inside", env=environment, capture_output=True, text=True)
    # pytest-blender exits with 0 when Blender runs no test at all.
    assert (tmp_path / "results.xml").exists(), done.stdout + done.stderr
    counts = ElementTree.parse(tmp_path / "results.xml").find("testsuite").attrib
    print(done.stdout, done.stderr)
    assert int(counts["tests"]) > 0 and counts["failures"] == counts["errors"] == counts["skipped"] == "0"
