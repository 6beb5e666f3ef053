"""Builds the add-on, and runs the tests in `inside` with pytest-blender, in a desktop Blender."""

import json
import os
import subprocess
import sys
import zipfile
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
    command += [f"--junitxml={tmp_path / 'results.xml'}", "--", "--enable-autoexec"]
    done = subprocess.run(command, cwd=HERE / "inside", env=environment, capture_output=True, text=True)
    # pytest-blender exits with 0 when Blender runs no test at all.
    assert (tmp_path / "results.xml").exists(), done.stdout + done.stderr
    counts = ElementTree.parse(tmp_path / "results.xml").find("testsuite").attrib
    print(done.stdout, done.stderr)
    assert int(counts["tests"]) > 0 and counts["failures"] == counts["errors"] == counts["skipped"] == "0"


def test_the_installer_needs_no_pip_and_leaves_bpy_out(addon_zip, tmp_path):
    with zipfile.ZipFile(addon_zip) as archive:
        archive.extractall(tmp_path)
    with zipfile.ZipFile(wheel := tmp_path / "backend" / "tiny-1-py3-none-any.whl", "w") as archive:
        archive.writestr("tiny.py", "")
        archive.writestr(
            "tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1\nRequires-Dist: bpy\n"
        )
        archive.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr("tiny-1.dist-info/RECORD", "")
    python, stamp = tmp_path / "own" / "bin" / "python", tmp_path / "own" / "installed"
    command = [sys.executable, "-I", tmp_path / "installer.py", wheel, tmp_path / "own", python, stamp, "digest"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={"PIP_NO_INDEX": "1"}
    ) as installer:
        messages = list(map(json.loads, installer.stdout))
    assert messages[0]["done"] == 0 and "result" in messages[-1] and stamp.read_text() == "digest"
    assert subprocess.call([python, "-c", "import tiny"]) == 0
