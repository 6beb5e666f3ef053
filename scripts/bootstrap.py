"""Set up the project in `.venv`, and then run a command there.

    python3 scripts/bootstrap.py            only set up
    python3 scripts/bootstrap.py demo       any `lts` command
    python3 scripts/bootstrap.py test       the tests; further arguments go to pytest

This file stays readable by old Pythons, so that they can be told what to do.
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST = (3, 11)


def check_python() -> None:
    if sys.version_info[:2] < OLDEST:
        sys.exit(
            f"This needs Python {OLDEST[0]}.{OLDEST[1]} or later, and is running on {sys.version.split()[0]}. "
            "Install the latest from python.org or your package manager, and repeat the command with it."
        )


def install(with_test_tools: bool) -> None:
    """Does nothing if the environment is up to date."""
    stamp = ENVIRONMENT / ("lts-dev.stamp" if with_test_tools else "lts.stamp")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if not PYTHON.with_name("pip" + PYTHON.suffix).exists():
        check_python()
        if subprocess.call([sys.executable, "-m", "venv", str(ENVIRONMENT)], stdout=sys.stderr):
            sys.exit("Could not make a virtual environment. On Debian or Ubuntu: sudo apt-get install python3-venv")
    print("Installing into .venv. With torch, that is about 6 GB.", file=sys.stderr)
    target = ".[dev]" if with_test_tools else "."
    if subprocess.call([str(PYTHON), "-m", "pip", "install", "-e", target], cwd=str(ROOT), stdout=sys.stderr):
        sys.exit("The installation failed: pip's message is above. Repeat this command once that is fixed.")
    stamp.write_text(wanted)


def main() -> int:
    arguments = sys.argv[1:]
    testing = arguments[:1] == ["test"]
    install(testing)
    if not testing:
        return subprocess.call([str(PYTHON), "-P", "-m", "lts_backend", *(arguments or ["doctor"])])
    # One message with the fix for a missing system library is more use than a hundred failed tests.
    ready = subprocess.call([str(PYTHON), "-P", "-m", "lts_backend", "doctor"])
    parallel = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]
    return ready or subprocess.call([str(PYTHON), "-m", "pytest", *parallel, *arguments[1:]], cwd=str(ROOT))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
